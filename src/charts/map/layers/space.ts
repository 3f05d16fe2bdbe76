// The layers that show the space itself: its closed cells, the outlines of its cells, and its nodes and edges.
import { HexGeometry } from "../../../core/geo/cells/hexagons.js";
import type { LatticeGeometry } from "../../../core/geo/cells/lattice-geometry.js";
import type { Cell } from "../../../core/geo/place.js";
import type { RasterLayer } from "../../../core/layers/raster/raster.js";
import type { BaseSpace } from "../../../core/space/base-space.js";
import { NodeGeometry } from "../../../core/space/network/nodes.js";
import { ColorScale } from "../../colors/color-scale.js";
import type { MarkLayer } from "../../panel.js";
import type { Scene } from "../../source/scene.js";
import { SYMBOLS } from "../key.js";
import type { MapLayer } from "../layer.js";
import { LineSegments, strokes } from "../marks/strokes.js";
import { Picture } from "../pictures/picture.js";
import { withRareCells } from "../pictures/shrink.js";
import type { PlannedLayer } from "../plan.js";
import type { MapView } from "../view.js";
import { edgesLayer, emptyNodes } from "./networks.js";

export function spaceLayers(
  { cellGeometry, space }: Scene,
  view: MapView,
  under: RasterLayer | undefined,
  members: readonly PlannedLayer["member"][],
  once: (key: string, make: () => MapLayer) => MapLayer,
): MapLayer[] {
  const layers: MapLayer[] = [];
  if (space && space.occupancy.open < space.size) layers.push(closedCellsLayer(space, view, under));
  if (cellGeometry instanceof HexGeometry)
    layers.push(once("hexagons", () => ({ markLayers: cellOutlines(cellGeometry, view) })));
  if (!(cellGeometry instanceof NodeGeometry)) return layers;
  const edges = members.includes(space!) ? [] : [once("edges", () => edgesLayer(cellGeometry.graphData, view))];

  const nodes = once(`nodes ${!under}`, () => ({
    markLayers: emptyNodes(cellGeometry.graphData, view, under !== undefined),
  }));
  return [...layers, ...edges, nodes];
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

/** The sides of hexagons that are large enough to show them. */
function cellOutlines(cellGeometry: LatticeGeometry, view: MapView): MarkLayer[] {
  const { ux, vy } = cellGeometry.layout;
  if (ux * view.scaleX < 9) return [];
  const lines = new LineSegments(view);
  const corners = [
    [1, -1],
    [1, 1],
    [0, 2],
    [-1, 1],
    [-1, -1],
    [0, -2],
    [1, -1],
  ];
  for (let cell = 0; cell < cellGeometry.size; cell++) {
    const [x, y] = cellGeometry.positionOf(cell);
    const ring = corners.map(([east, north]) => [x + (east * ux) / 2, y + (north * vy) / 3]);
    // The other three sides are those of its neighbours, where it has all six.
    const sides = cellGeometry.neighbours(cell).length === 6 ? 3 : 6;
    for (let side = 0; side < sides; side++) lines.add(ring[side], ring[side + 1]);
  }
  return [
    strokes(
      view,
      () => ({ color: "#777", width: 0.7, opacity: 0.45 }),
      () => lines,
    ),
  ];
}
