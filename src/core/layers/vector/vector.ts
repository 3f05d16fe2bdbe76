import { INSPECT } from "../../host.js";
import type { Geometry } from "geojson";
import { deepCopy } from "../../util/values/copy.js";
import { giveIdentity, IDENTITY, identityOf } from "../../util/values/identity.js";
import { checkFunction, describe, mustBe, quoted } from "../../util/errors.js";
import { LargeMap } from "../../util/maps.js";
import { checkMemory, MemoryWatch, SPLIT, watchedList } from "../../util/memory.js";
import { makeReadOnly, readOnly } from "../../util/values/readonly.js";
import { checkSurplus } from "../../util/surplus.js";
import { type Crs, crsOf, positionFor } from "../../geo/crs/crs.js";
import type { CellGeometry } from "../../geo/cells/cell-geometry.js";
import { metricOf } from "../../geo/crs/ground-metric.js";
import { type Metric, RIM } from "../../geo/crs/metric.js";
import { nearestFirst, type Search } from "../../geo/geometry/nearest.js";
import { boxOf, countPositions, partsOf, pathsOf } from "../../geo/geometry/parts.js";
import { type Place, type Position, refuseTwoNumbers } from "../../geo/place.js";
import { LON_LAT, type Projection } from "../../geo/crs/projection.js";
import { copyOf, keysIn } from "../../geo/geometry/properties.js";
import { type Scatter, scatterIn } from "../../geo/geometry/random-points.js";
import { type Nearest, ShapeIndex } from "../../geo/geometry/shape-index.js";
import type { Random } from "../../random/random.js";
import { tieSeedFor, type TieSource } from "../../random/ties.js";
import { mapGeometry, POSITION_BYTES, reprojection, rewound } from "./geometry.js";
import { join, type JoinOptions, type JoinRows } from "./join.js";
import { featureFrom, type Home, homes, isPlace, type Relation, related } from "../region.js";
import { SwapList, takeOut } from "./swap-list.js";
import type { GeoFeature, Shape, Vector, VectorHit } from "./types.js";

export type { GeoFeature, Vector, VectorHit };

interface Entry<F> extends Home {
  /** Never reused. It is in the feature's identity, and is its number in the index. */
  readonly number: number;
  readonly feature: F;
  /** Its place in `raw` and `features`. */
  at: number;
  scatter: Scatter | undefined;
}

/** What a checkpoint keeps, beside `raw` and `features`. */
export interface Numbering {
  readonly numbers: readonly number[];
  readonly next: number;
}

export class VectorLayer<F> implements Vector<F> {
  readonly crs: Crs | undefined;
  readonly metric: Metric;
  tieSource: TieSource | undefined = undefined;
  private entered: Entry<F>[] | undefined = undefined;
  private raws: GeoFeature[];
  private roll: SwapList<F>;
  private next = 0;
  private index: ShapeIndex | undefined = undefined;
  private byNumber = new LargeMap<number, Entry<F>>();
  /** Made when first needed. Null stands for a value that `as` gave to several features. */
  private byFeature: LargeMap<F, Entry<F> | null> | undefined = undefined;

  constructor(
    /** The layer's name, or the file's. */
    readonly name: string,
    raw: readonly GeoFeature[],
    readonly projection: Projection | undefined,
    private readonly make: (feature: GeoFeature) => F,
    /** The model's cells, where it has a space. */
    readonly cellGeometry?: CellGeometry,
  ) {
    this.crs = crsOf(projection, cellGeometry);
    this.metric = cellGeometry?.metric ?? metricOf(projection);
    this.raws = [...raw];
    this.roll = new SwapList(this.mapped(raw, (feature) => make(feature)));
  }

  /** As `map`, but refused if the results will not fit in memory. */
  private mapped<T>(raw: readonly GeoFeature[], make: (feature: GeoFeature, at: number) => T): T[] {
    return watchedList(`The vector "${this.name}"`, raw.length, SPLIT, (at) => make(raw[at], at));
  }

  /** Made when a feature is first asked for. It is slow, and most vectors that are read are only copied or drawn. */
  private get entries(): Entry<F>[] {
    return (this.entered ??= this.mapped(this.raws, (raw, at) =>
      this.enter(raw, this.roll.items[at], this.next++, at, false),
    ));
  }

