import Flatbush from "flatbush";
import { type Box, overlap } from "./place.js";

/** Up to this many new items are scanned, not indexed. */
const LOOSE = 24;

export interface Boxed {
  readonly box: Box;
  removed: boolean;
}

/**
 * A spatial index that takes changes. Flatbush cannot, so there are a few trees, each much smaller than the one before,
 * and an item is packed again only a logarithmic number of times. A removed item stays, marked, until then.
 */
export class Boxes<T extends Boxed> {
  size = 0;
  private trees: { items: T[]; index: Flatbush; isLive: (at: number) => boolean }[] = [];
  private loose: T[] = [];
  private removals = 0;

  add(item: T): void {
    this.loose.push(item);
    this.size++;
  }

  remove(item: T): void {
    item.removed = true;
    if (++this.removals <= --this.size) return;
    this.loose = [...this.trees.flatMap(({ items }) => items), ...this.loose].filter(({ removed }) => !removed);
    this.trees = [];
    this.removals = 0;
  }

  /** The items whose boxes touch this one, in no particular order. */
  search(box: Box): T[] {
    if (this.loose.length > LOOSE) this.pack();
    const found: T[] = [];
    for (const { items, index } of this.trees)
      for (const at of index.search(box[0], box[1], box[2], box[3])) if (!items[at].removed) found.push(items[at]);
    for (const item of this.loose) if (overlap(item.box, box) && !item.removed) found.push(item);
    return found;
  }

  /** An item whose box is near the point: the nearest of the largest tree that has any. */
  near(x: number, y: number): T | undefined {
    if (this.loose.length > LOOSE) this.pack();
    for (const { items, index, isLive } of this.trees) {
      const found = index.neighbors(x, y, 1, Infinity, this.removals > 0 ? isLive : undefined);
      if (found.length > 0) return items[found[0]];
    }
    return this.loose.find(({ removed }) => !removed);
  }

  private pack(): void {
    let all = this.loose;
    while (this.trees.length > 0 && this.trees.at(-1)!.items.length < 4 * all.length)
      all = all.concat(this.trees.pop()!.items);
    const items = all.filter(({ removed }) => !removed);
    this.removals -= all.length - items.length;
    this.loose = [];
    if (items.length === 0) return;
    const index = new Flatbush(items.length, 8);
    for (const { box } of items) index.add(box[0], box[1], box[2], box[3]);
    index.finish();
    this.trees.push({ items, index, isLive: (at) => !items[at].removed });
  }
}
