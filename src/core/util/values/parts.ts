// Takes an object apart, and puts one together. Copies, digests, checkpoints and workers all see just these parts.
import { host } from "#host";
import { type ValueKind, kindOf } from "./kinds.js";

/**
 * A flat list. First come the items of a list or a set, the keys and values of a map, or what makes a date or a pattern;
 * then, after `KEYS`, any properties. A plain object has only properties, and a typed array only its numbers.
 */
export type Parts = ArrayLike<unknown>;

export const KEYS = Symbol.for("biotope.keys");
export const HOLE = Symbol.for("biotope.hole");
/** A property is its key and its value, or this and then its key, whether it is enumerable, its value, getter and setter. */
export const DESCRIBED = Symbol.for("biotope.described");

const internalKeys = new Set<PropertyKey>();

/** Biotope's own notes under these keys are no part of an object. */
export function hideKeys(...keys: symbol[]): void {
  for (const key of keys) internalKeys.add(key);
}

/** Listing all the keys of a longer list is slow, so there only its enumerable ones count. */
const SHORT_LIST = 8;

function namedKeysOf(list: unknown[], holes: number): PropertyKey[] {
  if (list.length > SHORT_LIST && Object.values(list).length + holes === list.length)
    return Object.getOwnPropertySymbols(list);
  const keys = Reflect.ownKeys(list);
  return keys.slice(keys.lastIndexOf("length") + 1);
}

function keysOf(object: object, kind: ValueKind, holes = 0): PropertyKey[] {
  if (kind === "array") return namedKeysOf(object as unknown[], holes);
  // What a function has of itself is in its text.
  if (typeof object === "function") return Reflect.ownKeys(object).filter((key) => isOwnData(object, key));
  return kind === "regexp" ? Reflect.ownKeys(object).slice(1) : Reflect.ownKeys(object);
}

const isOwnData = (object: object, key: PropertyKey): boolean =>
  Object.prototype.propertyIsEnumerable.call(object, key);

/** Whether it is a list or an object of no class with only ordinary parts, so that `slice` or a spread copies it whole. */
export function isOrdinary(object: object): boolean {
  const prototype = Object.getPrototypeOf(object);
  if (host.types.isProxy(object)) return false;
  if (Array.isArray(object))
    return prototype === Array.prototype && !object.includes(undefined) && namedKeysOf(object, 0).length === 0;
  if (prototype !== Object.prototype) return false;
  for (const key of Reflect.ownKeys(object)) {
    const property = Object.getOwnPropertyDescriptor(object, key)!;
    if (typeof key === "symbol" || !property.enumerable || !("value" in property)) return false;
  }
  return true;
}

/** It is a copy, and calls no getter. */
export function partsOf(object: object): Parts & Iterable<unknown> {
  const kind = kindOf(object);
  if (kind === "bytes")
    return host.types.isTypedArray(object) ? Uint8Array.prototype.slice.call(object) : bytesOf(object).slice();
  const parts: unknown[] = [];
  let holes = 0;
  if (kind === "array") {
    const list = object as unknown[];
    for (let i = 0; i < list.length; i++) parts.push(list[i] !== undefined || i in list ? list[i] : (holes++, HOLE));
  } else if (kind === "map") Map.prototype.forEach.call(object, (value, key) => parts.push(key, value));
  else if (kind === "set") Set.prototype.forEach.call(object, (value) => parts.push(value));
  else if (kind === "date") parts.push(Date.prototype.getTime.call(object));
  else if (kind === "regexp")
    parts.push((object as RegExp).source, (object as RegExp).flags, (object as RegExp).lastIndex);

  const keys = keysOf(object, kind, holes);
  if (keys.length > 0 && kind !== "object") parts.push(KEYS);
  for (const key of keys) {
    if (typeof key === "symbol" && internalKeys.has(key)) continue;
    const property = Object.getOwnPropertyDescriptor(object, key)!;
    if (property.enumerable && "value" in property) parts.push(key, property.value);
    else parts.push(DESCRIBED, key, property.enumerable, property.value, property.get, property.set);
  }
  return parts;
}

/** Where the items end. */
export function countItems(kind: ValueKind, parts: Parts): number {
  const at = kind === "object" ? 0 : Array.prototype.lastIndexOf.call(parts, KEYS);
  return at < 0 ? parts.length : at;
}

export function propertiesIn(kind: ValueKind, parts: Parts): [key: PropertyKey, PropertyDescriptor][] {
  const properties: [PropertyKey, PropertyDescriptor][] = [];
  for (let at = kind === "object" ? 0 : countItems(kind, parts) + 1; at < parts.length;) {
    const isDescribed = parts[at] === DESCRIBED;
    const key = parts[isDescribed ? at + 1 : at] as PropertyKey;
    const [enumerable, value, get, set] = isDescribed
      ? Array.prototype.slice.call(parts, at + 2, at + 6)
      : [true, parts[at + 1]];
    properties.push([
      key,
      { enumerable, configurable: true, ...((get ?? set) ? { get, set } : { value, writable: true }) },
    ]);
    at += isDescribed ? 6 : 2;
  }
  return properties;
}

