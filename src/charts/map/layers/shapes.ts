import { host } from "#host";
import { boxOf, type GeometryParts, type Path, shiftsOnto } from "../../../core/geo/geometry/parts.js";
import { isPale } from "../../colors/colors.js";
import {
  type Columns,
  Either,
  MOST_MARKS,
  type Sheet,
  type Shot,
  type Spec,
  type MarkLayer,
  tooltipOf,
  type Value,
} from "../../drawing.js";
import type { Coloring } from "../../colors/color-scale.js";
import { type Bitmap, Picture } from "../pictures/picture.js";
import { Sketch } from "../pictures/paint.js";
import { IN_PIXELS, tenths } from "./strokes.js";
import type { View } from "../view.js";

/** In pixels. A point that is nearer than this to the one before adds nothing to a line. */
const DETAIL = 0.7;

export const KINDS = ["polygons", "lines", "points"] as const;

/** Twice the area of a ring, signed by the way it winds. */
export function areaOf(ring: Path): number {
  const [x, y] = ring[0];
  let twice = 0;
  for (let i = 2; i < ring.length; i++)
    twice += (ring[i - 1][0] - x) * (ring[i][1] - y) - (ring[i][0] - x) * (ring[i - 1][1] - y);
  return twice;
}

/** Geometries in a view's pixels, by number. Frames refer to them, so each is stored once. */
export class Figures {
  readonly list: GeometryParts[] = [];

  constructor(readonly view: View) {}

  /** Each part goes wherever a turn of the globe brings it into view, since longitudes may run from -180 or from 0. */
  add({ points, lines, polygons }: GeometryParts): number {
    const { view } = this;
    const copies = (paths: Path[]): Path[][] =>
      shiftsOnto(boxOf(paths), view.box, view.metric).map(([east, north]) =>
        paths.map((path) =>
          thinned(path.map((it) => [tenths(view.pixelX(it[0] + east)), tenths(view.pixelY(it[1] + north))])),
        ),
      );
    // Holes are cut only where they wind against their outer ring.
    const wound = (rings: Path[]): Path[] =>
      rings.map((ring, i) => (areaOf(ring) > 0 === (i === 0) ? ring : ring.reverse()));
    const figure = {
      points: points.flatMap((point) => copies([[point]]).flat(2)),
      lines: lines.flatMap((line) => copies([line]).flat()),
      polygons: polygons.flatMap((rings) => copies(rings).map(wound)),
    };
    return this.list.push(figure) - 1;
  }
}

function thinned(path: Path): Path {
  const kept = [path[0]];
  for (let i = 1; i < path.length; i++) {
    const last = kept[kept.length - 1];
    const squared = (path[i][0] - last[0]) ** 2 + (path[i][1] - last[1]) ** 2;
    if (i === path.length - 1 || squared >= DETAIL ** 2) kept.push(path[i]);
  }
  // A ring that is smaller than the detail still needs three corners.
  return kept.length < 4 && path.length >= 4
    ? [0, 1, 2, 3].map((i) => path[Math.round((i * (path.length - 1)) / 3)])
    : kept;
}

export interface Look {
  readonly coloring: Coloring;
  /** Settings of the mark for each kind, over the usual. */
  marks?: Partial<Record<(typeof KINDS)[number], Spec>>;
  /** Of points, in pixels. */
  radius?: number;
  /** The columns that tooltips show, by their titles. */
  readonly tips: readonly (readonly [title: string, column: string])[];
}

/** `read` gives the columns `figure` and, as the look needs, `color` and tips. */
export function figureSubject(figures: Figures, look: Look, read: () => Columns): MarkLayer {
  let columns: Columns;
  let last: { shown: unknown; bitmap: Bitmap } | undefined;
  const paint = (): Bitmap => {
    const shown = [columns.figure, columns.color];
    if (!host.isDeepEqual(shown, last?.shown)) last = { shown, bitmap: sketched(figures, look.coloring, columns) };
    return last!.bitmap;
  };
  return new Either(
    new FigureMarks(figures, look, () => columns),
    () => (columns = read()).figure.length > MOST_MARKS / 2,
    () => new Picture(figures.view, look.coloring.colorScale, paint),
  );
}

/** The value that nineteen in twenty have, if there is one. The others are drawn over it, so that they show. */
export function backgroundOf(values: readonly Value[]): Value | undefined {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].find(([, count]) => count >= 0.95 * values.length)?.[0];
}

