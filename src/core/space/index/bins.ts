// The spatial index of a group's members.
import { grown, integers } from "../../util/arrays.js";
import type { CellGeometry } from "../../geo/cells/cell-geometry.js";
import type { LatticeGeometry } from "../../geo/cells/lattice-geometry.js";
import { RIM } from "../../geo/crs/metric.js";
import type { Streams } from "../../random/random.js";
import { hits as sharedHits } from "./hits.js";
import type { RangeImpl } from "../range.js";
import type { Slots } from "./slots.js";

// Quicker than the global `Math`, which changes with each tick.
const { floor, imul, max, min } = Math;

/** V8 does not take an import for a constant. */
const hits = sharedHits;

export const FINEST_LEVEL = -8;

/** A bin with more in it is listed for those who pick from it. */
const CROWDED = 64;

/** The level whose bins have a side of about `cells`. */
export function levelFor(cells: number): number {
  return 31 - Math.clz32(min(cells * (1 << -FINEST_LEVEL), 2 ** 30) | 1) + FINEST_LEVEL;
}

/** Square bins of 2^level cells a side, each a linked list of slots from the highest id down. */
export class Bins {
  filled = false;
  /** The steps spent on following changes since the last query. */
  private upkeep = 0;
  private wasDropped = false;
  readonly head: Int32Array;
  next: Int32Array = integers(0);
  private binOf: Int32Array = integers(0);
  /** Those in crowded bins, until the next change. */
  private listed: Map<number, Int32Array> | undefined = undefined;
  private readonly scale: number;
  private readonly columns: number;
  private readonly rows: number;

  constructor(
    private readonly slots: Slots,
    private readonly cellGeometry: CellGeometry,
    readonly level: number,
  ) {
    this.scale = 2 ** -level;
    this.columns = Math.ceil(cellGeometry.width * this.scale) | 0;
    this.rows = Math.ceil(cellGeometry.height * this.scale) | 0;
    this.head = integers(this.columns * this.rows);
  }

  /** Those before `sorted` are in order of id, so each goes to the front of its bin with no comparison. */
  fill(list: Int32Array, end: number, sorted: number): void {
    this.fit();
    this.filled = true;
    this.prepend(list, sorted);
    for (let i = sorted; i < end; i++) if (list[i] !== 0) this.link(list[i], this.binAt(list[i]));
  }

  private prepend(list: Int32Array, end: number): void {
    const { head, next, binOf, level } = this;
    const { cell } = this.slots;
    for (let i = 0; i < end; i++) {
      const slot = list[i];
      if (slot === 0) continue;
      const bin = (binOf[slot] = level === 0 ? cell[slot] : this.binAt(slot));
      next[slot] = head[bin];
      head[bin] = slot;
    }
  }

  noteQuery(): void {
    this.upkeep = 0;
  }

  /** Bins that were dropped before are dropped at the first change of these turns, unless a query comes first. */
  beforeTurns(members: number): void {
    if (this.wasDropped) this.upkeep += 16 + (members >> 2);
  }

  /** Empties them until the next query, if they have cost more to keep up than to fill again. */
  dropIfCostly(list: Int32Array, end: number, members: number): boolean {
    if (this.upkeep <= 16 + (members >> 3)) return false;
    this.clear(list, end);
    return (this.wasDropped = true);
  }

  clear(list: Int32Array, end: number): void {
    const { head, binOf } = this;
    if (head.length < 8 * end) head.fill(0);
    else for (let i = 0; i < end; i++) head[binOf[list[i]]] = 0;
    this.filled = false;
    this.listed = undefined;
  }

  /** For a slot that has come, gone or moved: whether it was a member before, and is one after. */
  follow(slot: number, before: boolean, after: boolean): void {
    const bin = after ? this.binAt(slot) : -1;
    this.upkeep++;
    if (!before) this.fit();
    else if (bin === this.binOf[slot]) return;
    else this.unlink(slot);
    if (this.listed !== undefined) this.forget(before ? this.binOf[slot] : -1, bin);
    if (after) this.link(slot, bin);
  }

  private forget(...bins: number[]): void {
    for (const bin of bins) this.listed!.delete(bin);
  }

  private fit(): void {
    const { capacity } = this.slots;
    if (this.next.length >= capacity) return;
    this.next = grown(this.next, capacity);
    this.binOf = grown(this.binOf, capacity);
  }

