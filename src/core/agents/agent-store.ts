// What all the breeds of one simulation share: the agents by slot, their ids and their groups.
import { integers, longList } from "../util/arrays.js";
import type { Streams } from "../random/random.js";
import { tieRank, type TieSource } from "../random/ties.js";
import type { AccessPolicy } from "../space/access-policy.js";
import type { BaseSpace } from "../space/base-space.js";
import type { SlotSet } from "../space/index/slot-set.js";
import { Spot } from "../space/index/slots.js";
import { type AnyAgent, type AnyBreed, SLOT } from "./agent.js";
import type { Journal } from "./simultaneous/journal.js";
import type { StoredLinks } from "./stored-links.js";

/** What groups and breeds ask of a `tiled()` model. */
export interface AgentTiles {
  readonly inTile: boolean;
  /** Where tiles are not made of cells: those of a batch of new agents. */
  readonly changes?: { tilesFor(count: number): Int32Array };
  /**
   * Gives `part` each tile's share of a group, and lists its results by tile. `code` is the user's that it calls. With
   * none, the slots are a batch that has just been built.
   */
  overAgents<T>(name: string, slots: () => Int32Array, part: (slots: Int32Array) => T, code?: readonly object[]): T[];
}

/** What the store knows of a breed or an open group. */
export interface StoredGroup {
  readonly slotSet: SlotSet;
  readonly size: number;
  /** How many members other workers have. */
  elsewhere: number;
  holdSize(isHeld: boolean): void;
}

/** A timer of agents, whose settings go wherever they do. The moment of one that is not set is NaN. */
export interface SlotTimer {
  momentOf(slot: number): number;
  put(slot: number, moment: number): void;
  renumber(newSlotOf: Int32Array): void;
}

/** What the parts of a breed need of it. */
export interface BreedContext extends AnyBreed {
  readonly agentStore: AgentStore;
  readonly space: BaseSpace;
}

export class AgentStore implements TieSource {
  /** By slot. */
  readonly agents: (AnyAgent | undefined)[] = new Array(1);
  /** `breedsIn` gives them whole. */
  readonly breeds: (StoredGroup & AnyBreed & { refresh(): void })[] = [];
  readonly openGroups: StoredGroup[] = [];
  readonly timers: SlotTimer[] = [];
  readonly links: StoredLinks[] = [];
  /** The layers of streets. */
  readonly streets: BaseSpace[] = [];
  /** Set during a simultaneous behaviour. */
  journal: Journal | undefined = undefined;
  /** Where the agent that is moving or being born will go. */
  readonly to = new Spot();
  /** The slot of the one whose turn it is, or 0. */
  actor = 0;
  nextId = 1;
  /** Tiles take ids in turn, so that none waits for another. */
  idStep = 1;
  tiles: AgentTiles | undefined = undefined;
  policy: AccessPolicy | undefined = undefined;
  /** Of dates in files that give no offset. */
  timeZone: string | undefined = undefined;
  /** Hears of each object that a child gets from its parent. A constant is its own copy. */
  checkCopy: (what: string, original: object, copy: object) => void = () => {};

  constructor(
    readonly space: BaseSpace,
    /** Otherwise everyone shares one cell, and positions in files mean nothing. */
    readonly hasSpace: boolean,
    readonly random: Streams,
    /** The present tick, in units of the clock and in seconds. */
    readonly tickLength: () => { step: number; seconds: number },
  ) {
    space.tieSource = this;
  }

  get tieSeed(): number {
    return tieRank(this.random.tieSeed, this.space.slots.id[this.actor]);
  }

  usePolicy(policy: AccessPolicy): void {
    this.policy = this.space.occupancy.policy = policy;
  }

  keepJournal(journal: Journal | undefined): void {
    this.journal = journal;
    for (const breed of this.breeds) breed.refresh();
  }

  watch(agent: AnyAgent): void {
    if (agent.alive) this.journal?.watch(agent[SLOT]);
  }

  get groups(): StoredGroup[] {
    return [...this.breeds, ...this.openGroups];
  }

  /** Of those on this worker. */
  get size(): number {
    return this.breeds.reduce((sum, breed) => sum + breed.slotSet.size, 0);
  }

  /** Between the steps of a tick: frees the slots of the dead, and puts every group in order of id. */
  tidy(): void {
    this.space.slots.recycle();
    const { breeds, openGroups } = this;
    // By index, here and in the other loops of every tick: `for … of` is slow until V8 has optimised it.
    for (let i = 0; i < breeds.length; i++) breeds[i].slotSet.settle();
    for (let i = 0; i < openGroups.length; i++) openGroups[i].slotSet.settle();
  }

  agentsIn(slots: ArrayLike<number>): AnyAgent[] {
    const found = longList<AnyAgent>(slots.length);
    for (let i = 0; i < slots.length; i++) found[i] = this.agents[slots[i]]!;
    return found;
  }

  livingSlots(): Int32Array {
    const slots = integers(this.size);
    for (let slot = 1, count = 0; count < slots.length; slot++)
      if (this.agents[slot] !== undefined) slots[count++] = slot;
    return slots;
  }

  /** Stores all the living in this order, which changes no result, and gives each old slot's new one. Call it between ticks. */
  rearrange(order: Int32Array): Int32Array {
    const newSlotOf = new Int32Array(this.space.slots.capacity);
    reorder(this.agents, order, newSlotOf);
    for (const { slotSet } of this.groups) slotSet.renumber(newSlotOf);
    for (const timer of this.timers) timer.renumber(newSlotOf);
    for (const links of this.links) links.renumber(newSlotOf);
    this.space.slots.rearrange(order);
    return newSlotOf;
  }

  /** Agents per cell are counted from the first time that anyone needs them. */
  countOccupants(): void {
    const { occupancy, slots } = this.space;
    if (occupancy.occupants !== undefined) return;
    occupancy.countOccupants(this.livingSlots().map((slot) => slots.cell[slot]));
    for (const { slotSet } of this.breeds) slotSet.listen(occupancy);
  }
}

/** Apart from its caller, since V8 compiles a long loop before it has seen the code after it, and must then start again. */
function reorder(agents: (AnyAgent | undefined)[], order: Int32Array, newSlotOf: Int32Array): void {
  const before = agents.slice();
  agents.length = order.length + 1;
  for (let slot = 1; slot <= order.length; slot++) {
    newSlotOf[order[slot - 1]] = slot;
    // An agent of another worker may have a slot here too.
    const agent = (agents[slot] = before[order[slot - 1]]);
    if (agent !== undefined) agent[SLOT] = slot;
  }
}
