import assert from "node:assert/strict";
import { at, circle, model, network, plane } from "biotope";
import { traffic } from "biotope/movement";
import { near, times } from "../support/checks.js";
import { tryRandomTown } from "./random-towns.js";
import { lines, SECONDS, street, streetGrid, town, tripsOf, withTrips } from "./roads.js";
import { equilibrium, ringJam, saturationFlow } from "./traffic-comparisons.js";

const straight = (tags) => [
  street(
    [0, 500, 1000].map((x) => [x, 0]),
    { oneway: "yes", ...tags },
  ),
];

async function driven(part, trips, steps = 400) {
  const sim = await withTrips(part, trips).start();
  await sim.run(steps);
  return sim;
}

suite("traffic", () => {
  for (const compare of [equilibrium, ringJam, saturationFlow])
    test(`agrees with the model's theory: ${compare.name}`, async () => {
      for (const [, expected, found, tolerance] of await compare()) near(found, expected, tolerance);
    });

  test("in a random town all arrive, none overlaps or jumps, and a branch goes on alike", async () => {
    for (const seed of [1, 2]) await tryRandomTown(seed, 60);
  });

  test("a trip takes as long with ticks of a second and of a minute", async () => {
    const trips = times(5, () => ({ from: [0, 0], to: [1000, 0] }));
    const seconds = (sim) =>
      tripsOf(sim.world)
        .map((it) => it.seconds)
        .sort((a, b) => a - b);
    const [fine, coarse] = [
      await driven(town(straight()), trips),
      await driven(town(straight(), {}, { ...SECONDS, unit: "minutes" }), trips, 5),
    ];
    assert.deepEqual(seconds(coarse), seconds(fine));
    near(
      tripsOf(coarse.world).map((it) => it.metres),
      times(5, () => 1000),
    );
  });

  test("a vehicle brakes and blocks its lane in ticks without drive, and leaves when something else moves it", async () => {
    const sim = await town(straight())
      .agents("cars", { goes: true }, (breed) => breed.place(at([0, 0], 2)))
      .behavior("cars", (me, { road }) => me.goes && road.drive(me, [1000, 0]))
      .start();
    await sim.run(20);
    const { road, cars } = sim.world;
    const [first, second] = [...cars].sort((a, b) => b.x - a.x);
    first.goes = false;
    await sim.run(90);
    near([road.speed(first), road.speed(second), first.x - second.x], [0, 0, 7], 0.3);
    first.moveTo([1000, 0]);
    assert.equal(road.has(first), false);
    await sim.run(90);
    assert.deepEqual([second.x, road.size], [1000, 0]);
  });

  test("a vehicle catches up with an agent that walks or drives, also after a branch", async () => {
    for (const [flee, most] of [
      [(me) => me.travelTo([1000, 0], 1), 1],
      [(me, { road }) => road.drive(me, [1000, 0], { maxSpeed: 10 }), 20],
    ]) {
      const sim = await town(straight())
        .agents("thieves", {}, (breed) => breed.place(at([500, 0], 1)))
        .agents("police", { there: false }, (breed) => breed.place(at([0, 0], 1)))
        .behavior("police", (me, { road, thieves }) => (me.there = road.drive(me, [...thieves][0])))
        .behavior("thieves", flee)
        .stopWhen(({ police }) => [...police][0].there)
        .start();
      await sim.run(40);
      const branch = await sim.branch();
      for (const it of [sim, branch]) await it.run(30);
      const [[officer], [thief]] = [sim.world.police, sim.world.thieves];
      assert.ok(officer.there && !sim.world.road.has(officer));
      assert.ok(thief.x > officer.x && thief.x - officer.x <= 2 * most, `${officer.x}, ${thief.x}`);
      assert.equal(branch.digest(), sim.digest());
    }
  });

  test("an edge's flow counts all of a long tick", async () => {
    const sim = await withTrips(town(straight(), {}, { ...SECONDS, unit: "hours" }), [
      { from: [0, 0], to: [1000, 0] },
    ]).start();
    await sim.run(2);
    near(sim.world.road.stats(sim.world.space.edges()[0]).flow, 1, 0.01);
  });

  test("ahead and behind are the nearest in each lane, across junctions", async () => {
    const features = times(10, (i) =>
      street(
        [i, i + 1].map((it) => [100 * it, 0]),
        { oneway: "yes", lanes: 2, highway: i % 2 ? "primary" : "secondary" },
      ),
    );
    const trips = times(30, (i) => ({
      from: [0, 0],
      to: [1000, 0],
      at: 1 + i,
      options: { maxSpeed: 20 + ((i * 7) % 30) },
    }));
    const sim = await driven(town(features), trips, 70);
    const { road, cars } = sim.world;
    const driving = [...cars].filter((me) => road.has(me));
    assert.equal(new Set(driving.map((me) => road.lane(me))).size, 2);
    for (const me of driving)
      for (const lane of [0, 1, 2])
        for (const [side, sign] of [
          ["ahead", 1],
          ["behind", -1],
        ]) {
          const away = (it) => sign * (it.x - me.x);
          const [other] = driving
            .filter((it) => road.lane(it) === lane && away(it) > 0 && away(it) <= 200)
            .sort((a, b) => away(a) - away(b));
          const hit = road[side](me, lane);
          assert.equal(hit?.agent, other);
          if (hit) near([hit.gap, hit.speed], [away(other) - 5, road.speed(other)]);
        }
  });

  test("an agent walks, drives and walks again on a layer of streets, and never jumps", async () => {
    const sim = await model("errand")
      .space(plane(1000, 100))
      .streets(
        "streets",
        lines([
          street([
            [1, 50],
            [999, 50],
          ]),
        ]),
      )
      .clock(SECONDS)
      .use(traffic("road", { along: "streets" }))
      .agents("people", { parked: false, there: false }, (breed) => breed.place(at([100, 20])))
      .behavior("people", (me, { road }) => {
        if (me.parked) me.there = me.travelTo([900, 80], 1);
        else me.parked = road.drive(me, [900, 80]);
      })
      .start();
    const [me] = sim.world.people;
    const steps = [];
    while (!me.there) {
      const before = me.position;
      sim.step();
      steps.push([sim.world.space.distance(before, me), me.y]);
    }
    for (const [metres, y] of steps) assert.ok(metres <= (y === 50 ? 50 / 3.6 : 1.34) + 1e-9);
    near(steps.length, 30 / 1.34 + 800 / (50 / 3.6) + 8 + 30, 3);
  });
});

