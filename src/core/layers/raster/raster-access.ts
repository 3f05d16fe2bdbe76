import type { Cell } from "../../geo/place.js";
import type { Spans, CellSpan } from "../../space/tiling/tile-partition.js";
import type { CellValues } from "./values.js";

/** What a raster on the space asks of a `tiled()` model. */
export interface CellTiles {
  /** Gives `part` each tile's cells, and lists its results. With `code`, the user's that it calls, it rewrites them. */
  overCells<T>(raster: CellValues, part: (cells: Spans) => T, code?: object): T[];
}

/** On several workers, each has only some of the cells. The keeper fetches the others, or refuses what needs them. */
export interface Keeper {
  /** The cells that may be read without asking, and written once it `isWritten`. A change needs a `refresh`. */
  readonly open: CellSpan;
  readonly isWritten: boolean;
  /** With no cell: all of them. */
  reads(cell?: Cell): void;
  readsAround(x: number, y: number, radius: number): void;
  writes(cell?: Cell): void;
  /** Each cell is given a value that depends on its own alone. These are the cells that this worker must do. */
  updates(): Spans;
  /** Every cell is given a value that depends on none from before. */
  replaces(): void;
}
