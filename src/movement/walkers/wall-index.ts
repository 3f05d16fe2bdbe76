// The segments of all walls, in a grid that tells which are near a point or in the way of a line.
import type { Position } from "biotope";
import { boxOf } from "./frame.js";
import { isEastOf, ringOf, type Segment } from "./segment.js";

const { ceil, floor, max, min, sqrt } = Math;

/** In metres: what rounding may take from the gap between a body and a wall. */
export const ROUNDING = 1e-7;

const NONE: readonly Segment[] = [];

/** Nothing changes it: other walls have another index. */
export class WallIndex {
  private readonly west: number;
  private readonly south: number;
  private readonly side: number;
  private readonly columns: number;
  private readonly rows: number;
  private readonly cells: (Segment[] | undefined)[];
  private readonly hasPolygons: boolean;
  /** Lines that are tried one after another mostly end at the same wall. */
  private lastInTheWay: Segment;

  /** `contains` tells where the plane has ground. Its borders are among the segments, as are those `added` since the start. */
  constructor(
    readonly segments: readonly Segment[],
    readonly contains: (x: number, y: number) => boolean,
    readonly added: readonly Segment[],
  ) {
    const [west, south, east, north] = boxOf(segments.flatMap(({ from, to }) => [from, to]));
    this.west = west;
    this.south = south;
    this.side = max(0.5, sqrt(((east - west) * (north - south)) / (1024 + 4 * segments.length)));
    this.columns = floor((east - west) / this.side) + 1;
    this.rows = floor((north - south) / this.side) + 1;
    this.cells = Array.from({ length: this.columns * this.rows });
    this.hasPolygons = segments.some(({ polygon }) => polygon >= 0);
    this.lastInTheWay = segments[0];
    for (const segment of segments) {
      const { x, y, dx, dy } = segment;
      for (let row = this.rowOf(min(y, y + dy) - ROUNDING); row <= this.rowOf(max(y, y + dy) + ROUNDING); row++) {
        const last = this.columnOfLine(x, y, dx, dy, ROUNDING, row, 1);
        for (let column = this.columnOfLine(x, y, dx, dy, ROUNDING, row, -1); column <= last; column++)
          (this.cells[row * this.columns + column] ??= []).push(segment);
      }
    }
  }

  private columnOf(x: number): number {
    return max(0, min(this.columns - 1, (x - this.west) / this.side)) | 0;
  }

  private rowOf(y: number): number {
    return max(0, min(this.rows - 1, (y - this.south) / this.side)) | 0;
  }

  /** The last column of a row, to the west for a `side` of -1 and to the east for 1, that a wide line touches. */
  private columnOfLine(
    x: number,
    y: number,
    dx: number,
    dy: number,
    radius: number,
    row: number,
    side: number,
  ): number {
    const edge = dx * dy * side > 0 ? (row + 1) * this.side + radius : row * this.side - radius;
    const share = dy === 0 ? +(dx * side > 0) : max(0, min(1, (this.south + edge - y) / dy));
    return this.columnOf(x + share * dx + side * radius);
  }

  /** The segments within `reach` of a point, in an order that does not depend on what was asked before. */
  near(x: number, y: number, reach: number): readonly Segment[] {
    let found: Segment[] | undefined;
    const firstColumn = this.columnOf(x - reach);
    const lastColumn = this.columnOf(x + reach);
    for (let row = this.rowOf(y - reach), lastRow = this.rowOf(y + reach); row <= lastRow; row++)
      for (let column = firstColumn; column <= lastColumn; column++) {
        const cell = this.cells[row * this.columns + column];
        if (cell === undefined) continue;
        for (const it of cell) if (it.distance(x, y) < reach && !found?.includes(it)) (found ??= []).push(it);
      }
    return found ?? NONE;
  }

  /** Whether a disc can go straight from one point to another; with a radius of 0, whether one sees the other. */
  isClear(x: number, y: number, toX: number, toY: number, radius: number): boolean {
    const dx = toX - x;
    const dy = toY - y;
    const tight = radius - ROUNDING;
    const first = this.lastInTheWay;
    if (tight > 0 ? first.stops(x, y, dx, dy, tight) : first.crosses(x, y, dx, dy)) return false;
    // From the start on, since most lines that fail do so early.
    const north = dy < 0 ? -1 : 1;
    const east = dx < 0 ? -1 : 1;
    const endRow = this.rowOf(toY + north * radius) + north;
    for (let row = this.rowOf(y - north * radius); row !== endRow; row += north) {
      const end = this.columnOfLine(x, y, dx, dy, radius, row, east);
      for (
        let column = this.columnOfLine(x, y, dx, dy, radius, row, -east);
        (end - column) * east >= 0;
        column += east
      ) {
        const cell = this.cells[row * this.columns + column];
        if (cell === undefined) continue;
        for (const it of cell)
          if (tight > 0 ? it.stops(x, y, dx, dy, tight) : it.crosses(x, y, dx, dy)) {
            this.lastInTheWay = it;
            return false;
          }
      }
    }
    return true;
  }

  /** A point on a wall's very edge is not. */
  isInsideWall(x: number, y: number): boolean {
    if (!this.hasPolygons) return false;
    const start = this.rowOf(y) * this.columns;
    const crossed = new Set<Segment>();
    for (let column = this.columnOf(x); column < this.columns; column++)
      for (const it of this.cells[start + column] ?? NONE) if (it.polygon >= 0 && isEastOf(it, x, y)) crossed.add(it);
    const around = new Set<number>();
    for (const { polygon } of crossed) if (!around.delete(polygon)) around.add(polygon);
    return around.size > 0 && this.near(x, y, ROUNDING).length === 0;
  }

  fits(x: number, y: number, radius: number): boolean {
    return this.near(x, y, radius - ROUNDING).length === 0 && !this.isInsideWall(x, y) && this.contains(x, y);
  }

  /** About the nearest point, within `reach`, where a disc fits and that none of the walls of `sight` hides. */
  roomNear(x: number, y: number, radius: number, reach: number, sight: WallIndex = this): Position | undefined {
    if (this.fits(x, y, radius)) return [x, y];
    const step = radius / 8;
    for (let far = step; far <= reach; far += max(step, far / 16))
      for (const spot of ringOf(x, y, far, min(16, ceil(far / step))))
        if (this.fits(...spot, radius) && sight.isClear(x, y, ...spot, 0)) return spot;
    return undefined;
  }
}
