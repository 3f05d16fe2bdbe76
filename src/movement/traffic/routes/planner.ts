// Gives a trip its route, off the road or on it.
import type { Edge } from "biotope";
import { showAgent, showPosition } from "../../checks.js";
import type { Counts } from "../counts.js";
import type { Road } from "../driving/road.js";
import type { LinkPoint } from "../streets/links.js";
import type { Trip } from "../trip.js";
import { wayAlong } from "./given.js";
import { Router, type Way } from "./router.js";

export class Planner {
  readonly router: Router;

  constructor(
    private readonly road: Road,
    private readonly counts: Counts,
  ) {
    this.router = new Router(road.streets);
  }

  /** From its `start`, in either direction. */
  setOut(trip: Trip, given?: readonly Edge[], byTraffic = trip.driver.by === "traffic"): void {
    const starts = this.road.streets.links.pointsAt(trip.start, "leaving");
    this.follow(trip, this.find(trip, starts, given, byTraffic, 0, trip.from));
  }

  /** From the last link that it has leave to enter. Where it is `urgent`, it first gives up what leave it can. */
  reroute(trip: Trip, urgent: boolean, given?: readonly Edge[]): boolean {
    const { road } = this;
    const { vehicles, claims } = road;
    const v = trip.vehicle;
    if (urgent) road.withdrawAhead(v);
    const last = vehicles.last[v];
    // It ends its trip in a junction that it has entered. A closure before that must still be noted, or its end is missed.
    if (claims.lane[last] < 0) {
      this.follow(trip, { links: trip.route, from: trip.from, to: trip.to });
      road.lookAhead(v);
      return false;
    }
    const start = { link: road.linkOf(last), offset: road.offsetOf(last) };
    const { links, to } = this.find(trip, [start], given, trip.driver.by === "traffic", claims.leg[last], start.offset);
    const route = [...trip.route.slice(0, claims.leg[last]), ...links];
    // Looking ahead anew would have it forget how long it has given way.
    if (!urgent && route.length === trip.route.length && route.every((link, i) => link === trip.route[i])) return true;
    this.follow(trip, { links: route, from: trip.from, to });
    road.lookAhead(v);
    return true;
  }

  /** Whether it could get there from its `start` without meeting a closed edge. */
  hasOpenWay(trip: Trip): boolean {
    const way = this.search(trip, this.road.streets.links.pointsAt(trip.start, "leaving"), false);
    return way !== undefined && !this.isClosed(way.links, 0, way.from, way.to);
  }

  meetsClosure({ route, from, to, vehicle: v }: Trip): boolean {
    const { road } = this;
    if (v < 0) return this.isClosed(route, 0, from, to);
    const here = road.vehicles.here[v];
    return this.isClosed(route, road.claims.leg[here], road.offsetOf(here), to);
  }

  private isClosed(route: readonly number[], leg: number, from: number, to: number): boolean {
    return this.closedLeg(route, leg, from, to) >= 0;
  }

  /** The first from `leg` on, or -1. */
  private closedLeg(route: readonly number[], leg: number, from: number, to: number): number {
    const { rules } = this.road.streets;
    for (let i = leg; i < route.length; i++)
      if (rules.closureOn(route[i], i === leg ? from : -1, i === route.length - 1 ? to : Infinity) < Infinity) return i;
    return -1;
  }

  /** Leaves a way before each closed stretch, and joins it again at the first open link after that. */
  private roundClosures(trip: Trip, starts: LinkPoint[], { links: own, from, to }: Way): Way {
    const { links: all, rules } = this.road.streets;
    const links: number[] = [];
    let next = 0;
    for (let shut; (shut = this.closedLeg(own, next, next === 0 ? from : -1, to)) >= 0;) {
      let open = shut + 1;
      while (open < own.length && rules.closureOn(own[open], -1, open === own.length - 1 ? to : Infinity) < Infinity)
        open++;
      const last = Math.max(0, shut - 1);
      const goals = open < own.length ? [{ link: own[open], offset: 0 }] : all.pointsAt(trip.goal, "coming");
      const wayFrom = (points: LinkPoint[]): Way =>
        this.router.find(points, goals, trip.driver.maxSpeed / 3.6, undefined)!;
      let detour = shut > 0 ? wayFrom([{ link: own[last], offset: all.length[own[last]] }]) : undefined;
      // It may have to set out in the other direction.
      if (!detour || (last === 0 && this.isClosed(detour.links, 0, detour.from, detour.to)))
        from = (detour = wayFrom(starts)).from;
      if (open === own.length) return { links: links.concat(own.slice(next, last), detour.links), from, to: detour.to };
      for (const link of own.slice(next, last).concat(detour.links.slice(0, -1))) links.push(link);
      next = open;
    }
    return { links: links.concat(own.slice(next)), from, to };
  }

  private follow(trip: Trip, { links, from, to }: Way): void {
    trip.route = links;
    trip.from = from;
    trip.to = to;
    trip.mayTurn = trip.isBarred = this.meetsClosure(trip);
  }

  private search({ goal, driver }: Trip, starts: LinkPoint[], byTraffic: boolean): Way | undefined {
    const goals = this.road.streets.links.pointsAt(goal, "coming");
    return this.router.find(starts, goals, driver.maxSpeed / 3.6, byTraffic ? this.counts.delays : undefined);
  }

  /** A route that was given earlier goes on from the offset `from` of its link number `leg`. */
  private find(
    trip: Trip,
    starts: LinkPoint[],
    given: readonly Edge[] | undefined,
    byTraffic: boolean,
    leg: number,
    from: number,
  ): Way {
    const { links } = this.road.streets;
    if (given)
      return this.roundClosures(trip, starts, wayAlong(links, given, starts, links.pointsAt(trip.goal, "coming")));
    if (trip.isGiven) return this.roundClosures(trip, starts, { links: trip.route.slice(leg), from, to: trip.to });
    const way = this.search(trip, starts, byTraffic);
    if (way) return way;
    const { agent, goal } = trip;
    throw new Error(
      `${showAgent(agent)} cannot drive from ${showPosition(agent.position)} to ${showPosition(goal.position)}: ` +
        `no street leads there, and the network has ${links.network.pieces().length} unconnected pieces, where one-way streets are heeded. ` +
        "Keep the largest with fromLines(lines, { connected: true }), or ask route() first.",
    );
  }
}
