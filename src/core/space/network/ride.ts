import { RIM, shortest, straightDistance } from "../../geo/crs/metric.js";
import type { Cell, Position } from "../../geo/place.js";
import type { NetworkSpace } from "./network.js";
import type { GraphPoint, Way } from "./router.js";

/** A way along a network, and how far someone has come. It is plain data, and nothing changes it. */
export interface Ride {
  /** Undefined while closed edges bar every way. */
  readonly way: Way | undefined;
  readonly version: number;
  /** The arc that it is on, and its share of that. */
  readonly leg: number;
  readonly share: number;
  readonly stop: GraphPoint;
  /** Where it is, while it has yet to reach the streets. */
  readonly astray: Position | undefined;
  /** Something other than a closed edge has stopped it, so it looks for a way anew. */
  readonly held: boolean;
}

export interface Pace {
  /** How far it goes in this move, where no limit slows it. */
  readonly distance: number;
  /** How far a limit of 1 km/h lets it go. */
  readonly perLimit: number;
  readonly takes: (cell: Cell) => boolean;
  /** Whether its own cost still lets it onto an arc. */
  readonly enters: (arc: number) => boolean;
}

export function hasArrived({ way, leg, astray }: Ride): boolean {
  return way !== undefined && leg === way.arcs.length && astray === undefined;
}

export function rideOn(network: NetworkSpace, ride: Ride, { distance, perLimit, takes, enters }: Pace): Ride {
  const { graph, hasStreets } = network;
  const { way } = ride;
  let { leg, share, stop } = ride;
  if (!way || distance === 0) return ride;
  // The share of this move's time that is left.
  let time = 1;
  let held = false;
  if (ride.astray) {
    const [x, y] = ride.astray;
    const { metric } = network.cellGeometry;
    const needed = straightDistance(metric, x, y, stop.x, stop.y) / distance;
    if (needed > RIM)
      return { ...ride, astray: [x + shortest(stop.x - x, metric.periodX) / needed, y + (stop.y - y) / needed] };
    time -= needed;
  }
  for (; leg < way.arcs.length; leg++, share = 0) {
    const arc = way.arcs[leg];
    if ((held = share === 0 && !enters(arc))) break;
    const end = leg === way.arcs.length - 1 ? way.leave : 1;
    const perShare = graph.length[arc >> 1] / Math.min(distance, graph.speed[arc >> 1] * perLimit);
    const fits = (end - share) * perShare <= time + 1e-9;
    let reached = fits ? end : share + Math.max(0, time) / perShare;
    // The next cell begins half-way along a street, and otherwise at its node.
    const border = hasStreets ? 0.5 : 1;
    held = share <= border && (hasStreets ? reached > border : reached === 1) && !takes(graph.target[arc]);
    if (held) reached = Math.max(share, border - 1e-9);
    // With no street to stand on, it is at the node that it left, though it has come part of the way.
    const here = network.stopOn(arc, reached);
    stop = hasStreets || here.arc < 0 ? here : { ...network.stopAt(stop.node), arc, share: reached };
    time -= (reached - share) * perShare;
    share = reached;
    if (reached < end) break;
  }
  return { way, version: ride.version, leg, share, stop, astray: undefined, held };
}
