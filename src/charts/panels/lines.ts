// Panels of measures.
import {
  ValueRange,
  NEUTRAL,
  type Panel,
  type Sheet,
  SIDE_AXIS,
  type Spec,
  type MarkLayer,
  tidy,
  tooltipOf,
} from "../drawing.js";
import { columnsFor } from "../map/legend.js";
import { DISTINCT_COLORS, type Palette } from "../colors/palette.js";
import { checkNames, chosen, type History, isText, pointsOf, type Series } from "../series.js";
import { merged } from "../settings.js";

/** One line: its name, and lists of one length. */
type Row = { series: string; tick: number[] } & Record<string, unknown>;
export type Maker = (palette: Palette) => Panel[];

const DOT = { type: "circle", size: 45, opacity: 1, aria: false };
/** At most about this many points of a panel have tooltips. */
const MOST_TIPS = 1500;

/** For the title of runs that are too many for a legend. */
const countOf = ({ length }: readonly string[]): string => (length > DISTINCT_COLORS ? `, in ${length} runs` : "");

function labelsOf(series: readonly Series[]): string[] {
  const clashes = ({ column, measure }: Series): boolean =>
    series.some((other) => other.column === column && other.measure !== measure);
  return series.map((it) => it.run ?? (clashes(it) ? `${it.measure}: ${it.column}` : it.column));
}

/** `names` take their colours as they turn up, so that those do not depend on which ticks were drawn. */
function panelOf(
  title: string,
  names: () => string[],
  palette: Palette,
  layers: (sheet: Sheet, color: Spec) => Spec[],
): Panel {
  const isPlain = (all: string[]): boolean => all.length === 1 && all[0] === title;
  const claim: MarkLayer<null> = { sample: () => (isPlain(names()) || palette.scale(names()), null), draw: () => [] };
  const draw = (_: unknown, sheet: Sheet): Spec => {
    const domain = names();
    const columns = columnsFor(domain, 290);
    const legend = isPlain(domain) ? null : { title: null, columns, symbolLimit: 24 };
    const scale = legend || palette.has(title) ? palette.scale(domain) : { domain, range: [NEUTRAL] };
    return { title: { text: title }, layer: layers(sheet, { field: "series", type: "nominal", scale, legend }) };
  };
  return { isMap: false, subjects: [{ ...claim, silent: true }], draw };
}

function source(sheet: Sheet, rows: readonly Row[], ...more: Spec[]): Spec {
  const lists = Object.keys(rows[0] ?? { tick: [] }).filter((key) => key !== "series");
  return { data: sheet.data(rows, () => [...rows]), transform: [{ flatten: lists }, ...more] };
}

function timeAxis(sheet: Sheet, rows: readonly Row[]): Spec {
  const first = rows.length > 0 ? Math.min(...rows.map(({ tick }) => tick[0] ?? 0)) : 0;
  const scale = { domain: [first, Math.max(first + 1, sheet.purpose.endTick)], nice: false, zero: false };
  return {
    field: "tick",
    type: "quantitative",
    scale,
    axis: { tickMinStep: 1, tickCount: 5, grid: false, format: ",d" },
  };
}

/** It spans what has been measured, and from 0 unless `tight`. */
function amountAxis(field: string, rows: readonly Row[], title: string | null, tight = false): Spec {
  const extent = new ValueRange();
  for (const row of rows) extent.include(row[field] as unknown[]);
  if (!tight) extent.include([0]);
  const axis = { ...SIDE_AXIS, ...(extent.whole && { tickMinStep: 1 }) };
  return { field, type: "quantitative", title, axis, scale: { domain: extent.rounded, nice: false, zero: false } };
}

