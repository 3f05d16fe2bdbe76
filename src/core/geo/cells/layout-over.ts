// Lays cells of a given size over an extent.
import { metricOf } from "../crs/ground-metric.js";
import type { Projection } from "../crs/projection.js";
import type { Box } from "../place.js";
import { checkSize } from "./cell-geometry.js";
import type { CellLayout } from "./lattice-geometry.js";

/** They are square on the ground in its middle, and reach beyond it by `spare` cells or more in all. */
export function layoutOver(
  [west, south, east, north]: Readonly<Box>,
  projection: Projection | undefined,
  side: number,
  spare: number,
): CellLayout {
  const metric = metricOf(projection);
  const [x, y] = [(west + east) / 2, (south + north) / 2];
  // Cells that would reach past a pole, or round the globe, shrink to fit.
  const along = (middle: number, length: number, step: number, least: number, most: number): number[] => {
    const count = Math.ceil(length / step + spare);
    const [start, end] = [middle - (count * step) / 2, middle + (count * step) / 2];
    if (!projection?.inDegrees || (start >= least && end <= most)) return [count, start, step];
    return [count, Math.max(start, least), (Math.min(end, most) - Math.max(start, least)) / count];
  };
  const [width, x0, ux] = along(x, east - west, side * (metric.shifted(x, y, 1, 0)[0] - x), x - 180, x + 180);
  const [height, y0, vy] = along(y, north - south, side * (metric.shifted(x, y, 0, 1)[1] - y), -90, 90);
  checkSize(width, height);
  return { width, height, x0, y0, ux, uy: 0, vx: 0, vy, projection, plain: false };
}
