// The layers of a map that have a value for each cell.
import type { AgentSet } from "../../../core/agents/groups/group.js";
import { mustBe } from "../../../core/util/errors.js";
import { squaresOf } from "../../../core/geo/cells/squares.js";
import type { Cell } from "../../../core/geo/place.js";
import type { RasterLayer } from "../../../core/layers/raster/raster.js";
import type { BaseSpace } from "../../../core/space/base-space.js";
import { NodeGeometry } from "../../../core/space/network/nodes.js";
import { type MarkLayer, tidy } from "../../drawing.js";
import { ColorScale } from "../../colors/color-scale.js";
import { type Drawn, SYMBOLS } from "../legend.js";
import { nodeValues } from "./networks.js";
import type { Palette } from "../../colors/palette.js";
import { Picture } from "../pictures/picture.js";
import { atPixels, eachCellInView, withRareCells } from "../pictures/shrink.js";
import { Lines, strokes } from "./strokes.js";
import type { RasterStyle, Shading } from "../../types.js";
import type { View } from "../view.js";
import type { LatticeGeometry } from "../../../core/geo/cells/lattice-geometry.js";

export function rasterSubject(
  raster: RasterLayer,
  title: string,
  view: View,
  style: RasterStyle,
  palette: Palette,
): MarkLayer {
  const { categories, scheme, domain } = style;
  if (
    categories !== undefined &&
    categories !== true &&
    (typeof categories !== "object" || !Object.keys(categories).every((key) => Number.isFinite(+key)))
  )
    throw mustBe(`The categories of "${title}"`, 'true, or a name for each value, as in { 11: "water" }', categories);
  const names = new Map(Object.entries(categories ?? {}).map(([value, name]) => [+value, String(name)]));
  const nameOf = (value: number): string => names.get(value) ?? String(tidy(value, 7));
  const colors =
    style.colors &&
    Object.fromEntries(Object.entries(style.colors).map(([key, color]) => [names.get(+key) ?? key, color]));
  const colorScale = new ColorScale(
    { title, scheme, domain, colors, categorical: categories !== undefined, names: [...names.values()], soft: true },
    palette,
  );
  const { cellGeometry } = raster;
  if (cellGeometry instanceof NodeGeometry)
    return nodeValues(cellGeometry.graphData, view, colorScale, () =>
      Array.from(raster.values, (value) => (colorScale.categorical && value === value ? nameOf(value) : value)),
    );

  const codes = new Map<number, number>([[NaN, NaN]]);
  return new Picture(view, colorScale, () => {
    // A time slice may bring cells of its own.
    const { cellGeometry, values } = raster;
    if (!colorScale.categorical) {
      colorScale.extent.include(values);
      return withRareCells(view, cellGeometry, (cell) => values[cell], colorScale.numbering);
    }
    const fresh = new Set<number>();
    let last = NaN;
    eachCellInView(view, cellGeometry, (cell) => {
      // More than this are refused.
      if (values[cell] !== last && !codes.has((last = values[cell])) && fresh.size < 256) fresh.add(last);
    });
    if (codes.size + fresh.size > 256)
      throw new Error(
        `"${title}" has over 255 values, too many for categories. Leave out \`categories\` and \`colors\`.`,
      );
    for (const value of Float64Array.from(fresh).sort()) codes.set(value, colorScale.codeOf(nameOf(value)));
    return withRareCells(view, cellGeometry, (cell) => codes.get(values[cell])!, colorScale.numbering);
  });
}

