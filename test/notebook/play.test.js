import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { at, grid, model, uniform } from "biotope";
import { chart } from "biotope/notebook";
import { supervise } from "../../dist/core/util/interrupt.js";
import { near, times } from "../support/checks.js";
import { folder } from "../support/files.js";
import { dataOf, marksOf, played, textsOf } from "../support/picture.js";

const VEGA_LITE = "application/vnd.vegalite.v5+json";

/** Stands where a kernel's display does, and gives all that `work` shows. */
async function shownBy(work, onShow = () => {}) {
  const { cache } = createRequire(import.meta.url);
  const path = join(folder, "tslab/dist/jupyter.js");
  const shown = [];
  cache[path] = { exports: { lastWriteDisplayData: ({ data }) => onShow(shown.push(data)) } };
  await work().finally(() => delete cache[path]);
  return shown;
}

const ticksOf = (shown) => shown.slice(0, -1).map((data) => Number(/>Tick (\d+)</.exec(data["image/svg+xml"])[1]));

const walker = model("walker")
  .space(grid(400, 40))
  .agents("ants", {}, (breed) => breed.place(at([0, 5])))
  .behavior("ants", (me) => me.moveBy(1, 0))
  .measure({ east: ({ ants }) => ants.mean(({ x }) => x) });

