// Typed arrays that grow, and searches in them.
const [SLAB, MOST_FROM_SLAB] = [2 ** 14, 2 ** 10];
let slab = new ArrayBuffer(0);
let taken = SLAB;

const LARGE = 2 ** 22;
let uncounted = 0;

/**
 * V8 collects its whole heap after every 64 MB of ArrayBuffers, which among millions of agents takes half a second of a
 * core each time. It does not count shared ones, so the next large arrays, up to so many bytes, are of that kind.
 */
export function leaveUncounted(bytes: number): void {
  uncounted = bytes;
}

function memoryFor(bytes: number): ArrayBufferLike {
  if (bytes < LARGE || bytes > uncounted) return new ArrayBuffer(bytes);
  uncounted -= bytes;
  return new SharedArrayBuffer(bytes);
}

/**
 * Empties large arrays, whose memory would else wait for a full collection. From then on V8 checks each use of any typed
 * array for that, which costs a percent or so.
 */
export function discard(...arrays: ArrayBufferView[]): void {
  for (const { buffer } of arrays)
    if (buffer instanceof ArrayBuffer && buffer.byteLength >= LARGE) structuredClone(buffer, { transfer: [buffer] });
}

/** Zeros. Short arrays share their memory, since asking for some takes longer than a small model's tick. */
export function integers(length: number): Int32Array {
  if (length > MOST_FROM_SLAB) return new Int32Array(memoryFor(4 * length));
  if (taken + length > SLAB) [slab, taken] = [new ArrayBuffer(4 * SLAB), 0];
  return new Int32Array(slab, 4 * ((taken += length) - length), length);
}

/** A longer array with the same values at its start. */
export function grown<A extends Uint8Array | Int16Array | Int32Array | Float64Array>(array: A, length: number): A {
  const longer =
    array instanceof Int32Array
      ? (integers(length) as A)
      : new (array.constructor as new (memory: ArrayBufferLike) => A)(memoryFor(length * array.BYTES_PER_ELEMENT));
  longer.set(array);
  return longer;
}

/** V8 makes a slow dictionary of a longer `new Array`. */
const LONGEST_AT_ONCE = 2 ** 25;

/** An empty list of this length. Growing one by pushes takes more than twice the memory at times. */
export function longList<T>(length: number): T[] {
  if (length <= LONGEST_AT_ONCE) return new Array<T>(length);
  return longList<T>(length >> 1).concat(longList<T>(length - (length >> 1)));
}

/** Finds the nth of the marked items in O(log n) while marks come and go: a Fenwick tree. */
export class Ranks {
  private readonly tree: Int32Array;

  constructor(length: number, isMarked: (item: number) => boolean) {
    const tree = (this.tree = new Int32Array(length + 1));
    for (let node = 1; node <= length; node++) {
      if (isMarked(node - 1)) tree[node]++;
      const parent = node + (node & -node);
      if (parent <= length) tree[parent] += tree[node];
    }
  }

  add(item: number, change: number): void {
    const { tree } = this;
    for (let node = item + 1; node < tree.length; node += node & -node) tree[node] += change;
  }

  /** Counts from 0. */
  nth(rank: number): number {
    const { tree } = this;
    let node = 0;
    for (let step = 1 << (31 - Math.clz32(tree.length)); step > 0; step >>= 1)
      if (node + step < tree.length && tree[node + step] <= rank) rank -= tree[(node += step)];
    return node;
  }
}

/** The index of the first that is above `value`, or else of the last. */
export function firstAbove(ascending: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = ascending.length - 1;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] > value) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Of a whole number, or -1 where it is not among them. */
export function placeIn(ascending: ArrayLike<number>, whole: number): number {
  const place = firstAbove(ascending, whole - 0.5);
  return ascending[place] === whole ? place : -1;
}
