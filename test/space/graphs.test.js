import assert from "node:assert/strict";
import fc from "fast-check";
import {
  at,
  circle,
  cone,
  grid,
  here,
  hexGrid,
  hops,
  model,
  moore,
  network,
  plane,
  uniform,
  vonNeumann,
} from "biotope";
import { antWorld, ascending, assertEven, forAll, near, times } from "../support/checks.js";
import { box, collection, feature, rowsOf, writeTiff } from "../support/files.js";

const idsOf = (agents) => ascending([...agents].map(({ id }) => id));

/** All shortest lengths, by Floyd and Warshall, from [from, to, length] arcs. */
function allPairs(size, arcs) {
  const lengths = times(size, (a) => times(size, (b) => (a === b ? 0 : Infinity)));
  for (const [a, b, length] of arcs) lengths[a][b] = Math.min(lengths[a][b], length);
  for (let via = 0; via < size; via++)
    for (const row of lengths) for (let b = 0; b < size; b++) row[b] = Math.min(row[b], row[via] + lengths[via][b]);
  return lengths;
}

const arcsOf = (space, cost) =>
  space
    .edges()
    .flatMap((it) => (it.open ? [[it.from, it.to, cost(it)], ...(it.oneWay ? [] : [[it.to, it.from, cost(it)]])] : []));

/** Checks every query against `inRange` and `distance`, through random births, moves, deaths and `extra` changes. */
async function checkQueries(space, range, seed, rulesOf, extra = []) {
  const sim = await model("pairs")
    .space(space)
    .agents(["ants", "bees"], { heading: 0 }, (breed) => breed.place(uniform(20)).sees(range))
    .group("club", ["ants", "bees"])
    .start({ seed });
  const { ants, bees, club, random } = sim.world;
  const everyone = new Set([...ants, ...bees]);
  const anywhere = () =>
    random.pick(times(sim.world.space.size, (cell) => cell).filter((cell) => sim.world.space.contains(cell)));
  const changes = [
    (me) => me.wander(),
    (me) => me.moveTo(anywhere()),
    (me) => me.moveTowards(anywhere(), random.float(0, 4)),
    (me) => me.moveToEmpty(),
    (me) => (me.heading = random.float(-360, 720)),
    (me) => club.add(me),
    (me) => club.remove(me),
    (me) => everyone.size > 2 && (me.die(), everyone.delete(me)),
    (me) => everyone.add(me.spawn()),
    ...extra,
  ];
  for (let round = 0; round < 8; round++) {
    times(random.pick([1, 30]), () => random.pick(changes)(random.pick(everyone), sim.world));
    if (round % 3 === 0) sim.step();
    const { inRange, distance } = rulesOf(sim.world.space);
    const me = random.pick(everyone);
    for (const group of [ants, club]) {
      const expected = [...group].filter((other) => other !== me && inRange(me, other));
      assert.deepEqual(idsOf(me.neighbors(group)), idsOf(expected));
      assert.deepEqual([me.count(group), me.eachNeighbor(group, () => {})], [expected.length, expected.length]);
      assert.ok(expected.length ? expected.includes(me.pick(group)) : me.pick(group) === undefined);
      if (!distance) continue;
      const nearest = ascending([...group].map((other) => distance(me, other)))
        .filter(Number.isFinite)
        .slice(0, 3);
      const found = group.explore(me, -1, 3).map((hit) => hit.distance);
      assert.equal(found.length, nearest.length);
      near(found, nearest);
    }
    const { space: cells } = sim.world;
    const seen = times(cells.size, (cell) => cell).filter((cell) =>
      cell === me.cell
        ? inRange(me, me)
        : cells.contains(cell) && inRange(me, { cell, position: cells.positionOf(cell) }),
    );
    assert.deepEqual(ascending(me.perceptionField()), seen);
  }
}

const straight = ({ position: [x0, y0] }, { position: [x1, y1] }) => Math.hypot(x1 - x0, y1 - y0);
const steps = fc.tuple(fc.constantFrom(hops, moore, vonNeumann), fc.nat(4)).map(([shape, count]) => shape(count));
const ranges = fc.oneof(steps, fc.constantFrom(0, 0.6, 1, 2.2, 5.5, 99).map(circle));
const inRangeBy = (range, hopsApart, distance) => (me, other) =>
  range.shape === "circle"
    ? distance(me, other) <= range.radius + 1e-9
    : hopsApart[me.cell][other.cell] <= range.radius;

