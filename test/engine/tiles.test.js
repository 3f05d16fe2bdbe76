import assert from "node:assert/strict";
import { circle, grid, hexGrid, hops, model, moore, network, plane, uniform } from "biotope";
import { loadModel } from "../../bench/models.js";
import { assertFits, near, times } from "../support/checks.js";
import { collection, feature } from "../support/files.js";

suite("tiled order", () => {
  test("everyone acts once a tick, though they cross seams, and newborns get ids of their own", async () => {
    for (const space of [grid(130, 70), plane(100, 100, { wrap: true }), grid(200, 3)]) {
      const sim = await model("turns")
        .space(space)
        .agents("ants", { born: 0, turns: 0 }, (breed) => breed.place(uniform(300)).moves(circle(1.5)))
        .behavior("ants", (me, { clock, random }) => {
          me.turns++;
          me.wander();
          if (random.chance(0.2)) me.spawn({ born: clock.tick, turns: 0 });
          if (random.chance(0.15)) me.die();
        })
        .tiled()
        .start();
      await sim.run(20);
      const ants = [...sim.world.ants];
      assert.ok(ants.length > 100 && ants.every(({ born, turns }) => born + turns === 20));
      assert.ok(ants.every(({ id }, i) => i === 0 || ants[i - 1].id < id));
    }
  });

  test("tiles are wider than twice the reach, and each side of a seam goes first as often", async () => {
    const sim = await model("seam")
      .space(grid(170, 1, { wrap: true }))
      .layer("order", [])
      .agents("ants", {}, (breed) =>
        breed
          .place({ countAt: () => 1 })
          .moves(moore(5))
          .sees(moore(15)),
      )
      .behavior("ants", (me, { order }) => order.push(me.x), { order: "fixed" })
      .tiled()
      .start();
    const orders = times(400, () => (sim.step(), sim.world.order.splice(0)));
    const tileStarts = (order) => order.filter((x, i) => x !== order[i - 1] + 1).join();
    assert.deepEqual([...new Set(orders.map(tileStarts))].sort(), ["0,85,43,128", "43,128,0,85"]);
    const westFirst = orders.filter(([x]) => x === 0).length;
    assertFits([westFirst, 400 - westFirst], [200, 200]);
  });

  test("a group's size stands still during a tiled behaviour, and only then", async () => {
    const births = model("births")
      .agents("ants", { saw: 0 }, (breed) => breed.place(uniform(2)))
      .behavior("ants", (me, { ants }) => (me.spawn(), (me.saw = ants.size)), { order: "fixed" })
      .measure({ saw: ({ ants }) => ants.stats(({ saw }) => saw).max, size: ({ ants }) => ants.size });
    assert.deepEqual((await births.run({ steps: 1 })).table.object(1), { tick: 1, saw: 4, size: 4 });
    assert.deepEqual((await births.tiled().run({ steps: 1 })).table.object(1), { tick: 1, saw: 2, size: 4 });
  });

  test("wolves and sheep fare as they do in shuffled order", async () => {
    const wolfSheep = await loadModel("wolf-sheep");
    const meanSheep = async (it) => {
      const runs = await Promise.all(times(6, (seed) => it.run({ seed, steps: 25 })));
      return runs.flatMap(({ table }) => table.array("sheep")).reduce((sum, count) => sum + count);
    };
    near((await meanSheep(wolfSheep.tiled())) / (await meanSheep(wolfSheep)), 1, 0.03);
  });
});

suite("tiles on hexagons and networks", () => {
  const line = (points) => feature("LineString", points);
  const blocks = times(70, (i) => [line(times(70, (j) => [i, j])), line(times(70, (j) => [j, i]))]).flat();
  const streets = network.fromLines(collection(...blocks), { crs: "none" });

  test("everyone acts once a tick, and no cell is within reach of two tiles of one colour", async () => {
    for (const [plan, range] of [
      [hexGrid(130, 64, { wrap: true }), hops(2)],
      [network.ring(6000, 2, { directed: true }), circle(2)],
      [network.clustered(6000, 3), hops(1)],
      [streets, circle(1.5)],
    ]) {
      const sim = await model("tiles")
        .space(plan)
        .agents("ants", { turns: 0, reached: [0] }, (breed) =>
          breed
            .place({ countAt: () => 1 })
            .moves(range)
            .sees(range),
        )
        .behavior("ants", (me) => {
          me.turns++;
          me.wander();
          me.reached = me.perceptionField();
        })
        .tiled()
        .start();
      const starts = new Map([...sim.world.ants].map((me) => [me, me.cell]));
      sim.step();
      const { partition } = sim.context.tiling;
      assert.ok(partition.colours.some(({ length }) => length > 1));
      const reachers = new Map();
      for (const [me, start] of starts) {
        assert.equal(me.turns, 1);
        const tile = partition.tileOf(start);
        const colour = partition.colours.findIndex((tiles) => tiles.includes(tile));
        for (const key of me.reached.map((cell) => `${colour} ${cell}`)) {
          assert.equal(reachers.get(key) ?? tile, tile);
          reachers.set(key, tile);
        }
      }
    }
  });
});
