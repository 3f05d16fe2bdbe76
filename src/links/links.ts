// What every kind of link does alike, however it keeps its links.
import type { ColumnTable } from "arquero";
import { type AnyAgent, type AnyBreed, BREED, isAgent, refuseDead, SLOT } from "../core/agents/agent.js";
import type { AgentStore } from "../core/agents/agent-store.js";
import { checkBreed } from "../core/agents/groups/group.js";
import { StoredLinks } from "../core/agents/stored-links.js";
import type { LinksPlan } from "../core/engine/plan/plan.js";
import { INSPECT } from "../core/host.js";
import { longList } from "../core/util/arrays.js";
import { mustBe } from "../core/util/errors.js";
import { checkMemory } from "../core/util/memory.js";
import { tableOf } from "../core/util/table.js";
import { IDENTITY } from "../core/util/values/identity.js";
import type { PlainValue } from "../core/agents/fields/plain-value.js";
import { LinkReads } from "./link-reads.js";
import { type LinkEdit, type LinkFields, LinkValues, UNWEIGHTED } from "./link-values.js";
import { ABSENT, FEWER, type SlotLists } from "./slot-lists.js";
import type { TileChanges } from "./tile-changes.js";

export type AnyLink = { from: AnyAgent; to: AnyAgent; weight: number };
export type LinkVisit = (from: number, to: number, row: number) => void;
/** A link as `put` takes it. */
export type ValueVisit = (from: number, to: number, value: unknown) => void;

/** `Links` has the documentation. */
export abstract class LinksImpl extends StoredLinks {
  readonly name: string;
  readonly directed: boolean;
  /** On all workers together. */
  count = 0;
  /** Of a tiled model. */
  changes: TileChanges | undefined = undefined;
  readonly reads: LinkReads;
  protected readonly values: LinkValues;
  private readonly weights: number[];
  /** Until `from` or `cliques` has made the first links. */
  protected isUnmade: boolean;

  constructor(
    protected readonly plan: LinksPlan,
    readonly agentStore: AgentStore,
    readonly breeds: readonly AnyBreed[],
  ) {
    super();
    const { name, directed, fields } = plan;
    this.name = name;
    this.directed = directed;
    this.reads = new LinkReads(directed);
    this.values = new LinkValues(name, fields);
    this.weights = this.values.columns.get("weight") as number[];
    this.isUnmade = plan.shape !== undefined || plan.cliques !== undefined;
    agentStore.links.push(this);
    for (const breed of breeds) breed.deathListeners.push(this);
  }

  abstract add(from: AnyAgent, to: AnyAgent, values?: number | LinkFields): void;
  protected abstract make(setting: unknown): void;
  abstract of(agent: AnyAgent): AnyAgent[];
  /** By the slots of its ends. No value is no link. A clique's member is both ends, and the value is its key. */
  abstract put(from: number, to: number, value: unknown): void;
  abstract valueAt(from: number, to: number): unknown;
  abstract dropAll(slot: number): void;
  /** How many links end at the slot. */
  abstract degreeOf(slot: number): number;
  /** Over all agents, this gives each link once. */
  abstract eachOwn(slots: Iterable<number>, visit: ValueVisit): void;
  /** All that a worker needs to know of these agents' links. */
  abstract eachOf(slots: Iterable<number>, visit: ValueVisit): void;
  /** Forgets what none of this worker's agents needs any more, of the links of one who is not here. */
  abstract release(slot: number): void;
  /** Over all agents, this gives enough pairs to show who belongs together. */
  abstract eachTie(slot: number, visit: (from: number, to: number) => void): void;
  /** What gives another agent the links that this one has now. */
  protected abstract copyOf(agent: AnyAgent): (heir: AnyAgent) => void;
  /** By the slots of its ends. */
  protected abstract rowOf(from: number, to: number): number;
  /** In order of their ends' ids. */
  protected abstract each(visit: LinkVisit): void;

  begin(setting: unknown): void {
    this.make(setting);
    this.isUnmade = false;
  }

  handOver(agent: AnyAgent, breed: AnyBreed): ((heir: AnyAgent) => void) | undefined {
    const canHave = !this.isUnmade && this.breeds.includes(agent[BREED]) && this.breeds.includes(breed);
    return canHave ? this.copyOf(agent) : undefined;
  }

  get [IDENTITY](): string {
    return `links ${this.name}`;
  }

  get size(): number {
    return this.changes?.heldSizes?.get(this) ?? this.count;
  }

  set size(_: number) {
    throw new TypeError(`The size of "${this.name}" cannot be assigned. Call add() or remove().`);
  }

