// Writes a vector as a layer of a GeoPackage, and keeps the file's other layers.
import type { Geometry } from "geojson";
import type { Database, JSValue } from "node-sqlite3-wasm";
import type { Projection } from "../../core/geo/crs/projection.js";
import { LON_LAT } from "../../core/geo/crs/projection.js";
import { boxOf, partsOf, pathsOf } from "../../core/geo/geometry/parts.js";
import { keysIn } from "../../core/geo/geometry/properties.js";
import type { GeoFeature, VectorLayer } from "../../core/layers/vector/vector.js";
import { mustBe } from "../../core/util/errors.js";
import { epsgCodeOf, wktOf } from "../crs/wkt.js";
import type { Destination } from "../format.js";
import { baseName, viewOf, withoutEnding } from "../input/input-file.js";
import { checkSqliteNames, identifier } from "../table/sqlite.js";
import { asText, type TableValue, toValue } from "../table/values.js";
import { toWkb } from "./wkb.js";

/** The tables that version 1.3 of the standard asks for. 0x47504B47 spells GPKG. */
const SCHEMA = `
pragma application_id = 1196444487;
pragma user_version = 10300;
create table gpkg_spatial_ref_sys (
  srs_name TEXT NOT NULL, srs_id INTEGER NOT NULL PRIMARY KEY, organization TEXT NOT NULL,
  organization_coordsys_id INTEGER NOT NULL, definition TEXT NOT NULL, description TEXT);
create table gpkg_contents (
  table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL, identifier TEXT UNIQUE, description TEXT DEFAULT '',
  last_change DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
  min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE, srs_id INTEGER REFERENCES gpkg_spatial_ref_sys (srs_id));
insert into gpkg_spatial_ref_sys values
  ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined', null),
  ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined', null);`;
const GEOMETRY_COLUMNS = `
create table if not exists gpkg_geometry_columns (
  table_name TEXT NOT NULL UNIQUE REFERENCES gpkg_contents (table_name), column_name TEXT NOT NULL,
  geometry_type_name TEXT NOT NULL, srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys (srs_id),
  z TINYINT NOT NULL, m TINYINT NOT NULL, PRIMARY KEY (table_name, column_name))`;
/** The same vector then always gives the same bytes. */
const LAST_CHANGE = "1970-01-01T00:00:00.000Z";

interface Column {
  readonly name: string;
  readonly type: string;
  readonly values: TableValue[];
}

export function writeVector(
  to: Destination,
  vector: VectorLayer<unknown>,
  layer = withoutEnding(baseName(to.file.name)),
): Promise<void> {
  if (typeof layer !== "string" || /^(gpkg_|sqlite_|rtree_|$)/i.test(layer))
    throw mustBe("`layer`", `a name that does not start with "gpkg_", "sqlite_" or "rtree_"`, layer);
  const features = vector.raw;
  const columns = columnsOf(features);
  checkSqliteNames(columns.map(({ name }) => name));
  return to.changeDatabase((database) => {
    const tables = database.all("select name from sqlite_master where type = 'table'").map(({ name }) => String(name));
    if (tables.length === 0) database.exec(SCHEMA);
    else if (!tables.includes("gpkg_contents"))
      throw new Error("A database is there that is not a GeoPackage. Remove it, or choose another path.");
    database.exec(GEOMETRY_COLUMNS);
    dropLayer(database, layer, tables);
    srsIdOf(database, LON_LAT);
    addLayer(database, layer, features, columns, srsIdOf(database, vector.projection));
  });
}

function columnsOf(features: readonly GeoFeature[]): Column[] {
  const keys = [...keysIn(features.map(({ properties }) => properties))];
  const column = (name: string, valueOf: (feature: GeoFeature) => unknown): Column => {
    const values = features.map((feature) => toValue(valueOf(feature)));
    return { name, type: typeOf(values), values };
  };
  const columns = keys.map((key) =>
    column(key, ({ properties }) => (Object.hasOwn(properties, key) ? properties[key] : null)),
  );
  const hasOwnIds = features.some(({ id }, i) => id !== undefined && id !== i + 1);
  return hasOwnIds && !keys.some((key) => /^f?id$/i.test(key)) ? [column("id", ({ id }) => id), ...columns] : columns;
}

function typeOf(values: TableValue[]): string {
  const all = (test: (value: TableValue) => boolean): boolean => values.every((it) => it === null || test(it));
  if (all((it) => typeof it === "string")) return "TEXT";
  if (all(Number.isSafeInteger)) return "INTEGER";
  if (all((it) => typeof it === "number")) return "REAL";
  return all((it) => typeof it === "boolean") ? "BOOLEAN" : all((it) => it instanceof Date) ? "DATETIME" : "TEXT";
}

