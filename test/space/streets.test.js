import assert from "node:assert/strict";
import { inspect } from "node:util";
import fc from "fast-check";
import { at, grid, model, plane } from "biotope";
import { antWorld, forAll, near, times } from "../support/checks.js";
import { collection } from "../support/files.js";
import { BEND, line, streetsOf, traveller } from "./travellers.js";

suite("streets", () => {
  test("travellers keep to bends, stop part-way, end at the end and find the way back", async () => {
    for (const steps of [1, 15]) {
      const { me, space } = await traveller(streetsOf([line(BEND)]), [0, 0]);
      assert.equal(space.route([0, 0], [100, 100]).length, 200);
      times(steps, () => assert.equal(me.moveTowards([100, 100], 150 / steps), false));
      near(me.position, [100, 50]);
      assert.deepEqual([me.moveTowards([100, 100], 1000), me.position], [true, [100, 100]]);
      assert.deepEqual([me.moveTowards([0, 0], 120), me.position], [false, [80, 0]]);
      assert.deepEqual(
        [me.moveTowards([100, 30], 25), me.moveTowards([130, 30], 25), me.position],
        [false, true, [100, 30]],
      );
    }
  });

  test("any split of a journey covers the shortest way, also between points part-way along streets", () =>
    forAll({ seed: fc.nat(), stride: fc.double({ min: 3, max: 300, noNaN: true }) }, async ({ seed, stride }) => {
      const blocks = times(5, (i) => [
        line(times(5, (j) => [100 * i, 100 * j])),
        line(times(5, (j) => [100 * j, 100 * i])),
      ]).flat();
      const { ants, random } = await antWorld(streetsOf(blocks), (breed) => breed.place(at(0)), seed);
      const [me] = ants;
      const start = [100 * random.int(0, 4), random.float(0, 400)];
      const end = [random.float(0, 400), 100 * random.int(0, 4)];
      me.moveTowards(start, Infinity);
      near(me.position, start);
      let moves = 1;
      // A child has no journey of its own, so it must find which street it is on.
      for (let ant = me; !ant.moveTowards(end, stride); moves++) if (random.chance(0.3)) ant = ant.spawn();
      assert.equal(moves, Math.ceil((Math.abs(start[0] - end[0]) + Math.abs(start[1] - end[1])) / stride));
    }));

  test("speed is in metres for each unit of the clock, and limits and one-way streets hold", async () => {
    const town = streetsOf([
      line(
        [
          [0, 0],
          [1000, 0],
        ],
        { maxspeed: "18" },
      ),
      line(
        [
          [0, 0],
          [0, 500],
          [1000, 500],
          [1000, 0],
        ],
        { maxspeed: ["72", "100"], oneway: "yes" },
      ),
    ]);
    const { me, space } = await traveller(town, [0, 0], { step: 0.5, unit: "minutes" });
    const fastest = space.route([0, 0], [1000, 0], { by: "time" });
    assert.deepEqual(
      [fastest.length, fastest.seconds, space.route([1000, 0], [0, 0], { by: "time" }).seconds],
      [2000, 100, 200],
    );
    me.travelTo([1000, 0], 80, { by: "time" });
    near(me.position, [40, 0]);
    me.travelTo([1000, 0], 6000);
    near(me.position, [190, 0]);
    me.moveTo([0, 0]);
    me.travelTo([1000, 0], Infinity, { by: "time" });
    near(me.position, [100, 500]);
    me.travelTo([0, 0], Infinity);
    near(me.position, [700, 500]);
  });

  test("a closed edge turns travellers round or makes them wait, and an added one is taken", async () => {
    const { me, space } = await traveller(
      streetsOf([
        line(BEND),
        line([
          [0, 0],
          [-50, 0],
          [-50, 100],
          [100, 100],
        ]),
      ]),
      [0, 0],
    );
    const go = () => (me.travelTo([100, 100], 30), me.position);
    assert.deepEqual(go(), [30, 0]);
    const ends = space.edges([100, 100]);
    ends[0].open = false;
    assert.deepEqual(
      [go(), go()],
      [
        [0, 0],
        [-30, 0],
      ],
    );
    ends[1].open = false;
    assert.deepEqual([go(), space.route(me, [100, 100])], [[-30, 0], undefined]);
    near(space.addEdge([0, 0], [100, 100]).length, 100 * Math.SQRT2);
    go();
    near(go(), [30 / Math.SQRT2, 30 / Math.SQRT2]);
    assert.throws(() => (ends[0].closed = true), TypeError);
    assert.throws(() => (ends[0].length = NaN), /finite/);
  });

  test("a full cell stops a traveller half-way along the street", async () => {
    const { me, ants } = await traveller(streetsOf([line(BEND)], { capacity: 1 }), [0, 0]);
    const [other] = ants.build(at([100, 0]));
    assert.equal(me.moveTowards([100, 100], 500), false);
    near(me.position, [50, 0], 1e-6);
    other.die();
    assert.equal(me.moveTowards([100, 100], 500), true);
  });

  test("unconnected pieces are reported, and can be dropped", async () => {
    const lines = [
      line(BEND),
      line([
        [0, 50],
        [10, 50],
      ]),
    ];
    const { me, space } = await traveller(streetsOf(lines), [0, 0]);
    assert.deepEqual(space.pieces(), [
      [0, 1, 2],
      [3, 4],
    ]);
    assert.match(inspect(space), /2 unconnected pieces/);
    assert.throws(() => me.travelTo([0, 50], 1), /2 unconnected pieces.*connected: true/);
    assert.deepEqual(me.position, [0, 0]);
    assert.equal((await antWorld(streetsOf(lines, { connected: true }))).space.size, 3);
    assert.throws(() => space.cellAt([500000, 4000000]), /outside/);
  });

  test("on a plane or a grid, some keep to a layer of streets while others roam", async () => {
    for (const plan of [plane(200, 200), grid(200, 200)]) {
      const sim = await model("town")
        .space(plan)
        .streets(
          "roads",
          collection(
            line([
              [10, 10],
              [110, 10],
              [110, 110],
              [110, 900],
            ]),
          ),
        )
        .agents(["cars", "crows"], {}, (breed) => breed.place(at([10, 0])))
        .behavior("cars", (me, { roads }) => me.travelTo([150, 110], 16, { along: roads }))
        .behavior("crows", (me) => me.travelTo([150, 0], 0.4))
        .start();
      await sim.run(10);
      const [[car], [crow]] = [sim.world.cars, sim.world.crows];
      near([...car.position, ...crow.position], [110, 60, 14, 0]);
      await sim.run(10);
      near(car.position, [110, 110]);
    }
  });
});
