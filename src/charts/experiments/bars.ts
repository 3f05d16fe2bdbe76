import type { ColumnTable } from "arquero";
import { ValueRange, numberOf, type Spec, tooltipOf } from "../drawing.js";
import { labelOf } from "../colors/color-scale.js";
import type { Maker } from "../panels/lines.js";
import { merged } from "../settings.js";
import { amounts, labelAt, slots } from "./factors.js";
import { stillPanel } from "./summary.js";

/** The first column of each orders the params. */
const METHODS = [
  {
    title: "Sobol indices",
    unit: "share of the measure's variance",
    bars: { total: "total: with its interactions", first: "first order: the param alone" },
  },
  {
    title: "Morris effects",
    unit: "change in the measure over the param's range",
    bars: { muStar: "μ*: mean size of its effects", sigma: "σ: their standard deviation" },
  },
];

export function methodOf(columns: readonly string[]): (typeof METHODS)[number] | undefined {
  return METHODS.find(({ bars }) => columns.includes("param") && columns.some((name) => Object.hasOwn(bars, name)));
}

export function barPanels(table: ColumnTable): Maker {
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
  const x = amounts("value", unit, extent.rounded);
  const y = merged(slots("top", null, params, false), {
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
  return () => [stillPanel(title, [note], (sheet) => ({ height, layer: draw(sheet.data(marks, () => marks)) }))];
}
