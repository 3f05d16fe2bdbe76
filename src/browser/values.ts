// What Node's `util` tells of values, as far as the language itself can.
import { INSPECT, type KindTests } from "../core/host.js";

/** A built-in method throws for an object that only inherits from its class. */
function isOfClass(owner: new (...values: never[]) => object, key: string): (value: unknown) => boolean {
  const { get, value: method = get } = Object.getOwnPropertyDescriptor(owner.prototype, key)!;
  return (value) => {
    try {
      return value instanceof owner && (method.call(value), true);
    } catch {
      return false;
    }
  };
}

export const types: KindTests = {
  isMap: isOfClass(Map, "has"),
  isSet: isOfClass(Set, "has"),
  isWeakMap: isOfClass(WeakMap, "has"),
  isWeakSet: isOfClass(WeakSet, "has"),
  isDate: isOfClass(Date, "getTime"),
  isRegExp: isOfClass(RegExp, "source"),
  isArrayBuffer: isOfClass(ArrayBuffer, "byteLength"),
  isTypedArray: (value) => ArrayBuffer.isView(value) && !(value instanceof DataView),
  isModuleNamespaceObject: (value) => Object.prototype.toString.call(value) === "[object Module]",
  // The language hides a Proxy on purpose.
  isProxy: () => false,
  isEventEmitter: () => false,
};

/** Short, and in Node's manner. It is for messages, so it shows only the first few parts of anything. */
export function inspect(value: unknown, depth: number): string {
  if (typeof value === "function") return `[Function: ${value.name || "anonymous"}]`;
  if (typeof value === "string") return `'${value}'`;
  if (typeof value !== "object" || value === null || value instanceof RegExp) return String(value);
  if (INSPECT in value) return (value[INSPECT] as (depth: number, options: object) => string)(depth, {});
  if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
  const name = value.constructor?.name ?? "Object";
  if (depth < 0) return `[${name}]`;
  const isList = Array.isArray(value) || types.isTypedArray(value);
  const entries = Object.entries(isList ? (value as unknown[]).slice(0, 5) : value);
  const parts = entries.slice(0, 4).map(([key, it]) => (isList ? "" : `${key}: `) + inspect(it, depth - 1));
  const inside = [...parts, ...(entries.length > 4 ? ["..."] : [])].map((part) => ` ${part}`).join(",");
  const [open, close] = isList ? "[]" : "{}";
  return `${/^(Object|Array)$/.test(name) ? "" : `${name} `}${open}${inside && `${inside} `}${close}`;
}

/** For data with no cycles. Unlike the usual small libraries, it takes NaN in a typed array to equal itself. */
export function isDeepEqual(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  if (a instanceof Date || a instanceof RegExp) return a instanceof Date ? Object.is(+a, +b) : `${a}` === `${b}`;
  if (a instanceof Map || a instanceof Set) return isDeepEqual([...a], [...(b as typeof a)]);
  if (Array.isArray(a) || types.isTypedArray(a)) {
    const [left, right] = [a, b] as unknown[][];
    return left.length === right.length && left.every((item, i) => isDeepEqual(item, right[i]));
  }
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && isDeepEqual(Reflect.get(a, key), Reflect.get(b, key)))
  );
}
