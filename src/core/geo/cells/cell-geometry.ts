import { mustBe } from "../../util/errors.js";
import { hypot } from "../../util/portable/math.js";
import { type Crs, crsOf } from "../crs/crs.js";
import { metricOf } from "../crs/ground-metric.js";
import { type Metric, straightDistance } from "../crs/metric.js";
import { type Box, type Cell, emptyBox, type Position, stretch } from "../place.js";
import type { Projection } from "../crs/projection.js";

/** Far above any raster that fits in memory beside a model, and below what an integer index can count. */
const MAX_CELLS = 1_000_000_000;

/** Where cells lie: x = x0 + ux·u + vx·v, and likewise y, at u columns and v rows from the first cell's corner. */
export interface CellLayout {
  readonly width: number;
  readonly height: number;
  readonly x0: number;
  readonly y0: number;
  readonly ux: number;
  readonly uy: number;
  readonly vx: number;
  readonly vy: number;
  readonly projection: Projection | undefined;
  /** The cells were given by their number alone, and lie nowhere in particular. */
  readonly plain: boolean;
}

/** Cells of side 1 that are not on a map. */
export function plainLayout(width: number, height: number, corner: number): CellLayout {
  return { width, height, x0: corner, y0: corner, ux: 1, uy: 0, vx: 0, vy: 1, projection: undefined, plain: true };
}

export function checkSize(width: number, height: number): void {
  if (width * height > MAX_CELLS)
    throw new Error(`${width} × ${height} cells are more than the limit of ${MAX_CELLS}. Use fewer, larger cells.`);
}

/** `value` brought into [0, period). */
function wrapped(value: number, period: number): number {
  if (value >= 0 && value < period) return value;
  const rest = value - period * Math.floor(value / period);
  return rest >= 0 && rest < period ? rest : 0;
}

/** The cells of a raster or a space. Cell 0 is at the lower left, and cells count along the rows. */
export class CellGeometry {
  readonly layout: CellLayout;
  readonly width: number;
  readonly height: number;
  readonly size: number;
  readonly projection: Projection | undefined;
  readonly crs: Crs | undefined;
  readonly metric: Metric;
  readonly box: Box;
  readonly rotated: boolean;
  /** Columns come round to their start: on a wrapped space, and on a map of the whole globe. */
  readonly wrapsX: boolean;
  /**
   * False for hexagons and a network's nodes, which are not in rows and columns. They have only `size`, `box`, the CRS,
   * `cellAt`, the centres, `distance`, `sides` and `eachCellNear`.
   */
  readonly square: boolean = true;

  constructor(
    layout: CellLayout,
    readonly wrap = false,
    /** A grid that is not on a map counts a diagonal step as 1. */
    readonly chebyshev = false,
  ) {
    const { width, height, x0, y0, ux, uy, vx, vy, projection, plain } = layout;
    // Spelled out, so that all layouts have one hidden class.
    this.layout = { width, height, x0, y0, ux, uy, vx, vy, projection, plain };
    this.width = width;
    this.height = height;
    this.size = width * height;
    this.projection = projection;
    this.crs = crsOf(projection, this);
    this.rotated = uy !== 0 || vx !== 0;
    if (wrap && this.rotated) throw new Error("A space on a rotated raster cannot wrap. Leave `wrap` out.");
    this.wrapsX = wrap || (projection?.inDegrees === true && !this.rotated && Math.abs(width * ux - 360) < ux / 100);
    this.metric = wrap ? metricOf(projection, width * ux, height * vy) : metricOf(projection);
    this.box = emptyBox();
    for (const u of [0, width]) for (const v of [0, height]) stretch(this.box, this.x(u, v), this.y(u, v));
  }

  x(u: number, v: number): number {
    const { x0, ux, vx } = this.layout;
    return x0 + ux * u + vx * v;
  }

  y(u: number, v: number): number {
    const { y0, uy, vy } = this.layout;
    return y0 + uy * u + vy * v;
  }

  /** Columns from the corner, with their fraction. */
  u(x: number, y: number): number {
    const { x0, y0, ux, uy, vx, vy } = this.layout;
    return this.rotated ? ((x - x0) * vy - (y - y0) * vx) / (ux * vy - uy * vx) : (x - x0) / ux;
  }

  v(x: number, y: number): number {
    const { x0, y0, ux, uy, vx, vy } = this.layout;
    return this.rotated ? ((y - y0) * ux - (x - x0) * uy) / (ux * vy - uy * vx) : (y - y0) / vy;
  }

  /** `x` as this frame counts it: a longitude may run from -180 or from 0, and a wrapped space repeats. */
  ownX(x: number): number {
    const { box } = this;
    if (x >= box[0] && x < box[2]) return x;
    const period = this.metric.periodX;
    if (period === Infinity || x !== x) return x;
    const west = this.wrapsX ? box[0] : (box[0] + box[2] - period) / 2;
    return west + wrapped(x - west, period);
  }

  ownY(y: number): number {
    const { box } = this;
    if (!this.wrap || (y >= box[1] && y < box[3]) || y !== y) return y;
    return box[1] + wrapped(y - box[1], box[3] - box[1]);
  }

