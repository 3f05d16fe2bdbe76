// A set of slots: who is in a group, and where.
import { grown, integers, Ranks } from "../../util/arrays.js";
import type { CellGeometry } from "../../geo/cells/cell-geometry.js";
import type { Cell } from "../../geo/place.js";
import type { Streams } from "../../random/random.js";
import { Bins, FINEST_LEVEL } from "./bins.js";
import { closeGaps, placeOf, sortedById } from "./id-order.js";
import { FIRST_CAPACITY, type Slots } from "./slots.js";
import { RowTally } from "./tally.js";

/** Hears of every move, and of each who joins (`from` is -1) or leaves (`to` is -1). */
export interface MoveListener {
  follow(slot: number, from: Cell, to: Cell): void;
}

/** Its indexes are made when a query first needs them. */
export class SlotSet implements MoveListener {
  size = 0;
  /** Members up to `end`, with 0 where one has left. In order of id, but for those who joined since `settle`. */
  list: Int32Array = integers(FIRST_CAPACITY);
  end = 0;
  /** By slot: 1 + its index in `list`, or 0. */
  private entry: Int32Array = integers(FIRST_CAPACITY);
  private lastId = -1;
  /** Where in `list` the order of ids is first broken; -1 where it is not. */
  private firstLate = -1;
  private ranks: Ranks | undefined = undefined;
  private readonly byHalf: (RowTally | undefined)[] = [];
  private lastHalf = -1;
  private lastCounts: Int32Array = this.list;
  private readonly tallies: RowTally[] = [];
  private readonly listeners: MoveListener[] = [];
  /** How many indexes and listeners there are to tell. Hot paths read it, to spare a call of `follow`. */
  watchers = 0;
  private readonly byLevel: (Bins | undefined)[] = [];
  private lastBins: Bins | undefined = undefined;
  /** The bins that follow every change. */
  private readonly live: Bins[] = [];

  constructor(
    private readonly slots: Slots,
    private readonly cellGeometry: CellGeometry,
  ) {}

  has(slot: number): boolean {
    return slot < this.entry.length && this.entry[slot] !== 0;
  }

  add(slot: number): void {
    const { slots } = this;
    if (this.end === this.list.length || slot >= this.entry.length) this.makeRoom();
    const id = slots.id[slot];
    if (id >= this.lastId) this.lastId = id;
    else if (this.firstLate < 0) this.firstLate = this.end;
    this.ranks?.add(this.end, 1);
    this.list[this.end++] = slot;
    this.entry[slot] = this.end;
    this.size++;
    if (this.watchers > 0) this.follow(slot, -1, slots.cell[slot]);
  }

  remove(slot: number): void {
    const index = this.entry[slot] - 1;
    this.list[index] = 0;
    this.entry[slot] = 0;
    this.size--;
    this.ranks?.add(index, -1);
    if (this.watchers > 0) this.follow(slot, this.slots.cell[slot], -1);
  }

  /** Tells the indexes and the listeners. */
  follow(slot: number, from: Cell, to: Cell): void {
    const { live, tallies, listeners } = this;
    for (let i = 0; i < tallies.length && from !== to; i++) {
      if (from >= 0) tallies[i].add(from, -1);
      if (to >= 0) tallies[i].add(to, 1);
    }
    for (let i = live.length - 1; i >= 0; i--) {
      const bins = live[i];
      bins.follow(slot, from >= 0, to >= 0);
      if (!bins.dropIfCostly(this.list, this.end, this.size)) continue;
      live[i] = live[live.length - 1];
      live.pop();
      this.watchers--;
    }
    for (let i = 0; i < listeners.length; i++) listeners[i].follow(slot, from, to);
  }

  listen(listener: MoveListener): void {
    this.listeners.push(listener);
    this.watchers++;
  }

  /** Before all its members act. */
  beforeTurns(): void {
    const { live } = this;
    this.pack();
    for (let i = 0; i < live.length; i++) live[i].beforeTurns(this.size);
  }

  /** Closes the gaps, keeping the order. */
  pack(): void {
    if (this.end === this.size) return;
    const { list, firstLate } = this;
    if (firstLate >= 0) closeGaps(list, firstLate, this.end, (this.firstLate = closeGaps(list, 0, firstLate, 0)));
    this.index(firstLate >= 0 ? this.size : this.end);
  }

