// Finds a slot by its id, a whole number. It is a hash table of slots, in which those that are no longer in use are passed
// over. With millions of ids it is several times as quick as a Map.
import { integers } from "../core/util/arrays.js";

export class IdIndex {
  private table = integers(0);
  /** How many more entries it takes. */
  private room = 0;
  /** Ids mostly begin by counting up with their slots. One that is so far above its slot needs no entry. */
  private offset = NaN;

  constructor(
    private readonly slots: { readonly id: ArrayLike<unknown>; readonly capacity: number },
    private readonly isInUse: (slot: number) => boolean,
  ) {
    this.rebuild();
  }

  /** Ids that follow each other stay side by side in eights, since they are often asked for together. */
  private startOf(id: number): number {
    return ((Math.imul(id >>> 3, 0x9e3779b1) >>> (Math.clz32(this.table.length) + 1)) & ~7) | ((id + (id >>> 10)) & 7);
  }

  /** 0 if there is none. */
  find(id: number): number {
    const [{ table }, ids] = [this, this.slots.id];
    const slot = id - this.offset;
    if (slot > 0 && slot < ids.length && ids[slot] === id && this.isInUse(slot)) return slot;
    for (let at = this.startOf(id); table[at] !== 0; at = (at + 9) & (table.length - 1))
      if (ids[table[at]] === id && this.isInUse(table[at])) return table[at];
    return 0;
  }

  add(slot: number): void {
    const { table } = this;
    if (Number.isNaN(this.offset)) this.offset = (this.slots.id[slot] as number) - slot;
    if (!this.needsEntry(slot)) return;
    if (this.room === 0) return this.rebuild();
    let at = this.startOf(this.slots.id[slot] as number);
    for (; table[at] !== 0; at = (at + 9) & (table.length - 1)) if (table[at] === slot) return;
    table[at] = slot;
    this.room--;
  }

  private needsEntry(slot: number): boolean {
    return this.slots.id[slot] !== slot + this.offset;
  }

  rebuild(): void {
    const { id, capacity } = this.slots;
    this.offset = this.isInUse(1) ? (id[1] as number) - 1 : this.offset;
    let count = 0;
    for (let slot = 1; slot < capacity; slot++) count += +(this.needsEntry(slot) && this.isInUse(slot));
    // Not much shorter than the slots, all of which a rebuild goes through.
    this.table = integers(2 ** (32 - Math.clz32(Math.max(2.5 * count, capacity / 2) + 8)));
    this.room = this.table.length / 2;
    for (let slot = 1; slot < capacity; slot++) if (this.needsEntry(slot) && this.isInUse(slot)) this.add(slot);
  }
}