  get [IDENTITY](): string {
    return `vector ${this.name}`;
  }

  [INSPECT](): string {
    const names = quoted(keysIn(this.raws.map(({ properties }) => properties)));
    const crs = this.crs ? ` in ${this.crs.name}` : "";
    return `vector "${this.name}" of ${this.raws.length} features${crs}${names && `, with the properties ${names}`}`;
  }

  get raw(): readonly GeoFeature[] {
    return this.raws;
  }

  get features(): readonly F[] {
    return this.entries && this.roll.view;
  }

  get numbering(): Numbering {
    return { numbers: this.entries.map(({ number }) => number), next: this.next };
  }

  /** Takes the place of all features. With no numbering, as for a new time slice, they are numbered on from the last. */
  restore(raw: readonly GeoFeature[], features: readonly F[], numbering?: Numbering): void {
    this.index = this.byFeature = undefined;
    this.byNumber = new LargeMap();
    this.raws = [...raw];
    this.roll = new SwapList([...features]);
    this.entered = this.mapped(raw, (it, at) =>
      this.enter(it, features[at], numbering?.numbers[at] ?? this.next++, at, !!numbering),
    );
    this.next = numbering?.next ?? this.next;
  }

  /** Its shapes have the features' numbers, which are their places in `raw` only until the first change. */
  get shapes(): ShapeIndex {
    if (this.index) return this.index;
    const shapes = new ShapeIndex();
    const watch = new MemoryWatch(`The index of "${this.name}"`, this.raws.length, SPLIT);
    for (const { number, raw, at } of this.entries) {
      shapes.set(number, fixGeometry(raw));
      watch.step(at + 1);
    }
    return (this.index = shapes);
  }

  /** The raw feature behind an object that `as` made. */
  rawOf(feature: F): GeoFeature {
    return this.entryOf(feature).raw;
  }

  explore(from: Place, radius = -1, limit = -1, where?: (feature: F) => boolean): VectorHit<F>[] {
    const { shapes, metric } = this;
    const [x, y] = positionFor(this.name, this.projection, from, this.cellGeometry);
    if (where !== undefined) checkFunction("The test of explore", where);
    const tieSeed = tieSeedFor(this.tieSource, from, x, y);
    const nearest = limit === -1 ? undefined : shapes.nearest(x, y, metric, tieSeed);
    if (nearest && radius === -1 && limit === 1 && !where && nearest.rival > nearest.distance * RIM)
      return [this.hitOf(nearest, nearest.distance)];
    const clear = nearest?.distance ?? 0;
    const spacing = limit === -1 || shapes.count === 0 ? Infinity : shapes.spacing(metric);
    let found: Map<number, Nearest>;
    const search: Search = {
      total: shapes.count,
      clear,
      tieSeed,
      // A search that doubles its step cannot begin from 0.
      firstRadius: clear + Math.max(clear > 0 && clear < spacing ? clear : spacing / 16, 1e-9 * (1 + clear)),
      fill(ring) {
        found = shapes.near(x, y, ring.radius, metric, tieSeed);
        for (const { shape, distance } of found.values()) ring.offer(shape, distance, shape);
      },
    };
    const passes = where && ((shape: number): boolean => where(this.byNumber.get(shape)!.feature));
    return nearestFirst(search, radius, limit, passes, (shape, distance) => this.hitOf(found.get(shape)!, distance));
  }

  nearest(from: Place, where?: (feature: F) => boolean, surplus?: never): VectorHit<F> | undefined {
    checkSurplus("nearest(from, where), or explore(from, radius, limit, where)", surplus);
    return this.explore(from, -1, 1, where === undefined ? where : checkFunction("The test of nearest", where))[0];
  }

  containing(shape: Shape, surplus?: never): F[] {
    if (surplus !== undefined) refuseTwoNumbers("containing");
    if (!isPlace(shape)) return this.related(shape, (feature, region) => region.isInside(feature));
    const [x, y] = positionFor(this.name, this.projection, shape, this.cellGeometry);
    return this.shapes.holding(x, y, this.metric).map((number) => this.byNumber.get(number)!.feature);
  }

