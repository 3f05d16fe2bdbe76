import type { Spans } from "../../space/tiling/tile-partition.js";
import type { CellValues } from "./values.js";

/** What a raster on the space asks of a `tiled()` model. */
export interface CellTiles {
  /** Gives `part` each tile's cells, and lists its results. With `code`, the user's that it calls, it rewrites them. */
  overCells<T>(raster: CellValues, part: (cells: Spans) => T, code?: object): T[];
}
