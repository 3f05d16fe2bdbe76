// Puts a vehicle on the road once there is a gap for it.
import type { Trip } from "../trip.js";
import type { RightOfWay } from "./right-of-way.js";
import type { Road } from "./road.js";

/** A vehicle pulls out at the speed of one that is within so many seconds ahead, and otherwise from rest. */
const IN_THE_FLOW = 5;

export class Entering {
  /** By lane: where the last search ended, since those who set out together come in order of place. */
  private readonly hint: Int32Array;

  /** By link: the offset of the last that found no gap in this step, so that those who queue there need not try. */
  private readonly refused = new Map<number, number>();

  constructor(
    private readonly road: Road,
    private readonly way: RightOfWay,
  ) {
    this.hint = new Int32Array(road.head.length).fill(-1);
  }

  beginStep(): void {
    if (this.refused.size > 0) this.refused.clear();
  }

  /** Whether one that waits at the same place has found no gap in this step. */
  isQueueing({ route, from }: Trip): boolean {
    return this.refused.get(route[0]) === from;
  }

  /** Tries each lane, from the kerb. */
  enter(trip: Trip, now: number): boolean {
    const { firstLane } = this.road.streets.links;
    const link = trip.route[0];
    for (let lane = firstLane[link]; lane < firstLane[link + 1]; lane++)
      if (this.enterLane(trip, lane, now)) return true;
    this.refused.set(link, trip.from);
    return false;
  }

  /** Copies what may change on the road. A vehicle keeps its length until it has left. */
  configure({ vehicle: v, driver }: Trip): void {
    const { vehicles } = this.road;
    vehicles.maxSpeed[v] = driver.maxSpeed / 3.6;
    vehicles.acceleration[v] = driver.acceleration;
    vehicles.deceleration[v] = driver.deceleration;
    vehicles.timeGap[v] = driver.timeGap;
    vehicles.minGap[v] = driver.minGap;
    vehicles.politeness[v] = driver.politeness;
    vehicles.threshold[v] = driver.threshold;
    vehicles.safeDeceleration[v] = driver.safeDeceleration;
    vehicles.kerbBias[v] = driver.kerbBias;
  }

  private enterLane(trip: Trip, lane: number, now: number): boolean {
    const { road } = this;
    const { vehicles, claims } = road;
    const { links, junctions, rules } = road.streets;
    const { route, from: offset, driver } = trip;
    const link = route[0];
    const ahead = this.claimAhead(lane, offset);
    const behind = ahead < 0 ? road.head[lane] : claims.behind[ahead];
    const segment = links.segmentAt(link, offset);
    const toLine = junctions.line[link] - offset;
    const staysHere = route.length === 1 && trip.to <= junctions.line[link];

    let speed = 0;
    if (ahead >= 0) {
      const gap = road.rearOf(ahead) - offset - driver.minGap;
      speed = Math.min(vehicles.speed[claims.vehicle[ahead]], rules.desired(segment, driver.maxSpeed / 3.6));
      if (!staysHere) speed = Math.min(speed, Math.sqrt(2 * driver.deceleration * Math.max(0, toLine)));
      if (gap < speed * driver.timeGap) return false;
      if (gap > speed * Math.max(IN_THE_FLOW, 2 * driver.timeGap)) speed = 0;
    }
    if (behind >= 0) {
      const u = claims.vehicle[behind];
      const gap = offset - driver.length - road.offsetOf(behind);
      if (claims.next[behind] >= 0 || gap < vehicles.minGap[u]) return false;
      if (vehicles.braking(u, gap, speed) > vehicles.deceleration[u]) return false;
    }
    const isInJunction = offset - driver.length < junctions.mouth[link];
    if (isInJunction && !this.isClearBehind(trip, lane, behind)) return false;
    const room = Math.ceil(100 * (driver.length + driver.minGap));
    const mustGoOn = !staysHere && (toLine < 0 || !road.hasRoom(lane, room));
    if (mustGoOn && road.firstWaiting(lane) !== behind) return false;

    const v = (trip.vehicle = vehicles.take());
    road.trips[v] = trip;
    this.configure(trip);
    vehicles.length[v] = driver.length;
    vehicles.room[v] = room;
    vehicles.odometer[v] = offset;
    vehicles.speed[v] = speed;
    vehicles.segment[v] = segment;
    vehicles.stood[v] = 0;
    vehicles.changed[v] = now;
    road.place(v, isInJunction ? -1 : lane, ahead);
    if (isInJunction) road.extend(v, lane);
    this.hint[lane] = vehicles.here[v] = vehicles.last[v];
    road.lookAhead(v);
    if (!mustGoOn || (this.way.ask(v, true) && this.isClearAhead(v))) return true;
    road.remove(v);
    return false;
  }

  /** The last claim whose front is at or beyond an offset, or -1. */
  private claimAhead(lane: number, offset: number): number {
    const { road } = this;
    const { claims } = road;
    let claim = this.hint[lane];
    if (claim < 0 || claims.lane[claim] !== lane) claim = road.tail[lane];
    while (claim >= 0 && road.offsetOf(claim) < offset) claim = claims.ahead[claim];
    while (claim >= 0 && claims.behind[claim] >= 0 && road.offsetOf(claims.behind[claim]) >= offset)
      claim = claims.behind[claim];
    return (this.hint[lane] = claim);
  }

  /** For a vehicle whose rear would be in the junction behind: nobody else is crossing that, or stands too near. */
  private isClearBehind({ route, from, driver }: Trip, lane: number, behind: number): boolean {
    const { road } = this;
    const { claims, vehicles } = road;
    const { links, junctions } = road.streets;
    const junction = links.from[route[0]];
    if (behind >= 0) return false;
    for (let claim = road.latest[junction]; claim >= 0; claim = claims.earlier[claim])
      if (claims.lane[claim] !== lane) return false;
    const incoming = links.incoming[junction];
    for (let i = 0; i < incoming.length; i++)
      for (let other = links.firstLane[incoming[i]]; other < links.firstLane[incoming[i] + 1]; other++) {
        const claim = road.firstWaiting(other);
        if (claim < 0) continue;
        const isInLine =
          vehicles.nextLink[claims.vehicle[claim]] === route[0] ||
          (junctions.arms[junction] < 3 && links.reverseOf(route[0]) !== incoming[i]);
        if (isInLine && links.length[incoming[i]] - road.offsetOf(claim) + from < driver.length + driver.minGap)
          return false;
      }
    return true;
  }

  /** For a vehicle that is already past a stop line: only those ahead of it in its lane are in that junction. */
  private isClearAhead(v: number): boolean {
    const { road } = this;
    const { claims, vehicles } = road;
    for (let claim = claims.next[vehicles.here[v]]; claim >= 0; claim = claims.next[claim]) {
      if (claims.line[claim] >= vehicles.odometer[v]) break;
      if (claims.ahead[claim] >= 0 && road.rearOf(claims.ahead[claim]) <= road.offsetOf(claim)) return false;
      for (let other = claims.earlier[claim]; other >= 0; other = claims.earlier[other])
        if (claims.vehicle[other] !== v && claims.fromPort[other] !== claims.fromPort[claim]) return false;
    }
    return true;
  }
}
