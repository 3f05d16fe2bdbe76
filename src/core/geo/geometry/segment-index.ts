// Straight segments, indexed. A point is a segment of no length.
import Flatbush from "flatbush";
import { hypot } from "../../util/portable/math.js";
import { type Metric, shortest } from "../crs/metric.js";

export interface Closest {
  readonly segment: number;
  /** How far along it the point is, from 0 to 1. */
  readonly share: number;
  readonly distance: number;
}

export class SegmentIndex {
  readonly index: Flatbush;

  /** `ends` has x0, y0, x1, y1 for each, and at least one. */
  constructor(
    readonly ends: ArrayLike<number>,
    private readonly metric: Metric,
  ) {
    this.index = new Flatbush(ends.length / 4);
    for (let at = 0; at < ends.length; at += 4) {
      const [x0, y0, y1] = [ends[at], ends[at + 1], ends[at + 3]];
      const x1 = x0 + shortest(ends[at + 2] - x0, metric.periodX);
      this.index.add(Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1));
    }
    this.index.finish();
  }

  /** At least those within `radius` of a point, in no order, and perhaps twice. */
  near(x: number, y: number, radius: number): number[] {
    const [east, north] = this.metric.reach(x, y, radius);
    const { index, metric } = this;
    let found = index.search(x - east, y - north, x + east, y + north);
    for (const turn of metric.periodX < Infinity ? [-metric.periodX, metric.periodX] : [])
      if (x + turn + east >= index.minX && x + turn - east <= index.maxX)
        found = found.concat(index.search(x + turn - east, y - north, x + turn + east, y + north));
    return found;
  }

  /** Those whose boxes touch a segment's. */
  around(segment: number): number[] {
    const [x0, y0, x1, y1] = [0, 1, 2, 3].map((i) => this.ends[4 * segment + i]);
    return this.index.search(Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1));
  }

  closestOn(segment: number, x: number, y: number): Closest {
    const { ends, metric } = this;
    metric.offset(x, y, ends[4 * segment], ends[4 * segment + 1]);
    const { dx, dy } = metric;
    metric.offset(x, y, ends[4 * segment + 2], ends[4 * segment + 3]);
    const [alongX, alongY] = [metric.dx - dx, metric.dy - dy];
    const share = Math.min(1, Math.max(0, -(dx * alongX + dy * alongY) / (alongX * alongX + alongY * alongY) || 0));
    return { segment, share, distance: hypot(dx + share * alongX, dy + share * alongY) };
  }

  /** Of two as near, the one of lower rank: by default, the first. */
  closest(x: number, y: number, among?: readonly number[], rankOf = (segment: number): number => segment): Closest {
    let best = this.closestOn(among?.[0] ?? this.index.neighbors(x, y, 1)[0], x, y);
    // The index compares coordinates, not metres.
    for (const segment of among ?? this.near(x, y, best.distance * 1.01)) {
      const other = this.closestOn(segment, x, y);
      if (
        other.distance < best.distance ||
        (other.distance === best.distance && rankOf(segment) < rankOf(best.segment))
      )
        best = other;
    }
    return best;
  }

  /** The shares of the way along two segments at which they cross or touch, unless they are parallel. */
  crossing(first: number, second: number): [number, number] | undefined {
    const { ends } = this;
    const [a, b] = [4 * first, 4 * second];
    const [ax, ay, bx, by] = [
      ends[a + 2] - ends[a],
      ends[a + 3] - ends[a + 1],
      ends[b + 2] - ends[b],
      ends[b + 3] - ends[b + 1],
    ];
    const [dx, dy, cross] = [ends[b] - ends[a], ends[b + 1] - ends[a + 1], ax * by - ay * bx];
    const [s, t] = [(dx * by - dy * bx) / cross, (dx * ay - dy * ax) / cross];
    return s >= 0 && s <= 1 && t >= 0 && t <= 1 ? [s, t] : undefined;
  }
}