  /** -1 outside. */
  cellAt(x: number, y: number): Cell {
    x = this.ownX(x);
    y = this.ownY(y);
    let u = this.u(x, y);
    let v = this.v(x, y);
    // Rounding can put a point that is just inside on the far edge.
    if (this.wrapsX && u >= this.width) u = this.width - 1;
    if (this.wrap && v >= this.height) v = this.height - 1;
    return u >= 0 && u < this.width && v >= 0 && v < this.height ? (v | 0) * this.width + (u | 0) : -1;
  }

  /** The cell in a column and a row that may lie beyond the edges; -1 where they do not wrap. */
  cellIn(column: number, row: number): Cell {
    const { width, height, wrapsX, wrap } = this;
    if ((!wrapsX && (column < 0 || column >= width)) || (!wrap && (row < 0 || row >= height))) return -1;
    return (wrapped(row, height) * width + wrapped(column, width)) | 0;
  }

  /** The cells beside one, where they are not `square`. */
  neighbours?(cell: Cell): Cell[];

  centreX(cell: Cell): number {
    const row = (cell / this.width) | 0;
    return this.x(cell - row * this.width + 0.5, row + 0.5);
  }

  centreY(cell: Cell): number {
    const row = (cell / this.width) | 0;
    return this.y(cell - row * this.width + 0.5, row + 0.5);
  }

  check(cell: Cell): Cell {
    if ((cell | 0) === cell && cell >= 0 && cell < this.size) return cell;
    throw mustBe("A cell", `a whole number from 0 to ${this.size - 1}`, cell);
  }

  positionOf(cell: Cell): Position {
    return [this.centreX(this.check(cell)), this.centreY(cell)];
  }

  distance(x0: number, y0: number, x1: number, y1: number): number {
    const straight = straightDistance(this.metric, x0, y0, x1, y1);
    return this.chebyshev ? Math.max(Math.abs(this.metric.dx), Math.abs(this.metric.dy)) : straight;
  }

  between(from: Cell, to: Cell): number {
    return this.distance(this.centreX(from), this.centreY(from), this.centreX(to), this.centreY(to));
  }

  /** How many columns and rows, with their fractions, hold everything within `radius` of a point. */
  reach(x: number, y: number, radius: number): Position {
    const reach = this.metric.reach(x, y, radius);
    const east = reach[0];
    const north = reach[1];
    const { ux, uy, vx, vy } = this.layout;
    if (!this.rotated) return [east / ux, north / vy];
    if (east + north === Infinity) return [Infinity, Infinity];
    const area = Math.abs(ux * vy - uy * vx);
    return [(east * Math.abs(vy) + north * Math.abs(vx)) / area, (north * Math.abs(ux) + east * Math.abs(uy)) / area];
  }

  /** The lengths of a cell's sides beside a point. */
  sides(x: number, y: number): Position {
    const { ux, uy, vx, vy } = this.layout;
    // A short piece of each side, since a whole one may wrap right round.
    const along = (dx: number, dy: number): number =>
      64 * straightDistance(this.metric, x, y, x + dx / 64, y + dy / 64);
    return [along(ux, uy), along(vx, vy)];
  }

  /** Visits, once each, the cells in a window of whole columns and rows, which may reach over the edges. */
  eachCell(u0: number, u1: number, v0: number, v1: number, visit: (cell: Cell) => void): void {
    const { width, height } = this;
    const firstColumn = firstIn(u0, u1, width, this.wrapsX);
    const columns = countIn(u0, u1, width, this.wrapsX);
    const firstRow = firstIn(v0, v1, height, this.wrap);
    const rows = countIn(v0, v1, height, this.wrap);
    for (let j = 0, row = firstRow; j < rows; j++, row = row + 1 < height ? row + 1 : 0)
      for (let i = 0, column = firstColumn; i < columns; i++, column = column + 1 < width ? column + 1 : 0)
        visit(row * width + column);
  }

  /** Visits the cells that may hold a point within `radius`. */
  eachCellNear(x: number, y: number, radius: number, visit: (cell: Cell) => void): void {
    x = this.ownX(x);
    const { 0: columns, 1: rows } = this.reach(x, y, radius);
    const u = this.u(x, y);
    const v = this.v(x, y);
    this.eachCell(Math.floor(u - columns), Math.floor(u + columns), Math.floor(v - rows), Math.floor(v + rows), visit);
  }

  hasCellsOf(cellGeometry: CellGeometry): boolean {
    if (!this.square || !cellGeometry.square) return cellGeometry === this;
    const [layout, other] = [this.layout, cellGeometry.layout];
    const slack = 1e-6 * hypot(layout.ux, layout.uy);
    const close = (key: "x0" | "y0" | "ux" | "uy" | "vx" | "vy", times: number): boolean =>
      Math.abs(layout[key] - other[key]) * times <= slack;
    if (layout.width !== other.width || layout.height !== other.height || layout.projection !== other.projection)
      return false;
    const steps = (["ux", "uy", "vx", "vy"] as const).every((key) => close(key, Math.max(this.width, this.height)));
    return steps && close("x0", 1) && close("y0", 1);
  }
}

/** Of the indexes in low..high, on an axis of `length`. */
function firstIn(low: number, high: number, length: number, wraps: boolean): number {
  return (wraps ? (high - low + 1 < length ? wrapped(low, length) : 0) : Math.min(Math.max(low, 0), length)) | 0;
}

function countIn(low: number, high: number, length: number, wraps: boolean): number {
  const count = wraps ? high - low + 1 : Math.min(high, length - 1) - Math.max(low, 0) + 1;
  return Math.min(Math.max(count, 0), length) | 0;
}
