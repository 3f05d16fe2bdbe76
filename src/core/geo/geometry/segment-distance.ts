// Measures from one point to many segments. Its answers are left in fields, so that it makes no objects.
import type { Metric } from "../crs/metric.js";

export class SegmentDistance {
  /** The nearest point of the last segment. */
  x = 0;
  y = 0;
  // The scale at the point: east = alongX·x + skew·y, and north = alongY·y.
  alongX = 1;
  skew = 0;
  alongY = 1;
  private fromX = 0;
  private fromY = 0;

  constructor(readonly metric: Metric) {}

  standAt(x: number, y: number): this {
    const { metric } = this;
    // Too short to wrap or bend, and a power of two, so that a flat scale comes out exactly.
    const step = 2 ** -12;
    metric.offset(x, y, x + step, y);
    this.alongX = metric.dx / (x + step - x);
    metric.offset(x, y - step, x, y + step);
    this.skew = metric.dx / (y + step - (y - step));
    this.alongY = metric.dy / (y + step - (y - step));
    this.fromX = x;
    this.fromY = y;
    return this;
  }

  isLike(other: SegmentDistance): boolean {
    return this.alongX === other.alongX && this.skew === other.skew && this.alongY === other.alongY;
  }

  /** The ground that a unit square of coordinates covers here. */
  get area(): number {
    return this.alongX * this.alongY;
  }

  /** The distance to a segment. The metric is left with the offset to its nearest point. */
  to(x0: number, y0: number, x1: number, y1: number): number {
    const { metric, fromX, fromY, alongX, skew, alongY } = this;
    let share = 0;
    if (x0 !== x1 || y0 !== y1) {
      const east = alongX * (x1 - x0) + skew * (y1 - y0);
      const north = alongY * (y1 - y0);
      const x = nearestRepeat(fromX, (x0 + x1) / 2, metric.periodX) - x0;
      const y = nearestRepeat(fromY, (y0 + y1) / 2, metric.periodY) - y0;
      share = ((alongX * x + skew * y) * east + alongY * y * north) / (east * east + north * north);
    }
    this.x = share >= 1 ? x1 : share > 0 ? x0 + (x1 - x0) * share : x0;
    this.y = share >= 1 ? y1 : share > 0 ? y0 + (y1 - y0) * share : y0;
    metric.offset(fromX, fromY, this.x, this.y);
    return Math.sqrt(metric.dx * metric.dx + metric.dy * metric.dy);
  }
}

/** Of a coordinate's repeats on a globe or a wrapped space, the nearest to another. */
export function nearestRepeat(value: number, to: number, period: number): number {
  return Math.abs(to - value) * 2 > period ? value + period * Math.round((to - value) / period) : value;
}

/** How many pieces a segment needs for the ruler, which sees one repeat of each, to find its nearest point. */
export function cutsOf(from: number[], to: number[], { periodX, periodY }: Metric): number {
  return Math.ceil(8 * Math.max(Math.abs(to[0] - from[0]) / periodX, Math.abs(to[1] - from[1]) / periodY)) || 1;
}

/** Visits a segment as `cuts` equal ones. */
export function eachCut(
  from: number[],
  to: number[],
  cuts: number,
  visit: (x0: number, y0: number, x1: number, y1: number) => void,
): void {
  for (let i = 1, x = from[0], y = from[1]; i <= cuts; i++) {
    const nextX = i === cuts ? to[0] : from[0] + ((to[0] - from[0]) * i) / cuts;
    const nextY = i === cuts ? to[1] : from[1] + ((to[1] - from[1]) * i) / cuts;
    visit(x, y, nextX, nextY);
    x = nextX;
    y = nextY;
  }
}
