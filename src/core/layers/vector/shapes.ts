// The shapes that users give to a vector: which CRS each is in, and which features lie how to it.
import type { Geometry } from "geojson";
import { messageOf, mustBe } from "../../util/errors.js";
import { largeWeakMap } from "../../util/maps.js";
import { positionFor } from "../../geo/crs/crs.js";
import type { CellGeometry } from "../../geo/cells/cell-geometry.js";
import type { Metric } from "../../geo/crs/metric.js";
import { shiftsOnto } from "../../geo/geometry/parts.js";
import { type Box, type Place, type Position, showPosition } from "../../geo/place.js";
import { LON_LAT, type Projection, projectionOf } from "../../geo/crs/projection.js";
import { PreparedGeometry } from "../../geo/geometry/relate.js";
import type { ShapeIndex } from "../../geo/geometry/shape-index.js";
import { checkedGeometry } from "./geometry.js";
import { mapGeometry, reprojection } from "../../geo/geometry/transform.js";
import type { GeoFeature, Shape } from "./types.js";

interface HomeLayer {
  readonly name: string;
  readonly projection: Projection | undefined;
  readonly metric: Metric;
  readonly cellGeometry?: CellGeometry;
}

export interface FeatureHome {
  readonly layer: HomeLayer;
  readonly raw: GeoFeature;
}

/** The features of every vector, which know their CRS by this. */
export const homes = largeWeakMap<object, FeatureHome>();

type ShapeJson = Partial<Omit<GeoFeature, "type">> & {
  type?: string;
  features?: ShapeJson[];
  crs?: { properties?: { name?: string } };
};

export function isPlace(shape: Shape): shape is Place {
  if (typeof shape !== "object" || shape === null) return true;
  return Array.isArray(shape) ? shape.length !== 4 : "position" in shape && !homes.get(shape);
}

/** The shape as a feature, with a geometry of its own in the layer's CRS. */
export function featureFrom(shape: Shape, layer: HomeLayer): GeoFeature {
  const bare = (geometry: Geometry | null): GeoFeature => ({ type: "Feature", geometry, properties: {} });
  if (isPlace(shape)) {
    const [x, y] = positionFor(layer.name, layer.projection, shape, layer.cellGeometry);
    return bare({ type: "Point", coordinates: [x, y] });
  }
  if (Array.isArray(shape)) return bare(boxPolygon(shape, layer.metric.periodX));
  const home = homes.get(shape);
  if (home) {
    const { name, projection } = home.layer;
    return { ...home.raw, geometry: reprojection(name, projection, layer.projection)(home.raw.geometry) };
  }

  const json = shape as ShapeJson;
  if (json.type === "FeatureCollection" && Array.isArray(json.features)) {
    const parts = json.features.map(
      (part) => featureFrom(json.crs ? { crs: json.crs, ...part } : part, layer).geometry,
    );
    return bare({ type: "GeometryCollection", geometries: parts.filter((part) => part !== null) });
  }
  const feature = json.type === "Feature" ? json : bare(json as Geometry);
  const { id, geometry, properties } = feature;
  const named = json.crs ? projectionOf(String(json.crs.properties?.name)) : layer.projection && LON_LAT;
  const projection = (geometry && homes.get(geometry)?.layer.projection) ?? named;
  const checkDegrees = (x: number, y: number): Position => {
    if (projection?.inDegrees && (Math.abs(x) > 360.001 || Math.abs(y) > 90.001))
      throw new Error(
        `GeoJSON is in longitude and latitude, which ${showPosition(x, y)} cannot be. Give Turf features from ` +
          `toGeoJSON(feature), and convert positions with crs.toLonLat.`,
      );
    return [x, y];
  };
  const checked = geometry === null ? null : mapGeometry(shapeOf(geometry), checkDegrees);
  const placed = reprojection("The shape", projection, layer.projection)(checked);
  return { type: "Feature", ...(id === undefined ? {} : { id }), geometry: placed, properties: properties ?? {} };
}

/** On a globe or a wrapped space, a box whose east is less than its west crosses the seam. */
function boxPolygon(box: readonly number[], period: number): Geometry {
  const [west, south, , north] = box as Box;
  const east = box[2] < west ? box[2] + period : box[2];
  if (!box.every(Number.isFinite) || !(west <= east && east < Infinity && south <= north))
    throw mustBe("A box", "[west, south, east, north]", box);
  const corner = (i: number): number[] => [i === 1 || i === 2 ? east : west, i === 2 || i === 3 ? north : south];
  return { type: "Polygon", coordinates: [[0, 1, 2, 3, 0].map(corner)] };
}

function shapeOf(geometry: Geometry | undefined): Geometry {
  try {
    return checkedGeometry(geometry!);
  } catch (error) {
    throw new Error(
      `The shape ${messageOf(error)}. Give a feature, a GeoJSON geometry, a place or a box [west, south, east, north].`,
    );
  }
}

export type Relation = (feature: PreparedGeometry, region: PreparedGeometry) => boolean;

/** Kept, since a large polygon may be compared with many regions. */
const prepared = largeWeakMap<Geometry, PreparedGeometry>();

/** The numbers, in order, of the shapes that are related to a region or, where the space repeats, to one of its repeats. */
export function related(
  shapes: ShapeIndex,
  geometryOf: (shape: number) => Geometry,
  geometry: Geometry | null,
  metric: Metric,
  holds: Relation,
): number[] {
  const found = new Set<number>();
  const given = new PreparedGeometry(geometry);
  if (!(given.box[0] <= given.box[2]) || shapes.count === 0) return [];
  for (const [byX, byY] of shiftsOnto(given.padded(...given.box), shapes.box, metric)) {
    const region = byX || byY ? new PreparedGeometry(mapGeometry(geometry!, (x, y) => [x + byX, y + byY])) : given;
    for (const shape of shapes.around(region.padded(...region.box))) {
      const own = geometryOf(shape);
      const kept = own.type === "Point" ? undefined : prepared.get(own);
      const ready = kept ?? new PreparedGeometry(own);
      if (!kept && own.type !== "Point") prepared.set(own, ready);
      if (holds(ready, region)) found.add(shape);
    }
  }
  return [...found].sort((a, b) => a - b);
}
