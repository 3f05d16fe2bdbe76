// Maps for any number of keys.
// V8's Map refuses more than 16.7 million keys, and its WeakMap slows down steeply past 2 million.
import { counted } from "./errors.js";
import { checkMemory } from "./memory.js";

/** Half of V8's most, since deleted keys take up room too. */
const MOST_KEYS = 2 ** 23;
/** A Map that is full makes a table of twice the size, all at once. */
const [FIRST_CHECK, GROWTH_BYTES] = [2 ** 16, 56];

/** A Map for any number of keys, in the order that they came. */
export class LargeMap<K, V> {
  private readonly full: Map<K, V>[] = [];
  private last = new Map<K, V>();
  private nextCheck = FIRST_CHECK;

  get size(): number {
    return this.full.reduce((sum, { size }) => sum + size, this.last.size);
  }

  get(key: K): V | undefined {
    return this.mapFor(key).get(key);
  }

  has(key: K): boolean {
    return this.mapFor(key).has(key);
  }

  set(key: K, value: V): this {
    this.mapFor(key).set(key, value);
    if (this.last.size === this.nextCheck) this.makeRoom();
    return this;
  }

  private makeRoom(): void {
    const { last } = this;
    this.nextCheck = last.size === MOST_KEYS ? FIRST_CHECK : 2 * last.size;
    if (last.size === MOST_KEYS) {
      this.full.push(last);
      this.last = new Map();
    } else
      checkMemory(`Indexing more than ${counted(this.size, "item")}`, { heap: GROWTH_BYTES * last.size }, "Use fewer");
  }

  delete(key: K): void {
    this.mapFor(key).delete(key);
  }

  /** As a Map's, it also meets those that are added meanwhile. */
  *[Symbol.iterator](): Iterator<[K, V]> {
    for (let i = 0; i <= this.full.length; i++) yield* this.full[i] ?? this.last;
  }

  private mapFor(key: K): Map<K, V> {
    const { full } = this;
    for (let i = 0; i < full.length; i++) if (full[i].has(key)) return full[i];
    return this.last;
  }
}

export interface WeakLookup<K, V> {
  get(key: K): V | undefined;
  set(key: K, value: V): void;
}

/** Its subclasses put their private fields on the object that they are given. */
export class Given {
  constructor(object: object) {
    return object;
  }
}

/** Half of what a WeakMap holds with ease. */
const MOST_WEAK_KEYS = 2 ** 20;

/** A WeakMap for any number of keys. After many, each value is kept on its key, in a field that nothing else can see. */
export function largeWeakMap<K extends object, V>(): WeakLookup<K, V> {
  const map = new WeakMap<K, V>();
  let left = MOST_WEAK_KEYS;
  return class Tag extends Given {
    #value: V | undefined;

    static get(key: K): V | undefined {
      return left < 0 && Object(key) === key && #value in key ? key.#value : map.get(key);
    }

    static set(key: K, value: V): void {
      try {
        if (left < 0 || --left < 0) return void ((#value in key ? key : new Tag(key)).#value = value);
      } catch {
        // The language may yet forbid new private fields on a frozen object.
      }
      map.set(key, value);
    }
  };
}

/** A WeakMap for any number of agents, which leaves their shape, and so the speed of their code, as it is. */
export class WeakMapById<K extends { id: number }, V> implements WeakLookup<K, V> {
  private readonly maps = new Array<WeakMap<K, V> | undefined>(61);

  get(key: K): V | undefined {
    return this.maps[key.id % 61]?.get(key);
  }

  set(key: K, value: V): void {
    (this.maps[key.id % 61] ??= new WeakMap()).set(key, value);
  }

  delete(key: K): void {
    this.maps[key.id % 61]?.delete(key);
  }
}
