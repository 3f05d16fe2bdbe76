import assert from "node:assert/strict";
import { inspect } from "node:util";
import fc from "fast-check";
import { at, circle, grid, hexGrid, hops, model, network, plane, uniform } from "biotope";
import { antWorld, forAll, near, randomOf, times } from "../support/checks.js";
import { collection, feature, rowsOf, writeTiff } from "../support/files.js";

const line = (points, properties) => feature("LineString", points, properties);
const streetsOf = (lines, options) => network.fromLines(collection(...lines), { crs: "none", ...options });
const BEND = [
  [0, 0],
  [100, 0],
  [100, 100],
];

async function traveller(plan, place, clock = { step: 1, unit: "seconds" }) {
  const { world } = await model("travel")
    .space(plan)
    .clock({ start: "2024-01-01", ...clock })
    .agents("ants", {}, (breed) => breed.place(at(place)))
    .start();
  return { me: [...world.ants][0], ...world };
}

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

  test("lines join where they share a point or end on another, and bridges do not", async () => {
    const pieces = async (lines, options) =>
      (
        await antWorld(
          streetsOf(
            lines.map((points) => line(points)),
            { crs: "EPSG:32633", ...options },
          ),
        )
      ).space.pieces().length;
    const main = [
      [0, 0],
      [50, 0],
      [100, 0],
    ];
    const bridge = [
      [20, -10],
      [20, 10],
    ];
    assert.equal(
      await pieces([
        main,
        [
          [50, -10],
          [50, 0],
          [50, 10],
        ],
      ]),
      1,
    );
    assert.equal(
      await pieces([
        main,
        [
          [20, 0.2],
          [20, 10],
        ],
      ]),
      1,
    );
    assert.equal(
      await pieces([
        main,
        [
          [100.2, 0],
          [130, 0],
        ],
      ]),
      1,
    );
    assert.equal(
      await pieces([
        main,
        [
          [20, 3],
          [20, 10],
        ],
      ]),
      2,
    );
    assert.equal(
      await pieces(
        [
          main,
          [
            [20, 3],
            [20, 10],
          ],
        ],
        { tolerance: 5 },
      ),
      1,
    );
    assert.equal(await pieces([main, bridge]), 2);
    assert.equal(
      await pieces([
        main,
        [
          [20, -10],
          [20, 0],
        ],
        [
          [20, 0],
          [20, 10],
        ],
      ]),
      2,
    );
    assert.equal(
      await pieces(
        [
          main,
          bridge,
          [
            [10, -10],
            [30, 10],
          ],
        ],
        { crossings: true },
      ),
      1,
    );
  });

  test("one-way and speed attributes are read as files spell them", async () => {
    const edgesOf = async (all, options) =>
      (
        await antWorld(
          streetsOf(
            all.map((properties, i) =>
              line(
                [
                  [i, 0],
                  [i + 1, 0],
                ],
                properties,
              ),
            ),
            options,
          ),
        )
      ).space.edges();
    const ways = async (name, values) =>
      (await edgesOf(values.map((value) => ({ [name]: value })))).map(({ from, to, oneWay }) =>
        oneWay ? to - from : 0,
      );
    assert.deepEqual(await ways("oneway", [true, "Yes", 1, "-1", "no", "False", null, ""]), [1, 1, 1, -1, 0, 0, 0, 0]);
    assert.deepEqual(await ways("ONE_WAY", ["F", "T", "B", "FT", "TF"]), [1, -1, 0, 1, -1]);
    await assert.rejects(ways("oneway", ["T", "F"]), /Line 1 .*"t".*several things/);
    const speeds = await edgesOf([30, "50", "20 mph", "['70', '60']", "DE:urban", 0].map((maxspeed) => ({ maxspeed })));
    near(
      speeds.map(({ speed }) => speed),
      [30, 50, 32.18688, 60, 50, 50],
    );
    await assert.rejects(edgesOf([{ vmax: 3 }], { speed: "limit" }), /"limit".*"vmax"/);
    assert.equal((await antWorld(streetsOf([line(BEND), line(BEND.toReversed())]))).space.edges().length, 2);
  });

  test("lengths are ground metres in degrees and in feet", async () => {
    for (const [crs, points, metres] of [
      [
        "EPSG:4326",
        [
          [10, 60],
          [10.0017, 60],
        ],
        94.9,
      ],
      [
        "EPSG:2263",
        [
          [1000000, 200000],
          [1001000, 200000],
        ],
        304.8,
      ],
      [
        "EPSG:4326",
        [
          [179.9995, 0],
          [-179.9995, 0],
        ],
        111.3,
      ],
    ]) {
      const { me, space } = await traveller(streetsOf([line(points)], { crs }), 0);
      near(space.route(0, 1).length, metres, metres * 0.005);
      me.travelTo(1, 40);
      near(space.distance(0, me), 40, 0.2);
    }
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

suite("travel", () => {
  const walled = (gap) =>
    writeTiff(
      rowsOf(9, 9, (column, row) => (column === 4 && row !== gap ? -9 : 1)),
      { noData: -9, corner: [0, 9], cell: 1 },
    );

  test("it goes round no-data, and takes the route's length over the speed, on every space", async () => {
    for (const plan of [
      grid(walled(0)),
      plane(walled(0)),
      hexGrid(9, 9),
      network.smallWorld(81, 2, 0),
      network.fromEdges(9, [
        [0, 1, 2.5],
        [1, 8, 4],
      ]),
    ])
      for (const speed of [0.3, 1, 2.7]) {
        const { me, space } = await traveller(plan, 0);
        me.moveTo(0);
        // A diagonal step takes as long on a grid as on a plane.
        const { length } = (plan.shape === "grid" ? (await traveller(plane(walled(0)), 0)).space : space).route(0, 8);
        let ticks = 1;
        for (; !me.travelTo(8, speed); ticks++) assert.ok(space.contains(me) && ticks < 200);
        assert.deepEqual([ticks, me.cell], [Math.ceil(length / speed - 1e-9), 8]);
      }
  });

  test("a traveller waits at a flood or goes round it, and goes on once it has gone", async () => {
    const path = network.fromEdges(
      9,
      times(8, (i) => [i, i + 1]),
    );
    for (const plan of [path, grid(9, 1), plane(9, 1), streetsOf([line(times(9, (x) => [x, 0]))]), network.ring(18)]) {
      let flooded = -1;
      const { ants } = await antWorld(plan, (breed) =>
        breed.place(at(0)).moves(hops(2).where((cell) => cell !== flooded)),
      );
      const [me] = ants;
      me.moveTo(0);
      me.travelTo(8, 1);
      flooded = 4;
      const cells = times(25, () => (me.travelTo(8, 1), me.cell));
      assert.ok(
        plan.recipe?.by === "ring" ? me.cell === 8 && !cells.includes(4) : cells.every((cell) => cell < 4),
        String(cells),
      );
      flooded = -1;
      assert.ok(times(9, () => me.travelTo(8, 1)).at(-1));
    }
    const { me } = await traveller(path, 0);
    let toll = Infinity;
    const by = ({ from }) => (from === 3 ? toll : 1);
    me.travelTo(8, 9, { by });
    toll = 1;
    assert.deepEqual([me.cell, me.travelTo(8, 9, { by })], [0, true]);
  });

  test("on a plane, everyone who has a way gets round the corners of no-data", async () => {
    const random = await randomOf(4);
    const rocks = writeTiff(
      rowsOf(12, 12, () => (random.chance(0.3) ? -9 : 1)),
      { noData: -9, corner: [0, 12], cell: 1 },
    );
    const { ants, space } = await antWorld(plane(rocks), (breed) => breed.place(uniform(600)));
    const all = [...ants];
    const trips = all.map((me) => [me, random.pick(me.neighbors(ants).concat(me)).position]);
    for (const [me, goal] of trips.filter(([me, goal]) => space.route(me, goal)))
      assert.ok(times(60, () => me.travelTo(goal, 0.3)).at(-1), `${me.position} is not at ${goal}`);
  });

  test("a speed that fits the range never exceeds it, and a closed street can be left", async () => {
    const field = writeTiff(
      rowsOf(40, 40, () => 1),
      { epsg: 32633, corner: [500000, 4000000], cell: 30 },
    );
    const {
      ants: [walker],
    } = await antWorld(grid(field), (breed) => breed.place(at(0)).moves(circle(70)));
    assert.ok(times(40, () => walker.travelTo(1590, 70)).at(-1));
    for (const plan of [
      streetsOf([
        line([
          [0, 0],
          [4, 0],
          [7, 0],
          [10, 0],
        ]),
      ]),
      network.fromEdges(2, [[0, 1, 10]]),
    ]) {
      const { me, space } = await traveller(plan, 0);
      me.travelTo(space.size - 1, 2);
      for (const edge of space.edges()) edge.open = false;
      assert.deepEqual(
        times(4, () => me.travelTo(space.size - 1, 2)),
        [false, false, false, true],
      );
    }
  });

  test("walkers pass each other where cells hold one, and no way at all is an error", async () => {
    const { me, ants } = await traveller(grid(9, 2, { capacity: 1, adjacency: 4 }), 0);
    const [other] = ants.build(at(8));
    times(14, () => (me.travelTo(8, 1), other.travelTo(0, 1)));
    assert.deepEqual([me.cell, other.cell], [8, 0]);
    const cut = await traveller(grid(walled(-1)), 0);
    assert.throws(() => cut.me.travelTo(8, 1), /no way from/);
    assert.throws(() => cut.me.travelTo(1, NaN), /speed/);
  });
});
