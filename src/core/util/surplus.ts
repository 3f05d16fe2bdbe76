// Refuses a call that has an argument too many.
import { describe } from "./errors.js";

/** An argument too many would be ignored in silence. `usage` is the call as it should be, such as "turnTo([x, y])". */
export function checkSurplus(usage: string, surplus: undefined): void {
  if (surplus !== undefined) refuseSurplus(usage, surplus);
}

export function refuseSurplus(usage: string, surplus: unknown): never {
  throw new TypeError(`${usage.split("(")[0]}() was given an argument too many: ${describe(surplus)}. Write ${usage}.`);
}
