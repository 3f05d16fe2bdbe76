// Between agents and vehicles: takes each agent's wish in a tick, and moves it to where its vehicle is afterwards.
import type { Agent, Edge, Network, Place, Position, Space, StreetPoint } from "biotope";
import { AgentMap } from "../agent-map.js";
import { agentOf, moveWithBody, mustBe, notInEachTick, showAgent } from "../checks.js";
import type { Fleet, FleetState } from "./fleet.js";
import { vehicleAhead } from "./neighbors.js";
import { isSameManner, type Manner, mannerOf } from "./options.js";
import type { Trip } from "./trip.js";
import type { DriveOptions } from "./types.js";

/** In m/s: how fast an agent that is away from the streets gets to the nearest. */
const WALKING = 1.34;
/** In metres: it needs no trip to a goal that is nearer than this. */
const THERE = 1e-3;
/** An agent that is moved from its vehicle in so many ticks in a row, and still drives, will never get there. */
const MOST_INTERRUPTIONS = 10;
const BLOCK = 64;

/** A cell is one of the model's space, and not of a layer of streets. */
export function onNetwork(network: Network, space: Space, place: Place): Place {
  return typeof place === "number" && network !== space ? space.positionOf(place) : place;
}

/** By something other than traffic, which ends its trip. */
export function isMoved({ agent, x, y }: Trip): boolean {
  return agent.x !== x || agent.y !== y;
}

export class Trips {
  /** An agent's last trip stays until it begins another, so that `drive` can go on saying that it is there. */
  readonly byAgent = new AgentMap<Trip>();
  private readonly network: Network;
  private latest: Manner | undefined = undefined;
  // These lead only to an error, and are not saved.
  private ticks = 0;
  private readonly interrupted = new WeakMap<Agent<object>, { first: number; last: number }>();

  constructor(
    readonly fleet: Fleet,
    private readonly space: Space,
  ) {
    this.network = fleet.streets.links.network;
  }

  /** Whether drivers share their options is no part of the state. */
  save(): { trips: Trip[]; waiting: Agent<object>[]; fleet: FleetState; edges: number } {
    const trips = Array.from(this.byAgent.values(), (trip) => ({ ...trip, driver: { ...trip.driver } }));
    const { fleet, waiting } = this;
    return {
      trips,
      waiting: waiting.map(({ agent }) => agent),
      fleet: fleet.save(),
      edges: fleet.streets.links.edges.length,
    };
  }

  restore({ trips, waiting, fleet, edges }: ReturnType<Trips["save"]>): void {
    this.fleet.streets.links.checkUnchanged(edges);
    this.fleet.restore(fleet);
    for (const trip of trips) {
      this.byAgent.add(trip);
      if (trip.vehicle >= 0) this.fleet.road.trips[trip.vehicle] = trip;
    }
    this.fleet.waiting = waiting.map((agent) => this.byAgent.get(agent)!);
  }

  get waiting(): Trip[] {
    return this.fleet.waiting.filter((trip) => this.byAgent.get(trip.agent) === trip);
  }

  drive(me: Agent<object>, target: Place, options: DriveOptions, skipsTicks: boolean): boolean {
    const position = ((target as { position?: Position } | undefined)?.position ?? target) as Position | undefined;
    const targetX = typeof target === "number" ? target : position?.[0];
    const targetY = typeof target === "number" ? Infinity : position?.[1];
    let trip = this.byAgent.get(me);
    if (trip && isMoved(trip)) trip = trip.arrived < 0 ? this.interrupt(me) : this.end(me);
    if (skipsTicks && trip?.isStanding && trip.arrived < 0) throw notInEachTick(me, "drive");
    const followed = typeof target === "number" || Array.isArray(target) ? undefined : agentOf(target);
    const driver = this.mannerFor(options, trip?.driver);
    if (followed && followed === trip?.followed && this.catchesUp(trip, followed)) {
      [trip.targetX, trip.targetY, trip.followed] = [targetX!, targetY!, undefined];
      return true;
    }
    const isSame = driver === trip?.driver && !trip.isStanding;
    if (!trip || targetX !== trip.targetX || targetY !== trip.targetY) {
      trip = this.aim(me, trip, driver, target, options.route);
      trip.targetX = targetX!;
      trip.targetY = targetY!;
    }
    trip.driver = driver;
    trip.followed = trip.arrived < 0 ? followed : undefined;
    trip.isStanding = false;
    if (!isSame && trip.vehicle >= 0) this.fleet.configure(trip);
    return !(trip.isAsked = trip.arrived < 0);
  }

  /** An agent that moves is no longer at the goal when the vehicle gets there, and one that drives is in its way. */
  private catchesUp(trip: Trip, followed: Agent<object>): boolean {
    const { fleet } = this;
    const { vehicle: v, driver } = trip;
    if (v < 0) return trip.arrived >= 0;
    const { vehicles, claims, trips } = fleet.road;
    const [u, gap] = vehicleAhead(fleet.road, v, claims.lane[vehicles.here[v]]) ?? [-1, Infinity];
    if (trips[u]?.agent !== followed) return false;
    if (gap > 2 * (driver.minGap + driver.timeGap * vehicles.speed[v])) return false;
    trip.goal = fleet.pointOf(v);
    trip.arrived = fleet.now;
    trip.isAsked = false;
    fleet.takeOff(trip);
    return true;
  }

