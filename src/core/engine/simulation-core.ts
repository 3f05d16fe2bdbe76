// Takes a started model's ticks, one at a time.
import type { AgentStore } from "../agents/agent-store.js";
import { ownCopy } from "../layers/copy.js";
import { streamKey } from "../random/random.js";
import { describe, messageOf } from "../util/errors.js";
import { within } from "../util/portable/environment.js";
import type { MadeChange } from "./changes.js";
import type { Watch } from "./outer/watch.js";
import type { Plan } from "./plan/plan.js";
import { type RunContext, scopeNamed } from "./run-context.js";
import { Measures } from "./schedule/measures.js";
import { Schedule } from "./schedule/schedule.js";
import { dependentsOf } from "./settings.js";
import { setParam } from "./start/options.js";
import type { AnyWorld } from "./world.js";

/** How a simulation was started. */
export interface StartRecord {
  /** Of one that was loaded: "seed" and the names of params, where it was given others than the checkpoint's. */
  renewed?: readonly string[];
  /** Of the files that it has read. */
  readonly paths: Set<string>;
  readonly startedAt: number;
  /** The params in place of the defaults. */
  readonly given: object;
  /** The values that its run began with, of those that `load` or `branch` has given anew. */
  readonly replaced: Record<string, unknown>;
  readonly workers: number | undefined;
}

const STOPPING = scopeNamed("stopWhen");

/** A group, a list, a layer or a function is true even when it is empty, and would end every run at its start. */
function checkAnswer(answer: unknown, world: AnyWorld): unknown {
  const isAlwaysTrue =
    typeof answer === "function" ||
    (Object(answer) === answer && (Symbol.iterator in (answer as object) || Object.values(world).includes(answer)));
  if (!isAlwaysTrue) return answer;
  throw new Error(
    `It gave ${describe(answer)}, which always counts as true. Give true or false, as \`size === 0\` does.`,
  );
}

/** The stream of code that draws between ticks. */
const BETWEEN_TICKS = streamKey("between ticks");

/** The part of a simulation that digests and checkpoints work on: its state, and what a tick does to it. */
export class SimulationCore {
  readonly world: AnyWorld;
  readonly firstSeed: number;
  stopped = false;
  readonly measures: Measures;
  /** Those that have been made, in their order. */
  readonly madeChanges: MadeChange[] = [];
  /** Those that an experiment has given it and that are yet to be made, last first. */
  plannedChanges: MadeChange[] = [];
  /** Of those that have changed, as they were at the start. */
  readonly firstParams: Record<string, unknown> = {};
  protected schedule: Schedule;
  private readonly watches: Watch[] = [];
  /** Set during a tick, and left so by one that does not finish. */
  private unfinished: string | undefined = undefined;

  constructor(
    readonly plan: Plan,
    readonly context: RunContext,
    readonly agentStore: AgentStore,
    readonly origin: StartRecord,
  ) {
    this.world = context.world;
    this.firstSeed = context.random.seed;
    this.schedule = new Schedule(plan, context, agentStore);
    this.measures = new Measures(plan, context);
    agentStore.tidy();
    this.finishTick();
  }

  get seed(): number {
    return this.context.random.seed;
  }

  /** From now on. It is checked at once for what the start has done. */
  watch(watch: Watch): void {
    this.watches.push(watch);
    this.checkWatches();
  }

  /** A change that comes to light only now has spoilt the ticks since the last check. */
  checkWatches(): void {
    try {
      for (const watch of this.watches) watch.check();
    } catch (error) {
      throw this.failed(error);
    }
  }

  private failed(error: unknown): unknown {
    this.unfinished = `It stopped with this error. ${messageOf(error)}`;
    this.context.tiling?.close(error);
    return error;
  }

  /** Once a checkpoint's state is in place. With no `random`, the seed is a new one. */
  resume(random: number[] | undefined): void {
    this.betweenTicks();
    if (random) this.context.random.state = random;
  }

  protected checkFinished(verb: string): void {
    if (this.unfinished !== undefined)
      throw new Error(
        `The simulation cannot ${verb}, since tick ${this.world.clock.tick} has not finished. Start the model again. ${this.unfinished}`.trim(),
      );
  }

  protected takeTick(): void {
    this.watched(SimulationCore.phases);
  }

  /** If the params are refused, nothing has changed. An action that fails leaves the simulation unfinished. */
  protected makeChange(change: MadeChange): void {
    const { tick, params, action, at } = change;
    const { context, madeChanges: changes } = this;
    if (params) this.setParams(ownCopy(params, "A change's `params`"));
    const { state } = context.random;
    let ordinal = 1;
    for (let i = changes.length - 1; changes[i]?.tick === tick; i--) if (changes[i].action === action) ordinal++;
    changes.push(change);
    const name = `the action "${action}"`;
    const act = (): void =>
      context.perform({ name, key: streamKey(`${name} ${ordinal}`) }, (world) =>
        this.plan.actions![action!](world, (at && [...at])!),
      );
    this.watched(() => {
      if (action !== undefined) context.sending(`${name} ${ordinal}`, act, false)();
      this.betweenTicks();
    });
    context.random.state = state;
  }

  setParams(values: Record<string, unknown>): void {
    const { plan, context, firstParams } = this;
    const params = this.world.params as typeof values;
    const old = { ...params };
    const names = Object.keys(values).filter((name) => !Object.is(values[name], old[name]));
    const dependents = names.length > 0 ? dependentsOf(names, plan, context) : [];
    const { state } = context.random;
    const set = (to: typeof values): void => {
      for (const name of names) setParam(params, name, to[name]);
      for (const dependent of dependents)
        if (dependent === "schedule") this.schedule = new Schedule(plan, context, this.agentStore);
        else dependent.renewSettings();
      context.random.state = state;
    };
    try {
      set(values);
    } catch (error) {
      set(old);
      throw error;
    }
    for (const name of names) if (!Object.hasOwn(firstParams, name)) firstParams[name] = old[name];
  }

  private watched(work: (simulation: SimulationCore) => void): void {
    const { watches } = this;
    for (let i = 0; i < watches.length; i++) watches[i].beginTick();
    this.unfinished = "";
    try {
      within(this.context, work, this);
      for (let i = 0; i < watches.length; i++) watches[i].endTick();
    } catch (error) {
      throw this.failed(error);
    }
    this.unfinished = undefined;
  }

  private static phases(simulation: SimulationCore): void {
    simulation.context.tiling?.beginTick();
    simulation.context.clock.advance();
    simulation.schedule.tick();
    simulation.finishTick();
  }

  private finishTick(): void {
    this.measures.take();
    this.betweenTicks();
    this.context.tiling?.endTick(this);
  }

  private betweenTicks(): void {
    const { stops } = this.plan;
    this.stopped =
      stops.length > 0 &&
      stops.some((test) => this.context.perform(STOPPING, (world) => checkAnswer(test(world), world)));
    this.context.random.enter(BETWEEN_TICKS, this.context.clock.tick);
  }
}
