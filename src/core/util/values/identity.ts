// Marks the objects that belong to a world, which are referred to and never copied.
import { largeWeakMap } from "../maps.js";

/** Objects with this key, such as agents and layers, are referred to and never copied. It gives their name. */
export const IDENTITY: unique symbol = Symbol("identity");

const labels = largeWeakMap<object, string>();

/** The same for an object of the user's that belongs to the world, such as a feature or a layer's state. */
export function giveIdentity(value: unknown, label: string): void {
  if (typeof value === "object" && value !== null) labels.set(value, label);
}

export function identityOf(value: object): string | undefined {
  // With `in`, since a Proxy may have an answer to every key.
  return IDENTITY in value ? (value[IDENTITY] as string) : labels.get(value);
}
