// Who is ahead of a vehicle and who is behind it, by lane.
import { laneInLine } from "./driving/lane-choice.js";
import type { Road } from "./driving/road.js";

/** In metres. */
const SIGHT = 200;

/** A vehicle, and the metres between it and the one who asks. A rear that is still in another street does not count. */
export type Found = [vehicle: number, gap: number] | undefined;

/** Of the other vehicles whose bodies are in a lane, the last whose front is beyond an offset, or the first that is not. */
function nextIn(road: Road, v: number, lane: number, offset: number, side: "ahead" | "behind"): number {
  const { claims } = road;
  const isAhead = side === "ahead";
  for (let claim = (isAhead ? road.tail : road.head)[lane]; claim >= 0; claim = claims[side][claim]) {
    const front = road.offsetOf(claim);
    if (claims.vehicle[claim] !== v && front >= 0 && front > offset === isAhead) return claim;
  }
  return -1;
}

export function vehicleAhead(road: Road, v: number, lane: number): Found {
  const { vehicles, claims, streets } = road;
  const { route } = road.trips[v]!;
  let claim = vehicles.here[v];
  let offset = road.offsetOf(claim);
  const isOwn = lane === claims.lane[claim];
  const firstLeg = claims.leg[claim];
  for (let leg = firstLeg; offset > -SIGHT;) {
    const found = nextIn(road, v, lane, offset, "ahead");
    if (found >= 0) {
      const rear = leg === firstLeg ? road.rearOf(found) : Math.max(0, road.rearOf(found));
      return within([claims.vehicle[found], rear - offset]);
    }
    offset -= streets.links.length[route[leg]];
    if (++leg >= route.length) break;
    if (claim >= 0) claim = claims.next[claim];
    lane = isOwn && claim >= 0 ? claims.lane[claim] : laneInLine(streets, lane, route[leg]);
  }
  return undefined;
}

export function vehicleBehind(road: Road, v: number, lane: number): Found {
  const { vehicles, claims, streets } = road;
  const { links } = streets;
  let best: Found;
  const { route } = road.trips[v]!;
  const here = vehicles.here[v];
  const isOwn = lane === claims.lane[here];
  const held = new Set<number>();
  for (let claim = here; claim >= 0; claim = claims.previous[claim]) held.add(claims.lane[claim]);
  /**
   * `path` are the links from this lane's to the asker's, `offset` is the asker's from this lane's start, and `length`
   * is how much of its body lies along that path. `into` is the lane after this one.
   */
  const search = (lane: number, path: readonly number[], offset: number, length: number, into = -1): void => {
    for (let claim = nextIn(road, v, lane, offset, "behind"); claim >= 0; claim = claims.behind[claim]) {
      const u = claims.vehicle[claim];
      const distance = offset - road.offsetOf(claim);
      if (distance > offset) break;
      const follows =
        path.every((link, i) => road.trips[u]!.route[claims.leg[claim] + i] === link) &&
        (into < 0 || claims.next[claim] < 0 || claims.lane[claims.next[claim]] === into);
      if (u === v || !(follows || (isOwn && held.has(lane)))) continue;
      if (!best || distance - length < best[1]) best = [u, distance - length];
      return;
    }
    if (offset > SIGHT) return;
    for (const link of links.incoming[links.from[path[0]]]) {
      if (path.includes(link) || (path.slice(0, 2).includes(links.reverseOf(link)) && path.length > 1)) continue;
      for (let before = links.firstLane[link]; before < links.firstLane[link + 1]; before++) {
        if (laneInLine(streets, before, path[0]) !== lane) continue;
        const cameBy = isOwn ? held.has(before) : route[claims.leg[here] - path.length] === link;
        search(before, [link, ...path], offset + links.length[link], cameBy ? length : Math.min(length, offset), lane);
      }
    }
  };
  search(lane, [links.linkOfLane[lane]], road.offsetOf(here), lengthOnRoad(road, v));
  return within(best);
}

/** The rear of one that has just set out in a junction is still at the kerb. */
function lengthOnRoad(road: Road, v: number): number {
  const { vehicles, claims } = road;
  const first = vehicles.first[v];
  return Math.min(vehicles.length[v], claims.lane[first] < 0 ? road.offsetOf(claims.next[first]) : Infinity);
}

function within(found: Found): Found {
  return found && found[1] <= SIGHT ? found : undefined;
}