export function hasParts(object: object, parts: Parts): boolean {
  if (ArrayBuffer.isView(parts)) return host.isDeepEqual(bytesOf(object), bytesOf(parts));
  if (Array.isArray(object) ? hasOnlyItems(object, parts) : hasOnlyEntries(object as Record<string, unknown>, parts))
    return true;
  const own = partsOf(object);
  if (own.length !== parts.length) return false;
  for (let i = 0; i < own.length; i++) if (!Object.is(own[i], parts[i])) return false;
  return true;
}

// These two pass the commonest objects without taking them apart.

function hasOnlyItems(list: unknown[], parts: Parts): boolean {
  if (list.length !== parts.length) return false;
  for (let i = 0; i < list.length; i++) if (!Object.is(list[i], parts[i])) return false;
  return Object.values(list).length === list.length;
}

function hasOnlyEntries(object: Record<string, unknown>, parts: Parts): boolean {
  if (Object.getPrototypeOf(object) !== Object.prototype) return false;
  let at = 0;
  for (const key in object) if (key !== parts[at++] || !Object.is(object[key], parts[at++])) return false;
  return at === parts.length;
}

/** Of a typed array or an ArrayBuffer. It is no copy. */
export function bytesOf(object: object): Uint8Array {
  if (!ArrayBuffer.isView(object)) return new Uint8Array(object as ArrayBuffer);
  return new Uint8Array(object.buffer, object.byteOffset, object.byteLength);
}

/** An object of a kind, for `refill`. Only a pattern needs its parts beforehand. */
export function blankOf(kind: Exclude<ValueKind, "bytes">, [source, flags]: Iterable<unknown> = []): object {
  if (kind === "regexp") return new RegExp(source as string, flags as string);
  return kind === "array"
    ? []
    : kind === "map"
      ? new Map()
      : kind === "set"
        ? new Set()
        : kind === "date"
          ? new Date(0)
          : {};
}

/** The reverse of `partsOf`, in place. A subclass's own `set`, `add` and setters take no part in it. */
export function refill(object: object, parts: Parts, isBlank = false): void {
  const kind = kindOf(object);
  if (kind === "bytes") return bytesOf(object).set(bytesOf(parts));
  const items = countItems(kind, parts);
  if (kind === "array") {
    const list = object as unknown[];
    for (let i = 0; i < items; i++)
      if (parts[i] !== HOLE) list[i] = parts[i];
      else if (i < list.length) delete list[i];
    list.length = items;
  } else if (kind === "map") {
    Map.prototype.clear.call(object);
    for (let i = 0; i < items; i += 2) Map.prototype.set.call(object, parts[i], parts[i + 1]);
  } else if (kind === "set") {
    Set.prototype.clear.call(object);
    for (let i = 0; i < items; i++) Set.prototype.add.call(object, parts[i]);
  } else if (kind === "date") Date.prototype.setTime.call(object, parts[0] as number);
  else if (kind === "regexp") (object as RegExp).lastIndex = (parts[2] as number) ?? 0;
  if (kind === "array" && !isBlank && items === parts.length && hasOnlyItems(object as unknown[], parts)) return;
  if (!isBlank || items < parts.length) refillProperties(object as Record<PropertyKey, unknown>, kind, parts, isBlank);
}

function hasSameKeys(object: object, parts: Parts): boolean {
  const keys = Object.keys(object);
  return 2 * keys.length === parts.length && keys.every((key, i) => key === parts[2 * i]);
}

function refillProperties(object: Record<PropertyKey, unknown>, kind: ValueKind, parts: Parts, isBlank: boolean): void {
  if (kind === "object" && !isBlank && hasSameKeys(object, parts)) {
    for (let at = 0; at < parts.length; at += 2) Reflect.set(object, parts[at] as string, parts[at + 1]);
    return;
  }
  const properties = propertiesIn(kind, parts);
  // Deleting a key slows an object for good, so it is done only where the keys differ.
  const keys = isBlank ? [] : keysOf(object, kind).filter((key) => !internalKeys.has(key));
  if (keys.some((key, i) => key !== properties[i]?.[0])) for (const key of keys) delete object[key];
  for (const [key, property] of properties) {
    const own = isBlank ? undefined : Object.getOwnPropertyDescriptor(object, key);
    const isPlain =
      property.enumerable && property.writable && (own ? own.writable && own.enumerable : !(key in object));
    if (isPlain) object[key] = property.value;
    else Reflect.defineProperty(object, key, property);
  }
}
