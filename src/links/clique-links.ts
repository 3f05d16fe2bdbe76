// Links between all who share a household, a school or the like. Only the members are kept, and not their pairs.
import { type AnyAgent, BREED, SLOT } from "../core/agents/agent.js";
import { grown, integers, longList } from "../core/util/arrays.js";
import { mustBe } from "../core/util/errors.js";
import type { LargeMap } from "../core/util/maps.js";
import { MemoryWatch } from "../core/util/memory.js";
import { CliqueKeys, type Key } from "./clique-keys.js";
import { LinksImpl, type LinkVisit, type ValueVisit } from "./links.js";
import { ABSENT, FEWER, SlotLists } from "./slot-lists.js";

const TIES = 3;
/** Fewer than one in so many agents are put in their lists one by one. */
const FEW = 64;

interface CliqueState {
  readonly ids: Float64Array;
  readonly keys: Key[];
}

export class CliqueLinks extends LinksImpl {
  /** Cliques are numbered from 1. */
  private readonly members = new SlotLists(this.agentStore.space.slots, this.name);
  private readonly keys = new CliqueKeys();
  private readonly sizes = [0];
  /** Those that a turn has joined on a worker that knew none of their members. */
  private readonly partial = new Set<number>();
  private bySlot: Int32Array = integers(0);

  add(): never {
    throw new Error(
      `The links of "${this.name}" follow from its cliques, and cannot be changed one by one. ` +
        "Call assign(agent, clique), or use another kind of link.",
    );
  }

  remove(): never {
    return this.add();
  }

  connect(): never {
    return this.add();
  }

  protected override checkEditable(): void {
    this.add();
  }

  protected make(keyOf: (agent: AnyAgent) => unknown): void {
    const { changes, breeds } = this;
    const { agents, tiles } = this.agentStore;
    const watch = new MemoryWatch(`Making the cliques of "${this.name}"`, this.agentStore.size, FEWER);
    let done = 0;
    const assignAll = (given: (slot: number) => unknown): void => {
      for (const { slotSet } of breeds)
        this.putAll(changes ? slotSet.packed : slotSet.packed.slice(), (slot) => {
          watch.step(done++);
          return agents[slot] === undefined ? undefined : this.checkKey(agents[slot], given(slot));
        });
    };
    if (!changes) return assignAll((slot) => keyOf(agents[slot]!));
    const keys = longList(agents.length);
    const ask = (slots: Int32Array): void => slots.forEach((slot) => (keys[slot] = keyOf(agents[slot]!)));
    for (const { name, slotSet } of breeds) tiles!.overAgents(name, () => slotSet.packed, ask, [this.plan.cliques!]);
    changes.making(this, () => assignAll((slot) => keys[slot]));
  }

  assign(agent: AnyAgent, given: unknown): void {
    if (this.isUnmade) this.refuseUnmade("Give the clique in a field that cliques() reads, or assign it");
    const slot = this.checkEnd(agent);
    const key = this.checkKey(agent, given);
    const isUnknown = key !== undefined && this.changes?.isShared === true && !this.knows(key);
    this.change(slot, slot, key);
    if (isUnknown) this.partial.add(this.numberOf(slot));
  }

  private checkKey(agent: AnyAgent, given: unknown): Key | undefined {
    const key = given === null || given === "" || Number.isNaN(given) ? undefined : (given as Key);
    if (given === undefined || !(key === undefined || typeof key === "number" || typeof key === "string")) {
      const what = `The clique of agent ${agent.id} of "${agent[BREED].name}" in "${this.name}"`;
      throw mustBe(what, "a number, a text, or null for none", given);
    }
    // They would be two cliques, where one is surely meant.
    if (key !== undefined && this.keys.hasTwin(key))
      throw new Error(`"${this.name}" has both ${key} and "${key}" as cliques. Give all as numbers, or all as texts.`);
    return key;
  }

  cliqueOf(agent: AnyAgent): Key | null {
    return this.valueAt(this.slotHere(agent)) ?? null;
  }

  protected copyOf(agent: AnyAgent): (heir: AnyAgent) => void {
    const key = this.cliqueOf(agent);
    return (heir) => this.assign(heir, key);
  }

  valueAt(slot: number): Key | undefined {
    return this.keys.id[this.numberOf(slot)];
  }

  private numberOf(slot: number): number {
    return slot < this.bySlot.length ? this.bySlot[slot] : 0;
  }

  put(slot: number, _: number, key: Key | undefined): void {
    if (this.move(slot, key)) this.members.put(this.bySlot[slot], slot, 0);
  }

  putAll(slots: Int32Array, keyOf: (slot: number, i: number) => Key | undefined): void {
    const isFew = slots.length < this.bySlot.length / FEW;
    for (let i = 0; i < slots.length; i++)
      if (isFew) this.put(slots[i], 0, keyOf(slots[i], i));
      else this.move(slots[i], keyOf(slots[i], i));
    if (!isFew) this.members.fill({ numbers: this.bySlot, first: 0, step: 1, arePairs: false }, this.keys.capacity);
  }

