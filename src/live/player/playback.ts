// Gives the worker one task at a time, and draws the frames that come back, while the worker makes the next.
import type { Frame, PanelFrame, Viewport } from "../protocol.js";
import type { Pace } from "./pace.js";
import { type Call, Released, type RemoteRun } from "./remote-run.js";

/** In milliseconds: the most that the ticks of one frame may take, if there are several. */
const TICKING = 10;
/** A worker that takes longer for a frame gets its next task at once, and not when the screen is next drawn. */
const SLOW_FRAME = 12;

export interface PlaybackEvents {
  viewport(): Viewport;
  draw(frame: Frame, viewport: Viewport): Promise<void>;
  /** It has started or ceased to run, or its state has changed while it is paused. */
  changed(): void;
  /** With none, the one before is out of date. */
  digest(digest?: string): void;
  failed(error: Error): void;
}

/** A frame has only what has changed, so one that was never drawn goes into the next. */
function joined(earlier: Frame, later: Frame): Frame {
  const join = (panel: PanelFrame | undefined, before: PanelFrame | undefined): PanelFrame | undefined =>
    panel && before && !panel.spec
      ? { ...panel, spec: before.spec, datasets: { ...before.datasets, ...panel.datasets } }
      : (panel ?? before);
  return { ...later, panels: later.panels.map((panel, i) => join(panel, earlier.panels[i])) };
}

export class Playback {
  isRunning = false;
  /** The last that has come. */
  frame: Frame | undefined = undefined;
  private tasks: (() => Promise<void>)[] = [];
  private isBusy = false;
  /** What is on the screen is not the run as it is. */
  private isStale = false;
  private lacksDigest = true;
  private undrawn: [Frame, Viewport] | undefined = undefined;
  private isAwake = false;
  private isSlow = false;

  constructor(
    private readonly run: RemoteRun,
    private readonly pace: Pace,
    private readonly events: PlaybackEvents,
  ) {}

  setRunning(isRunning: boolean): void {
    if (isRunning === this.isRunning) return;
    this.isRunning = isRunning;
    this.pace.begin();
    this.touch();
    this.events.changed();
    this.wake();
  }

  /** For a task that leaves the state as it is. */
  inTurn(task: () => Promise<void>): void {
    this.tasks.push(task);
    void this.work();
  }

  /** For one that changes it. */
  change(task: () => Promise<void>): void {
    this.inTurn(async () => {
      this.touch();
      await task();
    });
  }

  redraw(): void {
    this.isStale = true;
    void this.work();
  }

  step(): void {
    this.change(() => this.fetchFrame(["advance", 1, 0]));
  }

  /** Ends the worker, and forgets what it was yet to do. The next task makes the run again. */
  release(): void {
    this.tasks = [];
    this.undrawn = undefined;
    this.isStale = false;
    this.run.release();
  }

  private touch(): void {
    this.isStale = this.lacksDigest = true;
    this.events.digest();
  }

  private next(): (() => Promise<void>) | undefined {
    if (this.tasks.length > 0) return this.tasks.shift();
    if (this.undrawn && !(this.isRunning && this.isSlow)) return undefined;
    const ticks = this.isRunning ? this.pace.takeDue() : 0;
    if (ticks > 0) return () => this.fetchFrame(["advance", ticks, TICKING]);
    if (this.isStale) return () => this.fetchFrame();
    if (this.isRunning || !this.lacksDigest || !this.run.isHeld) return undefined;
    return async () => {
      this.lacksDigest = false;
      const [digest] = await this.run.call(["digest"]);
      if (!this.lacksDigest) this.events.digest(digest);
    };
  }

  private async work(): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    for (let task; (task = this.next());) await task().catch((error) => this.fail(error));
    this.isBusy = false;
  }

  private fail(error: Error): void {
    if (error instanceof Released) return;
    this.isRunning = this.isStale = this.lacksDigest = false;
    this.events.failed(error);
  }

  private async fetchFrame(...first: Call[]): Promise<void> {
    const viewport = this.events.viewport();
    const began = performance.now();
    this.isStale = false;
    const frame = (await this.run.call(...first, ["frame", viewport, this.isRunning])).at(-1) as Frame;
    this.isSlow = performance.now() - began > SLOW_FRAME;
    this.run.script = { ...this.run.script, tick: frame.tick };
    this.frame = frame;
    this.undrawn = [this.undrawn ? joined(this.undrawn[0], frame) : frame, viewport];
    if (frame.stopped) this.setRunning(false);
    if (!this.isRunning) this.events.changed();
    this.wake();
  }

  /** A hidden tab gets no animation frames, so a run in one waits. */
  private wake(): void {
    if (this.isAwake) return;
    this.isAwake = true;
    requestAnimationFrame(async () => {
      const { undrawn } = this;
      this.undrawn = undefined;
      void this.work();
      if (undrawn) await this.events.draw(...undrawn).catch((error) => this.fail(error));
      this.isAwake = false;
      if (this.isRunning || this.undrawn) this.wake();
    });
  }
}
