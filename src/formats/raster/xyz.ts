// A raster that is listed as x, y and value, as GDAL's XYZ files and NetLogo's patch data are.
import { cellValues } from "../../core/util/memory.js";
import type { StoredRaster } from "./common/stored.js";

/** How far a centre may be from its place, in cells, for having been rounded. */
const TOLERANCE = 0.05;

/** A few points lie on some grid by chance, so they must fill theirs. More may have one cell in twenty. */
const [FEW_POINTS, SPARSEST] = [30, 20];
const MAX_SIDE = 1_000_000;

interface Steps {
  first: number;
  step: number;
  count: number;
}

/**
 * Undefined unless the points are centres of an even grid, each at most once. `numbers` has x, y and the value of each
 * in turn. `isNamed` says that a header calls them so.
 */
export function gridOfTriples(numbers: Float64Array, isNamed: boolean): StoredRaster | undefined {
  const points = numbers.length / 3;
  const sparsest = points >= FEW_POINTS ? SPARSEST : isNamed ? 1.5 : 1;
  const [across, up] = [0, 1].map((axis) => stepsOf(numbers, axis));
  if (!across || !up || across.count * up.count > sparsest * points) return undefined;
  const [width, height] = [across.count, up.count];
  const [values, isTaken] = [cellValues(width * height).fill(NaN), new Uint8Array(width * height)];
  for (let at = 0; at < numbers.length; at += 3) {
    const row = height - 1 - Math.round((numbers[at + 1] - up.first) / up.step);
    const cell = row * width + Math.round((numbers[at] - across.first) / across.step);
    if (isTaken[cell]++) return undefined;
    values[cell] = numbers[at + 2];
  }
  const [x0, y0] = [across.first - across.step / 2, up.first + (height - 0.5) * up.step];
  return {
    width,
    height,
    bands: 1,
    placement: { x0, y0, ux: across.step, uy: 0, vx: 0, vy: -up.step },
    read(_band, [, top, , bottom], put) {
      for (let row = top; row < bottom; row++) put(row, 0, values.subarray(row * width, (row + 1) * width));
    },
  };
}

function stepsOf(numbers: Float64Array, axis: number): Steps | undefined {
  const found = new Set<number>();
  for (let at = axis; at < numbers.length; at += 3)
    if (numbers[at] !== numbers[at - 3] && found.add(numbers[at]).size > MAX_SIDE) return undefined;
  const places = Float64Array.from(found).sort();
  const [first, last] = [places[0], places[places.length - 1]];
  if (!(first < last)) return undefined;
  const least = places.reduce((gap, place, i) => (i > 0 ? Math.min(gap, place - places[i - 1]) : gap), Infinity);
  // Gap by gap, since the error of a rounded step would add up.
  const count = places.reduce((sum, place, i) => (i > 0 ? sum + Math.round((place - places[i - 1]) / least) : 1), 0);
  const step = (last - first) / (count - 1);
  const fits = (place: number): boolean =>
    Math.abs((place - first) / step - Math.round((place - first) / step)) < TOLERANCE;
  return places.every(fits) ? { first, step, count } : undefined;
}
