import type { ColumnTable } from "arquero";
import type { Stats } from "../base/stats.js";
import type { Crs } from "../geo/crs.js";
import type { Cell, Place, Position } from "../geo/place.js";
import type { Range } from "../space/range.js";
import type { Vector } from "./vector-types.js";

/** A number for each cell. Values are in real units (a file's scale and offset applied); no-data reads as NaN. */
export interface Raster {
  readonly width: number;
  readonly height: number;
  readonly crs: Crs | undefined;
  /** West, south, east and north, in its CRS. */
  readonly extent: readonly [number, number, number, number];
  /** The width and height of its middle cell: ground metres on a map. */
  readonly cellSize: Position;
  /** Throws outside. */
  cellAt(place: Place): Cell;
  /** The cell's centre. */
  positionOf(cell: Cell): Position;
  get(cell: Cell): number;
  set(cell: Cell, value: number): void;
  /** NaN outside the raster. */
  at(place: Place): number;
  /** Rewrites every cell that has data. Meanwhile `get` reads the values from before, as a cellular automaton needs. */
  update(next: (value: number, cell: Cell) => number): void;
  stats(): Stats;
  /** Cells with data whose centres are within `radius`, nearest first. -1 lifts the radius or the limit. */
  explore(from: Place, radius?: number, limit?: number, where?: (value: number) => boolean): RasterHit[];
  /** Adds to the cell at a place, and returns its new value. */
  increase(place: Place, amount: number): number;
  /** Takes from the cell at a place, stopping at 0, and returns what was taken. */
  reduce(place: Place, amount: number): number;
}

export interface RasterHit {
  cell: Cell;
  position: Position;
  value: number;
  distance: number;
}
