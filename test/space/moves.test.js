import assert from "node:assert/strict";
import * as turf from "@turf/turf";
import { at, circle, grid, here, moore, plane, readVector, uniform, vonNeumann } from "biotope";
import { antWorld, assertEven, near, times } from "../support/checks.js";
import { box, collection, feature, rowsOf, writeJson, writeTiff } from "../support/files.js";

async function lone(space, position, moves) {
  const world = await antWorld(space, (breed) => (moves ? breed.moves(moves) : breed));
  return { ...world, ant: world.ants.build(at(position))[0] };
}

const polygons = (...shapes) =>
  readVector(writeJson(collection(...shapes.map((rings) => feature("Polygon", rings)))), { crs: "none" });
/** Ten cells by three, with no data in the sixth column but for its top cell. */
const wall = () =>
  writeTiff(
    rowsOf(10, 3, (column, row) => (column === 5 && row > 0 ? NaN : 1)),
    { corner: [0, 3] },
  );

suite("moves", () => {
  test("a refused move says why, and changes nothing", async () => {
    const { ants, ant } = await lone(grid(9, 1, { capacity: 1 }), [0, 0], moore(2));
    const [other] = ants.build(at([1, 0]));
    for (const [place, why] of [
      [other, /full, at its capacity of 1/],
      [[3, 0], /"ants" cannot move from \(0, 0\) to \(3, 0\).*beyond moore\(2\)/],
      [[-1, 0], /outside the space/],
    ]) {
      assert.throws(() => ant.moveTo(place), why);
      assert.equal(ant.canMoveTo(place), false);
    }
    for (const bad of [
      () => ant.moveTo([NaN, 0]),
      () => ant.moveBy(1, NaN),
      () => ant.moveTo(1.5),
      () => ant.moveTo(undefined),
      () => ant.moveTowards(other, NaN),
    ])
      assert.throws(bad, /must be/);
    assert.deepEqual([ant.cell, other.cell, other.count(ants), ant.mobilityField()], [0, 1, 1, [0, 2]]);
  });

  test("wander is even over the cells that it may take", async () => {
    for (const [space, start, moves, choices] of [
      [grid(5, 5), [2, 2], undefined, 8],
      [grid(5, 5), [0, 0], moore(3), 3],
      [grid(5, 5, { wrap: true }), [0, 0], undefined, 8],
      [grid(2, 2, { wrap: true }), [0, 0], undefined, 3],
      [grid(5, 5, { adjacency: 4 }), [2, 2], undefined, 4],
      [grid(5, 5), [2, 2], vonNeumann(1), 4],
      [grid(5, 5), [2, 2], circle(1), 4],
      [grid(wall()), [4.5, 1.5], undefined, 6],
      [plane(5, 5), [2.5, 2.5], undefined, 8],
    ]) {
      const { ants } = await lone(space, start, moves);
      const moved = ants.build(at(start, 3000)).map((ant) => (ant.wander(), ant.cell));
      assertEven(moved, choices);
    }
  });

  test("wander on a plane is even over its circle, and a random walk spreads as theory says", async () => {
    const { ants } = await antWorld(plane(200, 200), (breed) => breed.moves(circle(2)).place(at([100, 100], 4000)));
    const squared = ({ x, y }) => (x - 100) ** 2 + (y - 100) ** 2;
    for (const ant of ants) ant.wander();
    assertEven(
      [...ants].map((ant) => [Math.floor(squared(ant)), ant.x > 100, ant.y > 100]),
      16,
    );
    times(24, () => [...ants].forEach((ant) => ant.wander()));
    near(ants.mean(squared), 25 * 2, 3);
  });

  test("with nowhere to go, an agent stays", async () => {
    for (const [space, moves] of [
      [grid(1, 1)],
      [plane(1, 1, { wrap: true })],
      [grid(3, 3), here],
      [grid(3, 3), circle(0)],
    ]) {
      const { ant } = await lone(space, [0, 0], moves);
      ant.wander();
      ant.moveToEmpty();
      assert.deepEqual(ant.position, [0, 0]);
    }
  });

  test("moveToEmpty is even over the empty cells, when they are many and when they are few", async () => {
    for (const empties of [60, 3]) {
      const { ants } = await antWorld(grid(12, 12));
      const [ant] = ants.build({ countAt: (cell) => (cell === 0 ? 2 : Number(cell < 144 - empties)) });
      const cells = times(3000, () => (ant.moveTo(0), ant.moveToEmpty(), ant.cell));
      assertEven(cells, empties);
      assert.equal(Math.min(...cells), 144 - empties);
    }
  });

  test("moveTowards on a plane goes straight, and arrives exactly", async () => {
    const { ant } = await lone(plane(20, 20, { wrap: true }), [1, 1], circle(4));
    assert.equal(ant.moveTowards([18, 17], 2.5), false);
    near(ant.position, [19.5, 19]);
    assert.equal(ant.moveTowards([18, 17], 2.5), true);
    assert.deepEqual(ant.position, [18, 17]);
    assert.throws(() => ant.moveTowards([10, 17], 5), /beyond circle\(4\)/);
  });

  test("moveTowards stops short of an edge, no-data or a full cell, and jumps none", async () => {
    for (const [shape, back] of [
      [grid, 0.5],
      [plane, 0],
    ]) {
      const { ant, ants } = await lone(shape(wall(), { capacity: 1 }), [0.5, 0.5]);
      const stop = (target) => (assert.equal(ant.moveTowards(target, 100), false), ant.x);
      near(stop([9.5, 0.5]), 5 - back, 1e-5);
      near(stop([9.5, 0.5]), 5 - back, 1e-5);
      near(stop([-50, 0.5]), back, 1e-5);
      ants.build(at([2.5, 0.5]));
      near(stop([3.5, 0.5]), 2 - back, 1e-5);
    }
  });

  test("a border inside the boundary does not stop a move, but a sliver of a hole does", async () => {
    const within = await polygons([box(0, 0, 3.3, 9)], [box(3.3, 0, 9, 9), box(6.4, 1, 6.41, 8)]);
    const { ant } = await lone(plane(10, 10, { within }), [1, 4.2]);
    assert.equal(ant.moveTowards([8, 4.2], 100), false);
    near(ant.position, [6.4, 4.2], 1e-5);
  });

  test("agents never leave a real boundary, and every point inside it is open to them", async () => {
    const [county] = (await readVector("data/county.geojson")).features;
    for (const shape of [grid, plane]) {
      const { ants, space, random } = await antWorld(
        shape("data/elevation.tif", { within: "data/county.geojson" }),
        (breed) => breed.place(uniform(150)).moves(circle(3000)),
      );
      for (const ant of ants)
        for (let step = 0; step < 30; step++) {
          assert.ok(turf.booleanPointInPolygon(ant.position, county));
          if (step % 3 === 2) ant.wander();
          else ant.moveTowards([-84.45, random.float(36.1, 36.3)], 3000);
        }
      for (let i = 0; i < 20000; i++) {
        const point = [random.float(-84.41, -84.08), random.float(36.16, 36.44)];
        assert.equal(
          space.contains(point),
          turf.booleanPointInPolygon(shape === grid ? space.positionOf(space.cellAt(point)) : point, county),
        );
      }
    }
  });

  test("a route goes round no-data, and there is none to a cell that is cut off", async () => {
    const { space } = await antWorld(grid(wall(), { adjacency: 4 }));
    assert.deepEqual(space.route(4, 6), { cells: [4, 14, 24, 25, 26, 16, 6], length: 6 });
    assert.deepEqual(space.route(4, 4), { cells: [4], length: 0 });
    assert.equal((await antWorld(grid(writeTiff([[1, NaN, 1]])))).space.route(0, 2), undefined);
    assert.throws(() => space.cellAt([11, 1]), /\(11, 1\) is outside the space/);
  });
});