suite("traffic at junctions", () => {
  const crossing = (main, side) => [
    street(
      [
        [-300, 0],
        [0, 0],
        [300, 0],
      ],
      main,
    ),
    street(
      [
        [0, -300],
        [0, 0],
        [0, 300],
      ],
      side,
    ),
  ];
  const streams = [0, 1].flatMap((axis) =>
    times(12, (i) => ({ from: axis ? [0, -300] : [-300, 0], to: axis ? [0, 300] : [300, 0], at: 1 + 4 * i })),
  );
  /** The mean seconds of those from the west, and of those from the south. */
  const means = ({ world }) =>
    [0, 12].map((first) =>
      tripsOf(world)
        .slice(first, first + 12)
        .reduce((sum, it) => sum + it.seconds / 12, 0),
    );

  test("the lesser street gives way, and among equals the one with traffic on its kerb side", async () => {
    const [primary, residential] = [{ highway: "primary" }, { highway: "residential" }];
    for (const [part, quicker] of [
      [town(crossing(primary, residential)), 0],
      [town(crossing(residential, primary)), 1],
      [town(crossing()), 1],
      [town(crossing(), { keep: "left" }), 0],
      [town(crossing(primary, residential), { priority: (edge) => +(edge.roadClass === "residential") }), 1],
      [town(crossing({ ...residential, junction: "roundabout" }, primary)), 0],
    ]) {
      const seconds = means(await driven(part, streams, 250));
      assert.ok(seconds[quicker] < 60 && seconds[1 - quicker] > 75, `${seconds}`);
    }
  });

  test("a roundabout with queues on all its arms keeps moving", async () => {
    for (const radius of [8, 12, 20]) {
      const on = (i, far = radius) => [Math.cos, Math.sin].map((f) => far * f((Math.PI * (i % 16)) / 8));
      const ring = street(
        times(17, (i) => on(i)),
        { junction: "roundabout", highway: "residential" },
      );
      const arms = times(4, (i) => street([on(4 * i, 120), on(4 * i)]));
      const trips = times(80, (i) => ({ from: on(4 * i, 120), to: on(4 * (i + 2 + (i % 3 === 0)), 120) }));
      // That is some 850 vehicles an hour, where a ring that locks passes a few dozen.
      const { world } = await driven(town([ring, ...arms]), trips, 360);
      assert.equal(world.road.gridlocks, 0);
      assert.equal(tripsOf(world).filter(Boolean).length, 80);
    }
  });

  test("in a busy town, edges count all who drove on them, and no gap in a lane is below 0", async () => {
    const anywhere = (i) => [(i * 137) % 301, (i * 59) % 293];
    const trips = times(150, (i) => ({ from: anywhere(i), to: anywhere(i + 1000), options: { length: 5 + (i % 8) } }));
    const sim = await withTrips(town(streetGrid(3, 150), {}, { ...SECONDS, step: 0.5 }), trips).start();
    const { road, space, cars } = sim.world;
    const [counts, last] = [space.edges().map(() => 0), new Map()];
    for (let tick = 0; tick < 600; tick++) {
      sim.step();
      for (const me of cars) {
        const edge = road.edge(me);
        if (edge && edge !== last.get(me)) counts[space.edges().indexOf(edge)]++;
        last.set(me, edge);
        for (const other of [road.ahead(me), road.behind(me)]) assert.ok(!(other?.gap < 0), `a gap of ${other?.gap}`);
      }
    }
    assert.deepEqual(
      space.edges().map((edge) => road.stats(edge).count),
      counts,
    );
  });

  test("two that cross are never in the junction together", async () => {
    const sim = await withTrips(town(crossing(), { patience: 0 }), streams).start();
    for (let tick = 0; tick < 250; tick++) {
      sim.step();
      const isIn = (along, across) =>
        sim.world.cars.count((me) => me[across] === 0 && me[along] > -3 && me[along] < 8) > 0;
      assert.ok(!(isIn("x", "y") && isIn("y", "x")));
    }
    assert.ok(tripsOf(sim.world).every(Boolean));
  });

  test("a model holds a signal, reads its queues, and lets it cycle again", async () => {
    const sim = await withTrips(town(crossing(), { signals: [[0, 0]] }), streams).start();
    const { road, space, cars } = sim.world;
    const west = road.signal([0, 0]).phases.findIndex((edges) => edges.includes(space.nearest([-9, 0]).edge));
    road.switchSignal([0, 0], west);
    await sim.run(150);
    assert.deepEqual([cars.count((me) => me.took), road.signal([0, 0]).queues[1 - west]], [12, 12]);
    road.cycleSignal([0, 0], { green: [10, 20], amber: 2, offset: 150 });
    const phases = times(34, () => [road.signal([0, 0]), sim.step()][0]).map((it) => (it.amber ? "a" : it.phase));
    assert.equal(phases.join(""), `${"0".repeat(10)}aa${"1".repeat(20)}aa`);
  });

  test("behind keeps to the lane where vehicles change theirs in a junction", async () => {
    const ends = [
      [0, 100],
      [200, 100],
      [100, 0],
      [100, 200],
    ];
    const streets = ends.map((end, i) => street([end, [100, 100]], { lanes: i < 2 ? 4 : 2 }));
    const sim = await town(streets)
      .agents("cars", { goal: 0 }, (breed) => ends.reduce((it, end) => it.place(at(end, 6)), breed))
      .behavior("cars", (me, { road, random }) => {
        assert.ok(!(road.behind(me)?.gap < -1e-6), `a gap of ${road.behind(me)?.gap}`);
        if (road.drive(me, ends[me.goal])) me.goal = random.int(0, 3);
      })
      .start();
    await sim.run(900);
    assert.ok(sim.world.road.size > 10);
  });

  test("goes round roadworks on the street that a trip begins and ends on, as route() does", async () => {
    const crescent = street([
      [0, 100],
      [200, 100],
      [200, 300],
      [0, 300],
    ]);
    const main = street([0, 100, 300, 400].map((y) => [0, y]));
    const trip = { from: [190, 100], to: [190, 300] };
    const sim = await withTrips(town([crescent, main]), [trip]).start();
    const { space } = sim.world;
    space.edges()[1].speed = 5;
    await sim.run(200);
    near(tripsOf(sim.world)[0].metres, space.route(trip.from, trip.to, { by: "time" }).length, 0.01);
    near(tripsOf(sim.world)[0].metres, 580, 0.01);
  });

  test("a steady stream lets in a car that sets out in a junction, beside it or along the street", async () => {
    const main = street(
      [0, 400, 800].map((x) => [x, 0]),
      { highway: "primary" },
    );
    const side = street(
      [-200, 0, 200].map((y) => [400, y]),
      { highway: "residential" },
    );
    const stream = times(130, (i) => ({ from: [0, 0], to: [800, 0], at: 1 + 2 * i }));
    for (const from of [
      [400, 0],
      [400, -3],
      [397, 0],
      [380, 0],
      [200, 0],
      [403, 0],
    ]) {
      const to = from[0] === 400 ? [400, 200] : [800, 0];
      const sim = await driven(town([main, side]), [{ from, to, at: 60 }, ...stream], 260);
      assert.ok(tripsOf(sim.world)[0]?.waited < 100, `from ${from}`);
    }
  });

  test("those who set out just behind a car leave it the gap that it has waited for", async () => {
    const streets = [street([0, 300, 600].map((x) => [x, 0])), street([-200, 0, 200].map((y) => [300, y]))];
    const stream = times(300, (i) => ({ from: [0, 0], to: [600, 0], at: 1 + 3 * i }));
    const trips = [{ from: [14, 0], to: [600, 0], at: 400 }, ...stream];
    const sim = await driven(town(streets, { signals: [[300, 0]] }), trips, 1000);
    assert.ok(tripsOf(sim.world)[0]?.waited < 400 && sim.world.road.waiting > 0);
  });

  test("a bus goes round a closure on every lap of its line", async () => {
    const sim = await town(streetGrid(3, 200))
      .agents("buses", { metres: 0 }, (breed) => breed.place(at([0, 0])))
      .behavior("buses", (me, { clock, road, space }) => {
        const lap = [
          [100, 0],
          [200, 100],
          [100, 200],
          [0, 100],
        ].map((it) => space.nearest(it).edge);
        if (clock.tick === 5) lap[1].open = false;
        if (road.drive(me, [0, 0], { route: [...lap, ...lap, ...lap] })) me.metres = road.trip(me).metres;
      })
      .start();
    await sim.run(600);
    near([...sim.world.buses][0].metres, 3 * (800 + 400), 1e-6);
  });

  test("a layer keeps a street that ends on the east or north edge", async () => {
    const { world } = await model("edge")
      .space(plane(200, 100))
      .streets(
        "streets",
        lines([
          street([
            [0, 50],
            [200, 50],
          ]),
          street([
            [100, 0],
            [100, 100],
          ]),
        ]),
      )
      .start();
    assert.deepEqual(
      world.streets
        .edges()
        .map(({ length }) => Math.round(length))
        .sort(),
      [100, 200],
    );
  });

  test("a queue spills back, and leaves the junction behind it free", async () => {
    const features = [
      street(
        [
          [-300, 0],
          [0, 0],
          [60, 0],
          [300, 0],
        ],
        { highway: "primary" },
      ),
      crossing()[1],
    ];
    const sim = await withTrips(town(features, { signals: [[60, 0]] }), streams).start();
    sim.world.road.switchSignal([60, 0], "red");
    await sim.run(250);
    const queue = sim.world.cars.where((me) => !me.took);
    assert.deepEqual(
      [queue.size, queue.count((me) => me.x < 0), queue.count((me) => me.x > -3 && me.x < 8)],
      [12, 5, 0],
    );
  });

  test("a gridlock round a block is ended, and counted in the table", async () => {
    const corners = [
      [0, 0],
      [40, 0],
      [40, 40],
      [0, 40],
    ];
    const outside = corners.map(([x, y]) => [5 * x - 80, 5 * y - 80]);
    const features = corners.flatMap((corner, i) => [
      street([corner, corners[(i + 1) % 4]], { oneway: "yes" }),
      street([outside[i], corner], { highway: "primary" }),
    ]);
    const trips = times(60, (i) => ({ from: outside[i % 4], to: outside[(i + 3) % 4] }));
    const sim = await driven(town(features), trips, 2500);
    assert.ok(tripsOf(sim.world).every(Boolean));
    assert.ok(sim.table().get("roadGridlocks", 2500) > 0);
  });
});

