// What those who bring a model from another tool look for first.
import assert from "node:assert/strict";
import { at, circle, grid, hexGrid, model, moore, network, plane, uniform } from "biotope";
import { times } from "../support/checks.js";
import { newPath } from "../support/files.js";

const everywhere = { countAt: () => 1 };
const worldOf = async (it) => (await it.start()).world;

async function walkerOn(space, place, heading = 0) {
  const it = model("walker").space(space);
  return [...(await worldOf(it.agents("ants", { heading }, (breed) => breed.place(at(place))))).ants][0];
}

suite("one wrapped axis", () => {
  for (const [wrap, periods] of [
    ["x", [9, Infinity]],
    ["y", [Infinity, 6]],
  ]) {
    const apart = (a, b) => periods.map((period, i) => Math.min(Math.abs(a[i] - b[i]), period - Math.abs(a[i] - b[i])));

    test(`in ${wrap}, a raster's operations cross those edges alone`, async () => {
      const it = model("tube").space(grid(9, 6, { wrap }));
      const { ink, space } = await worldOf(it.raster("ink", (raster) => raster.fill((cell) => +(cell === 0))));
      const [sums, distances] = [ink.focal("sum", moore(1)), ink.distanceTo((value) => value > 0)];
      ink.diffuse(0.8);
      for (let cell = 1; cell < space.size; cell++) {
        const offset = apart(space.positionOf(cell), [0, 0]);
        assert.equal(sums.get(cell), +(Math.max(...offset) === 1));
        assert.equal(ink.get(cell), Math.max(...offset) === 1 ? 0.1 : 0);
        assert.ok(Math.abs(distances.get(cell) - Math.hypot(...offset)) < 1e-12);
      }
    });

    test(`in ${wrap}, a walker comes round one way and is stopped the other`, async () => {
      for (const space of [grid, plane]) {
        const [round, stopped] = wrap === "x" ? [90, 0] : [0, 90];
        const me = await walkerOn(space(9, 6, { wrap }), [2, 2]);
        assert.ok(me.moveForward(18, round));
        assert.deepEqual(me.position, [2, 2]);
        assert.ok(!me.moveForward(18, stopped));
      }
    });
  }

  test("a checkpoint of one is refused by a model that wraps the other", async () => {
    const [tube, path] = [(wrap) => model("tube").space(grid(9, 6, { wrap })), newPath("tube.checkpoint")];
    await (await tube("x").start()).save(path);
    await assert.rejects(tube("y").load(path), /wrapped in x/);
  });
});

suite("an origin at the centre", () => {
  test("is the middle cell of a grid, and the middle point of a plane", async () => {
    const ends = async (plan) => {
      const { space } = await worldOf(model("centred").space(plan));
      return [0, space.size - 1].flatMap((cell) => space.positionOf(cell));
    };
    assert.deepEqual(await ends(grid(33, 4, { origin: "center" })), [-16, -2, 16, 1]);
    assert.deepEqual(await ends(plane(33, 4, { origin: "center" })), [-16, -1.5, 16, 1.5]);
    assert.throws(() => hexGrid(4, 4, { origin: "center" }), /"origin"/);
  });

  test("lets agents move through negative coordinates, and round the edge", async () => {
    const me = await walkerOn(plane(10, 10, { origin: "center", wrap: true }), [0, 0]);
    me.moveBy(-3, 4);
    me.moveBy(-3, 4);
    assert.deepEqual(me.position, [4, -2]);
  });
});

suite("steps", () => {
  test("the place ahead is where a step then ends, forwards and backwards", async () => {
    for (const space of [grid, plane, hexGrid]) {
      const me = await walkerOn(space(8, 8, { wrap: true }), 0);
      for (let step = 0; step < 60; step++) {
        me.heading += 37;
        const distance = [1, -0.7, 2.3][step % 3];
        const [x, y] = me.placeAhead(distance);
        me.moveForward(distance);
        assert.ok(Math.hypot(x - me.x, y - me.y) < 1e-9, `${space.name}, step ${step}`);
      }
    }
  });

  test("a step backwards keeps the heading", async () => {
    const me = await walkerOn(plane(9, 9), [4, 4], 90);
    assert.ok(me.moveForward(-3));
    assert.deepEqual([me.x, me.y, me.heading], [1, 4, 90]);
    assert.deepEqual(me.placeAhead(-3), [-2, 4]);
    assert.ok(!me.moveForward(-3));
  });

  test("a heading that is mirrored where the place ahead is outside makes a billiard ball", async () => {
    const me = await walkerOn(plane(10, 7), [5, 3], 30);
    const headings = new Set();
    for (let step = 0; step < 200; step++) {
      const [x, y] = me.placeAhead(1);
      if (!me.canMoveTo([x, me.y])) me.heading = -me.heading;
      if (!me.canMoveTo([me.x, y])) me.heading = 180 - me.heading;
      assert.ok(me.moveForward(1));
      headings.add(((me.heading % 360) + 360) % 360);
    }
    assert.deepEqual(headings, new Set([30, 150, 210, 330]));
  });
});

