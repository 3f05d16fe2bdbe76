import type { CellGeometry } from "../geo/cells/cell-geometry.js";

/** How agents get about on a space of square cells, which its layers keep to. */
export interface Topology {
  readonly adjacency: 4 | 8;
  readonly isPlane: boolean;
}

/** By the space's frame, which its layers share. */
export const topologyOf = new WeakMap<CellGeometry, Topology>();
