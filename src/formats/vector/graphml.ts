// GraphML, as OSMnx and MARS write street graphs: each edge becomes a line.
import { describe } from "../../core/util/errors.js";
import { hypot } from "../../core/util/portable/math.js";
import { projectionFromText } from "../../core/geo/crs/naming.js";
import { LON_LAT } from "../../core/geo/crs/projection.js";
import { eachFeature, layerOf } from "../../core/layers/vector/features.js";
import { parseWkt } from "../../core/layers/vector/located.js";
import { type Records, recordsOfVector } from "../../core/layers/vector/records.js";
import type { RecordsRequest } from "../format.js";
import type { InputFile } from "../input/input-file.js";
import { walkXml, xmlTextOf } from "../input/xml.js";

export { prepare } from "../input/xml.js";

interface Item {
  readonly attributes: Record<string, string>;
  readonly data: Record<string, unknown>;
}

export function readRecords(file: InputFile, { name, crs, encoding }: RecordsRequest): Records {
  const { graph, nodes, edges } = itemsOf(xmlTextOf(file, encoding));
  const pointOf = (id: string): number[] => {
    const { x, y, lon = x, lat = y } = nodes.get(id)?.data ?? {};
    const point = [x ?? lon, y ?? lat].map((it) => (it === "" ? NaN : Number(it)));
    if (point.every(Number.isFinite)) return point;
    throw new Error(`has the end ${describe(id)}, which is no node with an x and a y`);
  };
  const features = eachFeature(edges.length, (index) => {
    const { attributes, data } = edges[index];
    const { source, target, directed } = attributes;
    const { geometry, ...properties } = data;
    const isDirected = (directed ?? String(graph.attributes.edgedefault === "directed")) === "true";
    const ends = [source, target].map(pointOf);
    const line = geometry ? parseWkt(String(geometry)) : null;
    const coordinates = line?.type === "LineString" ? line.coordinates : ends;
    const gap = ([x, y]: number[]): number => hypot(x - ends[0][0], y - ends[0][1]);
    if (gap(coordinates.at(-1)!) < gap(coordinates[0])) coordinates.reverse();
    const oneway = Object.keys(properties).some((key) => /^one_?way$/i.test(key)) ? {} : { oneway: isDirected };
    return { type: "Feature", geometry: { type: "LineString", coordinates }, properties: { ...properties, ...oneway } };
  });
  const named =
    graph.data.crs === undefined
      ? undefined
      : String(graph.data.crs).replace(/^.*init['"]?[=:] ?['"]?(\w+:\d+).*/, "$1");
  return recordsOfVector(
    layerOf(name, features, () => (named ? projectionFromText(named) : crs ? undefined : LON_LAT), crs),
  );
}

function itemsOf(text: string): { graph: Item; nodes: Map<string, Item>; edges: Item[] } {
  const [keys, nodes, edges, graphs] = [new Map<string, Item>(), new Map<string, Item>(), [] as Item[], [] as Item[]];
  const open: Item[] = [];
  walkXml(text, {
    open(name, attributes) {
      const item = { attributes, data: {} };
      if (name === "key" || name === "node") (name === "key" ? keys : nodes).set(attributes.id, item);
      if (name === "edge" || name === "graph") (name === "edge" ? edges : graphs).push(item);
      open.push(item);
    },
    close(name, content) {
      const [{ attributes }, owner] = [open.pop()!, open.at(-1)];
      if (name === "default" && owner) owner.data.default = content.trim();
      if (name !== "data" || !owner) return;
      const key = keys.get(attributes.key)?.attributes ?? {};
      Object.defineProperty(owner.data, key["attr.name"] ?? attributes.key, {
        value: typed(content.trim(), key),
        enumerable: true,
        configurable: true,
      });
    },
  });
  if (graphs.length !== 1) throw new Error(`It has ${graphs.length} graphs. Export one as GraphML.`);
  for (const { attributes: key, data } of keys.values())
    for (const edge of data.default !== undefined && /edge|all/.test(key.for ?? "all") ? edges : [])
      edge.data[key["attr.name"]] ??= typed(data.default as string, key);
  return { graph: graphs[0], nodes, edges };
}

function typed(text: string, { "attr.type": type }: Item["attributes"]): unknown {
  // A long id would lose its last digits.
  if (type === "long" && !Number.isSafeInteger(+text)) return text;
  return /^(int|long|float|double)$/.test(type) && text !== ""
    ? Number(text)
    : type === "boolean"
      ? /^(true|1)$/i.test(text)
      : text;
}
