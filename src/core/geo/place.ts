// Positions, cells and boxes, and how messages show them.
import { mustBe } from "../util/errors.js";

/** In the coordinates of the space or data set: in most CRSs, east and then north. */
export type Position = readonly [x: number, y: number];
/** A cell's index in its space: a plain integer, so a cell costs no object. */
export type Cell = number;
/** A cell, a position, an agent or a query's hit. */
export type Place = Cell | readonly number[] | { readonly position: Position };
/** West, south, east, north. */
export type Box = [number, number, number, number];

export interface HasCells {
  positionOf(cell: Cell): Position;
}

/** An agent's position as a plain list, which is quicker to make than the read-only one that users get. */
const COORDINATES: unique symbol = Symbol.for("biotope.coordinates");

export function toPosition(place: Place, cells: HasCells | undefined): Position {
  if (typeof place === "number") {
    if (cells) return cells.positionOf(place);
    throw mustBe("Where there are no cells, a place", "a position [x, y], an agent or a query's hit", place);
  }
  const holder = place as { [COORDINATES]?: Position; position?: Position } | undefined;
  const position = holder?.[COORDINATES] ?? holder?.position ?? (place as Position);
  if (!Number.isFinite(position?.[0]) || !Number.isFinite(position[1]))
    throw mustBe("A place", "a cell, a position [x, y] of finite numbers, an agent or a query's hit", place);
  return position;
}

/** `f(x, y)` for `f([x, y])` would otherwise take x for a cell. */
export function refuseTwoNumbers(verb: string): never {
  throw new TypeError(`${verb}() was given a number too many. Write a position in brackets, as [x, y].`);
}

export function showPosition(x: number, y: number): string {
  return `(${+x.toPrecision(9)}, ${+y.toPrecision(9)})`;
}

export function showBox([west, south, east, north]: Box): string {
  return `${showPosition(west, south)} to ${showPosition(east, north)}`;
}

export function emptyBox(): Box {
  return [Infinity, Infinity, -Infinity, -Infinity];
}

/** A point that a CRS could not project is NaN, and leaves the box as it is. */
export function stretch(box: Box, x: number, y: number): void {
  if (x < box[0]) box[0] = x;
  if (y < box[1]) box[1] = y;
  if (x > box[2]) box[2] = x;
  if (y > box[3]) box[3] = y;
}

export function overlap(a: Box, b: Box): boolean {
  return a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
}
