// Messages on their way, as rows of numbers. An object for each would live just long enough to fill the heap.
import { grown, integers } from "../core/util/arrays.js";
import { checkMemory } from "../core/util/memory.js";

/** With an `Address` for each agent. */
export type CarriedFields = Record<string, unknown>;

/** The id tells whether the slot has gone to another agent since. */
export interface Address {
  readonly slot: number;
  readonly id: number;
}

/** A row: the recipient, the kind, its `order` among senders, when it was sent, and 1 if it was sent by code that every worker runs. */
export const [TO, ID, KIND, ORDER, MOMENT, ON_ALL, WIDTH] = [0, 1, 2, 3, 4, 5, 6];

export class Envelopes {
  count = 0;
  rows = new Float64Array(16 * WIDTH);
  /** By number. */
  readonly fields: (CarriedFields | undefined)[] = [];
  private lists = integers(0);

  add(
    slot: number,
    id: number,
    kind: number,
    order: number,
    moment: number,
    isOnAll: boolean,
    fields: CarriedFields,
  ): void {
    const at = WIDTH * this.count;
    if (at === this.rows.length) {
      // In long strides, since each large array sets off a full collection, and its unused part takes no memory.
      checkMemory("Sending messages", { buffers: 40 * at, heap: 64 * this.count }, "Send fewer");
      this.rows = grown(this.rows, 4 * at);
    }
    const { rows } = this;
    rows[at + TO] = slot;
    rows[at + ID] = id;
    rows[at + KIND] = kind;
    rows[at + ORDER] = order;
    rows[at + MOMENT] = moment;
    rows[at + ON_ALL] = +isOnAll;
    this.fields[this.count++] = fields;
  }

  /** One of three lists for delivering these. New ones for each step would set off full collections. */
  list(which: 0 | 1 | 2, length: number): Int32Array {
    const room = this.rows.length / WIDTH;
    if (this.lists.length < 3 * room) this.lists = integers(3 * room);
    return this.lists.subarray(which * room, which * room + length);
  }

  clear(): void {
    this.fields.fill(undefined, 0, this.count);
    this.count = 0;
  }

  /** The numbers of those that pass, by `order` and then as they were sent, whichever worker they came from. */
  inOrder(passes: (slot: number, id: number) => boolean): Int32Array {
    const { rows, count } = this;
    const orderOf = (number: number): number => rows[WIDTH * number + ORDER];
    const runs = [];
    for (let i = 0; i < count; i++) if (i === 0 || orderOf(i) !== orderOf(i - 1)) runs.push(i);
    const numbers = this.list(0, count);
    let kept = 0;
    for (const first of runs.sort((a, b) => orderOf(a) - orderOf(b)))
      for (let i = first; i < count && orderOf(i) === orderOf(first); i++)
        if (passes(rows[WIDTH * i + TO] | 0, rows[WIDTH * i + ID])) numbers[kept++] = i;
    return numbers.subarray(0, kept);
  }
}
