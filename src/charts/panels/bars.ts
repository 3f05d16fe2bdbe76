// The panel of bars(): the indices of a sensitivity analysis.
import { labelOf } from "../colors/color-scale.js";
import { methodOf } from "../experiments/sensitivity.js";
import { stillPanel } from "../experiments/summary.js";
import type { PanelMaker } from "../panel.js";
import { type ChartSource, tableFor } from "../source/source.js";
import { labelAt, tooltipOf } from "../spec/expressions.js";
import { amountChannel, labelChannel } from "../spec/guides.js";
import { numberOf, ValueRange } from "../spec/numbers.js";
import { merged } from "../spec/settings.js";
import type { Spec } from "../spec/spec.js";

export function barPanels(source: ChartSource): PanelMaker {
  const table = tableFor("bars", source, "sensitivity analysis");
  const { title, unit, bars } = methodOf(table.columnNames())!;
  const kinds = Object.entries(bars).filter(([column]) => table.columnNames().includes(column));
  const rows = (table.objects() as Record<string, number>[]).sort((a, b) => b[kinds[0][0]] - a[kinds[0][0]]);
  const [params, labels] = [rows.map(({ param }) => labelOf(param)), kinds.map(([, label]) => label)];
  const thickness = 0.76 / kinds.length;
  const marks = rows.flatMap((row, param) =>
    kinds.map(([column], kind) => {
      const [value, low, high] = ["", "Low", "High"].map((ending) => numberOf(row[column + ending]));
      const [top, middle, bottom] = [0, 0.5, 1].map((share) => param - 0.38 + (kind + share) * thickness);
      return { param, kind, value, low, high, top, middle, bottom };
    }),
  );
  const extent = new ValueRange();
  extent.include([0, ...marks.flatMap(({ value, low, high }) => [value, low, high])]);
  const x = amountChannel("value", unit, extent.rounded);
  const y = merged(labelChannel("top", null, params, false), {
    scale: { reverse: true },
    axis: { values: [...params.keys()] },
  });
  const tooltip = tooltipOf([
    ["param", labelAt(params, "datum.param")],
    ["bar", labelAt(labels, "datum.kind")],
    ["value", "datum.value"],
    ["95% from", "datum.low"],
    ["95% to", "datum.high"],
  ]);
  const color = {
    field: "kind",
    type: "nominal",
    scale: { domain: [...labels.keys()], range: ["#56b4e9", "#e69f00"] },
    legend: { title: null, labelExpr: labelAt(labels, "datum.value") },
  };
  const note = marks.some(({ low }) => low !== null) ? "Lines are 95% confidence intervals, by bootstrap." : "";
  const draw = (data: Spec): Spec[] => [
    {
      data,
      mark: { type: "rect", aria: false, tooltip },
      encoding: { x, x2: { datum: 0 }, y, y2: { field: "bottom" }, color },
    },
    {
      data,
      transform: [{ filter: "isValid(datum.low) && isValid(datum.high)" }],
      mark: { type: "rule", aria: false, color: "#222", strokeWidth: 1.5, tooltip },
      encoding: { x: { ...x, field: "low" }, x2: { field: "high" }, y: { ...y, field: "middle" } },
    },
  ];
  const height = Math.max(80, 38 * params.length);
  return () => [stillPanel(title, [note], (context) => ({ height, layer: draw(context.data(marks, () => marks)) }))];
}
