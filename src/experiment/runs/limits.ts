// How large an experiment may be.
import { counted } from "../../core/util/errors.js";
import { checkMemory } from "../../core/util/memory.js";

const MAX_RUNS = 10_000_000;
/** So many runs are handed out at once. Until they are rows, each takes far more memory than its row does. */
export const BATCH = 10_000;
export const FEWER = "Ask for fewer at a time";

/** About what it takes to plan a run at a point with so many params, and to keep a number from it. */
export const pointBytes = (params: number): number => 340 + 40 * params;

/** `heap` is the memory that they take. */
export function checkRuns(runs: number, heap = 0): number {
  if (runs > MAX_RUNS && runs < Infinity)
    throw new Error(`${runs} runs are more than the limit of ${MAX_RUNS}. ${FEWER}.`);
  checkMemory(`An experiment of ${counted(runs, "run")}`, { heap }, FEWER);
  return runs;
}

/** V8's lists end not far above this. */
const MAX_ROWS = 100_000_000;
/** What a value takes in a column that grows. */
export const VALUE_BYTES = 16;

export function checkRowCount(rows: number): number {
  if (rows <= MAX_ROWS) return rows;
  throw new Error(
    `${rows} rows are more than a sweep's limit of ${MAX_ROWS}. Ask for fewer runs, or a larger \`every\`.`,
  );
}