  /** Notes the members' places, as it closes any gaps up to `end`. */
  private index(end: number): void {
    const { list, entry } = this;
    for (let i = 0, kept = 0; i < end; i++) {
      const slot = list[i];
      list[kept] = slot;
      entry[slot] = kept = (kept + ((slot | -slot) >>> 31)) | 0;
    }
    entry[0] = 0;
    this.end = this.size;
    this.ranks = undefined;
  }

  /** The members, with no gaps. It holds until the next change. */
  get packed(): Int32Array {
    this.pack();
    return this.list.subarray(0, this.end);
  }

  /** Puts everyone in order of id. Only the engine calls it, at fixed times, so that watching a run cannot change it. */
  settle(): void {
    if (this.firstLate >= 0) this.mergeLate();
  }

  private mergeLate(): void {
    const { id } = this.slots;
    const { list, firstLate } = this;
    const late = sortedById(list.subarray(firstLate, closeGaps(list, firstLate, this.end, firstLate)), id);
    [this.firstLate, this.end, this.ranks] = [-1, firstLate, undefined];
    if (late.length === 0) return;
    let early = closeGaps(list, 0, firstLate, 0);
    // From the back, and by halving, since looking at every member's id would miss the cache each time.
    let left = early > 0 ? placeOf(id[list[early - 1]], late, late.length, id) : 0;
    list.set(late.subarray(left), early + left);
    while (left-- > 0) {
      const at = placeOf(id[late[left]], list, early, id);
      list.copyWithin(at + left + 1, at, early);
      list[at + left] = late[left];
      early = at;
    }
    this.index(this.size);
  }

  /** Follows `Slots.rearrange`. */
  renumber(newSlotOf: Int32Array): void {
    this.watchers -= this.live.length;
    for (const bins of this.live.splice(0)) bins.clear(this.list, this.end);
    const { list } = this;
    this.entry = new Int32Array(this.slots.capacity);
    for (let i = 0; i < this.end; i++) if (list[i] !== 0) this.entry[(list[i] = newSlotOf[list[i]])] = i + 1;
  }

  /** A random member but `skip`, or 0. */
  drawOther(skip: number, random: Streams): number {
    if (this.size === (this.has(skip) ? 1 : 0)) return 0;
    for (;;) {
      const slot = this.nth(random.below(this.size));
      if (slot !== skip) return slot;
    }
  }

  private nth(rank: number): number {
    const { list, end } = this;
    if (end === this.size) return list[rank];
    this.ranks ??= new Ranks(list.length, (index) => index < end && list[index] !== 0);
    return list[this.ranks.nth(rank)];
  }

  inRows(half: number): Int32Array {
    if (half !== this.lastHalf) this.useTally(half);
    return this.lastCounts;
  }

  private useTally(half: number): void {
    this.lastCounts = (this.byHalf[half] ??= this.tally(half)).counts;
    this.lastHalf = half;
  }

  private tally(half: number): RowTally {
    const tally = new RowTally(this.cellGeometry, half);
    for (let i = 0; i < this.end; i++) if (this.list[i] !== 0) tally.add(this.slots.cell[this.list[i]], 1);
    this.tallies.push(tally);
    this.watchers++;
    return tally;
  }

  bins(level: number): Bins {
    const bins = this.lastBins;
    if (bins === undefined || bins.level !== level || bins.filled === false) return this.fillBins(level);
    bins.noteQuery();
    return bins;
  }

  private fillBins(level: number): Bins {
    const bins =
      (this.lastBins =
      this.byLevel[level - FINEST_LEVEL] ??=
        new Bins(this.slots, this.cellGeometry, level));
    if (!bins.filled) {
      bins.fill(this.list, this.end, this.firstLate < 0 ? this.end : this.firstLate);
      this.live.push(bins);
      this.watchers++;
    }
    // After the filling, whose own steps would have them dropped at every change.
    bins.noteQuery();
    return bins;
  }

  /** Makes room for `more` at once, and no more than that. */
  reserve(more: number): void {
    if (this.end + more > 2 * this.list.length)
      [this.list, this.ranks] = [grown(this.list, this.end + more), undefined];
  }

  private makeRoom(): void {
    const { capacity } = this.slots;
    if (this.entry.length < capacity) this.entry = grown(this.entry, capacity);
    if (this.end < this.list.length) return;
    if (this.size <= this.end >> 1) return this.pack();
    this.list = grown(this.list, 2 * this.end);
    this.ranks = undefined;
  }
}
