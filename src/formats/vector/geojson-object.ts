// Makes a vector of GeoJSON that is in memory already. A model can hold some, so this needs no file and no library.
import { type Projection, projectionOf } from "../../core/geo/crs/projection.js";
import { eachFeature, layerOf } from "../../core/layers/vector/features.js";
import { checkedGeometry, type GeometryJson } from "../../core/layers/vector/geometry.js";
import type { GeoFeature, VectorLayer } from "../../core/layers/vector/vector.js";

export interface Json extends GeometryJson {
  features?: unknown;
  geometry?: Json | null;
  properties?: Record<string, unknown> | null;
  id?: string | number;
  crs?: { properties?: { name?: string; code?: number } } | null;
  arcs?: unknown[][];
  objects?: Record<string, unknown>;
}

/** Checks and copies a collection, a feature or a geometry. `assumed` is its CRS where neither it nor `crs` names one. */
export function fromGeoJson(
  name: string,
  json: Json,
  crs: string | undefined,
  assumed: Projection | undefined,
): VectorLayer<GeoFeature> {
  const items = json?.type === "FeatureCollection" ? json.features : [json];
  if (!Array.isArray(items))
    throw new Error("Its FeatureCollection has no list of `features`. Export it again as GeoJSON.");
  const features = eachFeature(items.length, (index) => {
    const item: Json = items[index];
    const { geometry, properties, id } = item?.type === "Feature" ? item : ({ geometry: item ?? {} } as Json);
    const checked = geometry ? checkedGeometry(geometry) : null;
    return { type: "Feature", ...(id === undefined ? {} : { id }), geometry: checked, properties: properties ?? {} };
  });
  const named = (): Projection | undefined =>
    json.crs ? projectionOf(String(json.crs.properties?.name ?? json.crs.properties?.code)) : crs ? undefined : assumed;
  return layerOf(name, features, named, crs);
}
