import assert from "node:assert/strict";
import { model, plane } from "biotope";
import { near, times } from "../support/checks.js";
import { rowsOf, writeTiff } from "../support/files.js";

export const valuesOf = (raster) => times(raster.width * raster.height, (cell) => raster.get(cell));
export const ones = (width, height) => rowsOf(width, height, () => 1);
export const utm = (rows, cell, options) =>
  writeTiff(rows, { type: "Float64", epsg: 32633, corner: [500000, 4000000 + rows.length * cell], cell, ...options });

/** Cells in degrees, Web Mercator and feet, turned, and across the antimeridian. */
export const MAPS = [
  { epsg: 4326, corner: [10, 60], cell: 0.001 },
  { epsg: 3857, corner: [0, 8399738], cell: 100 },
  { epsg: 2263, corner: [1000000, 200000], cell: 300 },
  { epsg: 32633, matrix: [80, 60, 496600, 60, -80, 4001000] },
  { epsg: 4326, corner: [179.99, -17], cell: 0.001 },
];

/** A world with a raster `field` of random values and gaps. */
export async function fieldOn(space, seed = 1, gaps = 0.15) {
  const fill = (_, { random }) => (random.chance(gaps) ? NaN : random.float(1, 9));
  const field = model("field")
    .space(space)
    .raster("field", (raster) => raster.fill(fill));
  return (await field.start({ seed })).world;
}

export async function layerOf(source, space, define = (vector) => vector) {
  const base = space ? model("features").space(space) : model("features");
  return (await base.vector("layer", (vector) => define(vector.from(source))).start()).world.layer;
}

export async function onto(space, source, options) {
  const resampled = model("resampled")
    .space(space)
    .raster("layer", (raster) => raster.from(source, options));
  return (await resampled.start()).world;
}

export const spaces = () => [
  plane(13, 9),
  plane(13, 8, { wrap: true }),
  plane(2, 3, { wrap: true }),
  ...MAPS.map((map) => plane(writeTiff(ones(19, 12), map))),
  plane(writeTiff(ones(24, 12), { epsg: 4326, corner: [-180, 90], cell: 15 })),
];

/** NaN where NaN is expected, and otherwise within a share of the value. */
export function agree(actual, expected, share = 1e-9) {
  assert.equal(actual.length, expected.length);
  expected.forEach((value, i) =>
    Number.isFinite(value) ? near(actual[i], value, share * Math.abs(value) + 1e-9) : assert.equal(actual[i], value),
  );
}
