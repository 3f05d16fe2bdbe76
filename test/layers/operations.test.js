import assert from "node:assert/strict";
import { inspect } from "node:util";
import { grid, model, readRaster } from "biotope";
import { near } from "../support/checks.js";
import { rowsOf, writeTiff } from "../support/files.js";
import { agree, ones, utm, valuesOf } from "./support.js";

suite("raster operations", () => {
  test("counts that are resampled by sum keep their total, and a raster prints as one line", async () => {
    const read = (side, cell) => readRaster(writeTiff(ones(side, side), { epsg: 32633, corner: [5e5, 4e6], cell }));
    const [people, fine] = [await read(2, 300), await read(6, 100)];
    agree([people.resample(fine, "sum").stats().sum, people.resample(fine).stats().sum], [4, 36]);
    assert.match(
      inspect(fine),
      /^raster ".*" of 6 × 6 cells from \(500000, 3999400\) to \(500600, 4000000\) in EPSG:32633$/,
    );
  });

  test("reduce takes what there is, and increase refuses to lose an amount", async () => {
    const raster = await readRaster(utm([[5, NaN, -2]], 10));
    assert.deepEqual([raster.reduce(0, 2), raster.reduce([500001, 4000001], 9), raster.reduce(0, 1)], [2, 3, 0]);
    assert.deepEqual([raster.reduce(1, 1), raster.reduce(2, 1), raster.reduce([0, 0], 1)], [0, 0, 0]);
    assert.equal(raster.increase(0, 4), 4);
    for (const place of [1, [0, 0]]) assert.throws(() => raster.increase(place, 1), /has no data at/);
    assert.throws(() => raster.reduce(0, -1), /0 or more/);
    assert.throws(() => raster.increase(0, NaN), /a number/);
    assert.deepEqual(valuesOf(raster), [4, NaN, -2]);
  });

  test("a raster outside a model knows where its cells are", async () => {
    const raster = await readRaster(utm(ones(3, 2), 10));
    assert.deepEqual(
      [raster.extent, raster.cellSize],
      [
        [500000, 4000000, 500030, 4000020],
        [10, 10],
      ],
    );
    assert.deepEqual(raster.positionOf(raster.cellAt([500001, 4000001])), [500005, 4000005]);
    assert.throws(() => raster.cellAt([0, 0]), /outside/);
  });

  test("map and mask bring other layers over, and keep no-data out", async () => {
    const fine = await readRaster(utm([[1, 2, NaN, 4, 5, 6]], 10));
    const coarse = await readRaster(utm([[10, 0, NaN]], 20));
    assert.deepEqual(valuesOf(fine.map((a, b, c) => a + b * c, coarse, fine)), [11, 22, NaN, 4, NaN, NaN]);
    assert.deepEqual(valuesOf(fine.map((a) => a > 2)), [0, 0, NaN, 1, 1, 1]);
    assert.deepEqual(valuesOf(fine.mask(coarse)), [1, 2, NaN, NaN, NaN, NaN]);
    assert.deepEqual(valuesOf(fine.mask((value) => value > 4)), [NaN, NaN, NaN, NaN, 5, 6]);
    assert.throws(() => fine.map(() => undefined), /must be a number/);
    assert.throws(() => fine.map((a) => a, 3), /must be a raster/);
  });

  test("a derived raster goes into a model", async () => {
    const dem = utm(
      rowsOf(4, 4, (column) => 10 * column),
      10,
    );
    const { world } = await model("steep")
      .space(grid(dem))
      .raster("dem", (raster) => raster.from(dem))
      .raster("slope", (raster) => raster.from(({ dem }) => dem.slope()))
      .start();
    near(world.slope.get(5), 45);
  });
});
