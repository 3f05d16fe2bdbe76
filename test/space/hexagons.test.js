import assert from "node:assert/strict";
import fc from "fast-check";
import { at, hexGrid, uniform } from "biotope";
import { antWorld, ascending, assertEven, forAll, near, times } from "../support/checks.js";
import { rowsOf, writeTiff } from "../support/files.js";
import { allPairs, checkQueries, inRangeBy, ranges } from "./brute-force.js";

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
