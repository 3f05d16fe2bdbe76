// All trips that are under way, and the steps of time that carry them on.
import type { Edge, StreetPoint } from "biotope";
import { Counts } from "./counts.js";
import { Entering } from "./driving/entering.js";
import { chooseSpeeds, move } from "./driving/following.js";
import { gridlocked } from "./driving/gridlock.js";
import { LaneChanges } from "./driving/lane-changes.js";
import { LettingIn } from "./driving/letting-in.js";
import { renumber } from "./driving/renumber.js";
import { RightOfWay } from "./driving/right-of-way.js";
import { Road } from "./driving/road.js";
import { obstacleOf, waitedTooLong } from "./obstacles.js";
import type { Settings } from "./options.js";
import { Planner } from "./routes/planner.js";
import type { Controller } from "./streets/signals.js";
import type { Streets } from "./streets/streets.js";
import type { Trip } from "./trip.js";

/** In seconds: how often all vehicles are looked over, and how often one that goes by the traffic thinks again. */
const [REVIEW, RETHINK] = [5, 120];
/** The seconds for which a vehicle that has ended a gridlock stays off the road. */
const PULLED_OVER = 60;

export interface FleetState {
  readonly own: object;
  readonly road: ReturnType<Road["save"]>;
  readonly counts: object;
  readonly asking: number[];
  readonly least: Float64Array;
  readonly rules: object;
  readonly signals: Controller[];
}

export class Fleet {
  readonly road: Road;
  readonly counts: Counts;
  readonly way: RightOfWay;
  /** Off the road, in the order that they asked. Cancelled ones are dropped at the next tick's end. */
  waiting: Trip[] = [];
  /** Those that have arrived in this tick. */
  readonly arrivals: Trip[] = [];
  gridlocks = 0;
  private readonly planner: Planner;
  private readonly entering: Entering;
  private readonly lettingIn: LettingIn;
  private readonly laneChanges: LaneChanges;
  private steps = 0;
  private reviewed: number;
  /** When a vehicle last moved or got onto the road. */
  private stirred: number;
  /** Of the network, when its limits and closures were last read. */
  private revision = -1;

  constructor(
    readonly streets: Streets,
    private readonly settings: Settings,
    public now: number,
  ) {
    this.road = new Road(streets);
    this.counts = new Counts(streets, settings.period, now - (now % settings.period));
    this.way = new RightOfWay(this.road, settings.patience);
    this.entering = new Entering(this.road, this.way);
    this.lettingIn = new LettingIn(this.road, settings.patience);
    this.laneChanges = new LaneChanges(this.road);
    this.planner = new Planner(this.road, this.counts);
    this.reviewed = this.stirred = now;
  }

  save(): FleetState {
    const { road, counts, way, planner, gridlocks, steps, reviewed, stirred } = this;
    const { rules, signals } = this.streets;
    return {
      own: { gridlocks, steps, reviewed, stirred },
      road: road.save(),
      counts: counts.save(),
      asking: way.asking,
      least: planner.router.least,
      rules: { closed: rules.closed, rank: rules.rank, sign: rules.sign },
      signals: signals.controllers,
    };
  }

  restore(state: FleetState): void {
    Object.assign(this, state.own);
    Object.assign(this.streets.rules, state.rules);
    this.road.restore(state.road);
    this.counts.restore(state.counts);
    this.way.asking = state.asking;
    this.planner.router.least = state.least;
    this.streets.signals.restore(state.signals);
  }

  /** Takes in what has happened to the edges. */
  sync(): void {
    const { links, rules } = this.streets;
    if (links.network.revision === this.revision) return;
    links.checkUnchanged();
    this.revision = links.network.revision;
    const hasClosedOrOpened = rules.refresh();
    this.planner.router.refresh();
    if (!hasClosedOrOpened) return;
    for (const trip of [...this.road.trips, ...this.waiting]) {
      if (!trip || !(trip.isBarred || this.planner.meetsClosure(trip))) continue;
      if (trip.vehicle >= 0) this.planner.reroute(trip, true);
      else this.planner.setOut(trip);
    }
  }

  begin(trip: Trip, given: readonly Edge[] | undefined): void {
    this.planner.setOut(trip, given);
    this.waiting.push(trip);
  }

  /** For a vehicle on the road whose goal has changed. */
  redirect(trip: Trip, goal: StreetPoint, given: readonly Edge[] | undefined): void {
    const before = { goal: trip.goal, isGiven: trip.isGiven };
    try {
      Object.assign(trip, { goal, isGiven: given !== undefined });
      trip.isStale = !this.planner.reroute(trip, true, given);
    } catch (error) {
      Object.assign(trip, before);
      throw error;
    }
  }

  configure(trip: Trip): void {
    this.entering.configure(trip);
  }

