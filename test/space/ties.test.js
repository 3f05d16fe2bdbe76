import assert from "node:assert/strict";
import { at, circle, grid, hexGrid, model, moore, network, plane, uniform } from "biotope";
import { antWorld, assertEven, assertFits, times } from "../support/checks.js";
import { collection, feature } from "../support/files.js";

const star = network.fromEdges(
  6,
  times(5, (i) => [0, i + 1]),
);
const square = (side) => [
  [-side, -side],
  [side, -side],
  [side, side],
  [-side, side],
  [-side, -side],
];
const moved = (points) => points.map(([x, y]) => [x + 4, y + 4]);
const around = moved(square(2)).slice(1);
const streets = network.fromLines(collection(feature("LineString", moved(square(2)))), { crs: "none" });

/** What each of many agents on one cell makes of a world that is alike all round it. */
async function choices(space, home, choose, vector = collection()) {
  const { world } = await model("ties")
    .space(space)
    .raster("grass", (raster) => raster.fill(1))
    .vector("wells", (it) => it.from(vector, { crs: "none" }))
    .agents("posts", {}, (breed) => breed.place({ countAt: (cell) => +(cell !== home) }))
    .agents("ants", {}, (breed) => breed.place(at(home, 600)).sees(moore(2)))
    .start();
  return [...world.ants].map((me) => choose(me, world));
}

