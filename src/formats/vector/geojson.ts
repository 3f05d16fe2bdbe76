// GeoJSON, whole or a feature to a line, and TopoJSON, which may have the same ending.
import { feature } from "topojson-client";
import { messageOf } from "../../core/util/errors.js";
import { checkRoomToParse } from "../../core/util/json.js";
import { checkMemory, SPLIT } from "../../core/util/memory.js";
import { LON_LAT } from "../../core/geo/crs/projection.js";
import { type Records, recordsOfVector } from "../../core/layers/vector/records.js";
import type { GeoFeature, VectorLayer } from "../../core/layers/vector/vector.js";
import type { ByteOutput, Destination, RecordsRequest } from "../format.js";
import { POSITION_BYTES } from "../../core/layers/vector/geometry.js";
import type { InputFile } from "../input/input-file.js";
import { replaced, textOf } from "../input/text.js";
import { toJson } from "../table/values.js";
import { fromGeoJson, type Json } from "./geojson-object.js";

export function readRecords(file: InputFile, { name, crs, encoding, choose }: RecordsRequest): Records {
  const json = parse(withLongIdsAsText(textOf(file, encoding)));
  if (json?.type !== "Topology") {
    choose();
    return recordsOfVector(
      fromGeoJson(name, Array.isArray(json) ? { type: "FeatureCollection", features: json } : json, crs, LON_LAT),
    );
  }
  const objects = Object.entries(json.objects ?? {});
  const [, object] = objects[choose(objects.map(([layer]) => layer))];
  const positions = Array.isArray(json.arcs) ? json.arcs.reduce((sum, arc) => sum + (arc?.length ?? 0), 0) : 0;
  // Most arcs are in two shapes.
  checkMemory("Making its features", { heap: 2 * positions * POSITION_BYTES }, SPLIT);
  let features;
  try {
    features = feature(json as never, object as never);
  } catch (cause) {
    throw new Error("Its shapes refer to arcs that it does not have. Export it again as TopoJSON.", { cause });
  }
  return recordsOfVector(fromGeoJson(name, { ...features, crs: json.crs }, crs, LON_LAT));
}

/** As numbers they would lose their last digits. Those that JavaScript wrote are numbers already, and lose nothing. */
function withLongIdsAsText(text: string): string {
  if (!/[:,[]\s*-?\d{16}/.test(text)) return text;
  let losesDigits = false;
  const quoted = replaced(text, /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])(-?\d{16,})(?![\d.eE])/g, ([match, digits]) => {
    if (!digits || Number.isSafeInteger(+digits)) return match;
    losesDigits ||= String(+digits) !== digits;
    return `"${digits}"`;
  });
  return losesDigits ? quoted : text;
}

function parse(text: string): Json {
  checkRoomToParse(text, SPLIT);
  try {
    return JSON.parse(text);
  } catch (error) {
    // Python writes NaN for a missing number, and a sequence has one object straight after another.
    const list = replaced(
      text,
      // eslint-disable-next-line no-control-regex -- A sequence may put this separator before each object.
      /("[^"\\]*(?:\\.[^"\\]*)*")|(NaN|-?Infinity)|(\}[\s\x1e]*\{)|\x1e/g,
      ([, quoted, gap, seam]) => quoted ?? (gap ? "null" : seam ? "},{" : ""),
    );
    checkRoomToParse(list, SPLIT, 2 * list.length);
    try {
      const items = JSON.parse(`[${list}]`);
      if (items.length > 0) return items.length === 1 ? items[0] : items;
    } catch {
      // The first error has the right position.
    }
    const cause = /^\s*[{[]/.test(text) ? "It is cut short, or is not valid JSON" : "It is not GeoJSON";
    throw new Error(`${cause} (${messageOf(error).replace(/[^ -~]+/g, " ")}). Export it again as GeoJSON.`);
  }
}

export const COLLECTION_START = '{"type":"FeatureCollection","features":[';
export const COLLECTION_END = "\n]}\n";

/** Each on a line of its own. `isFirst` says that the collection has none yet. */
export function writeFeatures(output: ByteOutput, features: Iterable<GeoFeature>, isFirst: boolean): void {
  let separator = isFirst ? "\n" : ",\n";
  for (const { geometry, ...rest } of features) {
    output.write(`${separator}${toJson(rest).slice(0, -1)},"geometry":${JSON.stringify(geometry ?? null)}}`);
    separator = ",\n";
  }
}

/** In longitude and latitude. */
export function writeVector(to: Destination, vector: VectorLayer<unknown>): void {
  const { features } = vector.toGeoJSON();
  to.write((output) => {
    output.write(COLLECTION_START);
    writeFeatures(output, features, true);
    output.write(COLLECTION_END);
  });
}
