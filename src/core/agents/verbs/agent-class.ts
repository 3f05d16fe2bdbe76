// The class of a breed's agents, whose methods are the verbs.
import { specialise } from "../../util/specialise.js";
import { refuseSurplus } from "../../util/surplus.js";
import { readOnly } from "../../util/values/readonly.js";
import type { Cell, Place, Position } from "../../geo/place.js";
import type { Streams } from "../../random/random.js";
import { hits } from "../../space/index/hits.js";
import type { Slots } from "../../space/index/slots.js";
import type { Range } from "../../space/range.js";
import {
  type AnyAgent,
  assign,
  BREED,
  CELL,
  checkFields,
  type DeadAgentPlace,
  type Fields,
  headingOf,
  refuseDead,
  SLOT,
} from "../agent.js";
import type { BreedContext } from "../agent-store.js";
import type { FieldCopier } from "../fields/field-access.js";
import type { AgentSet, AgentTest } from "../groups/group.js";
import type { Lifecycle } from "../lifecycle/lifecycle.js";
import type { Extras } from "./extras.js";
import type { AfterMove, Mover } from "./mover.js";
import type { NeighborQueries } from "./neighbor-queries.js";

/** What the verbs need of a breed. */
export interface BreedParts extends BreedContext {
  readonly slots: Slots;
  readonly random: Streams;
  readonly mover: Mover;
  readonly queries: NeighborQueries;
  readonly extras: Extras;
  readonly lifecycle: Lifecycle;
}

export interface AgentClass {
  new (breed: BreedParts, slot: number, cell: Cell, from: Fields): AnyAgent;
  readonly afterMove: AfterMove;
}

type NeighborVisit = (other: AnyAgent, dx: number, dy: number) => void;

const IMPORTS = { assign, checkFields, headingOf, hits, readOnly, refuseDead, refuseSurplus };

/** The names that no field may have. */
export const VERBS = Object.getOwnPropertyNames(defineAgent(SLOT, BREED, CELL, IMPORTS, () => {}).prototype);

export function agentClass(copyFields: FieldCopier): AgentClass {
  return specialise(defineAgent)(SLOT, BREED, CELL, IMPORTS, copyFields);
}

/**
 * Each breed gets its own compiled copy of this function, so it uses only its parameters. It keeps to what
 * touches agents and users' callbacks, and leaves the rest to the breed's parts, which work on slots.
 */
