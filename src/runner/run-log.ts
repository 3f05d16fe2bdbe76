// The records of a notebook's runs, and how an executed notebook keeps them.
import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { RunRecord } from "../core/engine/record.js";
import type { CellRecords } from "../kernel/messages.js";
import { codeCells, type Notebook, textOf } from "./ipynb.js";
import { cellsWithoutPasswords } from "./passwords.js";

const FORMAT = 2;

/** `cell` is an id. */
export type LoggedRun = RunRecord & { readonly cell: string };

export interface RunLog {
  /** The id of each cell that is run, and the SHA-256 of its code. */
  readonly cells: [id: string, hash: string][];
  readonly modules: CellRecords["modules"];
  readonly runs: LoggedRun[];
}

export interface StoredLog extends RunLog {
  readonly format: number;
  /** The source notebook: from the executed one's folder, and from the folder in which the report was made. */
  readonly source: [string, string];
  /** The number of the cell at which the report ended. */
  readonly failed?: number;
}

export function emptyLog(notebook: Notebook): RunLog {
  const cells = codeCells({ cells: cellsWithoutPasswords(notebook.cells) }).map(({ id, source }): [string, string] => [
    id,
    createHash("sha256").update(textOf(source)).digest("hex"),
  ]);
  return { cells, modules: {}, runs: [] };
}

export function addTo(log: RunLog, cell: string, { records, modules }: CellRecords): void {
  for (const record of records) log.runs.push({ cell, ...(record as RunRecord) });
  Object.assign(log.modules, modules);
}

/** Counts from 1, as errors and the page do. */
export function numberOf({ cells }: RunLog, cell: string): number {
  return cells.findIndex(([id]) => id === cell) + 1;
}

/** With links followed, as far as it exists. */
function real(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(real(dirname(path)), basename(path));
}

/** Paths are relative, so that a project can move. Each run leaves out what it shares with the one before. */
export function storedForm(log: RunLog, source: string, executed: string, failed: number | undefined): object {
  const whole = join(real(resolve(dirname(source))), basename(source));
  const from = (folder: string): string => relative(real(resolve(folder)), whole).replaceAll("\\", "/");
  const runs = log.runs.map((run, i) =>
    Object.fromEntries(
      Object.entries(run).filter(
        ([key, value]) => !isDeepStrictEqual(value, log.runs[i - 1]?.[key as keyof LoggedRun]),
      ),
    ),
  );
  return { format: FORMAT, source: [from(dirname(executed)), from(".")], failed, ...log, runs };
}

export function storedLog({ metadata }: Notebook, path: string): StoredLog {
  const stored = metadata.biotope as StoredLog | undefined;
  const refuse = (cause: string): Error => new Error(`Cannot verify "${path}": ${cause}.`);
  if (!stored)
    throw refuse('it has no run records. Give the notebook that `biotope report` wrote, which is in "out" by default');
  if (stored.format > FORMAT)
    throw refuse(`its records have format ${stored.format}, and this Biotope reads up to ${FORMAT}. Upgrade Biotope`);
  const damaged = refuse("its run records are damaged. Restore it from a copy, or make the report again");
  if (![stored.source, stored.cells, stored.runs].every(Array.isArray) || !stored.modules) throw damaged;
  // Records of format 1 do not say what was varied.
  let last = { varied: {} } as LoggedRun;
  const runs = stored.runs.map((run) => (last = { ...last, ...run }));
  if (!runs.every((it) => it.digest && it.table && it.params && it.files && it.versions && it.impurities))
    throw damaged;
  return { ...stored, runs };
}