suite("traffic's routes", () => {
  const across = (count, options) => times(count, (i) => ({ from: [0, 200], to: [400, 200], at: 1 + 3 * i, options }));

  test("one whose goal is inside a junction goes on when the edge before that opens again", async () => {
    const features = [
      street([
        [0, 0],
        [100, 0],
        [102, 0],
        [200, 0],
      ]),
      street([
        [102, -100],
        [102, 0],
        [102, 100],
      ]),
    ];
    for (let closing = 1; closing < 20; closing++) {
      const sim = await withTrips(town(features), [{ from: [0, 0], to: [101, 0] }]).start();
      const { edge } = sim.world.space.nearest([101, 0]);
      await sim.run(closing);
      edge.open = false;
      await sim.run(30);
      edge.open = true;
      await sim.run(30);
      assert.ok(tripsOf(sim.world)[0], `closed at tick ${closing}`);
    }
  });

  test("when an edge closes nobody enters it, and those before it turn round", async () => {
    const features = streetGrid(3, 200).map(
      ({
        geometry: {
          coordinates: [a, b],
        },
      }) => street([a, [0, 1].map((i) => 0.2 * a[i] + 0.8 * b[i]), b]),
    );
    const sim = await driven(town(features), across(10), 28);
    const { space, road } = sim.world;
    const { edge } = space.nearest([380, 200]);
    edge.open = false;
    await sim.run(400);
    assert.equal(road.stats(edge).count, 0);
    const metres = tripsOf(sim.world).map((it) => it.metres);
    near([Math.min(...metres), Math.max(...metres)], [800, 800 + 2 * 160], 1e-6);
  });

  test("one that an edge closes right in front of is counted on each edge of its detour", async () => {
    const corners = [
      [300, 0],
      [300, 300],
      [600, 300],
      [600, 0],
    ];
    const features = [
      street(
        [0, 300, 600, 900].map((x) => [x, 0]),
        { maxspeed: 36 },
      ),
      street(corners),
    ];
    const closing = town(features).event(({ space, clock }) => (space.nearest([450, 0]).edge.open = clock.tick < 35));
    const { road, space } = (await driven(closing, [{ from: [0, 0], to: [900, 0] }])).world;
    const middles = [
      [450, 0],
      [300, 150],
      [450, 300],
      [600, 150],
    ];
    assert.deepEqual(
      middles.map((it) => road.stats(space.nearest(it).edge).count),
      [0, 1, 1, 1],
    );
  });

  test("drivers who go by the traffic avoid a slow street, and the others do not", async () => {
    for (const [by, avoids] of [
      ["time", false],
      ["traffic", true],
    ]) {
      const tractors = times(12, (i) => ({
        from: [10, 200],
        to: [390, 200],
        at: 1 + 30 * i,
        options: { maxSpeed: 3 },
      }));
      const sim = await driven(town(streetGrid(3, 200)), [{ ...across(1, { by })[0], at: 300 }, ...tractors], 900);
      assert.equal(tripsOf(sim.world)[0].metres > 401, avoids);
    }
  });

  test("an edge's flow, density and speed are those of a steady stream, on the map too", async () => {
    const trips = times(60, (i) => ({ from: [0, 0], to: [1000, 0], at: 1 + 10 * i, options: { maxSpeed: 36 } }));
    const { road, space } = (await driven(town(straight()), trips, 500)).world;
    const { flow, density, speed } = road.stats(space.nearest([700, 0]).edge);
    near([flow, density, speed], [360, 10, 36], 0.3);
    near(road.draw()[0].properties.flow, 360, 0.2);
    space.nearest([700, 0]).edge.open = false;
    assert.deepEqual(road.draw()[0].geometry.coordinates.flat(2), [0, 0, 500, 0]);
    space.nearest([200, 0]).edge.open = false;
    assert.deepEqual(road.draw(), []);
  });
});

