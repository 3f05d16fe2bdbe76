import { integers } from "../util/arrays.js";
import { checkFunction, checkOptions, mustBe, unknownName } from "../util/errors.js";
import { watchedList } from "../util/memory.js";
import { readOnly } from "../util/values/readonly.js";
import { refuseSurplus } from "../util/surplus.js";
import type { Cell, Position } from "../geo/place.js";
import { ownCopy } from "../layers/copy.js";
import type { Streams } from "../random/random.js";
import { Crowd } from "../space/index/slot-set.js";
import { type Counter, type Habitat, NO_STEPS, type Stepper } from "../space/base-space.js";
import type { Range } from "../space/range.js";
import type { Slots, Spot } from "../space/index/slots.js";
import { type AnyAgent, type Fields, SLOT } from "./agent.js";
import { checkRoomFor, checkRoomToGrow, FEWER, making, watchOver } from "./memory-use.js";
import { checkBreed, Selection, Team } from "./groups/group.js";
import type { OwnRange } from "./verbs/range-limits.js";
import type { Ties } from "./links/links.js";
import type { Mapping } from "./placement/mapping.js";
import { Mover } from "./verbs/mover.js";
import { place, type Placement } from "./placement/placement.js";
import type { Leash, Population } from "./agent-store.js";
import { Remainders } from "./verbs/remainders.js";
import { Sight } from "./verbs/neighbor-queries.js";
import type { Species } from "./agent-schema.js";
import { type Journey, Travel } from "./verbs/travel.js";

type Factory = ((cell: Cell) => Fields) | { build(cell: Cell): Fields };

/** An agent's own ranges, its route, and the part of a cell that its steps have left over. */
export type Extras = [narrowings: (OwnRange | undefined)[], journey: Journey | undefined, remainder?: Position];

/** What a breed takes from the model, which it asks for before its first agent is built. */
export interface Traits {
  readonly moves: Range | undefined;
  readonly sees: Range | undefined;
  init(slots: Int32Array): void;
}

/** V8 makes a dictionary of a list that is set much longer. From this length, pushes take it to the longest there is. */
const LONGEST_RESERVED = 26_400_000;

/** A breed in one simulation. */
export class Herd extends Selection {
  readonly space: Habitat;
  readonly slots: Slots;
  readonly mover: Mover;
  readonly random: Streams;
  /** For `wander`, where a step needs nothing but the slot's cell changed. */
  stepper: Stepper = NO_STEPS;
  /**
   * Each is the population where a query with no range or test has a short way, and else null: by the `counter`, in the
   * agent's own cell, or in a circle by bins of this `level`.
   */
  countsIn: Population | null = null;
  picksIn: Population | null = null;
  visitsIn: Population | null = null;
  level = 0;
  counter: Counter | undefined = undefined;
  leash: Leash | undefined = undefined;
  /** The open groups that its agents may join. */
  readonly teams: Team[] = [];
  readonly ties: Ties[] = [];
  readonly sight: Sight;
  readonly remainders = new Remainders(this);
  /** Some agent has had a range of its own, or a remainder. */
  hasExtras = false;
  private madeTravel: Travel | undefined = undefined;
  private defaults: Fields | undefined = undefined;
  private traits: Traits | undefined = undefined;

  constructor(
    name: string,
    population: Population,
    readonly species: Species,
    private readonly readTraits: () => Traits,
  ) {
    super(name, population, new Crowd(population.space.slots, population.space.frame), [], undefined);
    (this.breeds as Herd[]).push(this);
    population.breeds.push(this);
    this.space = population.space;
    this.slots = population.space.slots;
    this.random = population.random;
    if (this.space.room.limited) this.crowd.watchers++;
    this.mover = new Mover(this);
    this.sight = new Sight(this);
    // Or `sheep.energy = 0` would change no sheep, in silence.
    Object.preventExtensions(this);
  }

  get travel(): Travel {
    return (this.madeTravel ??= new Travel(this));
  }

