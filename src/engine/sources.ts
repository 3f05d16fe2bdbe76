import type { MappingPlan, RowOptions } from "../agents/mapping.js";
import { deepCopy } from "../base/copy.js";
import { mustBe } from "../base/errors.js";
import { Frame } from "../geo/frame.js";
import { overlap, showBox } from "../geo/place.js";
import { LON_LAT, turnsOf } from "../geo/projection.js";
import { isRasterFile, readRasterOver, readVector } from "../io/read.js";
import { recordsOf } from "../layers/located.js";
import { RasterLayer } from "../layers/raster.js";
import type { Records } from "../layers/records.js";
import { type GeoFeature, VectorLayer } from "../layers/vector.js";
import type { FileOptions } from "./plan.js";

const asIs = (feature: GeoFeature): GeoFeature => feature;

/** Turns the paths and data in a plan into rasters, vectors and records. */
export class Sources {
  /** The space's, once the model has one. */
  frame: Frame | undefined = undefined;

  /** In a MARS scenario with geographic data, what has no CRS is in longitude and latitude. */
  constructor(readonly assumesLonLat: boolean) {}

  /** It may leave out the cells that `cover` does not need. */
  async raster(source: unknown, { crs, band }: { crs?: string; band?: number }, cover?: Frame): Promise<RasterLayer> {
    if (typeof source === "string") return this.placed(await readRasterOver(source, cover, { crs, band }), crs);
    if (!(source instanceof RasterLayer))
      throw mustBe("A raster's source", "a path or a raster (await readRaster)", source);
    checkUnread(source.name, { crs, band }, "readRaster");
    return source;
  }

  placed(raster: RasterLayer, crs: string | undefined): RasterLayer {
    const { layout, box } = raster.frame;
    if (!this.assumesLonLat || crs !== undefined || layout.projection || layout.plain) return raster;
    if (box.some((edge, side) => Math.abs(edge) > (side % 2 ? 91 : 361)))
      throw new Error(`"${raster.name}" has no CRS, and ${showBox(box)} cannot be in degrees. Give it a .prj file.`);
    return new RasterLayer(raster.name, new Frame({ ...layout, projection: LON_LAT }), raster.values);
  }

  async vector(name: string, source: unknown, { crs, layer }: FileOptions = {}): Promise<VectorLayer<GeoFeature>> {
    if (typeof source === "string") {
      const vector = (await readVector(source, { crs, layer })) as VectorLayer<GeoFeature>;
      return vector.projection || crs !== undefined || !this.assumesLonLat
        ? vector
        : this.vector(name, source, { layer, crs: LON_LAT.name });
    }
    if (source instanceof VectorLayer) {
      checkUnread(source.name, { crs, layer }, "readVector");
      return source;
    }
    if (typeof (source as { type?: unknown })?.type !== "string")
      throw mustBe("A vector's source", "a path, GeoJSON or a vector (await readVector)", source);
    const { fromGeoJson } = await import("../io/geojson.js");
    // GeoJSON that is written in a model with no map is in that model's coordinates.
    return fromGeoJson(
      name,
      deepCopy(source as object),
      crs,
      this.frame && !this.frame.projection ? undefined : LON_LAT,
    );
  }

  /** The CRS of a table's x and y. */
  crsOfColumns(crs: string | undefined): string | undefined {
    return crs ?? (this.assumesLonLat && this.frame?.projection ? LON_LAT.name : undefined);
  }

  async records(source: unknown, { crs, layer }: RowOptions): Promise<Records> {
    if (typeof source !== "string") return recordsOf(source, crs);
    const { readRecords } = await import("../io/records.js");
    const records = await readRecords(source, { crs, layer });
    const assumed = records.vector && !records.vector.projection && crs === undefined && this.crsOfColumns(crs);
    return assumed ? readRecords(source, { layer, crs: assumed }) : records;
  }

  /** The same mapping, with what its path leads to. */
  async mapping(plan: MappingPlan & { source: string; options: RowOptions }): Promise<MappingPlan> {
    const { by, source, options } = plan;
    const isRaster =
      by === "weighted" || (by === "census" && plan.column === undefined && (await isRasterFile(source)));
    const read = isRaster
      ? this.raster(source, options, this.frame)
      : by === "inside"
        ? this.vector(source, source, options)
        : this.records(source, options);
    return { ...plan, source: await read, options: { ...options, crs: undefined, layer: undefined } } as MappingPlan;
  }
}

function checkUnread(name: string, options: object, reader: string): void {
  const given = Object.entries(options).find(([, value]) => value !== undefined);
  if (given) throw new Error(`"${name}" has been read already. Give \`${given[0]}\` to ${reader} instead.`);
}

/** A copy of the vector in the space's CRS. */
export function onFrame<F>(
  name: string,
  vector: VectorLayer<unknown>,
  frame: Frame | undefined,
  make: (feature: GeoFeature) => F = asIs as (feature: GeoFeature) => F,
): VectorLayer<F> {
  const projection = frame ? frame.projection : vector.projection;
  const layer = new VectorLayer(name, vector.featuresIn(projection), projection, make, frame);
  if (!frame || layer.shapes.count === 0) return layer;
  const [west, south, east, north] = layer.shapes.box;
  if (turnsOf(projection).some((turn) => overlap([west + turn, south, east + turn, north], frame.box))) return layer;
  throw new Error(
    `"${vector.name}" covers ${showBox(layer.shapes.box)}, and misses the space, which covers ${showBox(frame.box)}. ` +
      "Check its CRS, and that x or longitude comes first.",
  );
}
