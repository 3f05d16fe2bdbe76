import { Worker } from "node:worker_threads";
import { messageOf } from "../../core/util/errors.js";
import type { SerializedModel } from "../../serialize/serialize.js";
import type { Outcome, TrialSettings, Trial } from "../../experiment/runs/trial.js";

export interface Setup {
  /** Of the plan, and then the values of params that are objects. */
  readonly serialized: SerializedModel;
  readonly terms: TrialSettings;
  readonly storePath: string | undefined;
}

export interface Batch {
  readonly trials: readonly Trial[];
  /** Shared by all workers. */
  readonly next: Int32Array;
}

export interface Report {
  readonly outcomes: [index: number, outcome: Outcome][];
  /** Only in a batch's last. */
  readonly paths: string[] | undefined;
}

/** Threads that last for a whole experiment, so that each reads its files and warms its code once. */
export class ThreadPool {
  private readonly workers: Worker[] = [];
  /** Kept, since a worker may also stop between two batches. */
  private failure: Error | undefined = undefined;
  private fail?: (failure: Error) => void;
  private hear?: (report: Report) => void;

  constructor(
    private readonly size: number,
    private readonly setup: Setup,
  ) {}

  async run(trials: readonly Trial[], hear: (report: Report) => void): Promise<void> {
    while (this.workers.length < Math.min(this.size, trials.length)) this.hire();
    const batch: Batch = { trials, next: new Int32Array(new SharedArrayBuffer(4)) };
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

  private hire(): void {
    // The model goes as text, so a worker needs none of the loaders that this process may have.
    const worker = new Worker(new URL("worker.js", import.meta.url), { workerData: this.setup, execArgv: [] });
    const fail = (why: string): void => {
      this.failure ??= new Error(`A worker has stopped: ${why}. With { workers: 1 } the model runs on this thread.`);
      this.fail?.(this.failure);
    };
    worker.on("error", (error) => fail(messageOf(error).replace(/\.$/, "")));
    worker.on("exit", (code) => fail(`it exited with the code ${code}`));
    worker.on("message", (report: Report) => this.hear!(report));
    this.workers.push(worker);
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }
}
