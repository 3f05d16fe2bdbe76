// The layer of a vector.
import type { Geometry } from "geojson";
import { checkMixable, transformBetween } from "../../../core/geo/crs/projection.js";
import { partsOf } from "../../../core/geo/geometry/parts.js";
import { mapGeometry } from "../../../core/geo/geometry/transform.js";
import type { VectorLayer } from "../../../core/layers/vector/vector.js";
import { colorFieldOf, coloringOf, labelOf } from "../../colors/color-scale.js";
import { cssColor } from "../../colors/colors.js";
import { DrawnMember } from "../../source/drawn-member.js";
import { numberOf } from "../../spec/numbers.js";
import type { DataColumns, DataValue } from "../../spec/spec.js";
import type { ColorStyle } from "../../types.js";
import { SYMBOLS } from "../key.js";
import type { MapContext, MapLayer } from "../layer.js";
import { figureMarks, Figures, KINDS } from "../marks/figures.js";
import { MOST_MARKS } from "../marks/switched.js";

const USUAL = {
  polygons: { colors: ["#333333", "#7b3294", "#8c510a", "#01665e"], shape: SYMBOLS.outline },
  lines: { colors: ["#1c74c4", "#8c510a", "#c51b7d", "#01665e"], shape: SYMBOLS.line },
  points: { colors: ["#6a3d9a", "#01665e", "#c51b7d", "#8c510a"], shape: "circle" },
};
const MOST_TIPS = 5;

type FeatureFields = Record<string, unknown>;

/** A vector layer, as it is in each frame. */
export function featuresLayer(
  vector: VectorLayer<unknown>,
  name: string,
  style: ColorStyle,
  { view, palette, earlier, overRaster }: MapContext,
): MapLayer {
  checkMixable(`"${name}"`, vector.projection, view.projection);
  const transform = transformBetween(vector.projection, view.projection);
  const figures = new Figures(view);
  const numbers = new WeakMap<Geometry, number>();
  const figureOf = (geometry: Geometry): number => {
    if (!numbers.has(geometry))
      numbers.set(
        geometry,
        figures.add(partsOf(vector.projection === view.projection ? geometry : mapGeometry(geometry, transform))),
      );
    return numbers.get(geometry)!;
  };

  // The fields of the objects that `as` made come before the file's properties.
  const sourcesAt = (i: number): FeatureFields[] =>
    vector.features[i] === vector.raw[i]
      ? [vector.raw[i].properties]
      : [Object(vector.features[i]), vector.raw[i].properties];
  const valueAt = (i: number, field: string): unknown => sourcesAt(i).find((facts) => field in facts)?.[field];
  const named = new Set<string>();
  for (let i = 0; i < vector.raw.length; i++)
    for (const facts of sourcesAt(i))
      for (const field in facts) if (typeof facts[field] !== "object" || facts[field] === null) named.add(field);
  // A member with nothing to draw yet has no properties to check a name against.
  if (
    vector instanceof DrawnMember &&
    vector.raw.length === 0 &&
    typeof style.color === "string" &&
    !cssColor(style.color)
  )
    named.add(style.color);

  const parts = vector.raw.slice(0, 100).map(({ geometry }) => partsOf(geometry));
  const kind = KINDS.find((it) => parts.some((part) => part[it].length > 0)) ?? "points";
  const { colors, shape } = USUAL[kind];
  const usual = (): string => colors[earlier.filter((entry) => entry.shape === shape).length % colors.length];
  const given = style.color ?? colorFieldOf([...named], (it) => vector.raw.map((_, i) => valueAt(i, it)));
  const coloring = coloringOf(name, [...named], { ...style, color: given, soft: kind === "polygons" }, palette, usual);
  const { color, field, colorScale } = coloring;
  const isName = (it: string): number => Number(/name|^id$/i.test(it));
  const tips = [...named]
    .filter((it) => it !== field)
    .sort((a, b) => isName(b) - isName(a))
    .slice(0, MOST_TIPS);

  const read = (): DataColumns => {
    const { raw } = vector;
    const shown = [...raw.keys()].filter((i) => {
      const figure = raw[i].geometry && figures.list[figureOf(raw[i].geometry!)];
      return figure && KINDS.some((it) => figure[it].length > 0);
    });
    const columns: DataColumns = { figure: shown.map((i) => figureOf(raw[i].geometry!)) };
    if (field !== undefined) columns.color = colorScale.column(shown.map((i) => valueAt(i, field)));
    if (shown.length <= MOST_MARKS / 2)
      tips.forEach((tip, n) => (columns[`tip${n}`] = shown.map((i) => tipOf(valueAt(i, tip)))));
    return columns;
  };
  // A fill, however faint, would take the pointer from the raster under it.
  const marks = overRaster && color ? { polygons: { fill: null } } : {};
  return {
    markLayers: [figureMarks(figures, { coloring, marks, tips: tips.map((tip, n) => [tip, `tip${n}`]) }, read)],
    key: () => (color ? [{ label: name, color, shape }] : []),
  };
}

function tipOf(value: unknown): DataValue {
  return typeof value === "number" || value == null ? numberOf(value) : labelOf(value).slice(0, 60);
}
