// Geometries, indexed. Queries answer with their numbers: those in the list that was given, or those given to `set`.
import FlatQueue from "flatqueue";
import type { Geometry } from "geojson";
import { LargeMap } from "../../util/maps.js";
import { tieRankAt } from "../../random/ties.js";
import { type Boxed, BoxIndex } from "./box-index.js";
import { type Metric, RIM, straightDistance } from "../crs/metric.js";
import { boxOf, partsOf, type Path } from "./parts.js";
import { type Box, emptyBox, type Position, stretch } from "../place.js";
import { cutsOf, eachCut, SegmentDistance } from "./segment-distance.js";

/** Lines are indexed in pieces of this many segments, so a query reads only the part of a long one that is near. */
const PIECE = 8;
/** A box that is likely to hold no more pieces than this is searched whole. */
const FEW_PIECES = 128;
const [OUTSIDE, INSIDE, ON_BORDER] = [0, 1, 2];

interface Polygon extends Boxed {
  readonly shape: number;
  readonly number: number;
}

interface Piece extends Boxed {
  readonly shape: number;
  readonly polygon: Polygon | undefined;
  readonly path: Path;
  readonly first: number;
  readonly last: number;
  /** Another piece of the same shape. */
  readonly next: Piece | undefined;
}

export interface Nearest {
  shape: number;
  position: Position;
  distance: number;
  rival: number;
}

type Within = Pick<Nearest, "distance">;

export class ShapeIndex {
  /** Holds every geometry. It does not shrink when one goes. */
  readonly box: Box = emptyBox();
  private readonly byShape = new LargeMap<number, Piece>();
  private readonly pieces = new BoxIndex<Piece>();
  private readonly polygons = new BoxIndex<Polygon>();
  private polygonsMade = 0;

  constructor(geometries: readonly (Geometry | null)[] = []) {
    geometries.forEach((geometry, shape) => this.set(shape, geometry));
  }

  /** How many geometries have a point at all. */
  get count(): number {
    return this.byShape.size;
  }

  get hasPolygons(): boolean {
    return this.polygons.size > 0;
  }

  /** Adds or replaces a geometry, or with null removes it. */
  set(shape: number, geometry: Geometry | null): void {
    for (let piece = this.byShape.get(shape); piece; piece = piece.next) {
      this.pieces.remove(piece);
      if (piece.polygon?.removed === false) this.polygons.remove(piece.polygon);
    }
    let next: Piece | undefined;
    const addPath = (path: Path, polygon?: Polygon): void => {
      for (let first = 0; first === 0 || first < path.length - 1; first += PIECE) {
        const [box, last] = [emptyBox(), Math.min(first + PIECE, path.length - 1)];
        for (let i = first; i <= last; i++) stretch(box, path[i][0], path[i][1]);
        stretch(this.box, box[0], box[1]);
        stretch(this.box, box[2], box[3]);
        this.pieces.add((next = { box, removed: false, shape, polygon, path, first, last, next }));
      }
    };
    const { points, lines, polygons } = partsOf(geometry);
    for (const point of points) addPath([point]);
    for (const line of lines) addPath(line);
    for (const rings of polygons) {
      const polygon = { box: boxOf(rings), removed: false, shape, number: this.polygonsMade++ };
      this.polygons.add(polygon);
      for (const ring of rings) addPath(ring, polygon);
    }
    if (next) this.byShape.set(shape, next);
    else this.byShape.delete(shape);
  }

  /** Visits the segments of the pieces that touch a box. A point is a segment of no length; `polygon` may be -1. */
  eachSegment(box: Box, visit: (from: number[], to: number[], shape: number, polygon: number) => void): void {
    for (const { path, first, last, shape, polygon } of this.pieces.search(box))
      for (let i = first; i === first || i < last; i++)
        visit(path[i], path[Math.min(i + 1, last)], shape, polygon?.number ?? -1);
  }

  /** At least the geometries that touch a box. */
  around(box: Box): Set<number> {
    const shapes = new Set<number>();
    for (const { shape } of this.pieces.search(box)) shapes.add(shape);
    for (const { shape } of this.polygons.search(box)) shapes.add(shape);
    return shapes;
  }

