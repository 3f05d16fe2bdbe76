import { checkLength, checkOptions, mustBe } from "../../util/errors.js";
import { WeakMapById } from "../../util/maps.js";
import { type Cell, type Place, type Position, showPosition, toPosition } from "../../geo/place.js";
import type { Lattice } from "../../space/lattice/lattice.js";
import { NetworkSpace } from "../../space/network/network.js";
import { hasArrived, type Pace, type Ride, rideOn } from "../../space/network/ride.js";
import type { GraphPoint } from "../../space/network/router.js";
import type { RouteCost } from "../../space/space.js";
import { planWalk, type Walk, walkOn } from "../../space/lattice/walk.js";
import type { AnyAgent } from "../agent.js";
import type { BreedImpl } from "../breed.js";
import { NO_REMAINDER } from "./remainders.js";

/** A route under way. It is kept for as long as its goal and terms stay, and nothing else has moved the agent. */
export interface Journey {
  /** The x and y of its goal, and of where the agent was left. */
  readonly ends: readonly number[];
  /** The network's name, and what the route keeps low. */
  readonly along: string;
  readonly by: string;
  readonly ride?: Ride;
  readonly walk?: Walk;
}

const leadsTo = ({ ends }: Journey, goal: Position): boolean => ends[0] === goal[0] && ends[1] === goal[1];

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
    if (along instanceof NetworkSpace && (along === space || agentStore.streets.includes(along))) {
      this.breed.remainders.keep(slot, NO_REMAINDER);
      return this.ride(slot, along, target, by, { distance: speed * step, perLimit: seconds / 3.6 });
    }
    if (along !== space) throw mustBe("`along`", "a network of this simulation, from .streets()", along);
    if (by !== undefined && by !== "length")
      throw new Error("Off a network, a route goes by length. Leave `by` out, or give `along`.");
    return this.walk(slot, space as Lattice, target, speed * step);
  }

  /** `moveTowards` on a network. */
  moveTowards(slot: number, network: NetworkSpace, target: Place, distance: number): boolean {
    return this.ride(slot, network, target, undefined, { distance, perLimit: Infinity }, true);
  }

  private current(slot: number, along: string): Journey | undefined {
    const { space, agentStore } = this.breed;
    const journey = this.journeys.get(agentStore.agents[slot]!);
    if (journey?.along !== along) return undefined;
    return journey.ends[2] === space.x(slot) && journey.ends[3] === space.y(slot) ? journey : undefined;
  }

  private keep(slot: number, goal: Position, along: string, by: string, ride?: Ride, walk?: Walk): void {
    const { space, agentStore } = this.breed;
    const ends = [goal[0], goal[1], space.x(slot), space.y(slot)];
    this.journeys.set(agentStore.agents[slot]!, { ends, along, by, ride, walk });
  }

  private ride(
    slot: number,
    network: NetworkSpace,
    target: Place,
    by: RouteCost | undefined,
    pace: Omit<Pace, "takes" | "enters">,
    waits = false,
  ): boolean {
    const { space, mover, agentStore } = this.breed;
    const isSpace = network === space;
    const moves = mover.limits.of(slot);
    const [goalX, goalY] = toPosition(target, space);
    const goal: Position = [goalX, goalY];
    const terms = typeof by === "function" ? "own" : by === "time" ? `time at ${pace.distance}` : (by ?? "length");
    const journey = this.current(slot, network.name);
    const toll = network.tollOf(by, pace.distance / pace.perLimit);
    const takes = (cell: Cell): boolean => !isSpace || space.takes(slot, cell, moves);
    let ride = journey?.ride;
    if (
      !ride ||
      ride.held ||
      !leadsTo(journey!, goal) ||
      journey!.by !== terms ||
      ride.version !== network.graph.version
    ) {
      const position: Position = [space.x(slot), space.y(slot)];
      const own = space.slots.cell[slot];
      const tieSeed = space.tieSeedOf(slot);
      const stop =
        ride?.stop ??
        (network.hasStreets ? network.stopNear(position, tieSeed, isSpace ? own : undefined) : network.stopAt(own));
      const end = this.stopFor(network, target, goal, tieSeed);
      const test = isSpace ? mover.limits.declared?.test : undefined;
      // On streets a traveller queues behind a full cell. Elsewhere it goes round one, as on a grid.
      const dodges = ride?.held && !network.hasStreets && space.occupancy.limited;
      const passes = (to: Cell, from: Cell): boolean =>
        (!test || test(to, from)) && (!dodges || from !== own || to === end.node || takes(to));
      const { router } = network;
      const start = ride?.held && !network.hasStreets ? network.stopAt(own) : stop;
      const way = router.find(
        start,
        end,
        test || dodges ? router.barring(toll, passes) : toll,
        tieSeed,
        network.hasStreets ? "leave" : "bar",
      );
      if (!way && !waits && !router.find(stop, end, undefined, 0, "open")) throw this.noWay(slot, goal, network);
      const astray = ride ? ride.astray : isSpace ? undefined : position;
      const held = !way && Boolean(test || dodges || typeof by === "function");
      ride = { way, version: network.graph.version, leg: 0, share: way?.enter ?? 0, stop: start, astray, held };
    }

    const enters = (arc: number): boolean => typeof toll !== "function" || toll(arc) < Infinity;
    const after = rideOn(network, ride, { ...pace, takes, enters });
    const { to } = agentStore;
    if (isSpace) [to.cell, to.x, to.y] = [after.stop.node, after.stop.x, after.stop.y];
    else space.aim(after.astray ?? [after.stop.x, after.stop.y], to);
    // A street may bridge no-data, where nobody can stand. The agent then shows up again on the other side.
    const stands = space.admits(to);
    const waiting = stands && !space.takes(slot, to.cell, moves);
    if (stands && !waiting && after !== ride) mover.arrive(slot, pace.distance);
    this.keep(slot, goal, network.name, terms, waiting ? ride : after);
    return !waiting && hasArrived(after);
  }

  private stopFor(network: NetworkSpace, target: Place, goal: Position, tieSeed: number): GraphPoint {
    const isSpace = network === this.breed.space;
    if (!network.hasStreets || (isSpace && typeof target === "number"))
      return network.stopAt(network.cellByLot(target, tieSeed));
    return network.stopNear(goal, tieSeed, isSpace && network.isOwnAgent(target) ? target.cell : undefined);
  }

  private walk(slot: number, space: Lattice, target: Place, distance: number): boolean {
    const { mover, agentStore, remainders } = this.breed;
    const { to } = agentStore;
    space.aim(target, to);
    const goal: Position = [to.x, to.y];
    if (!space.admits(to)) throw this.noWay(slot, goal);
    const { declared } = mover.limits;
    // So that it takes as long as on a plane, it has arrived only at the centre of a cell.
    const goalCell = to.cell;
    const isThere = (): boolean => space.slots.cell[slot] === goalCell && remainders.at(slot).every((it) => it === 0);
    // Where nothing can be in the way, there is no route to keep.
    if (space.isUnobstructed(mover.range)) return mover.moveTowards(slot, goal, distance) && (space.exact || isThere());
    const journey = this.current(slot, "space");
    let walk = journey && leadsTo(journey, goal) ? journey.walk : undefined;
    if (!walk) {
      // One who has met something in the way keeps to the centres of cells until it arrives.
      const last = journey?.walk;
      walk = planWalk(
        space,
        slot,
        goal,
        declared,
        to,
        !journey || (!!last && (last.isStraight || last.next === last.points.length)),
      );
      if (!walk && !space.wayBetween([space.x(slot), space.y(slot)], goal, 0)) throw this.noWay(slot, goal);
      // A chaser's goal moves in each tick, and it must not lose its part of a step each time.
      walk &&= { ...walk, spare: last?.spare ?? 0 };
    }
    if (walk?.isStraight) {
      const isClear = mover.cellSteps.towards(slot, goal, distance);
      this.keep(slot, goal, "space", "length", undefined, isClear ? walk : undefined);
      return isThere();
    }
    const after = walk && walkOn(space, slot, walk, distance, mover.limits.of(slot), to);
    if (walk) mover.arrive(slot, space.exact && walk.spare === 0 ? distance : Infinity);
    remainders.keep(slot, NO_REMAINDER);
    this.keep(slot, goal, "space", "length", undefined, after);
    return after !== undefined && after.next === after.points.length;
  }

  private noWay(slot: number, to: Position, network?: NetworkSpace): Error {
    const { space } = this.breed;
    const way = `There is no way from ${showPosition(space.x(slot), space.y(slot))} to ${showPosition(...to)}`;
    if (!network)
      return new Error(
        `${way}: one is outside the space, or on a patch that no-data or a border cuts off, as an islet is. Keep agents off it with \`within\`, or ask space.route() first.`,
      );
    const remedy = network.hasStreets ? "Keep the largest with fromLines(lines, { connected: true }), or ask" : "Ask";
    return new Error(`${way}: the network has ${network.pieces().length} unconnected pieces. ${remedy} route() first.`);
  }
}