  private binAt(slot: number): number {
    const { slots, cellGeometry, level } = this;
    const cell = slots.cell[slot];
    if (level === 0) return cell;
    if (level > 0) {
      const row = (cell / cellGeometry.width) | 0;
      return (row >> level) * this.columns + ((cell - row * cellGeometry.width) >> level);
    }
    const x = slots.x[slot];
    const y = slots.y[slot];
    // Only a plane has bins smaller than its cells.
    const lattice = cellGeometry as LatticeGeometry;
    const column = min((lattice.u(x, y) * this.scale) | 0, this.columns - 1);
    return min((lattice.v(x, y) * this.scale) | 0, this.rows - 1) * this.columns + column;
  }

  private link(slot: number, bin: number): void {
    const { head, next } = this;
    const { id } = this.slots;
    this.binOf[slot] = bin;
    let after = head[bin];
    // Nobody's id is 0, below every agent's, which ends the walk.
    if (id[after] < id[slot]) head[bin] = slot;
    else {
      let before;
      do {
        before = after;
        after = next[after];
        this.upkeep++;
      } while (id[after] > id[slot]);
      next[before] = slot;
    }
    next[slot] = after;
  }

  private unlink(slot: number): void {
    const { head, next } = this;
    const bin = this.binOf[slot];
    let before = head[bin];
    if (before === slot) head[bin] = next[slot];
    else {
      for (; next[before] !== slot; this.upkeep++) before = next[before];
      next[before] = next[slot];
    }
  }

  /** Whether the bin at a column and a row holds more than a search for the nearest should walk through. */
  isCrowdedAt(u: number, v: number): boolean {
    let slot =
      u >= 0 && u < this.cellGeometry.width
        ? (this.head[floor(v * this.scale) * this.columns + floor(u * this.scale)] ?? 0)
        : 0;
    for (let count = 0; count < 24 && slot !== 0; count++) slot = this.next[slot];
    return slot !== 0;
  }

  /** One at random of those but `skip` in a bin, or 0. */
  pick(bin: number, skip: number, random: Streams): number {
    // Most are empty. V8 inlines only so much into a behaviour, so the rest is a call.
    return this.head[bin] === 0 ? 0 : this.pickAmongFew(bin, skip, random);
  }

  private pickAmongFew(bin: number, skip: number, random: Streams): number {
    const { next } = this;
    const first = this.head[bin];
    let count = 0;
    for (let slot = first; slot !== 0; slot = next[slot])
      if (slot !== skip && ++count > CROWDED) return this.pickAmongMany(bin, skip, random);
    let slot = first;
    for (let rank = count > 1 ? random.below(count) : 0; slot === skip || rank-- > 0;) slot = next[slot];
    return slot;
  }

  private pickAmongMany(bin: number, skip: number, random: Streams): number {
    const { next } = this;
    const { id } = this.slots;
    let slots = this.listed?.get(bin);
    if (slots === undefined) {
      let count = 0;
      for (let slot = this.head[bin]; slot !== 0; slot = next[slot]) count++;
      (this.listed ??= new Map()).set(bin, (slots = integers(count)));
      for (let slot = this.head[bin], i = 0; slot !== 0; slot = next[slot]) slots[i++] = slot;
    }
    let own = 0;
    for (let end = slots.length; own < end;) {
      const middle = (own + end) >>> 1;
      if (id[slots[middle]] > id[skip]) own = middle + 1;
      else end = middle;
    }
    if (slots[own] !== skip) return slots[random.below(slots.length)];
    const rank = random.below(slots.length - 1);
    return slots[rank < own ? rank : rank + 1];
  }

  /** Adds everyone but `skip` in one bin. */
  collectBin(bin: number, skip: number): void {
    const { next } = this;
    const found = hits.slot;
    let { top } = hits;
    for (let slot = this.head[bin]; slot !== 0; slot = next[slot]) {
      if (top === found.length) return (hits.grow(), this.collectBin(bin, skip));
      found[top] = slot;
      if (slot !== skip) top++;
    }
    hits.top = top;
  }

  /** The same for each bin, once, that touches a window of columns and rows, which may reach over the edges. */
  collect(u0: number, u1: number, v0: number, v1: number, skip: number): void {
    const { cellGeometry, columns, rows } = this;
    const firstColumn = this.first(u0, u1, cellGeometry.width, cellGeometry.wrapsX);
    const lastColumn = this.last(u0, u1, cellGeometry.width, cellGeometry.wrapsX, columns);
    const lastRow = this.last(v0, v1, cellGeometry.height, cellGeometry.wrapsY, rows);
    for (let row = this.first(v0, v1, cellGeometry.height, cellGeometry.wrapsY); row <= lastRow; row++) {
      const start = (row < rows ? row : row - rows) * columns;
      for (let column = firstColumn; column <= lastColumn; column++)
        this.collectBin(start + (column < columns ? column : column - columns), skip);
    }
  }