  /** The geometries with a polygon around the point, in order. A point on a border is inside. */
  containing(x: number, y: number): number[] {
    const around = this.polygons.search([x, y, x, y]);
    if (around.length === 0) return [];
    // One ray to the east serves them all, however many overlap.
    const east = around.reduce((most, { box }) => Math.max(most, box[2]), x);
    const places = new Map(around.map(({ number }) => [number, OUTSIDE]));
    this.eachSegment([x, y, east, y], (from, to, _, polygon) => {
      const place = places.get(polygon);
      if (place === undefined || place === ON_BORDER) return;
      const [x0, y0, x1, y1] = [from[0], from[1], to[0], to[1]];
      const side = (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0);
      if (side === 0 && (x - x0) * (x - x1) <= 0 && (y - y0) * (y - y1) <= 0) places.set(polygon, ON_BORDER);
      else if (y0 > y !== y1 > y && side > 0 === y1 > y0) places.set(polygon, place === INSIDE ? OUTSIDE : INSIDE);
    });
    return distinct(around.filter(({ number }) => places.get(number) !== OUTSIDE).map(({ shape }) => shape));
  }

  /** The nearest point of each geometry, for at least those within `radius`. */
  near(x: number, y: number, radius: number, metric: Metric, tieSeed: number): Map<number, Nearest> {
    const found = new Map<number, Nearest>();
    const ruler = new SegmentDistance(metric).standAt(x, y);
    for (const shape of this.holding(x, y, metric))
      found.set(shape, { shape, position: [x, y], distance: 0, rival: Infinity });
    this.eachPieceNear(x, y, metric, { distance: radius }, (piece) => {
      if (!found.has(piece.shape))
        found.set(piece.shape, { shape: piece.shape, position: [x, y], distance: Infinity, rival: Infinity });
      improve(found.get(piece.shape)!, piece, ruler, tieSeed);
    });
    return found;
  }

  /** `rival` is the distance of the next nearest geometry, at least where that is as near. */
  nearest(x: number, y: number, metric: Metric, tieSeed: number): Nearest | undefined {
    const [inside, alsoInside] = this.holding(x, y, metric);
    const distance = inside === undefined ? Infinity : 0;
    const best = {
      shape: inside ?? -1,
      position: [x, y] as Position,
      distance,
      rival: alsoInside === undefined ? Infinity : 0,
    };
    const ruler = new SegmentDistance(metric).standAt(x, y);
    if (inside === undefined) {
      // The index compares coordinates, not metres, so its answer only bounds the search.
      const guess = this.pieces.nearest(x, y);
      if (!guess) return undefined;
      improve(best, guess, ruler, tieSeed);
    }
    this.eachPieceNear(x, y, metric, best, (piece) => improve(best, piece, ruler, tieSeed));
    return best;
  }

  /** About how far apart the geometries would be, were they spread evenly. */
  spacing(metric: Metric): number {
    const [west, south, east, north] = this.box;
    return straightDistance(metric, west, south, (west + east) / 2, (south + north) / 2) / Math.sqrt(this.count);
  }

  /** `containing`, for the point and its repeats on a globe or a wrapped space. */
  holding(x: number, y: number, { periodX, periodY }: Metric): number[] {
    const shapes: number[] = [];
    if (!this.hasPolygons) return shapes;
    for (const u of images(x, 0, periodX, this.box[0], this.box[2]))
      for (const v of images(y, 0, periodY, this.box[1], this.box[3]))
        for (const shape of this.containing(u, v)) shapes.push(shape);
    return distinct(shapes);
  }

  /** Visits at least the pieces within a distance, which may shrink meanwhile. */
  private eachPieceNear(x: number, y: number, metric: Metric, within: Within, visit: (piece: Piece) => void): void {
    const reach = metric.reach(x, y, within.distance);
    for (const u of images(x, reach[0], metric.periodX, this.box[0], this.box[2]))
      for (const v of images(y, reach[1], metric.periodY, this.box[1], this.box[3]))
        this.eachPieceRound(u, v, reach, metric, within, visit);
  }