function sketched({ view, list }: Figures, { colorScale, field }: Coloring, { figure, color }: Columns): Bitmap {
  const sketch = new Sketch(view);
  const background = field === undefined ? undefined : backgroundOf(color);
  const standsOut = (i: number): boolean => background !== undefined && color[i] !== background && color[i] !== null;
  for (const i of [...figure.keys()].sort((a, b) => Number(standsOut(a)) - Number(standsOut(b)))) {
    const { points, lines, polygons } = list[figure[i] as number];
    const value = field === undefined ? 0 : colorScale.code(color[i]);
    if (field !== undefined) for (const rings of polygons) sketch.fill(rings, value);
    for (const path of field === undefined || standsOut(i) ? [...lines, ...polygons.flat()] : lines)
      sketch.path(path, value);
    for (const [x, y] of points)
      for (const down of [-0.4, 0.4]) sketch.line(x - 0.4, y + down, x + 0.4, y + down, value);
  }
  return sketch.bitmap;
}

/** Points are marks of their own, since Vega-Lite cannot size those of GeoJSON. */
function shapeOf(figure: GeometryParts, kind: (typeof KINDS)[number]): object {
  if (kind === "points") return figure.points;
  return { type: kind === "lines" ? "MultiLineString" : "MultiPolygon", coordinates: figure[kind] };
}

class FigureMarks implements MarkLayer<Columns> {
  private readonly tables = { polygons: {}, lines: {}, points: {} };
  private most = 0;

  constructor(
    private readonly figures: Figures,
    private readonly look: Look,
    private readonly read: () => Columns,
  ) {}

  sample(): Columns {
    const columns = this.read();
    this.most = Math.max(this.most, columns.figure.length);
    return columns;
  }

  draw(shots: readonly Shot<Columns>[], sheet: Sheet): Spec[] {
    const { coloring, marks, tips, radius } = this.look;
    const { color, field, colorScale } = coloring;
    const { list } = this.figures;
    const used = [...new Set(shots.flatMap(({ sample }) => sample.figure as number[]))];
    const kinds = KINDS.filter((kind) => used.some((figure) => list[figure][kind].length > 0));
    const tooltip = [
      ...tips.map(([title, column]) => [title, `datum.${column}`] as const),
      ...(field === undefined ? [] : [[field, "datum.color"] as const]),
    ];
    return kinds.map((kind, i) => {
      const own = used.filter((figure) => list[figure][kind].length > 0);
      const data = sheet.data(this.tables[kind], () =>
        own.map((figure) => ({ figure, shape: shapeOf(list[figure], kind) })),
      );
      const isPoint = kind === "points";
      const count = this.most;
      const many = count > 500;
      const usual = {
        polygons:
          color === undefined
            ? { stroke: "#555", strokeWidth: many ? 0.15 : 0.5 }
            : { fill: color, fillOpacity: 0.06, stroke: color, strokeWidth: many ? 0.5 : count > 50 ? 0.7 : 1.2 },
        lines: { filled: false, color, strokeWidth: color ? (many ? 0.8 : 1.3) : 2 },
        points: {
          type: "circle",
          opacity: 1,
          x: { expr: "datum.shape[0]" },
          y: { expr: "datum.shape[1]" },
          size: (2 * (radius ?? (many ? 2 : 3.5))) ** 2,
          color,
          stroke: color && !isPale(color) ? "white" : "#333",
          strokeWidth: 0.5,
        },
      }[kind];
      const channel = field !== undefined && colorScale.channel("color", kind === "lines" ? undefined : "transparent");
      return {
        ...sheet.columns(
          this,
          shots,
          { lookup: "figure", from: { data, key: "figure", fields: ["shape"] } },
          { filter: "datum.shape" },
          ...(isPoint ? [{ flatten: ["shape"] }] : []),
        ),
        ...(!isPoint && { projection: IN_PIXELS }),
        mark: {
          type: "geoshape",
          clip: true,
          aria: false,
          invalid: null,
          strokeJoin: "round",
          ...usual,
          ...marks?.[kind],
          ...(tooltip.length > 0 && { tooltip: tooltipOf(tooltip) }),
        },
        encoding: {
          ...(!isPoint && { shape: { field: "shape", type: "geojson" } }),
          ...(channel && { color: i === 0 ? channel : { ...channel, legend: null } }),
        },
      };
    });
  }
}
