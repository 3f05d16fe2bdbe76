// A sweep's table, made run by run so that nothing but its columns is kept.
import { shown } from "../../core/util/address.js";
import type { TableColumns } from "./conduct.js";
import { checkRowCount } from "./limits.js";
import { failureOf, type Outcome, type Trial } from "./trial.js";

export class SweepRows {
  private readonly own: TableColumns;
  private readonly measured = new Map<string, unknown[]>();
  /** By row. */
  private readonly errors = new Map<number, string>();
  private firstFailure = "";
  private count = 0;
  private runs = 0;

  constructor(
    private readonly varied: readonly string[],
    private readonly showsTick: boolean,
  ) {
    this.own = [...varied, "replicate", "seed"].map((name) => [name, []]);
  }

  add(trial: Trial, replicate: number, { names, columns, error }: Outcome): void {
    const { measured, errors } = this;
    const length = columns[0]?.length ?? 1;
    checkRowCount(this.count + length);
    if (error !== undefined) {
      errors.set(this.count, error);
      this.firstFailure ||= failureOf(trial, error);
    }
    // As within one run, a record's key is 0 where it is absent.
    for (const name of names.slice(this.showsTick ? 0 : 1))
      if (!measured.has(name))
        measured.set(
          name,
          Array.from({ length: this.count }, (_, row) => (errors.has(row) ? null : 0)),
        );
    for (const [name, values] of measured) {
      const column = columns[names.indexOf(name)];
      for (let row = 0; row < length; row++) values.push(error === undefined ? (column?.[row] ?? 0) : null);
    }
    [...this.varied.map((name) => shown(trial.params[name])), replicate, trial.seed].forEach((value, i) => {
      for (let row = 0; row < length; row++) this.own[i][1].push(value);
    });
    this.count += length;
    this.runs++;
  }

  finish(): TableColumns {
    const { errors, runs, firstFailure } = this;
    if (errors.size === runs) throw new Error(`Every run of the sweep failed. ${firstFailure}`);
    const columns = [...this.own, ...this.measured];
    if (errors.size > 0) {
      console.error(`${errors.size} of ${runs} runs failed; the column "error" says why. ${firstFailure}`);
      columns.push(["error", Array.from({ length: this.count }, (_, row) => errors.get(row) ?? null)]);
    }
    return columns;
  }
}
