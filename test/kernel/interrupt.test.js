import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Job } from "../../dist/core/util/interrupt.js";
import { Progress } from "../../dist/node/progress.js";
import { useKernel } from "./support.js";

// Windows has no signal that one process can send and another can catch.
(process.platform === "win32" ? suite.skip : suite)("interrupts and long runs in the kernel", () => {
  const it = useKernel();
  const { run, shown, text, failure } = it;
  let pid;
  const signal = () => process.kill(pid, "SIGINT");
  /** Interrupts each time that the cell prints: "now", or that it waits for a tick. */
  const interrupted = (code) => failure(code, ({ type }) => type === "stream" && signal());

  suiteSetup(async () => {
    pid = Number(
      await text(`import { grid, model, uniform } from "biotope"; import { chart } from "biotope/notebook";
      const now = () => console.log("now");
      const pause = (ms = 0) => new Promise((go) => setTimeout(go, ms));
      const ants = model("Ants").space(grid(9, 9)).agents("ants", { n: 0 }, (breed) => breed.place(uniform(5)))
        .behavior("ants", (me, { random }) => { me.n += random.float() });
      const calling = ants.event(now, { from: 3, until: 4 });
      process.pid`),
    );
  });

  const SAME_AS_UNBROKEN = `await sim.run(2); sim.digest() === (await ants.run({ steps: sim.world.clock.tick })).digest`;

  test("a run stops between ticks, keeps the names of its cell, and goes on as if unbroken", async () => {
    for (const go of ["await sim.run(1e12)", "for (;;) sim.step()", "void sim.run(1e12)"]) {
      const { trace } = await interrupted(`const sim = await calling.start(); ${go}; const unreached = 1`);
      assert.match(trace, /^Interrupted after tick \d+\. The simulation can go on/);
      assert.equal(await text(SAME_AS_UNBROKEN), "true");
    }
  });

  test("a sweep that is in an endless loop stops, on workers and on this thread", async () => {
    await shown(`import { sweep } from "biotope"; import { writeFileSync } from "node:fs";
      const stuck = sweep(ants.event(() => { writeFileSync("stuck", ""); for (;;); }).measure({ one: () => 1 }))`);
    for (const workers of [2, 1]) {
      const failed = interrupted(`await stuck.replicates(4).run({ steps: 1, workers: ${workers} })`);
      while (!existsSync(join(it.folder, "stuck")))
        assert.equal((await Promise.race([failed, setTimeout(10)]))?.trace, undefined);
      signal();
      assert.match((await failed).trace, /^Interrupted/);
      rmSync(join(it.folder, "stuck"));
    }
  });

  test("a slow tick is let finish", async () => {
    const { evalue } = await failure(
      `const slow = () => { now(); while (!require("node:fs").existsSync("go")); };
      const sim = await ants.event(slow, { until: 2 }).start(); await sim.run(1e12)`,
      ({ content }) => {
        if (content.text === "now\n") signal();
        else if (/^Waiting for the tick/.test(content.text)) writeFileSync(join(it.folder, "go"), "");
      },
    );
    assert.match(evalue, /after tick 1\./);
    assert.equal(await text(SAME_AS_UNBROKEN), "true");
  });

  test("an endless behaviour is stopped, with its place, and its simulation refuses to go on", async () => {
    const { trace } = await interrupted(`const stuck = await ants.behavior("ants", function spin() {
      now(); for (;;);\n}).start(); await stuck.run(5, { outputs: [{ of: "ants", to: "stuck.csv" }] })`);
    assert.match(trace, /stopped within a tick.*\n +at cell \d+, line 2, in spin/);
    assert.match((await failure("await stuck.run(1)")).evalue, /tick 1 has not finished/);
    assert.equal(await text(`process.listenerCount("SIGINT")`), "1");
    assert.match(readFileSync(join(it.folder, "stuck.csv"), "utf8"), /^tick,.*\n(0,.*\n){5}$/);
  });

  test("an endless loop is stopped wherever it is, and the event loop is left sound", async () => {
    await shown(`const spin = () => { now(); for (;;); }`);
    const inCallback = (timer) => `await new Promise(() => { ${timer}(() => {}); ${timer}(spin); ${timer}(() => {}) })`;
    for (const code of ["spin()", "await pause(); spin()", inCallback("setTimeout"), inCallback("setImmediate")]) {
      assert.match((await interrupted(code)).trace, /^Interrupted: .*\n +at cell \d+, line 1, in .*spin/);
      assert.equal(await text("await pause(1); await new Promise(setImmediate); 1"), "1");
    }
    assert.equal((await interrupted("now(); for (;;) await null")).ename, "Interrupted");
  });

  test("an interrupted cell does not go on behind the next", async () => {
    await shown(`import { setInterval as ticker } from "node:timers/promises"; let turns = 0;
      async function poll() { for (;;) try { turns++; await pause() } catch {} }`);
    for (const loop of ["await poll()", "for await (const _ of ticker(1)) turns++"]) {
      await interrupted(`now(); ${loop}`);
      assert.equal(await text("const before = turns; await pause(30); turns - before"), "0");
    }
  });

  test("an interrupt in the instant of the first await is never lost, and a storm of them is survived", async () => {
    for (let turn = 0; turn < 8; turn++) {
      const code = `process.kill(process.pid, "SIGINT"); for (let n = 0; n < ${4 ** turn}; n++); await pause(1e6)`;
      assert.equal((await failure(code)).ename, "Interrupted");
    }
    for (let n = 0; n < 100; n++) await setTimeout(2, signal());
    while (!(await run("await pause(50)")).ok);
    assert.equal(await text("process.pid"), String(pid));
  });

  test("a long run shows its progress, which then goes; an interrupt also comes as a message", async () => {
    const seen = [];
    const follow = (bars) => seen.push(bars) === 1 && it.kernel.ask("interrupt", {});
    const messages = [];
    const code = `console.log("a"); const d = require("tslab").newDisplay(); d.text("b"); d.text("c"); await ants.run({ steps: 1e12 })`;
    assert.equal(await it.kernel.execute(code, (message) => messages.push(message), follow), false);
    // The bar's own output goes with the others, which come again as they were.
    const cleared = messages.findIndex(({ type }) => type === "clear_output");
    const after = messages
      .slice(cleared)
      .map(({ type, content }) => content.text ?? content.data?.["text/plain"] ?? type);
    assert.deepEqual(after, ["clear_output", "a\n", "c", "error"]);
    assert.match(seen[0][0].text, /^Ants: [\d,]+ of 1,000,000,000,000 ticks, .+ left$/);
    assert.deepEqual(seen.at(-1), []);
  });

  test("an interrupt cuts a slow pace short, and a second leaves the simulation free", async () => {
    for (const times of [1, 2]) {
      let shown = 0;
      const stop = async () => {
        for (let i = 0; i < times; i++) await setTimeout(5, signal());
      };
      const code = "const sim = await ants.start(); await chart(sim).play(9, { pace: 0.001 })";
      const { trace } = await failure(code, ({ type }) => type === "display_data" && !shown++ && stop());
      assert.match(trace, /^Interrupted/);
      assert.equal(await text(SAME_AS_UNBROKEN), "true");
    }
  });

  test("a type error says how to change a param, a raster or an agent", async () => {
    const field = `import * as bio from "biotope";
      const field = bio.model("f").params({ rain: 1 }).space(bio.grid(3, 3)).raster("grass").agents("cows", {});`;
    for (const [code, remedy] of [
      [`"cows", (me, { params }) => params.rain++`, /sim\.change\(\{ params: \{ rain: value/],
      [`"cows", (me, { grass }) => grass.forEach(() => 0)`, /update\(/],
      [`"cows", (me, { grass }) => [...grass]`, /update\(/],
      [`"cows", (me, { grass }) => grass.explore(me)[0].value++`, /set\(cell, value\)/],
      [`"cows", (me) => me.x++`, /moveTo/],
      [`"cows", (me, { cows }) => (me.breed = cows)`, /adopt/],
      [`"grass", () => {}`, /tick\(\), with update/],
    ]) {
      const { ename, evalue } = await failure(`${field} field.behavior(${code})`);
      assert.equal(ename, "CompileError");
      assert.match(evalue, remedy);
    }
  });

  test("a model or a promise in the place of a simulation gets a remedy", async () => {
    assert.match(
      (await failure("chart(ants)")).evalue,
      /^chart\(\) draws a simulation.*start\(\)\)\n.*\n +chart\(ants\)$/,
    );
    for (const code of [
      "chart(ants.start())",
      "const late = ants.start(); late.step()",
      "chart(ants.run({ steps: 1 }))",
    ])
      assert.match((await failure(code)).evalue, /^This is a promise.*await.*\n.*\n.*$/);
  });

  test("a cell waits for a run or a play that it forgot to await", async () => {
    await shown("const sim = await ants.start(); function go() { sim.run(3) }", "go(); 1");
    assert.equal(await text("sim.table().numRows()"), "4");
    assert.ok("image/png" in (await run("chart(sim).play(2); const after = 1")).outputs[0].data);
    assert.match(await text("ants.run({ steps: 2, seed: 8 })"), /seed: 8/);
    assert.match((await failure("ants.run({ steps: -1 }); 1")).evalue, /must be a whole number/);
  });

  test("the next line waits for a run that was not awaited, but not for a promise of the user's", async () => {
    const runs = "const on = await ants.start(); for (const n of [1, 2]) if (n) on.run(n); else n; on.world.clock.tick";
    assert.equal(await text(runs), "3");
    await shown("let release = () => {}; const held = () => new Promise<void>((done) => (release = done))");
    assert.equal(await text("held(); const kept = held; release(); const later = held(); 1"), "1");
  });

  test("the next line waits for a run that a function of the user's has begun", async () => {
    await shown("const own = await ants.start(), { clock } = own.world; function plain() { own.run(2) }");
    await shown("async function twice() { const n = 1\nown.run(n)\nown.run(n); return clock.tick }");
    assert.equal(await text("await twice()"), "2");
    assert.equal(await text("twice(); clock.tick"), "4");
    assert.equal(await text("plain(); clock.tick"), "6");
    const each = "async (n) => { const it = await ants.start(); await it.run(n); sum += it.world.clock.tick }";
    assert.equal(await text(`let sum = 0; [1, 2, 3].forEach(${each}); sum`), "6");
    assert.equal(await text("const going = []; going.push(own.run(1)); sum = clock.tick; await going[0]; sum"), "6");
  });

  test("a model that reaches an async function goes to workers", async () => {
    const code = `import { sweep as many } from "biotope";
      class Farm { cows = 7; async load() { console.log(await this.cows) } count() { return this.cows } }
      const farm = new Farm(), counted = ants.measure({ cows: () => farm.count() });
      (await many(counted).replicates(2).run({ steps: 1, workers: 2 })).array("cows").join(" ")`;
    assert.match(await text(code), /^'?7 7'?$/);
  });

  test("a promise that is kept in the place of its result fails the cell, at its line", async () => {
    await shown(`import * as lib from "biotope"; (await import("node:fs")).writeFileSync("few.csv", "a,b\\n1,2\\n")`);
    await shown("const stopped = async () => (await ants.start()).stopped");
    for (const code of [
      "const swept = lib.sweep(ants).replicates(2).run({ steps: 1, workers: 1 })",
      `const few = lib.readTable("few.csv")`,
      "console.log(ants.run({ steps: 1 }))",
      "const all = [1, 2].map((seed) => ants.start({ seed }))",
      "if (stopped()) 1",
      "const word = stopped() ? 1 : 0",
      `"stopped: " + stopped()`,
    ])
      assert.match((await failure(`1;\n${code}`)).trace, /^Error: This is a promise.*\n.*line 2\n/, code);
    await shown(
      "const one = ants.start(), two = ants.start(); await one; two.then(() => {})",
      "const jobs = [ants.start()]; jobs.push(ants.start()); await Promise.all(jobs)",
      "class Holder { n = Number(1); static { Number(2) } }; namespace Inner { Number(3) }; void ants.start()",
    );
  });

  test("two numbers in the place of a position get a remedy", async () => {
    const land = `import * as b from "biotope";
      const { grass } = (await b.model("f").space(b.grid(9, 9)).raster("grass").start()).world;`;
    assert.match((await failure(`${land} grass.at(Math.abs(3), 4)`)).evalue, /in brackets, as \[x, y\]/);
    assert.match((await failure(`${land} grass.set(3, 4, 1)`)).evalue, /cellAt\(\[x, y\]\)/);
    assert.doesNotMatch((await failure(`${land} grass.diffuse(grass.at(3), 4)`)).evalue, /\[x, y\]/);
  });
});

test("progress appears after a second, with the time left at the pace so far", () => {
  let [now, shown] = [0, []];
  const progress = new Progress(
    (bars) => shown.push(bars.map(({ text }) => text).join()),
    () => now,
  );
  const job = new Job("Sweep", 10000, "runs");
  for ([now, job.done] of [
    [0, 0],
    [900, 1],
    [2000, 2],
    [2100, 3],
    [10000, 400],
    [20000, 8000],
  ])
    progress.follow(job);
  job.end();
  progress.follow(job);
  assert.deepEqual(shown, [
    "Sweep: 2 of 10,000 runs, 2 h 47 min left",
    "Sweep: 400 of 10,000 runs, 4 min 0 s left",
    "Sweep: 8,000 of 10,000 runs, 5 s left",
    "",
  ]);
});