  /**
   * The same for those within a circle around `skip` on a plain plane, with their offsets. It is the inner loop of flocking and
   * crowd models, and so measures as it goes.
   */
  collectCircle(skip: number, range: RangeImpl): void {
    const { head, next, columns, rows, scale } = this;
    const { width, height, wrapsX, wrapsY } = this.cellGeometry;
    const { x: xs, y: ys } = this.slots;
    const x = xs[skip];
    const y = ys[skip];
    const radius = range.radius * RIM;
    const inside = x >= radius && y >= radius && x + radius < width && y + radius < height;
    const crosses = !inside && (wrapsX === true || wrapsY === true);
    const limit = radius * radius;
    let firstColumn = ((x - radius) * scale) | 0;
    let lastColumn = ((x + radius) * scale) | 0;
    let firstRow = ((y - radius) * scale) | 0;
    let lastRow = ((y + radius) * scale) | 0;
    // In one branch, or V8 would box these arguments before it knows whether they are needed.
    if (!inside) {
      firstColumn = this.first(x - radius, x + radius, width, wrapsX);
      lastColumn = this.last(x - radius, x + radius, width, wrapsX, columns);
      firstRow = this.first(y - radius, y + radius, height, wrapsY);
      lastRow = this.last(y - radius, y + radius, height, wrapsY, rows);
    }
    const start = hits.top;
    const room = hits.slot.length | 0;
    if (start + (lastRow - firstRow + 1) * (lastColumn - firstColumn + 1) >= room)
      return (hits.grow(), this.collectCircle(skip, range));
    // The bins' lists are walked together, through a queue, and every item is written and then kept by adding. That
    // leaves no branch on where agents are, which would be guessed wrongly as often as not.
    let tail = start;
    // Two rows at a time halve the checks that V8 makes in each round. Results depend on this order.
    for (let row = firstRow; row <= lastRow; row += 2) {
      const below = imul(row < rows ? row : row - rows, columns);
      const above = imul(row + 1 < rows ? row + 1 : (row + 1) % rows, columns);
      const hasAbove = +(row < lastRow);
      for (let column = firstColumn; column <= lastColumn; column++) {
        const at = column < columns ? column : (column - columns) | 0;
        const lower = head[(below + at) | 0];
        const upper = head[(above + at) | 0];
        hits.slot[tail] = lower;
        tail = (tail + +(lower !== 0)) | 0;
        hits.slot[tail] = upper;
        tail = (tail + (+(upper !== 0) & hasAbove)) | 0;
      }
    }
    let top = start;
    for (let i = start; i < tail; i++) {
      if (tail === room) return (hits.grow(), this.collectCircle(skip, range));
      const slot = hits.slot[i];
      const after = next[slot];
      hits.slot[tail] = after;
      tail = (tail + +(after !== 0)) | 0;
      let dx = xs[slot] - x;
      let dy = ys[slot] - y;
      if (crosses) {
        if (wrapsX === true) dx -= imul(+(2 * dx > width) - +(-2 * dx > width), width);
        if (wrapsY === true) dy -= imul(+(2 * dy > height) - +(-2 * dy > height), height);
      }
      hits.slot[top] = slot;
      hits.dx[top] = dx;
      hits.dy[top] = dy;
      top = (top + (+(dx * dx + dy * dy <= limit) & +(slot !== skip))) | 0;
    }
    hits.top = top;
  }

  private isWhole(low: number, high: number, length: number): boolean {
    return (high - low - length) * this.scale > -1;
  }

  private first(low: number, high: number, length: number, wraps: boolean): number {
    if (!wraps) return (min(max(low, 0), length) * this.scale) | 0;
    return this.isWhole(low, high, length) ? 0 : ((low < 0 ? low + length : low) * this.scale) | 0;
  }

  /** Goes on counting past the last bin where the window wraps. */
  private last(low: number, high: number, length: number, wraps: boolean, bins: number): number {
    if (!wraps) return high < 0 ? -1 : min((min(high, length) * this.scale) | 0, bins - 1);
    if (this.isWhole(low, high, length)) return bins - 1;
    if (high >= length) return bins + (((high - length) * this.scale) | 0);
    return (low < 0 ? bins : 0) + ((high * this.scale) | 0);
  }
}
