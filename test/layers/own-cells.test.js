import assert from "node:assert/strict";
import { grid, readRaster } from "biotope";
import { layerOn } from "../../dist/core/layers/raster/raster.js";
import { near, times } from "../support/checks.js";
import { rowsOf, writeTiff } from "../support/files.js";
import { ones, onto, utm, valuesOf } from "./support.js";

suite("a raster with its own cells", () => {
  const stockOn = async (cells, source, method = "none") => {
    const { space } = await onto(grid(cells), cells);
    return { space, stock: layerOn("stock", await readRaster(source), space.cellGeometry, method) };
  };

  test("many of the model's cells share one, which whole-raster verbs visit once", async () => {
    const { stock, space } = await stockOn(utm(ones(7, 3), 10), utm([[10, 20]], 30));
    assert.deepEqual(
      [stock.reduce(0, 4), stock.reduce(16, 9), stock.get(8), stock.get(3), stock.get(6)],
      [4, 6, 0, 20, NaN],
    );
    stock.set(5, 7);
    assert.throws(() => stock.set(6, 1), /no data/);
    assert.throws(() => stock.get(21), /0 to 20/);
    const visited = [];
    stock.update((value, cell) => (visited.push([cell, value]), stock.get(cell) + 1));
    assert.deepEqual(visited, [
      [8, 0],
      [11, 7],
    ]);
    assert.deepEqual([stock.stats().count, stock.stats().sum], [2, 9]);
    assert.deepEqual(
      stock.explore(0, -1, 1, (value) => value > 1),
      [{ cell: 11, position: space.positionOf(11), value: 8, distance: Math.sqrt(1700) }],
    );
    assert.equal(stock.map((value) => 2 * value).get(19), 16);
    assert.deepEqual(stock.path(0, 5).cells, [8, 11]);
  });

  test("it is spoken to in the model's CRS", async () => {
    const path = writeTiff(
      rowsOf(9, 9, (column, row) => 9 * row + column),
      { epsg: 4326, corner: [14.98, 36.2], cell: 0.01 },
    );
    const [{ stock, space }, source] = [await stockOn(utm(ones(20, 20), 200), path), await readRaster(path)];
    const expected = times(400, (cell) => source.at(space.crs.toLonLat(cell)));
    assert.deepEqual(
      times(400, (cell) => stock.get(cell)),
      expected,
    );
    assert.deepEqual(
      times(400, (cell) => stock.at(space.positionOf(cell))),
      expected,
    );
    const hits = stock.explore(210);
    assert.ok(hits.length >= new Set(expected).size && hits.length < 81);
    for (const { cell, position, value, distance } of hits) {
      assert.deepEqual([stock.get(cell), stock.at(position)], [value, value]);
      near(distance, space.distance(210, position), 0.005 * distance);
    }
  });

  test("a new slice discards writes, and is resampled as the first was", async () => {
    const slice = (row) => readRaster(utm([row], 20));
    for (const [method, after] of [
      [undefined, [1, 2, 4, 5]],
      ["none", [1, 1, 5, 5]],
    ]) {
      const { space } = await onto(grid(utm(ones(4, 1), 10)), utm(ones(4, 1), 10));
      const layer = layerOn("rain", await slice([0.5, 1]), space.cellGeometry, method);
      layer.set(0, 99);
      const next = await slice([1, 5]);
      layer.replace(next);
      assert.deepEqual(
        times(4, (cell) => layer.get(cell)),
        after,
      );
      layer.set(0, 99);
      assert.deepEqual(valuesOf(next), [1, 5]);
    }
  });
});