/** Lines, with a dot at the slider's tick, and clear dots for tooltips, which a line has only one of. */
function paths(sheet: Sheet, rows: readonly Row[], encoding: Spec, tips: [string, string][], many: boolean): Spec[] {
  const { hasSlider, hovers } = sheet.purpose;
  const fields = tips.map(([, field]) => field);
  const valid = fields.map((field) => `isValid(datum.${field})`).join(" && ");
  // So many runs are one crowd, in which nobody could find a colour.
  const { color, ...place } = encoding;
  const tinted = many ? { ...place, detail: { field: "series", type: "nominal" } } : { ...place, color };
  const dots = (filter: string, mark: Spec): Spec => ({
    ...source(sheet, rows, { filter: `${filter} && ${valid}` }),
    mark: { ...DOT, color: NEUTRAL, ...mark },
    encoding: mark.color ? place : tinted,
  });
  // A value with no neighbour makes no line, so it gets a dot.
  const lone = rows.flatMap((row, series) => {
    const has = (i: number): boolean => fields.every((field) => ((row[field] as unknown[])[i] ?? null) !== null);
    const at = row.tick.flatMap((_, i) => (has(i) && !has(i - 1) && !has(i + 1) ? [i] : []));
    const picked = ["tick", ...fields].map((field) => [field, at.map((i) => (row[field] as unknown[])[i])]);
    return at.length > 0 ? [{ ...rows[series], ...Object.fromEntries(picked) }] : [];
  });
  const stride = Math.ceil(rows.reduce((sum, { tick }) => sum + tick.length, 1) / MOST_TIPS);
  const tooltip = tooltipOf([
    ["series", "datum.series"],
    ["tick", "datum.tick"],
    ...tips.map(([title, field]) => [title, `datum.${field}`] as const),
  ]);
  const line = {
    type: "line",
    aria: false,
    color: NEUTRAL,
    strokeJoin: "round",
    strokeWidth: many ? 1 : 1.8,
    opacity: many ? 0.4 : 1,
  };
  return [
    { ...source(sheet, rows), mark: line, encoding: { ...tinted, order: { field: "tick", type: "quantitative" } } },
    ...(lone.length > 0
      ? [{ ...source(sheet, lone), mark: { ...DOT, color: NEUTRAL, size: 20 }, encoding: tinted }]
      : []),
    ...(hasSlider ? [dots("datum.tick == tick", {})] : []),
    ...(hovers ? [dots(`datum.tick % ${stride} == 0`, { color: "transparent", size: 150, tooltip })] : []),
  ];
}

/** The measures named share a panel. With none named each has its own, since their units differ. */
export function linePanels(history: History, names: readonly string[]): Maker {
  checkNames(history, names);
  const { runs, measures } = history;
  const wanted = names.length > 0 ? names : measures.filter((name) => !isText(history, name));
  // Colours tell runs apart, so there each column needs a panel.
  const groups =
    runs.length > 0
      ? [...new Set(chosen(history, wanted).map(({ column }) => column))].map((it) => [it])
      : names.length > 0
        ? [names]
        : wanted.map((it) => [it]);
  return (palette) =>
    groups.map((group) =>
      panelOf(
        group.join(", ") + countOf(runs),
        () => labelsOf(chosen(history, group)),
        palette,
        (sheet, color) => {
          const series = chosen(history, group);
          const rows = labelsOf(series).map((label, i) => ({
            series: label,
            ...pointsOf(series[i], sheet.purpose.tick),
          }));
          const encoding = { x: timeAxis(sheet, rows), y: amountAxis("value", rows, null), color };
          return paths(sheet, rows, encoding, [["value", "value"]], runs.length > DISTINCT_COLORS);
        },
      ),
    );
}

export function phasePanel(history: History, x: string, y: string): Maker {
  checkNames(history, [x, y]);
  const title = `${y} against ${x}${countOf(history.runs)}`;
  const runs = history.runs.length > 0 ? history.runs : [undefined];
  const seriesOf = (name: string, run: string | undefined): Series | undefined => {
    const found = chosen(history, [name]).filter((it) => it.run === run);
    if (found.some(({ column }) => column !== name))
      throw new Error(
        `"${name}" is a tally, and a phase plot needs one number. Name one of its keys, such as "${found[0].column}".`,
      );
    return found[0];
  };
  for (const name of [x, y]) seriesOf(name, runs[0]);
  const layers = (sheet: Sheet, color: Spec): Spec[] => {
    const rows = runs.flatMap((run) => {
      const [across, up] = [x, y]
        .map((name) => seriesOf(name, run))
        .map((it) => it && pointsOf(it, sheet.purpose.tick));
      return across && up ? [{ series: run ?? title, tick: across.tick, x: across.value, y: up.value }] : [];
    });

    const across = merged(amountAxis("x", rows, x, true), { axis: { minExtent: 0, tickCount: 5 } });
    const encoding = { x: across, y: amountAxis("y", rows, y, true), color };
    const drawn = paths(
      sheet,
      rows,
      encoding,
      [
        [x, "x"],
        [y, "y"],
      ],
      runs.length > DISTINCT_COLORS,
    );
    // With no time axis, only a dot tells which end is the latest.
    const latest = rows.map((row) => ({
      series: row.series,
      tick: row.tick.slice(-1),
      x: row.x.slice(-1),
      y: row.y.slice(-1),
    }));
    return sheet.purpose.hasSlider
      ? drawn
      : [...drawn, { ...drawn[0], ...source(sheet, latest), mark: { ...DOT, color: NEUTRAL } }];
  };
  return (palette) => [panelOf(title, () => runs.map((run) => run ?? title), palette, layers)];
}

