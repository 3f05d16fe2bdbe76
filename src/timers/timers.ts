// Timers as the world has them: what users call, and what digests, checkpoints and workers ask of them.
// Without this, a bundler cuts the core into more chunks for this file's sake, and every page grows by kilobytes.
import "../index.js";
import { type AnyAgent, type AnyBreed, BREED, isAgent, refuseDead, SLOT } from "../core/agents/agent.js";
import type { AgentStore, SlotTimer } from "../core/agents/agent-store.js";
import type { BreedImpl } from "../core/agents/breed.js";
import { ticksIn, timeAt } from "../core/engine/clock.js";
import type { TimerPlan } from "../core/engine/plan/plan.js";
import type { RunContext } from "../core/engine/run-context.js";
import { breedsOf } from "../core/engine/start/populate.js";
import { join } from "../core/engine/world.js";
import { INSPECT } from "../core/host.js";
import { describe, mustBe, quoted } from "../core/util/errors.js";
import { IDENTITY } from "../core/util/values/identity.js";
import { Agenda, type TimerState } from "./agenda.js";
import { UNSET } from "./settings.js";
import type { Delay, WorldTimer } from "./types.js";

/** A moment that is within this share of a whole tick is that tick, so that ten delays of 0.1 end in the first. */
const ROUNDING = 1e-12;

function momentAfter(delay: Delay, timer: TimerState, context: RunContext): number {
  if (typeof delay !== "number" || !(delay >= 0)) return momentOfTime(delay, timer, context);
  const moment = context.clock.now + delay;
  const whole = Math.round(moment);
  return Math.abs(moment - whole) <= ROUNDING * whole ? whole : moment;
}

function momentOfTime(time: Delay, { delayName }: TimerState, { clock: { now }, calendar }: RunContext): number {
  if (typeof time !== "string" && !(time instanceof Date))
    throw mustBe(delayName, "a number of ticks, 0 or more", time);
  const moment = now + ticksIn(calendar, delayName, time, now);
  if (!(moment >= now)) throw mustBe(delayName, "a time that has not passed", time);
  // Times are whole milliseconds and `now` is not, so the date of a tick could otherwise fall just after it.
  const whole = Math.round(moment);
  return whole !== moment && whole >= now && timeAt(calendar, whole) === timeAt(calendar, moment) ? whole : moment;
}

/** A layer's hook runs at the end of the tick by the clock, and so after the moments of timers that have yet to go off. */
function ticksUntil(moment: number, { clock }: RunContext): number | undefined {
  return moment === moment ? Math.max(0, moment - clock.now) : undefined;
}

class AgentTimer {
  readonly #agenda: Agenda;
  readonly #timer: TimerState;
  readonly #breeds: readonly AnyBreed[];