suite("hexagons", () => {
  const centre = (cell, width) => [
    (cell % width) + (Math.floor(cell / width) % 2) / 2,
    (Math.floor(cell / width) * Math.sqrt(3)) / 2,
  ];

  test("every query, adjacency and route agrees with the geometry", () =>
    forAll(
      {
        seed: fc.nat(),
        width: fc.integer({ min: 1, max: 9 }),
        half: fc.integer({ min: 1, max: 4 }),
        wrap: fc.boolean(),
        range: ranges,
      },
      async ({ seed, width, half, wrap, range }) => {
        const size = 2 * half * width;
        const turns = wrap ? [-1, 0, 1] : [0];
        const apart = (a, b) => {
          const [[x0, y0], [x1, y1]] = [centre(a, width), centre(b, width)];
          return Math.min(
            ...turns.flatMap((i) =>
              turns.map((j) => Math.hypot(x1 - x0 + i * width, y1 - y0 + j * half * Math.sqrt(3))),
            ),
          );
        };
        const beside = times(size, (a) => times(size, (b) => b).filter((b) => a !== b && apart(a, b) < 1.001));
        const hopsApart = allPairs(
          size,
          beside.flatMap((others, a) => others.map((b) => [a, b, 1])),
        );
        const distance = (a, b) => apart(a.cell, b.cell);
        const plan = hexGrid(width, 2 * half, { wrap });
        await checkQueries(plan, range, seed, () => ({ inRange: inRangeBy(range, hopsApart, distance), distance }));
        const { space, ants, random } = await antWorld(plan, (breed) => breed.place(uniform(1)), seed);
        for (let cell = 0; cell < size; cell++) {
          assert.deepEqual(ascending(space.adjacent(cell)), beside[cell]);
          near(space.positionOf(cell), centre(cell, width));
          const [x, y] = centre(cell, width);
          const angle = random.float(0, 7);
          assert.equal(space.cellAt([x + 0.49 * Math.cos(angle), y + 0.49 * Math.sin(angle)]), cell);
        }
        const [ant] = ants;
        const goal = random.int(0, size - 1);
        near(space.route(ant, goal).length, hopsApart[ant.cell][goal]);
        const length = space.distance(ant, goal);
        const ticks = times(size, () => ant.moveTowards(goal, 1)).indexOf(true) + 1;
        assert.ok(
          ant.cell === goal && ticks > length - 0.6 && ticks <= Math.ceil(length + 1e-9),
          `${ticks} for ${length}`,
        );
      },
    ));

  test("wandering is even over six directions, and wrapping needs even rows", async () => {
    const { ants } = await antWorld(hexGrid(6, 6, { wrap: true }), (breed) => breed.place(at(0, 3000)));
    assertEven(
      [...ants].map((me) => (me.wander(), me.cell)),
      6,
    );
    await assert.rejects(antWorld(hexGrid(4, 3, { wrap: true })), /even number of rows/);
  });

  test("over a raster in degrees they are regular on the ground, and keep off no-data", async () => {
    const path = writeTiff(
      rowsOf(20, 20, (column) => (column < 10 ? 1 : -9)),
      { epsg: 4326, corner: [10, 60], cell: 0.01, noData: -9 },
    );
    const { space, ants } = await antWorld(hexGrid(path), (breed) => breed.place(uniform(200)));
    const middle = space.cellAt([10.05, 59.9]);
    const lengths = space.adjacent(middle).map((cell) => space.distance(middle, cell));
    assert.equal(lengths.length, 6);
    near(
      lengths,
      lengths.map(() => 559.7),
      2,
    );
    assert.ok(ants.stats(({ x }) => x).max <= 10.1001);
  });
});

