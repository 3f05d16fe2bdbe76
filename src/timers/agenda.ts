// Lets all the timers of a simulation go off, in order of their moments.
import { SLOT } from "../core/agents/agent.js";
import type { AgentStore } from "../core/agents/agent-store.js";
import type { TimerPlan } from "../core/engine/plan/plan.js";
import { type CallbackScope, type RunContext, scopeNamed } from "../core/engine/run-context.js";
import type { Tiling } from "../core/engine/schedule/tiles.js";
import { mix, type StreamKey } from "../core/random/random.js";
import { tieRankAt } from "../core/random/ties.js";
import { log } from "../core/util/portable/math.js";
import { Entries, Heap, WITHDRAWN } from "./queue.js";
import { Settings } from "./settings.js";
import { StallGuard } from "./stall.js";

/** How many timers may go off at one moment and set one with no delay, and how many more for each agent. */
const [MOST_UNDELAYED, MORE_FOR_EACH_AGENT] = [1_000_000, 10];
/** How many passes over the tiles may begin at one moment. */
const MOST_PASSES = 10_000;
/** How many agents are fetched from memory together. */
const AHEAD = 32;
const ALL_TIMERS = scopeNamed("the timers");

export interface TimerState {
  readonly index: number;
  readonly name: string;
  /** For errors. */
  readonly delayName: string;
  readonly isWorlds: boolean;
  readonly scope: CallbackScope;
  readonly settings: Settings;
  readonly act: (slot: number) => unknown;
  /** Where its random stream has got to, in this tick or in this tile's turn. */
  stream: number[] | undefined;
  tieSeed: number;
}

/** In both words, since a stream joins the first with `mix(seed)`: pass 2 of seed 1 would be pass 1 of seed 2. */
const keyOfPass = ([first, second]: StreamKey, pass: number): StreamKey => [first ^ mix(pass), second ^ mix(mix(pass))];

export class Agenda {
  private readonly timers: TimerState[] = [];
  private readonly entries = new Entries();
  /** In a tiled model, it has only the world's timers. */
  private readonly due = new Heap(this.entries);
  /** The first of those, taken out ahead of their turns. */
  private readonly nextEntries = new Int32Array(AHEAD);
  private readonly nextMoments = new Float64Array(AHEAD);
  /** In a tiled model: the agents' timers that are due on this worker, and those of the tile that has its turn. */
  private readonly dueInTiles = new Heap(this.entries);
  private readonly dueInTile = new Heap(this.entries);
  /** Where a new setting goes that is due in this tick, while timers go off. An agent's must not be after `barrier`. */
  private worldsHeap: Heap | undefined = undefined;
  private agentsHeap: Heap | undefined = undefined;
  private barrier = Infinity;
  /** Of the timer that is going off. */
  private moment = NaN;
  private rank = 0;
  private hasSetUndelayed = false;
  private drawing: TimerState | undefined = undefined;
  /** Of messages, in this tick. */
  private deliveries = 0;
  private readonly undelayed = new StallGuard(MOST_UNDELAYED);

  constructor(
    readonly context: RunContext,
    readonly agentStore: AgentStore,
  ) {}

  add({ name, breeds, act }: TimerPlan): TimerState {
    const { context, agentStore, timers } = this;
    const scope = scopeNamed(`the timer "${name}"`);
    const isWorlds = breeds.length === 0;
    const actor = new Int32Array(1);
    const turns = act && !isWorlds ? context.turns(scope.name, act as never, agentStore) : undefined;
    const timer: TimerState = {
      index: timers.length,
      name,
      delayName: `The delay of "${name}"`,
      isWorlds,
      scope,
      settings: new Settings(this.entries),
      act: turns
        ? (slot) => ((actor[0] = slot), turns(actor, 0, 1))
        : () => act && context.attempt(scope.name, act as never),
      stream: undefined,
      tieSeed: 0,
    };
    timers.push(timer);
    return timer;
  }

  /** In place of the slot's earlier setting. A moment of `UNSET` only cancels that. */
  put(timer: TimerState, slot: number, moment: number): void {
    const { settings, isWorlds } = timer;
    settings.clear(slot);
    if (moment !== moment) return;
    const heap = isWorlds ? this.worldsHeap : moment <= this.barrier ? this.agentsHeap : undefined;
    if (heap !== undefined && moment <= this.context.clock.tick) this.enqueue(heap, timer, slot, moment);
    else settings.file(slot, moment);
  }

