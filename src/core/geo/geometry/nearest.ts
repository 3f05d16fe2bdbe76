// The search for the nearest items, which every `explore` shares.
import FlatQueue from "flatqueue";
import { mustBe } from "../../util/errors.js";
import { tieRank } from "../../random/ties.js";
import { RIM } from "../crs/metric.js";

type ItemTest = (item: number) => boolean;

/** What `explore` searches: the cells of a raster, the features of a layer or the agents of a group. */
export interface Search {
  /** A radius that is likely to hold the nearest item. */
  readonly firstRadius: number;
  /** No item is nearer than this. From far away, doubling only what lies beyond it keeps the rings small. */
  readonly clear?: number;
  /** How many items there are in all. */
  readonly total: number;
  readonly tieSeed: number;
  /** An item that wins every tie. */
  readonly first?: number;
  /** Leaves items out as they are offered. */
  readonly sift?: ItemTest;
  /** Offers, once each, at least the items within the ring's radius. */
  fill(ring: SearchRing): void;
}

interface Found {
  readonly item: number;
  readonly id: number;
}

/** Keeps the rims of rings off round distances, where rounding would part items that are as near. */
const OFF_ROUND = 1.0001234;

/** The items between two radii. A class, since a closure would box each distance that it is given. */
export class SearchRing {
  /** How many items lie within the outer radius. */
  inside = 0;
  readonly found = new FlatQueue<Found>();

  /** With `onlyNearest`, it need not keep what is farther than something else. */
  constructor(
    private readonly inner: number,
    readonly radius: number,
    private readonly onlyNearest: boolean,
    private readonly sift: ItemTest | undefined,
  ) {}

  /** `id` names the item alike on every worker, and after a checkpoint. */
  offer(item: number, distance: number, id: number): void {
    if (distance > this.radius) return;
    this.inside++;
    const { found } = this;
    if (!(distance > this.inner) || (this.onlyNearest && found.length > 0 && distance > found.peekValue()! * RIM))
      return;
    if (this.sift === undefined || this.sift(item)) found.push({ item, id }, distance);
  }
}

/**
 * The nearest items that pass `where`. With a limit it searches ring by ring, so its cost follows what it returns.
 * A test may draw random numbers, and an index's order differs between workers, so it sees items nearest first.
 * Distances that differ only by rounding are a tie, and are given as one.
 */
export function nearestFirst<H>(
  search: Search,
  radius: number,
  limit: number,
  where: ItemTest | undefined,
  hitOf: (item: number, distance: number) => H,
): H[] {
  if (typeof radius !== "number" || !(radius >= 0 || radius === -1))
    throw mustBe("The radius of explore", "0 or more, or -1 for none", radius);
  if (!((Number.isInteger(limit) && limit >= -1) || limit === Infinity))
    throw mustBe("The limit of explore", "a whole number, or -1 for none", limit);
  const farthest = radius === -1 ? Infinity : radius * RIM;
  const wanted = limit === -1 ? Infinity : limit;

  const { clear = 0, firstRadius, tieSeed, first } = search;
  const hits: H[] = [];
  const tied = new FlatQueue<number>();
  let inner = -1;
  // One ring that is a little too wide is quicker than two.
  let outer = wanted >= search.total || farthest <= 2 * firstRadius ? farthest : firstRadius * OFF_ROUND;
  while (hits.length < wanted && inner < farthest) {
    const ring = new SearchRing(inner, outer, where === undefined && wanted - hits.length === 1, search.sift);
    search.fill(ring);
    for (const { found } = ring; found.length > 0 && hits.length < wanted;) {
      const distance = found.peekValue()!;
      do {
        const { item, id } = found.pop()!;
        tied.push(item, item === first ? -Infinity : tieRank(tieSeed, id));
      } while (found.length > 0 && found.peekValue()! <= distance * RIM);
      while (tied.length > 0 && hits.length < wanted) {
        const item = tied.pop()!;
        if (where === undefined || where(item)) hits.push(hitOf(item, distance));
      }
    }
    if (ring.inside >= search.total) break;
    inner = outer;
    outer = Math.min(farthest, outer > clear ? 2 * outer - clear : Infinity);
  }
  return hits;
}
