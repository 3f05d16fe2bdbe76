// The properties of features and the rows of tables, of which there may be millions.
import { deepCopy } from "../../util/values/copy.js";

export function keysIn(objects: readonly object[]): Set<string> {
  const keys = new Set<string>();
  let before: string[] = [];
  for (const object of objects) {
    const own = Object.keys(object);
    // Most rows have the keys of the one before, which is quicker to see than to look up.
    for (let i = 0; i < own.length; i++) if (own[i] !== before[i]) keys.add(own[i]);
    before = own;
  }
  return keys;
}

/** As `deepCopy`, which is slower on an object that holds no others. */
export function copyOf<T>(value: T): T {
  if (!isObject(value)) return value;
  const isFlat = Object.getPrototypeOf(value) === Object.prototype && !Object.values(value).some(isObject);
  return isFlat ? { ...value } : deepCopy(value);
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

/** Makes objects with these keys, each from a function of the key's index. Several times as fast as `Object.fromEntries`. */
export function objectMaker(keys: readonly string[]): (valueAt: (index: number) => unknown) => Record<string, unknown> {
  // A key that the blank has of its own, even "__proto__", can be assigned.
  const blank: Record<string, unknown> = Object.fromEntries(keys.map((key) => [key, null]));
  return (valueAt) => {
    const object = { ...blank };
    for (let i = 0; i < keys.length; i++) object[keys[i]] = valueAt(i);
    return object;
  };
}