/** A panel for each run. A tick with no-data, a negative value or nothing at all is a gap. */
export function sharePanels(history: History, names: readonly string[]): Maker {
  if (names.length === 0)
    throw new Error('shares() needs a tally, or the measures to stack, as in shares("S", "I", "R").');
  checkNames(history, names);
  const panel = (run: string | undefined, palette: Palette): Panel => {
    const own = (): Series[] =>
      chosen(history, names).flatMap((it) => (it.run === run ? [{ ...it, run: undefined }] : []));
    const title = `shares of ${names.join(", ")}${run === undefined ? "" : `: ${run}`}`;
    return panelOf(
      title,
      () => labelsOf(own()),
      palette,
      (sheet, color) => {
        const points = own().map((it) => pointsOf(it, sheet.purpose.tick));
        const totals = (points[0]?.tick ?? []).map((_, i) =>
          points.reduce((sum, { value }) => sum + ((value[i] ?? -1) < 0 ? NaN : value[i]!), 0),
        );
        const stacked = totals.map(() => 0);
        const edge = (): (number | null)[] =>
          stacked.map((sum, i) => (totals[i] > 0 ? tidy(1 - sum / totals[i], 4) : null));
        // The first is on top, as it is first in the legend.
        const rows = labelsOf(own()).map((series, n) => {
          const high = edge();
          points[n].value.forEach((value, i) => (stacked[i] += value ?? 0));
          return { series, tick: points[n].tick, high, low: edge() };
        });
        const x = timeAxis(sheet, rows);
        const y = {
          field: "high",
          type: "quantitative",
          title: null,
          stack: null,
          scale: { domain: [0, 1] },
          axis: { ...SIDE_AXIS, format: "%", values: [0, 0.25, 0.5, 0.75, 1] },
        };
        const span = { x, y, y2: { field: "low" } };
        const ruleAt = (filter: string, mark: Spec, encoding: Spec = span): Spec => ({
          ...source(sheet, rows, { filter: `${filter} && isValid(datum.high)` }),
          mark: { type: "rule", aria: false, ...mark },
          encoding,
        });
        const stride = Math.ceil(totals.length / 100);
        const tooltip = tooltipOf([
          ["series", "datum.series"],
          ["tick", "datum.tick"],
          ["share", "format(datum.high - datum.low, '.1%')"],
        ]);
        return [
          {
            ...source(sheet, rows),
            mark: { type: "area", aria: false, opacity: 1 },
            encoding: { ...span, color: color.legend ? merged(color, { legend: { symbolType: "square" } }) : color },
          },
          // One tick makes no area.
          ...(totals.length === 1 ? [ruleAt("true", { strokeWidth: 4 }, { ...span, color })] : []),
          ...(sheet.purpose.hasSlider ? [ruleAt("datum.tick == tick", { stroke: "#222", strokeWidth: 1.5 })] : []),
          ...(sheet.purpose.hovers
            ? [
                ruleAt(`datum.tick % ${stride} == 0`, {
                  stroke: "transparent",
                  strokeWidth: Math.min(20, 3 + (280 * stride) / (totals.length || 1)),
                  tooltip,
                }),
              ]
            : []),
        ];
      },
    );
  };
  return (palette) => (history.runs.length > 0 ? history.runs : [undefined]).map((run) => panel(run, palette));
}
