// KML and KMZ. GDAL in WebAssembly has only the driver that leaves out a placemark's data.
import { LON_LAT } from "../../core/geo/crs/projection.js";
import { objectMaker } from "../../core/geo/geometry/properties.js";
import { eachFeature, layerOf } from "../../core/layers/vector/features.js";
import { checkedGeometry, type GeometryJson } from "../../core/layers/vector/geometry.js";
import { type Records, recordsOfVector } from "../../core/layers/vector/records.js";
import type { RecordsRequest } from "../format.js";
import { baseName, checkValueCount, COPY_AGAIN, endingOf, type InputFile, withoutEnding } from "../input/input-file.js";
import { type Attributes, walkXml, xmlTextOf } from "../input/xml.js";
import { filesInZip } from "../input/zip.js";
import { typedTexts } from "../table/values.js";

export { prepare } from "../input/xml.js";

interface Folder {
  name: string;
  readonly parent?: Folder;
}

interface Placemark {
  readonly folder: Folder;
  readonly values: Map<string, string>;
  readonly shapes: GeometryJson[];
}

interface Contents {
  readonly placemarks: Placemark[];
  /** The columns that stay text, whatever they hold. */
  readonly texts: Set<string>;
  /** The columns that a schema calls `bool`, whose values may be 0 and 1. */
  readonly booleans: Set<string>;
  hasLinks: boolean;
}

/** The columns for a placemark's own elements, as QGIS names them. */
const COLUMNS = new Map(
  Object.entries({
    "Placemark name": "Name",
    "Placemark description": "description",
    "Placemark address": "address",
    "TimeStamp when": "timestamp",
    "TimeSpan begin": "begin",
    "TimeSpan end": "end",
  }),
);

export function readRecords(file: InputFile, { name, crs, encoding, choose }: RecordsRequest): Records {
  const contents: Contents = {
    placemarks: [],
    texts: new Set(["Name", "description", "address"]),
    booleans: new Set(),
    hasLinks: false,
  };
  const parts = endingOf(file.name) === ".kmz" ? filesInZip(file).filter((it) => endingOf(it.name) === ".kml") : [file];
  for (const part of parts) collect(xmlTextOf(part, encoding), { name: withoutEnding(baseName(file.name)) }, contents);
  if (contents.placemarks.length === 0)
    throw new Error(
      contents.hasLinks
        ? "It has only links to other files, which are not followed. Save their contents as KML, as Google Earth does."
        : `It has no placemarks. ${COPY_AGAIN}`,
    );

  const folders = new Set(contents.placemarks.map(({ folder }) => folder));
  const layers = ["", ...new Set([...folders].flatMap(namesOf))];
  const layer = layers[choose(layers, 1)];
  const placemarks = contents.placemarks.filter(({ folder }) => !layer || namesOf(folder).includes(layer));
  const names = new Set<string>();
  for (const { values } of placemarks) for (const column of values.keys()) names.add(column);
  checkValueCount(names.size * placemarks.length);
  const columns = [...names].map((column) => {
    let cells = placemarks.map(({ values }) => values.get(column) ?? "");
    if (contents.booleans.has(column)) cells = cells.map((cell) => (/^[01]$/.test(cell) ? String(cell === "1") : cell));
    return contents.texts.has(column) ? cells.map((cell) => cell || null) : typedTexts(column, cells);
  });
  if (!names.has("folder") && placemarks.some(({ folder }) => folder.name !== placemarks[0].folder.name)) {
    names.add("folder");
    columns.push(placemarks.map(({ folder }) => folder.name));
  }

  const objectOf = objectMaker([...names]);
  const features = eachFeature(placemarks.length, (row) => {
    const { shapes } = placemarks[row];
    const geometry = shapes.length === 0 ? null : checkedGeometry(shapes.length === 1 ? shapes[0] : together(shapes));
    return { type: "Feature", geometry, properties: objectOf((i) => columns[i][row]) };
  });
  return recordsOfVector(layerOf(name, features, () => (crs ? undefined : LON_LAT), crs));
}

function namesOf({ name, parent }: Folder): string[] {
  return parent ? [...(parent.parent ? namesOf(parent) : []), name] : [name];
}

function together(shapes: GeometryJson[]): GeometryJson {
  const [{ type }] = shapes;
  return shapes.every((shape) => shape.type === type)
    ? { type: `Multi${type}`, coordinates: shapes.map(({ coordinates }) => coordinates) }
    : { type: "GeometryCollection", geometries: shapes };
}

/** Some programs put a space after each comma. What is no number stays text, for the message. */
function pointsOf(text: string): unknown[][] {
  const tuples = (
    /\s,|,\s/.test(text)
      ? text
          .split(",")
          .map((part) => part.trim())
          .join()
      : text
  ).split(/\s+/);
  return text ? tuples.map((tuple) => tuple.split(",").map(numberOf)) : [];
}

const numberOf = (text: string): unknown => (text === "" || Number.isNaN(+text) ? text : +text);

function collect(xml: string, folder: Folder, contents: Contents): void {
  const open: { name: string; attributes: Attributes }[] = [];
  let placemark: Placemark | undefined;
  const rings: unknown[][][] = [];
  const track: unknown[][] = [];
  const addShape = (type: string, coordinates: unknown[] | undefined): void => {
    if (coordinates?.length) placemark!.shapes.push({ type, coordinates });
  };
  const closeInPlacemark = (name: string, text: string, attributes: Attributes): void => {
    const parent = open.at(-1)!;
    if (name === "coordinates") {
      const points = pointsOf(text);
      const boundary = open.at(-2)!.name;
      if (parent.name === "Point") addShape("Point", points[0]);
      else if (!boundary.endsWith("BoundaryIs")) addShape("LineString", points);
      else if (points.length > 0) rings[boundary === "outerBoundaryIs" ? "unshift" : "push"](points);
    } else if (name === "Polygon") addShape("Polygon", rings.splice(0));
    else if (name === "coord") track.push(text.split(/\s+/).map(numberOf));
    else if (name === "Track") addShape("LineString", track.splice(0));
    else if (parent.name === "Location")
      (track[0] ??= [])[["longitude", "latitude", "altitude"].indexOf(name)] = numberOf(text);
    else if (name === "Location") addShape("Point", track.pop());
    else {
      const column =
        name === "SimpleData"
          ? attributes.name
          : name === "value" && parent.name === "Data"
            ? parent.attributes.name
            : COLUMNS.get(`${parent.name} ${name}`);
      if (column !== undefined) placemark!.values.set(column, text);
    }
  };
  walkXml(xml, {
    open(name, attributes) {
      open.push({ name, attributes });
      if (name === "Placemark") placemark = { folder, values: new Map(), shapes: [] };
      else if (name === "Folder" || name === "Document") folder = { name: folder.name, parent: folder };
      else if (name === "NetworkLink") contents.hasLinks = true;
      else if (name === "SimpleField" && /string/i.test(attributes.type)) contents.texts.add(attributes.name);
      else if (name === "SimpleField" && /bool/i.test(attributes.type)) contents.booleans.add(attributes.name);
    },
    close(name, text) {
      const { attributes } = open.pop()!;
      if (name === "Folder" || name === "Document") folder = folder.parent!;
      else if (name === "Placemark" && placemark) {
        contents.placemarks.push(placemark);
        placemark = undefined;
      } else if (placemark) closeInPlacemark(name, text.trim(), attributes);
      else if (name === "name" && /^(Folder|Document)$/.test(open.at(-1)?.name ?? ""))
        folder.name = text.trim() || folder.name;
    },
  });
}
