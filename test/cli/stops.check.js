// Runs that are stopped, share a database or fill a disk. A disk of a test's own needs user namespaces.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { table } from "arquero";
import { readTable, writeTable } from "biotope";
import { OutputFile } from "../../dist/node/files/write.js";
import { writeFolder } from "../support/files.js";
import {
  checkResumed,
  contentsOf,
  herdProject,
  RESUMING,
  RUN,
  runHerd,
  SAVING,
  unbrokenOutputs,
} from "../support/herd.js";

suite("signals", () => {
  let whole;
  suiteSetup(() => (whole = unbrokenOutputs()));

  for (const [killAt, words] of [[4], [70, ["--workers", "2"]], [130], [185]])
    test(`a run that is killed at its change ${killAt} to the disk, and again, loses nothing`, () => {
      const home = herdProject();
      assert.equal(runHerd(home, [...SAVING, ...(words ?? [])], { killAt }).signal, "SIGKILL");
      assert.equal(runHerd(home, RESUMING, { killAt: 30 }).signal, "SIGKILL");
      checkResumed(home, whole, words);
    });

  test("a run does not go on in its own checkpoint under another seed", () => {
    const home = herdProject();
    runHerd(home, ["--seed", "5", ...SAVING]);
    const { status, stderr } = runHerd(home, ["--seed", "6", ...RESUMING]);
    assert.deepEqual([status, /holds a run with another seed/.test(stderr)], [1, true]);
    assert.equal(runHerd(home, ["--seed", "5", ...RESUMING]).status, 0);
  });

  test("a run that was killed on another machine leaves nothing behind", () => {
    const home = herdProject();
    runHerd(home, SAVING, { killAt: 130 });
    const out = join(home, "out");
    for (const name of readdirSync(out)) renameSync(join(out, name), join(out, name.replace(/\.\w{8}-/, ".00000000-")));
    checkResumed(home, whole);
  });

  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    test(`${signal} finishes the files, and saves the tick that it came in`, async () => {
      const home = herdProject();
      const stopped = runHerd(home, ["--steps", "100000", ...SAVING.with(3, "100000")], { killAt: 40, signal });
      assert.deepEqual([stopped.status, stopped.signal], signal === "SIGINT" ? [1, null] : [null, signal]);
      const tick = Number(/Interrupted after tick (\d+)/.exec(stopped.stderr)[1]);
      assert.equal((await readTable(join(home, "out/measures.csv"))).numRows(), tick + 1);
      assert.equal((await readTable(join(home, "out/mars.sqlite"), { table: "Cow" })).numRows(), 40 * (tick + 1));
      assert.ok(!readdirSync(join(home, "out")).some((name) => name.startsWith(".")));
      const steps = ["--steps", String(tick + 3)];
      checkResumed(home, unbrokenOutputs(steps), steps);
    });
});

suite("a full disk", () => {
  const MANY = ["--steps", "90", "--param", "cows=200"];
  const limits = {
    "a small disk": (home, command) =>
      spawnSync(
        "unshare",
        [
          "-rm",
          "sh",
          "-c",
          'mount -t tmpfs -o size=600k none out && "$@"; s=$?; cp -a out kept; exit $s',
          "sh",
          ...command,
        ],
        { cwd: home, encoding: "utf8" },
      ),
    "a limit on files": (home, command) =>
      spawnSync("bash", ["-c", 'ulimit -f 300; "$@"; s=$?; cp -a out kept; exit $s', "sh", ...command], {
        cwd: home,
        encoding: "utf8",
      }),
  };
  function filled(limit, home, command) {
    mkdirSync(join(home, "out"));
    const { status, stderr } = limits[limit](home, [process.execPath, ...command]);
    assert.equal(status, 1, stderr);
    assert.match(stderr, /disk is full/);
    return stderr;
  }

  for (const limit in limits) {
    for (const ending of ["csv", "parquet", "sqlite", "geojson", "trips.geojson"])
      test(`with ${limit}, the ${ending} file has whole ticks`, async () => {
        const home = herdProject();
        const output = { of: "Cow", to: `out/cows.${ending}`, trips: ending.startsWith("trips") };
        const script = `import herd from "./herd.mjs"; await herd.run({ steps: 900, params: { cows: 200 }, outputs: [${JSON.stringify(output)}] });`;
        const said = filled(limit, home, ["--input-type=module", "-e", script]);
        assert.deepEqual(readdirSync(join(home, "kept")), [`cows.${ending}`]);
        const path = join(home, "kept", `cows.${ending}`);
        const last = Number(/keep the ticks up to (\d+)/.exec(said)?.[1] ?? 5);
        if (output.trips) {
          const ends = JSON.parse(readFileSync(path)).features.map(({ geometry }) => geometry.coordinates.at(-1)[3]);
          return assert.ok(ends.length === 200 && new Set(ends).size === 1 && ends[0] >= last && last >= 5, said);
        }
        const ticks = (await readTable(path)).array("tick");
        assert.ok(ticks.length % 200 === 0 && ticks.length > 200 * last && last >= 5, said);
        assert.ok(ticks.every((tick, row) => tick === Math.floor(row / 200)));
      });

    test(`with ${limit}, the measures are kept, and the run resumes once there is room`, async () => {
      const config = {
        globals: {},
        agents: [{ name: "Cow", outputs: ["csv", "sqlite", "trips"].map((kind) => ({ kind })) }],
      };
      const home = herdProject(config);
      assert.match(filled(limit, home, [...RUN, ...MANY, ...SAVING]), /can go on from "herd.biotope"/);
      assert.ok((await readTable(join(home, "kept/measures.csv"))).numRows() > 5);
      cpSync(join(home, "kept"), join(home, "out"), { recursive: true });
      rmSync(join(home, "kept"), { recursive: true });
      checkResumed(home, unbrokenOutputs(MANY, config), MANY);
    });
  }
});

