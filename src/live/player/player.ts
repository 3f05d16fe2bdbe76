// A live chart: its buttons and controls, and what each does to the run.
import type { PlainValue, PlayerSetup, RunScript, WorkerCalls } from "../protocol.js";
import { readAddress, writeAddress } from "./address.js";
import { box, button, element, setText } from "./dom.js";
import { Pace } from "./pace.js";
import { ParamField } from "./param-field.js";
import { Playback } from "./playback.js";
import { Released, type RemoteRun } from "./remote-run.js";
import { Results } from "./results.js";
import { Stage } from "./stage.js";

/** In milliseconds: a worker that has not answered for so long can be stopped, and a restart does not wait for it. */
const PATIENCE = 1000;
/** A run whose ticks took longer keeps its memory out of sight, since making it again would take as long. */
const MOST_REPLAY = 5000;

/** As they are at its end. */
function paramsOf({ params, changes }: RunScript): Record<string, PlainValue> {
  return Object.assign({}, params, ...changes.map((change) => ("params" in change ? change.params : {})));
}

export class Player {
  readonly element: HTMLElement;
  private readonly pace = new Pace();
  private readonly playback: Playback;
  private readonly stage: Stage;
  private readonly results: Results;
  private readonly fields: ParamField[];
  private readonly seed: ParamField;
  private readonly go = button("Go", () => this.playback.setRunning(!this.playback.isRunning), "go");
  private readonly step = button("Step", () => (this.playback.setRunning(false), this.playback.step()));
  private readonly tick = element("output", { "aria-label": "Tick" });
  private readonly date = element("span", { className: "date" });
  private readonly failure = element("pre", { className: "failure", role: "alert", hidden: true });
  private readonly waiting = box(
    "notice",
    "The model is still working.",
    button("Stop", () => this.stop()),
  );
  private readonly actions: HTMLButtonElement[];
  /** A tick has not finished, so the run cannot go on. */
  private hasFailed = false;
  private wasRunning = false;
  private watchdog: ReturnType<typeof setInterval> | undefined = undefined;
  private addressTimer: ReturnType<typeof setTimeout> | undefined = undefined;

  /** `ownsAddress` is false in a notebook. */
  constructor(
    private readonly setup: PlayerSetup,
    private readonly run: RemoteRun,
    private readonly ownsAddress: boolean,
  ) {
    const { title, controls, actions, opening } = setup;
    this.stage = new Stage(
      actions.flatMap(({ name, takesPlace }) => (takesPlace ? name : [])),
      {
        redraw: () => this.playback.redraw(),
        inspect: (point) =>
          this.playback.inTurn(async () => (await run.call(["inspect", point]), this.playback.redraw())),
        act: (action, point) => this.playback.change(() => this.make({ action, point })),
      },
    );
    this.results = new Results(setup, run, (task) => this.playback.inTurn(task));
    this.playback = new Playback(run, this.pace, {
      viewport: () => this.stage.viewport,
      draw: async (frame, viewport) => {
        await this.stage.draw(frame, viewport);
        this.element.classList.remove("starting");
        setText(this.tick, String(frame.tick));
        setText(this.date, [frame.date ?? [], frame.stopped ? "finished" : []].flat().join(" · "));
      },
      changed: () => this.update(),
      digest: (digest) => this.results.showDigest(digest),
      failed: (error) => this.fail(error),
    });
    this.fields = controls.map(
      (control, i) =>
        new ParamField(control, opening.params[control.name], `param${i}`, () => this.setParam(this.fields[i])),
    );
    this.seed = new ParamField({ name: "Seed", usual: 1, actsAtRestart: true }, opening.seed, "seed", () =>
      this.update(),
    );
    this.seed.element.classList.add("seed");
    this.actions = actions.flatMap(({ name, takesPlace }) =>
      takesPlace ? [] : button(name, () => this.playback.change(() => this.make({ action: name }))),
    );
    this.waiting.hidden = true;
    const clock = box("clock", element("span", { "aria-hidden": "true" }, "Tick"), this.tick, this.date);
    this.element = element(
      "section",
      { className: "player starting", "aria-label": title },
      element("header", {}, element("h2", {}, title), clock),
      box(
        "row toolbar",
        box(
          "row",
          this.go,
          this.step,
          button("Restart", () => this.restart()),
        ),
        this.pace.element,
        this.seed.element,
        actions.length > 0 && box("row actions", ...this.actions, this.stage.tools),
      ),
      controls.length > 0 && box("params", ...this.fields.map((field) => field.element)),
      this.waiting,
      this.failure,
      this.stage.element,
      this.results.element,
    );
    this.openAddress();
  }

  /** It has come into sight, or has another size. */
  resume(): void {
    this.watchdog ??= setInterval(() => (this.waiting.hidden = !this.isStuck), PATIENCE / 4);
    if (!this.hasFailed) this.playback.redraw();
    if (this.wasRunning) this.playback.setRunning(true);
    this.wasRunning = false;
  }

  setDark(isDark: boolean): void {
    if (isDark === this.stage.isDark) return;
    this.element.classList.toggle("dark", (this.stage.isDark = isDark));
    if (!this.hasFailed) this.playback.redraw();
  }