  intersecting(shape: Shape, surplus?: never): F[] {
    checkSurplus("intersecting(shape), with a position or a box in brackets", surplus);
    return this.related(shape, (feature, region) => feature.intersects(region));
  }

  inside(shape: Shape, surplus?: never): F[] {
    checkSurplus("inside(shape), with a position or a box in brackets", surplus);
    return this.related(shape, (feature, region) => feature.isInside(region));
  }

  crossing(shape: Shape, surplus?: never): F[] {
    checkSurplus("crossing(shape), with a position or a box in brackets", surplus);
    return this.related(shape, (feature, region) => feature.crosses(region));
  }

  insert(shape: Shape, properties: Record<string, unknown> = {}): F {
    if (typeof properties === "number") refuseTwoNumbers("insert");
    if (typeof properties !== "object") throw mustBe("The properties of a feature", "an object", properties);
    if ((shape as { type?: string })?.type === "FeatureCollection")
      throw new Error("insert() takes one feature. Call it for each of the collection's `features`.");
    const given = featureFrom(shape, this);
    const raw = { ...given, properties: deepCopy({ ...given.properties, ...properties }) };
    const feature = this.make(raw);
    const { entries } = this;
    const entry = this.enter(raw, feature, this.next++, this.raws.length, false);
    entries.push(entry);
    this.raws.push(raw);
    this.roll.push(feature);
    this.byFeature?.set(feature, this.byFeature.has(feature) ? null : entry);
    this.index?.set(entry.number, fixGeometry(raw));
    return feature;
  }

  move(feature: F, to: Shape, surplus?: never): void {
    if (surplus !== undefined) refuseTwoNumbers("move");
    const entry = this.entryOf(feature);
    const old = entry.raw.geometry;
    let { geometry } = featureFrom(to, this);
    if (isPlace(to) && old && old.type !== "Point") {
      const [west, south, east, north] = boxOf(pathsOf(partsOf(old)));
      const [x, y] = (geometry as { coordinates: number[] }).coordinates;
      geometry = mapGeometry(old, (u, v) => [u + x - (west + east) / 2, v + y - (south + north) / 2]);
    }
    Object.defineProperty(entry.raw, "geometry", { value: geometry });
    entry.scatter = undefined;
    this.claim(geometry, entry);
    this.index?.set(entry.number, fixGeometry(entry.raw));
  }

  remove(feature: F, surplus?: never): void {
    checkSurplus("remove(feature) for each", surplus);
    const { number, at } = this.entryOf(feature);
    this.entries.at(-1)!.at = at;
    takeOut(this.entries, at);
    takeOut(this.raws, at);
    this.roll.removeAt(at);
    this.byNumber.delete(number);
    this.byFeature!.delete(feature);
    this.index?.set(number, null);
  }

  filter(test: (feature: F) => boolean): VectorLayer<F> {
    checkFunction("The test of filter", test);
    const kept = this.entries.filter(({ feature }) => test(feature));
    const copies = this.featuresIn(
      this.projection,
      kept.map(({ raw }) => raw),
    );
    const layer = new VectorLayer(`${this.name} (filtered)`, [], this.projection, this.make, this.cellGeometry);
    layer.tieSource = this.tieSource;
    // The user's own objects may have changed since they were made, so they are shared and not made again.
    layer.restore(
      copies,
      kept.map(({ feature, raw }, i) => (feature === raw ? (copies[i] as F) : feature)),
    );
    return layer;
  }

  join(table: JoinRows, key: string, options: JoinOptions = {}): VectorLayer<F> {
    const joined = join(this.name, this.featuresIn(this.projection), table, key, options);
    const layer = new VectorLayer(`${this.name} (joined)`, joined, this.projection, this.make, this.cellGeometry);
    layer.tieSource = this.tieSource;
    return layer;
  }

  randomPoint(feature: F, random: Random): Position {
    if (typeof random?.float !== "function")
      throw mustBe("The second argument of randomPoint", "the world's `random`", random);
    const entry = this.entryOf(feature);
    entry.scatter ??= scatterIn(entry.raw.geometry, this.metric);
    if (!entry.scatter)
      throw new Error(`Feature ${entry.at + 1} of "${this.name}" has no geometry to draw a point from.`);
    const [x, y] = entry.scatter(random);
    return this.cellGeometry ? [this.cellGeometry.ownX(x), this.cellGeometry.ownY(y)] : [x, y];
  }

