import type { Streams } from "../random/random.js";
import type { Habitat } from "../space/habitat.js";
import type { NetworkSpace } from "../space/network.js";
import { Spot } from "../space/slots.js";
import { type AnyAgent, SLOT } from "./agent.js";
import type { Herd } from "./breed.js";
import type { Team } from "./group.js";
import type { Journal } from "./journal.js";

/** What all the breeds of one simulation share. */
export class Population {
  /** By slot. */
  readonly agents: (AnyAgent | undefined)[] = new Array(1);
  readonly breeds: Herd[] = [];
  readonly teams: Team[] = [];
  /** The layers of streets. */
  readonly streets: NetworkSpace[] = [];
  /** Set during a simultaneous behaviour. */
  journal: Journal | undefined = undefined;
  /** Where the agent that is moving or being born will go. */
  readonly to = new Spot();
  nextId = 1;
  /** Tiles deal ids out in turn, so that none waits for another. */
  idStep = 1;

  constructor(
    readonly space: Habitat,
    /** Otherwise everyone shares one cell, and positions in files mean nothing. */
    readonly hasSpace: boolean,
    readonly random: Streams,
    /** The present tick, in units of the clock and in seconds. */
    readonly tickLength: () => { step: number; seconds: number },
  ) {}

  keepJournal(journal: Journal | undefined): void {
    this.journal = journal;
    for (const { mover, sight } of this.breeds) [mover, sight].forEach((part) => part.refresh());
  }

  watch(agent: AnyAgent): void {
    this.journal?.watch(agent[SLOT]);
  }

  get size(): number {
    return this.breeds.reduce((sum, breed) => sum + breed.crowd.size, 0);
  }

  /** Between the steps of a tick: frees the slots of the dead, and puts every group in order of id. */
  tidy(): void {
    this.space.slots.recycle();
    for (const { crowd } of this.breeds) crowd.settle();
    for (const { crowd } of this.teams) crowd.settle();
  }

  livingSlots(): Int32Array {
    const slots = new Int32Array(this.size);
    for (let slot = 1, count = 0; count < slots.length; slot++)
      if (this.agents[slot] !== undefined) slots[count++] = slot;
    return slots;
  }

  /** Stores all the living in this order, which changes no result. Call it between ticks. */
  rearrange(order: Int32Array): void {
    const { agents } = this;
    const before = agents.slice();
    const newSlotOf = new Int32Array(agents.length);
    agents.length = order.length + 1;
    for (let slot = 1; slot <= order.length; slot++) {
      newSlotOf[order[slot - 1]] = slot;
      (agents[slot] = before[order[slot - 1]]!)[SLOT] = slot;
    }
    for (const { crowd } of [...this.breeds, ...this.teams]) crowd.renumber(newSlotOf);
    this.space.slots.rearrange(order);
  }

  beginTiles(count: number, holdSizes: boolean): void {
    this.idStep = count;
    if (holdSizes) for (const group of [...this.breeds, ...this.teams]) group.heldSize = group.crowd.size;
  }

  endTiles(nextId: number): void {
    this.idStep = 1;
    this.nextId = nextId;
    for (const group of this.breeds) group.heldSize = undefined;
    for (const group of this.teams) group.heldSize = undefined;
  }

  /** Agents per cell, which are counted from the first time that anyone asks. */
  occupants(): Int32Array {
    const { room, slots } = this.space;
    if (room.occupants === undefined) room.countOccupants(this.livingSlots().map((slot) => slots.cell[slot]));
    return room.occupants!;
  }
}
