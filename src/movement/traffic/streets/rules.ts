// What holds on the links now: limits, closed edges, and which street has priority.
import type { Edge } from "biotope";
import { mustBe } from "../../checks.js";
import { type Links, NO_SIGN } from "./links.js";

/** In m/s, for a street with no limit and a vehicle with no `maxSpeed`. */
const USUAL_SPEED = 50 / 3.6;

const CLASSES = "service living_street residential unclassified tertiary secondary primary trunk motorway".split(" ");

/** By class, and a slip road below its road. Streets of no class go by their limits. */
function usualPriority({ roadClass, speed }: Edge): number {
  if (roadClass === undefined) return Math.min(speed, 999);
  const rank = CLASSES.indexOf(roadClass.replace(/_link$/, ""));
  return 1000 * (rank + (roadClass.endsWith("_link") ? 1.5 : 2));
}

/** All of it follows from the edges, so none of it is saved. */
export class Rules {
  // By segment.
  /** In m/s. */
  readonly limit: Float64Array;
  readonly closed: Uint8Array;
  // By link.
  readonly hasClosed: Uint8Array;
  /** Its segments have different limits. */
  readonly isUneven: Uint8Array;
  /** In seconds, at the limits. */
  readonly freeTime: Float64Array;
  /** At its end, a link gives way to those of a higher rank. */
  readonly rank: Float64Array;
  readonly sign: Uint8Array;
  /** It joins a road by a lane alongside, where vehicles merge in turn. */
  readonly isRamp: Uint8Array;
  /** On a roundabout, the link that leads on round it. Otherwise -1. */
  readonly nextRound: Int32Array;

  constructor(
    private readonly links: Links,
    priority: (edge: Edge) => number = usualPriority,
  ) {
    const { count } = links;
    this.limit = new Float64Array(links.arc.length);
    this.closed = new Uint8Array(links.arc.length);
    [this.hasClosed, this.isUneven] = [new Uint8Array(count), new Uint8Array(count)];
    [this.freeTime, this.rank] = [new Float64Array(count), new Float64Array(count)];
    this.sign = links.sign.slice();
    this.isRamp = new Uint8Array(count);
    const isRound = (link: number): boolean => links.edgeOf(links.firstSegment[link]).roundabout;
    this.nextRound = links.to.map((junction, link) =>
      isRound(link) ? (links.outgoing(junction).find((it) => isRound(it) && it !== links.reverseOf(link)) ?? -1) : -1,
    );
    this.refresh();
    links.incoming.forEach((incoming, junction) => this.rankAt(junction, incoming, priority));
  }

  private rankAt(junction: number, incoming: readonly number[], priority: (edge: Edge) => number): void {
    const { links, rank, sign } = this;
    const edges = incoming.map((link) => links.edgeOf(links.lastSegmentOf(link)));
    const priorities = edges.map((edge) => priority(edge));
    const odd = priorities.findIndex((it) => typeof it !== "number" || Number.isNaN(it));
    if (odd >= 0) throw mustBe("What `priority` gives an edge", "a number", priorities[odd]);
    // A sign on the junction itself is for the lesser streets, or for all if they are alike.
    const shared = links.signAt(links.cells[junction]);
    const [lowest, highest] = [Math.min(...priorities), Math.max(...priorities)];
    incoming.forEach((link, i) => {
      if (priorities[i] < highest || lowest === highest) sign[link] ||= shared;
      rank[link] = sign[link] !== NO_SIGN ? -Infinity : edges[i].roundabout ? Infinity : priorities[i];
      this.isRamp[link] = +(sign[link] === NO_SIGN && /^(motorway|trunk)_link$/.test(edges[i].roadClass ?? ""));
    });
  }

  /** Reads the limits and closures again, and tells whether an edge has closed or opened. */
  refresh(): boolean {
    const { links, limit, closed } = this;
    let hasChanged = false;
    for (const column of [this.hasClosed, this.isUneven, this.freeTime]) column.fill(0);
    for (let segment = 0; segment < limit.length; segment++) {
      const { speed, open } = links.edgeOf(segment);
      const link = links.linkOf[segment];
      hasChanged ||= closed[segment] === +open;
      limit[segment] = speed / 3.6;
      this.hasClosed[link] |= closed[segment] = +!open;
      if (limit[segment] !== limit[links.firstSegment[link]]) this.isUneven[link] = 1;
      this.freeTime[link] += (links.end[segment] - links.start[segment]) / this.desired(segment, Infinity);
    }
    return hasChanged;
  }

  /** The speed that a driver wants on a segment. */
  desired(segment: number, maxSpeed: number): number {
    const speed = Math.min(this.limit[segment], maxSpeed);
    return speed === Infinity ? USUAL_SPEED : speed;
  }

  /** The seconds between two offsets of a link, at its limits or at the `pace` in seconds a metre, if that is slower. */
  timeBetween(link: number, from: number, to: number, pace: number): number {
    const { start, end, firstSegment } = this.links;
    let time = 0;
    for (let segment = firstSegment[link]; segment < firstSegment[link + 1]; segment++) {
      const metres = Math.min(to, end[segment]) - Math.max(from, start[segment]);
      if (metres > 0) time += metres * Math.max(pace, 1 / this.desired(segment, Infinity));
    }
    return time;
  }

  /**
   * The offset of the first closed edge that a vehicle would enter between two offsets, or Infinity. One that is in a
   * closed stretch may drive out of it. A vehicle that has yet to reach the link is at a negative offset.
   */
  closureOn(link: number, from: number, to: number): number {
    if (this.hasClosed[link] === 0) return Infinity;
    const { links, closed } = this;
    const last = links.lastSegmentOf(link);
    let segment = links.segmentAt(link, from);
    const isInside = from > links.start[segment] + 1e-6 || (from > 1e-6 && closed[segment - 1] === 1);
    if (isInside) while (segment <= last && closed[segment] === 1) segment++;
    for (; segment <= last && links.start[segment] < to; segment++)
      if (closed[segment] === 1) return links.start[segment];
    return Infinity;
  }
}
