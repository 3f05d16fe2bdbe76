import { INSPECT } from "../../host.js";
import type { ColumnTable } from "arquero";
import { longList } from "../../util/arrays.js";
import { deepCopy } from "../../util/values/copy.js";
import { IDENTITY } from "../../util/values/identity.js";
import { checkFunction, counted, describe, mustBe, quoted, unknownName } from "../../util/errors.js";
import { checkMemory, MemoryWatch } from "../../util/memory.js";
import { readOnly } from "../../util/values/readonly.js";
import { combined, type Stats, statsOf } from "../../util/stats.js";
import { checkSurplus } from "../../util/surplus.js";
import { tableOf } from "../../util/table.js";
import { nearestFirst } from "../../geo/geometry/nearest.js";
import { type Cell, type Place, toPosition } from "../../geo/place.js";
import { DRAW, type Streams } from "../../random/random.js";
import { SlotSet } from "../../space/index/slot-set.js";
import { type AnyAgent, BREED, type Fields, isAgent, SLOT } from "../agent.js";
import type { BreedImpl } from "../breed.js";
import { checkNoData } from "../nan-fields.js";
import type { AgentStore } from "../agent-store.js";
import type { AgentHit } from "../types.js";

const TAKE_FEWER = "Take fewer with where(), or write them to an output";

type Test = (agent: AnyAgent) => boolean;

const everyone: Test = () => true;

/** A crowd, or the part of it that passes a filter: what breeds, open groups and views have in common. */
export class AgentSet {
  /** In a tiled behaviour: the size when it began, since tiles do not wait to hear of each other's births and deaths. */
  heldSize: number | undefined = undefined;
  /** Its population, unless it has a filter. One comparison with this tells a query that it needs no other check. */
  readonly plainIn: AgentStore | undefined;
  /** How many members other workers have. */
  elsewhere = 0;

  constructor(
    readonly name: string,
    readonly agentStore: AgentStore,
    readonly slotSet: SlotSet,
    /** The breeds that its members may belong to. */
    readonly breeds: readonly BreedImpl[],
    readonly filter: Test | undefined,
    /** The user's own, of which the filter is made. */
    private readonly tests: readonly Test[] = [],
  ) {
    this.plainIn = filter === undefined ? agentStore : undefined;
  }

  [DRAW](random: Streams): AnyAgent | undefined {
    this.agentStore.policy?.lists(this.name, true);
    // A view is listed only once many draws have missed it.
    for (let tries = this.slotSet.size >> 2; tries >= 0; tries--) {
      const agent = this.agentStore.agents[this.slotSet.drawOther(0, random)];
      if (agent === undefined || this.filter === undefined || this.filter(agent)) return agent;
    }
    return undefined;
  }

  get [IDENTITY](): string {
    return `group ${this.name}`;
  }

  get size(): number {
    return this.filter === undefined ? (this.heldSize ?? this.slotSet.size + this.elsewhere) : this.count(everyone);
  }

  get fields(): string[] {
    return [...new Set(this.breeds.flatMap(({ schema }) => schema.names))];
  }

  /** Before the filter. It holds until the next change. */
  slotsOfAll(): Int32Array {
    this.agentStore.policy?.lists(this.name, false);
    return this.slotSet.packed;
  }

  members(): AnyAgent[] {
    const members: AnyAgent[] = [];
    this.each(this.slotsOfAll().slice(), (agent) => members.push(agent));
    return members;
  }

  private each(slots: Int32Array, visit: (agent: AnyAgent) => unknown): void {
    const { agents } = this.agentStore;
    const { filter } = this;
    for (let i = 0; i < slots.length; i++) {
      const agent = agents[slots[i]];
      if (agent !== undefined && (filter === undefined || filter(agent))) visit(agent);
    }
  }

  /** What `part` makes of the slots: in a tiled model, of those of each tile. It gets a copy, which no birth can move. */
  private parts<T>(part: (slots: Int32Array) => T, ...code: object[]): T[] {
    const { tiles } = this.agentStore;
    const slots = (): Int32Array => this.slotSet.packed.slice();
    return tiles ? tiles.overAgents(this.name, slots, part, [...code, ...this.tests]) : [part(slots())];
  }