suite("adopt", () => {
  const pond = model("pond")
    .space(grid(30, 30, { capacity: 1 }))
    .agents("tadpoles", { meals: [0], tail: 1 }, (breed) => breed.place(everywhere).moves(moore(1)))
    .agents("frogs", { meals: [0], legs: 4 }, (breed) => breed.moves(moore(1)).init((me) => (me.legs = 0)));

  test("changes a breed in place, with copies of the shared fields and no init", async () => {
    const { tadpoles, frogs } = await worldOf(pond);
    const [, young] = tadpoles;
    young.meals.push(5);
    const frog = frogs.adopt(young);
    assert.deepEqual([frog.cell, frog.meals, frog.legs, young.alive, tadpoles.size], [1, [0, 5], 4, false, 899]);
    assert.notEqual(frog.meals, young.meals);
  });

  test("loses nobody where the mapping does not fit", async () => {
    const { tadpoles, frogs } = await worldOf(pond);
    const [young] = tadpoles;
    assert.throws(() => frogs.adopt(young, uniform(1)), /room|fit/);
    assert.throws(() => frogs.adopt(young, uniform(2)), /for one agent/);
    assert.throws(() => frogs.adopt(young.id), /an agent of this simulation/);
    assert.ok(young.alive && frogs.size === 0);
  });

  test("brings back one who left, after a checkpoint too", async () => {
    const [it, path] = [pond.layer("away", { list: [] }), newPath("pond.checkpoint")];
    const sim = await it.start();
    const [first, second] = sim.world.tadpoles;
    first.tail = 7;
    for (const me of [first, second]) me.die();
    sim.world.away.list.push(first);
    await sim.save(path);
    const { tadpoles, away } = (await it.load(path)).world;
    const back = tadpoles.adopt(away.list[0], at(1));
    assert.deepEqual([back.tail, back.cell, back.alive], [7, 1, true]);
  });

  test("passes on the links, groups, timers and part of a step that both breeds can have", async () => {
    const both = ["tadpoles", "frogs"];
    const it = model("pond")
      .space(grid(9, 9))
      .agents("tadpoles", {}, (breed) => breed.place(at([0, 0], 3)))
      .agents("frogs", {})
      .group("hungry", both)
      .group("small", "tadpoles")
      .links("follows", both, { since: 0 }, (links) => links.directed())
      .links("shoals", "tadpoles")
      .links("homes", both, (links) => links.cliques(() => "reeds"))
      .timer("naps", both, () => {});
    const { tadpoles, frogs, hungry, small, follows, shoals, homes, naps } = await worldOf(it);
    const [first, young, third] = tadpoles;
    follows.add(first, young, { since: 3 });
    follows.add(young, third, 2);
    shoals.add(young, third);
    for (const group of [hungry, small]) group.add(young);
    naps.set(young, 2.5);
    young.moveForward(0.4, 90);
    const frog = frogs.adopt(young);
    frog.moveForward(0.4, 90);
    assert.deepEqual(follows.table().objects(), [
      { from: 1, to: 4, weight: 1, since: 3 },
      { from: 4, to: 3, weight: 2, since: 0 },
    ]);
    assert.deepEqual([hungry.has(frog), small.size, shoals.size], [true, 0, 0]);
    assert.deepEqual([homes.cliqueOf(frog), naps.left(frog), frog.x], ["reeds", 2.5, 1]);

    const linked = it.event(({ tadpoles: [a, b], follows }) => follows.add(a, b));
    const grow = (me, { frogs }) => frogs.adopt(me);
    for (const refused of [
      linked.behavior("tadpoles", grow, { order: "simultaneous" }),
      linked.behavior("tadpoles", grow).tiled(),
    ])
      await assert.rejects(refused.run({ steps: 1 }), /cannot pass on the links "follows"/);
    const { world } = await linked
      .behavior("tadpoles", grow)
      .start()
      .then((sim) => (sim.step(), sim));
    assert.deepEqual([world.frogs.size, world.follows.size], [3, 1]);
  });

  test("leaves an agent part-way along its street", async () => {
    const street = {
      type: "Feature",
      properties: {},
      geometry: {
        type: "LineString",
        coordinates: [
          [0, 0],
          [100, 0],
        ],
      },
    };
    const { space, cars, buses } = await worldOf(
      model("town")
        .space(network.fromLines({ type: "FeatureCollection", features: [street] }, { crs: "none" }))
        .agents("cars", {}, (breed) => breed.place(uniform(1)))
        .agents("buses", {}),
    );
    const [car] = cars;
    car.moveTo(space.nearest([40, 0]));
    assert.deepEqual(buses.adopt(car).position, [40, 0]);
  });

  test("refuses to make two of one", async () => {
    const sim = await pond.layer("away", { list: [] }).start();
    const [young] = sim.world.tadpoles;
    sim.world.away.list.push(young);
    sim.world.frogs.adopt(young).die();
    for (const { frogs, away } of [sim.world, (await sim.branch()).world])
      assert.throws(() => frogs.adopt(away.list[0]), /adopted already/);
  });

  const GROWING = {
    "after a step": (me, { frogs }) => (me.wander(), frogs.adopt(me)),
    "onto a free cell": (me, { frogs }) => frogs.adopt(me, uniform(1)),
    "its neighbour": (me, { frogs, tadpoles }) => void (me.count(tadpoles) > 0 && frogs.adopt(me.pick(tadpoles))),
  };
  for (const [how, grow] of Object.entries(GROWING))
    test(`in simultaneous order neither loses nor doubles an agent: ${how}`, async () => {
      const it = model("crowded")
        .space(grid(30, 30, { capacity: 1 }))
        .agents("tadpoles", { name: 0 }, (breed) =>
          breed
            .place(uniform(600))
            .moves(moore(1))
            .init((me) => (me.name = me.id)),
        )
        .agents("frogs", { name: 0 })
        .behavior("tadpoles", grow, { order: "simultaneous" });
      const sim = await it.start();
      await sim.run(2);
      const all = [...sim.world.tadpoles, ...sim.world.frogs];
      assert.ok(sim.world.frogs.size > 400);
      for (const key of ["name", "cell"]) assert.equal(new Set(all.map((me) => me[key])).size, 600);
      assert.equal(all.length, 600);
    });

  for (const order of ["shuffled", "simultaneous"])
    test(`in ${order} order keeps every cell filled, with one digest on two workers`, async () => {
      const it = pond
        .behavior("tadpoles", (me, { frogs, random }) => random.chance(0.3) && frogs.adopt(me).legs++, { order })
        .measure({ frogs: ({ frogs }) => frogs.count((me) => me.legs === 5), young: ({ tadpoles }) => tadpoles.size })
        .tiled();
      const [one, two] = [await it.run({ steps: 2 }), await it.run({ steps: 2, workers: 2 })];
      const { frogs, young } = one.table.object(2);
      assert.ok(frogs + young === 900 && Math.abs(young - 441) < 50);
      assert.equal(two.digest, one.digest);
    });
});