suite("traffic refuses", () => {
  const one = (options, to = [1000, 0]) => [{ from: [0, 0], to, options }];
  const bare = model("bare").use(traffic("road"));

  test("a model with no streets or no clock", async () => {
    await assert.rejects(bare.start(), /traffic\(\) needs streets/);
    await assert.rejects(
      model("still")
        .space(network.fromLines(lines(straight()), { crs: "none" }))
        .use(traffic("road"))
        .start(),
      /needs a clock/,
    );
  });

  test("options that are no numbers, or unknown", async () => {
    for (const maxSpeed of [NaN, "50", undefined, -1])
      await assert.rejects(driven(town(straight()), one({ maxSpeed })), /gent 1.*maxSpeed must be a number of km\/h/s);
    await assert.rejects(driven(town(straight()), one({ speed: 50 })), /no option "speed"/);
    assert.throws(() => traffic("road", { step: 5 }), /step must be a number of seconds, from 0.01 to 1/);
  });

  test("a target that no street leads to", async () => {
    await assert.rejects(
      driven(town(straight()), [{ from: [900, 0], to: [100, 0] }]),
      /Agent 1 of "cars" cannot drive from \(900, 0\).*connected: true/,
    );
  });

  test("to wait for ever at a closed edge or a red light", async () => {
    const patient = town(straight(), { signals: [[500, 0]], longestWait: 100 });
    await assert.rejects(
      driven(
        patient.event(({ space }) => (space.edges()[1].open = false)),
        one(),
      ),
      /Agent 1 .* closed edges bar every way/,
    );
    await assert.rejects(
      driven(
        patient.event(({ road }) => road.switchSignal([500, 0], "red")),
        one(),
      ),
      /Agent 1 .* its light is red/,
    );
  });

  const lone = (part, define = (breed) => breed) =>
    part.agents("cars", {}, (breed) => define(breed.place(at([0, 0], 1))));
  const go = (me, { road }) => road.drive(me, [1000, 0]);

  test("to drive from a behaviour or an event that skips ticks, unless the trip takes only one", async () => {
    const message = /Agent 1 of "cars" moves only in the ticks in which drive\(\) is called, and `every`/;
    const car = lone(town(straight()));
    const all = (world) => [...world.cars].forEach((me) => go(me, world));
    await assert.rejects(car.behavior("cars", go, { every: 5 }).run({ steps: 9 }), message);
    await assert.rejects(car.event(all, { every: "2 seconds" }).run({ steps: 9 }), message);
    await car.behavior("cars", go, { every: 1, until: 3 }).behavior("cars", go, { from: 6 }).run({ steps: 9 });
    await lone(town(straight(), {}, { ...SECONDS, step: 120 }))
      .behavior("cars", go, { every: 2 })
      .run({ steps: 5 });
  });

  test("to stand for ever with no call of drive, or never to set out, though not to block a lane", async () => {
    const car = lone(town(straight(), { longestWait: 20 }));
    await assert.rejects(car.behavior("cars", go, { at: 1 }).run({ steps: 40 }), /Agent 1 .* Call that in each tick/);
    const stopping = (tick) =>
      car.behavior("cars", (me, { road, clock }) => road.drive(me, 1, { maxSpeed: clock.tick < tick ? 50 : 0 }));
    await assert.rejects(stopping(0).run({ steps: 40 }), /Agent 1 .* its maxSpeed is 0/);
    await stopping(3).run({ steps: 40 });
  });

  test("to drive an agent that something else moves in every tick, though not now and then", async () => {
    const moved = (every) =>
      withTrips(town(straight()), [{ from: [0, 0], to: [1000, 0] }]).behavior("cars", (me, { space, clock }) => {
        if (clock.tick % every === 0) me.moveTo(space.nearest([clock.tick, 0]));
      });
    await assert.rejects(moved(1).run({ steps: 50 }), /Agent 1 .* something else moves it in every tick/);
    await moved(5).run({ steps: 100 });
  });

  test("a capacity or a range of moves that stops a vehicle", async () => {
    const narrow = lone(town(straight()), (breed) => breed.moves(circle(2)));
    await assert.rejects(narrow.behavior("cars", go).run({ steps: 9 }), /beyond circle\(2\)\. Leave \.moves\(\) out/);
    const full = lone(
      model("full")
        .space(network.fromLines(lines(straight()), { crs: "none", capacity: 1 }))
        .clock(SECONDS)
        .use(traffic("road"))
        .agents("posts", {}, (breed) => breed.place(at([500, 0], 1))),
    );
    await assert.rejects(full.behavior("cars", go).run({ steps: 40 }), /capacity of 1\. Leave the space's `capacity`/);
  });

  test("a box as a target, a priority that is no number, and a signal far from every cell", async () => {
    await assert.rejects(driven(town(straight()), one({}, [900, -9, 1000, 9])), /one place, and no box/);
    await assert.rejects(driven(town(straight(), { priority: () => undefined }), one()), /a number, not undefined/);
    await assert.rejects(town(straight(), { signals: [[400, 0]] }).start(), /no signal at \(400, 0\).* \(500, 0\)/);
  });

  test("a new edge once traffic has begun, though not before", async () => {
    const growing = (tick) =>
      town(straight()).event(({ space, clock }) => clock.tick === tick && space.addEdge([1000, 0], [0, 0]));
    const { world } = await driven(growing(1), [{ from: [900, 0], to: [100, 0] }]);
    near(tripsOf(world)[0].metres, 1200);
    await assert.rejects(driven(growing(5), one()), /since traffic began/);
  });
});
