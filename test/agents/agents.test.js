import assert from "node:assert/strict";
import { inspect } from "node:util";
import { at, grid, model, plane, uniform, weighted } from "biotope";
import { antWorld, assertEven, assertFits, times } from "../support/checks.js";
import { writeTiff } from "../support/files.js";

const perCell = (agents, size) => times(size, (cell) => agents.filter((agent) => agent.cell === cell).length);

async function withWeights(weights, options) {
  const sim = model("weights")
    .space(grid(weights.length, 1, options))
    .raster("weights", (raster) => raster.fill((cell) => weights[cell]));
  return (await sim.agents("ants", {}).start()).world;
}

suite("building agents", () => {
  test("uniform is even over the cells with data, and on a plane over their area", async () => {
    const { ants } = await antWorld(
      plane(
        writeTiff([
          [1, NaN],
          [1, 1],
        ]),
      ),
      (breed) => breed.place(uniform(6000)),
    );
    assertEven(
      [...ants].map(({ x, y }) => [Math.floor(2 * x), Math.floor(2 * y)]),
      12,
    );
  });

  test("mappings use the room that other breeds leave, and one that does not fit places nobody", async () => {
    const crowded = model("crowded")
      .space(grid(10, 10, { capacity: 2 }))
      .agents(["ants", "bees"], {}, (breed) => breed.place(uniform(99)));
    const { ants, bees } = (await crowded.start()).world;
    for (const mapping of [uniform(3), at(0, 3), { countAt: () => 1 }])
      assert.throws(() => ants.build(mapping), /do not fit.*room for/);
    ants.build(uniform(2));
    assert.deepEqual(
      perCell([...ants, ...bees], 100),
      times(100, () => 2),
    );
  });

  test("maxPerCell gives exactly the count for every seed", async () => {
    for (let seed = 0; seed < 30; seed++) {
      const { ants } = await antWorld(grid(10, 10), (breed) => breed.place(uniform(200, { maxPerCell: 2 })), seed);
      assert.deepEqual(
        perCell([...ants], 100),
        times(100, () => 2),
      );
    }
  });

  test("weighted follows its weights, and fills light cells once heavy ones are full", async () => {
    const { ants, weights } = await withWeights([1, 0, 6, NaN, 3]);
    const [a, none, b, noData, c] = perCell(ants.build(weighted(10000, weights)), 5);
    assertFits([a, b, c], [1000, 6000, 3000]);
    assert.deepEqual([none, noData], [0, 0]);
    const tight = await withWeights([1e-12, 0, 1e12], { capacity: 2 });
    assert.throws(
      () => tight.ants.build(weighted(5, tight.weights)),
      /5 agents do not fit where "weights" is above 0: there is room for 4/,
    );
    assert.deepEqual(perCell(tight.ants.build(weighted(4, tight.weights)), 3), [2, 0, 2]);
  });

  test("bad mappings and factories are refused, and build nobody", async () => {
    const { ants, weights } = await withWeights([1, -1]);
    assert.throws(() => ants.build(weighted(1, weights)), /weight in "weights" at \(1, 0\)/);
    assert.throws(() => uniform(2.5), /whole number/);
    assert.throws(() => uniform(1e10), /at most/);
    assert.throws(() => ants.build({ countAt: () => 0.5 }), /countAt at \(0, 0\)/);
    assert.throws(() => ants.build(at([7, 7])), /outside the space/);
    assert.throws(() => ants.build(5), /A mapping must be/);
    assert.throws(() => ants.build(uniform(3), () => ({ enrgy: 1 })), /no field of "ants" named "enrgy"/);
    assert.equal(ants.size, 0);
  });

  test("init runs once the whole batch is placed, in its groups and with its values", async () => {
    const { ants, club } = (
      await model("batch")
        .agents("ants", { rank: 0, saw: [] })
        .group("club", "ants")
        .extend("ants", (breed) =>
          breed.init((me, world) => (me.saw = [me.count(world.club), world.ants.sum(({ rank }) => rank)])),
        )
        .start()
    ).world;
    assert.deepEqual(
      ants.build(uniform(3), () => ({ rank: 2 }), [club]).map(({ saw }) => saw),
      times(3, () => [2, 6]),
    );
  });
});

