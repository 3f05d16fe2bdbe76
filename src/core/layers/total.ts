// The total: a number that agents add to.
import { mustBe } from "../util/errors.js";
import { checkSurplus } from "../util/surplus.js";

/** What the tile that is acting has added. */
export const PENDING: unique symbol = Symbol("pending");

/** A number that all agents can add to, in any order and on any worker. */
export interface Total {
  /** It starts at 0. A hook or an event may set it. During a tiled behaviour it reads as it did at the beginning. */
  value: number;
  /** Default: 1. */
  add(amount?: number): void;
}

export class TotalLayer implements Total {
  value = 0;
  declare [PENDING]: number | undefined;

  add(...given: [amount?: number, surplus?: never]): void {
    // Not a default, since add(me.misspelt) would count 1.
    const amount = given.length > 0 ? given[0] : 1;
    checkSurplus("add(amount)", given[1]);
    if (typeof amount !== "number" || amount !== amount) throw mustBe("What is added to a total", "a number", amount);
    if (this[PENDING] === undefined) this.value += amount;
    else this[PENDING] += amount;
  }
}

// A digest hashes the name, which a minifier would shorten.
Object.defineProperty(TotalLayer, "name", { value: "TotalLayer" });
