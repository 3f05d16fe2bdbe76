import { mustBe } from "../base/errors.js";
import { RIM } from "./metric.js";

/** What `explore` searches: the cells of a raster, the features of a layer or the agents of a group. */
export interface Search {
  /** A radius that is likely to hold the nearest item. */
  readonly firstRadius: number;
  /** No item is nearer than this. From far away, doubling only what lies beyond it keeps the rings small. */
  readonly clear?: number;
  /** How many items there are in all. */
  readonly total: number;
  /** Offers, once each, at least the items within the ring's radius. */
  fill(ring: Ring): void;
}

type Test = (item: number) => boolean;

interface Found {
  readonly item: number;
  readonly distance: number;
  readonly rank: number;
}

/** Up to this many are kept in order as they come, which is quicker than sorting them all. */
const FEW = 32;

/** The nearest items between two radii. A class, since a closure would box each distance that it is given. */
export class Ring {
  /** How many items lie within the outer radius. */
  inside = 0;
  private readonly found: Found[] = [];

  constructor(
    private readonly inner: number,
    readonly radius: number,
    private readonly wanted: number,
    private readonly sift: Test | undefined,
  ) {}

  /** Of two at one distance, the lower `rank` comes first. */
  offer(item: number, distance: number, rank: number): void {
    if (distance > this.radius) return;
    this.inside++;
    if (distance > this.inner && (this.sift === undefined || this.sift(item))) this.keep({ item, distance, rank });
  }

  private keep(next: Found): void {
    const { found, wanted } = this;
    let at = found.length;
    if (at >= FEW && wanted > FEW) return void found.push(next);
    for (; at > 0 && nearerFirst(found[at - 1], next) > 0; at--) if (at < wanted) found[at] = found[at - 1];
    if (at < wanted) found[at] = next;
  }

  get nearest(): Found[] {
    return this.found.length > FEW ? this.found.sort(nearerFirst) : this.found;
  }
}

function nearerFirst(a: Found, b: Found): number {
  return a.distance - b.distance || a.rank - b.rank;
}

/**
 * The nearest items that pass `where`. With a limit it searches ring by ring, so its cost follows what it returns.
 * A test may draw random numbers, and an index's order differs between workers, so it sees items nearest first. Where
 * it may see them `inAnyOrder`, only those that pass are sorted.
 */
export function nearestFirst<H>(
  search: Search,
  radius: number,
  limit: number,
  where: Test | undefined,
  inAnyOrder: boolean,
  hitOf: (item: number, distance: number) => H,
): H[] {
  if (typeof radius !== "number" || !(radius >= 0 || radius === -1))
    throw mustBe("The radius of explore", "0 or more, or -1 for none", radius);
  if (!((Number.isInteger(limit) && limit >= -1) || limit === Infinity))
    throw mustBe("The limit of explore", "a whole number, or -1 for none", limit);
  const farthest = radius === -1 ? Infinity : radius * RIM;
  const wanted = limit === -1 ? Infinity : limit;

  const { clear = 0 } = search;
  const first = inAnyOrder ? where : undefined;
  const last = inAnyOrder ? undefined : where;
  const hits: H[] = [];
  let inner = -1;
  // One ring that is a little too wide is quicker than two.
  let outer = wanted >= search.total || farthest <= 2 * search.firstRadius ? farthest : search.firstRadius;
  while (hits.length < wanted && inner < farthest) {
    const ring = new Ring(inner, outer, last === undefined ? wanted - hits.length : Infinity, first);
    search.fill(ring);
    const { nearest } = ring;
    for (let i = 0; i < nearest.length && hits.length < wanted; i++)
      if (last === undefined || last(nearest[i].item)) hits.push(hitOf(nearest[i].item, nearest[i].distance));
    if (ring.inside >= search.total) break;
    inner = outer;
    outer = Math.min(farthest, outer > clear ? 2 * outer - clear : Infinity);
  }
  return hits;
}
