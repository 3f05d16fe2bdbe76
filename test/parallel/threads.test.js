import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { at, circle, grid, here, model, moore, plane, uniform } from "biotope";
import { near } from "../support/checks.js";
import { folder } from "../support/files.js";
import { compareWithOneWorker, zoo } from "./zoo.js";

const SMALL = { kind: "grid", width: 70, height: 100, wrap: true, order: "shuffled", extras: [] };

suite("one model on several threads", () => {
  test("a random model gives the table and the digest of one worker", () => compareWithOneWorker(["plane"], 1));

  test("whatever is read or changed between ticks is as on one worker", async () => {
    const story = async (workers) => {
      const sim = await zoo(SMALL).start({ workers });
      const { deer, wolves, grass, clans, marked, eaten } = sim.world;
      const seen = [];
      for (const change of [
        () => [deer.size, marked.size, grass.stats(), deer.mean((me) => me.energy), grass.get(6999)],
        () => [...deer].filter(({ id }) => id % 3 === 0).forEach((me) => (me.energy += me.count(wolves))),
        () => (grass.set(6000, 50), grass.update((now) => now * 0.9)),
        () => ((clans.list[1].luck = 7), (eaten.value = 0)),
        () => wolves.build(at([5, 90], 3)).length,
        () => deer.table().objects(),
      ]) {
        sim.step();
        seen.push(change(), sim.digest());
      }
      sim.step();
      return [seen, sim.digest(), sim.table().objects()];
    };
    assert.deepEqual(await story(2), await story(1));
  });

  test("a checkpoint of n workers goes on with m, and outputs are the same", async () => {
    const [saved, alone, split] = ["zoo.biotope", "alone.csv", "split.csv"].map((name) => join(folder, name));
    const outputs = (to) => [{ of: "wolves", to, changes: true }];
    await zoo(SMALL).run({ steps: 3, outputs: outputs(alone) });
    await zoo(SMALL).run({ steps: 3, outputs: outputs(split), workers: 2, checkpoint: { to: saved, every: 100 } });
    assert.equal(readFileSync(split, "utf8"), readFileSync(alone, "utf8"));
    const unbroken = await zoo(SMALL).run({ steps: 6 });
    for (const workers of [1, 3]) {
      const sim = await zoo(SMALL).load(saved, { workers });
      await sim.run(3);
      assert.equal(sim.digest(), unbroken.digest);
      assert.deepEqual(sim.table().objects(), unbroken.table.objects());
    }
  });

  test("each worker has only its own agents, and tiles change owners when agents crowd together", async () => {
    const rush = model("rush")
      .space(plane(400, 400))
      .raster("trodden", (raster) => raster.fill(1))
      .agents("people", {}, (breed) => breed.place(uniform(8000)).moves(circle(10)))
      .behavior("people", (me, { trodden }) => {
        if (me.y > 60) me.moveBy(0, -10);
        trodden.increase(me, 1);
      })
      .tiled();
    const sim = await rush.start({ workers: 2 });
    const share = () => sim.agentStore.size / 8000;
    near(share(), 0.5, 0.05);
    await sim.run(42);
    near(share(), 0.5, 0.1);
    assert.equal(sim.digest(), (await rush.run({ steps: 42 })).digest);
    assert.ok([...sim.world.people].every(({ y }) => y <= 60));
    assert.equal(sim.world.trodden.stats().sum, 400 * 400 + 42 * 8000);
  });

  test("neighbours come in one order, whoever is just out of range across a seam", async () => {
    const birds = model("birds")
      .space(plane(100, 100))
      .agents("birds", { first: 0 }, (breed) => breed.place(uniform(6000)).sees(circle(4)))
      .behavior(
        "birds",
        (me, { birds }) => (me.first = me.neighbors(birds).reduce((sum, { id }, i) => sum + i * id, 0)),
      )
      .tiled();
    assert.equal((await birds.run({ steps: 1, workers: 3 })).digest, (await birds.run({ steps: 1 })).digest);
  });

  test("an agent that has gone to another worker says so, and a changed variable is refused", async () => {
    let stride = 1;
    const ants = model("ants")
      .space(grid(64, 64))
      .agents("ants", { age: 0 }, (breed) =>
        breed
          .place(at([40, 60]))
          .place(at([1, 1]))
          .moves(moore(1)),
      )
      .links("ties", "ants")
      .behavior("ants", (me) => (me.age += stride));
    const sim = await ants.tiled().start({ workers: 4 });
    const before = [...sim.world.ants];
    sim.step();
    assert.throws(() => before.map(({ age }) => age), /has gone to another worker/);
    assert.throws(() => before.map((ant) => sim.world.ties.of(ant)), /has gone to another worker/);
    stride = 2;
    assert.throws(() => sim.step(), /"stride" has changed since the start/);
    stride = 1;
    sim.step();
    assert.deepEqual(sim.world.ants.tally("age"), { 2: 2 });
  });

  test("an agent that is kept over a tick finds its neighbours, though they must first be fetched", async () => {
    const sights = async (space, range, workers) => {
      const ants = model("ants")
        .space(space)
        .agents("ants", {}, (breed) => breed.place(uniform(20_000)).sees(range));
      const sim = await ants.tiled().start({ workers });
      const group = sim.world.ants;
      const me = [...group].find(({ cell }) => cell < 20 && [...group].filter((it) => it.cell === cell).length > 1);
      const queries = [() => me.count(group), () => me.pick(group).id, () => me.eachNeighbor(group, () => {})];
      return queries.map((query) => (sim.step(), query()));
    };
    for (const shape of [
      [grid(128, 128), here],
      [plane(128, 128), circle(2)],
    ])
      assert.deepEqual(await sights(...shape, 2), await sights(...shape, 1));
  });

  test("workers need a tiled model", async () => {
    const ants = model("ants").space(grid(64, 64)).agents("ants", {});
    await assert.rejects(ants.start({ workers: 2 }), /Add \.tiled\(\)/);
    await assert.rejects(ants.tiled().start({ workers: 0 }), /`workers` must be a whole number, 1 or more/);
  });
});

suite("totals", () => {
  test("they add at once, but stand still in a tiled behaviour", async () => {
    const ants = model("ants")
      .total("steps", (total) => total.preTick((steps) => (steps.value = 10)))
      .agents("ants", { saw: 0 }, (breed) => breed.place(uniform(3)))
      .behavior("ants", (me, { steps }) => (steps.add(2), steps.add(), (me.saw = steps.value)))
      .measure({ saw: ({ ants }) => ants.stats(({ saw }) => saw).max, steps: ({ steps }) => steps.value });
    assert.deepEqual((await ants.run({ steps: 2 })).table.object(2), { tick: 2, saw: 19, steps: 19 });
    assert.deepEqual((await ants.tiled().run({ steps: 2 })).table.object(2), { tick: 2, saw: 10, steps: 19 });
    await assert.rejects(ants.event(({ steps }) => steps.add(NaN)).run({ steps: 1 }), /added to a total/);
  });
});