suite("networks", () => {
  const edgeChanges = [
    (_, { space, random }) => space.edges().length && (random.pick(space.edges()).open = random.chance(0.5)),
    (_, { space, random }) => space.edges().length && (random.pick(space.edges()).length = random.int(0, 3)),
    (_, { space, random }) =>
      space.addEdge(
        ...random.sample(
          times(space.size, (cell) => cell),
          2,
        ),
        { oneWay: random.chance(0.5) },
      ),
  ];
  const size = fc.integer({ min: 6, max: 24 });
  const abstract = fc.oneof(
    size.map((n) => network.ring(n, 2)),
    size.map((n) => network.random(n, 1, { directed: true })),
    size.map((n) => network.random(n, 1.5)),
    size.map((n) => network.clustered(n, 2)),
    size.map((n) => network.smallWorld(n, 4, 0.3)),
    size.map((n) => network.scaleFree(n, 1)),
  );
  const point = fc.tuple(fc.nat(6), fc.nat(6));
  const streets = fc
    .array(
      fc.tuple(
        fc.uniqueArray(point, { minLength: 2, maxLength: 4, selector: String }),
        fc.constantFrom("yes", "no", "-1"),
        fc.constantFrom(10, 30, 50),
      ),
      { minLength: 2, maxLength: 12 },
    )
    .map((lines) =>
      network.fromLines(
        collection(...lines.map(([points, oneway, maxspeed]) => feature("LineString", points, { oneway, maxspeed }))),
        { crs: "none" },
      ),
    );

  test("every query agrees with all pairs while edges close, open and come", () =>
    forAll(
      { seed: fc.nat(), plan: fc.oneof(abstract, streets), range: ranges },
      ({ seed, plan, range }) =>
        checkQueries(
          plan,
          range,
          seed,
          (space) => {
            const lengths = allPairs(
              space.size,
              arcsOf(space, ({ length }) => length),
            );
            const distance = plan.lines ? straight : (a, b) => lengths[a.cell][b.cell];
            return {
              inRange: inRangeBy(
                range,
                allPairs(
                  space.size,
                  arcsOf(space, () => 1),
                ),
                distance,
              ),
              distance,
            };
          },
          edgeChanges,
        ),
      200,
    ));

  test("routes and pieces agree with Floyd and Warshall, by every cost", () =>
    forAll(
      { seed: fc.nat(), plan: fc.oneof(abstract, streets) },
      async ({ seed, plan }) => {
        const world = await antWorld(plan, undefined, seed);
        const { space, random } = world;
        const own = ({ length, from }) => (from % 5 === 0 ? Infinity : length ** 2);
        const costs = [
          ["length", ({ length }) => length],
          ["hops", () => 1],
          [own, own],
          ...(plan.lines ? [["time", (it) => it.length / it.speed]] : []),
        ];
        for (const [by, cost] of costs) {
          times(3, () => random.pick(edgeChanges)(undefined, world));
          const lengths = allPairs(space.size, arcsOf(space, cost));
          times(15, () => {
            const [from, to] = times(2, () => random.int(0, space.size - 1));
            const route = space.route(from, to, { by });
            assert.equal(route === undefined, lengths[from][to] === Infinity);
            if (!route) return;
            near(
              route.edges.reduce((sum, edge) => sum + cost(edge), 0),
              lengths[from][to],
            );
            assert.deepEqual([route.cells[0], route.cells.at(-1)], [from, to]);
            route.cells.slice(1).forEach((cell, i) => assert.ok(space.adjacent(route.cells[i]).includes(cell)));
          });
        }
        const lengths = allPairs(
          space.size,
          arcsOf(space, () => 1),
        );
        const cells = times(space.size, (cell) => cell);
        const pieces = new Set(cells.map((a) => cells.filter((b) => lengths[a][b] + lengths[b][a] < Infinity).join()));
        assert.deepEqual(new Set(space.pieces().map(String)), pieces);
      },
      150,
    ));

  const measured = async (plan, seed = 1) => {
    const { space } = await antWorld(plan, undefined, seed);
    const beside = times(space.size, (cell) => new Set(space.adjacent(cell)));
    const shares = beside.map(
      (near) =>
        [...near].reduce((sum, a) => sum + [...beside[a]].filter((b) => near.has(b)).length, 0) /
          (near.size * (near.size - 1)) || 0,
    );
    return {
      space,
      edges: space.edges().length,
      degrees: beside.map(({ size }) => size),
      clustering: shares.reduce((a, b) => a + b) / space.size,
    };
  };

  test("generators match theory", async () => {
    const ring = await measured(network.ring(16, 2));
    assert.deepEqual([ring.edges, ring.clustering], [32, 0.5]);
    near(times(15, (cell) => ring.space.distance(0, cell + 1)).reduce((a, b) => a + b) / 15, 2.4);
    assert.deepEqual((await measured(network.ring(7, 2, { directed: true }))).space.adjacent(6), [0, 1]);

    // Barrat and Weigt: clustering falls as (1 - p)³.
    const small = await measured(network.smallWorld(4000, 10, 0.2));
    assert.equal(small.edges, 20000);
    near(small.clustering, (2 / 3) * 0.8 ** 3, 0.015);

    const random = await measured(network.random(5000, 3));
    assert.equal(random.edges, 7500);
    near(random.degrees.filter((degree) => degree === 0).length / 5000, Math.exp(-3), 0.012);
    assert.deepEqual(new Set((await measured(network.random(50, 3, { directed: true }))).degrees), new Set([3]));
    assert.deepEqual(
      new Set((await measured(network.random(200, (it) => it.int(1, 2), { directed: true }))).degrees),
      new Set([1, 2]),
    );

    // The share with degree k is 2m(m + 1) / (k(k + 1)(k + 2)).
    const { degrees } = await measured(network.scaleFree(10000, 2));
    for (const k of [2, 3, 6])
      near(degrees.filter((degree) => degree === k).length / 10000, 12 / (k * (k + 1) * (k + 2)), 0.015);

    const { space } = await measured(network.clustered(60, 3, { directed: true }));
    const cells = times(60, (cell) => ({ cell, position: space.positionOf(cell) }));
    for (const me of cells)
      assert.deepEqual(
        space.adjacent(me.cell),
        ascending(
          cells
            .toSorted((a, b) => straight(me, a) - straight(me, b))
            .slice(1, 4)
            .map(({ cell }) => cell),
        ),
      );
  });

  test("the seed decides a random network, and dense ones are completed", async () => {
    const wiring = async (seed) =>
      (await measured(network.smallWorld(30, 4, 0.5), seed)).space.edges().map(({ from, to }) => [from, to]);
    assert.deepEqual(await wiring(1), await wiring(1));
    assert.notDeepEqual(await wiring(1), await wiring(2));
    for (const plan of [network.smallWorld(7, 6, 1), network.random(7, 6), network.ring(7, 9)])
      assert.equal((await measured(plan)).edges, 21);
    assert.throws(() => network.smallWorld(10, 3, 0.1), /even/);
    assert.throws(() => network.random(5, 5), /below the size/);
    assert.throws(() => network.fromEdges(3, [[0, 3]]), /Edge 0 .* from 0 to 2/);
    assert.throws(() => network.random(1e8, 50), /limit/);
  });

  test("polygons that touch are adjacent, by a side, a corner or a T, and hold their own centres", async () => {
    const horseshoe = [
      [0, 2],
      [3, 2],
      [3, 9],
      [2, 9],
      [2, 3],
      [1, 3],
      [1, 9],
      [0, 9],
      [0, 2],
    ];
    const rings = [box(0, 0, 1, 1), box(1, 0, 2, 1), box(2, 1, 3, 2), horseshoe, box(0.2, -1, 0.6, 0), box(7, 7, 8, 8)];
    const plan = network.fromPolygons(collection(...rings.map((ring) => feature("Polygon", [ring]))), { crs: "none" });
    const { space } = await antWorld(plan);
    assert.deepEqual(
      times(6, (cell) => space.adjacent(cell)),
      [[1, 4], [0, 2], [1, 3], [2], [0], []],
    );
    assert.deepEqual(
      times(6, (cell) => space.cellAt(space.positionOf(cell))),
      [0, 1, 2, 3, 4, 5],
    );
    assert.deepEqual([space.cellAt([1.5, 3.2]), space.pieces().length], [3, 2]);
  });

  test("a raster on a network has a value for each node", async () => {
    const { world } = await model("nodes")
      .space(network.ring(360))
      .raster("number", (raster) => raster.fill((cell) => cell))
      .agents("ants", {}, (breed) => breed.place(at(7)))
      .start();
    const [ant] = world.ants;
    assert.deepEqual([world.number.at(ant), world.number.stats().count], [7, 360]);
    assert.deepEqual(
      world.number
        .explore(ant, 2)
        .map(({ value, distance }) => [value, distance])
        .sort((a, b) => a[1] - b[1] || a[0] - b[0]),
      [
        [7, 0],
        [6, 1],
        [8, 1],
        [5, 2],
        [9, 2],
      ],
    );
  });
});

