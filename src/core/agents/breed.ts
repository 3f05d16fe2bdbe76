import { integers } from "../util/arrays.js";
import { checkFunction, checkOptions, mustBe, unknownName } from "../util/errors.js";
import { watchedList } from "../util/memory.js";
import { readOnly } from "../util/values/readonly.js";
import { refuseSurplus } from "../util/surplus.js";
import type { Cell, Position } from "../geo/place.js";
import { ownCopy } from "../layers/copy.js";
import type { Streams } from "../random/random.js";
import { SlotSet } from "../space/index/slot-set.js";
import type { BaseSpace } from "../space/base-space.js";
import type { Journey } from "../space/moves.js";
import type { Range } from "../space/range.js";
import type { Slots, Spot } from "../space/index/slots.js";
import { type AnyAgent, type Fields, SLOT } from "./agent.js";
import { checkRoomFor, checkRoomToGrow, FEWER, making, watchOver } from "./memory-use.js";
import { checkBreed, AgentSet, OpenGroupImpl } from "./groups/group.js";
import type { OwnRange } from "./verbs/range-limits.js";
import type { Mapping } from "./placement/mapping.js";
import { Mover } from "./verbs/mover.js";
import { place, type Placement } from "./placement/placement.js";
import type { AgentStore } from "./agent-store.js";
import { Remainders } from "./verbs/remainders.js";
import { NeighborQueries } from "./verbs/neighbor-queries.js";
import type { AgentSchema } from "./agent-schema.js";
import { Travel } from "./verbs/travel.js";

type Factory = ((cell: Cell) => Fields) | { build(cell: Cell): Fields };

/** An agent's own ranges, its route, and the part of a cell that its steps have left over. */
export type AgentExtras = [narrowings: (OwnRange | undefined)[], journey: Journey | undefined, remainder?: Position];

/** What a breed takes from the model, which it asks for before its first agent is built. */
export interface BreedSettings {
  readonly moves: Range | undefined;
  readonly sees: Range | undefined;
  init(slots: Int32Array): void;
}

/** V8 makes a dictionary of a list that is set much longer. From this length, pushes take it to the longest there is. */
const LONGEST_RESERVED = 26_400_000;

/** A breed in one simulation. */
export class BreedImpl extends AgentSet {
  readonly space: BaseSpace;
  readonly slots: Slots;
  readonly mover: Mover;
  readonly random: Streams;
  /** The open groups that its agents may join. */
  readonly openGroups: OpenGroupImpl[] = [];
  readonly links: { drop(agent: AnyAgent): void }[] = [];
  readonly queries: NeighborQueries;
  readonly remainders = new Remainders(this);
  /** Some agent has had a range of its own, or a remainder. */
  hasExtras = false;
  private madeTravel: Travel | undefined = undefined;
  private defaults: Fields | undefined = undefined;
  private traits: BreedSettings | undefined = undefined;

  constructor(
    name: string,
    agentStore: AgentStore,
    readonly schema: AgentSchema,
    private readonly readTraits: () => BreedSettings,
  ) {
    super(name, agentStore, new SlotSet(agentStore.space.slots, agentStore.space.cellGeometry), [], undefined);
    (this.breeds as BreedImpl[]).push(this);
    agentStore.breeds.push(this);
    this.space = agentStore.space;
    this.slots = agentStore.space.slots;
    this.random = agentStore.random;
    if (this.space.occupancy.limited) this.slotSet.listen(this.space.occupancy);
    this.mover = new Mover(this);
    this.queries = new NeighborQueries(this);
    // Or `sheep.energy = 0` would change no sheep, in silence.
    Object.preventExtensions(this);
  }

  get travel(): Travel {
    return (this.madeTravel ??= new Travel(this));
  }

  prepare(): BreedSettings {
    if (this.traits) return this.traits;
    const { moves, sees } = (this.traits = this.readTraits());
    this.mover.limit(moves);
    this.queries.limit(sees);
    return this.traits;
  }

