// Objects that only report on the world, and refuse assignments.
import { Given } from "../maps.js";

class Mark extends Given {
  readonly #isReadOnly = true;

  static isOn(object: object): boolean {
    return #isReadOnly in object;
  }
}

/** For what only reports on the world, so that an assignment to it, which would change nothing there, throws. */
export function readOnly<T extends object>(object: T): T {
  return Object.freeze(new Mark(object)) as unknown as T;
}

/** The same for an object that is not new. */
export function makeReadOnly<T extends object>(object: T): T {
  return Object.isExtensible(object) ? readOnly(object) : object;
}

/** Such an object is frozen, but is no constant of the model's. */
export function isReadOnly(object: object): boolean {
  return Mark.isOn(object);
}
