// Which experiment a table is of, and the picture that suits it.
import type { ColumnTable } from "arquero";
import type { Maker } from "../panels/lines.js";
import { bandPanels } from "./bands.js";
import { barPanels, methodOf } from "./bars.js";
import { bestFitPanels, posteriorPanels } from "./calibration.js";
import { heatmapPanels } from "./heatmap.js";
import { numbersOf, Runs } from "./runs.js";

export type Kind = "sweep" | "sensitivity analysis" | "posterior" | "best fit";

export interface Experiment {
  readonly kind: Kind;
  readonly table: ColumnTable;
  readonly lastTick: number;
}

export function experimentOf(source: unknown): Experiment | undefined {
  const given = source as ColumnTable | undefined;
  if (typeof given?.columnNames !== "function") return undefined;
  const columns = given.columnNames();
  // The table of one run starts with its ticks, whatever its measures are called.
  if (columns[0] === "tick") return undefined;
  const table = given.ungroup().reify();
  const kind = kindOf(table, columns);
  if (kind && table.numRows() === 0) throw new Error("The table has no rows to draw. Check its filter.");
  const ticks = numbersOf(columns.includes("tick") ? table.array("tick") : []);
  return kind && { kind, table, lastTick: ticks.reduce((last, tick) => (tick > last ? tick : last), 0) };
}

function kindOf(table: ColumnTable, columns: readonly string[]): Kind | undefined {
  if (columns.includes("replicate")) return "sweep";
  if (methodOf(columns)) return "sensitivity analysis";
  if (!columns.includes("seed")) return undefined;
  if (columns[columns.indexOf("seed") + 1] !== "distance") return "sweep";
  // The candidates of a fit share their seed, and each draw of a posterior has its own.
  return new Set(table.array("seed")).size === 1 ? "best fit" : "posterior";
}

const NEEDS: Record<Kind, string> = {
  sweep: 'the table of a sweep, with its varied params and then "replicate"',
  "sensitivity analysis": "the table of sobol() or morris()",
  posterior: 'the table of abc(), with its "seed" and "distance"',
  "best fit": 'the table of fit(), with its "seed" and "distance"',
};

export function tableFor(verb: string, kind: Kind, experiment: Experiment | undefined): ColumnTable {
  if (experiment?.kind === kind) return experiment.table;
  throw new Error(`${verb}() needs ${NEEDS[kind]}.${experiment ? ` This one is of a ${experiment.kind}.` : ""}`);
}

export function usualPanels({ kind, table }: Experiment): Maker {
  if (kind === "sensitivity analysis") return barPanels(table);
  if (kind !== "sweep") return (kind === "posterior" ? posteriorPanels : bestFitPanels)(table, []);
  const sweep = new Runs(table);
  const { params, ticks } = sweep;
  // With few values of either param, bands show the spread too.
  const isGrid =
    params.length === 2 && params.every(({ labels }) => labels.length > 4) && !sweep.tied(params[0], params[1]);
  return (isGrid && ticks.length === 0 ? heatmapPanels : bandPanels)(sweep);
}