suite("ties", () => {
  test("every way of choosing a neighbour is even, on every space", async () => {
    for (const [space, home, count] of [
      [grid(9, 9), 40, 8],
      [grid(9, 9, { wrap: true }), 0, 8],
      [hexGrid(9, 9), 40, 6],
      [hexGrid(100, 100, { wrap: true }), 9999, 6],
      [star, 0, 5],
      [network.ring(9), 0, 2],
    ])
      for (const choose of [
        (me, { grass }) => grass.explore(me, 3, 2)[1].cell,
        (me, { grass }) => grass.explore(me, 1.5, -1, () => true)[1].cell,
        (me, { posts }) => posts.explore(me, -1, 1)[0].agent.id,
        (me, { posts }) => posts.explore(me, 2, 1, () => true)[0].agent.id,
        (me, { posts }) => me.pick(posts, moore(1)).id,
        (me, { space, random }) => random.best(space.adjacent(me.cell), (cell) => -space.distance(me, cell)),
        (me) => (me.wander(), me.cell),
      ])
        assertEven(await choices(space, home, choose), count);
    assertEven(
      await choices(plane(9, 9), 40, (me, { grass }) => (me.moveTo([4, 4]), grass.explore(me, 2, 1)[0].cell)),
      4,
    );
  });

  test("the nearest feature, and the nearest point of one, are even", async () => {
    const nearest = (me, { wells }) => wells.nearest(me);
    for (const [features, count] of [
      [around.map((point) => feature("Point", point)), 4],
      [[feature("MultiPoint", around)], 4],
      [[feature("LineString", moved(square(2)))], 4],
    ])
      for (const find of [nearest, (me, { wells }) => wells.explore(me, 5, 1, () => true)[0]])
        assertEven(
          await choices(grid(9, 9), 40, (...given) => find(...given).position, collection(...features)),
          count,
        );
    const nested = collection(...[1, 2, 3].map((side) => feature("Polygon", [moved(square(side))], { side })));
    assertEven(await choices(grid(9, 9), 40, (...given) => nearest(...given).feature.properties.side, nested), 3);
  });

  test("of two ways that are as short, each is taken as often", async () => {
    const holed = { type: "Polygon", coordinates: [moved(square(4.4)), square(0.4).map(([x, y]) => [x + 5, y + 4])] };
    const steps = [(me, goal) => me.travelTo(goal, 1), (me, goal) => me.moveTowards(goal, 1)].map(
      (go) => (me, _, goal) => (go(me, goal), me.cell),
    );
    const route = (me, { space }, goal) => space.route(me, goal).cells[1];
    const path = (me, { grass }, goal) => grass.path(me, goal).cells[1];
    const ring = (me, _, goal) => (me.travelTo(goal, 1.5), me.position);
    for (const [space, home, goal, ways] of [
      [grid(8, 8, { wrap: true }), 0, 4, [...steps, route, path]],
      [plane(8, 8, { wrap: true }), 0, 4, [(me, _, goal) => (me.moveTo(0), steps[1](me, _, goal))]],
      [grid(9, 9, { within: holed }), 40, 42, [ring, route]],
      [grid(9, 9, { adjacency: 4 }), 40, 50, [route]],
      [grid(9, 9), 40, 51, [route, path]],
      [
        hexGrid(9, 9),
        40,
        58,
        [...steps, route, path, (me) => (me.moveForward(0.9, 0), me.cell), (me) => (me.moveBy(0, 0.9), me.cell)],
      ],
      [network.ring(8), 0, 4, [...steps, route, path]],
      [streets, 0, [6, 6], [ring, route]],
    ])
      for (const way of ways) assertEven(await choices(space, home, (me, world) => way(me, world, goal)), 2);
  });

  test("a turn to the far side of a wrapped space goes either way, and the way that moveTowards goes", async () => {
    for (const space of [grid, plane]) {
      const { world } = await model("torus")
        .space(space(8, 8, { wrap: true }))
        .agents("ants", { heading: 0 }, (breed) => breed.place(at([2, 2], 600)))
        .start();
      for (const me of world.ants) me.turnTo([6, 6]);
      assertEven(world.ants.table().array("heading"), 4);
      for (const me of world.ants) {
        me.moveTowards([6, 6], 1.5);
        assert.equal(Math.round(world.space.bearing([2, 2], me)), me.heading);
      }
    }
  });

  test("a traveller between streets takes each as often", async () => {
    const { world } = await model("block")
      .space(grid(9, 9))
      .streets("roads", collection(feature("LineString", moved(square(2)))), { crs: "none" })
      .agents("ants", {}, (breed) => breed.place(at([4, 4], 400)))
      .start();
    assertEven(
      [...world.ants].map((me) => (me.travelTo([2, 2], 1, { along: world.roads }), me.cell)),
      4,
    );
  });

  test("half a cell goes as far in each direction", async () => {
    for (const [dx, dy] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ]) {
      const [me] = (await antWorld(grid(9, 9), (breed) => breed.place(at([4, 4])))).ants;
      assert.deepEqual(
        times(4, () => (me.moveBy(dx / 2, dy / 2), Math.abs(me.x + me.y - 8))),
        [0, 1, 1, 2],
      );
    }
  });

  test("ties follow the seed and the tick, and a look leaves no trace", async () => {
    const wells = collection(...around.map((point, id) => feature("Point", point, { id })));
    const nearest = ({ wells }) => wells.nearest([4, 4]).feature.properties.id;
    const town = model("town")
      .vector("wells", (it) => it.from(wells, { crs: "none" }))
      .measure({ nearest });
    assertEven((await town.run({ steps: 199 })).table.array("nearest"), 4);
    const sims = await Promise.all(times(100, (seed) => town.start({ seed })));
    const before = sims[0].digest();
    assertEven(
      sims.map(({ world }) => nearest(world)),
      4,
    );
    assert.equal(sims[0].digest(), before);
    assert.equal(nearest((await sims[7].branch()).world), nearest(sims[7].world));
  });

  test("a test sees agents nearest first, whatever its text", async () => {
    const { ants } = await antWorld(plane(20, 20), (breed) => breed.place(uniform(200)).sees(circle(1)));
    const seen = [];
    const spy = new Proxy({}, { get: (_, id) => void seen.push(+id) });
    ants.explore([10, 10], 5, -1, (me) => spy[me.id]);
    assert.deepEqual(
      seen,
      ants.explore([10, 10], 5).map(({ agent }) => agent.id),
    );
  });

  test("uniform on streets goes by length, and keeps to a capacity", async () => {
    const line = feature(
      "LineString",
      [0, 60, ...times(20, (i) => 62 + 2 * i)].map((x) => [x, 0]),
    );
    const road = (options) => network.fromLines(collection(line), { crs: "none", ...options });
    const { ants, space } = await antWorld(road(), (breed) => breed.place(uniform(2000)));
    assertFits(
      times(10, (i) => ants.count(({ x }) => Math.floor(x / 10) === i)),
      times(10, () => 200),
    );
    for (const me of ants) assert.equal(me.cell, space.cellAt(me.position));
    const full = await antWorld(road({ capacity: 2 }), (breed) => breed.place(uniform(44)));
    assert.equal(new Set([...full.ants].map(({ cell }) => cell)).size, 22);
  });
});
