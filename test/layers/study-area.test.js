import assert from "node:assert/strict";
import { grid, hexGrid, model, moore, plane, readVector, uniform } from "biotope";
import { near, times } from "../support/checks.js";
import { box, collection, feature, rowsOf, writeJson, writeTiff } from "../support/files.js";

const within = collection(feature("Polygon", [box(0, 2.2, 14.7, 15.6), box(5.2, 4.2, 8.8, 12.8)]));
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const openCells = (space) => times(space.size, (cell) => cell).filter((cell) => space.contains(cell));

const fenced = (shape, options) =>
  model("fenced")
    .space(shape(20, 20, { within, ...options }))
    .raster("grass", (raster) => raster.fill((_, { random }) => random.float(1, 2)));

suite("the study area", () => {
  test("stats, explore and diffuse keep to where agents can stand", async () => {
    for (const shape of [grid, plane, hexGrid])
      for (const made of [fenced(shape), fenced(shape, { wrap: true }).tiled()]) {
        const { grass, space } = (await made.start()).world;
        // The borders are straight, so they leave a corner of each cell that they cut inside.
        const hasGround = (cell) =>
          [0.01, 0.99].some((i) =>
            [0.01, 0.99].some((j) => space.contains([(cell % 20) + i, Math.floor(cell / 20) + j])),
          );
        const cells = shape === plane ? times(400, (cell) => cell).filter(hasGround) : openCells(space);
        const total = sum(cells.map((cell) => grass.get(cell)));
        assert.deepEqual([grass.stats().count, grass.explore(0).length], [cells.length, openCells(space).length]);
        near([grass.stats().sum, grass.map((it) => 2 * it).stats().sum], [total, 2 * total]);
        const outside = grass.get(399);
        times(30, () => grass.diffuse(0.5));
        near([sum(cells.map((cell) => grass.get(cell))), grass.get(399)], [total, outside]);
      }
  });

  test("diffuse and focal take closed cells as they take no-data", async () => {
    const { grass, space } = (await fenced(grid).start()).world;
    const open = (await model("open").space(grid(20, 20)).raster("twin").start()).world.twin;
    open.update((_, cell) => (space.contains(cell) ? grass.get(cell) : NaN));
    for (const derive of [
      (it) => it.focal("mean", moore(2)),
      (it) => it.focal("min", moore(1)),
      (it) => (it.diffuse(0.7), it),
    ]) {
      const [ours, theirs] = [derive(grass), derive(open)];
      for (const cell of openCells(space)) near(ours.get(cell), theirs.get(cell));
    }
    assert.equal(grass.focal("min", moore(1)).get(399), NaN);
  });

  test("so do zonal, path, distanceTo and a sum onto other cells", async () => {
    const { grass, space } = (await fenced(plane).start()).world;
    const all = await readVector(writeJson(collection(feature("Polygon", [box(0, 0, 20, 20)]))), { crs: "none" });
    near(grass.zonal(all).get("sum", 0), grass.stats().sum);
    assert.ok(grass.path([3, 8], [11, 8]).cells.every((cell) => space.contains(cell)));
    assert.equal(grass.distanceTo((_, cell) => cell === 399).at([3, 8]), Infinity);
    const { coarse } = (
      await model("coarse")
        .raster("coarse", (it) =>
          it.from(
            writeTiff(
              rowsOf(2, 2, () => 1),
              { corner: [0, 20], cell: 10 },
            ),
          ),
        )
        .start()
    ).world;
    near(grass.resample(coarse, "sum").stats().sum, grass.stats().sum);
  });

  test("of a raster that keeps its own cells, those count that an open cell reads", async () => {
    const ones = writeTiff(
      rowsOf(6, 6, () => 1),
      { corner: [-5, 25], cell: 5 },
    );
    const { stock } = (
      await fenced(plane)
        .raster("stock", (it) => it.from(ones, { resample: "none" }))
        .start()
    ).world;
    assert.deepEqual([stock.stats().count, stock.explore([0, 0]).length], [12, 12]);
    stock.set(100, 50);
    times(9, () => stock.diffuse(1));
    near(stock.stats().sum, 61);
  });

  test("simultaneous grazers share what there is, across tiles and workers", async () => {
    const big = collection(feature("Polygon", [box(0, 0, 60, 63)]));
    const meadow = model("meadow")
      .space(grid(64, 64, { within: big }))
      .raster("grass", (raster) => raster.fill(1).tick((grass) => grass.diffuse(0.3)))
      .agents("sheep", { eaten: 0 }, (breed) => breed.place(uniform(3000)))
      .behavior(
        "sheep",
        (me, { grass, space }) => space.adjacent(me.cell).forEach((cell) => (me.eaten += grass.reduce(cell, 0.13))),
        { order: "simultaneous" },
      )
      .measure({
        all: ({ grass, sheep }) => grass.stats().sum + sheep.sum((me) => me.eaten),
        least: ({ grass }) => grass.stats().min,
      });
    const runs = [
      await meadow.run({ steps: 2 }),
      await meadow.tiled().run({ steps: 2 }),
      await meadow.tiled().run({ steps: 2, workers: 2 }),
    ];
    for (const { table } of runs) near([table.get("all", 2), table.get("least", 2)], [61 * 64, 0], 1e-7);
    assert.equal(runs[1].digest, runs[2].digest);
  });
});