  /** 0 for one who is dead, or of another simulation. */
  protected slotOf(agent: AnyAgent): number {
    const slot = this.changes?.slotOf(agent) || 0;
    if (slot > 0 && this.breeds.includes(agent[BREED])) return slot;
    if (slot === 0 && agent?.[SLOT] > 0 && this.agentStore.agents[agent[SLOT]] === agent) return agent[SLOT];
    if (!isAgent(agent)) throw mustBe(`An end of a link of "${this.name}"`, "an agent", agent);
    // This throws for one who was kept in a variable, and has gone to another worker.
    void agent.alive;
    return 0;
  }

  /** The same for one whose links are read. */
  protected slotHere(agent: AnyAgent): number {
    if (this.isUnmade) this.refuseUnmade("Read them");
    const slot = this.slotOf(agent);
    if (this.agentStore.agents[slot] === undefined) this.changes?.checkHere(slot, this.name);
    return slot;
  }

  protected refuseUnmade(action: string): never {
    throw new Error(
      `The links "${this.name}" are not made yet: that comes after their agents' init. ` +
        `${action} in their own hook, as in (links) => links.init(...), or in a behaviour.`,
    );
  }

  /** Gives its slot. */
  protected checkEnd(agent: AnyAgent): number {
    const slot = this.slotOf(agent);
    checkBreed(this, agent[BREED], agent, "links");
    return slot || refuseDead(agent, `be linked by "${this.name}"`);
  }

  /** In simultaneous order, the dead keep their links until the behaviour ends, and in tiles until the colour does. */
  protected agentsIn(lists: SlotLists, list: number, member = 0): AnyAgent[] {
    const { agentStore, changes } = this;
    const found = lists.lookUp(list, agentStore.agents, changes, member) as AnyAgent[];
    if (agentStore.journal !== undefined)
      return found.filter((other) => changes?.slotOf(other) || (other.alive && (agentStore.watch(other), true)));
    return changes !== undefined && changes.dying.length > 0 ? found.filter(Boolean) : found;
  }

  /** What a user does. Simultaneous order and tiles may undo it, and make it again later. */
  protected change(from: number, to: number, value: unknown): void {
    const { agentStore, changes } = this;
    if (agentStore.journal !== undefined) this.note(from, to, value);
    else if (changes !== undefined && changes.tile >= 0) changes.note(this, from, to, value);
    this.put(from, to, value);
  }

  private note(from: number, to: number, value: unknown): void {
    const before = this.valueAt(from, to);
    const isAlive = (slot: number): unknown => this.agentStore.agents[slot] ?? this.changes?.agentAt(slot);
    this.agentStore.journal!.note({
      undo: () => this.put(from, to, before),
      redo: () => isAlive(from) && isAlive(to) && this.change(from, to, value),
    });
  }

  /** For one who has died. */
  drop(_: AnyAgent, slot: number): void {
    if (this.changes === undefined || this.changes.tile < 0) this.dropAll(slot);
  }

  /** What a digest takes of a tile. */
  hashed(slots: Int32Array): object {
    const { id } = this.agentStore.space.slots;
    const [ends, values]: [number[], unknown[]] = [[], []];
    this.eachOwn(slots, (from, to, value) => {
      ends.push(id[from], id[to]);
      if (value !== UNWEIGHTED && !this.values.areDefaults(value)) values.push(ends.length, value);
    });
    return [Float64Array.from(ends), values];
  }

  /** Before all the links are listed. */
  protected fetchAll(): void {
    this.agentStore.policy?.lists(this.name, true);
  }

  protected inOrderOfId(slots: number[]): number[] {
    const { id } = this.agentStore.space.slots;
    return slots.sort((a, b) => id[a] - id[b]);
  }

  private rowBetween(from: AnyAgent, to: AnyAgent): number {
    const start = this.slotOf(from);
    const end = to === undefined || to === null ? 0 : this.slotOf(to);
    if (start === 0 || end === 0) return ABSENT;
    if (this.agentStore.agents[start] === undefined) this.changes?.checkHere(end, this.name);
    return this.rowOf(start, end);
  }

  has(from: AnyAgent, to: AnyAgent): boolean {
    this.checkBothEnds("has", arguments.length);
    return this.rowBetween(from, to) !== ABSENT;
  }

  protected checkBothEnds(verb: string, given: number): void {
    if (given < 2)
      throw new Error(`${verb}() takes both ends of a link of "${this.name}". For all of an agent's links, use of().`);
  }

  /** In simultaneous order it is the rule that all read the old value. */
  private noteRead(from: AnyAgent, to: AnyAgent, field: string): void {
    if (this.changes === undefined || this.changes.tile < 0 || this.agentStore.journal !== undefined) return;
    if (to) this.reads.add(from, to, field);
  }

