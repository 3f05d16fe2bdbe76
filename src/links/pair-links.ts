// Links that are kept one by one, each in the lists of both its ends.
import { type AnyAgent, SLOT } from "../core/agents/agent.js";
import { checkEdgeCount, edgeCountOf, type GraphRecipe } from "../core/space/network/recipe.js";
import { generateEdges } from "../core/space/network/generators.js";
import { discard, grown, longList } from "../core/util/arrays.js";
import { counted, mustBe } from "../core/util/errors.js";
import type { LargeMap } from "../core/util/maps.js";
import { checkMemory } from "../core/util/memory.js";
import { checkSurplus } from "../core/util/surplus.js";
import type { PlainValue } from "../core/agents/fields/plain-value.js";
import { type LinkEdit, type LinkFields, UNWEIGHTED } from "./link-values.js";
import { LinksImpl, type LinkVisit, type ValueVisit } from "./links.js";
import { ABSENT, type Entries, FEWER, SlotLists } from "./slot-lists.js";
import type { Nodes } from "./tile-changes.js";

interface PairState {
  readonly from: Float64Array;
  readonly to: Float64Array;
  readonly weights: Float64Array;
  /** Only where there are some. */
  readonly fields?: Record<string, PlainValue[]>;
}

/** The most that a link takes while a network is being made. */
const MAKING_BYTES = 48;

export class PairLinks extends LinksImpl {
  private readonly outgoing = new SlotLists(this.agentStore.space.slots, this.name);
  private readonly incoming = this.directed ? new SlotLists(this.agentStore.space.slots, this.name) : this.outgoing;
  /** By slot, and all 0 between calls of `distinct`. */
  private marks = new Uint8Array(0);

  add(from: AnyAgent, to: AnyAgent, values?: number | LinkFields, surplus?: never): void {
    checkSurplus("add(from, to, { weight, ...fields })", surplus);
    const start = this.checkEnd(from);
    const end = this.checkEnd(to);
    if (from === to) throw new Error(`Agent ${from.id} cannot be linked to itself. Choose another agent.`);
    const checked = this.values.check(values);
    const read = checked === UNWEIGHTED || this.changes === undefined ? undefined : this.readAmong(from, to, checked);
    this.change(start, end, read?.length ? [checked, true, read] : checked);
  }

  remove(from: AnyAgent, to: AnyAgent): void {
    this.checkBothEnds("remove", arguments.length);
    if (this.has(from, to)) this.change(this.slotOf(from), this.slotOf(to), undefined);
  }

  assign(): never {
    throw new Error(`"${this.name}" has no cliques. Define it with cliques(), or link agents by add().`);
  }

  cliqueOf(): never {
    return this.assign();
  }

  of(agent: AnyAgent): AnyAgent[] {
    return this.agentsIn(this.outgoing, this.slotHere(agent));
  }

  to(agent: AnyAgent): AnyAgent[] {
    return this.agentsIn(this.incoming, this.slotHere(agent));
  }

  protected copyOf(agent: AnyAgent): (heir: AnyAgent) => void {
    const incoming = this.directed ? this.to(agent) : [];
    const pairs = [...this.of(agent).map((to) => [agent, to]), ...incoming.map((from) => [from, agent])];
    if (pairs.length > 0 && (this.changes || this.agentStore.journal))
      throw new Error(
        `adopt() cannot pass on the links "${this.name}" of agent ${agent.id} in ${this.changes ? "a tiled model" : "simultaneous order"}, ` +
          "where both ends could change at once. Keep one breed, with the state in a field or a group.",
      );
    const values = pairs.map(([from, to]) => this.valueAt(from[SLOT], to[SLOT]));
    return (heir) =>
      pairs.forEach(([from, to], i) => this.add(from === agent ? heir : from, to === agent ? heir : to, values[i]));
  }

  protected rowOf(from: number, to: number): number {
    return this.outgoing.rowOf(from, to);
  }

  valueAt(from: number, to: number): LinkFields | undefined {
    const row = this.rowOf(from, to);
    return row === ABSENT ? undefined : this.values.read(row);
  }

  put(from: number, to: number, values: LinkFields | LinkEdit | undefined): void {
    const before = this.rowOf(from, to);
    if (Array.isArray(values)) {
      // Another tile, or another simultaneous turn, has removed it.
      if (before === ABSENT && !values[1]) return;
      if (before !== ABSENT) this.checkUnchanged(from, to, before, values);
      values = values[0];
    }
    if (values === undefined) {
      if (before === ABSENT) return;
      this.outgoing.remove(from, to);
      this.incoming.remove(to, from);
      return this.forget(before);
    }
    const row = this.values.write(Math.max(before, 0), values);
    if (row === before) return;
    this.outgoing.put(from, to, row);
    this.incoming.put(to, from, row);
    if (before === ABSENT) this.count++;
  }