  *[Symbol.iterator](): Iterator<AnyAgent> {
    this.agentStore.policy?.lists(this.name, true);
    for (const agent of this.members()) if (this.has(agent)) yield agent;
  }

  has(agent: AnyAgent): boolean {
    if (!isGiven("has", agent) || !agent.alive || this.agentStore.agents[agent[SLOT]] !== agent) return false;
    return this.slotSet.has(agent[SLOT]) && (this.filter === undefined || Boolean(this.filter(agent)));
  }

  where(test: Test, surplus?: never): AgentSet {
    checkSurplus("where(test), and again for a second test", surplus);
    const { name, agentStore, slotSet, breeds, tests } = this;
    return Object.preventExtensions(
      new AgentSet(name, agentStore, slotSet, breeds, this.filterWith(test), [...tests, test]),
    );
  }

  private filterWith(test: Test): Test {
    checkFunction("The test of where", test);
    const { filter } = this;
    return filter ? (agent) => filter(agent) && test(agent) : test;
  }

  tally(field: string, surplus?: never): Record<string, number> {
    checkSurplus("tally(field), after where(test) to leave agents out", surplus);
    this.checkField(field);
    const parts = this.parts((slots) => {
      const counts = new Map<unknown, number>();
      this.each(slots, (agent) => {
        const value = agent[field];
        if (value !== value) checkNoData(agent, () => agent[field]);
        const key = Object(value) === value ? String(shown(value)) : value;
        counts.set(key, (counts.get(key) ?? 0) + 1);
      });
      return counts;
    });
    const counts = new Map<string, number>();
    for (const part of parts)
      for (const [key, count] of part) counts.set(String(key), (counts.get(String(key)) ?? 0) + count);
    return Object.fromEntries(counts);
  }

  checkField(field: string): void {
    if (!this.fields.includes(field)) throw unknownName(`field of "${this.name}"`, field, this.fields);
  }

  stats(value: (agent: AnyAgent) => number, surplus?: never): Stats {
    checkSurplus("stats(value), after where(test) to leave agents out", surplus);
    checkFunction(`The value to take of each of "${this.name}"`, value);
    return combined(this.parts((slots) => this.statsOf(slots, value), value));
  }

  private statsOf(slots: Int32Array, value: (agent: AnyAgent) => number): Stats {
    const values = new Float64Array(slots.length);
    let end = 0;
    this.each(slots, (agent) => {
      const number = value(agent);
      if (typeof number !== "number")
        throw mustBe(`The value for agent ${agent.id} of "${this.name}"`, "a number", number);
      if (number !== number) checkNoData(agent, value);
      values[end++] = number;
    });
    return statsOf(values, [0, end]);
  }

  count(where: Test, surplus?: never): number {
    checkSurplus("count(test)", surplus);
    checkFunction("The test of count (for all, use .size)", where);
    const counts = this.parts((slots) => {
      let count = 0;
      this.each(slots, (agent) => (count += where(agent) ? 1 : 0));
      return count;
    }, where);
    return counts.reduce((sum, count) => sum + count, 0);
  }

  sum(value: (agent: AnyAgent) => number, surplus?: never): number {
    checkSurplus("sum(value), after where(test) to leave agents out", surplus);
    return this.stats(value).sum;
  }

  mean(value: (agent: AnyAgent) => number, surplus?: never): number {
    checkSurplus("mean(value), after where(test) to leave agents out", surplus);
    return this.stats(value).mean;
  }

  explore(from: Place, radius = -1, limit = -1, where?: Test): AgentHit<Fields>[] {
    const { space, agents } = this.agentStore;
    const filter = where !== undefined ? this.filterWith(where) : this.filter;
    const { policy } = this.agentStore;
    if (policy) policy.lists(this.name, true, radius >= 0 ? [...toPosition(from, space), radius] : undefined);
    const first = isAgent(from) && agents[from[SLOT]] === from ? from[SLOT] : undefined;
    const search = { ...space.search(from, this.slotSet), first };
    const passes = filter && ((slot: number): boolean => filter(agents[slot]!));
    return nearestFirst(search, radius, limit, passes, (slot, distance) =>
      readOnly({ agent: agents[slot]!, position: toPosition(agents[slot]!, space), distance }),
    );
  }