  /** The fields among these that a tile's turn has read of this link, with their present values. */
  protected readAmong(from: AnyAgent, to: AnyAgent, values: LinkFields): LinkEdit[2] {
    const read = Object.keys(values).filter((field) => this.reads.has(from, to, field));
    return read.map((field) => [field, this.values.columns.get(field)![this.rowBetween(from, to)]]);
  }

  weight(from: AnyAgent, to: AnyAgent): number | undefined {
    this.checkBothEnds("weight", arguments.length);
    const row = this.rowBetween(from, to);
    this.noteRead(from, to, "weight");
    return row === ABSENT ? undefined : this.weights[row];
  }

  /** It reads and sets the real values. Freezing it would not do: a cell's code is not strict. */
  link(from: AnyAgent, to: AnyAgent): AnyLink | undefined {
    this.checkBothEnds("link", arguments.length);
    const row = this.rowBetween(from, to);
    if (row !== ABSENT) return new Proxy({ from, to, ...this.values.read(row) } as AnyLink, this.handler);
    // It may go on to add the link with a first count.
    if (this.changes !== undefined) for (const field of this.values.columns.keys()) this.noteRead(from, to, field);
  }

  private readonly handler: ProxyHandler<AnyLink & Record<string, unknown>> = {
    get: (link, key: string) => {
      const column = this.values.columns.get(key);
      if (column) this.noteRead(link.from, link.to, key);
      return (column && column[this.rowBetween(link.from, link.to)]) ?? link[key];
    },
    set: (link, key: string, value: PlainValue) => {
      if (!this.values.columns.has(key)) this.refuseChange(key);
      if (this.rowBetween(link.from, link.to) === ABSENT)
        throw new Error(`This link of "${this.name}" has gone, so its ${key} cannot be assigned. Add it again.`);
      this.checkEditable();
      const checked = this.values.check({ [key]: value });
      const edit: LinkEdit = [checked, false, this.readAmong(link.from, link.to, checked)];
      this.change(this.slotOf(link.from), this.slotOf(link.to), edit);
      link[key] = value;
      return true;
    },
    deleteProperty: (_, key) => this.refuseChange(key),
  };

  protected checkEditable(): void {}

  private refuseChange(key: string | symbol): never {
    const names = [...this.values.columns.keys()].join(", ");
    const remedy = key === "from" || key === "to" ? "Remove the link, and add another." : `Only its ${names} can.`;
    throw new TypeError(`"${String(key)}" cannot be changed on a link of "${this.name}". ${remedy}`);
  }

  list(): AnyLink[] {
    this.fetchAll();
    checkMemory(`A list of the links of "${this.name}"`, { heap: 80 * this.count }, FEWER);
    const at = (slot: number): AnyAgent => this.agentStore.agents[slot] ?? (this.changes?.agentAt(slot) as AnyAgent);
    const links: AnyLink[] = [];
    this.each(
      (from, to, row) => at(from) && at(to) && links.push({ from: at(from), to: at(to), weight: this.weights[row] }),
    );
    return links;
  }

  *[Symbol.iterator](): Iterator<AnyLink> {
    for (const { from, to } of this.list()) {
      const link = this.link(from, to);
      if (link) yield link;
    }
  }

  get columnNames(): string[] {
    return ["from", "to", ...this.values.columns.keys()];
  }

  /** With the ends as ids. */
  columns(): [name: string, values: PlainValue[]][] {
    const names = this.columnNames;
    this.fetchAll();
    checkMemory(`The table of "${this.name}"`, { heap: 16 * names.length * this.count }, FEWER);
    const { id } = this.agentStore.space.slots;
    const sources = [...this.values.columns.values()];
    const lists = names.map(() => longList<PlainValue>(this.count));
    let next = 0;
    this.each((from, to, row) => {
      lists[0][next] = id[from];
      lists[1][next] = id[to];
      for (let i = 0; i < sources.length; i++) lists[i + 2][next] = sources[i][row];
      next++;
    });
    return names.map((name, i) => [name, lists[i]]);
  }

  /** The same of those that begin at this worker's agents. */
  ownColumns(): PlainValue[][] {
    const { agents, space } = this.agentStore;
    const sources = [...this.values.columns.values()];
    const lists = this.columnNames.map((): PlainValue[] => []);
    this.each((from, to, row) => {
      if (agents[from] === undefined) return;
      lists[0].push(space.slots.id[from]);
      lists[1].push(space.slots.id[to]);
      for (let i = 0; i < sources.length; i++) lists[i + 2].push(sources[i][row]);
    });
    return lists;
  }

  /** The weight and the fields of a link that has been given none. */
  get defaults(): LinkFields {
    return this.values.read(0);
  }

  table(): ColumnTable {
    return tableOf(this.columns());
  }

  [INSPECT](): string {
    return `"${this.name}" (${this.size} links)`;
  }
}
