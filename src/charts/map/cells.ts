// What the drawing of a space says about its cells, in the forms that maps ask for.
import type { CellGeometry } from "../../core/geo/cells/cell-geometry.js";
import type { LatticeGeometry } from "../../core/geo/cells/lattice-geometry.js";
import { drawingOf, type TileDrawing } from "../../core/space/drawing.js";

/** Whether they are rectangles in rows and columns, which a picture can show pixel for pixel. */
export function arePixels(cellGeometry: CellGeometry): cellGeometry is LatticeGeometry {
  const { tiles, nodes } = drawingOf(cellGeometry);
  return !tiles && !nodes;
}

/** Whether they are nodes with no area. */
export function areDiscs(cellGeometry: CellGeometry): boolean {
  const { nodes } = drawingOf(cellGeometry);
  return nodes !== undefined && !nodes.polygons;
}

/** From west to east. */
export function tileWidth({ outline }: TileDrawing): number {
  const xs = outline.map(([x]) => x);
  return Math.max(...xs) - Math.min(...xs);
}