  /**
   * Covers the part of the layer that is in a circle with boxes, nearest first; the radius may shrink meanwhile. The one
   * box around a circle that only grazes the layer could hold all of it.
   */
  private eachPieceRound(
    x: number,
    y: number,
    reach: Position,
    metric: Metric,
    within: Within,
    visit: (piece: Piece) => void,
  ): void {
    const east = reach[0];
    const north = reach[1];
    const whole = this.box;
    const around: Box = [
      Math.max(x - east, whole[0]),
      Math.max(y - north, whole[1]),
      Math.min(x + east, whole[2]),
      Math.min(y + north, whole[3]),
    ];
    if (!(around[0] <= around[2] && around[1] <= around[3])) return;
    if (!this.isFull(around) || within.distance === Infinity) return this.pieces.search(around).forEach(visit);

    const queue = new FlatQueue<Box>();
    for (queue.push(around, 0); queue.length > 0 && queue.peekValue()! <= within.distance * RIM;) {
      const box = queue.pop()!;
      if (!this.isFull(box)) this.pieces.search(box).forEach(visit);
      else for (const quarter of quarters(box)) queue.push(quarter, leastDistance(x, y, quarter, metric));
    }
  }

  private isFull(box: Box): boolean {
    return areaOf(box) * this.pieces.size > FEW_PIECES * areaOf(this.box);
  }
}

/** In order. */
function distinct(numbers: number[]): number[] {
  return numbers.length < 2 ? numbers : [...new Set(numbers)].sort((a, b) => a - b);
}

function areaOf(box: Box): number {
  return (box[2] - box[0]) * (box[3] - box[1]);
}

function quarters([west, south, east, north]: Box): Box[] {
  const [x, y] = [(west + east) / 2, (south + north) / 2];
  return [
    [west, south, x, y],
    [x, south, east, y],
    [west, y, x, north],
    [x, y, east, north],
  ];
}

/** No point of the box is nearer than this, with room for the error of a ground distance. */
function leastDistance(x: number, y: number, [west, south, east, north]: Box, metric: Metric): number {
  const [u, v] = [(west + east) / 2, (south + north) / 2];
  const toCorner = Math.max(straightDistance(metric, u, v, west, south), straightDistance(metric, u, v, west, north));
  return 0.998 * straightDistance(metric, x, y, u, v) - 1.1 * toCorner;
}

/** The coordinate, and its repeats one period away where they reach into low..high. */
function images(value: number, reach: number, period: number, low: number, high: number): number[] {
  if (period === Infinity) return [value];
  reach = Math.min(reach, period / 2);
  const middle = value + period * Math.round(((low + high) / 2 - value) / period);
  if (middle - period + reach < low && middle + period - reach > high) return [middle];
  return [middle, middle - period, middle + period].filter((image) => image + reach >= low && image - reach <= high);
}

function improve(
  best: Nearest,
  { path, first, last, shape, box }: Piece,
  ruler: SegmentDistance,
  tieSeed: number,
): void {
  if (first === last) return offer(best, shape, ruler, ruler.to(box[0], box[1], box[0], box[1]), tieSeed);
  for (let i = first; i < last; i++)
    eachCut(path[i], path[i + 1], cutsOf(path[i], path[i + 1], ruler.metric), (x0, y0, x1, y1) =>
      offer(best, shape, ruler, ruler.to(x0, y0, x1, y1), tieSeed),
    );
}

/** Points that are as near go by their ranks, so that the answer does not depend on the state of the index. */
function offer(best: Nearest, shape: number, { x, y }: SegmentDistance, distance: number, tieSeed: number): void {
  if (shape !== best.shape) best.rival = Math.min(best.rival, Math.max(distance, best.distance));
  if (distance > best.distance) return;
  if (distance === best.distance && tieRankAt(tieSeed, x, y) >= tieRankAt(tieSeed, ...best.position)) return;
  best.shape = shape;
  best.distance = distance;
  best.position = [x, y];
}