  /** Where the front of a vehicle is. */
  pointOf(v: number): StreetPoint {
    const { vehicles } = this.road;
    return this.streets.links.pointOn(vehicles.segment[v], this.road.offsetOf(vehicles.here[v]));
  }

  metresOf({ metres, vehicle }: Trip): number {
    return vehicle < 0 ? metres : metres + this.road.vehicles.odometer[vehicle];
  }

  takeOff(trip: Trip): void {
    trip.metres = this.metresOf(trip);
    this.road.remove(trip.vehicle);
  }

  advance(seconds: number): void {
    const { road, way, counts, streets } = this;
    const steps = Math.ceil(seconds / this.settings.step - 1e-9);
    const [begun, step] = [this.now, seconds / steps];
    const arrive = (v: number): void => this.arrive(road.trips[v]!, this.now + step);
    for (let i = 1; i <= steps; i++) {
      if (road.size === 0 && this.waiting.length === 0) i = steps;
      this.admit();
      way.step(step);
      // Changes to either side take turns, so that two never make for one gap.
      this.laneChanges.step(this.steps++ % 2 === 0 ? 1 : -1, this.now);
      chooseSpeeds(road, step);
      move(road, way, counts, step, arrive);
      this.lettingIn.release();
      this.now = i === steps ? begun + seconds : begun + i * step;
      counts.advance(this.now);
      streets.signals.advance(this.now);
      way.stopAtLights();
      if (this.now - this.reviewed >= REVIEW) this.review();
    }
  }

  private admit(): void {
    const { waiting, now } = this;
    let kept = 0;
    this.entering.beginStep();
    for (const trip of waiting) {
      const isNext =
        trip.ready <= now && !trip.isBarred && trip.driver.maxSpeed !== 0 && !this.entering.isQueueing(trip);
      if (!isNext) trip.planned = now;
      const tries = isNext && !this.lettingIn.wouldTakeGap(trip);
      if (tries) this.lettingIn.holdFor(trip, now);
      if (!tries || !this.entering.enter(trip, now)) {
        waiting[kept++] = trip;
        continue;
      }
      trip.metres -= trip.from;
      trip.planned = this.stirred = now;
      if (trip.entered < 0) trip.entered = now;
      const segment = this.road.vehicles.segment[trip.vehicle];
      if (segment !== trip.pulledOver) this.counts.entered[segment]++;
    }
    waiting.length = kept;
  }

  private arrive(trip: Trip, time: number): void {
    if (trip.isStale) return this.pullOver(trip, 0, false);
    this.takeOff(trip);
    trip.arrived = time;
    this.arrivals.push(trip);
  }

  /** It leaves the road where it is, and sets out from there anew. */
  private pullOver(trip: Trip, seconds: number, avoidsJams: boolean): void {
    trip.start = this.pointOf(trip.vehicle);
    const { vehicles, claims } = this.road;
    const here = vehicles.here[trip.vehicle];
    [trip.route, trip.from] = [trip.route.slice(claims.leg[here]), this.road.offsetOf(here)];
    trip.pulledOver = vehicles.segment[trip.vehicle];
    trip.planned = this.now;
    trip.ready = this.now + seconds;
    if (trip.isStale) trip.isGiven = trip.isStale = false;
    this.takeOff(trip);
    this.planner.setOut(trip, undefined, avoidsJams || undefined);
    this.waiting.push(trip);
  }

  private review(): void {
    const { road, planner, now } = this;
    const { vehicles } = road;
    this.reviewed = now;
    for (const v of gridlocked(road)) {
      this.gridlocks++;
      this.pullOver(road.trips[v]!, PULLED_OVER, true);
    }
    for (const trip of road.trips) {
      if (!trip) continue;
      const v = trip.vehicle;
      if (vehicles.stood[v] < REVIEW) this.stirred = now;
      else if (trip.mayTurn && vehicles.barrier[v] < Infinity && this.turnsRound(trip)) continue;
      this.checkWait(trip);
      if (trip.driver.by !== "traffic" || now - trip.planned < RETHINK) continue;
      trip.planned = now;
      planner.reroute(trip, false);
    }
    for (const trip of this.waiting) this.checkWait(trip);
    renumber(road, this.way.asking);
  }

  private turnsRound(trip: Trip): boolean {
    trip.mayTurn = false;
    trip.start = this.pointOf(trip.vehicle);
    if (!this.planner.hasOpenWay(trip)) return false;
    this.pullOver(trip, 0, false);
    return true;
  }

  private checkWait(trip: Trip): void {
    const { longestWait } = this.settings;
    const obstacle = obstacleOf(this.road, trip, this.now - Math.max(this.stirred, trip.ready) > REVIEW);
    if (obstacle === undefined) trip.unbarred = this.now;
    else if (this.now - trip.unbarred > longestWait) throw waitedTooLong(trip, obstacle, longestWait);
  }
}
