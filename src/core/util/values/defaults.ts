// A model's own copies of its defaults, and what each was made from.
import { type Copying, copyState, deepCopy } from "./copy.js";
import { faultOf, isConstant, isObject, kindOf } from "./kinds.js";
import { partsOf } from "./parts.js";

/** By a default's copy: the user's own objects that it was made from, or why it is not sound. */
const origins = new WeakMap<object, object[] | Error>();

/** A model's own copy of a default, which later changes to the original do not reach. Faults wait for the model's start. */
export function copyDefault<T>(value: T, copying: Copying): T {
  const originals: object[] = [];
  const note = (original: object, copy: object): unknown => original !== copy && originals.push(original);
  try {
    const copy = copyState(value, { ...copying, note });
    if (originals.length > 0) origins.set(copy as object, originals);
    return copy;
  } catch (error) {
    return faultyDefault(deepCopy(value) as T & object, error as Error);
  }
}

export function faultyDefault<T extends object>(copy: T, fault: Error): T {
  origins.set(copy, fault);
  return copy;
}

/** The first is of the whole. It throws for a default that could not be copied. */
export function originalsOf(copy: unknown): readonly object[] {
  const origin = origins.get(copy as object) ?? [];
  if (!Array.isArray(origin)) throw origin;
  return origin;
}

const replaced = new WeakMap<object, string>();

/** A notebook's name is about to get a new value. This was its old one, which may be a constant or hold some. */
export function noteReplaced(name: string, value: unknown): void {
  const members = isObject(value) && !faultOf(value) && isShort(value) ? Array.from(partsOf(value)) : [];
  for (const it of [value, ...members])
    if (typeof it === "function" || (isObject(it) && isConstant(it))) replaced.set(it, name);
}

const isShort = (object: object): boolean =>
  Array.isArray(object) ? object.length < 1000 : kindOf(object) === "object";

export function nameOfReplaced(value: unknown): string | undefined {
  return replaced.get(value as object);
}