  prepare(): Traits {
    if (this.traits) return this.traits;
    const { moves, sees } = (this.traits = this.readTraits());
    this.mover.limit(moves);
    this.sight.limit(sees);
    return this.traits;
  }

  build(mapping: Mapping, factory?: Factory, groups: readonly Team[] = []): AnyAgent[] {
    const { population, space } = this;
    const traits = this.prepare();
    for (const group of groups) {
      if (!(group instanceof Team)) throw mustBe("Each group of build", "one made by .group()", group);
      checkBreed(group, this, this, "group");
    }
    const make =
      typeof factory === "object" && typeof factory?.build === "function" ? factory.build.bind(factory) : factory;
    if (make !== undefined) checkFunction("The factory of build, or its `build`,", make);
    const placement = place(mapping, this);
    const { cells } = placement;
    // Before anyone is placed, so that a factory that throws leaves nothing half built.
    const before = population.nextId;
    const values =
      typeof make !== "function"
        ? undefined
        : watchedList(making(this, cells.length), cells.length, FEWER, (i) =>
            this.checkFields(make(cells[i]), "the factory"),
          );

    if (space.room.limited && population.nextId !== before)
      throw new Error(
        "Where cells have a capacity, a factory cannot make agents itself. Make them in the breed's init.",
      );

    const isOwn = population.warden?.builds();
    const count = isOwn ? cells.reduce((sum, cell) => sum + +isOwn(cell), 0) : cells.length;
    checkRoomFor(this, count);
    // With room for those that a worker borrows, the first of whom would else double its storage.
    this.reserve(isOwn ? count + (count >> 3) : count);
    const [batch, firstId] = [integers(count), population.nextId];
    this.make(placement, values, isOwn, batch);
    for (const group of groups) for (const slot of batch) group.add(population.agents[slot]!);
    const built = isOwn ? this.fetchedOnUse(firstId, cells.length) : population.agentsIn(batch);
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
    const { population, space, random, species } = this;
    const { to, agents } = population;
    const { Agent } = species;
    const defaults = (this.defaults ??= species.isFlat
      ? species.defaults
      : ownCopy(species.defaults, `A default of "${this.name}"`));
    const watch = watchOver(this, batch.length);
    for (let i = 0, made = 0; i < cells.length; i++) {
      if (xs === undefined) space.scatter(cells[i], random, to);
      else {
        to.cell = cells[i];
        to.x = xs[i];
        to.y = ys![i];
      }
      if (isOwn !== undefined && !isOwn(cells[i])) {
        population.nextId++;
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
    const { slots, population } = this;
    slots.reserve(more);
    this.crowd.reserve(more);
    // Growing by pushes leaves up to half as much unused.
    const length = Math.min(slots.capacity, LONGEST_RESERVED);
    if (more > population.agents.length && length > population.agents.length) population.agents.length = length;
  }

  checkFields(values: Fields, source: string): Fields {
    if (typeof values !== "object" || values === null) throw mustBe(`The fields from ${source}`, "an object", values);
    const { fields, defaults } = this.species;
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
    const slot = this.slots.take(this.population.nextId);
    this.slots.put(slot, spot);
    return this.register(slot, spot.cell);
  }

  admitChild(parent: number, cell: Cell): number {
    const { slots } = this;
    if (this.space.room.isFull(cell)) this.refuseBirth(parent);
    const slot = slots.take(this.population.nextId);
    slots.cell[slot] = cell;
    if (slots.free === true) {
      slots.x[slot] = slots.x[parent];
      slots.y[slot] = slots.y[parent];
    }
    return this.register(slot, cell);
  }

  private register(slot: number, cell: Cell): number {
    const { population } = this;
    if ((slot & 0x3fff) === 0) checkRoomToGrow(this);
    population.nextId += population.idStep;
    this.space.room.enter(cell);
    this.crowd.add(slot);
    if (population.journal !== undefined) this.noteBirth(slot);
    return slot;
  }

  private noteBirth(slot: number): void {
    const { population, space, slots } = this;
    const redo = (): void => {
      const full = space.room.isFull(slots.cell[slot]);
      this.enrol(slot, []);
      if (full) population.agents[slot]!.die();
    };
    population.journal!.noteBirth(slot, { undo: () => this.withdraw(slot), redo });
  }

  /** Whether a child has more to inherit than fields. */
  get bequeaths(): boolean {
    return this.teams.length > 0 || this.hasExtras;
  }

  bequeath(parent: AnyAgent, child: AnyAgent): void {
    for (const team of this.teams) if (team.has(parent)) team.add(child);
    if (this.hasExtras) this.setExtras(child, [this.narrowingsOf(parent), undefined, this.remainders.of(parent)]);
  }

  private enrol(slot: number, teams: readonly Team[]): void {
    this.space.room.enter(this.slots.cell[slot]);
    for (const { crowd } of [this, ...teams]) crowd.add(slot);
  }

  private withdraw(slot: number): void {
    const { teams } = this;
    this.crowd.remove(slot);
    for (let i = 0; i < teams.length; i++) if (teams[i].crowd.has(slot)) teams[i].crowd.remove(slot);
    this.space.room.leave(this.slots.cell[slot]);
  }

  /** For one who has just been marked as dead. */
  dismiss(slot: number): void {
    const { population, ties } = this;
    if (population.journal !== undefined) return this.noteDeath(slot);
    for (let i = 0; i < ties.length; i++) ties[i].drop(population.agents[slot]!);
    this.withdraw(slot);
    population.agents[slot] = undefined;
    this.slots.release(slot);
  }

  private noteDeath(slot: number): void {
    const { agents, journal } = this.population;
    const agent = agents[slot]!;
    const teams = this.teams.filter(({ crowd }) => crowd.has(slot));
    this.withdraw(slot);
    const undo = (): void => {
      agent[SLOT] = slot;
      this.enrol(slot, teams);
    };
    journal!.note({ undo, redo: () => agent.alive && agent.die() });
  }

  narrow(slot: number, ranges: { moves?: Range; sees?: Range }): void {
    checkOptions("narrow", ranges, ["moves", "sees"]);
    const { moves, sees } = ranges;
    this.setNarrowings(this.population.agents[slot]!, [
      moves === undefined ? undefined : this.mover.limits.narrowing(slot, moves),
      sees === undefined ? undefined : this.sight.limits.narrowing(slot, sees),
    ]);
  }

  private narrowingsOf(agent: AnyAgent): (OwnRange | undefined)[] {
    return [this.mover, this.sight].map(({ limits }) => limits.narrowingOf(agent));
  }

  private setNarrowings(agent: AnyAgent, narrowings: readonly (OwnRange | undefined)[]): void {
    [this.mover, this.sight].forEach((part, i) => {
      if (narrowings[i]) part.limits.narrow(agent, narrowings[i]);
      part.refresh();
    });
    this.hasExtras = true;
  }

  extrasOf(agent: AnyAgent): Extras | undefined {
    if (!this.hasExtras && this.madeTravel === undefined) return undefined;
    const [narrowings, journey] = [this.narrowingsOf(agent), this.madeTravel?.journeys.get(agent)];
    const remainder = this.remainders.of(agent);
    return journey || remainder || narrowings.some(Boolean) ? [narrowings, journey, remainder] : undefined;
  }

  setExtras(agent: AnyAgent, [narrowings, journey, remainder]: Extras): void {
    if (narrowings.some(Boolean)) this.setNarrowings(agent, narrowings);
    if (journey) this.travel.journeys.set(agent, journey);
    if (remainder) this.remainders.set(agent, remainder);
  }

  headingOf(slot: number, purpose: string): number {
    const { heading } = this.population.agents[slot]!;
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
        `${this.space.room.capacity}. Build the newborn on a cell with room: breed.build(at(cell)).`,
    );
  }
}