  /** All but the entry among the members. False if none is needed. */
  private move(slot: number, key: Key | undefined): boolean {
    if (this.valueAt(slot) === key) return false;
    this.leave(slot);
    if (key === undefined) return false;
    let number = this.keys.numberOf(key);
    if (number === 0) this.sizes[(number = this.keys.add(key))] = 0;
    if (slot >= this.bySlot.length) this.bySlot = grown(this.bySlot, this.agentStore.space.slots.capacity);
    this.bySlot[slot] = number;
    this.count += this.sizes[number]++;
    return true;
  }

  private leave(slot: number): void {
    const number = this.numberOf(slot);
    if (number === 0) return;
    this.bySlot[slot] = 0;
    this.members.remove(number, slot);
    const left = --this.sizes[number];
    this.count -= left;
    if (left > 0) return;
    this.keys.delete(number);
    this.partial.delete(number);
  }

  dropAll(slot: number): void {
    this.leave(slot);
  }

  degreeOf(slot: number): number {
    return Math.max(0, this.sizes[this.numberOf(slot)] - 1);
  }

  eachOwn(slots: Iterable<number>, visit: ValueVisit): void {
    for (const slot of slots) if (this.numberOf(slot) !== 0) visit(slot, slot, this.valueAt(slot));
  }

  eachOf(slots: Iterable<number>, visit: ValueVisit): void {
    const numbers = new Set(Array.from(slots, (slot) => this.numberOf(slot)));
    for (const number of numbers) this.members.each(number, (slot) => visit(slot, slot, this.keys.id[number]));
  }

  /** A worker knows all of a clique's members, or none. */
  knows(key: Key): boolean {
    return this.keys.numberOf(key) > 0;
  }

  /** Of the cliques that this worker knows. */
  get knownKeys(): Key[] {
    return this.keys.id.filter((key) => key !== undefined);
  }

  /** The members who pass, and for each the index of its key. */
  membersOf(keys: readonly Key[], passes: (slot: number) => boolean): [slots: Int32Array, indexes: Int32Array] {
    const numbers = keys.map((key) => this.keys.numberOf(key));
    const most = numbers.reduce((sum, number) => sum + this.sizes[number], 0);
    const [slots, indexes] = [integers(most), new Int32Array(most)];
    let count = 0;
    let index = 0;
    const visit = (slot: number): unknown => passes(slot) && ((slots[count] = slot), (indexes[count++] = index));
    for (; index < numbers.length; index++) this.members.each(numbers[index], visit);
    return [slots.subarray(0, count), indexes.subarray(0, count)];
  }

  /** A large clique would be searched for each who leaves the worker, so `releaseAll` does it now and then. */
  release(): void {}

  releaseAll(): void {
    const { agents } = this.agentStore;
    const isNeeded = new Uint8Array(this.keys.capacity);
    this.bySlot.forEach((number, slot) => agents[slot] !== undefined && (isNeeded[number] = 1));
    this.bySlot.forEach((number, slot) => isNeeded[number] === 0 && this.leave(slot));
  }

  /** The first member ties each to the few before it. */
  eachTie(slot: number, visit: (from: number, to: number) => void): void {
    const number = this.numberOf(slot);
    if (number === 0 || this.members.firstOf(number) !== slot) return;
    const before: number[] = [];
    this.members.each(number, (member) => {
      for (const other of before) visit(other, member);
      if (before.push(member) > TIES) before.shift();
    });
  }

  /** Of a clique whose members are read. */
  private wholeNumberOf(slot: number): number {
    const number = this.numberOf(slot);
    if (this.partial.size > 0 && this.partial.has(number))
      this.changes!.refuse(
        `It reads a clique of "${this.name}" that it has just begun or joined`,
        "Read it in a later behaviour",
      );
    return number;
  }

  of(agent: AnyAgent): AnyAgent[] {
    const slot = this.slotHere(agent);
    const number = this.wholeNumberOf(slot);
    return number === 0 ? [] : this.agentsIn(this.members, number, slot);
  }

  to(agent: AnyAgent): AnyAgent[] {
    return this.of(agent);
  }

  protected rowOf(from: number, to: number): number {
    const number = this.wholeNumberOf(from);
    return from !== to && number === this.wholeNumberOf(to) && number !== 0 ? 0 : ABSENT;
  }

  private assigned(): number[] {
    const slots: number[] = [];
    this.bySlot.forEach((number, slot) => number !== 0 && slots.push(slot));
    return this.inOrderOfId(slots);
  }

  protected each(visit: LinkVisit): void {
    const { id } = this.agentStore.space.slots;
    for (const from of this.assigned())
      this.members.each(this.bySlot[from], (to) => id[from] < id[to] && visit(from, to, 0));
  }

  renumber(newSlotOf: Int32Array): void {
    const before = this.bySlot;
    this.bySlot = integers(before.length === 0 ? 0 : newSlotOf.length);
    before.forEach((number, slot) => number !== 0 && (this.bySlot[newSlotOf[slot]] = number));
    this.members.renumber(newSlotOf, false);
  }

  save(): CliqueState {
    this.fetchAll();
    const { id } = this.agentStore.space.slots;
    const slots = this.assigned();
    return {
      ids: new Float64Array(slots.length).map((_, i) => id[slots[i]]),
      keys: slots.map((slot) => this.keys.id[this.bySlot[slot]]!),
    };
  }

  restore({ ids, keys }: CliqueState, agents: LargeMap<number, AnyAgent>): void {
    ids.forEach((id, i) => this.put(agents.get(id)![SLOT], 0, keys[i]));
  }
}
