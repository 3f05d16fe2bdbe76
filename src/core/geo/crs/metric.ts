// Turns coordinates into lengths. Offsets run east along x, and north at right angles to it.
import type { Position } from "../place.js";

/** A length this much over a radius, by rounding, is still on its rim. */
export const RIM = 1 + 1e-9;

export interface Metric {
  /** Set by `offset`, so that it makes no object. */
  readonly dx: number;
  readonly dy: number;
  /** The shortest way from the first point to the second. */
  offset(x0: number, y0: number, x1: number, y1: number): void;
  /** The point at an offset from another: the reverse of `offset`. */
  shifted(x: number, y: number, dx: number, dy: number): Position;
  /** Half the sides of a box, in coordinates, that holds everything within `radius` of the point. */
  reach(x: number, y: number, radius: number): Position;
  /** Where x and y come round to their start; Infinity where they do not. */
  readonly periodX: number;
  readonly periodY: number;
}

export function straightDistance(metric: Metric, x0: number, y0: number, x1: number, y1: number): number {
  metric.offset(x0, y0, x1, y1);
  return Math.sqrt(metric.dx * metric.dx + metric.dy * metric.dy);
}

/** The difference, or the shorter one the other way round. */
export function shortest(difference: number, period: number): number {
  return Math.abs(difference) * 2 > period ? difference - period * Math.round(difference / period) : difference;
}

/** For coordinates that are not on a map. */
export class FlatMetric implements Metric {
  dx = 0;
  dy = 0;

  constructor(
    readonly periodX = Infinity,
    readonly periodY = Infinity,
  ) {}

  offset(x0: number, y0: number, x1: number, y1: number): void {
    this.dx = shortest(x1 - x0, this.periodX);
    this.dy = shortest(y1 - y0, this.periodY);
  }

  shifted(x: number, y: number, dx: number, dy: number): Position {
    return [x + dx, y + dy];
  }

  reach(_x: number, _y: number, radius: number): Position {
    return [radius * RIM, radius * RIM];
  }
}