suite("ranges", () => {
  test("cones, tests of cells and hops round walls agree with brute force", () =>
    forAll(
      {
        seed: fc.nat(),
        shape: fc.constantFrom(grid, plane),
        kind: fc.nat(2),
        radius: fc.nat(5),
        angle: fc.integer({ min: 1, max: 360 }),
      },
      async ({ seed, shape, kind, radius, angle }) => {
        const isWall = (column, row) => column === 4 && row !== 3;
        const plan = shape(
          writeTiff(
            rowsOf(9, 7, (column, row) => (isWall(column, row) ? -9 : 1)),
            { noData: -9, corner: [0, 7], cell: 1 },
          ),
        );
        const apart = (a, b) => Math.max(Math.abs((a % 9) - (b % 9)), Math.abs(Math.floor(a / 9) - Math.floor(b / 9)));
        const open = times(63, (cell) => cell).filter((cell) => !isWall(cell % 9, Math.floor(cell / 9)));
        const hopsApart = allPairs(
          63,
          open.flatMap((a) => open.filter((b) => apart(a, b) === 1).map((b) => [a, b, 1])),
        );
        const ahead = (me, { position: [x, y] }) => {
          const turn = (Math.atan2(x - me.x, y - me.y) * 180) / Math.PI - me.heading;
          return (x === me.x && y === me.y) || Math.abs(turn - 360 * Math.round(turn / 360)) <= angle / 2 + 1e-6;
        };
        const [range, inRange] = [
          [cone(radius, angle), (me, other) => straight(me, other) <= radius && ahead(me, other)],
          [hops(radius), (me, other) => hopsApart[me.cell][other.cell] <= radius],
          [
            moore(radius).where((cell, from) => (cell + from) % 3 !== 0),
            (me, { cell }) => apart(me.cell, cell) <= radius && (cell + me.cell) % 3 !== 0,
          ],
        ][kind];
        await checkQueries(plan, range, seed, () => ({ inRange }));
      },
      150,
    ));

  test("each agent can narrow its own ranges, and passes them on", async () => {
    const { ants } = await antWorld(grid(9, 9), (breed) =>
      breed
        .place({ countAt: () => 1 })
        .moves(moore(2))
        .sees(moore(3)),
    );
    const [me, other] = [...ants].slice(40);
    me.narrow({ sees: vonNeumann(1), moves: here });
    assert.deepEqual(
      [me.count(ants), me.mobilityField(), other.count(ants), other.mobilityField().length],
      [4, [40], 48, 25],
    );
    me.wander();
    assert.throws(() => me.moveBy(1, 0), /beyond here/);
    assert.throws(() => me.count(ants, moore(2)), /this agent sees.*narrow/);
    assert.throws(() => me.narrow({ sees: moore(1), moves: moore(3) }), /wider range in \.moves/);
    assert.deepEqual([me.cell, me.spawn().perceptionField().length, me.perceptionField().length], [40, 5, 5]);
    me.narrow({ sees: moore(3) });
    assert.equal(
      me.eachNeighbor(ants, moore(1), () => {}),
      9,
    );
  });

  test("a test on moves holds for every way of moving, on every space", async () => {
    for (const plan of [
      grid(8, 1),
      plane(8, 1),
      hexGrid(8, 1),
      network.fromEdges(
        8,
        times(7, (i) => [i, i + 1]),
      ),
    ]) {
      const { ants } = await antWorld(plan, (breed) =>
        breed.place(at(1, 30)).moves(hops(8).where((cell) => cell !== 3 && cell < 5)),
      );
      const [me] = ants;
      assert.deepEqual(ascending(me.mobilityField()), [0, 1, 2, 4]);
      assert.throws(() => me.moveTo(3), /fails the test/);
      assert.deepEqual([me.moveTowards(4, 8), me.travelTo(4, 8), me.cell < 3], [false, false, true]);
      for (const ant of ants)
        times(5, (i) => (i % 2 ? ant.wander() : ant.moveToEmpty(), assert.ok(ant.cell !== 3 && ant.cell < 5)));
    }
  });

  test("bearings are clockwise from north, in metres on a map", async () => {
    const walkers = async (plan, place) =>
      (
        await model("walk")
          .space(plan)
          .agents("ants", { heading: 0 }, (breed) => breed.place(at(place)))
          .start()
      ).world;
    const {
      ants: [me],
      space,
    } = await walkers(plane(20, 20), [5, 5]);
    me.turnTo([8, 9]);
    near([me.heading, space.bearing(me, [0, 5])], [36.8699, 270], 1e-4);
    assert.deepEqual([me.moveForward(5), me.moveForward(3, 180), me.moveForward(99, 90)], [true, true, false]);
    near(me.position, [20, 6], 1e-5);

    const {
      ants: [pawn],
    } = await walkers(grid(5, 5, { wrap: true }), [0, 0]);
    pawn.moveForward(3, 45);
    pawn.moveForward(4, 270);
    assert.deepEqual(pawn.position, [3, 2]);

    const map = await walkers(
      plane(
        writeTiff(
          rowsOf(9, 9, () => 1),
          { epsg: 4326, corner: [10, 60.04], cell: 0.01 },
        ),
      ),
      [10.01, 60],
    );
    const [deer] = map.ants;
    deer.moveForward(94.9, 90);
    near(deer.position, [10.0117, 60], 1e-5);
    const {
      ants: [ant],
    } = await antWorld(plane(5, 5), (breed) => breed.place(uniform(1)));
    assert.throws(() => ant.moveForward(1), /field `heading: 0`/);
  });
});
