// Long work that can be interrupted and tells its progress, to whoever runs it: a kernel or a command.
import { host } from "#host";
import type { Signals } from "../host.js";
import { messageOf } from "./errors.js";

/** A job lets other work in this often, in milliseconds. */
const SLICE = 30;

/** On the global object, since a notebook may import another copy of this package than the kernel's own. */
const SUPERVISOR = Symbol.for("biotope.supervisor");
const shared = globalThis as { [SUPERVISOR]?: Supervisor };

export interface Supervisor {
  /** Hears of a job as it begins, after each slice of it, and once it has ended. */
  follow(job: Job): void;
  /** Hears of work that must be let finish, even if nothing awaits it. */
  attend?(work: Promise<unknown>): void;
  /**
   * Hears of each result, and of a simulation again whenever it goes on. `record` gives its record as it is then. What
   * `isFinal` waits for the answer, so that its model is not changed before it is hashed.
   */
  noteResult?(result: object, record: () => Promise<object>, isFinal?: boolean): Promise<unknown> | void;
  /** Experiments must then take every run anew, and leave their stores alone, as outputs do a database's tables. */
  readonly ignoresStores?: boolean;
  /** Work begins that is spoilt if it is cut short, and that has so far taken up to this long. */
  expect?(milliseconds: number): void;
  /** Whether an interrupt is waiting for the event loop. Whoever is told so must stop. */
  takeInterrupt?(): boolean;
}

export function supervise(supervisor: Supervisor | undefined): void {
  shared[SUPERVISOR] = supervisor;
}

export function supervisor(): Supervisor | undefined {
  return shared[SUPERVISOR];
}

/** Keeps a notebook's cell open until the work is done, even if the cell forgot its `await`. */
export function attended<T>(given: Promise<T> | (() => Promise<T>)): Promise<T> {
  const work = typeof given === "function" ? given() : given;
  if (!supervisor()?.attend) return work;
  supervisor()!.attend!(work);
  // A promise of its own, so that a failure which nobody awaits is still reported.
  return work.then();
}

/** Work of `total` ticks or runs, perhaps Infinity. It counts them in `done`, and stops when it is `interrupted`. */
export class Job {
  done = 0;
  interrupted = false;
  ended = false;
  private rested = 0;
  private signals: Signals | undefined = undefined;

  /** `unit` is plural. `release` is called once at the end, even of work that was cut short with no `finally`. */
  constructor(
    readonly title: string,
    readonly total: number,
    readonly unit: string,
    private readonly release?: () => void,
  ) {}

  /** Work that `hasFiles` to finish is interrupted by a request to terminate too, and the process ends after it. */
  async run<T>(work: () => Promise<T>, hasFiles = false): Promise<T> {
    let failure: unknown;
    try {
      // Stock tslab is killed by an interrupt if the listener was added while its cell was still synchronous.
      await this.rest();
      this.signals = host.onInterrupt(() => (this.interrupted = true), hasFiles);
      return await work();
    } catch (error) {
      throw (failure = error);
    } finally {
      // A signal that came while the files were finished is heard only after a whole turn of the event loop.
      if (hasFiles) await host.yield().then(host.yield);
      this.end();
      this.signals?.passOn(failure ? messageOf(failure) : undefined);
    }
  }

  /** Whether it is time to `rest`. */
  get tired(): boolean {
    return performance.now() - this.rested >= SLICE;
  }

  /** Tells the progress, and lets an interrupt in. */
  async rest(): Promise<void> {
    supervisor()?.follow(this);
    await host.yield();
    this.rested = performance.now();
  }

  end(): void {
    if (this.ended) return;
    this.ended = true;
    this.signals?.stop();
    this.release?.();
    supervisor()?.follow(this);
  }
}