/** Shadow and light from a sun in the north-west, to lay over another picture. */
export function reliefPicture(heights: RasterLayer, view: View): Picture {
  if (heights.cellGeometry instanceof NodeGeometry)
    throw new Error(
      `"${heights.name}" has a value for each node, which makes no relief. Give it { resample: "none" }.`,
    );
  const scheme = [
    "rgba(20,25,45,0.57)",
    "rgba(20,25,45,0.28)",
    "rgba(128,128,128,0)",
    "rgba(255,255,255,0.2)",
    "rgba(255,255,255,0.4)",
  ];
  return new Picture(view, new ColorScale({ scheme, domain: [-0.6, 0.6] }), () => {
    const { cellGeometry, values } = heights;
    const { box, width, height, layout } = cellGeometry as LatticeGeometry;
    const [across, up] = cellGeometry.sides((box[0] + box[2]) / 2, (box[1] + box[3]) / 2);
    // Two rows on, a hexagon is straight to the north.
    const rows = squaresOf(cellGeometry) ? 1 : 2;
    const [turnedX, turnedY] = [layout.ux, layout.uy].map((part) => part / Math.hypot(layout.ux, layout.uy));
    const slope = (cell: Cell, step: number, before: boolean, after: boolean): number => {
      const [low, high] = [before && !Number.isNaN(values[cell - step]), after && !Number.isNaN(values[cell + step])];
      return (values[high ? cell + step : cell] - values[low ? cell - step : cell]) / (low && high ? 2 : 1);
    };
    return atPixels(view, cellGeometry, (cell) => {
      const column = cell % width;
      const row = (cell - column) / width;
      const right = slope(cell, 1, column > 0, column + 1 < width) / across;
      const ahead = slope(cell, rows * width, row >= rows, row + rows < height) / (rows * up);
      const toSun = right * (turnedX - turnedY) - ahead * (turnedX + turnedY);
      return values[cell] === values[cell] ? toSun / Math.SQRT2 / Math.sqrt(1 + right * right + ahead * ahead) : NaN;
    });
  });
}

/** Fades the cells where agents may not go or, with no raster to fade, greys them. No-data stays clear. */
export function veilOf({ cellGeometry, occupancy }: BaseSpace, view: View, under: RasterLayer | undefined): Drawn {
  const valueAt = (cell: Cell): number => (occupancy.isOpen(cell) || Number.isNaN(under?.get(cell)) ? NaN : 1);
  const veil = withRareCells(view, cellGeometry, valueAt, (value) => value || 0);
  const color = under ? "rgba(228,228,228,0.62)" : "#dedede";
  const key = under ? [] : [{ label: "closed cell", color, shape: SYMBOLS.area }];
  return { subjects: [new Picture(view, ColorScale.plain(color), () => veil)], key: () => key };
}

/** The sides of hexagons that are large enough to show them. */
export function honeycomb(cellGeometry: LatticeGeometry, view: View): MarkLayer[] {
  const { ux, vy } = cellGeometry.layout;
  if (ux * view.scaleX < 9) return [];
  const lines = new Lines(view);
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

/** Agents per cell. Where cells are small and the crowd is thin, single cells would be specks, so it averages blocks. */
export function densitySubject(group: AgentSet, view: View, shading: Shading): MarkLayer {
  const { cellGeometry, slots, occupancy } = group.agentStore.space;
  const { width, height } = cellGeometry;
  const longer = cellGeometry instanceof NodeGeometry ? 1 : Math.max(width, height);
  const side = longer <= 128 ? 1 : Math.ceil(longer / Math.min(256, Math.max(40, Math.sqrt(group.size / 4))));
  const columns = Math.ceil(width / side);
  const blockOf = (cell: Cell): number => {
    const row = (cell / width) | 0;
    return ((row / side) | 0) * columns + (((cell - row * width) / side) | 0);
  };
  const open = new Float64Array(columns * Math.ceil(height / side));
  for (let cell = 0; cell < cellGeometry.size; cell++) if (occupancy.isOpen(cell)) open[blockOf(cell)]++;
  const colorScale = new ColorScale({
    ...shading,
    title: `${group.name} per cell${side > 1 ? `, over ${side} × ${side}` : ""}`,
  });
  colorScale.extent.include([0]);
  const densities = (): Float64Array => {
    const counts = new Float64Array(open.length);
    const list = group.slotsOfAll();
    for (let i = 0; i < list.length; i++) counts[blockOf(slots.cell[list[i]])]++;
    return counts.map((count, block) => count / (open[block] || 1) || NaN);
  };
  if (cellGeometry instanceof NodeGeometry)
    return nodeValues(cellGeometry.graphData, view, colorScale, () => [...densities()]);
  return new Picture(view, colorScale, () => {
    const values = densities();
    colorScale.extent.include(values);
    return atPixels(view, cellGeometry, (cell) => (side === 1 || occupancy.isOpen(cell) ? values[blockOf(cell)] : NaN));
  });
}