  suspend(): void {
    this.wasRunning ||= this.playback.isRunning;
    this.playback.setRunning(false);
  }

  /** `isGone` says that it is no longer in the page. */
  release(isGone: boolean): void {
    if (!isGone && !this.isStuck && (this.playback.frame?.cost ?? 0) > MOST_REPLAY) return;
    this.watchdog = void clearInterval(this.watchdog);
    this.playback.release();
    this.stage.release();
  }

  /** Makes the run that the address holds, unless that is the present one. */
  openAddress(): void {
    if (!this.ownsAddress) return;
    try {
      const script = readAddress(this.setup);
      if (!script || JSON.stringify(script) === JSON.stringify(this.run.script)) return;
      this.playback.setRunning(false);
      // In a report, the chart may be far down the page.
      requestAnimationFrame(() => this.element.scrollIntoView({ block: "nearest" }));
      this.playback.change(() =>
        this.run.restart(script).then(
          () => this.showScript(),
          (error) => {
            if (!(error instanceof Released))
              this.tell(`The run in this address cannot be made again. ${error.message}`);
          },
        ),
      );
    } catch (error) {
      this.tell((error as Error).message);
    }
  }

  get holdsMemory(): boolean {
    return this.run.isHeld;
  }

  private get isStuck(): boolean {
    return performance.now() - (this.run.busySince ?? Infinity) > PATIENCE;
  }

  private showScript(): void {
    const params = paramsOf(this.run.script);
    for (const field of this.fields) field.show(params[field.control.name]);
    this.seed.show(this.run.script.seed);
    this.hasFailed = false;
  }

  private async make(change: Parameters<WorkerCalls["change"]>[0]): Promise<void> {
    if (this.hasFailed) return;
    const [made] = await this.run.call(["change", change]);
    if (made) this.run.record(made);
  }

  private setParam(field: ParamField): void {
    const { name, actsAtRestart } = field.control;
    if (actsAtRestart || this.hasFailed) return this.update();
    // By its turn a slider may have moved on, and only its last value counts.
    this.playback.change(async () => {
      if (paramsOf(this.run.script)[name] === field.value) return;
      await this.make({ params: { [name]: field.value } }).catch(
        (error) => error instanceof Released || field.explain(error.message),
      );
    });
  }

  private restart(): void {
    if (this.isStuck) this.playback.release();
    this.playback.change(async () => {
      const seed = this.seed.value as number;
      const params = Object.fromEntries(this.fields.map(({ control, value }) => [control.name, value]));
      try {
        await this.run.restart({ isFromOpening: false, seed, params, changes: [], tick: 0 });
      } catch (error) {
        const before = this.run.script;
        const suspects = Number.isSafeInteger(seed)
          ? this.fields.filter(({ control, value }) => value !== before.params[control.name])
          : [this.seed];
        if (error instanceof Released || suspects.length === 0) throw error;
        const { message } = error as Error;
        const named = suspects.filter(({ control }) => message.includes(`param "${control.name}"`));
        const atRestart = suspects.filter(({ control }) => control.actsAtRestart);
        for (const field of [named, atRestart, suspects].find(({ length }) => length > 0)!) field.explain(message);
        return;
      }
      for (const field of [...this.fields, this.seed]) field.explain();
      this.hasFailed = false;
      this.tell("");
    });
  }

  /** The run is made again up to its last frame or, if that is what takes so long, is given up. */
  private stop(): void {
    const wasHeld = this.run.isHeld;
    this.playback.setRunning(false);
    this.playback.release();
    if (!wasHeld) {
      this.run.script = this.setup.opening;
      this.showScript();
    }
    this.waiting.hidden = true;
    this.tell(`Stopped. The run is back at tick ${this.run.script.tick}.`);
    this.playback.change(async () => {});
  }

  private fail({ message }: Error): void {
    const { changes, tick } = this.run.script;
    this.hasFailed = true;
    this.tell(message);
    // A value that was set just before is the likely cause.
    const last = changes.at(-1);
    if (last && "params" in last && last.tick >= tick - 1)
      this.fields.find(({ control }) => Object.hasOwn(last.params, control.name))?.explain(message.split("\n")[0]);
    this.update();
  }

  private tell(message: string): void {
    setText(this.failure, message);
    this.failure.hidden = message === "";
  }

  private update(): void {
    const { isRunning, frame } = this.playback;
    const { script } = this.run;
    setText(this.go, isRunning ? "Pause" : "Go");
    this.element.classList.toggle("running", isRunning);
    // A screen reader would otherwise speak every tick.
    this.tick.ariaLive = isRunning ? "off" : "polite";
    this.go.disabled = this.step.disabled = this.hasFailed || frame?.stopped === true;
    for (const action of this.actions) action.disabled = this.hasFailed;
    if (isRunning) this.tell("");
    const params = paramsOf(script);
    for (const field of this.fields) field.setWaiting(field.value !== params[field.control.name]);
    this.seed.setWaiting(this.seed.value !== script.seed);
    // Browsers limit how often an address may change.
    if (this.ownsAddress && !isRunning)
      this.addressTimer ??= setTimeout(() => {
        this.addressTimer = undefined;
        writeAddress(this.setup, this.run.script);
      }, 60);
  }
}
