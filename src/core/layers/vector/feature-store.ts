// The part of a vector that keeps its features, numbered and indexed, as they come, move and go.
import type { Geometry } from "geojson";
import { deepCopy } from "../../util/values/copy.js";
import { giveIdentity, identityOf } from "../../util/values/identity.js";
import { describe, mustBe } from "../../util/errors.js";
import { LargeMap } from "../../util/maps.js";
import { checkMemory, MemoryWatch, SPLIT, watchedList } from "../../util/memory.js";
import { makeReadOnly } from "../../util/values/readonly.js";
import { checkSurplus } from "../../util/surplus.js";
import { type Crs, crsOf } from "../../geo/crs/crs.js";
import type { CellGeometry } from "../../geo/cells/cell-geometry.js";
import { metricOf } from "../../geo/crs/ground-metric.js";
import type { Metric } from "../../geo/crs/metric.js";
import { boxOf, countPositions, partsOf, pathsOf } from "../../geo/geometry/parts.js";
import { refuseTwoNumbers } from "../../geo/place.js";
import { LON_LAT, type Projection } from "../../geo/crs/projection.js";
import { copyOf } from "../../geo/geometry/properties.js";
import type { Scatter } from "../../geo/geometry/random-points.js";
import { ShapeIndex } from "../../geo/geometry/shape-index.js";
import { POSITION_BYTES } from "./geometry.js";
import { mapGeometry, reprojection } from "../../geo/geometry/transform.js";
import { featureFrom, type FeatureHome, homes, isPlace } from "./shapes.js";
import { SwapList, takeOut } from "./swap-list.js";
import type { GeoFeature, Shape } from "./types.js";

interface FeatureEntry<F> extends FeatureHome {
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

export class FeatureStore<F> {
  readonly crs: Crs | undefined;
  readonly metric: Metric;
  private entered: FeatureEntry<F>[] | undefined = undefined;
  private raws: GeoFeature[];
  private list: SwapList<F>;
  private next = 0;
  private index: ShapeIndex | undefined = undefined;
  protected byNumber = new LargeMap<number, FeatureEntry<F>>();
  /** Made when first needed. Null stands for a value that `as` gave to several features. */
  private byFeature: LargeMap<F, FeatureEntry<F> | null> | undefined = undefined;

  constructor(
    /** The layer's name, or the file's. */
    readonly name: string,
    raw: readonly GeoFeature[],
    readonly projection: Projection | undefined,
    protected readonly make: (feature: GeoFeature) => F,
    /** The model's cells, where it has a space. */
    readonly cellGeometry?: CellGeometry,
  ) {
    this.crs = crsOf(projection, cellGeometry);
    this.metric = cellGeometry?.metric ?? metricOf(projection);
    this.raws = [...raw];
    this.list = new SwapList(this.mapped(raw, (feature) => make(feature)));
  }

  /** As `map`, but refused if the results will not fit in memory. */
  private mapped<T>(raw: readonly GeoFeature[], make: (feature: GeoFeature, at: number) => T): T[] {
    return watchedList(`The vector "${this.name}"`, raw.length, SPLIT, (at) => make(raw[at], at));
  }

  /** Made when a feature is first asked for. It is slow, and most vectors that are read are only copied or drawn. */
  protected get entries(): FeatureEntry<F>[] {
    return (this.entered ??= this.mapped(this.raws, (raw, at) =>
      this.enter(raw, this.list.items[at], this.next++, at, false),
    ));
  }

  get raw(): readonly GeoFeature[] {
    return this.raws;
  }

  get features(): readonly F[] {
    return this.entries && this.list.view;
  }

  get numbering(): Numbering {
    return { numbers: this.entries.map(({ number }) => number), next: this.next };
  }

  /** Takes the place of all features. With no numbering, as for a new time slice, they are numbered on from the last. */
  restore(raw: readonly GeoFeature[], features: readonly F[], numbering?: Numbering): void {
    this.index = this.byFeature = undefined;
    this.byNumber = new LargeMap();
    this.raws = [...raw];
    this.list = new SwapList([...features]);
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
    this.list.push(feature);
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
    this.tagWithCrs(geometry, entry);
    this.index?.set(entry.number, fixGeometry(entry.raw));
  }

  remove(feature: F, surplus?: never): void {
    checkSurplus("remove(feature) for each", surplus);
    const { number, at } = this.entryOf(feature);
    this.entries.at(-1)!.at = at;
    takeOut(this.entries, at);
    takeOut(this.raws, at);
    this.list.removeAt(at);
    this.byNumber.delete(number);
    this.byFeature!.delete(feature);
    this.index?.set(number, null);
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

  private enter(raw: GeoFeature, feature: F, number: number, at: number, relabel: boolean): FeatureEntry<F> {
    const entry: FeatureEntry<F> = { layer: this, raw, number, feature, at, scatter: undefined };
    this.byNumber.set(number, entry);
    this.tagWithCrs(raw.geometry, entry);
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
  private tagWithCrs(geometry: Geometry | null, { raw }: FeatureHome): void {
    if (geometry && this.projection && this.projection !== LON_LAT)
      homes.set(geometry, { layer: this, raw: { type: raw.type, geometry, properties: {} } });
  }

  protected entryOf(feature: F): FeatureEntry<F> {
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
}

/** For a feature that is indexed, since queries would not see a change. Freezing lines too would double their memory. */
function fixGeometry(feature: GeoFeature): Geometry | null {
  const { geometry } = Object.defineProperty(feature, "geometry", { writable: false });
  if (geometry?.type === "Point") makeReadOnly(geometry.coordinates);
  return geometry && makeReadOnly(geometry);
}
