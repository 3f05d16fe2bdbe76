import { createRequire } from "node:module";
import type { ColumnTable } from "arquero";

const require = createRequire(import.meta.url);

/** Arquero takes longer to load than a small model takes to run, so it waits for the first table. */
export function tableOf(columns: readonly (readonly [name: string, values: unknown[]])[]): ColumnTable {
  const { table } = require("arquero") as typeof import("arquero");
  const names = columns.map(([name]) => name);
  return table(Object.fromEntries(columns), names);
}
