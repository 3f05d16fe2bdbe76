// The layers of a map that have a value for each cell.
import type { Selection } from "../../../core/agents/groups/group.js";
import { mustBe } from "../../../core/util/errors.js";
import type { Frame } from "../../../core/geo/cells/cell-geometry.js";
import type { Cell } from "../../../core/geo/place.js";
import type { RasterLayer } from "../../../core/layers/raster/raster.js";
import type { Habitat } from "../../../core/space/base-space.js";
import { NodeFrame } from "../../../core/space/network/nodes.js";
import { type Subject, tidy } from "../../drawing.js";
import { Hue } from "../../colors/color-scale.js";
import { type Drawn, SYMBOLS } from "../legend.js";
import { nodeValues } from "./networks.js";
import type { Palette } from "../../colors/palette.js";
import { Picture } from "../pictures/picture.js";
import { atPixels, eachCellInView, withRareCells } from "../pictures/shrink.js";
import { Lines, strokes } from "./strokes.js";
import type { RasterStyle, Shading } from "../../types.js";
import type { View } from "../view.js";

export function rasterSubject(
  raster: RasterLayer,
  title: string,
  view: View,
  style: RasterStyle,
  palette: Palette,
): Subject {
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
  const hue = new Hue(
    { title, scheme, domain, colors, categorical: categories !== undefined, names: [...names.values()], soft: true },
    palette,
  );
  const { frame } = raster;
  if (frame instanceof NodeFrame)
    return nodeValues(frame.web, view, hue, () =>
      Array.from(raster.values, (value) => (hue.categorical && value === value ? nameOf(value) : value)),
    );

  const codes = new Map<number, number>([[NaN, NaN]]);
  return new Picture(view, hue, () => {
    // A time slice may bring cells of its own.
    const { frame, values } = raster;
    if (!hue.categorical) {
      hue.extent.include(values);
      return withRareCells(view, frame, (cell) => values[cell], hue.numbering);
    }
    const fresh = new Set<number>();
    let last = NaN;
    eachCellInView(view, frame, (cell) => {
      // More than this are refused.
      if (values[cell] !== last && !codes.has((last = values[cell])) && fresh.size < 256) fresh.add(last);
    });
    if (codes.size + fresh.size > 256)
      throw new Error(
        `"${title}" has over 255 values, too many for categories. Leave out \`categories\` and \`colors\`.`,
      );
    for (const value of Float64Array.from(fresh).sort()) codes.set(value, hue.codeOf(nameOf(value)));
    return withRareCells(view, frame, (cell) => codes.get(values[cell])!, hue.numbering);
  });
}

/** Shadow and light from a sun in the north-west, to lay over another picture. */
export function reliefPicture(heights: RasterLayer, view: View): Picture {
  if (heights.frame instanceof NodeFrame)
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
  return new Picture(view, new Hue({ scheme, domain: [-0.6, 0.6] }), () => {
    const { frame, values } = heights;
    const { box, width, height, layout } = frame;
    const [across, up] = frame.sides((box[0] + box[2]) / 2, (box[1] + box[3]) / 2);
    // Two rows on, a hexagon is straight to the north.
    const rows = frame.square ? 1 : 2;
    const [turnedX, turnedY] = [layout.ux, layout.uy].map((part) => part / Math.hypot(layout.ux, layout.uy));
    const slope = (cell: Cell, step: number, before: boolean, after: boolean): number => {
      const [low, high] = [before && !Number.isNaN(values[cell - step]), after && !Number.isNaN(values[cell + step])];
      return (values[high ? cell + step : cell] - values[low ? cell - step : cell]) / (low && high ? 2 : 1);
    };
    return atPixels(view, frame, (cell) => {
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
export function veilOf({ frame, room }: Habitat, view: View, under: RasterLayer | undefined): Drawn {
  const valueAt = (cell: Cell): number => (room.isOpen(cell) || Number.isNaN(under?.get(cell)) ? NaN : 1);
  const veil = withRareCells(view, frame, valueAt, (value) => value || 0);
  const color = under ? "rgba(228,228,228,0.62)" : "#dedede";
  const key = under ? [] : [{ label: "closed cell", color, shape: SYMBOLS.area }];
  return { subjects: [new Picture(view, Hue.plain(color), () => veil)], key: () => key };
}

/** The sides of hexagons that are large enough to show them. */
export function honeycomb(frame: Frame, view: View): Subject[] {
  const { ux, vy } = frame.layout;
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
  for (let cell = 0; cell < frame.size; cell++) {
    const [x, y] = frame.positionOf(cell);
    const ring = corners.map(([east, north]) => [x + (east * ux) / 2, y + (north * vy) / 3]);
    // The other three sides are those of its neighbours, where it has all six.
    const sides = frame.neighbours!(cell).length === 6 ? 3 : 6;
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
export function densitySubject(group: Selection, view: View, shading: Shading): Subject {
  const { frame, slots, room } = group.population.space;
  const { width, height } = frame;
  const longer = frame instanceof NodeFrame ? 1 : Math.max(width, height);
  const side = longer <= 128 ? 1 : Math.ceil(longer / Math.min(256, Math.max(40, Math.sqrt(group.size / 4))));
  const columns = Math.ceil(width / side);
  const blockOf = (cell: Cell): number => {
    const row = (cell / width) | 0;
    return ((row / side) | 0) * columns + (((cell - row * width) / side) | 0);
  };
  const open = new Float64Array(columns * Math.ceil(height / side));
  for (let cell = 0; cell < frame.size; cell++) if (room.isOpen(cell)) open[blockOf(cell)]++;
  const hue = new Hue({ ...shading, title: `${group.name} per cell${side > 1 ? `, over ${side} × ${side}` : ""}` });
  hue.extent.include([0]);
  const densities = (): Float64Array => {
    const counts = new Float64Array(open.length);
    const list = group.slotsOfAll();
    for (let i = 0; i < list.length; i++) counts[blockOf(slots.cell[list[i]])]++;
    return counts.map((count, block) => count / (open[block] || 1) || NaN);
  };
  if (frame instanceof NodeFrame) return nodeValues(frame.web, view, hue, () => [...densities()]);
  return new Picture(view, hue, () => {
    const values = densities();
    hue.extent.include(values);
    return atPixels(view, frame, (cell) => (side === 1 || room.isOpen(cell) ? values[blockOf(cell)] : NaN));
  });
}