  /** Drivers who are alike share one, which then stays in the processor's cache. */
  private mannerFor(options: DriveOptions, own: Manner | undefined): Manner {
    if (own && isSameManner(own, options)) return own;
    return this.latest && isSameManner(this.latest, options) ? this.latest : (this.latest = mannerOf(options));
  }

  end(me: Agent<object>): undefined {
    const trip = this.byAgent.get(me);
    if (!trip) return;
    this.byAgent.delete(me);
    trip.isAsked = false;
    if (trip.vehicle >= 0) this.fleet.takeOff(trip);
  }

  /** Ends the trip of an agent that drives, and that something else has moved. */
  private interrupt(me: Agent<object>): undefined {
    const { ticks } = this;
    const before = this.interrupted.get(me);
    const first = before && ticks - before.last <= 1 ? before.first : ticks;
    this.interrupted.set(me, { first, last: ticks });
    if (ticks - first < MOST_INTERRUPTIONS) return this.end(me);
    throw new Error(
      `${showAgent(me)} calls drive(), but something else moves it in every tick, so its trip keeps starting anew. ` +
        "While it drives, do not have it walk, travel or move as well.",
    );
  }

  private aim(me: Agent<object>, last: Trip | undefined, driver: Manner, target: Place, given?: readonly Edge[]): Trip {
    const { fleet, network, space } = this;
    if (!me?.alive || !me.breed) throw mustBe("The first argument of drive()", "a living agent", me);
    if (given !== undefined && !Array.isArray(given)) throw mustBe("`route`", "a list of edges", given);
    // It would pass for a position, and `walk` takes one.
    if (Array.isArray(target) && target.length === 4) throw mustBe("The target", "one place, and no box", target);
    fleet.sync();
    const goal = network.nearest(onNetwork(network, space, target));
    const isAt = (point: StreetPoint): boolean =>
      !given?.length && network.distance(point.position, goal.position) < THERE;
    if (last && last.vehicle >= 0 && !isAt(fleet.pointOf(last.vehicle))) {
      last.driver = driver;
      fleet.redirect(last, goal, given);
      return last;
    }
    // Where two streets lie on each other, it goes on from the one that it came by.
    const start = last && last.arrived >= 0 && last.entered >= 0 ? last.goal : network.nearest(me);
    const { now } = fleet;
    const walk = network === space || start === last?.goal ? 0 : network.distance(me.position, start.position);
    // What each tick reads comes first, to lie together in memory.
    const trip: Trip = {
      agent: me,
      driver,
      followed: undefined,
      vehicle: -1,
      isAsked: false,
      isStanding: false,
      x: me.x,
      y: me.y,
      targetX: 0,
      targetY: 0,
      arrived: -1,
      start,
      goal,
      route: [],
      from: 0,
      to: 0,
      isGiven: given !== undefined,
      isBarred: false,
      mayTurn: false,
      isStale: false,
      metres: 0,
      asked: now,
      planned: now,
      unbarred: now,
      ready: walk < THERE ? now : now + walk / WALKING,
      entered: -1,
      pulledOver: -1,
    };
    if (isAt(start)) trip.arrived = now;
    else fleet.begin(trip, given);
    this.end(me);
    this.byAgent.add(trip);
    return trip;
  }

  advance(seconds: number): void {
    const { fleet } = this;
    const { road } = fleet;
    for (const trip of road.trips) {
      if (!trip || trip.isAsked) continue;
      trip.isStanding = true;
      road.vehicles.maxSpeed[trip.vehicle] = 0;
      if (isMoved(trip)) this.end(trip.agent);
    }
    for (const trip of fleet.waiting) {
      if ((trip.isAsked && !isMoved(trip)) || this.byAgent.get(trip.agent) !== trip) continue;
      if (trip.isAsked) this.interrupt(trip.agent);
      else this.end(trip.agent);
    }
    fleet.waiting = fleet.waiting.filter((trip) => trip.isAsked);
    fleet.sync();
    fleet.advance(seconds);
    for (let v = 0; v < road.trips.length; v += BLOCK) this.putBlock(road.trips.slice(v, v + BLOCK));
    for (const trip of fleet.arrivals.splice(0)) this.put(trip, trip.goal);
    for (const trip of fleet.waiting) this.put(trip, this.onTheWayToStart(trip, seconds));
    this.ticks++;
  }

  /** Agents lie all over memory. Looking at a block of them at once makes the waits for them overlap. */
  private putBlock(trips: (Trip | undefined)[]): void {
    for (const trip of trips) if (trip && isMoved(trip)) this.interrupt(trip.agent);
    for (const trip of trips) if (trip && trip.vehicle >= 0) this.put(trip, this.fleet.pointOf(trip.vehicle));
  }

  private onTheWayToStart(
    { start, ready, entered, x, y }: Trip,
    seconds: number,
  ): StreetPoint | { position: Position } {
    const left = ready - this.fleet.now;
    if (left <= 0 || entered >= 0) return start;
    const [toX, toY] = start.position;
    const share = seconds / (seconds + left);
    return { position: [x + share * (toX - x), y + share * (toY - y)] };
  }

  private put(trip: Trip, place: { position: Position }): void {
    const { agent } = trip;
    if (isMoved(trip)) return this.interrupt(agent);
    // A street may bridge no-data, where nobody can stand. The agent then shows up again on the other side.
    if (this.network === this.space || this.space.contains(place)) moveWithBody(agent, place);
    trip.x = agent.x;
    trip.y = agent.y;
    trip.isAsked = false;
  }
}
