// The square cells that a segment passes through or a polygon covers, row by row. Points are in columns and rows.
import { eachSegmentOf, type Path } from "../geometry/parts.js";
import type { CellGeometry, RunVisitor } from "./cell-geometry.js";

function inRow(width: number, row: number, first: number, last: number, visit: RunVisitor): void {
  if (first <= last && last >= 0 && first < width)
    visit(row * width + Math.max(0, first), row * width + Math.min(width, last + 1));
}

export function trace({ width, height }: CellGeometry, from: number[], to: number[], visit: RunVisitor): void {
  const [[u0, v0], [u1, v1]] = from[1] <= to[1] ? [from, to] : [to, from];
  const uAt = (v: number): number => u0 + ((u1 - u0) * (v - v0)) / (v1 - v0);
  // A line that only reaches the edge of a cell, or its corner, does not pass through it.
  const last = (low: number, high: number): number => Math.max(Math.floor(low), Math.ceil(high) - 1);
  for (let row = Math.max(0, Math.floor(v0)); row <= last(v0, v1) && row < height; row++) {
    const [a, b] = [row > v0 ? uAt(row) : u0, row + 1 < v1 ? uAt(row + 1) : u1];
    inRow(width, row, Math.floor(Math.min(a, b)), last(Math.min(a, b), Math.max(a, b)), visit);
  }
}

/** A centre on a border is inside, as for `containing`. */
export function scan({ width, height }: CellGeometry, rings: Path[], visit: RunVisitor): void {
  const crossings = new Map<number, number[]>();
  const run = (row: number, west: number, east: number): void =>
    inRow(width, row, Math.ceil(west - 0.5), Math.floor(east - 0.5), visit);
  eachSegmentOf(rings, (from, to) => {
    const { 0: u0, 1: v0 } = from[1] <= to[1] ? from : to;
    const { 0: u1, 1: v1 } = from[1] <= to[1] ? to : from;
    for (let row = Math.max(0, Math.ceil(v0 - 0.5)); row + 0.5 <= v1 && row < height; row++) {
      if (row + 0.5 === v1) run(row, v0 === v1 ? Math.min(u0, u1) : u1, v0 === v1 ? Math.max(u0, u1) : u1);
      else
        (crossings.get(row) ?? crossings.set(row, []).get(row)!).push(u0 + ((u1 - u0) * (row + 0.5 - v0)) / (v1 - v0));
    }
  });
  for (const [row, us] of crossings) {
    us.sort((a, b) => a - b);
    for (let i = 1; i < us.length; i += 2) run(row, us[i - 1], us[i]);
  }
}
