// What the panels of measures share: a colour for each series, their data and their axes.
import { NEUTRAL } from "../colors/colors.js";
import { DISTINCT_COLORS, type Palette } from "../colors/palette.js";
import type { MarkLayer } from "../mark-layer.js";
import type { Panel } from "../panel.js";
import type { MeasureSeries } from "../source/history.js";
import type { SpecContext } from "../spec/context.js";
import { columnsFor, onLogScale, SIDE_AXIS } from "../spec/guides.js";
import { ValueRange } from "../spec/numbers.js";
import type { Spec } from "../spec/spec.js";

/** One line: its name, and lists of one length. */
export type SeriesRow = { series: string; tick: number[] } & Record<string, unknown>;
/** For the title of runs that are too many for a legend. */
export const runCountOf = ({ length }: readonly string[]): string =>
  length > DISTINCT_COLORS ? `, in ${length} runs` : "";

export function labelsOf(series: readonly MeasureSeries[]): string[] {
  const clashes = ({ column, measure }: MeasureSeries): boolean =>
    series.some((other) => other.column === column && other.measure !== measure);
  return series.map((it) => it.run ?? (clashes(it) ? `${it.measure}: ${it.column}` : it.column));
}

/** `names` take their colours as they turn up, so that those do not depend on which ticks were drawn. */
export function seriesPanel(
  title: string,
  names: () => string[],
  palette: Palette,
  layers: (context: SpecContext, color: Spec) => Spec[],
): Panel {
  const isPlain = (all: string[]): boolean => all.length === 1 && all[0] === title;
  const colorClaim: MarkLayer<null> = {
    sample: () => (isPlain(names()) || palette.scale(names()), null),
    draw: () => [],
  };
  const draw = (_: unknown, context: SpecContext): Spec => {
    const domain = names();
    const columns = columnsFor(domain, 290);
    const legend = isPlain(domain) ? null : { title: null, columns, symbolLimit: 24 };
    const scale = legend || palette.has(title) ? palette.scale(domain) : { domain, range: [NEUTRAL] };
    return { title: { text: title }, layer: layers(context, { field: "series", type: "nominal", scale, legend }) };
  };
  return { markLayers: [{ ...colorClaim, silent: true }], draw };
}

export function seriesData(context: SpecContext, rows: readonly SeriesRow[], ...more: Spec[]): Spec {
  const lists = Object.keys(rows[0] ?? { tick: [] }).filter((key) => key !== "series");
  return { data: context.data(rows, () => [...rows]), transform: [{ flatten: lists }, ...more] };
}

/** What a log scale cannot show becomes a gap. */
export function aboveZero<Row extends SeriesRow>(row: Row, fields: readonly string[]): Row {
  const kept = (field: string): unknown[] => (row[field] as number[]).map((value) => (value > 0 ? value : null));
  return { ...row, ...Object.fromEntries(fields.map((field) => [field, kept(field)])) };
}

export function timeAxis(context: SpecContext, rows: readonly SeriesRow[]): Spec {
  const first = rows.length > 0 ? Math.min(...rows.map(({ tick }) => tick[0] ?? 0)) : 0;
  const scale = { domain: [first, Math.max(first + 1, context.options.endTick)], nice: false, zero: false };
  return {
    field: "tick",
    type: "quantitative",
    scale,
    axis: { tickMinStep: 1, tickCount: 5, grid: false, format: ",d" },
  };
}

/** It spans what has been measured, and from 0 unless `tight`. */
export function amountAxis(
  field: string,
  rows: readonly SeriesRow[],
  title: string | null,
  tight = false,
  isLog = false,
): Spec {
  const extent = new ValueRange();
  for (const row of rows) extent.include(row[field] as unknown[]);
  if (!tight) extent.include([0]);
  const axis = { ...SIDE_AXIS, ...(extent.whole && { tickMinStep: 1 }) };
  const channel = {
    field,
    type: "quantitative",
    title,
    axis,
    scale: { domain: extent.rounded, nice: false, zero: false },
  };
  return isLog ? onLogScale(channel, extent.powers) : channel;
}