  constructor(plan: TimerPlan, agenda: Agenda) {
    const { context, agentStore } = (this.#agenda = agenda);
    const timer = (this.#timer = agenda.add(plan));
    const { settings } = timer;
    const breeds = (this.#breeds = breedsOf(plan.breeds, context.world));
    const bySlot: SlotTimer = {
      momentOf: (slot) => settings.momentOf(slot),
      put: (slot, moment) => agenda.put(timer, slot, moment),
      renumber: (newSlotOf) => settings.renumber(newSlotOf),
    };
    agentStore.timers.push(bySlot);
    for (const breed of breeds) {
      breed.timers.push(bySlot);
      breed.deathListeners.push({ drop: (_, slot) => settings.clear(slot) });
    }
    const momentsOf = (breed: BreedImpl): Float64Array => {
      const slots = breed.slotsOfAll();
      return new Float64Array(slots.length).map((_, i) => settings.momentOf(slots[i]));
    };
    context.customMembers.set(plan.name, {
      // A tile has its agents' settings.
      save: (withTiles) => (withTiles ? Object.fromEntries(breeds.map((it) => [it.name, momentsOf(it)])) : null),
      restore(moments: Record<string, Float64Array> | null) {
        for (const breed of moments ? breeds : [])
          breed.slotsOfAll().forEach((slot, i) => agenda.put(timer, slot, moments![breed.name][i]));
      },
    });
    Object.preventExtensions(this);
  }

  get [IDENTITY](): string {
    return `timer ${this.#timer.name}`;
  }

  set(agent: AnyAgent, delay: Delay, surplus?: never): void {
    this.#check(agent, "set(me, delay)", surplus);
    if (!agent.alive) refuseDead(agent, `have its timer "${this.#timer.name}" set`);
    this.#change(agent, momentAfter(delay, this.#timer, this.#agenda.context));
  }

  left(agent: AnyAgent, surplus?: never): number | undefined {
    this.#check(agent, "left(me)", surplus);
    return agent.alive ? ticksUntil(this.#timer.settings.momentOf(agent[SLOT]), this.#agenda.context) : undefined;
  }

  cancel(agent: AnyAgent, surplus?: never): void {
    this.#check(agent, "cancel(me)", surplus);
    if (agent.alive) this.#change(agent, UNSET);
  }

  #check(agent: AnyAgent, usage: string, surplus: undefined): void {
    const breeds = this.#breeds;
    const isOwn = isAgent(agent) && (agent[BREED] === breeds[0] || breeds.includes(agent[BREED]));
    if (!isOwn || surplus !== undefined) this.#refuse(isOwn ? surplus : agent, usage, !isOwn && isAgent(agent));
  }

  #refuse(given: unknown, usage: string, isStranger: boolean): never {
    const { name } = this.#timer;
    throw new Error(
      `The timer "${name}" is for this simulation's ${quoted(this.#breeds.map((it) => it.name))}, and cannot take ` +
        `${describe(given)}. ${isStranger ? "List the breed in .timer()" : `Write ${name}.${usage}`}.`,
    );
  }

  #change(agent: AnyAgent, moment: number): void {
    if (this.#agenda.agentStore.journal !== undefined) this.#noteChange(agent, moment);
    this.#agenda.put(this.#timer, agent[SLOT], moment);
  }

  #noteChange(agent: AnyAgent, moment: number): void {
    const [agenda, timer, slot] = [this.#agenda, this.#timer, agent[SLOT]];
    const { journal, actor } = agenda.agentStore;
    if (slot !== actor && !journal!.isNewborn(slot))
      throw new Error(
        `It changes the timer "${timer.name}" of agent ${agent.id} of "${agent[BREED].name}". ` +
          "In simultaneous order an agent changes only itself: let the other set its own, or use shuffled order.",
      );
    const before = timer.settings.momentOf(slot);
    journal!.note({
      undo: () => agenda.put(timer, slot, before),
      redo: () => agent.alive && agenda.put(timer, agent[SLOT], moment),
    });
  }

  [INSPECT](): string {
    return `"${this.#timer.name}" (a timer of ${quoted(this.#breeds.map((it) => it.name))})`;
  }
}

/** The one key of a timer of the world. Workers watch it, as they do the keys of a layer. */
const MOMENT: unique symbol = Symbol("moment");

type HeldSetting = [moment: number, madeAt: number];

class WorldTimerImpl implements WorldTimer {
  readonly [MOMENT]: Float64Array;
  readonly #agenda: Agenda;
  readonly #timer: TimerState;
  /** What the tile that has its turn has set it to, and when. */
  #held: HeldSetting | undefined = undefined;

  constructor(plan: TimerPlan, agenda: Agenda) {
    const { context } = (this.#agenda = agenda);
    const timer = (this.#timer = agenda.add(plan));
    const put = (moment: number): void => agenda.put(timer, 0, moment);
    this[MOMENT] = timer.settings.bySlot.subarray(0, 1);
    // Agents' timers go off tile by tile, and the setting that was made last by the clock must stay.
    let latest = -Infinity;
    context.tiling?.heldBack.push({
      take: () => {
        const held = this.#held;
        [this.#held, latest] = [undefined, -Infinity];
        return held;
      },
      land([moment, madeAt]: HeldSetting) {
        if (madeAt >= latest) put(moment);
        latest = Math.max(latest, madeAt);
      },
    });
    context.customMembers.set(plan.name, { save: () => this.#moment, restore: put });
    Object.preventExtensions(this);
  }

  get [IDENTITY](): string {
    return `timer ${this.#timer.name}`;
  }

  get #moment(): number {
    return this.#held?.[0] ?? this[MOMENT][0];
  }

  set(delay: Delay, surplus?: never): void {
    this.#check("set(delay)", isAgent(delay) ? delay : surplus);
    this.#change(momentAfter(delay, this.#timer, this.#agenda.context));
  }

  left(surplus?: never): number | undefined {
    this.#check("left()", surplus);
    return ticksUntil(this.#moment, this.#agenda.context);
  }

  cancel(surplus?: never): void {
    this.#check("cancel()", surplus);
    this.#change(UNSET);
  }

  #check(usage: string, surplus: unknown): void {
    if (surplus === undefined) return;
    const { name } = this.#timer;
    throw new Error(
      `The timer "${name}" is the world's, and cannot take ${describe(surplus)}. ` +
        `Write ${name}.${usage}, or name a breed in .timer().`,
    );
  }

  #change(moment: number): void {
    if (this.#agenda.agentStore.journal !== undefined) this.#noteChange(moment);
    const { tiling, clock } = this.#agenda.context;
    if (tiling?.inTile) this.#held = [moment, clock.now];
    else this.#agenda.put(this.#timer, 0, moment);
  }

  #noteChange(moment: number): void {
    const [held, before] = [this.#held, this.#moment];
    const { agentStore, context } = this.#agenda;
    agentStore.journal!.note({
      undo: () => (context.tiling ? (this.#held = held) : this.#agenda.put(this.#timer, 0, before)),
      redo: () => this.#change(moment),
    });
  }

  [INSPECT](): string {
    return `"${this.#timer.name}" (a timer of the world)`;
  }
}

/** Puts them in the world, and gives the function that makes their `first` settings once all else has started. */
export function startTimers(plans: readonly TimerPlan[], context: RunContext, agentStore: AgentStore): () => void {
  const { world } = context;
  const agenda = new Agenda(context, agentStore);
  context.timers = agenda.goOff;
  for (const plan of plans)
    join(world, plan.name, plan.breeds.length > 0 ? new AgentTimer(plan, agenda) : new WorldTimerImpl(plan, agenda));
  return () => {
    for (const { name, first } of plans) {
      if (first === undefined) continue;
      const title = `\`first\` of the timer "${name}"`;
      const delay = context.settle(title, first);
      context.attempt(title, () => (world[name] as WorldTimer).set(delay));
    }
  };
}
