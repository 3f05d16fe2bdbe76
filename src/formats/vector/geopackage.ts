// The vector layers of a GeoPackage.
import type { Geometry } from "geojson";
import { checkMemory, SPLIT } from "../../core/util/memory.js";
import { type Projection, projectionOfCode } from "../../core/geo/crs/projection.js";
import { objectMaker } from "../../core/geo/geometry/properties.js";
import { type Records, recordsOfVector } from "../../core/layers/vector/records.js";
import type { RecordsRequest } from "../format.js";
import { projectionFromText } from "../../core/geo/crs/naming.js";
import { eachFeature, layerOf } from "../../core/layers/vector/features.js";
import { checkedGeometry, MAX_NESTING, POSITION_BYTES } from "../../core/layers/vector/geometry.js";
import type { InputFile } from "../input/input-file.js";
import { columnsOf, countRows, identifier, withDatabase } from "../table/sqlite.js";

export { prepare } from "../table/sqlite.js";

const ENVELOPE_BYTES = [0, 32, 48, 48, 64];

export function readRecords(file: InputFile, { name, crs, choose }: RecordsRequest): Records {
  return withDatabase(file, (database) => {
    if (!database.get("select 1 from sqlite_master where name = 'gpkg_geometry_columns'"))
      throw new Error("It has no vector layers. Export it again as a GeoPackage, or a raster as GeoTIFF.");
    const layers = database.all(
      "select * from gpkg_geometry_columns left join gpkg_spatial_ref_sys using (srs_id) order by table_name",
    );
    const layer = layers[choose(layers.map(({ table_name }) => String(table_name)))];
    const columns = columnsOf(database, String(layer.table_name));
    const shape = columns.find((column) => column.name.toLowerCase() === String(layer.column_name).toLowerCase())!;
    const key = columns.find((column) => column.isKey);
    const kept = columns.filter((column) => column !== shape && column !== key);
    const statement = database.prepare(`select * from ${identifier(String(layer.table_name))}`);
    try {
      const objectOf = objectMaker(kept.map(({ name }) => name));
      const rows = statement.iterate();
      const features = eachFeature(countRows(database, String(layer.table_name)), () => {
        const row = rows.next().value!;
        const geometry = geometryOf(row[shape.name] as Uint8Array | null);
        const properties = objectOf((i) => kept[i].convert(row[kept[i].name]));
        return key
          ? { type: "Feature", id: key.convert(row[key.name]) as number, geometry, properties }
          : { type: "Feature", geometry, properties };
      });
      return recordsOfVector(layerOf(name, features, () => projectionOfLayer(layer), crs));
    } finally {
      statement.finalize();
    }
  });
}

function projectionOfLayer({
  organization,
  organization_coordsys_id: code,
  definition,
  definition_12_063: newer,
}: Record<string, unknown>): Projection | undefined {
  const coded = /^epsg$/i.test(String(organization)) && projectionOfCode(Number(code));
  if (coded) return coded;
  const text = [definition, newer].find((it) => String(it).includes("["));
  return text ? projectionFromText(String(text)) : undefined;
}

function geometryOf(blob: Uint8Array | null): Geometry | null {
  if (!blob || blob[3] & 0x10) return null;
  if (blob[0] !== 0x47 || blob[1] !== 0x50) throw new RangeError();
  checkMemory("One of its features", { heap: (blob.length / 16) * POSITION_BYTES }, SPLIT);
  return checkedGeometry(
    parseWkb(new DataView(blob.buffer, blob.byteOffset, blob.length), 8 + ENVELOPE_BYTES[(blob[3] >> 1) & 7]),
  );
}

interface WkbGeometry {
  type: string;
  coordinates?: unknown[];
  geometries?: WkbGeometry[];
}

/** By WKB's numbers. From 9 on they may have arcs, but mostly have none. */
const TYPES: Record<number, string> = {
  ...{ 1: "Point", 2: "LineString", 3: "Polygon", 4: "MultiPoint", 5: "MultiLineString", 6: "MultiPolygon" },
  ...{ 7: "GeometryCollection", 9: "LineString", 10: "Polygon", 11: "MultiLineString", 12: "MultiPolygon" },
};

export function parseWkb(view: DataView, at: number): WkbGeometry {
  const shape = (nesting: number): WkbGeometry => {
    if (nesting > MAX_NESTING + 3) throw new Error(`nests its collections more than ${MAX_NESTING} deep`);
    const little = view.getUint8(at++) === 1;
    const int = (): number => view.getUint32((at += 4) - 4, little);
    const list = <T>(next: () => T): T[] => {
      const items = [];
      for (let left = int(); left > 0; left--) items.push(next());
      return items;
    };
    const flagged = int();
    const [code, more] = [
      (flagged & 0xffff) % 1000,
      Math.floor((flagged & 0xffff) / 1000) | (flagged >>> 31) | ((flagged >>> 29) & 2),
    ];
    const point = (): number[] => {
      const x = view.getFloat64(at, little);
      const y = view.getFloat64(at + 8, little);
      const position = more & 1 ? [x, y, view.getFloat64(at + 16, little)] : [x, y];
      at += 8 * position.length + (more & 2 ? 8 : 0);
      return position;
    };
    const type = TYPES[code];
    if (!type)
      throw new Error("has arcs or surfaces, which `ogr2ogr -nlt CONVERT_TO_LINEAR` turns into lines and polygons");
    if (code === 1) return { type, coordinates: point().filter((number) => number === number) };
    if (code <= 3) return { type, coordinates: code === 2 ? list(point) : list(() => list(point)) };
    const parts = list(() => shape(nesting + 1));
    if (code === 7) return { type, geometries: parts };
    const coordinates = parts.map((part) => part.coordinates!).filter((part) => part?.length !== 0);
    return {
      type,
      coordinates: code === 9 ? coordinates.flatMap((piece, i) => piece.slice(i > 0 ? 1 : 0)) : coordinates,
    };
  };
  return shape(0);
}
