// The measures of a run at given ticks, which may lie after it has stopped.
import type { Ticks } from "../../core/engine/clock.js";
import { PeriodSummary } from "../../core/engine/schedule/periods.js";
import { everyTest } from "../../core/engine/schedule/timing.js";
import type { SimulationImpl } from "../../core/engine/simulation.js";

/** Its state stays as it is, so nothing more is added to a sum or an increase over a period: an epidemic that is over has no daily cases. */
export function measuresAt({ measures, plan, world }: SimulationImpl, ticks: readonly number[]): [string, unknown[]][] {
  const last = world.clock.tick;
  const table = measures.table(ticks.map((tick) => Math.min(tick, last)));
  const { periods = {} } = plan;
  const latest = ticks.reduce((most, tick) => Math.max(most, tick));
  if (latest <= last) return table;
  measures.columns.forEach((column, k) => {
    const period = Object.hasOwn(periods, column.measure) && periods[column.measure];
    if (!period) return;
    const summary = new PeriodSummary(column.measure, period, plan.calendar);
    const ends = twoEnds(summary, last, latest);
    const final = ends[0] === last ? column.values[last] : summary.soFar(column, last);
    const [, values] = table[k + 1];
    ticks.forEach((tick, row) => {
      if (tick >= ends[0]) values[row] = tick >= ends[1] && period.mean === undefined ? 0 : final;
    });
  });
  return table;
}

/**
 * A row for every so many ticks, and the last. Whoever reads the table takes a stopped run to keep its last row, so that
 * run goes on until its sums and increases are 0, or to `steps`.
 */
export function measuresEvery(simulation: SimulationImpl, every: Ticks, steps: number): [string, unknown[]][] {
  const { measures, plan, world } = simulation;
  const last = world.clock.tick;
  const counts = Object.entries(plan.periods ?? {}).filter(([, period]) => period && period.mean === undefined);
  if (last >= steps || counts.length === 0) return measures.table(every);
  const settled = Math.max(
    ...counts.map(
      ([name, period]) => twoEnds(new PeriodSummary(name, period!, plan.calendar), last, steps)[1] ?? steps,
    ),
  );
  const isDue = everyTest("the sweep", every, plan.calendar);
  const ticks = [0];
  for (let tick = 1; ticks.at(-1)! < settled; tick++) if (isDue(tick)) ticks.push(tick);
  const [, ...columns] = measuresAt(simulation, ticks);
  return [["tick", ticks.map((tick) => Math.min(tick, steps))], ...columns];
}

/** The first two ticks from `first` to `latest` that end a period. */
function twoEnds(summary: PeriodSummary, first: number, latest: number): number[] {
  const ends: number[] = [];
  for (let tick = first; tick <= latest && ends.length < 2; tick++) if (summary.isEnd(tick)) ends.push(tick);
  return ends;
}
