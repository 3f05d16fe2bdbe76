import assert from "node:assert/strict";
import { at, circle, grid, hexGrid, hops, model, moore, network, plane, vonNeumann } from "biotope";
import { antWorld, near, times } from "../support/checks.js";
import { collection, feature, rowsOf, writeTiff } from "../support/files.js";

async function walker(space, position, moves) {
  const { ants } = await antWorld(space, (breed) => (moves ? breed.moves(moves) : breed));
  return ants.build(at(position))[0];
}

const offset = (length, bearing) => [Math.sin, Math.cos].map((along) => length * along((bearing * Math.PI) / 180));
const plus = ([x, y], [dx, dy]) => [x + dx, y + dy];

const VERBS = {
  moveForward: (me, length, bearing) => me.moveForward(length, bearing),
  moveBy: (me, length, bearing) => me.moveBy(...offset(length, bearing)),
  moveTowards: (me, length, _, goal) => me.moveTowards(goal, length),
  travelTo: (me, length, _, goal) => me.travelTo(goal, length),
};

suite("steps on cells", () => {
  test("short and slanted steps keep a walker in the cell under its line", async () => {
    const within = {
      type: "Polygon",
      coordinates: [
        [
          [1, 1],
          [98, 1],
          [98, 98],
          [1, 98],
          [1, 1],
        ],
      ],
    };
    for (const space of [grid(99, 99), grid(99, 99, { adjacency: 4 }), grid(99, 99, { within }), hexGrid(99, 112)]) {
      const { ants, space: cells } = await antWorld(space);
      for (const [name, verb] of Object.entries(VERBS))
        for (const length of [0.13, 0.4, 1, 2.3])
          for (const heading of [0, 25, 45, 90, 163, 240, 301]) {
            const [me] = ants.build(at([50, 50]));
            const start = me.position;
            const goal = cells.positionOf(cells.cellAt(plus(start, offset(40, heading))));
            const bearing = /To/.test(name) ? cells.bearing(me, goal) : heading;
            for (let gone = length; gone < 20; gone += length) {
              verb(me, length, bearing, goal);
              near(me.position, plus(start, offset(gone, bearing)), 0.58);
            }
          }
    }
  });

  test("on a map, steps in metres add up as they do on a plane", async () => {
    for (const options of [
      { epsg: 32633, corner: [500000, 4000000], cell: 90 },
      { epsg: 4326, corner: [10, 60], cell: 0.001 },
    ]) {
      const map = writeTiff(
        rowsOf(60, 60, () => 1),
        options,
      );
      for (const shape of [grid, hexGrid])
        for (const verb of [VERBS.moveForward, VERBS.moveBy]) {
          const me = await walker(shape(map), 305);
          const free = await walker(plane(map), me.position);
          times(100, () => [me, free].forEach((it) => verb(it, 17, 33)));
          near(me.position, free.position, 0.6 * options.cell);
        }
    }
  });

  test("a step that fits the range stays within it, and keeps its direction", async () => {
    for (const [space, moves, length] of [
      [grid(200, 200), moore(1), 1],
      [grid(200, 200), vonNeumann(1), 1],
      [grid(200, 200), circle(3), 3],
      [hexGrid(200, 200), hops(1), 1],
    ])
      for (const verb of [VERBS.moveForward, VERBS.moveBy])
        for (const bearing of [0, 25, 45, 200]) {
          const me = await walker(space, [100, 90], moves);
          const [x, y] = me.position;
          times(60 / length, () => assert.notEqual(verb(me, length, bearing), false));
          const [east, north] = offset(1, bearing);
          near((me.x - x) * north - (me.y - y) * east, 0, 1.5);
          near((me.x - x) * east + (me.y - y) * north, 51, 10);
        }
    const me = await walker(grid(9, 9), [0, 0], vonNeumann(3));
    assert.throws(() => me.moveBy(2, 2), /beyond vonNeumann\(3\)/);
    assert.throws(() => me.moveForward(5, 0), /beyond vonNeumann\(3\)/);
  });

  test("a walker that is blocked saves nothing up, and does not creep along the wall", async () => {
    const me = await walker(grid(40, 5), [0, 0]);
    assert.equal(times(200, () => me.moveForward(0.7, 70)).at(-1), false);
    near(me.position, [12, 4], 1);
    times(3, () => me.moveForward(0.7, 180));
    assert.equal(me.y, 2);
  });

  test("moveTo drops what is left over, and wander and spawn keep it", async () => {
    const me = await walker(grid(9, 9), [4, 4]);
    me.moveBy(0.4, 0);
    const [child, wanderer] = [me.spawn(), me.spawn()];
    wanderer.wander();
    const { x } = wanderer;
    me.moveTo([4, 4]);
    for (const it of [me, child, wanderer]) it.moveBy(0.4, 0);
    assert.deepEqual([me.x, child.x, wanderer.x], [4, 5, x + 1]);
  });

  test("short steps add up on networks", async () => {
    const ringer = await walker(network.ring(40), 0);
    times(10, () => ringer.moveTowards(15, 0.4));
    assert.equal(ringer.cell, 4);
    const row = network.fromEdges(
      9,
      times(8, (i) => [i, i + 1]),
      { positions: times(9, (x) => [x, 0]) },
    );
    for (const verb of Object.values(VERBS)) {
      const me = await walker(row, 0);
      times(10, () => verb(me, 0.4, 90, 8));
      assert.equal(me.cell, 4);
    }
  });

  test("on streets, moveBy and routes begin where the agent stands", async () => {
    const line = feature(
      "LineString",
      times(3, (i) => [100 * i, 0]),
    );
    const { ants, space } = await antWorld(network.fromLines(collection(line), { crs: "none", speed: 36 }), (it) => it);
    const [me, beside, far] = ants.build(at([0, 0], 3));
    times(30, () => me.moveBy(1, 0));
    near(me.x, 30, 1e-9);
    beside.moveBy(40, 3);
    far.moveBy(160, 0);
    for (const [to, length, cells] of [
      [me, 0, [0, 1]],
      [beside, 10, [0, 1]],
      [far, 130, [0, 1, 2]],
      [0, 30, [1, 0]],
      [2, 170, [0, 1, 2]],
    ]) {
      const route = space.route(me, to);
      near(route.length, length, 1e-9);
      near(route.seconds, length / 10, 1e-9);
      near(space.route(to, me).length, length, 1e-9);
      if (length > 0) assert.deepEqual(route.cells, cells);
    }
  });

  test("moveForward on streets says when the street has stopped it", async () => {
    const line = feature(
      "LineString",
      times(3, (i) => [50 * i, 0]),
    );
    const me = await walker(network.fromLines(collection(line), { crs: "none" }), 0);
    for (const [distance, bearing, isClear, x] of [
      [5, 270, false, 0],
      [50, 90, true, 50],
      [20, 30, true, 60],
      [5, 0, false, 60],
      [50, 90, false, 100],
    ]) {
      assert.equal(me.moveForward(distance, bearing), isClear);
      near(me.x, x, 1e-9);
    }
  });

  test("a wanderer on a plane roams its own paddock, and never gets into the next", async () => {
    const paddock = (west, east) =>
      feature("Polygon", [
        [
          [west, 1],
          [east, 1],
          [east, 5],
          [west, 5],
          [west, 1],
        ],
      ]);
    const within = collection(paddock(1, 4.7), paddock(4.8, 9));
    for (const moves of [undefined, circle(2), moore(2)]) {
      const { ants } = await antWorld(plane(10, 6, { within }), (breed) => (moves ? breed.moves(moves) : breed));
      ants.build(at([3.5, 3.5], 200));
      for (const me of ants) times(10, () => me.wander());
      const { min, max } = ants.stats(({ x }) => x);
      assert.ok(min < 1.5 && max > 4.2 && max <= 4.7, `${min} to ${max}`);
    }
  });

  test("what is left over is state: in the digest, in a branch and in simultaneous order", async () => {
    const walk = (order) =>
      model("walk")
        .space(grid(9, 1, { capacity: 1 }))
        .agents("ants", {}, (breed) => breed.place(at([0, 0])))
        .behavior("ants", (me) => (me.moveBy(0.15, 0), me.moveForward(0.15, 90)), { order });
    for (const order of ["shuffled", "simultaneous"]) {
      const sim = await walk(order).start();
      await sim.run(1);
      const [branch, nudged] = [await sim.branch(), await sim.branch()];
      [...nudged.world.ants][0].moveBy(0.01, 0);
      assert.notEqual(nudged.digest(), sim.digest());
      for (const it of [sim, branch]) await it.run(8);
      assert.deepEqual([branch.digest(), [...branch.world.ants][0].x], [sim.digest(), 3]);
    }
  });
});
