import { checkLength, checkOptions, mustBe } from "../../util/errors.js";
import { WeakMapById } from "../../util/maps.js";
import type { Place, Position } from "../../geo/place.js";
import type { Journey } from "../../space/moves.js";
import type { RouteCost } from "../../space/space.js";
import type { AnyAgent } from "../agent.js";
import type { BreedImpl } from "../breed.js";

/** The journeys of one breed. */
export class Travel {
  readonly journeys = new WeakMapById<AnyAgent, Journey>();

  constructor(private readonly breed: BreedImpl) {}

  travelTo(slot: number, target: Place, speed: number, options: { by?: RouteCost; along?: unknown } = {}): boolean {
    const { space, agentStore } = this.breed;
    checkLength("The speed of travelTo", speed);
    checkOptions("travelTo", options, ["by", "along"]);
    const { by, along = space } = options;
    const { step, seconds } = agentStore.tickLength();
    const network = along === space ? space : agentStore.streets.find((streets) => streets === along);
    if (!network) throw mustBe("`along`", "a network of this simulation, from .streets()", along);
    return network.travelTo(
      this.breed.mover,
      slot,
      target,
      { distance: speed * step, perLimit: seconds / 3.6, by },
      space,
    );
  }

  current(slot: number, along: string): Journey | undefined {
    const { space, agentStore } = this.breed;
    const journey = this.journeys.get(agentStore.agents[slot]!);
    if (journey?.along !== along) return undefined;
    return journey.ends[2] === space.x(slot) && journey.ends[3] === space.y(slot) ? journey : undefined;
  }

  keep(slot: number, goal: Position, along: string, by: string, ride?: object, walk?: object): void {
    const { space, agentStore } = this.breed;
    const ends = [goal[0], goal[1], space.x(slot), space.y(slot)];
    this.journeys.set(agentStore.agents[slot]!, { ends, along, by, ride, walk });
  }
}
