// Observed data, as numbers to hold a run's measures against.
import type { ColumnTable } from "arquero";
import type { Plan } from "../../core/engine/plan/plan.js";
import { PeriodSummary } from "../../core/engine/schedule/periods.js";
import { mustBe } from "../../core/util/errors.js";
import { observedTicks } from "./observed-ticks.js";

/** The measures at the last tick, or a table or list of rows with `tick` or `time`, and measures. An empty cell is not compared. */
export type Observations = Readonly<Record<string, number>> | ColumnTable | readonly object[];

export class Target {
  readonly measures: string[];
  /** Undefined where the data are of the last tick. */
  readonly ticks: number[] | undefined;
  /** Measure by measure, as the runner gives a run's numbers. NaN where there is none. */
  readonly values: number[];

  constructor(observed: Observations, plan: Plan) {
    const table = observed as ColumnTable;
    const rows = (
      typeof table?.objects === "function" ? table.objects() : Array.isArray(observed) ? observed : [observed]
    ) as Record<string, unknown>[];
    if (rows.length === 0 || !rows.every((row) => typeof row === "object" && row !== null))
      throw mustBe(
        "The observed data",
        "measures such as { sheep: 120 }, or a table of them with `tick` or `time`",
        observed,
      );
    const names = [...new Set(rows.flatMap((row) => Object.keys(row)))];
    const { columns, ticks } = observedTicks(rows, names, plan);
    this.measures = names.filter((name) => !columns.includes(name));
    this.ticks = ticks;
    this.values = this.measures.flatMap((measure) =>
      rows.map((row, i) => {
        const value = row[measure] ?? NaN;
        if (/number|boolean/.test(typeof value) && Math.abs(Number(value)) !== Infinity) return Number(value);
        throw mustBe(`"${measure}" in row ${i + 1} of the observed data`, "a number", value);
      }),
    );
    if (this.values.every(Number.isNaN))
      throw new Error("The observed data have no values. Give each measure's column its name.");
    this.measures.forEach((measure, k) => {
      const observedAt = ticks?.filter((_, row) => !Number.isNaN(this.values[k * rows.length + row]));
      if (observedAt) checkWholePeriods(measure, observedAt, plan);
    });
  }
}

/** Within a period, a measure still has the last one's value. Only a table with a row for each tick would expect that. */
function checkWholePeriods(measure: string, ticks: number[], { periods = {}, calendar }: Plan): void {
  const period = Object.hasOwn(periods, measure) && periods[measure];
  if (!period) return;
  const { isEnd } = new PeriodSummary(measure, period, calendar);
  const within = ticks.find((tick) => !isEnd(tick));
  const all = new Set(ticks);
  if (within === undefined || (all.size > 2 && ticks.filter((tick) => !all.has(tick - 1)).length === 1)) return;
  throw new Error(
    `The observed data have "${measure}" at tick ${within}, which ends none of that measure's periods. ` +
      "Leave out a part of a period, and start the clock where the data's periods start.",
  );
}
