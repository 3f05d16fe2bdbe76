import { type Copying, copyState } from "./copy.js";

/** The user's own objects from which each default was copied, by that copy. */
const originals = new WeakMap<object, object[]>();

/** A model's own copy of a default, which later changes to the original do not reach. */
export function copyDefault<T>(value: T, copying: Copying): T {
  const copied: object[] = [];
  const copy = copyState(value, { ...copying, note: (original, made) => original !== made && copied.push(original) });
  if (copied.length > 0) originals.set(copy as object, copied);
  return copy;
}

/** The first is of the whole. */
export function originalsOf(copy: unknown): readonly object[] {
  return originals.get(copy as object) ?? [];
}
