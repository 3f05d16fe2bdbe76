// A cell under way: the work that it has begun, and what an interrupt does to it.
import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import type { Job } from "../../core/util/interrupt.js";
import { Progress } from "../../node/progress.js";
import { progressBundle } from "../display/display.js";
import type { Send } from "./publisher.js";

export function interruption(message = "The cell was interrupted."): Error {
  return Object.assign(new Error(message), { name: "Interrupted" });
}

export class RunningCell {
  /** Once set, the notebook's functions that were waiting never go on. */
  abandoned = false;
  readonly progress: Progress;
  /** How many pieces of work it has begun. */
  begun = 0;
  /** The number of the last whose promise it holds. */
  held = 0;
  private asked = false;
  /** Those still going, each with its number. */
  private readonly going = new Map<Promise<unknown>, number>();
  private jobEnded?: () => void;
  private fail!: (reason: unknown) => void;
  private readonly failed = new Promise<never>((_, reject) => (this.fail = reject));

  constructor(publish: Send) {
    const transient = { display_id: randomUUID() };
    let shown = 0;
    this.progress = new Progress((bars) =>
      publish(shown++ ? "update_display_data" : "display_data", { ...progressBundle(bars), transient }),
    );
  }

  /** Settles as `work` does, unless the cell is abandoned first. Jobs do not outlive it. */
  async run<T>(work: Promise<T>): Promise<T> {
    try {
      return await Promise.race([work, this.failed]);
    } finally {
      for (const job of this.progress.jobs) job.interrupted = true;
      this.progress.hide();
    }
  }

  follow(job: Job): void {
    this.progress.follow(job);
    if (job.ended) this.jobEnded?.();
  }

  /** The failure of `work` is left to whoever awaits it. */
  attend(work: Promise<unknown>): void {
    const over = (): boolean => this.going.delete(ended);
    const ended: Promise<unknown> = work.then(over, over);
    this.going.set(ended, ++this.begun);
  }

  /** The work that is still going, of all but the first `since` pieces. */
  goingSince(since: number): Promise<unknown>[] {
    return since === this.begun ? [] : [...this.going].flatMap(([ended, number]) => (number > since ? [ended] : []));
  }

  /** Waits for that work, and for whatever it leads to. */
  async finish(since: number): Promise<void> {
    do {
      await Promise.all(this.goingSince(since));
      // Node reports an unhandled rejection only between turns of the event loop.
      await setImmediate();
    } while (this.goingSince(since).length > 0);
  }

  /** Waits for what the cell's code has left going. */
  async settled(): Promise<void> {
    do {
      while (this.progress.jobs.length > 0) await new Promise<void>((resolve) => (this.jobEnded = resolve));
      await this.finish(0);
    } while (this.progress.jobs.length > 0);
  }

  /** True only once, so that code which catches its interruption cannot outlast a second. */
  askToStop(): boolean {
    return !this.asked && (this.asked = true);
  }

  interrupt(): void {
    const { jobs } = this.progress;
    if (jobs.length > 0 && this.askToStop()) for (const job of jobs) job.interrupted = true;
    else this.abandon(interruption());
  }

  abandon(reason: unknown): void {
    this.abandoned = true;
    this.fail(reason);
  }
}
