// A simulation's seeded streams of random numbers.
import { checkFunction, checkWhole, mustBe } from "../util/errors.js";
import { IDENTITY } from "../util/values/identity.js";
import { exp } from "../util/portable/math.js";
import { checkSurplus } from "../util/surplus.js";
import { beta, binomial, exponential, gamma, normal, poisson } from "./distributions.js";

// Quicker than the global `Math`, which changes with each tick.
const { imul } = Math;

/** Seeded draws. Each behaviour, hook and measure has a stream of its own, so adding one leaves the others as they were. */
export interface Random {
  /** In [0, 1). */
  float(): number;
  /** In [low, high). */
  float(low: number, high: number): number;
  /** Both ends included. */
  int(low: number, high: number): number;
  /** True with this probability, from 0 to 1. One that is worked out may pass 1, and is then always true. */
  chance(probability: number): boolean;
  /** By default, with mean 0 and deviation 1. */
  normal(mean?: number, deviation?: number): number;
  /** A number whose logarithm is normal, with this mean and deviation. */
  logNormal(mean?: number, deviation?: number): number;
  /** A waiting time, given its mean (not its rate). */
  exponential(mean?: number): number;
  /** Its mean is shape × scale. */
  gamma(shape: number, scale?: number): number;
  /** Between 0 and 1, with the mean a / (a + b). */
  beta(a: number, b: number): number;
  /** A count of rare events. */
  poisson(mean: number): number;
  /** How many of the trials succeed. */
  binomial(trials: number, probability: number): number;
  /** One item, in proportion to its `weight` if given; NaN (no-data) weighs nothing. Throws where there is none. */
  pick<T>(items: Iterable<T>, weight?: (item: T) => number): T;
  /** Exactly `count` different items, in random order. */
  sample<T>(items: Iterable<T>, count: number): T[];
  /** A new list, in random order. */
  shuffle<T>(items: Iterable<T>): T[];
  /** The item with the highest score; ties are drawn at random. A score of NaN (no-data) never wins. */
  best<T>(items: Iterable<T>, score: (item: T) => number): T | undefined;
}

/** A collection with this method draws one of its items, if it can, without being listed. */
export const DRAW: unique symbol = Symbol("draw");

type Drawable<T> = { [DRAW]?(random: Streams): T | undefined };

/** A stream's name, hashed to 64 bits. */
export type StreamKey = readonly [number, number];

/** Beyond so many items, too many words would be rejected for two draws. */
const MOST_FOR_PAIRS = 2 ** 14;

export function mix(word: number): number {
  word = imul(word ^ (word >>> 16), 0x21f0aaad);
  word = imul(word ^ (word >>> 15), 0x735a2d97);
  return word ^ (word >>> 15);
}

export function streamKey(name: string): StreamKey {
  let first = 0x243f6a88;
  let second = 0x13198a2e;
  for (let i = 0; i < name.length; i++) {
    first = mix(first + name.charCodeAt(i));
    second = mix(second ^ first);
  }
  return [first, second];
}

/**
 * One generator (sfc32) that serves every stream of a simulation. A stream starts afresh from its seed, name, tick and
 * tile each time it is entered, so no stream has state that must be kept from one tick to the next.
 */
export class Streams implements Random {
  private a = 0;
  private b = 0;
  private c = 0;
  private counter = 0;

  /** `checkAboveOne` may refuse a chance that is above 1. */
  constructor(
    public seed: number,
    private readonly checkAboveOne?: (chance: number) => void,
  ) {}

  enter(key: StreamKey, tick: number, tile = 0): void {
    let a = mix(key[0] ^ mix(this.seed));
    let b = mix(key[1] ^ mix(tick));
    let c = mix(Math.floor(this.seed / 2 ** 32) ^ mix(tile + 1));
    // The steps of `word` spread each input over the whole state. In locals they take a third of the time.
    for (let counter = 1; counter < 16; counter++) {
      const word = (((a + b) | 0) + counter) | 0;
      a = b ^ (b >>> 9);
      b = (c + (c << 3)) | 0;
      c = (((c << 21) | (c >>> 11)) + word) | 0;
    }
    this.a = a;
    this.b = b;
    this.c = c;
    this.counter = 16;
  }

  get [IDENTITY](): string {
    return "random";
  }

  /** Whether anything has been drawn since `enter`. */
  get hasDrawn(): boolean {
    return this.counter !== 16;
  }

  /** A name for streams that branch off here. It draws nothing. */
  get branch(): StreamKey {
    return [this.a ^ mix(this.c), this.b ^ mix(this.counter)];
  }

  /** A hash of the state. It draws nothing. */
  get tieSeed(): number {
    return mix(mix(mix(this.a ^ mix(this.b)) ^ this.c) ^ this.counter);
  }

  get state(): number[] {
    return [this.a, this.b, this.c, this.counter];
  }

  set state([a, b, c, counter]: number[]) {
    [this.a, this.b, this.c, this.counter] = [a | 0, b | 0, c | 0, counter | 0];
  }