  table(surplus?: never): ColumnTable {
    checkSurplus("table(), and then select() for some of its columns", surplus);
    const names = ["id", "x", "y", ...this.fields];
    const members = this.members();
    const what = `A table of ${counted(members.length, "agent")}`;
    checkMemory(what, { heap: 8 * names.length * members.length }, TAKE_FEWER);
    const columns = names.map(() => longList<unknown>(members.length).fill(null));
    const watch = new MemoryWatch(what, members.length, TAKE_FEWER);
    // Agent by agent, since they lie all over memory.
    for (let row = 0; row < members.length; watch.step(++row))
      for (let i = 0; i < names.length; i++) columns[i][row] = shown(members[row][names[i]]);
    return tableOf(names.map((name, i) => [name, columns[i]]));
  }

  [INSPECT](): string {
    return `"${this.name}" (${this.size} agents)`;
  }
}

/** False for nobody, as `pick` may give. A hit or an id in an agent's place would never be found. */
function isGiven(verb: string, agent: unknown): boolean {
  if (isAgent(agent)) return true;
  if (agent === undefined || agent === null) return false;
  throw mustBe(`The argument of ${verb}`, "an agent, such as a hit's `agent`", agent);
}

/** A copy that later ticks cannot change, with ids in place of agents. */
function shown(value: unknown): unknown {
  return typeof value === "object" ? deepCopy(value, idOrSelf) : value;
}

function idOrSelf(object: object): unknown {
  return isAgent(object) ? object.id : object;
}

/** A group whose members the model chooses. */
export class OpenGroupImpl extends AgentSet {
  constructor(name: string, agentStore: AgentStore, breeds: readonly BreedImpl[]) {
    const slotSet = new SlotSet(agentStore.space.slots, agentStore.space.cellGeometry);
    super(name, agentStore, slotSet, breeds, undefined);
    const follow = (slot: number, from: Cell, to: Cell): void => {
      if (!slotSet.has(slot)) return;
      if (to < 0) slotSet.remove(slot);
      else slotSet.follow(slot, from, to);
    };
    for (const breed of breeds) breed.slotSet.listen({ follow });
    for (const { openGroups } of [agentStore, ...breeds]) openGroups.push(this);
    Object.preventExtensions(this);
  }

  add(agent: AnyAgent, surplus?: never): void {
    checkSurplus("add(agent) for each", surplus);
    checkBreed(this, isAgent(agent) ? agent[BREED] : undefined, agent, "group");
    if (!agent.alive) agent[BREED].refuseDead(agent.id, `join "${this.name}"`);
    this.change(agent, true);
  }

  remove(agent: AnyAgent, surplus?: never): void {
    checkSurplus("remove(agent) for each", surplus);
    if (isGiven("remove", agent) && this.breeds.includes(agent[BREED]) && agent.alive) this.change(agent, false);
  }

  private change(agent: AnyAgent, joins: boolean): void {
    const slot = agent[SLOT];
    const was = this.slotSet.has(slot);
    this.put(slot, joins);
    this.agentStore.journal?.note({
      undo: () => this.put(slot, was),
      redo: () => agent.alive && this.put(slot, joins),
    });
  }

  put(slot: number, isMember: boolean): void {
    const { slotSet, agentStore } = this;
    if (slotSet.has(slot) === isMember) return;
    if (isMember) slotSet.add(slot);
    else slotSet.remove(slot);
    const cell = agentStore.space.slots.cell[slot];
    agentStore.policy?.moves(slot, isMember ? -1 : cell, isMember ? cell : -1);
  }
}

export function checkBreed(
  { name, breeds }: { name: string; breeds: readonly BreedImpl[] },
  breed: BreedImpl | undefined,
  offered: unknown,
  method: "group" | "links",
): void {
  if (breed && breeds.includes(breed)) return;
  const own = quoted(breeds.map((it) => it.name));
  throw new Error(
    `"${name}" is for this simulation's ${own}, and cannot take ${describe(offered)}. List the breed in .${method}().`,
  );
}