  toGeoJSON<G = Geometry | null>(): { type: "FeatureCollection"; features: GeoFeature<G>[] };
  toGeoJSON<G extends Geometry>(feature: F): GeoFeature<G>;
  toGeoJSON(...one: F[]): object {
    const features = this.featuresIn(this.projection && LON_LAT, one.length > 0 ? [this.rawOf(one[0])] : this.raws);
    for (const { geometry } of features) if (geometry) rewound(geometry);
    return one.length > 0 ? features[0] : { type: "FeatureCollection", features };
  }

  /** Copies of the raw features, in another CRS. */
  featuresIn(projection: Projection | undefined, raw: readonly GeoFeature[] = this.raws): GeoFeature[] {
    const reproject = reprojection(this.name, this.projection, projection);
    const positions = raw.reduce((sum, { geometry }) => sum + countPositions(geometry), 0);
    checkMemory(`A copy of "${this.name}"`, { heap: positions * POSITION_BYTES }, SPLIT);
    return this.mapped(raw, (it) =>
      // After a spread, V8 may give each feature a hidden class of its own as soon as it is tagged.
      Object.assign({}, it, { geometry: reproject(it.geometry), properties: copyOf(it.properties) }),
    );
  }

  private enter(raw: GeoFeature, feature: F, number: number, at: number, relabel: boolean): Entry<F> {
    const entry: Entry<F> = { layer: this, raw, number, feature, at, scatter: undefined };
    this.byNumber.set(number, entry);
    this.claim(raw.geometry, entry);
    if (
      typeof feature === "object" &&
      feature !== null &&
      (relabel || Object.is(feature, raw) || !identityOf(feature))
    ) {
      giveIdentity(feature, `feature ${number} of ${this.name}`);
      homes.set(feature, entry);
    }
    return entry;
  }

  /** Without this, a feature's geometry would pass for plain GeoJSON, in longitude and latitude. */
  private claim(geometry: Geometry | null, { raw }: Home): void {
    if (geometry && this.projection && this.projection !== LON_LAT)
      homes.set(geometry, { layer: this, raw: { type: raw.type, geometry, properties: {} } });
  }

  private entryOf(feature: F): Entry<F> {
    if (!this.byFeature) {
      this.byFeature = new LargeMap();
      for (const entry of this.entries)
        this.byFeature.set(entry.feature, this.byFeature.has(entry.feature) ? null : entry);
    }
    const entry = this.byFeature.get(feature);
    if (entry) return entry;
    throw new Error(
      entry === null
        ? `Several features of "${this.name}" are ${describe(feature)}. Let .as() make an object for each.`
        : `${describe(feature)} is not a feature of "${this.name}": it is a copy, or has been removed. Give one of its \`features\`, or a hit's \`feature\`.`,
    );
  }

  private hitOf({ shape, position }: Nearest, distance: number): VectorHit<F> {
    return readOnly({ feature: this.byNumber.get(shape)!.feature, position, distance });
  }

  private related(shape: Shape, holds: Relation): F[] {
    const geometryOf = (number: number): Geometry => this.byNumber.get(number)!.raw.geometry!;
    const numbers = related(this.shapes, geometryOf, featureFrom(shape, this).geometry, this.metric, holds);
    return numbers.map((number) => this.byNumber.get(number)!.feature);
  }
}

/** For a feature that is indexed, since queries would not see a change. Freezing lines too would double their memory. */
function fixGeometry(feature: GeoFeature): Geometry | null {
  const { geometry } = Object.defineProperty(feature, "geometry", { writable: false });
  if (geometry?.type === "Point") makeReadOnly(geometry.coordinates);
  return geometry && makeReadOnly(geometry);
}

export function checkVector<F>(what: string, vector: Vector<F>): VectorLayer<F> {
  if (vector instanceof VectorLayer) return vector;
  throw mustBe(what, "a vector: a layer of the world, or from await readVector", vector);
}
