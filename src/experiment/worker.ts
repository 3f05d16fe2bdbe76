// One thread of a pool: it makes its own copy of the model, and takes the next trial until none is left.
import { parentPort, workerData } from "node:worker_threads";
import { Copy } from "../engine/code/copy.js";
import type { Plan } from "../engine/plan.js";
import type { Batch, Report, Setup } from "./pool.js";
import { Store } from "./store.js";
import { Bench } from "./trial.js";

/** In milliseconds. */
const REPORT_PERIOD = 25;

const { parcel, terms, storePath } = workerData as Setup;
const store = storePath === undefined ? undefined : new Store(storePath);
store?.open();
const bench = new Bench(terms, store);
let copy = await Copy.of(parcel);

parentPort!.on("message", async ({ trials, next }: Batch) => {
  let [outcomes, reportedAt]: [Report["outcomes"], number] = [[], performance.now()];
  const report = (isLast: boolean): void => {
    parentPort!.postMessage({ outcomes, paths: isLast ? [...bench.paths] : undefined } satisfies Report);
    [outcomes, reportedAt] = [[], performance.now()];
  };
  for (let index; (index = Atomics.add(next, 0, 1)) < trials.length;) {
    const [plan, ...values] = copy.value as [Plan, ...unknown[]];
    const trial = trials[index];
    const params = Object.entries(trial.params).map(([name, value]) => [
      name,
      Array.isArray(value) ? values[value[0]] : value,
    ]);
    outcomes.push([index, await bench.take(plan, { ...trial, params: Object.fromEntries(params) })]);
    // What one run leaves in an object from outside the world must not reach the next.
    if (!copy.isIntact()) copy = await Copy.of(parcel);
    if (performance.now() - reportedAt > REPORT_PERIOD) report(false);
  }
  report(true);
});
