// Takes an experiment's runs on threads.
import { Worker } from "node:worker_threads";
import { messageOf } from "../../core/util/errors.js";
import type { PoolReport, PoolSetup, WorkerPool } from "../../experiment/runs/pool.js";
import type { Trial } from "../../experiment/runs/trial.js";

export interface TrialBatch {
  readonly trials: readonly Trial[];
  /** Shared by all workers. */
  readonly next: Int32Array;
}

/** Threads that last for a whole experiment, so that each reads its files and warms its code once. */
export class ThreadPool implements WorkerPool {
  private readonly workers: Worker[] = [];
  /** Kept, since a worker may also stop between two batches. */
  private failure: Error | undefined = undefined;
  private fail?: (failure: Error) => void;
  private hear?: (report: PoolReport) => void;

  constructor(
    private readonly size: number,
    private readonly setup: PoolSetup,
  ) {}

  async run(trials: readonly Trial[], hear: (report: PoolReport) => void): Promise<void> {
    while (this.workers.length < Math.min(this.size, trials.length)) this.addWorker();
    const batch: TrialBatch = { trials, next: new Int32Array(new SharedArrayBuffer(4)) };
    let busy = this.workers.length;
    await new Promise<void>((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.fail = reject;
      this.hear = (report) => {
        hear(report);
        if (report.paths && --busy === 0) resolve();
      };
      for (const worker of this.workers) worker.postMessage(batch);
    });
  }

  private addWorker(): void {
    // The model goes as text, so a worker needs none of the loaders that this process may have.
    const worker = new Worker(new URL("worker.js", import.meta.url), { workerData: this.setup, execArgv: [] });
    const fail = (why: string): void => {
      this.failure ??= new Error(`A worker has stopped: ${why}. With { workers: 1 } the model runs on this thread.`);
      this.fail?.(this.failure);
    };
    worker.on("error", (error) => fail(messageOf(error).replace(/\.$/, "")));
    worker.on("exit", (code) => fail(`it exited with the code ${code}`));
    worker.on("message", (report: PoolReport) => this.hear!(report));
    this.workers.push(worker);
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }
}
