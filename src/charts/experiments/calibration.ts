// Panels of what `abc` and `fit` return.
import type { ColumnTable } from "arquero";
import { counted, unknownName } from "../../core/util/errors.js";
import { ValueRange, NEUTRAL, roundStep, type Spec, tidy, tooltipOf } from "../drawing.js";
import type { Maker } from "../panels/lines.js";
import { merged } from "../settings.js";
import { amounts, groupedBy } from "./factors.js";
import { numbersOf } from "./runs.js";
import { quantile, stillPanel } from "./summary.js";

const MOST_BINS = 30;
const MOST_CANDIDATES = 1000;
const ACCENT = "#d55e00";

/** With none named, those before `seed`. */
function paramsOf(table: ColumnTable, names: readonly string[]): [name: string, values: Float64Array][] {
  const columns = table.columnNames();
  const known = columns.filter((name) => name !== "seed" && name !== "distance");
  return (names.length > 0 ? names : columns.slice(0, columns.indexOf("seed"))).map((name) => {
    if (!known.includes(name)) throw unknownName("param", name, known);
    const values = numbersOf(table.array(name));
    if (values.includes(NaN)) throw new Error(`"${name}" is not a number in row ${values.findIndex(Number.isNaN)}.`);
    return [name, values];
  });
}

/** A param with a step gets bins of whole steps, or some would hold more of its values than others. */
function binsOf(sorted: Float64Array): { start: number; width: number } {
  const [low, span] = [sorted[0], sorted.at(-1)! - sorted[0]];
  const values = [...new Set(sorted)];
  const most = Math.min(MOST_BINS, Math.ceil(1.5 * Math.sqrt(sorted.length)));
  const gap = span ? values.reduce((least, it, i) => (i ? Math.min(least, it - values[i - 1]) : least), span) : 0;
  if (gap === 0) return { start: low - (Math.abs(low) || 1) / 200, width: (Math.abs(low) || 1) / 100 };
  if (span / gap < 1e4 && values.every((it) => Math.abs((it - low) / gap - Math.round((it - low) / gap)) < 1e-6))
    return { start: low - gap / 2, width: gap * Math.ceil(span / gap / most - 1e-6) };
  const width = roundStep(span / most);
  return { start: Math.floor(low / width) * width, width };
}

export function posteriorPanels(table: ColumnTable, names: readonly string[]): Maker {
  const tolerance = numbersOf(table.array("distance")).reduce((a, b) => Math.max(a, b));
  const panels = paramsOf(table, names).map(([name, values]) => {
    const sorted = values.sort();
    const { start, width } = binsOf(sorted);
    const edge = (bin: number): number => tidy(start + bin * width, 12);
    const bins = groupedBy(sorted, (value) => Math.max(0, Math.floor((value - start) / width))).map(
      ([bin, { length }]) => ({ from: edge(bin), to: edge(bin + 1), draws: length }),
    );
    // Enough digits to tell the ends of a narrow interval apart.
    const digits = Math.min(15, 3 + Math.max(0, Math.ceil(Math.log10(Math.abs(start) / width / 10))));
    const [low, median, high] = [0.025, 0.5, 0.975].map((share) => tidy(quantile(sorted, share), digits));
    const notes = [
      `Median ${median} (solid); central 95% credible interval ${low} to ${high} (dashed).`,
      `${counted(sorted.length, "draw")}, within a distance of ${tidy(tolerance, 3)}.`,
    ];
    const x = amounts("from", name, [edge(-1), tidy(bins.at(-1)!.to + width, 12)], { grid: false });
    const tallest = new ValueRange();
    tallest.include([0, ...bins.map(({ draws }) => draws)]);
    const y = amounts("draws", "draws", tallest.rounded, { tickMinStep: 1 });
    const tooltip = tooltipOf([
      [name, "datum.from + ' to under ' + datum.to"],
      ["draws", "datum.draws"],
    ]);
    const marker = (places: number[], mark: Spec): Spec => ({
      data: { values: places.map((from) => ({ from })) },
      mark: { type: "rule", aria: false, color: ACCENT, ...mark },
      encoding: { x },
    });
    return stillPanel(`Posterior of ${name}`, notes, (sheet) => ({
      layer: [
        {
          data: sheet.data(bins, () => bins),
          mark: { type: "rect", aria: false, color: NEUTRAL, stroke: "white", strokeWidth: 0.5, tooltip },
          encoding: { x, x2: { field: "to" }, y, y2: { datum: 0 } },
        },
        marker([low, high], { strokeWidth: 1.5, strokeDash: [5, 3] }),
        marker([median], { strokeWidth: 2 }),
      ],
    }));
  });
  return () => panels;
}

export function bestFitPanels(table: ColumnTable, names: readonly string[]): Maker {
  const distances = numbersOf(table.array("distance"));
  const ranked = [...distances.keys()].filter((row) => distances[row] >= 0).sort((a, b) => distances[a] - distances[b]);
  if (ranked.length === 0) throw new Error('No row of the table has a "distance".');
  const rows = ranked.slice(0, MOST_CANDIDATES);
  const panels = paramsOf(table, names).map(([name, values]) => {
    const dots = rows.map((row) => ({ value: values[row], distance: distances[row] }));
    const [x, y] = (["value", "distance"] as const).map((field) => {
      const extent = new ValueRange();
      extent.include(dots.map((dot) => dot[field]));
      const channel = amounts(field, field === "value" ? name : "distance from the data", extent.rounded, {
        tickCount: 4,
        labelFlush: false,
      });
      return merged(channel, { scale: { padding: 10 } });
    });
    const tooltip = tooltipOf([
      [name, "datum.value"],
      ["distance", "datum.distance"],
    ]);
    const notes = [
      `The diamond is the best of ${counted(ranked.length, "candidate")}, at a distance of ${tidy(dots[0].distance, 3)}.`,
      ...(rows.length < ranked.length ? [`The nearest ${counted(rows.length, "candidate")} are drawn.`] : []),
      "Their spread shows how far the search has settled, and is not a confidence interval.",
    ];
    const mark = { type: "point", filled: true, aria: false, tooltip };
    return stillPanel(`Best fit: ${name} = ${tidy(dots[0].value, 6)}`, notes, (sheet) => ({
      layer: [
        { data: sheet.data(dots, () => dots), mark: { ...mark, color: NEUTRAL, size: 35 }, encoding: { x, y } },
        {
          data: { values: [dots[0]] },
          mark: { ...mark, color: ACCENT, shape: "diamond", size: 170, opacity: 1 },
          encoding: { x, y },
        },
      ],
    }));
  });
  return () => panels;
}
