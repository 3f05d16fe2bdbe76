// Holds traffic back for a vehicle that has waited long to set out, since a steady stream or a queue leaves it no gap.
import { GREEN } from "../streets/signals.js";
import type { Trip } from "../trip.js";
import type { Road } from "./road.js";

/**
 * In seconds. One who is held may be in the way itself, so all are let go for the last `FREE` of each cycle. After a
 * long cycle of waiting, those who would fill the gap have that one, since a queue may open it only car by car.
 */
const [FREE, SHORT_CYCLE, LONG_CYCLE] = [30, 60, 600];
/** In metres: a car and its gap. */
const WAITING_ROOM = 7;
/** In metres: nobody who asked later sets out within this of one for whom traffic is held. */
const KEPT_FREE = 40;
/** In metres, for the last step of braking. */
const SLACK = 0.5;

/** A hold lasts one step, so none of this is state. */
export class LettingIn {
  private readonly held: number[] = [];
  /** By link: the offsets of those for whom it is held. */
  private readonly gaps = new Map<number, number[]>();
  private readonly seen = new Set<number>();
  /** The link that the vehicle in hand would enter. */
  private link = -1;
  private holdsAll = false;

  constructor(
    private readonly road: Road,
    private readonly patience: number,
  ) {}

  /** For one that has been the first to wait at its start since `planned`. */
  holdFor({ route, from: offset, driver, planned, entered }: Trip, now: number): void {
    // One that has pulled over to end a gridlock would lock it again, and so gets only one short spell in each cycle.
    const spell = entered < 0 ? LONG_CYCLE - FREE : SHORT_CYCLE - FREE;
    if (now - planned < this.patience || now % LONG_CYCLE >= spell) return;
    const { links, junctions, signals } = this.road.streets;
    const link = (this.link = route[0]);
    this.holdsAll = now % SHORT_CYCLE < SHORT_CYCLE - FREE;
    if (!this.holdsAll && now - planned < LONG_CYCLE) return;
    this.gaps.set(link, [...(this.gaps.get(link) ?? []), offset]);
    this.seen.clear();
    this.holdBefore(link, offset - driver.length, 0);
    const needsNextJunction = junctions.line[link] < Math.max(offset, junctions.mouth[link] + WAITING_ROOM);
    if (!this.holdsAll || !needsNextJunction || signals.light[link] !== GREEN) return;
    for (const other of links.incoming[links.to[link]]) this.holdBefore(other, Infinity, 0);
  }

  wouldTakeGap({ route, from }: Trip): boolean {
    return this.gaps.get(route[0])?.some((offset) => Math.abs(offset - from) < KEPT_FREE) ?? false;
  }

  /** After the step. */
  release(): void {
    const { road, held } = this;
    if (this.gaps.size > 0) this.gaps.clear();
    for (const v of held.splice(0)) if (road.vehicles.first[v] >= 0) road.lookAhead(v);
  }

  /** On a link, or on those that lead to it, where a vehicle would else wait inside a junction. */
  private holdBefore(link: number, rear: number, linksAway: number): void {
    if (this.seen.has(link)) return;
    this.seen.add(link);
    const { links, junctions } = this.road.streets;
    const line = junctions.line[link];
    if (Math.min(line, rear - WAITING_ROOM) < junctions.mouth[link] + WAITING_ROOM)
      for (const other of links.incoming[links.from[link]])
        this.holdBefore(other, links.length[other] + rear, linksAway + 1);
    else
      for (let lane = links.firstLane[link]; lane < links.firstLane[link + 1]; lane++)
        this.hold(lane, line, rear, linksAway);
  }

  /** Stops the first in a lane that still can, before the offset of a line and well behind that of a rear. */
  private hold(lane: number, line: number, rear: number, linksAway: number): void {
    const { road } = this;
    const { vehicles, claims } = road;
    for (let claim = road.head[lane]; claim >= 0; claim = claims.behind[claim]) {
      const v = claims.vehicle[claim];
      const reading = claims.start[claim] + Math.min(line, rear - 2 * vehicles.minGap[v]) - 2 * SLACK;
      if (vehicles.finish[v] <= reading || !vehicles.canStopAt(v, reading + SLACK)) continue;
      if (!this.holdsAll && road.trips[v]!.route[claims.leg[claim] + linksAway] !== this.link) continue;
      if (claims.next[claim] >= 0) road.withdraw(claims.next[claim]);
      vehicles.barrier[v] = Math.min(vehicles.barrier[v], Math.max(reading, vehicles.odometer[v]));
      // So that a gridlock is found through it.
      const ahead = linksAway === 0 ? claims.ahead[claim] : road.tail[road.streets.links.firstLane[this.link]];
      vehicles.refusedBy[v] = ahead < 0 ? -1 : claims.vehicle[ahead];
      this.held.push(v);
      return;
    }
  }
}