function defineAgent(
  slotKey: typeof SLOT,
  breedKey: typeof BREED,
  cellKey: typeof CELL,
  imports: typeof IMPORTS,
  copyFields: FieldCopier,
): AgentClass {
  const { assign, checkFields, headingOf, hits, readOnly, refuseDead, refuseSurplus } = imports;
  const coordinatesKey: unique symbol = Symbol.for("biotope.coordinates");

  // V8 inlines only so much code into a behaviour, but counts no function as small as this one.
  function living(agent: Agent, verb: string): number {
    const slot = agent[slotKey];
    if (slot > 0) return slot;
    return refuseDead(agent, verb);
  }

  /** The same before a query's short way, and before it takes an index, since the policy may fetch agents. */
  function looking(agent: Agent, breed: BreedParts, verb: string): number {
    breed.agentStore.policy?.looks(agent[cellKey]);
    return living(agent, verb);
  }

  /** All that follows a move, once the slot has the new place. The set tells its indexes, occupancy and open groups. */
  function afterMove(agent: Agent, slot: number, to: Cell): void {
    const { slotSet, agentStore } = agent[breedKey];
    const from = agent[cellKey];
    agent[cellKey] = to;
    if (slotSet.watchers > 0) slotSet.follow(slot, from, to);
    agentStore.policy?.moves(slot, from, to);
  }

  function finishStep(agent: Agent, to: Cell, surplus: undefined): void {
    if (surplus !== undefined) refuseSurplus("wander(), and give the breed a range in .moves()", surplus);
    const breed = agent[breedKey];
    const slot = agent[slotKey];
    if (to < 0) breed.mover.wander(slot);
    else afterMove(agent, slot, (breed.slots.cell[slot] = to));
  }

  /** Leaves the neighbours that pass on the stack of hits, from its old top. */
  function find(agent: Agent, verb: string, among: AgentSet, first?: Range | AgentTest, second?: AgentTest): void {
    const breed = agent[breedKey];
    const { agents } = breed.agentStore;
    const start = hits.top;
    const test = typeof first === "function" ? first : second;
    breed.queries.gather(
      living(agent, verb),
      among,
      typeof first === "function" ? (second as Range | undefined) : first,
      false,
    );
    const filter = among.filter;
    if (test === undefined && filter === undefined) return;
    let kept = start;
    try {
      for (let i = start, end = hits.top; i < end; i++) {
        const other = agents[hits.slot[i]];
        if (other === undefined || (filter !== undefined && !filter(other)) || (test !== undefined && !test(other)))
          continue;
        hits.slot[kept++] = hits.slot[i];
      }
    } catch (error) {
      kept = start;
      throw error;
    } finally {
      hits.top = kept;
    }
  }

  function countAny(agent: Agent, among: AgentSet, first?: Range | AgentTest, second?: AgentTest): number {
    if (typeof first !== "function" && second === undefined && among?.filter === undefined)
      return agent[breedKey].queries.count(living(agent, "count"), among, first);
    const start = hits.top;
    find(agent, "count", among, first, second);
    const count = hits.top - start;
    hits.top = start;
    return count;
  }

  function pickAny(agent: Agent, among: AgentSet, first?: Range | AgentTest, second?: AgentTest): AnyAgent | undefined {
    const { random, agentStore, queries } = agent[breedKey];
    if (queries.seesEveryone === true && first === undefined && second === undefined && among?.filter === undefined)
      return agentStore.agents[queries.pickAnyone(living(agent, "pick"), among)];
    const start = hits.top;
    find(agent, "pick", among, first, second);
    const count = hits.top - start;
    hits.top = start;
    return count === 0 ? undefined : agentStore.agents[hits.slot[count === 1 ? start : start + random.below(count)]];
  }

  /** Leaves the neighbours and their offsets on the stack of hits, and gives its old top. */
  function gather(agent: Agent, among: AgentSet, range?: Range): number {
    const start = hits.top;
    agent[breedKey].queries.gather(living(agent, "eachNeighbor"), among, range, true);
    return start;
  }

  function visitEach(start: number, { agentStore: { agents }, filter }: AgentSet, visit: NeighborVisit): number {
    const { slot, dx, dy, top } = hits;
    let count = 0;
    try {
      for (let i = start; i < top; i++) {
        const other = agents[slot[i]];
        if (other === undefined || (filter !== undefined && !filter(other))) continue;
        visit(other, dx[i], dy[i]);
        count++;
      }
    } finally {
      hits.top = start;
    }
    return count;
  }

  class Agent {
    declare [slotKey]: number;
    declare [breedKey]: BreedParts;
    declare [cellKey]: Cell;
    static readonly afterMove = afterMove;

    constructor(breed: BreedParts, slot: number, cell: Cell, from: Fields) {
      this[slotKey] = slot;
      this[breedKey] = breed;
      this[cellKey] = cell;
      copyFields(this, from);
    }

    get id(): number {
      const slot = this[slotKey] as DeadAgentPlace;
      return typeof slot !== "number" ? slot[0] : slot > 0 ? this[breedKey].slots.id[slot] : -slot;
    }

    get breed(): BreedParts {
      return this[breedKey];
    }

    get alive(): boolean {
      return typeof this[slotKey] === "number" && this[slotKey] > 0;
    }

    get cell(): Cell {
      return this[cellKey];
    }

    get x(): number {
      return this.alive ? this[breedKey].space.x(this[slotKey]) : this.position[0];
    }

    get y(): number {
      return this.alive ? this[breedKey].space.y(this[slotKey]) : this.position[1];
    }

    get position(): Position {
      return readOnly(this[coordinatesKey]);
    }

    get [coordinatesKey](): Position {
      const slot = this[slotKey] as DeadAgentPlace;
      const { space } = this[breedKey];
      if (typeof slot !== "number") return [slot[1], slot[2]];
      return slot > 0 ? [space.x(slot), space.y(slot)] : space.positionOf(this[cellKey]);
    }

    moveTo(place: Place, surplus?: never): void {
      this[breedKey].mover.moveTo(living(this, "moveTo"), place, surplus);
    }

    moveBy(dx: number, dy: number, surplus?: never): void {
      if (surplus !== undefined) refuseSurplus("moveBy(dx, dy)", surplus);
      const { mover } = this[breedKey];
      const slot = living(this, "moveBy");
      const to = mover.slide(slot, dx, dy);
      if (to < 0) mover.moveBy(slot, dx, dy);
      else afterMove(this, slot, to);
    }

    moveTowards(target: Place, distance: number, surplus?: never): boolean {
      if (surplus !== undefined) refuseSurplus("moveTowards([x, y], distance)", surplus);
      return this[breedKey].mover.moveTowards(living(this, "moveTowards"), target, distance);
    }

    moveForward(distance: number, bearing?: number, surplus?: never): boolean {
      if (surplus !== undefined) refuseSurplus("moveForward(distance, bearing)", surplus);
      return this[breedKey].mover.moveForward(living(this, "moveForward"), distance, bearing);
    }

    placeAhead(distance: number, bearing?: number, surplus?: never): Position {
      if (surplus !== undefined) refuseSurplus("placeAhead(distance, bearing)", surplus);
      return this[breedKey].mover.placeAhead(living(this, "placeAhead"), distance, bearing);
    }

    turnTo(target: Place, surplus?: never): void {
      if (surplus !== undefined) refuseSurplus("turnTo([x, y])", surplus);
      const breed = this[breedKey];
      headingOf(breed.agentStore.agents[living(this, "turnTo")]!, "turnTo");
      if (typeof target === "number" && !(target >= 0 && target < breed.space.size && target % 1 === 0))
        throw new RangeError(`turnTo() faces a place, and ${target} is no cell. For an angle, assign the heading.`);
      if (breed.space.distance(this, target) > 0)
        (this as unknown as Fields).heading = breed.space.bearing(this, target);
    }

    travelTo(target: Place, speed: number, options?: object): boolean {
      return this[breedKey].mover.travelTo(living(this, "travelTo"), target, speed, options);
    }

    narrow(ranges: { moves?: Range; sees?: Range }): void {
      this[breedKey].extras.narrow(living(this, "narrow"), ranges);
    }

    wander(surplus?: never): void {
      const breed = this[breedKey];
      const slot = living(this, "wander");
      const to = breed.mover.quickStepper.step(this[cellKey], breed.random);
      // A call that is seldom made is not inlined, which leaves V8 room to inline this method in a behaviour.
      if (to < 0 || surplus !== undefined || breed.slotSet.watchers > 0 || breed.agentStore.policy !== undefined)
        finishStep(this, to, surplus);
      else breed.slots.cell[slot] = this[cellKey] = to;
    }

    moveToEmpty(surplus?: never): void {
      if (surplus !== undefined) refuseSurplus("moveToEmpty(), and give the breed a range in .moves()", surplus);
      this[breedKey].mover.moveToEmpty(living(this, "moveToEmpty"));
    }

    canMoveTo(place: Place, surplus?: never): boolean {
      return this[breedKey].mover.canMoveTo(living(this, "canMoveTo"), place, surplus);
    }

    mobilityField(range?: Range, surplus?: never): Cell[] {
      if (surplus !== undefined) refuseSurplus("mobilityField(range.where(test))", surplus);
      return this[breedKey].mover.mobilityField(living(this, "mobilityField"), range);
    }

    perceptionField(range?: Range, surplus?: never): Cell[] {
      if (surplus !== undefined) refuseSurplus("perceptionField(range.where(test))", surplus);
      return this[breedKey].queries.field(living(this, "perceptionField"), range);
    }

    neighbors(among: AgentSet, first?: Range | AgentTest, second?: AgentTest, surplus?: never): AnyAgent[] {
      if (surplus !== undefined) refuseSurplus("neighbors(group, range, test)", surplus);
      const { agents } = this[breedKey].agentStore;
      const start = hits.top;
      find(this, "neighbors", among, first, second);
      const found = [];
      for (let i = start; i < hits.top; i++) if (agents[hits.slot[i]] !== undefined) found.push(agents[hits.slot[i]]!);
      hits.top = start;
      return found;
    }

    count(among: AgentSet, first?: Range | AgentTest, second?: AgentTest): number {
      const breed = this[breedKey];
      if (first === undefined && second === undefined && among?.plainIn === breed.queries.countsIn)
        return breed.queries.counter!.count(looking(this, breed, "count"), this[cellKey], among.slotSet);
      return countAny(this, among, first, second);
    }

    pick(among: AgentSet, first?: Range | AgentTest, second?: AgentTest): AnyAgent | undefined {
      const breed = this[breedKey];
      if (first !== undefined || second !== undefined || among?.plainIn !== breed.queries.picksIn)
        return pickAny(this, among, first, second);
      const own = looking(this, breed, "pick");
      const slot = among.slotSet.bins(0).pick(this[cellKey], own, breed.random);
      return slot === 0 ? undefined : breed.agentStore.agents[slot];
    }

    eachNeighbor(among: AgentSet, first: Range | NeighborVisit, second?: NeighborVisit, surplus?: never): number {
      // Two calls, since V8 does not inline a callback that was chosen from two.
      if (second === undefined) return visitEach(gather(this, among), among, first as NeighborVisit);
      if (surplus !== undefined) refuseSurplus("eachNeighbor(group.where(test), range, visit)", surplus);
      return visitEach(gather(this, among, first as Range), among, second);
    }

    spawn(changes?: Fields, surplus?: never): AnyAgent {
      if (surplus !== undefined) refuseSurplus("spawn(changes) for each child", surplus);
      const breed = this[breedKey];
      if (changes !== undefined) checkFields(breed, changes, "spawn");
      const slot = breed.lifecycle.admitChild(living(this, "spawn"), this[cellKey]);
      const child = new Agent(breed, slot, this[cellKey], this as unknown as Fields) as unknown as AnyAgent;
      breed.agentStore.agents[slot] = child;
      if (breed.lifecycle.passesOnMore) breed.lifecycle.passOn(this as unknown as AnyAgent, child);
      return changes === undefined ? child : assign(child, changes);
    }

    die(surplus?: never): void {
      if (surplus !== undefined) refuseSurplus("die() on the agent that is to die", surplus);
      const slot = living(this, "die");
      const breed = this[breedKey];
      const id = breed.slots.id[slot];
      // A float there would have V8 box the slot of every agent.
      (this[slotKey] as DeadAgentPlace) = breed.slots.free === true || (id | 0) !== id ? [id, this.x, this.y] : -id | 0;
      breed.lifecycle.dismiss(slot);
    }
  }
  return Agent as unknown as AgentClass;
}
