import assert from "node:assert/strict";
import * as turf from "@turf/turf";
import { grid, hexGrid, moore, network, readRaster, readVector } from "biotope";
import { near, times } from "../support/checks.js";
import { box, collection, feature, rowsOf, writeJson, writeTiff } from "../support/files.js";
import { fieldOn, onto } from "./support.js";

const map = (valueAt) =>
  writeTiff(rowsOf(12, 9, valueAt), { type: "Float64", epsg: 4326, corner: [10, 50.009], cell: 0.001 });
const vectorOf = (...features) => readVector(writeJson(collection(...features)));
const corner = (i) => [10 + 0.003 * (i % 4), 50 + 0.003 * Math.floor(i / 4)];
const spaces = async () => [
  hexGrid(map(() => 1)),
  network.fromPolygons(
    await vectorOf(
      ...times(12, (i) => feature("Polygon", [box(...corner(i), ...corner(i).map((it) => +(it + 0.003).toFixed(3)))])),
    ),
  ),
  network.fromLines(
    await vectorOf(
      ...times(11, (i) =>
        feature(
          "LineString",
          [corner(i), corner(i + 1)].map(([x, y]) => [x + 0.0015, y + 0.0015]),
        ),
      ),
    ),
  ),
];

suite("rasters on hexagons and networks", () => {
  test("a surface is sampled at the centres, and a sum keeps its total there and back", async () => {
    const path = map((column, row) => column + 0.5 + 10 * (8.5 - row));
    const source = await readRaster(path);
    for (const plan of await spaces()) {
      const { layer, space } = await onto(plan, path, { resample: "nearest" });
      assert.deepEqual(
        times(space.size, (cell) => layer.get(cell)),
        times(space.size, (cell) => source.at(space.positionOf(cell))),
      );
      const sums = (await onto(plan, path, { resample: "sum" })).layer;
      near(sums.stats().sum, source.stats().sum, 1e-6);
      const wide = writeTiff(
        rowsOf(30, 30, () => 1),
        { epsg: 4326, corner: [9.99, 50.02], cell: 0.001 },
      );
      near((await onto(grid(wide), sums, { resample: "sum" })).layer.stats().sum, source.stats().sum, 1e-6);
      const means = (
        await onto(
          plan,
          map(() => 2.5),
          { resample: "mean" },
        )
      ).layer.stats();
      assert.deepEqual([means.count, means.min, means.max], [space.size, 2.5, 2.5]);
    }
  });

  test("diffusion, distances and paths follow the links", async () => {
    for (const plan of [...(await spaces()), hexGrid(9, 8, { wrap: true }), network.ring(30)]) {
      const { field, space } = await fieldOn(plan, 2, 0);
      const cells = times(space.size, (cell) => cell);
      const far = field.distanceTo((_, cell) => cell % 23 === 3);
      const sites = cells.filter((cell) => cell % 23 === 3);
      for (const cell of cells)
        near(
          far.get(cell),
          sites.includes(cell)
            ? 0
            : Math.min(...sites.map((site) => field.explore(cell).find((hit) => hit.cell === site).distance)),
          1e-6,
        );
      const [path, route] = [field.path(0, 10, { cost: () => 1 }), space.route(0, 10)];
      near(path.length, route.length, 0.005 * route.length);

      field.update((_, cell) => (cell === 5 ? 12 : 0));
      field.diffuse(0.5);
      near(field.stats().sum, 12);
      assert.deepEqual(new Set(cells.filter((cell) => field.get(cell) > 0)), new Set([5, ...space.adjacent(5)]));
      field.update(() => 3);
      field.diffuse(1);
      near([field.stats().min, field.stats().max], [3, 3]);
    }
  });

  test("polygons cover the cells whose centres they hold, and what needs rows refuses", async () => {
    const zone = feature("Polygon", [box(10.0022, 50.0011, 10.0081, 50.0063)]);
    const zones = await vectorOf(zone);
    for (const plan of await spaces()) {
      const { field, space } = await fieldOn(plan, 1, 0);
      const [burnt, far] = [field.rasterize(zones), field.distanceTo(zones)];
      for (let cell = 0; cell < space.size; cell++) {
        assert.equal(burnt.get(cell), +turf.booleanPointInPolygon(space.positionOf(cell), zone));
        near(far.get(cell), zones.nearest(space.positionOf(cell)).distance, 1e-6);
      }
      for (const run of [() => field.slope(), () => field.zonal(zones), () => field.focal("sum", moore(1))])
        assert.throws(run, /needs rows and columns/);
    }
  });
});
