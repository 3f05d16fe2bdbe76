// Stands between the watchdog, the library's long jobs and the running cell.
import type { Job, Supervisor } from "../../core/util/interrupt.js";
import type { PackagesUsed } from "./packages-used.js";
import { Publisher } from "./publisher.js";
import { interruption, type RunningCell } from "./running-cell.js";
import { isInUserCode } from "../../cells/traceback.js";
import { type Duties, Watchdog } from "./watchdog.js";

/** In milliseconds: how long any code has to heed an interrupt, and how long a tick may take at least. */
const [GRACE, SLOW_TICK] = [300, 3000];

export class Supervision implements Supervisor, Duties {
  readonly watchdog = new Watchdog(this);
  /** Only Jupyter's server limits the rate, and `biotope report`, which opens a channel to the kernel, has none. */
  readonly publisher = new Publisher(!process.send, () => this.watchdog.remind());
  cell?: RunningCell;
  private tickDue = 0;
  private unheeded?: { since: number; explained?: boolean; stoppedAt?: Error };

  /** Only with a ledger, so that other kernels pay nothing for records. */
  readonly witness: Supervisor["witness"];

  constructor(
    readonly packagesUsed?: PackagesUsed,
    readonly ignoresStores = false,
  ) {
    this.witness = packagesUsed?.witness.bind(packagesUsed);
  }

  follow(job: Job): void {
    this.cell?.follow(job);
  }

  attend(work: Promise<unknown>): void {
    this.cell?.attend(work);
  }

  expect(milliseconds: number): void {
    this.tickDue = performance.now() + Math.max(SLOW_TICK, 3 * milliseconds);
  }

  takeInterrupt(): boolean {
    if (this.watchdog.interrupts === 0 || !this.cell?.askNicely()) return false;
    this.watchdog.take();
    this.unheeded = undefined;
    return true;
  }

  whenFree(): void {
    const { cell, unheeded } = this;
    [this.unheeded, this.tickDue] = [undefined, 0];
    this.publisher.flush();
    if (this.watchdog.take() === 0 || !cell) return;
    if (!unheeded?.stoppedAt) return cell.interrupt();
    cell.abandon(unheeded.stoppedAt);
    for (const job of cell.progress.jobs) {
      job.interrupted = true;
      job.end();
    }
  }

  whileBusy(): boolean {
    const { publisher, watchdog } = this;
    if (publisher.busy) watchdog.remind();
    else publisher.flush();
    if (watchdog.interrupts === 0) return false;

    const now = performance.now();
    const unheeded = (this.unheeded ??= { since: now });
    if (now - unheeded.since < GRACE) return false;
    const inTick = this.tickDue > 0 && Boolean(this.cell?.progress.jobs.length);
    const here = interruption(inTick ? "The run was stopped within a tick. Start the model again." : undefined);
    // The compiler, or the drawing of a chart, would be left broken, and both end by themselves.
    if (!isInUserCode(here)) return false;
    if (watchdog.interrupts === 1) {
      // A module that is cut short as it loads stays half made.
      if (here.stack!.includes("node:internal/modules/")) return false;
      if (now < this.tickDue) return this.explain(unheeded);
    }
    unheeded.stoppedAt = here;
    return true;
  }

  private explain(unheeded: { explained?: boolean }): false {
    if (unheeded.explained || this.publisher.busy) return false;
    unheeded.explained = true;
    process.stderr.write("Waiting for the tick to end. Interrupt again to stop now and lose the simulation.\n");
    return false;
  }
}
