import assert from "node:assert/strict";
import { spawn, execFileSync } from "node:child_process";
import { once } from "node:events";
import fs, { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { calibrate, recordOf, sensitivity, sweep } from "biotope";
import { folder, writeFile, writeTiff } from "../support/files.js";
import { counter, here } from "./counter.js";

suite("stores and records", () => {
  const [store, log] = ["store", "runs.log"].map((name) => join(folder, name));
  const started = () => (existsSync(log) ? String(readFileSync(log)).trim().split("\n") : []);
  setup(() => [store, log].forEach((path) => rmSync(path, { recursive: true, force: true })));

  test("finished runs are reused until the code, a constant or a file changes", async () => {
    const path = writeFile(".asc", "ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n5");
    const settings = { bonus: 1 };
    const base = counter.raster("depth", (raster) => raster.from(path).init(() => appendFileSync(log, "run\n")));
    const it = base.measure({ depth: ({ depth }) => depth.get(0) + settings.bonus, odd: () => NaN });
    const runs = async (of, count, options) => {
      const before = started().length;
      const table = await sweep(of)
        .replicates(count)
        .run({ steps: 2, store, ...here, ...options });
      return [started().length - before, table.get("depth", 0), table.get("odd", 0)];
    };
    assert.deepEqual(
      [await runs(it, 2, { workers: 2 }), await runs(it, 3), await runs(it, 3, { steps: 3 })],
      [
        [2, 6, NaN],
        [1, 6, NaN],
        [3, 6, NaN],
      ],
    );
    settings.bonus = 2;
    assert.deepEqual(await runs(it, 2), [2, 7, NaN]);
    writeFileSync(path, String(readFileSync(path)).replace(/5$/, "6"));
    assert.deepEqual(
      [await runs(it, 2), await runs(it, 2)],
      [
        [2, 8, NaN],
        [0, 8, NaN],
      ],
    );
    writeFileSync(
      `${path}.aux.xml`,
      '<PAMDataset><PAMRasterBand band="1"><Scale>10</Scale></PAMRasterBand></PAMDataset>',
    );
    assert.deepEqual(await runs(it, 2), [2, 62, NaN]);
    assert.deepEqual(await runs(it.measure({ odd: () => -0 }), 2), [2, 62, -0]);
  });

  test("a model whose changes a store could not see is refused", async () => {
    let rate = 1;
    for (const [odd, message] of [
      [() => fs.readFileSync(log).length, /"odd" reads files by itself/],
      [() => process.env.RATE, /"odd" reads the environment/],
      [() => (rate /= 2), /"odd" changes and reads the outer variable "rate"/],
    ])
      await assert.rejects(sweep(counter.measure({ odd })).run({ steps: 1, store, ...here }), message);
  });

  test("a sweep that is killed resumes to the same table, and repeats no finished run", async () => {
    const source = `import { appendFileSync } from "node:fs"; import { model, sweep } from "biotope";
      const [log, store] = process.argv.slice(1);
      const slow = model("slow").params({ n: 0 }).event(({ params }) => {
        appendFileSync(log, params.n + "\\n");
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
      }).measure({ luck: ({ random }) => random.float() });
      const table = await sweep(slow).vary({ n: [...Array(60).keys()] }).run({ steps: 1, workers: 2, store });
      console.log(table.toCSV());`;
    const args = ["--input-type=module", "-e", source, log];
    const child = spawn(process.execPath, [...args, store]);
    while (started().length < 10) await setTimeout(5);
    child.kill("SIGKILL");
    await once(child, "exit");
    const before = started().length;
    appendFileSync(join(store, readdirSync(store)[0]), '\n{"format":1,"key":"cut sh');
    const resumed = String(execFileSync(process.execPath, [...args, store]));
    assert.ok(
      before < 60 && started().length <= 62 && new Set(started()).size === 60,
      `${before}, then ${started().length}`,
    );
    assert.equal(resumed, String(execFileSync(process.execPath, args)));
  });

  test("an experiment's record gives what was varied, and not its default", async () => {
    const options = { steps: 1, ...here };
    const settingsOf = async (table) => {
      const { params, varied } = await recordOf(await table);
      return [params, varied];
    };
    const swept = sweep(counter)
      .cases([{ label: "b" }, { label: "c" }, { label: "b" }])
      .sample({ rate: [2, 3] }, 2);
    assert.deepEqual(await settingsOf(swept.run(options)), [
      { bonus: 0 },
      { label: { values: ["b", "c"] }, rate: { low: 2, high: 3 } },
    ]);
    const ranges = { rate: [2, 6, 2] };
    for (const table of [
      () => sensitivity(counter, ranges).sobol("count", { samples: 4, ...options }),
      () => sensitivity(counter, ranges).morris("count", { trajectories: 2, ...options }),
      () => calibrate(counter, ranges).fit({ count: 4 }, { runs: 32, ...options }),
      () => calibrate(counter, ranges).abc({ count: 4 }, { particles: 10, runs: 40, ...options }),
    ])
      assert.deepEqual(await settingsOf(table()), [{ bonus: 0, label: "a" }, { rate: { low: 2, high: 6, step: 2 } }]);
  });

  test("every result has a record of what made it", async () => {
    const path = writeTiff([[1]]);
    const it = counter.raster("depth", (raster) => raster.from(path));
    const sim = await it.start({ seed: 3, params: { rate: 2 } });
    await sim.run(2);
    const record = await recordOf(sim);
    const sha = String(
      execFileSync(process.execPath, ["-p", `crypto.hash("sha256", fs.readFileSync(${JSON.stringify(path)}))`]),
    ).trim();
    assert.deepEqual(
      [record.seed, record.params, record.ticks, record.digest, record.files, record.versions.node, record.impurities],
      [3, { rate: 2, bonus: 0, label: "a" }, 2, sim.digest(), { [path]: sha }, process.versions.node, []],
    );
    assert.deepEqual(await recordOf(await it.run({ steps: 2, seed: 3, params: { rate: 2 } })), record);
    const table = await sweep(it).replicates(2).run({ steps: 1, workers: 2 });
    const swept = await recordOf(table);
    assert.deepEqual([swept.kind, swept.runs, swept.model, swept.files], ["sweep", 2, record.model, record.files]);
    await assert.rejects(recordOf(table.slice(1)), /derived/);

    const noise = () => crypto.randomUUID();
    const impure = await recordOf(
      await it
        .event(function drift() {
          noise();
        })
        .measure({ at: () => +new Date() })
        .start(),
    );
    assert.deepEqual(impure.impurities.sort(), [
      '"noise", in the event "drift", draws from crypto.',
      'The measure "at" reads the time.',
    ]);
    assert.notEqual(impure.model, record.model);
    await setTimeout(20);
    writeFileSync(path, readFileSync(path));
    assert.match((await recordOf(sim)).files[path], /changed/);
  });
});