  build(mapping: Mapping, factory?: Factory, groups: readonly OpenGroupImpl[] = []): AnyAgent[] {
    const { agentStore, space } = this;
    const traits = this.prepare();
    for (const group of groups) {
      if (!(group instanceof OpenGroupImpl)) throw mustBe("Each group of build", "one made by .group()", group);
      checkBreed(group, this, this, "group");
    }
    const make =
      typeof factory === "object" && typeof factory?.build === "function" ? factory.build.bind(factory) : factory;
    if (make !== undefined) checkFunction("The factory of build, or its `build`,", make);
    const placement = place(mapping, this);
    const { cells } = placement;
    // Before anyone is placed, so that a factory that throws leaves nothing half built.
    const before = agentStore.nextId;
    const values =
      typeof make !== "function"
        ? undefined
        : watchedList(making(this, cells.length), cells.length, FEWER, (i) =>
            this.checkFields(make(cells[i]), "the factory"),
          );

    if (space.occupancy.limited && agentStore.nextId !== before)
      throw new Error(
        "Where cells have a capacity, a factory cannot make agents itself. Make them in the breed's init.",
      );

    const isOwn = agentStore.policy?.builds();
    const count = isOwn ? cells.reduce((sum, cell) => sum + +isOwn(cell), 0) : cells.length;
    checkRoomFor(this, count);
    // With room for those that a worker borrows, the first of whom would else double its storage.
    this.reserve(isOwn ? count + (count >> 3) : count);
    const [batch, firstId] = [integers(count), agentStore.nextId];
    this.make(placement, values, isOwn, batch);
    for (const group of groups) for (const slot of batch) group.add(agentStore.agents[slot]!);
    const built = isOwn ? this.fetchedOnUse(firstId, cells.length) : agentStore.agentsIn(batch);
    if (isOwn) for (const group of new Set([this, ...groups])) group.elsewhere += cells.length - count;
    traits.init(batch);
    return built;
  }

  /** Every worker draws each position, and the one that has the cell makes the agent. */
  private make(
    { cells, xs, ys, values: given }: Placement,
    values: Fields[] | undefined,
    isOwn: ((cell: Cell) => boolean) | undefined,
    batch: Int32Array,
  ): void {
    const { agentStore, space, random, schema } = this;
    const { to, agents } = agentStore;
    const { Agent } = schema;
    const defaults = (this.defaults ??= schema.isFlat
      ? schema.defaults
      : ownCopy(schema.defaults, `A default of "${this.name}"`));
    const watch = watchOver(this, batch.length);
    for (let i = 0, made = 0; i < cells.length; i++) {
      if (xs === undefined) space.scatter(cells[i], random, to);
      else {
        to.cell = cells[i];
        to.x = xs[i];
        to.y = ys![i];
      }
      if (isOwn !== undefined && !isOwn(cells[i])) {
        agentStore.nextId++;
        continue;
      }
      const slot = (batch[made++] = this.admit(to));
      const agent = (agents[slot] = new Agent(this, slot, to.cell, defaults));
      if (given !== undefined) this.assign(agent, given[i]);
      if (values !== undefined) this.assign(agent, values[i]);
      watch?.step(made);
    }
  }

  /** A batch that is spread over several workers. Few models use what `build` returns, and only those fetch it. */
  private fetchedOnUse(firstId: number, count: number): AnyAgent[] {
    const fetched = (list: AnyAgent[]): AnyAgent[] => {
      if (list.length > 0) return list;
      for (const agent of this) if (agent.id >= firstId && agent.id < firstId + count) list.push(agent);
      if (list.length === count) return list;
      throw new Error(
        "Some of the agents that build() gave have died. On several workers, use its list before any do.",
      );
    };
    return new Proxy([], {
      get: (list, key) => Reflect.get(fetched(list), key),
      ownKeys: (list) => Reflect.ownKeys(fetched(list)),
    });
  }

  reserve(more: number): void {
    const { slots, agentStore } = this;
    slots.reserve(more);
    this.slotSet.reserve(more);
    // Growing by pushes leaves up to half as much unused.
    const length = Math.min(slots.capacity, LONGEST_RESERVED);
    if (more > agentStore.agents.length && length > agentStore.agents.length) agentStore.agents.length = length;
  }

  checkFields(values: Fields, source: string): Fields {
    if (typeof values !== "object" || values === null) throw mustBe(`The fields from ${source}`, "an object", values);
    const { fields, defaults } = this.schema;
    for (const field in values)
      if (!Object.hasOwn(defaults, field)) throw unknownName(`field of "${this.name}"`, field, fields);
    return values;
  }

  assign(agent: AnyAgent, values: Fields): AnyAgent {
    for (const field in values) if (values[field] !== undefined) agent[field] = values[field];
    return agent;
  }

  /** Gives a slot to one who is about to be made, with the next id. */
  admit(spot: Spot): number {
    const slot = this.slots.take(this.agentStore.nextId);
    this.slots.put(slot, spot);
    return this.register(slot, spot.cell);
  }

  admitChild(parent: number, cell: Cell): number {
    const { slots } = this;
    if (this.space.occupancy.isFull(cell)) this.refuseBirth(parent);
    const slot = slots.take(this.agentStore.nextId);
    slots.cell[slot] = cell;
    if (slots.free === true) {
      slots.x[slot] = slots.x[parent];
      slots.y[slot] = slots.y[parent];
    }
    return this.register(slot, cell);
  }

  private register(slot: number, cell: Cell): number {
    const { agentStore } = this;
    if ((slot & 0x3fff) === 0) checkRoomToGrow(this);
    agentStore.nextId += agentStore.idStep;
    this.slotSet.add(slot);
    agentStore.policy?.moves(slot, -1, cell);
    if (agentStore.journal !== undefined) this.noteBirth(slot);
    return slot;
  }

