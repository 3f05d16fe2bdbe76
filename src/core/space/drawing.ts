// How a space looks, as data for a map to draw.
import type { CellGeometry } from "../geo/cells/cell-geometry.js";
import type { ShapeIndex } from "../geo/geometry/shape-index.js";
import type { Position } from "../geo/place.js";

/** Without `nodes`, the cells must be a `LatticeGeometry`: pixels, or else `tiles`. */
export interface SpaceDrawing {
  /** False where the positions of cells mean nothing, and a map may lay them out anew. */
  readonly hasPositions: boolean;
  /** Where in a cell an agent is. */
  readonly agents: "at centres" | "anywhere" | "along edges";
  readonly tiles?: TileDrawing;
  readonly nodes?: NodeDrawing;
}

/** Cells of one shape, in the rows and columns of their geometry's layout. */
export interface TileDrawing {
  /** A cell's corners, as offsets from its centre, clockwise from the north. */
  readonly outline: readonly Position[];
  /** How many rows on the cell straight north is. */
  readonly rowsApart: number;
}

/** Cells that are points or polygons, and the edges between them. */
export interface NodeDrawing {
  readonly xs: Float64Array;
  readonly ys: Float64Array;
  /** Shape n is cell n. */
  readonly polygons?: ShapeIndex;
  /** `version` changes whenever an edge does. Edge n leads from `target[2n + 1]` to `target[2n]`. */
  readonly graph: {
    readonly size: number;
    readonly edges: number;
    readonly version: number;
    readonly target: Int32Array;
  };
  stateOf(edge: number): "open" | "one way" | "closed";
}

const PIXELS: SpaceDrawing = { hasPositions: true, agents: "at centres" };

const drawings = new WeakMap<CellGeometry, SpaceDrawing>();

/** By the cells, which a space shares with its rasters, since a raster can be drawn alone. */
export function drawingOf(cellGeometry: CellGeometry): SpaceDrawing {
  return drawings.get(cellGeometry) ?? PIXELS;
}

export function setDrawing(cellGeometry: CellGeometry, drawing: SpaceDrawing): void {
  drawings.set(cellGeometry, drawing);
}