  /** Of two tiles that each do `link.met++`, the later would undo the earlier's. */
  private checkUnchanged(from: number, to: number, row: number, [, , read]: LinkEdit): void {
    const field = read.find(([name, before]) => !Object.is(this.values.columns.get(name)![row], before))?.[0];
    if (field === undefined) return;
    const { id } = this.agentStore.space.slots;
    throw new Error(
      `Two tiles have changed the ${field} of the link of "${this.name}" between agents ${id[from]} and ${id[to]} at once, ` +
        "so one change would be lost. Let only one end change it, as with if (me.id < other.id), or give each end a field.",
    );
  }

  private forget(row: number): void {
    this.values.release(row);
    this.count--;
  }

  dropAll(slot: number): void {
    this.dropList(slot, this.outgoing, this.incoming);
    if (this.directed) this.dropList(slot, this.incoming, this.outgoing);
  }

  private dropList(slot: number, own: SlotLists, others: SlotLists): void {
    own.each(slot, (other, row) => {
      others.remove(other, slot);
      this.forget(row);
    });
    own.clear(slot);
  }

  degreeOf(slot: number): number {
    return this.outgoing.sizeOf(slot) + (this.directed ? this.incoming.sizeOf(slot) : 0);
  }

  /** Row 0 needs no copy. */
  private valuesIn(row: number): LinkFields {
    return row === 0 ? UNWEIGHTED : this.values.read(row);
  }

  eachOwn(slots: Iterable<number>, visit: ValueVisit): void {
    const { id } = this.agentStore.space.slots;
    for (const from of slots)
      this.outgoing.each(
        from,
        (to, row) => (this.directed || id[from] < id[to]) && visit(from, to, this.valuesIn(row)),
      );
  }

  eachOf(slots: Iterable<number>, visit: ValueVisit): void {
    for (const slot of slots) {
      this.outgoing.each(slot, (to, row) => visit(slot, to, this.valuesIn(row)));
      if (this.directed) this.incoming.each(slot, (from, row) => visit(from, slot, this.valuesIn(row)));
    }
  }

  release(slot: number): void {
    const { agents } = this.agentStore;
    const ends: number[] = [];
    this.eachOf([slot], (from, to) => (agents[from] ?? agents[to]) === undefined && ends.push(from, to));
    for (let i = ends.length - 2; i >= 0; i -= 2) this.put(ends[i], ends[i + 1], undefined);
  }

  eachTie(slot: number, visit: (from: number, to: number) => void): void {
    this.eachOwn([slot], visit);
  }

  protected make(shape: object): void {
    const { changes, breeds } = this;
    if (changes) changes.making(this, () => this.wire(changes.nodesOf(breeds), shape));
    else
      this.connect(
        breeds.flatMap((breed) => breed.members()),
        shape,
      );
  }

  connect(agents: Iterable<AnyAgent>, plan?: object): void {
    if (!agents?.[Symbol.iterator]) throw mustBe("What connect links", "a list or a group of agents", agents);
    const slots = this.distinct([...agents].map((agent) => this.checkEnd(agent)));
    if (plan === undefined) this.connectAll(slots);
    else this.wire({ slots: Int32Array.from(slots) }, plan);
  }

  private wire(nodes: Nodes, plan: { recipe?: GraphRecipe }): void {
    const { slots } = nodes;
    const { recipe } = plan ?? {};
    if (!recipe) throw mustBe("The shape of links", "a network such as network.smallWorld(n, 4, 0.1)", plan);
    if (recipe.size !== slots.length)
      throw new Error(`The network has ${recipe.size} nodes, and there are ${slots.length} agents. Make them equal.`);
    if (recipe.directed && !this.directed)
      throw new Error(`The network is directed, and "${this.name}" is not. Add .directed().`);
    const isBothWays = this.directed && !recipe.directed;
    this.checkRoom((isBothWays ? 2 : 1) * edgeCountOf(recipe));
    const { random, journal } = this.agentStore;
    // Ids follow places, so the first nodes, such as the hubs, would all be in the south.
    if (!/^(edges|communities)$/.test(recipe.by)) random.permute(slots, 0, slots.length);
    const isHere = nodes.findFar && whichAreHere(slots);
    const { ends: all, lengths } = generateEdges(recipe, random, isHere);
    const ends = isHere ? keepOwn(all, lengths, nodes, isHere) : all;
    toSlots(ends, slots);
    const isHeld = journal !== undefined || this.changes?.heldSizes !== undefined;
    if (this.count === 0 && !lengths && !isHeld) {
      this.fill(ends, !recipe.directed);
      // A worker has no full collection coming.
      if (isHere) discard(ends, slots, isHere);
      return;
    }
    for (let i = 0; i < ends.length; i += 2) {
      const [from, to, values] = [ends[i + 1], ends[i], { weight: lengths?.[i / 2] ?? 1 }];
      if (from !== to) this.change(from, to, values);
      if (from !== to && isBothWays) this.change(to, from, values);
    }
  }

