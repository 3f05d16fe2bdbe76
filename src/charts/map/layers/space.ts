// The layers that show the space itself: its closed cells, the outlines of its cells, and its nodes and edges.
import type { CellGeometry } from "../../../core/geo/cells/cell-geometry.js";
import type { Cell } from "../../../core/geo/place.js";
import type { RasterLayer } from "../../../core/layers/raster/raster.js";
import type { BaseSpace } from "../../../core/space/base-space.js";
import { drawingOf, type TileDrawing } from "../../../core/space/drawing.js";
import { ColorScale } from "../../colors/color-scale.js";
import type { MarkLayer } from "../../mark-layer.js";
import type { Scene } from "../../source/scene.js";
import { tileWidth } from "../cells.js";
import { SYMBOLS } from "../key.js";
import type { MapLayer } from "../layer.js";
import { LineSegments, strokes } from "../marks/strokes.js";
import { Picture } from "../pictures/picture.js";
import { withRareCells } from "../pictures/shrink.js";
import type { PlannedLayer } from "../plan.js";
import type { MapView } from "../view.js";
import { edgesLayer } from "./edges.js";
import { emptyNodes } from "./nodes.js";

/** `under` is the raster that they lie on, and `once` shares a layer between the maps of one view. */
export function spaceLayers(
  { cellGeometry, space }: Scene,
  view: MapView,
  under: RasterLayer | undefined,
  members: readonly PlannedLayer["member"][],
  once: (key: string, make: () => MapLayer) => MapLayer,
): MapLayer[] {
  if (!cellGeometry) return [];
  const { tiles, nodes, agents } = drawingOf(cellGeometry);
  const layers: MapLayer[] = [];
  if (space && space.occupancy.open < space.size) layers.push(closedCellsLayer(space, view, under));
  if (tiles) layers.push(once("outlines", () => ({ markLayers: cellOutlines(cellGeometry, tiles, view) })));
  if (nodes && !members.includes(nodes)) layers.push(once("edges", () => edgesLayer(nodes, view)));
  // The nodes of streets are only the bends in their lines.
  if (nodes && agents !== "along edges")
    layers.push(once(`nodes ${!under}`, () => ({ markLayers: emptyNodes(nodes, view, under !== undefined) })));
  return layers;
}

/** Fades the cells where agents may not go or, with no raster to fade, greys them. No-data stays clear. */
function closedCellsLayer(
  { cellGeometry, occupancy }: BaseSpace,
  view: MapView,
  under: RasterLayer | undefined,
): MapLayer {
  const valueAt = (cell: Cell): number => (occupancy.isOpen(cell) || Number.isNaN(under?.get(cell)) ? NaN : 1);
  const mask = withRareCells(view, cellGeometry, valueAt, (value) => value || 0);
  const color = under ? "rgba(228,228,228,0.62)" : "#dedede";
  const key = under ? [] : [{ label: "closed cell", color, shape: SYMBOLS.area }];
  return { markLayers: [new Picture(view, ColorScale.plain(color), () => mask)], key: () => key };
}

/** The sides of cells that are large enough to show them. */
function cellOutlines(cellGeometry: CellGeometry, tiles: TileDrawing, view: MapView): MarkLayer[] {
  if (tileWidth(tiles) * view.scaleX < 9) return [];
  const { outline } = tiles;
  const half = outline.length / 2;
  // Anticlockwise, from the last corner of the eastern half.
  const corners = [...outline.slice(half), ...outline.slice(0, half)].reverse();
  const lines = new LineSegments(view);
  for (let cell = 0; cell < cellGeometry.size; cell++) {
    const [x, y] = cellGeometry.positionOf(cell);
    const ring = corners.map(([east, north]) => [x + east, y + north]);
    // Where a cell has all its neighbours, they draw the other half of its sides.
    const isInner = Number.isInteger(half) && cellGeometry.neighbours(cell).length === ring.length;
    for (let side = 0; side < (isInner ? half : ring.length); side++)
      lines.add(ring[side], ring[(side + 1) % ring.length]);
  }
  const style = { color: "#777", width: 0.7, opacity: 0.45 };
  return [
    strokes(
      view,
      () => style,
      () => lines,
    ),
  ];
}
