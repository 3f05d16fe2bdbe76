import assert from "node:assert/strict";
import { grid, readRaster, readVector } from "biotope";
import { near, randomOf, times } from "../support/checks.js";
import { box, collection, feature, rowsOf, writeJson, writeTiff } from "../support/files.js";
import { agree, ones, onto, utm, valuesOf } from "./support.js";

suite("resampling", () => {
  test("sum gives each cell what its outline holds, and mean weighs alike", async () => {
    const random = await randomOf(3);
    const path = utm(
      rowsOf(30, 30, () => (random.chance(0.1) ? NaN : random.float(0, 9))),
      100,
    );
    const source = await readRaster(path);
    for (const [side, turn] of [37, 70, 100, 160, 900].flatMap((side) =>
      [0, 0.05, -0.2, 0.64].map((turn) => [side, turn]),
    )) {
      const [c, s] = [Math.cos(turn) * side, Math.sin(turn) * side];
      const space = grid(writeTiff(ones(5, 4), { epsg: 32633, matrix: [c, s, 499950, s, -c, 4001000] }));
      const [sums, means] = [
        await onto(space, path, { resample: "sum" }),
        await onto(space, path, { resample: "mean" }),
      ];
      const outline = (cell) => {
        const [x, y] = sums.space.positionOf(cell);
        return feature("Polygon", [box(-0.5, -0.5, 0.5, 0.5).map(([u, v]) => [x + c * u + s * v, y + s * u - c * v])]);
      };
      const rows = source
        .zonal(await readVector(writeJson(collection(...times(20, outline))), { crs: "EPSG:32633" }))
        .objects();
      agree(
        valuesOf(sums.layer),
        rows.map(({ count, sum }) => (count ? sum : NaN)),
        1e-6,
      );
      agree(
        valuesOf(means.layer),
        rows.map(({ mean }) => mean),
        1e-6,
      );
    }
  });

  test("a cell on the far side of the globe is not smeared over the map", async () => {
    // Longitudes from 0, with a corner or a middle on the edge of Web Mercator's world.
    for (const west of [0, -5]) {
      const rows = rowsOf(36, 10, (column) => (column > 15 && column < 21 ? 1000 : 1));
      const path = writeTiff(rows, { epsg: 4326, corner: [west, 60], cell: 10 });
      const london = grid(writeTiff(ones(6, 6), { epsg: 3857, corner: [-3e4, 6.73e6], cell: 1e4 }));
      assert.equal((await onto(london, path, { resample: "mean" })).layer.stats().max, 1);
      const world = grid(
        writeTiff(ones(80, 80), { epsg: 3857, corner: [-20037508.343, 20037508.343], cell: 500937.7086 }),
      );
      const { layer } = await onto(world, path, { resample: "sum" });
      near(layer.stats().sum, 10 * 5031, 1e-3);
      assert.ok(layer.at([0, 0]) < 1);
      const means = (await onto(world, path, { resample: "mean" })).layer;
      near(
        [-2.002e7, 0, 2.002e7].map((x) => means.at([x, 0])),
        [1000, 1, 1000],
      );
    }
  });

  test("cells that reach a pole still cover the top of a Mercator map", async () => {
    const globe = writeTiff(ones(12, 6), { epsg: 4326, corner: [-180, 90], cell: 30 });
    const arctic = grid(writeTiff(ones(5, 5), { epsg: 3857, corner: [0, 1.2e7], cell: 1e6 }));
    assert.equal((await onto(arctic, globe, { resample: "mean" })).layer.stats().count, 25);
  });

  test("a wrapped space takes only what lies under it", async () => {
    const space = grid(utm(ones(2, 2), 20), { wrap: true });
    assert.deepEqual(valuesOf((await onto(space, utm(ones(12, 12), 10), { resample: "sum" })).layer), [4, 4, 4, 4]);
  });

  test("sum keeps the total across the antimeridian and round a pole", async () => {
    for (const [source, target] of [
      [
        { epsg: 3832, corner: [3.2e6, 1e5], cell: 3e4 },
        { epsg: 4326, corner: [160, 20], cell: 1 },
      ],
      [
        { epsg: 3832, corner: [3.2e6, 1e5], cell: 3e4 },
        { epsg: 4326, corner: [-180, 90], cell: 9 },
      ],
      [
        { epsg: 4326, corner: [175, 5], cell: 1 },
        { epsg: 3832, corner: [2e6, 1e6], cell: 7e4 },
      ],
      [
        { epsg: 4326, corner: [0, 90], cell: 1 },
        { epsg: 3413, corner: [-2e6, 2e6], cell: 1e5 },
      ],
      [
        { epsg: 3413, corner: [-4.7e5, 5.2e5], cell: 1e5 },
        { epsg: 4326, corner: [-180, 90], cell: 9 },
      ],
    ]) {
      const space = grid(writeTiff(ones(40, target.cell === 9 ? 20 : 40), target));
      near((await onto(space, writeTiff(ones(10, 10), source), { resample: "sum" })).layer.stats().sum, 100, 1e-6);
    }
  });
});