/** With its spatial index, and all that the file says about it. */
function dropLayer(database: Database, layer: string, tables: string[]): void {
  const shape = database.get("select column_name from gpkg_geometry_columns where lower(table_name) = lower(?)", [
    layer,
  ]);
  if (!shape) {
    if (!database.get("select 1 from sqlite_master where lower(name) = lower(?)", [layer])) return;
    throw new Error(
      `It has a table "${layer}" that is no vector layer. Choose another name, with the \`layer\` option.`,
    );
  }
  const index = `rtree_${layer}_${shape.column_name}`;
  // This build of SQLite has no R-trees, so it cannot drop one as such.
  database.exec("pragma writable_schema = on");
  database.run("delete from sqlite_master where lower(name) = lower(?)", [index]);
  database.exec("pragma writable_schema = reset");
  for (const table of [layer, `${index}_node`, `${index}_parent`, `${index}_rowid`])
    database.exec(`drop table if exists ${identifier(table)}`);
  for (const table of [
    "extensions",
    "data_columns",
    "metadata_reference",
    "ogr_contents",
    "geometry_columns",
    "contents",
  ])
    if (tables.includes(`gpkg_${table}`))
      database.run(`delete from gpkg_${table} where lower(table_name) = lower(?)`, [layer]);
}

/** Adds the CRS, unless the file has it. */
function srsIdOf(database: Database, projection: Projection | undefined): number {
  if (!projection) return -1;
  const [code, wkt] = [epsgCodeOf(projection), wktOf(projection)];
  const find = (test: string, ...values: JSValue[]): number | undefined =>
    database.get(`select srs_id from gpkg_spatial_ref_sys where ${test}`, values)?.srs_id as number | undefined;
  const known = code
    ? find("upper(organization) = 'EPSG' and organization_coordsys_id = ?", code)
    : find("definition = ?", wkt);
  if (known !== undefined) return known;
  const id =
    code && find("srs_id = ?", code) === undefined ? code : Math.max(100_000, find("1 order by srs_id desc")! + 1);
  const hasNewer = database.get(
    "select 1 from pragma_table_info('gpkg_spatial_ref_sys') where name = 'definition_12_063'",
  );
  database.run(
    `insert into gpkg_spatial_ref_sys (srs_name, srs_id, organization, organization_coordsys_id, definition${hasNewer ? ", definition_12_063" : ""})
     values (?, ?, ?, ?, ?${hasNewer ? ", 'undefined'" : ""})`,
    [/"([^"]*)"/.exec(wkt)?.[1] ?? projection.name, id, code ? "EPSG" : "NONE", code ?? id, wkt],
  );
  return id;
}

function addLayer(
  database: Database,
  layer: string,
  features: readonly GeoFeature[],
  columns: Column[],
  srsId: number,
): void {
  const free = (name: string): string => {
    let unique = name;
    for (let copy = 1; columns.some((it) => it.name.toLowerCase() === unique); copy++) unique = `${name}_${copy}`;
    return unique;
  };
  const paths = features.map(({ geometry }) => pathsOf(partsOf(geometry)));
  const types = new Set(features.flatMap(({ geometry }) => geometry?.type.toUpperCase() ?? []));
  // QGIS shows polygons and multipolygons as one layer only if they are of one type.
  const multi = [...types].find(
    (it) => types.size === 2 && types.has(it.replace(/^MULTI/, "")) && it.startsWith("MULTI"),
  );
  const type = multi ?? (types.size === 1 ? [...types][0] : "GEOMETRY");
  const hasHeights = paths.some((it) => it.some((path) => path.some((point) => point.length > 2)));
  const box = boxOf(paths.flat()).map((edge) => (Number.isFinite(edge) ? edge : null));
  const declared = columns.map((it) => `, ${identifier(it.name)} ${it.type}`).join("");
  database.exec(
    `create table ${identifier(layer)} (${free("fid")} INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, ${free("geom")} ${type}${declared})`,
  );
  database.run(
    "insert into gpkg_contents (table_name, data_type, identifier, last_change, min_x, min_y, max_x, max_y, srs_id) values (?, 'features', ?, ?, ?, ?, ?, ?, ?)",
    [layer, layer, LAST_CHANGE, ...box, srsId],
  );
  database.run("insert into gpkg_geometry_columns values (?, ?, ?, ?, ?, 0)", [
    layer,
    free("geom"),
    type,
    srsId,
    +hasHeights,
  ]);

  const insert = database.prepare(`insert into ${identifier(layer)} values (null, ?${", ?".repeat(columns.length)})`);
  try {
    features.forEach(({ geometry }, row) => {
      const isPromoted = multi && geometry && "coordinates" in geometry && !geometry.type.startsWith("Multi");
      const shape = isPromoted
        ? ({ type: `Multi${geometry.type}`, coordinates: [geometry.coordinates] } as Geometry)
        : geometry;
      const blob =
        shape && paths[row].some(({ length }) => length > 0) ? blobOf(shape, paths[row], srsId, hasHeights) : null;
      const cells = columns.map(({ type, values: { [row]: value } }) =>
        value !== null && (type === "TEXT" || type === "DATETIME") ? asText(value) : (value as JSValue),
      );
      insert.run([blob, ...cells]);
    });
  } finally {
    insert.finalize();
  }
}

/** The format's header, with the shape's box, and then WKB. */
function blobOf(geometry: Geometry, paths: number[][][], srsId: number, hasHeights: boolean): Uint8Array {
  const blob = toWkb(geometry, hasHeights, 40);
  const view = viewOf(blob);
  view.setUint32(0, 0x47500003);
  view.setInt32(4, srsId, true);
  const [west, south, east, north] = boxOf(paths);
  [west, east, south, north].forEach((edge, i) => view.setFloat64(8 + 8 * i, edge, true));
  return blob;
}