  private distinct(slots: number[]): number[] {
    const { capacity } = this.agentStore.space.slots;
    const marks = (this.marks = this.marks.length < capacity ? grown(this.marks, capacity) : this.marks);
    const found = slots.filter((slot) => marks[slot] === 0 && (marks[slot] = 1));
    for (const slot of found) marks[slot] = 0;
    return found;
  }

  private connectAll(slots: readonly number[]): void {
    this.checkRoom(checkEdgeCount((slots.length * (slots.length - 1)) / 2) * (this.directed ? 2 : 1));
    // No values, so that a link which is there keeps its own.
    const values = {};
    slots.forEach((from, i) =>
      slots.forEach((to, j) => {
        if (this.directed ? i === j : i >= j) return;
        this.change(from, to, values);
      }),
    );
  }

  private checkRoom(links: number): void {
    checkMemory(`Making ${counted(links, "link")} of "${this.name}"`, { buffers: links * MAKING_BYTES }, FEWER);
  }

  /** The first links, with no repeat among them. */
  private fill(ends: Int32Array, isBothWays: boolean): void {
    const { capacity } = this.agentStore.space.slots;
    const from = (first: number): Entries => ({ numbers: ends, first, step: isBothWays ? 1 : 2, arePairs: true });
    this.outgoing.fill(from(isBothWays ? 0 : 1), capacity);
    if (this.directed) this.incoming.fill(from(0), capacity);
    this.count = this.directed && isBothWays ? ends.length : ends.length / 2;
  }

  protected each(visit: LinkVisit): void {
    const { id } = this.agentStore.space.slots;
    for (const from of this.inOrderOfId(this.outgoing.numbers()))
      this.outgoing.each(from, (to, row) => (this.directed || id[from] < id[to]) && visit(from, to, row));
  }

  renumber(newSlotOf: Int32Array): void {
    for (const lists of new Set([this.outgoing, this.incoming])) lists.renumber(newSlotOf, true);
  }

  save(): PairState {
    this.fetchAll();
    const { id } = this.agentStore.space.slots;
    const [from, to, weights] = [0, 1, 2].map(() => new Float64Array(this.count));
    const [[, weightOf], ...columns] = this.values.columns;
    const fields = columns.map(() => longList<PlainValue>(this.count));
    let next = 0;
    this.each((start, end, row) => {
      from[next] = id[start];
      to[next] = id[end];
      for (let i = 0; i < fields.length; i++) fields[i][next] = columns[i][1][row];
      weights[next++] = weightOf[row] as number;
    });
    if (fields.length === 0) return { from, to, weights };
    return { from, to, weights, fields: Object.fromEntries(columns.map(([name], i) => [name, fields[i]])) };
  }

  restore({ from, to, weights, fields }: PairState, agents: LargeMap<number, AnyAgent>): void {
    weights.forEach((weight, i) => {
      const values: LinkFields = { weight };
      for (const name in fields) values[name] = fields[name][i];
      this.put(agents.get(from[i])![SLOT], agents.get(to[i])![SLOT], values);
    });
  }
}

function whichAreHere(slots: Int32Array): Uint8Array {
  const isHere = new Uint8Array(slots.length);
  for (let node = 0; node < slots.length; node++) isHere[node] = +(slots[node] > 0);
  return isHere;
}

/** Leaves out, in place, the edges of which neither end is on this worker, and gives their far ends slots. */
function keepOwn(ends: Int32Array, lengths: Float64Array | undefined, nodes: Nodes, isHere: Uint8Array): Int32Array {
  const isNeeded = new Uint8Array(isHere.length);
  let kept = 0;
  for (let i = 0; i < ends.length; i += 2) {
    const [from, to] = [ends[i], ends[i + 1]];
    if (isHere[from] + isHere[to] === 0) continue;
    if (lengths !== undefined) lengths[kept / 2] = lengths[i / 2];
    isNeeded[(ends[kept++] = from)] = isNeeded[(ends[kept++] = to)] = 1;
  }
  nodes.findFar!(isNeeded);
  discard(isNeeded);
  return ends.subarray(0, kept);
}

function toSlots(ends: Int32Array, slots: Int32Array): void {
  for (let i = 0; i < ends.length; i++) ends[i] = slots[ends[i]];
}
