import { deepCopy } from "../base/copy.js";
import { mustBe } from "../base/errors.js";
import type { Frame } from "../geo/frame.js";
import { overlap, showBox } from "../geo/place.js";
import { LON_LAT, turnsOf } from "../geo/projection.js";
import { readRaster, readVector } from "../io/read.js";
import { RasterLayer } from "../layers/raster.js";
import { resample } from "../layers/resample.js";
import { type GeoFeature, VectorLayer } from "../layers/vector.js";
import type { RasterPlan } from "./plan.js";

// Turns the paths and data in a plan into a simulation's own layers.

const asIs = (feature: GeoFeature): GeoFeature => feature;

export async function rasterFrom(source: unknown, options: { crs?: string; band?: number }): Promise<RasterLayer> {
  if (typeof source === "string") return (await readRaster(source, options)) as RasterLayer;
  if (!(source instanceof RasterLayer))
    throw mustBe("A raster's source", "a path or a raster (await readRaster)", source);
  if (options.crs !== undefined || options.band !== undefined)
    throw new Error(`"${source.name}" has been read already. Give \`crs\` and \`band\` to readRaster instead.`);
  return source;
}

/** `frame` is the space's, where the model has one. */
export async function makeRaster(plan: RasterPlan, source: unknown, frame: Frame | undefined): Promise<RasterLayer> {
  if (plan.source === undefined) {
    if (!frame) throw new Error("It has no cells. Give the model a .space(), or the raster a .from().");
    return new RasterLayer(
      plan.name,
      frame,
      new Float64Array(frame.size).fill(plan.fill === undefined ? 0 : NaN),
      plan,
    );
  }
  const { resample: method, ...options } = plan.options ?? {};
  const raster = await rasterFrom(source, options);
  frame ??= raster.frame;
  return new RasterLayer(plan.name, frame, resample(raster, frame, method), plan);
}

export async function readFeatures(
  name: string,
  source: unknown,
  { crs }: { crs?: string; layer?: string } = {},
  frame: Frame | undefined,
): Promise<VectorLayer<unknown>> {
  if (typeof source === "string") return (await readVector(source, { crs })) as VectorLayer<unknown>;
  if (source instanceof VectorLayer) {
    if (crs === undefined) return source;
    throw new Error(`"${source.name}" has been read already. Give \`crs\` to readVector instead.`);
  }
  if (typeof (source as { type?: unknown })?.type !== "string")
    throw mustBe("A vector's source, in .from(),", "a path, GeoJSON or a vector (await readVector)", source);
  const { fromGeoJson } = await import("../io/geojson.js");
  // GeoJSON that is written in a model with no map is in that model's coordinates.
  return fromGeoJson(name, deepCopy(source as object), crs, frame && !frame.projection ? undefined : LON_LAT);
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