suite("writers of one database", () => {
  test("six at once all keep their tables", async () => {
    const path = join(writeFolder({}), "shared.sqlite");
    const script = `import { once } from "node:events"; import { table } from "arquero"; import { writeTable } from "biotope";
      process.send("ready"); await once(process, "message"); process.disconnect();
      await writeTable(process.argv[1], table({ v: Array.from({ length: 20000 }, (_, i) => i) }), { table: process.argv[2] });`;
    const names = [..."abcdef"];
    const writers = names.map((name) =>
      spawn(process.execPath, ["--input-type=module", "-e", script, path, name], { stdio: [0, 1, 2, "ipc"] }),
    );
    await Promise.all(writers.map((child) => once(child, "message")));
    const statuses = await Promise.all(
      writers.map(async (child) => (child.send("go"), (await once(child, "exit"))[0])),
    );
    assert.deepEqual(
      statuses,
      names.map(() => 0),
    );
    for (const name of names) assert.equal((await readTable(path, { table: name })).numRows(), 20000);
  });

  test("one that is killed or stalled does not hold up the next", async () => {
    const folder = writeFolder({});
    const path = join(folder, "shared.sqlite");
    const stalled = new OutputFile(path);
    utimesSync(stalled.temporary, 0, 0);
    const script = `import { OutputFile } from "./dist/node/files/write.js"; new OutputFile(process.argv[1]); process.kill(process.pid, "SIGKILL");`;
    spawnSync(process.execPath, ["--input-type=module", "-e", script, path]);
    assert.equal(readdirSync(folder).length, 2);
    await writeTable(path, table({ v: [1] }));
    assert.throws(() => stalled.commit(), /is gone/);
    assert.deepEqual(Object.keys(contentsOf(folder)), ["shared.sqlite"]);
  });
});

suite("before the work", () => {
  test("each command tries its --out", () => {
    const home = writeFolder({
      file: "",
      "loud.ipynb": JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata: {}, cells: [] }),
    });
    writeFileSync(
      join(home, "loud.mjs"),
      `import { model } from "biotope"; export default model("m").event(() => console.error("ticked")).measure({ a: () => 1 });`,
    );
    for (const words of [
      ["run", "loud.mjs", "--steps", "1", "--checkpoint", "file/run.biotope"],
      ["sweep", "loud.mjs", "--steps", "1", "--no-store", "--out", "file/sweep.csv"],
      ["sweep", "loud.mjs", "--steps", "1", "--store", "file/runs"],
      ["report", "loud.ipynb", "--out", "file/report"],
    ]) {
      const { status, stderr } = spawnSync(process.execPath, [RUN[0], ...words], { cwd: home, encoding: "utf8" });
      assert.ok(status === 1 && /^Cannot write/.test(stderr), stderr);
    }
  });

  test("Slurm's tasks with no MPI are refused, and a batch script, an array or one task runs", () => {
    const home = herdProject();
    for (const [env, status] of [
      [{ SLURM_NTASKS: 2, SLURM_STEP_NUM_TASKS: 2, SLURM_PROCID: 0 }, 1],
      [{ SLURM_NTASKS: 8, SLURM_PROCID: 0, SLURM_ARRAY_TASK_ID: 3 }, 0],
      [{ SLURM_NTASKS: 8, SLURM_STEP_NUM_TASKS: 1, SLURM_PROCID: 0 }, 0],
    ]) {
      const ran = runHerd(home, ["--steps", "0"], { env });
      assert.deepEqual([ran.status, /no MPI/.test(ran.stderr)], [status, status === 1]);
    }
  });
});