  /** 32 random bits, signed. */
  word(): number {
    const { b, c, counter } = this;
    const word = (this.a + b + counter) | 0;
    this.counter = (counter + 1) | 0;
    this.a = b ^ (b >>> 9);
    this.b = (c + (c << 3)) | 0;
    this.c = (((c << 21) | (c >>> 11)) + word) | 0;
    return word;
  }

  /** A whole number in [0, count), for a count from 1 to 2³¹ − 1, with no bias (Lemire's method). */
  below(count: number): number {
    const word = this.word();
    const low = imul(word, count) >>> 0;
    if (low < count && low < 2 ** 32 % count) return this.below(count);
    // The product may be rounded, but by far less than the half that is added.
    return (((word >>> 0) * count - low) * 2 ** -32 + 0.5) | 0;
  }

  /** In [0, 1), with 53 random bits. */
  unit(): number {
    return ((this.word() >>> 5) * 2 ** 26 + (this.word() >>> 6)) * 2 ** -53;
  }

  permute(items: Int32Array, start: number, end: number): void {
    let count = end - start;
    for (; count > MOST_FOR_PAIRS; count--) swap(items, start + count - 1, start + this.below(count));
    // One word gives two draws: what `below` would leave of it serves the second.
    while (count > 1) {
      const word = this.word();
      const rest = imul(word, count);
      const low = imul(rest, count - 1);
      const pairs = imul(count, count - 1);
      if (low >>> 1 < pairs && low >>> 0 < (-pairs >>> 0) % pairs) continue;
      swap(items, (start + count - 1) | 0, (start + highWord(word, count)) | 0);
      swap(items, (start + count - 2) | 0, (start + highWord(rest, count - 1)) | 0);
      count -= 2;
    }
  }

  float(low?: number, high?: number, surplus?: never): number {
    if (low === undefined && high === undefined) return this.unit();
    if (typeof low !== "number" || typeof high !== "number" || surplus !== undefined) refuseBounds(low, high, surplus);
    const span = high - low;
    if (!(span >= 0 && span < Infinity)) throw mustBe("The bounds of random.float", "finite and in order", [low, high]);
    const value = low + span * this.unit();
    return value < high ? value : low;
  }

  int(low: number, high: number, surplus?: never): number {
    checkSurplus("random.int(low, high)", surplus);
    const count = high - low + 1;
    if (!Number.isInteger(low) || !Number.isSafeInteger(count) || count < 1)
      throw mustBe("The bounds of random.int", "whole numbers in order", [low, high]);
    if (count < 2 ** 31) return low + this.below(count);
    const even = 2 ** 53 - (2 ** 53 % count);
    for (;;) {
      const draw = this.unit() * 2 ** 53;
      if (draw < even) return low + (draw % count);
    }
  }

  chance(probability: number, surplus?: never): boolean {
    if (typeof probability !== "number" || !(probability <= 1) || surplus !== undefined)
      this.checkChance(probability, surplus);
    const margin = probability * 2 ** 32 - (this.word() >>> 0);
    return margin * (margin - 1) >= 0 ? margin > 0 : this.closeCall(margin);
  }

  private checkChance(probability: number, surplus: undefined): void {
    checkSurplus("random.chance(probability), such as 1 / 6", surplus);
    if (typeof probability !== "number" || probability !== probability)
      throw mustBe("The probability of random.chance", "a number", probability);
    this.checkAboveOne?.(probability);
  }

  /** Only a draw that falls on the probability itself needs more bits. */
  private closeCall(margin: number): boolean {
    return this.unit() < margin;
  }

  normal(mean = 0, deviation = 1, surplus?: never): number {
    checkSurplus("random.normal(mean, deviation)", surplus);
    checkSize("The deviation of random.normal", deviation);
    if (!Number.isFinite(mean)) throw mustBe("The mean of random.normal", "a finite number", mean);
    return mean + deviation * normal(this);
  }

  logNormal(mean = 0, deviation = 1, surplus?: never): number {
    checkSurplus("random.logNormal(mean, deviation)", surplus);
    return exp(this.normal(mean, deviation));
  }

  exponential(mean = 1, surplus?: never): number {
    checkSurplus("random.exponential(mean)", surplus);
    return checkSize("The mean of random.exponential", mean) * exponential(this);
  }

  gamma(shape: number, scale = 1, surplus?: never): number {
    checkSurplus("random.gamma(shape, scale)", surplus);
    return checkSize("The scale of random.gamma", scale) * gamma(this, checkShape("random.gamma", shape));
  }

  beta(a: number, b: number, surplus?: never): number {
    checkSurplus("random.beta(a, b)", surplus);
    return beta(this, checkShape("random.beta", a), checkShape("random.beta", b));
  }

  poisson(mean: number, surplus?: never): number {
    checkSurplus("random.poisson(mean)", surplus);
    return poisson(this, checkSize("The mean of random.poisson", mean));
  }

