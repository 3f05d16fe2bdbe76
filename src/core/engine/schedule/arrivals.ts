// Agents who come during a run.
import type { BreedImpl } from "../../agents/breed.js";
import { findName } from "../../agents/placement/columns.js";
import { AgentRows, sitesOf } from "../../agents/placement/agent-rows.js";
import { checkCount, type MappingPlan, type Placement, type RowOptions } from "../../agents/placement/mapping.js";
import { integers } from "../../util/arrays.js";
import { located } from "../../layers/vector/located.js";
import type { Records } from "../../layers/vector/records.js";
import type { CallbackScope, RunContext } from "../run-context.js";
import type { Follower } from "./timeline.js";
import { columnLike, Timetable } from "./timetable.js";

/** Makes agents as a timetable has it, at the beginning of the tick that their time falls in. */
export function arrivalsOf(
  records: Records,
  breed: BreedImpl,
  options: RowOptions,
  scope: CallbackScope,
  context: RunContext,
): Follower {
  const timetable = new Timetable(records, context.calendar);
  const placed = (prefix: string): Records | undefined => {
    const pair = ["x", "y"].map((axis) => columnLike(records, new RegExp(`^${prefix}${axis}$`)));
    const columns =
      pair[0] && pair[1] ? (pair as string[]) : [columnLike(records, new RegExp(`^${prefix}$`)) ?? []].flat();
    return columns.length > 0 ? located(records, options.crs, undefined, columns) : undefined;
  };
  const field = findName(breed.schema.fields, "destination");
  const destinations = field && placed("destination");
  const ends = destinations ? sitesOf(destinations, breed) : undefined;
  const columns = { ...options.columns, ...(ends && { [field!]: null }) };
  const agentRows = new AgentRows(placed("source") ?? records, breed, { ...options, columns });
  agentRows.check();

  return {
    name: breed.name,
    follow(before, now) {
      const due = timetable.due(before, now);
      if (due.length === 0) return;
      context.perform(scope, () => {
        checkCount(
          "The number of agents that are due",
          due.reduce((sum, [, count]) => sum + count, 0),
        );
        for (const [row, count] of due) {
          const placed = agentRows.place(integers(count).fill(row), true);
          const goals = ends ? Array.from(placed.cells, () => ends.pointOf(row, context.random)) : [];
          const fill: Placement["fill"] = (agent, nth) => {
            placed.fill!(agent, nth);
            if (goals[nth]) agent[field!] = goals[nth];
          };
          breed.build({ kind: "mapping", by: "placed", placement: { ...placed, fill } } as MappingPlan);
        }
      });
    },
  };
}