  /**
   * A rank is a hash, so it is the same whenever and wherever the setting was made. It is the logarithm of an even draw,
   * so one with no delay, which counts down from the present rank, has the same chances as the ties that still wait.
   */
  private enqueue(heap: Heap, timer: TimerState, slot: number, moment: number): void {
    const id = this.agentStore.space.slots.id[slot];
    const isUndelayed = moment === this.moment;
    if (isUndelayed && !this.hasSetUndelayed) {
      this.hasSetUndelayed = true;
      this.undelayed.step(moment, timer.name);
    }
    const word = tieRankAt(isUndelayed ? timer.tieSeed ^ mix(this.undelayed.steps) : timer.tieSeed, moment, id);
    const rank = log(((word >>> 0) + 0.5) * 2 ** -32) + (isUndelayed ? this.rank : 0);
    const entry = this.entries.add(slot, timer.index, rank, id * this.timers.length + timer.index);
    timer.settings.noteEntry(slot, moment, entry);
    heap.push(entry, moment);
  }

  /** Also those for the very end of the last tick, which were set after its timers had gone off. */
  private collect(timer: TimerState, heap: Heap): void {
    const { settings } = timer;
    for (let back = 1; back >= 0; back--) {
      const slots = settings.take(this.context.clock.tick - back);
      if (slots === undefined) continue;
      prefetchSettings(slots, settings, this.agentStore);
      for (let i = 0; i < slots.length; i++) this.enqueue(heap, timer, slots[i], settings.momentOf(slots[i]));
    }
  }

  /** The timers' part of a tick. */
  readonly goOff = (): void => {
    const { due, timers } = this;
    const { clock, random, tiling } = this.context;
    const agents = this.agentStore.breeds.reduce((sum, { size }) => sum + size, 0);
    this.undelayed.limit = MOST_UNDELAYED + MORE_FOR_EACH_AGENT * agents;
    this.undelayed.reset();
    for (const timer of timers) {
      timer.stream = undefined;
      timer.tieSeed = tieRankAt(timer.scope.key[0], random.seed, 0);
      if (timer.isWorlds || !tiling) this.collect(timer, due);
    }
    this.deliveries = 0;
    this.worldsHeap = due;
    this.agentsHeap = tiling ? undefined : due;
    try {
      if (tiling && timers.some(({ isWorlds }) => !isWorlds)) this.goOffInTiles(tiling);
      else this.goOffInOrder();
    } finally {
      this.worldsHeap = this.agentsHeap = undefined;
      this.pause();
      clock.moveTo(clock.tick);
    }
  };

  private goOffInOrder(): void {
    const { due, entries, nextEntries, nextMoments } = this;
    while (due.peek() >= 0) {
      if (due.size < AHEAD) {
        this.fire(due.pop());
        continue;
      }
      let count = 0;
      for (; count < AHEAD && (nextMoments[count] = due.earliest) < Infinity; count++) nextEntries[count] = due.pop();
      this.prefetchNext(count);
      for (let i = 0; i < count; i++) {
        const entry = nextEntries[i];
        // Those before it may have set others that are sooner, or have cancelled it.
        while (due.precedes(entry, nextMoments[i])) this.fire(due.pop());
        if (entries.slots[entry] === WITHDRAWN) entries.release(entry);
        else this.fire(entry);
      }
    }
  }

  /** Those who are due lie all over memory. Touching them in one short loop makes the waits for them overlap. */
  private prefetchNext(count: number): void {
    const { nextEntries, timers, entries } = this;
    const { agents } = this.agentStore;
    let sum = 0;
    for (let i = 0; i < count; i++) {
      const slot = entries.slots[nextEntries[i]];
      sum += timers[entries.timers[nextEntries[i]]].settings.bySlot[2 * slot] + (agents[slot]?.[SLOT] ?? 0);
    }
    touched[0] = sum;
  }

  /** Of an entry that has left its heap. */
  private fire(entry: number, pass = 0, tile = 0): void {
    const { entries } = this;
    const { clock, random } = this.context;
    const timer = this.timers[entries.timers[entry]];
    const slot = entries.slots[entry];
    this.rank = entries.ranks[entry];
    this.hasSetUndelayed = false;
    clock.moveTo((this.moment = timer.settings.momentOf(slot)));
    timer.settings.clear(slot);
    entries.release(entry);
    if (timer !== this.drawing) {
      if (this.drawing !== undefined) this.drawing.stream = random.state;
      if (timer.stream !== undefined) random.state = timer.stream;
      else random.enter(keyOfPass(timer.scope.key, pass), clock.tick, tile);
      this.drawing = timer;
    }
    timer.act(slot);
    if (this.context.mail !== undefined && (timer.isWorlds || !this.context.tiling)) this.deliver();
  }

