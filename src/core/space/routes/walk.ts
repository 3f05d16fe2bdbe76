// Follows a way from the centre of one cell to the next.
import { RIM, shortest, straightDistance } from "../../geo/crs/metric.js";
import type { Position } from "../../geo/place.js";
import type { SpaceQueries } from "../base/queries.js";
import type { RangeImpl } from "../range.js";
import type { Spot } from "../index/slots.js";

/** A way over a grid or a plane, and how far someone has come. It is plain data, and nothing changes it. */
export interface Walk {
  /** The x and y, in turn, of the centres of cells and then, on a plane, of the goal. */
  readonly points: readonly number[];
  readonly next: number;
  /** What it has covered beyond where it stands, so that a slow walker on a grid keeps its speed. */
  readonly spare: number;
  /** On a grid: it goes as `moveTowards` does, and not from centre to centre. */
  readonly isStraight?: boolean;
}

export function walkThrough(positions: Position[]): Walk {
  const points = [];
  for (const position of positions) points.push(position[0], position[1]);
  return { points, next: 0, spare: 0 };
}

/** Leaves the farthest place that it can get to in `to`. Undefined where something is in the way. */
export function walkOn(
  space: SpaceQueries,
  slot: number,
  walk: Walk,
  distance: number,
  moves: RangeImpl | undefined,
  to: Spot,
): Walk | undefined {
  const { points } = walk;
  const { cellGeometry } = space;
  let x = space.x(slot);
  let y = space.y(slot);
  let next = walk.next;
  let spare = walk.spare + distance;
  const accepts = (u: number, v: number): boolean => {
    space.aimAtPoint(u, v, to);
    return space.admits(to) && space.takes(slot, to.cell, moves);
  };
  // What it has saved up never takes it beyond its range. A first step that is too long is the caller's to refuse.
  const isHeldBack = (): boolean => moves !== undefined && next > walk.next && !space.reaches(slot, moves, to);
  let blocked = false;
  for (; next < points.length; next += 2) {
    const u = points[next];
    const v = points[next + 1];
    const length = straightDistance(cellGeometry.metric, x, y, u, v);
    if (length > spare * RIM) {
      if (!space.exact) break;
      const share = spare / length;
      const between: Position = [
        x + share * shortest(u - x, cellGeometry.metric.periodX),
        y + share * shortest(v - y, cellGeometry.metric.periodY),
      ];
      // The line between two centres may touch a closed corner, where nobody can stand.
      if (!accepts(...between)) blocked = space.admits(to);
      else if (isHeldBack()) spare = Math.min(spare, distance);
      else [[x, y], spare] = [between, 0];
      break;
    }
    if ((blocked = !accepts(u, v))) break;
    if (isHeldBack()) {
      spare = Math.min(spare, length);
      break;
    }
    x = u;
    y = v;
    spare = Math.max(0, spare - length);
  }
  space.aimAtPoint(x, y, to);
  return blocked ? undefined : { points, next, spare: next < points.length ? spare : 0 };
}
