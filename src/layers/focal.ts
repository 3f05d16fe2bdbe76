import type { Stats } from "../base/stats.js";
import type { Frame } from "../geo/frame.js";
import { RIM } from "../geo/metric.js";
import type { Reach } from "../space/range.js";
import { eachRun } from "./runs.js";

export const STATISTICS = ["count", "sum", "min", "max", "mean"] as const;

/** The part of a range that lies in one row: that row's first cell, and the first and last offsets of its columns. */
type Span = [start: number, low: number, high: number];
type Fold = "count" | "sum" | "min" | "max";

/** A statistic of the cells with data in a range round each cell. The cost follows the range's height, not its area. */
export function focal(frame: Frame, values: Float64Array, statistic: keyof Stats, range: Reach): Float64Array {
  if (!range.plain || range.shape === "hops")
    throw new Error(
      `focal() takes a plain moore(n), vonNeumann(n) or circle(r). To leave cells out, mask() the raster first.`,
    );
  const result = new Float64Array(frame.size);
  const fold = statistic === "mean" ? "sum" : statistic;
  const slider = new Slider(frame, values);
  const counts = new Float64Array(frame.width);
  eachRun(frame, (row, first, end, x, y) => {
    const spans = spansOf(frame, range, row, x, y);
    const start = row * frame.width + first;
    const run = result.subarray(start, start + end - first);
    slider.slide(fold, spans, first, run);
    if (statistic === "mean") slider.slide("count", spans, first, counts.subarray(0, run.length));
    for (let i = 0; i < run.length; i++)
      if (values[start + i] !== values[start + i]) run[i] = NaN;
      else if (statistic === "mean") run[i] /= counts[i];
  });
  return result;
}

function spansOf(frame: Frame, { shape, radius }: Reach, row: number, x: number, y: number): Span[] {
  const { ux, uy, vx, vy } = frame.layout;
  const reach = shape === "circle" ? frame.reach(x, y, radius) : [radius, radius];
  // A range that comes round to meet itself still holds each cell once.
  const offsets = (most: number, length: number, wraps: boolean): number[] =>
    [wraps ? (length - 1) >> 1 : length - 1, wraps ? length >> 1 : length - 1].map((it) =>
      Math.min(it, Math.floor(most)),
    );
  const [left, right] = offsets(reach[0], frame.width, frame.wrapsX);
  const [down, up] = offsets(reach[1], frame.height, frame.wrap);
  const holds = (i: number, j: number): boolean => {
    if (shape !== "circle") return shape === "moore" || Math.abs(i) + Math.abs(j) <= radius;
    frame.metric.offset(x, y, x + ux * i + vx * j, y + uy * i + vy * j);
    return frame.metric.dx ** 2 + frame.metric.dy ** 2 <= (radius * RIM) ** 2;
  };
  const spans: Span[] = [];
  for (let j = -down; j <= up; j++) {
    const start = frame.cellIn(0, row + j);
    if (start < 0) continue;
    let [low, high] = [-left, right];
    while (low <= high && !holds(low, j)) low++;
    while (low < high && !holds(high, j)) high--;
    if (low <= high) spans.push([start, low, high]);
  }
  return spans;
}

/**
 * Folds a window as it slides along a row, in the same time for any width (van Herk's method): cut into blocks of that
 * width, a window is the end of one block and the start of the next. No value is subtracted, so none is lost to rounding.
 */
class Slider {
  private readonly line: Float64Array;
  private readonly tails: Float64Array;

  constructor(
    private readonly frame: Frame,
    private readonly values: Float64Array,
  ) {
    this.line = new Float64Array(3 * frame.width);
    this.tails = new Float64Array(3 * frame.width);
  }

  slide(fold: Fold, spans: Span[], first: number, into: Float64Array): void {
    const { line, tails, frame, values } = this;
    const [adds, counts] = [fold === "sum" || fold === "count", fold === "count"];
    // The greatest is the least of the negated values.
    const sign = fold === "max" ? -1 : 1;
    const none = adds ? 0 : Infinity;
    into.fill(none);
    for (const [start, low, high] of spans) {
      const width = high - low + 1;
      const length = into.length + width - 1;
      for (let i = 0, column = first + low; i < length; i++, column++) {
        const at = column >= 0 && column < frame.width ? column : frame.cellIn(column, 0);
        const value = at < 0 ? NaN : values[start + at];
        line[i] = value !== value ? none : counts ? 1 : sign * value;
      }
      if (width <= 5) {
        for (let i = 0; i < into.length; i++) {
          let folded = into[i];
          for (let j = i; j < i + width; j++) folded = both(adds, folded, line[j]);
          into[i] = folded;
        }
        continue;
      }
      for (let block = 0; block < length; block += width) {
        const end = Math.min(block + width, length);
        for (let i = end - 1, tail = none; i >= block; i--) tails[i] = tail = both(adds, tail, line[i]);
        // A window that is a whole block has no part in the next.
        for (let i = block, head = none; i < end; i++) {
          head = both(adds, head, line[i]);
          const from = i - width + 1;
          if (from >= 0) into[from] = both(adds, into[from], from === block ? head : both(adds, tails[from], head));
        }
      }
    }
    if (sign < 0) for (let i = 0; i < into.length; i++) into[i] = -into[i];
  }
}

function both(adds: boolean, a: number, b: number): number {
  return adds ? a + b : a < b ? a : b;
}
