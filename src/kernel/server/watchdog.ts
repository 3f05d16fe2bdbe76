// Hears interrupts on a thread of its own, and reaches the main thread even while that is in an endless loop.
import { once } from "node:events";
import { Session } from "node:inspector";
import { runInThisContext } from "node:vm";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";

/** The places in the memory that the threads share. */
const [SIGNALS, WANTED, STOP] = [0, 1, 2];
/** Between two visits to a busy main thread, in milliseconds. */
const PERIOD = 100;
const VISIT = "biotope.visit";

export interface WatchdogListener {
  /** Called from the event loop, soon after an interrupt or a `remind`. */
  whenFree(): void;
  /** Called in the middle of whatever keeps the event loop from that. True ends that code, with no `finally`. */
  whileBusy(): boolean;
}

export class Watchdog {
  private readonly state = new Int32Array(new SharedArrayBuffer(12));
  private taken = 0;
  private timer?: NodeJS.Timeout;

  constructor(private readonly listener: WatchdogListener) {}

  async start(): Promise<void> {
    // While one listener stays, those that a cell adds and removes cannot take the signal back from the thread.
    process.on("SIGINT", () => this.interrupt());
    Object.assign(globalThis, { [Symbol.for(VISIT)]: () => this.visit() });
    const thread = new Worker(new URL(import.meta.url), { workerData: this.state });
    await once(thread, "message");
    thread.on("message", () => this.free()).unref();
  }

  /** For an interrupt that comes by another way than the thread. */
  interrupt(): void {
    this.taken--;
    this.free();
  }

  /** How many interrupts have not been taken. */
  get interrupts(): number {
    return Atomics.load(this.state, SIGNALS) - this.taken;
  }

  take(): number {
    const { interrupts } = this;
    this.taken += interrupts;
    return interrupts;
  }

  remind(): void {
    this.timer ??= setTimeout(() => this.free(), PERIOD / 4);
    if (Atomics.exchange(this.state, WANTED, 1) === 0) Atomics.notify(this.state, WANTED);
  }

  private free(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    Atomics.store(this.state, WANTED, 0);
    this.listener.whenFree();
  }

  private visit(): void {
    Atomics.store(this.state, WANTED, 0);
    if (this.interrupts > 0) this.remind();
    if (!this.listener.whileBusy()) return;
    // Stay until the order to stop is queued, so that it hits the code that was judged and no other.
    Atomics.store(this.state, STOP, 1);
    Atomics.wait(this.state, STOP, 1);
  }
}

/** The thread's loop. A signal ends it at any point, and it is then begun again. */
function watch(state: Int32Array, signals: number): never {
  Atomics.store(state, SIGNALS, signals);
  Atomics.store(state, WANTED, Math.sign(signals));
  parentPort!.postMessage("");
  for (;;) {
    Atomics.wait(state, WANTED, 0);
    Atomics.wait(state, WANTED, 1, PERIOD);
    if (Atomics.load(state, STOP)) {
      post("Runtime.terminateExecution");
      Atomics.store(state, STOP, 0);
      Atomics.notify(state, STOP);
      parentPort!.postMessage("");
    } else if (Atomics.load(state, WANTED)) {
      post("Runtime.evaluate", { expression: `globalThis[Symbol.for("${VISIT}")]()` });
    }
  }
}

/** Within the process: no port is opened. A session that stayed would hold up the exit. */
function post(method: string, parameters?: object): void {
  const session = new Session();
  session.connectToMainThread();
  session.post(method, parameters);
  session.disconnect();
}

if (!isMainThread) {
  let signals = 0;
  // Only `vm` hears a signal off the main thread. It ends the innermost script that asked for it, and kills the process
  // if there is none, so the outer scripts cover the instants in which an inner one is begun again.
  const listen = (depth: number): never => {
    for (;;) {
      try {
        Object.assign(globalThis, { inner: () => (depth > 0 ? listen(depth - 1) : watch(workerData, signals)) });
        runInThisContext("inner()", { breakOnSigint: true });
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_INTERRUPTED") throw error;
        signals++;
      }
    }
  };
  listen(4);
}
