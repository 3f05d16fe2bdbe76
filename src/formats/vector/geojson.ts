import { createRequire } from "node:module";
import { messageOf } from "../../core/util/errors.js";
import { checkRoomToParse } from "../../core/util/json.js";
import { checkMemory, SPLIT } from "../../core/util/memory.js";
import { LON_LAT } from "../../core/geo/crs/projection.js";
import type { GeoFeature, VectorLayer } from "../../core/layers/vector/vector.js";
import { POSITION_BYTES } from "../../core/layers/vector/geometry.js";
import type { InputFile } from "../input-file.js";
import type { Choose } from "../records.js";
import { replaced, textOf } from "../text.js";
import { fromGeoJson, type Json } from "./geojson-object.js";

/** GeoJSON, whole or a feature to a line, or TopoJSON. */
export function readJson(
  name: string,
  file: InputFile,
  crs: string | undefined,
  choose: Choose,
): VectorLayer<GeoFeature> {
  const json = parse(textOf(file));
  if (json?.type !== "Topology") {
    choose();
    return fromGeoJson(name, Array.isArray(json) ? { type: "FeatureCollection", features: json } : json, crs, LON_LAT);
  }
  const objects = Object.entries(json.objects ?? {});
  const [, object] = objects[choose(objects.map(([layer]) => layer))];
  const topojson = createRequire(import.meta.url)("topojson-client") as typeof import("topojson-client");
  const positions = Array.isArray(json.arcs) ? json.arcs.reduce((sum, arc) => sum + (arc?.length ?? 0), 0) : 0;
  // Most arcs are in two shapes.
  checkMemory("Making its features", { heap: 2 * positions * POSITION_BYTES }, SPLIT);
  let features;
  try {
    features = topojson.feature(json as never, object as never);
  } catch (cause) {
    throw new Error("Its shapes refer to arcs that it does not have. Export it again as TopoJSON.", { cause });
  }
  return fromGeoJson(name, { ...features, crs: json.crs }, crs, LON_LAT);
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