suite("play", () => {
  test("drawing takes less time than a fast model does, and what it skips does not change the last chart", async () => {
    let now = 0;
    performance.now = () => now;
    try {
      const sim = await walker.event(() => (now += 10)).start();
      const shown = await shownBy(
        () => chart(sim).play(300),
        () => (now += 200),
      );
      assert.ok(shown.length > 5 && 200 * shown.length < 10 * 300, `${shown.length} frames`);
      const unseen = await shownBy(async () => chart(await walker.start()).play(300));
      assert.deepEqual([ticksOf(unseen), unseen.at(-1)], [[0], shown.at(-1)]);
    } finally {
      delete performance.now;
    }
  });

  test("a pace draws every tick", async () => {
    const sim = await walker.start();
    assert.deepEqual(ticksOf(await shownBy(() => chart(sim).play(3, { pace: 1000 }))), [0, 1, 2, 3]);
    await assert.rejects(chart(sim).play(3, { pace: 0 }), /ticks a second/);
    await assert.rejects(chart(sim).play(), /number of steps to play/);
  });

  test("it ends where stopWhen does, with that tick's state, however many steps it was allowed", async () => {
    for (const [steps, end] of [
      [undefined, 333],
      [100000, 9],
      [5, 5],
      [undefined, 0],
    ]) {
      const sim = await walker.stopWhen(({ clock }) => clock.tick === (steps === 5 ? 99 : end)).start();
      const spec = await played(chart(sim).map(), steps);
      assert.deepEqual([sim.world.clock.tick, spec.params?.[0].bind.max ?? 0], [end, end]);
      for (const tick of end > 0 ? [4, end] : [undefined])
        assert.equal((await dataOf(spec, "symbol", tick))[0].x, tick ?? 0);
    }
  });

  test("an interrupt or a failure leaves the run up to its last whole tick", async () => {
    for (const [trouble, message, last] of [
      [() => process.emit("SIGINT"), /Interrupted after tick 8/, 8],
      [() => assert.fail("no food"), /no food/, 7],
    ]) {
      const sim = await walker.event(({ clock }) => clock.tick === 8 && trouble()).start();
      const shown = await shownBy(() => assert.rejects(chart(sim).play(1000), message));
      const spec = shown.at(-1)[VEGA_LITE];
      assert.deepEqual([spec.params[0].bind.max, (await dataOf(spec, "symbol"))[0].x], [last, last]);
    }
  });

  test("a long play that is interrupted early keeps frames of the ticks that it took", async () => {
    const sim = await walker.event(({ clock }) => clock.tick === 73 && process.emit("SIGINT")).start();
    const spec = (await shownBy(() => assert.rejects(chart(sim).play(5000), /after tick 73/))).at(-1)[VEGA_LITE];
    for (const tick of [4, 20, 44, 60]) {
      spec.params[0].value = tick;
      assert.equal((await dataOf(spec, "symbol"))[0].x, tick);
    }
  });

  test("a loaded simulation plays on, and a measure that it lacked starts where it was first taken", async () => {
    const sim = await walker.start();
    await sim.run(4);
    await sim.save(join(folder, "walker.checkpoint"));
    const loaded = await walker
      .measure({ twice: ({ clock }) => 2 * clock.tick })
      .load(join(folder, "walker.checkpoint"));
    const all = (it) => chart(it).lines("twice").shares("east", "twice").phase("east", "twice");
    await marksOf(await all(loaded).spec(), "line");
    const spec = await played(all(loaded), 2);
    assert.deepEqual([spec.params[0].bind.min, spec.params[0].bind.max], [4, 6]);
    const drawn = (await marksOf(spec, "line")).filter(({ defined }) => defined !== false);
    assert.deepEqual(
      drawn.map(({ datum }) => datum.value ?? [datum.x, datum.y]),
      [10, 12, [5, 10], [6, 12]],
    );
    const areas = (await marksOf(spec, "area")).filter(({ defined }) => defined !== false);
    near(
      areas.map(({ datum }) => datum.high - datum.low),
      [1 / 3, 1 / 3, 2 / 3, 2 / 3],
      1e-3,
    );
    assert.equal(areas.length, 4);
  });

  test("a thousand busy steps take under 5 MB of a notebook as Jupyter saves it", async () => {
    const sim = await model("busy")
      .space(grid(150, 150))
      .raster("noise", (raster) =>
        raster.tick((noise, { random, clock }) => clock.tick % 7 === 0 && noise.update(() => random.float(0, 1))),
      )
      .agents("ants", { load: 0 }, (breed) => breed.place(uniform(2000)))
      .behavior("ants", (me) => me.wander())
      .measure({ east: ({ clock }) => Math.sin(clock.tick) })
      .start();
    const data = (await shownBy(() => chart(sim).play(1000))).at(-1);
    const size = JSON.stringify({ cells: [{ outputs: [{ data }] }] }, null, 1).length;
    assert.ok(size > 2e6 && size < 5e6, String(size));
    assert.equal((await dataOf(data[VEGA_LITE], "line")).length, 1001);
    assert.ok((await textsOf(data[VEGA_LITE])).some((text) => /thinned to \d+ frames/.test(text)));
  });

  test("the slider and a picture both give the date of a tick", async () => {
    for (const [clock, date] of [
      [{ start: "2023-11-30", step: 1, unit: "months" }, "2024-02"],
      [{ start: "2024-02-28T23:00", step: 30, unit: "minutes" }, "2024-02-29 00:30"],
    ]) {
      const drawn = chart(await walker.clock(clock).start()).lines();
      for (const spec of [await played(drawn, 3), await drawn.spec()])
        assert.ok((await textsOf(spec)).includes(`Tick 3  ·  ${date}`));
    }
  });

  test("a GIF has a frame for each tick of the run just played", async () => {
    const drawn = chart(await walker.start())
      .map()
      .vegaLite({ width: 200 });
    const path = join(folder, "run.gif");
    await assert.rejects(drawn.save(path), /await its play\(\) first/);
    await drawn.play(3);
    await drawn.save(path);
    const gif = readFileSync(path, "latin1");
    // Each frame's control block holds its delay, in hundredths of a second.
    const delays = gif
      .split("\x21\xf9\x04")
      .slice(1)
      .map((block) => block.charCodeAt(1));
    assert.deepEqual([gif.slice(0, 6), delays], ["GIF89a", [...times(3, () => 10), 150]]);
  });

  test("a kernel hears of play, show and save, so that it can wait for them", async () => {
    const drawn = chart(await walker.start());
    for (const start of [() => drawn.play(1), () => drawn.show(), () => drawn.save(join(folder, "late.json"))]) {
      const heard = [];
      supervise({ follow() {}, attend: (work) => heard.push(work) });
      await shownBy(async () => {
        const work = start();
        supervise(undefined);
        let done = false;
        work.then(() => (done = true));
        await Promise.all(heard);
        await setImmediate();
        assert.ok(done && heard.length > 0);
      });
    }
  });
});