suite("agents", () => {
  test("fields are deep copies, with their classes, but agents, layers and features are shared", async () => {
    class Diary {
      pages = new Map([["first", new Set([new Date(5)])]]);
    }
    const { ants, nest, trees } = (
      await model("copies")
        .layer("nest", {})
        .vector("trees", (vector) => vector.from({ type: "Point", coordinates: [1, 2] }))
        .agents("ants", { diary: new Diary(), counts: new Int32Array(2), known: [] }, (breed) =>
          breed.place(uniform(2)),
        )
        .start()
    ).world;
    const [first, second] = ants;
    first.known.push(second, nest, trees.features[0], ants, first.known);
    const child = first.spawn();
    first.counts[0] = 1;
    first.diary.pages.get("first").clear();
    for (const other of [second, child])
      assert.deepEqual([other.diary, other.counts], [new Diary(), new Int32Array(2)]);
    [second, nest, trees.features[0], ants, child.known].forEach((shared, i) => assert.equal(child.known[i], shared));
  });

  test("the dead keep their fields and last place after their storage is reused, and no id is", async () => {
    for (const shape of [grid, plane]) {
      const sim = await model("graves")
        .space(shape(9, 9))
        .agents("ants", { load: 3 }, (breed) => breed.place(at([2, 5])))
        .start();
      const [ant] = sim.world.ants;
      ant.die();
      sim.step();
      const [next] = sim.world.ants.build(at([7, 7]));
      assert.deepEqual(
        [ant.alive, ant.load, ant.position, ant.x, ant.cell, ant.id, next.id],
        [false, 3, [2, 5], 2, 47, 1, 2],
      );
      assert.equal(sim.world.ants.has(ant), false);
      for (const verb of ["wander", "die", "spawn", "moveToEmpty"])
        assert.throws(() => ant[verb](), /Agent 1 of "ants" is dead/);
    }
  });

  test("assigning to a place throws, in sloppy code too, and a field cannot take a verb's name", async () => {
    const [ant] = (await antWorld(grid(3, 3))).ants.build(at(0));
    for (const name of ["x", "y", "cell", "position", "id", "alive"])
      assert.throws(() => new Function("me", `me.${name} = 1`)(ant), /cannot be assigned/);
    for (const name of ["x", "count", "die"])
      assert.throws(() => model("clash").agents("ants", { [name]: 0 }), new RegExp(`field named "${name}"`));
    assert.deepEqual([JSON.stringify(ant), inspect(ant)], ['{"load":0}', "ants 1 { x: 0, y: 0, load: 0 }"]);
  });

  test("a field's name is data, whatever it holds", async () => {
    const name = '"];throw 1;//\n`';
    const { ants } = (
      await model("odd")
        .agents("ants", { [name]: 4 }, (breed) => breed.place(uniform(1)))
        .start()
    ).world;
    assert.equal([...ants][0].spawn()[name], 4);
  });

  test("spawn into a full cell is refused", async () => {
    const { ants } = await antWorld(grid(2, 2, { capacity: 1 }), (breed) => breed.place(at(0)));
    assert.throws(() => [...ants][0].spawn(), /cannot spawn: its cell is full/);
    assert.equal(ants.size, 1);
  });

  test("a group tallies, sums and lists its agents, and its table does not change afterwards", async () => {
    const { ants } = (
      await model("table").space(grid(3, 1)).agents("ants", { kind: "a", load: NaN, trail: [], friend: null }).start()
    ).world;
    const [a, b] = ants.build({ countAt: () => 1 }, (cell) => ({ kind: "aba"[cell], load: [2, NaN, 4][cell] }));
    Object.assign(a, { friend: b, trail: [1, b] });
    assert.deepEqual(ants.tally("kind"), { a: 2, b: 1 });
    assert.deepEqual(
      ants.stats(({ load }) => load),
      { count: 2, sum: 6, min: 2, max: 4, mean: 3 },
    );
    assert.equal(ants.where(({ kind }) => kind === "a").where(({ x }) => x > 0).size, 1);
    const table = ants.table();
    a.trail.push(2);
    assert.deepEqual(table.object(0), { id: 1, x: 0, y: 0, kind: "a", load: 2, trail: [1, 2], friend: 2 });
    assert.throws(() => ants.tally("knid"), /"knid"/);
    assert.throws(() => ants.sum((ant) => ant.lod), /must be a number/);
  });

  test("random.pick is even over a group that keeps changing", async () => {
    const { ants, random } = await antWorld(grid(3, 3), (breed) => breed.place(uniform(300)));
    for (let i = 0; i < 2000; i++) {
      random.pick(ants).die();
      if (i % 10 > 0 || ants.size < 20) random.pick(ants).spawn();
    }
    const picks = times(10000, () => random.pick(ants));
    assert.ok(picks.every(({ alive }) => alive));
    const few = [...ants].slice(0, 3);
    assertEven(
      times(3000, () => random.pick(ants.where((ant) => few.includes(ant))).id),
      3,
    );
    assertEven(
      picks.map(({ id }) => id),
      ants.size,
    );
  });

  test("agents of another simulation or breed are refused", async () => {
    const mixed = model("mixed")
      .agents(["ants", "bees"], {}, (breed) => breed.place(uniform(1)))
      .group("club", "ants");
    const [{ world }, { world: other }] = [await mixed.start(), await mixed.start()];
    for (const [stranger] of [world.bees, other.ants])
      assert.throws(() => world.club.add(stranger), /"club" is for this simulation's "ants"/);
    assert.equal(world.ants.has([...other.ants][0]), false);
    assert.throws(() => [...world.ants][0].count(other.ants), /its own simulation/);
  });
});
