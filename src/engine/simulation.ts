import type { ColumnTable } from "arquero";
import type { Population } from "../agents/population.js";
import { checkWhole, messageOf } from "../base/errors.js";
import { Job, supervisor } from "../base/interrupt.js";
import { tableOf } from "../base/table.js";
import { streamKey } from "../random/random.js";
import { digestOf } from "./digest.js";
import { Measures } from "./measures.js";
import type { Plan } from "./plan.js";
import { Schedule } from "./schedule.js";
import type { Stage } from "./stage.js";
import type { AnyWorld } from "./world.js";

/** A model under way. */
export interface Simulation<W> {
  readonly world: W;
  readonly seed: number;
  /** One tick. */
  step(): void;
  /** Many ticks. An interrupt stops it between two of them, and the simulation can go on. */
  run(steps: number): Promise<void>;
  /** `tick`, then the measures: one row for the start, and one for each tick since. */
  table(): ColumnTable;
  /** A hash of the whole state, in lower-case hex: equal digests mean equal simulations. */
  digest(): string;
}

/** The stream of code that draws between ticks. */
const BETWEEN_TICKS = streamKey("between ticks");

export class Run implements Simulation<AnyWorld> {
  readonly world: AnyWorld;
  readonly seed: number;
  readonly measures: Measures;
  private readonly schedule: Schedule;
  private running = false;
  /** Set during a tick, and left so by one that does not finish. */
  private unfinished: string | undefined = undefined;
  /** In milliseconds. It tells a slow tick from an endless one. */
  private longestTick = 0;

  constructor(
    readonly plan: Plan,
    private readonly stage: Stage,
    readonly population: Population,
  ) {
    this.world = stage.world;
    this.seed = stage.random.seed;
    this.schedule = new Schedule(plan, stage, population);
    this.measures = new Measures(plan.measures, stage);
    population.tidy();
    this.finishTick();
  }

  step(): void {
    this.checkIdle("step");
    if (supervisor()?.takeInterrupt?.()) throw this.interruption();
    this.tick();
  }

  run(steps: number): Promise<void> {
    return this.advance("run", steps);
  }

  /** `watch` is called before the first tick and after each, and waited for. */
  async advance(verb: string, steps: number, watch?: () => Promise<void>): Promise<void> {
    this.checkIdle(verb);
    checkWhole(`The number of steps to ${verb}`, steps);
    const job = new Job(this.plan.title, steps, "ticks", () => (this.running = false));
    this.running = true;
    await job.run(async () => {
      if (watch) await watch();
      while (job.done < steps && !job.interrupted) {
        this.tick();
        job.done++;
        if (watch) await watch();
        if (job.tired) await job.rest();
      }
      if (job.interrupted) throw this.interruption();
    });
  }

  table(): ColumnTable {
    this.checkIdle("table");
    return tableOf(this.measures.table());
  }

  digest(): string {
    this.checkIdle("digest");
    return digestOf(this.plan, this.stage, this.population);
  }

  checkIdle(verb: string): void {
    if (this.running)
      throw new Error(`${verb}() was called while a run() or play() is still going. Put \`await\` before that call.`);
  }

  private interruption(): Error {
    const message = `Interrupted after tick ${this.world.clock.tick}. The simulation can go on from there.`;
    return Object.assign(new Error(message), { name: "Interrupted" });
  }

  private tick(): void {
    const { clock } = this.stage;
    if (this.unfinished !== undefined)
      throw new Error(
        `The simulation cannot go on, since tick ${clock.tick} has not finished. Start the model again. ${this.unfinished}`.trim(),
      );
    supervisor()?.expect?.(this.longestTick);
    const began = performance.now();
    this.unfinished = "";
    try {
      clock.advance();
      this.schedule.tick();
      this.finishTick();
    } catch (error) {
      this.unfinished = `It stopped with this error. ${messageOf(error)}`;
      throw error;
    }
    this.unfinished = undefined;
    this.longestTick = Math.max(this.longestTick, performance.now() - began);
  }

  private finishTick(): void {
    this.measures.take();
    this.stage.random.enter(BETWEEN_TICKS, this.stage.clock.tick);
  }
}
