// One agent's links in one direction.
import type { AnyAgent } from "../agent.js";

/** A hub's links are kept in blocks of up to so many, so that a change moves only those of one block. */
const BLOCK = 512;

interface Block {
  readonly others: AnyAgent[];
  /** Theirs, which are slow to fetch from agents all over memory. */
  readonly ids: number[];
  readonly weights: number[];
}

/** In order of the others' ids, so that nothing depends on when they were made. */
export class LinkList implements Block {
  size = 0;
  readonly id: number;
  // It is its own first block, which for most agents is the only one.
  readonly others: AnyAgent[] = [];
  readonly ids: number[] = [];
  readonly weights: number[] = [];
  /** None is empty. */
  private later: Block[] | undefined = undefined;

  constructor(readonly agent: AnyAgent) {
    this.id = agent.id;
  }

  weightOf(other: AnyAgent): number | undefined {
    const { id } = other;
    const block = this.blockAt(this.blockFor(id));
    const index = indexFor(block.ids, id);
    return block.others[index] === other ? block.weights[index] : undefined;
  }

  /** A copy. */
  list(): AnyAgent[] {
    if (this.later === undefined) return this.others.slice();
    const all: AnyAgent[] = [];
    this.each((other) => all.push(other));
    return all;
  }

  each(visit: (other: AnyAgent, weight: number, id: number) => void): void {
    for (let block = 0; block <= (this.later?.length ?? 0); block++) {
      const { others, ids, weights } = this.blockAt(block);
      for (let i = 0; i < ids.length; i++) visit(others[i], weights[i], ids[i]);
    }
  }

  /** Returns the weight from before. No weight is no link. */
  put(other: AnyAgent, weight: number | undefined): number | undefined {
    const { id } = other;
    const block = this.blockFor(id);
    const { others, ids, weights } = this.blockAt(block);
    const index = indexFor(ids, id);
    const before = index < ids.length && ids[index] === id ? weights[index] : undefined;
    if (weight === undefined) {
      if (before !== undefined) for (const list of [others, ids, weights]) list.splice(index, 1);
    } else if (before !== undefined || index === ids.length) {
      others[index] = other;
      ids[index] = id;
      weights[index] = weight;
    } else {
      others.splice(index, 0, other);
      ids.splice(index, 0, id);
      weights.splice(index, 0, weight);
    }
    this.size += Number(weight !== undefined) - Number(before !== undefined);
    if (ids.length > BLOCK) {
      const half = { others: others.splice(BLOCK / 2), ids: ids.splice(BLOCK / 2), weights: weights.splice(BLOCK / 2) };
      (this.later ??= []).splice(block, 0, half);
    } else if (ids.length === 0 && block > 0) this.later!.splice(block - 1, 1);
    return before;
  }

  private blockAt(number: number): Block {
    return number === 0 ? this : this.later![number - 1];
  }

  /** The number of the last block that does not start after this id. */
  private blockFor(id: number): number {
    const { later } = this;
    let low = 0;
    for (let high = later?.length ?? 0; low < high;) {
      const middle = (low + high) >>> 1;
      if (later![middle].ids[0] <= id) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function indexFor(ids: readonly number[], id: number): number {
  let low = 0;
  for (let high = ids.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (ids[middle] < id) low = middle + 1;
    else high = middle;
  }
  return low;
}
