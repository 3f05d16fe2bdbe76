// One thread of a pool: it makes its own copy of the model, and takes the next trial until none is left.
import { parentPort, workerData } from "node:worker_threads";
import { intactCopies } from "../../serialize/deserialize.js";
import type { TrialBatch } from "./thread-pool.js";
import type { PoolReport, PoolSetup } from "../../experiment/runs/pool.js";
import { FileStore } from "./store.js";
import { TrialRunner } from "../../experiment/runs/trial.js";

/** In milliseconds. */
const REPORT_PERIOD = 25;

const { serialized, settings, storePath } = workerData as PoolSetup;
const store = storePath === undefined ? undefined : new FileStore(storePath);
const trialRunner = new TrialRunner(intactCopies(serialized), settings, store);

parentPort!.on("message", async ({ trials, next }: TrialBatch) => {
  let [outcomes, reportedAt]: [PoolReport["outcomes"], number] = [[], performance.now()];
  const report = async (isLast: boolean): Promise<void> => {
    // What the model has printed would otherwise pile up here, and be lost when the thread is ended.
    for (const stream of [process.stdout, process.stderr])
      if (stream.writableLength > 0) await new Promise((written) => stream.write("", written));
    parentPort!.postMessage({ outcomes, paths: isLast ? [...trialRunner.paths] : undefined } satisfies PoolReport);
    [outcomes, reportedAt] = [[], performance.now()];
  };
  for (let index; (index = Atomics.add(next, 0, 1)) < trials.length;) {
    outcomes.push([index, await trialRunner.take(trials[index])]);
    if (performance.now() - reportedAt > REPORT_PERIOD) await report(false);
  }
  await report(true);
});
