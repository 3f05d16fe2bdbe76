import assert from "node:assert/strict";
import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { grid, model, readTable, uniform } from "biotope";
import { writeFolder } from "../support/files.js";
import { contentsOf } from "../support/herd.js";

let failAt;
const flock = model("flock")
  .space(grid(9, 9))
  .clock({ start: "2024-01-01", step: 1, unit: "hours" })
  .agents("geese", { mood: "calm", flies: false }, (breed) => breed.place(uniform(4)))
  .links("pair", "geese", (links) => links.init((pair, { geese }) => pair.connect(geese)))
  .behavior("geese", (me, { random }) => {
    if (random.chance(0.5)) me.wander();
    if (random.chance(0.2)) [me.mood, me.flies] = [me.flies ? "calm" : "wild", !me.flies];
  });

/** Columns whose type changes after tick 4, and values that a format does not give back as they were. */
const columns = {
  late: (me, { clock }) => (clock.tick > 4 ? "late" : clock.tick / 3),
  flag: (me, { clock }) => (clock.tick > 4 ? 7 : me.flies),
  when: (me, { clock }) => (clock.tick > 4 ? "never" : clock.time),
  mixed: (me) => [true, 0.5, "1", new Date(0)][me.id - 1],
  gaps: (me, { clock }) => (clock.tick === failAt ? assert.fail("Lost") : [NaN, null, Infinity, 2 ** 60][me.id - 1]),
};
const outputsIn = (folder) =>
  [
    ...["csv", "parquet", "sqlite", "geojson"].map((ending) => ({ to: `all.${ending}`, columns })),
    { to: "all.sqlite", of: "pair", every: 2 },
    { to: "changes.csv", changes: true },
    { to: "changes.geojson", changes: true },
    { to: "none.parquet", where: () => false },
    { to: "trips.geojson", trips: true, columns: ["mood"] },
  ].map((output) => ({ of: "geese", ...output, to: join(folder, output.to) }));

suite("outputs after a checkpoint", () => {
  let whole;
  suiteSetup(async () => {
    const folder = writeFolder({});
    await flock.run({ steps: 9, outputs: outputsIn(folder) });
    whole = contentsOf(folder);
  });

  async function firstTicks() {
    const [folder, saved] = [writeFolder({}), join(writeFolder({}), "flock.biotope")];
    const sim = await flock.start();
    await sim.run(4, { outputs: outputsIn(folder) });
    await sim.save(saved);
    return { folder, saved, sim };
  }
  const goOn = async (saved, outputs, steps = 5) => (await flock.load(saved)).run(steps, { outputs });

  test("a loaded simulation goes on with its files, as often as it is loaded, and in a copy of their folder", async () => {
    const { folder, saved } = await firstTicks();
    const copy = writeFolder({});
    cpSync(folder, copy, { recursive: true });
    for (const place of [folder, folder, copy]) {
      await goOn(saved, outputsIn(place));
      assert.deepEqual(contentsOf(place), whole);
    }
  });

  test("so it does from a checkpoint before an error", async () => {
    const [folder, saved] = [writeFolder({}), join(writeFolder({}), "flock.biotope")];
    failAt = 7;
    const run = flock.run({ steps: 9, outputs: outputsIn(folder), checkpoint: { to: saved, every: 4 } });
    await assert.rejects(run, /Lost/).finally(() => (failAt = undefined));
    await goOn(saved, outputsIn(folder));
    assert.deepEqual(contentsOf(folder), whole);
  });

  test("new paths get the later ticks", async () => {
    const [{ saved }, folder] = [await firstTicks(), writeFolder({})];
    for (const steps of [5, 1]) await goOn(saved, outputsIn(folder), steps);
    assert.deepEqual([...new Set((await readTable(join(folder, "all.parquet"))).array("tick"))], [4, 5]);
  });

  test("what would lose earlier ticks is refused, and changes no file", async () => {
    const { folder, saved, sim } = await firstTicks();
    const [outputs, before] = [outputsIn(folder), contentsOf(folder)];
    await assert.rejects((await sim.branch()).run(1, { outputs }), /holds this simulation's earlier ticks/);
    await assert.rejects(goOn(saved, [outputs[1], { ...outputs[0], delimiter: ";" }]), /other columns or options/);
    const later = await flock.load(saved);
    later.step();
    await assert.rejects(later.run(1, { outputs }), /holds this simulation's earlier ticks/);
    assert.deepEqual(contentsOf(folder), before);

    writeFileSync(outputs[0].to, readFileSync(outputs[0].to, "utf8").replace("2024", "2025"));
    await flock.run({ steps: 9, seed: 2, outputs: outputs.slice(1, 3) });
    rmSync(outputs[3].to);
    for (const output of outputs.slice(0, 4)) await assert.rejects(goOn(saved, [output]), /missing or has changed/);
  });

  test("a value that cannot be written keeps the earlier ticks", async () => {
    const loop = {};
    loop.loop = loop;
    for (const ending of ["csv", "parquet", "sqlite"]) {
      const to = join(writeFolder({}), `loop.${ending}`);
      const odd = { odd: (me, { clock }) => (clock.tick === 2 && me.id === 3 ? loop : 0) };
      await assert.rejects(flock.run({ steps: 3, outputs: [{ of: "geese", to, columns: odd }] }), /circular/);
      assert.deepEqual((await readTable(to)).array("tick"), [0, 0, 0, 0, 1, 1, 1, 1]);
    }
  });

  test("every path is tried before the first tick", async () => {
    const file = join(writeFolder({}), "file");
    appendFileSync(file, "");
    const sim = await flock.raster("grass").start();
    for (const options of [
      { checkpoint: { to: join(file, "flock.biotope"), every: 2 } },
      { checkpoint: { to: writeFolder({}), every: 2 } },
      { outputs: [{ of: "grass", to: join(file, "{tick}.tif"), ticks: [3] }] },
      { outputs: [{ of: "geese", to: join(file, "geese.parquet"), ticks: [3] }] },
    ])
      await assert.rejects(sim.run(3, options), /Cannot write/);
    const to = `${file}.csv`;
    await assert.rejects(sim.run(3, { outputs: [{ of: "geese", to }], checkpoint: { to, every: 1 } }), /Two outputs/);
    assert.equal(sim.world.clock.tick, 0);
  });
});