  private noteBirth(slot: number): void {
    const { agentStore, space, slots } = this;
    const redo = (): void => {
      const full = space.occupancy.isFull(slots.cell[slot]);
      this.enrol(slot, []);
      if (full) agentStore.agents[slot]!.die();
    };
    agentStore.journal!.noteBirth(slot, { undo: () => this.withdraw(slot), redo });
  }

  /** Whether a child has more to inherit than fields. */
  get bequeaths(): boolean {
    return this.openGroups.length > 0 || this.hasExtras;
  }

  bequeath(parent: AnyAgent, child: AnyAgent): void {
    for (const openGroup of this.openGroups) if (openGroup.has(parent)) openGroup.add(child);
    if (this.hasExtras) this.setExtras(child, [this.narrowingsOf(parent), undefined, this.remainders.of(parent)]);
  }

  private enrol(slot: number, openGroups: readonly OpenGroupImpl[]): void {
    for (const { slotSet } of [this, ...openGroups]) slotSet.add(slot);
    this.agentStore.policy?.moves(slot, -1, this.slots.cell[slot]);
  }

  private withdraw(slot: number): void {
    this.slotSet.remove(slot);
    this.agentStore.policy?.moves(slot, this.slots.cell[slot], -1);
  }

  /** For one who has just been marked as dead. */
  dismiss(slot: number): void {
    const { agentStore, links } = this;
    if (agentStore.journal !== undefined) return this.noteDeath(slot);
    for (let i = 0; i < links.length; i++) links[i].drop(agentStore.agents[slot]!);
    this.withdraw(slot);
    agentStore.agents[slot] = undefined;
    this.slots.release(slot);
  }

  private noteDeath(slot: number): void {
    const { agents, journal } = this.agentStore;
    const agent = agents[slot]!;
    const openGroups = this.openGroups.filter(({ slotSet }) => slotSet.has(slot));
    this.withdraw(slot);
    const undo = (): void => {
      agent[SLOT] = slot;
      this.enrol(slot, openGroups);
    };
    journal!.note({ undo, redo: () => agent.alive && agent.die() });
  }

  narrow(slot: number, ranges: { moves?: Range; sees?: Range }): void {
    checkOptions("narrow", ranges, ["moves", "sees"]);
    const { moves, sees } = ranges;
    this.setNarrowings(this.agentStore.agents[slot]!, [
      moves === undefined ? undefined : this.mover.limits.narrowing(slot, moves),
      sees === undefined ? undefined : this.queries.limits.narrowing(slot, sees),
    ]);
  }

  private narrowingsOf(agent: AnyAgent): (OwnRange | undefined)[] {
    return [this.mover, this.queries].map(({ limits }) => limits.narrowingOf(agent));
  }

  private setNarrowings(agent: AnyAgent, narrowings: readonly (OwnRange | undefined)[]): void {
    [this.mover, this.queries].forEach((part, i) => {
      if (narrowings[i]) part.limits.narrow(agent, narrowings[i]);
      part.refresh();
    });
    this.hasExtras = true;
  }

  extrasOf(agent: AnyAgent): AgentExtras | undefined {
    if (!this.hasExtras && this.madeTravel === undefined) return undefined;
    const [narrowings, journey] = [this.narrowingsOf(agent), this.madeTravel?.journeys.get(agent)];
    const remainder = this.remainders.of(agent);
    return journey || remainder || narrowings.some(Boolean) ? [narrowings, journey, remainder] : undefined;
  }

  setExtras(agent: AnyAgent, [narrowings, journey, remainder]: AgentExtras): void {
    if (narrowings.some(Boolean)) this.setNarrowings(agent, narrowings);
    if (journey) this.travel.journeys.set(agent, journey);
    if (remainder) this.remainders.set(agent, remainder);
  }

  headingOf(slot: number, purpose: string): number {
    const { heading } = this.agentStore.agents[slot]!;
    if (Number.isFinite(heading)) return heading as number;
    if (heading !== undefined) throw mustBe("The field `heading`", "degrees clockwise from north", heading);
    throw new Error(`"${this.name}" cannot ${purpose} without a heading. Give the breed the field \`heading: 0\`.`);
  }

  /** For the verbs, which can import nothing. */
  readonly refuseSurplus = refuseSurplus;
  readonly readOnly = readOnly;

  refuseDead(id: number, verb: string): never {
    throw new Error(
      `Agent ${id} of "${this.name}" is dead, and cannot ${verb}. Check .alive first, or return after die().`,
    );
  }

  private refuseBirth(parent: number): never {
    throw new RangeError(
      `Agent ${this.slots.id[parent]} of "${this.name}" cannot spawn: its cell is full, at its capacity of ` +
        `${this.space.occupancy.capacity}. Build the newborn on a cell with room: breed.build(at(cell)).`,
    );
  }
}