  binomial(trials: number, probability: number, surplus?: never): number {
    checkSurplus("random.binomial(trials, probability)", surplus);
    if (typeof probability !== "number" || !(probability >= 0 && probability <= 1))
      throw mustBe("The probability of random.binomial", "from 0 to 1", probability);
    return binomial(this, checkWhole("The trials of random.binomial", trials), probability);
  }

  sample<T>(items: Iterable<T>, count: number, surplus?: never): T[] {
    checkSurplus("random.sample(items, count), or random.pick(items, weight)", surplus);
    checkWhole("The count of a sample", count);
    const drawn = this.drawFew(items as Drawable<T>, count);
    if (drawn) return drawn;
    const list = listOf("sample", items);
    if (count > list.length)
      throw new Error(`A sample of ${count} cannot be drawn from ${list.length}. Ask for no more than there are.`);
    const moved = new Map<number, T>();
    // A shuffle's first steps, with its swaps on the side, so that a small sample of a long list is quick.
    const itemAt = (index: number): T => (moved.has(index) ? moved.get(index)! : list[index]);
    return Array.from({ length: count }, (_, i) => {
      const index = i + this.below(list.length - i);
      const item = itemAt(index);
      moved.set(index, itemAt(i));
      return item;
    });
  }

  /** A few of a large group, without listing it. Whether it gives up depends on no item, so the sample stays even. */
  private drawFew<T>(items: Drawable<T>, count: number): T[] | undefined {
    const drawn = new Set<T>();
    for (let misses = 0; drawn.size < count;) {
      const item = items?.[DRAW]?.(this);
      if (item === undefined || (drawn.has(item) && ++misses > count + 8)) return undefined;
      drawn.add(item);
    }
    return count > 0 ? [...drawn] : undefined;
  }

  shuffle<T>(items: Iterable<T>, surplus?: never): T[] {
    checkSurplus("random.shuffle(items)", surplus);
    const list = listOf("shuffle", items);
    const order = Int32Array.from(list.keys());
    this.permute(order, 0, order.length);
    return Array.from(order, (index) => list[index]);
  }

  private pickByWeight<T>(items: readonly T[], weight: (item: T) => number): T {
    let total = 0;
    const running = items.map((item) => {
      const value = weight(item);
      return (total += value === value ? checkSize("A weight of random.pick", value) : 0);
    });
    if (total === 0) throw new Error("random.pick was given nothing with a weight above 0. Check their sum first.");
    const draw = this.float(0, total);
    return items[running.findIndex((sum) => sum > draw)];
  }

  pick<T>(items: Iterable<T>, weight?: (item: T) => number): T {
    if (weight !== undefined)
      return this.pickByWeight(listOf("pick", items), checkFunction("The weight of random.pick", weight));
    const drawn = (items as Drawable<T>)?.[DRAW]?.(this);
    if (drawn !== undefined) return drawn;
    const list = listOf("pick", items);
    if (list.length === 0)
      throw new Error(
        "random.pick was given nothing to pick from. Check its size first; in a tiled behaviour, where a group's size stands still, use count().",
      );
    return list[this.below(list.length)];
  }

  best<T>(items: Iterable<T>, score: (item: T) => number, surplus?: never): T | undefined {
    checkSurplus("random.best(items, score), with a negative score for the lowest", surplus);
    checkFunction("The score of random.best", score);
    let best: T | undefined;
    let top = -Infinity;
    let ties = 0;
    for (const item of items) {
      const value = score(item);
      if (typeof value !== "number" && typeof value !== "boolean")
        throw mustBe("A score of random.best", "a number", value);
      if (value > top) {
        best = item;
        top = value;
        ties = 1;
      } else if (value === top && this.below(++ties) === 0) best = item;
    }
    return best;
  }
}

/** Of the product of an unsigned word and a number below 2¹⁵. */
function highWord(word: number, small: number): number {
  return (imul(word >>> 16, small) + (imul(word & 0xffff, small) >> 16)) >> 16;
}

function swap(items: Int32Array, i: number, j: number): void {
  const item = items[i];
  items[i] = items[j];
  items[j] = item;
}

function listOf<T>(method: string, items: Iterable<T>): readonly T[] {
  if (!items?.[Symbol.iterator]) throw mustBe(`What random.${method} draws from`, "a list or a group", items);
  return Array.isArray(items) ? items : [...items];
}

function refuseBounds(low: unknown, high: unknown, surplus: undefined): never {
  checkSurplus("random.float(low, high)", surplus);
  throw mustBe("The bounds of random.float", "two numbers, as in random.float(0, 10), or none", [low, high]);
}

function checkSize(what: string, value: number): number {
  if (!(Number.isFinite(value) && value >= 0)) throw mustBe(what, "a finite number, 0 or more", value);
  return value;
}

function checkShape(of: string, value: number): number {
  if (!(Number.isFinite(value) && value > 0)) throw mustBe(`A shape of ${of}`, "a finite number above 0", value);
  return value;
}
