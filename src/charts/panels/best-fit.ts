// The panels of bestFit(): the candidates that `fit` returns, by each param.
import { counted } from "../../core/util/errors.js";
import { NEUTRAL } from "../colors/colors.js";
import { ACCENT, calibratedParams } from "../experiments/calibration.js";
import { numbersOf } from "../experiments/runs.js";
import { stillPanel } from "../experiments/summary.js";
import type { PanelMaker } from "../panel.js";
import { type ChartSource, tableFor } from "../source/source.js";
import { tooltipOf } from "../spec/expressions.js";
import { amountChannel } from "../spec/guides.js";
import { tidy, ValueRange } from "../spec/numbers.js";
import { merged } from "../spec/settings.js";

const MOST_CANDIDATES = 1000;

export function bestFitPanels(source: ChartSource, names: readonly string[]): PanelMaker {
  const table = tableFor("bestFit", source, "best fit");
  const distances = numbersOf(table.array("distance"));
  const ranked = [...distances.keys()].filter((row) => distances[row] >= 0).sort((a, b) => distances[a] - distances[b]);
  if (ranked.length === 0) throw new Error('No row of the table has a "distance".');
  const rows = ranked.slice(0, MOST_CANDIDATES);
  const panels = calibratedParams(table, names).map(([name, values]) => {
    const dots = rows.map((row) => ({ value: values[row], distance: distances[row] }));
    const [x, y] = (["value", "distance"] as const).map((field) => {
      const extent = new ValueRange();
      extent.include(dots.map((dot) => dot[field]));
      const channel = amountChannel(field, field === "value" ? name : "distance from the data", extent.rounded, {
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
    return stillPanel(`Best fit: ${name} = ${tidy(dots[0].value, 6)}`, notes, (context) => ({
      layer: [
        { data: context.data(dots, () => dots), mark: { ...mark, color: NEUTRAL, size: 35 }, encoding: { x, y } },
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
