// An index of boxes that can come and go.
import Flatbush from "flatbush";
import { square } from "../../util/portable/math.js";
import { type Box, overlap } from "../place.js";

/** Up to this many new items are scanned, not indexed. */
const MOST_UNINDEXED = 24;

export interface Boxed {
  readonly box: Box;
  removed: boolean;
}

/**
 * A spatial index that takes changes. Flatbush cannot, so there are a few trees, each much smaller than the one before,
 * and an item is packed again only a logarithmic number of times. A removed item stays, marked, until then.
 */
export class BoxIndex<T extends Boxed> {
  size = 0;
  private trees: { items: T[]; index: Flatbush; isLive: (at: number) => boolean }[] = [];
  private unindexed: T[] = [];
  private removals = 0;
  /** How often queries have met a removed item. */
  private staleHits = 0;

  add(item: T): void {
    this.unindexed.push(item);
    this.size++;
  }

  remove(item: T): void {
    item.removed = true;
    if (++this.removals > --this.size) this.sweep();
  }

  /** The items whose boxes touch this one, in no particular order. */
  search(box: Box): T[] {
    this.tidy();
    const found: T[] = [];
    for (const { items, index, isLive } of this.trees)
      for (const at of index.search(box[0], box[1], box[2], box[3])) if (isLive(at)) found.push(items[at]);
    for (const item of this.unindexed) if (overlap(item.box, box) && !item.removed) found.push(item);
    return found;
  }

  /** The item whose box is nearest to the point, in coordinates. */
  nearest(x: number, y: number): T | undefined {
    this.tidy();
    let best: T | undefined;
    let least = Infinity;
    const offer = (item: T): void => {
      if (item.removed) return;
      const { box } = item;
      const squared = square(Math.max(0, box[0] - x, x - box[2])) + square(Math.max(0, box[1] - y, y - box[3]));
      if (squared >= least) return;
      best = item;
      least = squared;
    };
    for (const { items, index, isLive } of this.trees)
      for (const at of index.neighbors(x, y, 1, Math.sqrt(least), this.removals > 0 ? isLive : undefined))
        offer(items[at]);
    this.unindexed.forEach(offer);
    return best;
  }

  private tidy(): void {
    // Where the nearest item is removed again and again, each query passes over all that went before.
    if (this.staleHits > 4 * this.size + MOST_UNINDEXED) this.sweep();
    if (this.unindexed.length > MOST_UNINDEXED) this.pack();
  }

  private sweep(): void {
    this.unindexed = this.unindexed.concat(...this.trees.map(({ items }) => items)).filter(({ removed }) => !removed);
    this.trees = [];
    this.removals = this.staleHits = 0;
  }

  private pack(): void {
    let all = this.unindexed;
    while (this.trees.length > 0 && this.trees.at(-1)!.items.length < 4 * all.length)
      all = all.concat(this.trees.pop()!.items);
    const items = all.filter(({ removed }) => !removed);
    this.removals -= all.length - items.length;
    this.unindexed = [];
    if (items.length === 0) return;
    const index = new Flatbush(items.length, 8);
    for (const { box } of items) index.add(box[0], box[1], box[2], box[3]);
    index.finish();
    const isLive = (at: number): boolean => {
      if (items[at].removed) this.staleHits++;
      return !items[at].removed;
    };
    this.trees.push({ items, index, isLive });
  }
}