test("a param whose default is NaN outlasts a branch", async () => {
  const sim = await model("unset").params({ from: NaN }).start();
  assert.ok(Number.isNaN((await sim.branch()).world.params.from));
});

test("explore takes a circle for a straight distance on a grid", async () => {
  const it = model("field").space(grid(20, 20)).raster("grass");
  const { grass, ants } = await worldOf(it.agents("ants", {}, (breed) => breed.place(everywhere)));
  const expected = times(400, (cell) => Math.sqrt(((cell % 20) - 9) ** 2 + (Math.floor(cell / 20) - 2) ** 2))
    .filter((distance) => distance <= 5)
    .sort((a, b) => a - b);
  for (const source of [grass, ants]) {
    const distances = (limit) => source.explore([9, 2], circle(5), limit).map(({ distance }) => distance);
    assert.deepEqual([distances(-1), distances(30)], [expected, expected.slice(0, 30)]);
    assert.equal(source.explore([9, 2], 5).length, 11 * 8);
    assert.throws(() => source.explore([9, 2], moore(2)), /plain circle/);
  }
});

test("the test of explore may itself explore, or throw, and other searches are none the worse", async () => {
  const it = model("field").space(grid(9, 9));
  const { ants } = await worldOf(it.agents("ants", {}, (breed) => breed.place(everywhere)));
  const cellsOf = (hits) => hits.map(({ agent }) => agent.cell).sort((a, b) => a - b);
  const isInCorner = (me) => ants.explore(me, 1).length === 4;
  assert.throws(() => ants.explore([4, 4], 2, -1, () => assert.fail()));
  assert.deepEqual(cellsOf(ants.explore([4, 4], -1, 4, isInCorner)), [0, 8, 72, 80]);
});

suite("errors that say what to write", () => {
  const field = model("field")
    .params({ growth: 1 })
    .space(grid(3, 3))
    .raster("grass")
    .agents("ants", {}, (breed) => breed.place(uniform(1)));

  for (const [act, remedy] of [
    [(_, { params }) => (params.growth = 2), /sim\.change\(\{ params: \{ growth: value/],
    [(me, { grass }) => (grass[me.cell] = 2), /set\(cell, value\)/],
    [(me, { grass }) => (grass.explore(me)[0].value = 2), /set\(cell, value\)/],
    [(_, { grass }) => grass.forEach(() => 0), /update\(/],
    [(_, { grass }) => [...grass], /update\(/],
    [(me) => (me.x = 2), /moveTo/],
    [(me) => (me.breed = 2), /adopt/],
    [(_, { ants }) => ants.build(uniform(0.7 * 9)), /not 6.3. Round it first/],
    [(_, { ants, random }) => random.sample(ants, 0.5), /Round it first/],
  ])
    test(String(act), () => assert.rejects(field.behavior("ants", act).run({ steps: 1 }), remedy));

  test("a behaviour for a raster", () => assert.throws(() => field.behavior("grass", () => {}), /update\(.*countAt/));
});