  /** Messages land at the moment of the timer that sent them, so a timer that they set may go off in this tick. */
  private deliver(): void {
    const { mail, random } = this.context;
    if (!mail?.mayBeWaiting) return;
    if (this.drawing) this.drawing.stream = random.state;
    this.drawing = undefined;
    mail.deliver(ALL_TIMERS.name, true, `${ALL_TIMERS.name} ${++this.deliveries}`);
  }

  /** Before other code than a timer's runs. */
  private pause(): void {
    if (this.drawing) this.drawing.stream = this.context.random.state;
    this.drawing = undefined;
    this.moment = NaN;
  }

  /**
   * Every worker has the world's timers go off, and between two of them the tiles have a pass. A setting that a tile's turn
   * makes for an agent of another tile waits for the next pass.
   */
  private goOffInTiles(tiling: Tiling): void {
    const { due, dueInTiles, entries } = this;
    const ofAgents = this.timers.filter(({ isWorlds }) => !isWorlds);
    const passes = new StallGuard(MOST_PASSES);
    for (let pass = 0; ;) {
      this.moment = NaN;
      for (const timer of ofAgents) this.collect(timer, dueInTiles);
      const firstHere = this.isNext(dueInTiles) ? entries.timers[dueInTiles.peek()] : -1;
      const moments = tiling.leastOfWorkers(
        this.timers.map((_, i) => (i === firstHere ? dueInTiles.earliest : Infinity)),
      );
      const moment = Math.min(...moments);
      if (moment < Infinity) {
        this.pause();
        this.context.perform(ALL_TIMERS, () => {
          passes.step(moment, this.timers[moments.indexOf(moment)].name);
          this.passOverTiles(tiling, ofAgents, pass++);
        });
        this.deliver();
      } else if (due.peek() >= 0) this.fire(due.pop());
      else return;
    }
  }

  /** Whether the first of these agents' timers comes before all the world's. */
  private isNext(heap: Heap): boolean {
    const entry = heap.peek();
    return entry >= 0 && !this.due.precedes(entry, heap.earliest);
  }

  private passOverTiles(tiling: Tiling, ofAgents: readonly TimerState[], pass: number): void {
    const { dueInTiles, dueInTile, entries } = this;
    const { partition } = tiling;
    const { slots } = this.agentStore.space;
    this.barrier = this.due.earliest;
    const listDue = (): Int32Array => {
      const due: number[] = [];
      while (this.isNext(dueInTiles)) due.push(this.putBack(dueInTiles));
      return Int32Array.from(due);
    };
    const turn = (share: Int32Array, tile: number): void => {
      this.agentsHeap = dueInTile;
      this.undelayed.reset();
      for (const timer of ofAgents) {
        timer.stream = undefined;
        for (const slot of share) {
          const moment = timer.settings.momentOf(slot);
          if (moment <= this.context.clock.tick) this.put(timer, slot, moment);
        }
      }
      for (let entry; (entry = dueInTile.peek()) >= 0;)
        if (this.isNext(dueInTile) && partition.tileOf(slots.place[entries.slots[entry]]) === tile)
          this.fire(dueInTile.pop(), pass, tile);
        else this.putBack(dueInTile);
      this.agentsHeap = undefined;
      this.pause();
    };
    try {
      tiling.pass({ key: keyOfPass(ALL_TIMERS.key, pass), isBehaviour: true }, listDue, turn);
    } finally {
      this.barrier = Infinity;
      this.undelayed.reset();
    }
  }

  /** Files the first of a heap again, and gives its slot. */
  private putBack(heap: Heap): number {
    const entry = heap.pop();
    const { settings } = this.timers[this.entries.timers[entry]];
    const slot = this.entries.slots[entry];
    settings.file(slot, settings.momentOf(slot));
    this.entries.release(entry);
    return slot;
  }
}

/** As `prefetchNext` does, for what `enqueue` reads. */
function prefetchSettings(slots: readonly number[], { bySlot }: Settings, { space }: AgentStore): void {
  const { id } = space.slots;
  let sum = 0;
  for (let i = 0; i < slots.length; i++) sum += bySlot[2 * slots[i]] + id[slots[i]];
  touched[0] = sum;
}

/** So that the compiler keeps those reads. */
const touched = new Float64Array(1);
