// How far a breed sees or moves, and each of its agents that has narrowed that.
import { WeakMapById } from "../../util/maps.js";
import { checkRange, type Range, RangeImpl, type RangeShape } from "../../space/range.js";
import type { AnyAgent } from "../agent.js";
import type { BreedContext } from "../agent-store.js";

/** An agent's own range, as plain data. */
export type OwnRange = readonly [shape: RangeShape, radius: number, angle: number];

export class RangeLimits {
  /** As declared, and in the space's terms. Undefined where the breed may go anywhere. */
  readonly declared: RangeImpl | undefined;
  readonly range: RangeImpl | undefined;
  narrowed = false;
  private own: WeakMapById<AnyAgent, { written: OwnRange; range: RangeImpl }> | undefined = undefined;

  constructor(
    private readonly breed: BreedContext,
    private readonly method: "moves" | "sees",
    declared: Range | undefined,
  ) {
    this.declared = declared === undefined ? undefined : this.check(declared);
    this.range = this.declared && breed.space.fit(this.declared);
  }

  private check(given: Range): RangeImpl {
    const range = checkRange(given);
    if (range.angle === 360 || this.method === "sees") return range;
    throw new Error(`${range} is for seeing. Give "${this.breed.name}" a circle to move in.`);
  }

  of(slot: number): RangeImpl | undefined {
    return this.own?.get(this.breed.agentStore.agents[slot]!)?.range ?? this.range;
  }

  /** The range that was asked for, in the space's terms, so long as it is inside `outer`. */
  inside(slot: number, asked: Range, outer: RangeImpl | undefined): RangeImpl {
    const { space, name } = this.breed;
    const range = space.fit(this.check(asked));
    if (outer === undefined || space.narrows(slot, range, outer)) return range;
    throw new RangeError(
      outer === this.range
        ? `${range} reaches beyond ${outer}, which is as far as "${name}" ${this.method}. Give "${name}" a wider range in .${this.method}().`
        : `${range} reaches beyond ${outer}, which is as far as this agent ${this.method}. Give it a wider range with narrow().`,
    );
  }

  /** Checks an agent's own range, and changes nothing. */
  narrowing(slot: number, asked: Range): OwnRange {
    this.inside(slot, asked, this.range);
    const { shape, radius, angle, test } = asked as RangeImpl;
    if (test === undefined) return [shape, radius, angle];
    throw new Error(
      `An agent's own range cannot have a test. Put it on the breed's .${this.method}(), or on a query's range.`,
    );
  }

  narrowingOf(agent: AnyAgent): OwnRange | undefined {
    return this.own?.get(agent)?.written;
  }

  narrow(agent: AnyAgent, written: OwnRange): void {
    const [shape, radius, angle] = written;
    const range = new RangeImpl(shape, radius, Math.min(angle, this.range?.angle ?? 360), this.range?.test);
    (this.own ??= new WeakMapById()).set(agent, { written: [...written], range: this.breed.space.fit(range) });
    this.narrowed = true;
  }
}
