// The panels of heatmap(): the mean of a sweep's runs, by two params.
import { checkOptions } from "../../core/util/errors.js";
import { facetsOf, longest, titleOf } from "../experiments/facets.js";
import { binned, type ParamFactor } from "../experiments/factors.js";
import { caveatsOf, meaningOf, stillPanel, summaryOf } from "../experiments/summary.js";
import type { PanelMaker } from "../panel.js";
import { type ChartSource, sweepFor } from "../source/source.js";
import { labelAt, tooltipOf } from "../spec/expressions.js";
import { amountChannel, labelChannel, NUMBER_FORMAT } from "../spec/guides.js";
import { ValueRange } from "../spec/numbers.js";
import type { Spec } from "../spec/spec.js";

const MOST_CELLS_A_SIDE = 60;

export function heatmapPanels(
  source: ChartSource,
  names?: string | string[],
  options: { x?: string; y?: string } = {},
): PanelMaker {
  const sweep = sweepFor("heatmap", source);
  checkOptions("heatmap", options, ["x", "y"]);
  const measures = sweep.chosenMeasures(names);
  const named = [options.x, options.y].map((name) => (name === undefined ? undefined : sweep.param(name)));
  const spare = longest(sweep.params).filter((param) => !named.includes(param));
  const pair = named.map((param) => param ?? spare.shift()) as ParamFactor[];
  if (!pair[0] || !pair[1] || pair[0] === pair[1])
    throw new Error("A heat map needs two different params that vary. For one, use bands().");
  // A sample has a value of its own for each point, so its cells are ranges that hold a few.
  const most = sweep.tied(pair[0], pair[1]) ? Math.max(5, Math.floor(Math.sqrt(sweep.count(pair) / 5))) : Infinity;
  const [x, y] = pair.map((param) => binned(param, Math.min(most, MOST_CELLS_A_SIDE)));
  const facets = facetsOf(sweep, [x, y], measures.length);
  const groups = sweep.split(facets);

  const panels = measures.flatMap((measure) => {
    const read = sweep.reader(measure);
    const grids = groups.map((runs) =>
      sweep.split([x, y], runs).map((own) => ({ of: own[0].of, ...summaryOf(own.map((run) => read(run))) })),
    );
    const extent = new ValueRange();
    extent.include(grids.flat().map(({ mean }) => mean));
    const color = {
      field: "mean",
      type: "quantitative",
      scale: { scheme: "viridis", domain: extent.rounded },
      legend: { title: `mean of ${measure}`, format: NUMBER_FORMAT, gradientLength: 240 },
    };
    return groups.map((runs, i) => {
      const cells = grids[i].filter(({ mean }) => mean !== null);
      const notes = [meaningOf(grids[i]), ...caveatsOf(sweep, runs, [x, y, ...facets], false)];
      if (cells.length < x.labels.length * y.labels.length) notes.push("Blank cells have no value.");
      const lists = {
        column: cells.map(({ of }) => x.codes[of]),
        row: cells.map(({ of }) => y.codes[of]),
        mean: cells.map(({ mean }) => mean),
        runs: cells.map(({ runs }) => runs),
      };
      const tooltip = tooltipOf([
        [x.name, labelAt(x.labels, "datum.column")],
        [y.name, labelAt(y.labels, "datum.row")],
        [`mean of ${measure}`, "datum.mean"],
        ["runs", "datum.runs"],
      ]);
      return stillPanel(titleOf(measure, facets, runs), notes, (context) => ({
        height: 280,
        layer: [
          {
            data: context.data(lists, () => [lists]),
            transform: [{ flatten: Object.keys(lists) }, ...sidesOf("x", x, "column"), ...sidesOf("y", y, "row")],
            mark: { type: "rect", aria: false, tooltip },
            encoding: { x: axisOf("x", x), x2: { field: "x2" }, y: axisOf("y", y), y2: { field: "y2" }, color },
          },
        ],
      }));
    });
  });
  return () => panels;
}

function sidesOf(axis: string, { edges }: ParamFactor, code: string): Spec[] {
  return [axis, `${axis}2`].map((as, i) => ({
    calculate: edges ? `[${edges}][datum.${code} + ${i}]` : `datum.${code} + ${i - 0.5}`,
    as,
  }));
}

function axisOf(axis: string, { name, labels, edges }: ParamFactor): Spec {
  return edges
    ? amountChannel(axis, name, [edges[0], edges.at(-1)!], { grid: false })
    : labelChannel(axis, name, labels, axis === "x");
}
