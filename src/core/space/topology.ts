// How agents get about on a space, which its rasters keep to.
import type { CellGeometry } from "../geo/cells/cell-geometry.js";
import type { Boundary } from "./boundary.js";

export interface Topology {
  /** For rasters of square cells. */
  readonly adjacency: 4 | 8;
  /** A diagonal step may pass between two closed cells. */
  readonly cutsCorners: boolean;
  readonly boundary: Boundary | undefined;
  /** Agents may also stand in the part of a closed cell that is inside the boundary. */
  readonly usesCutCells: boolean;
}

/** By the cells of a space, which its rasters share. */
export const topologyOf = new WeakMap<CellGeometry, Topology>();
