// What an agent may have beside its place and fields: ranges of its own, a route, and a part of a step.
import { checkOptions } from "../../util/errors.js";
import type { Position } from "../../geo/place.js";
import type { Journey } from "../../space/moves.js";
import type { Range } from "../../space/range.js";
import type { AnyAgent } from "../agent.js";
import type { AgentStore } from "../agent-store.js";
import type { Mover } from "./mover.js";
import type { NeighborQueries } from "./neighbor-queries.js";
import type { OwnRange } from "./range-limits.js";

export type AgentExtras = [ranges: (OwnRange | undefined)[], journey: Journey | undefined, remainder?: Position];

export class Extras {
  private isNarrowed = false;

  constructor(
    private readonly agentStore: AgentStore,
    private readonly mover: Mover,
    private readonly queries: NeighborQueries,
  ) {}

  /** Whether some agent has had one that a child inherits, which is any but a route. */
  get areInherited(): boolean {
    return this.isNarrowed || this.mover.remainders.isUsed;
  }

  narrow(slot: number, ranges: { moves?: Range; sees?: Range }): void {
    checkOptions("narrow", ranges, ["moves", "sees"]);
    const { moves, sees } = ranges;
    const own = [
      moves === undefined ? undefined : this.mover.limits.narrowing(slot, moves),
      sees === undefined ? undefined : this.queries.limits.narrowing(slot, sees),
    ];
    this.set(this.agentStore.agents[slot]!, [own, undefined]);
  }

  of(agent: AnyAgent): AgentExtras | undefined {
    const { mover, queries } = this;
    const journey = mover.journeys.of(agent);
    if (journey === undefined && !this.areInherited) return undefined;
    const ranges = [mover.limits.narrowingOf(agent), queries.limits.narrowingOf(agent)];
    const remainder = mover.remainders.of(agent);
    return journey || remainder || ranges.some(Boolean) ? [ranges, journey, remainder] : undefined;
  }

  set(agent: AnyAgent, [ranges, journey, remainder]: AgentExtras): void {
    [this.mover, this.queries].forEach((part, i) => {
      if (!ranges[i]) return;
      part.limits.narrow(agent, ranges[i]);
      part.refresh();
      this.isNarrowed = true;
    });
    if (journey) this.mover.journeys.set(agent, journey);
    if (remainder) this.mover.remainders.set(agent, remainder);
  }
}
