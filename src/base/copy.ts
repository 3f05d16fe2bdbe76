import { types } from "node:util";
import { identityOf } from "./identity.js";

/** Unlike `structuredClone`, this keeps classes and functions. What has an identity is replaced by its `standIn`. */
export function deepCopy<T>(original: T, standIn: (object: object) => unknown = (object) => object): T {
  if (typeof original !== "object" || original === null) return original;
  const copies = new Map<object, unknown>();

  function copy(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    if (identityOf(value) !== undefined) return standIn(value);
    if (copies.has(value)) return copies.get(value);
    const begin = <C>(made: C): C => (copies.set(value, made), made);

    if (Array.isArray(value)) {
      const array = begin(value.slice());
      for (let i = 0; i < array.length; i++) if (typeof array[i] === "object") array[i] = copy(array[i]);
      return array;
    }
    if (types.isTypedArray(value)) return begin(Uint8Array.prototype.slice.call(value));
    if (types.isDate(value) || types.isRegExp(value) || types.isArrayBuffer(value))
      return begin(structuredClone(value));
    const prototype = Object.getPrototypeOf(value);
    const object = begin(types.isMap(value) ? new Map() : types.isSet(value) ? new Set() : Object.create(prototype));
    if (types.isMap(value)) for (const [key, item] of value) object.set(copy(key), copy(item));
    else if (types.isSet(value)) for (const item of value) object.add(copy(item));
    if (Object.getPrototypeOf(object) !== prototype) Object.setPrototypeOf(object, prototype);
    for (const key of Object.keys(value)) {
      const described = Object.getOwnPropertyDescriptor(value, key)!;
      if (!("value" in described)) Object.defineProperty(object, key, described);
      else if (key in object)
        Object.defineProperty(object, key, {
          value: copy(described.value),
          writable: true,
          enumerable: true,
          configurable: true,
        });
      else object[key] = copy(described.value);
    }
    return object;
  }
  return copy(original) as T;
}
export * from "./identity.js";
