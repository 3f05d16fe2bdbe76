// OpenStreetMap, as XML or PBF. Its `layer` is a choice of tags, and each object that has them becomes a feature.
import type { Geometry } from "geojson";
import { LON_LAT } from "../../../core/geo/crs/projection.js";
import { layerOf } from "../../../core/layers/vector/features.js";
import { type Records, recordsOfVector } from "../../../core/layers/vector/records.js";
import type { GeoFeature } from "../../../core/layers/vector/vector.js";
import { counted } from "../../../core/util/errors.js";
import { MemoryWatch, SPLIT } from "../../../core/util/memory.js";
import type { RecordsRequest } from "../../format.js";
import { checkBytes, headOf, type InputFile, withContent } from "../../input/input-file.js";
import { isArea, polygonsOf } from "./areas.js";
import { Extract, type Tagged, type OsmTags } from "./extract.js";
import { readPbf } from "./pbf.js";
import { TagFilter } from "./tag-filter.js";
import { readXml } from "./xml.js";

/** The nodes of a way, one for each position of its geometry, and the tags of those that matter to travel. */
export interface WayNodes {
  readonly ids: number[];
  /** By the index in `ids`. */
  readonly tags?: Record<number, OsmTags>;
}

export type OsmFeature = GeoFeature & { nodes?: WayNodes };

const MAX_PBF_BYTES = 1_000_000_000;

export function readRecords(file: InputFile, { name, crs, layer }: RecordsRequest): Records {
  const filter = new TagFilter(layer);
  const extract = new Extract(filter);
  withContent(file, (content) => {
    const isPbf = headOf(content, 64).includes("\x09OSMHeader");
    checkBytes("It", content.size, isPbf ? MAX_PBF_BYTES : undefined);
    (isPbf ? readPbf : readXml)(content, extract);
  });
  const features = featuresOf(extract);
  if (features.length > 0) return recordsOfVector(layerOf(name, features, () => LON_LAT, crs));
  const lacking = extract.ways.size + extract.relations.size;
  if (lacking === 0) throw filter.nothingFound();
  throw new Error(
    `It lacks the nodes of the ${counted(lacking, "object")} with the tags "${layer}". ` +
      "Export it again with them: in Overpass, with `out geom;`.",
  );
}

function featuresOf(extract: Extract): OsmFeature[] {
  const { points, ways, relations } = extract;
  const features: OsmFeature[] = [];
  const total = points.size + ways.size + relations.size;
  const watch = new MemoryWatch(`Making ${counted(total, "feature")}`, total, SPLIT);
  const add = (type: string, id: number, { tags }: Tagged, geometry: Geometry, nodes?: WayNodes): void => {
    const properties = Object.assign(tags, { osm_type: type, osm_id: id });
    watch.step(features.push({ type: "Feature", geometry, properties, ...(nodes && { nodes }) }));
  };

  for (const [id, point] of points) add("node", id, point, { type: "Point", coordinates: extract.positionOf(id)! });
  for (const [id, way] of ways) {
    const refs = extract.nodesOf(id)!;
    const { paths, ids } = pathsThrough(extract, refs);
    const isRing = refs.length > 3 && refs[0] === refs.at(-1) && isArea(way.tags);
    if (isRing ? ids.length < refs.length : paths.length === 0) continue;
    const geometry: Geometry = isRing
      ? { type: "Polygon", coordinates: paths }
      : paths.length === 1
        ? { type: "LineString", coordinates: paths[0] }
        : { type: "MultiLineString", coordinates: paths };
    // Only what can be travelled along needs to know where it joins others.
    const isTravelled = !isRing || "highway" in way.tags;
    add("way", id, way, geometry, isTravelled ? wayNodes(extract, ids) : undefined);
  }
  for (const [id, relation] of relations) {
    const paths = relation.members.map(({ way, path }) => path ?? wholePath(extract, way));
    const polygons = paths.every((path) => path?.flat().every(Number.isFinite)) && polygonsOf(paths as number[][][]);
    if (polygons) add("relation", id, relation, { type: "MultiPolygon", coordinates: polygons });
  }
  return features;
}

/** A way that leaves a clipped extract and comes back is in parts, with no short cut between them. */
function pathsThrough(extract: Extract, refs: Float64Array): { paths: number[][][]; ids: number[] } {
  const [paths, ids]: [number[][][], number[]] = [[], []];
  let path: number[][] = [];
  for (let i = 0; i <= refs.length; i++) {
    const position = i < refs.length ? extract.positionOf(refs[i]) : undefined;
    if (position) path.push(position);
    else if (path.length > 0) {
      if (path.length > 1) {
        paths.push(path.slice());
        for (let at = i - path.length; at < i; at++) ids.push(refs[at]);
      }
      path = [];
    }
  }
  return { paths, ids };
}

function wholePath(extract: Extract, way: number): number[][] | undefined {
  const refs = extract.nodesOf(way);
  const found = refs && pathsThrough(extract, refs);
  return found?.ids.length === refs?.length ? found?.paths[0] : undefined;
}

function wayNodes({ streetNodes }: Extract, ids: number[]): WayNodes {
  let tags: WayNodes["tags"];
  ids.forEach((id, i) => {
    const own = streetNodes.get(id);
    if (own) (tags ??= {})[i] = { ...own };
  });
  return tags ? { ids, tags } : { ids };
}
