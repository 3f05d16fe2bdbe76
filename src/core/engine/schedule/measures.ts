// Takes the measures of each tick, and keeps them as columns.
import { mustBe } from "../../util/errors.js";
import type { Measurement, Plan } from "../plan/plan.js";
import { type CallbackScope, scopeNamed, type RunContext } from "../run-context.js";
import type { AnyWorld } from "../world.js";

export interface MeasureColumn {
  readonly name: string;
  /** The measure that it comes from: its own name, unless that measure gives a record. */
  readonly measure: string;
  /** By tick. */
  readonly values: (number | string | boolean)[];
}

export class Measures {
  /** How many ticks have been taken in full. */
  rows = 0;
  private readonly measures: {
    name: string;
    scope: CallbackScope;
    take(world: AnyWorld): void;
    columns: Map<string, MeasureColumn>;
  }[];

  constructor(
    measures: Plan["measures"],
    private readonly context: RunContext,
  ) {
    this.measures = Object.entries(measures).map(([name, measure]) => {
      const columns = new Map<string, MeasureColumn>();
      return {
        name,
        scope: scopeNamed(`the measure "${name}"`),
        take: (world) => this.record(name, measure(world), columns),
        columns,
      };
    });
  }

  take(): void {
    const { measures, context } = this;
    for (let i = 0; i < measures.length; i++) context.perform(measures[i].scope, measures[i].take);
    this.rows++;
  }

  private record(measure: string, result: Measurement, columns: Map<string, MeasureColumn>): void {
    if (typeof result === "number" || typeof result === "string" || typeof result === "boolean")
      return this.put(columns, measure, measure, result);
    const isRecord =
      typeof result === "object" &&
      result !== null &&
      !Object.getPrototypeOf(Object.getPrototypeOf(result) ?? Object.prototype);
    if (!isRecord || !Object.values(result).every((value) => typeof value === "number"))
      throw mustBe("Its result", "a number, a string, a boolean or a record of numbers", result);
    for (const name of columns.keys()) this.put(columns, measure, name, 0);
    for (const [name, value] of Object.entries(result)) this.put(columns, measure, name, value);
  }

  private put(
    columns: Map<string, MeasureColumn>,
    measure: string,
    name: string,
    value: MeasureColumn["values"][number],
  ): void {
    let column = columns.get(name);
    if (!column) columns.set(name, (column = { name, measure, values: new Array(this.rows).fill(0) }));
    column.values[this.rows] = value;
  }

  /** Takes the place of all that has been taken. A measure that the saved run lacked has no values for its ticks. */
  restore(saved: readonly MeasureColumn[], rows: number): void {
    this.rows = rows;
    for (const { name, columns } of this.measures) {
      const own = saved.filter(({ measure }) => measure === name);
      if (own.length > 0) columns.clear();
      for (const column of columns.values()) columns.set(column.name, { ...column, values: new Array(rows).fill(NaN) });
      for (const column of own) columns.set(column.name, column);
    }
  }

  get columns(): MeasureColumn[] {
    return this.measures.flatMap(({ columns }) => [...columns.values()]);
  }

  /** `tick`, then copies of the columns. */
  table(ticks = Array.from({ length: this.rows }, (_, tick) => tick)): [string, unknown[]][] {
    const sources = new Map([["tick", "the tick"]]);
    const columns = this.columns.map(({ name, measure, values }): [string, unknown[]] => {
      if (sources.has(name))
        throw new Error(
          `The table would have two columns named "${name}", from ${sources.get(name)} and the measure "${measure}". A record's keys name its columns, so give them different keys or names.`,
        );
      sources.set(name, `the measure "${measure}"`);
      return [name, ticks.map((tick) => values[tick])];
    });
    return [["tick", ticks], ...columns];
  }
}
