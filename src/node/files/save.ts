import { extname } from "node:path";
import type { ColumnTable } from "arquero";
import { mustBe } from "../../core/util/errors.js";
import { SPLIT, watchedList } from "../../core/util/memory.js";
import { keysIn } from "../../core/geo/geometry/properties.js";
import { type Raster, RasterLayer } from "../../core/layers/raster/raster.js";
import { type GeoFeature, type Vector, VectorLayer } from "../../core/layers/vector/vector.js";
import type { Columns, Sink } from "../outputs/sink.js";
import { writing } from "./write.js";

/** Writes a GeoTIFF (.tif), an ESRI ASCII grid (.asc) or a CSV grid (.csv). */
export async function writeRaster(path: string, raster: Raster): Promise<void> {
  if (!(raster instanceof RasterLayer)) throw mustBe("What writeRaster writes", "a raster", raster);
  const { saveRaster } = await import("../../formats/raster/write.js");
  writing(path, () => saveRaster(path, raster));
}

/** Writes GeoJSON (.geojson), in longitude and latitude, or CSV (.csv) with WKT, in the vector's own CRS. */
export async function writeVector(path: string, vector: Vector<unknown>): Promise<void> {
  if (!(vector instanceof VectorLayer)) throw mustBe("What writeVector writes", "a vector", vector);
  const { openFeatureSink } = await import("../outputs/sink.js");
  const isCsv = writing(path, () => {
    if (!/^\.((geo)?json|csv)$/i.test(extname(path))) throw new Error("A vector's path must end in .geojson or .csv.");
    return /\.csv$/i.test(path);
  });
  if (!isCsv) {
    const { features } = vector.toGeoJSON();
    return writeAll(await openFeatureSink(path), features);
  }
  const [{ geoJSONToWkt }, { prjWriter }] = [await import("betterknown"), await import("../../formats/crs/prj.js")];
  const features = vector.featuresIn(vector.projection);
  const names = keysIn(features.map(({ properties }) => properties));
  const writePrj = writing(path, () => prjWriter(path, vector.projection));
  const column = (name: string, valueOf: (feature: GeoFeature) => unknown): Columns[0] => [
    name,
    watchedList(`The column "${name}" of "${path}"`, features.length, SPLIT, (row) => valueOf(features[row])),
  ];
  const hasIds = !names.has("id") && features.some(({ id }) => id !== undefined);
  await writeColumns(path, {}, [
    column("WKT", ({ geometry }) => geometry && geoJSONToWkt(geometry)),
    ...(hasIds ? [column("id", ({ id }) => id)] : []),
    ...[...names].map((name) =>
      column(/^wkt$/i.test(name) ? `${name}_2` : name, ({ properties }) =>
        Object.hasOwn(properties, name) ? properties[name] : null,
      ),
    ),
  ]);
  writing(path, writePrj);
}

/** Writes CSV (.csv), Parquet (.parquet) or SQLite (.sqlite). `table` names it in SQLite; the rest are for CSV. */
export async function writeTable(
  path: string,
  table: ColumnTable,
  options: { table?: string; delimiter?: string; header?: boolean; decimals?: number } = {},
): Promise<void> {
  if (typeof table?.columnNames !== "function") throw mustBe("What writeTable writes", "an Arquero table", table);
  await writeColumns(
    path,
    options,
    table.columnNames().map((name) => [name, table.array(name) as unknown[]]),
  );
}

export async function writeColumns(path: string, options: object, columns: Columns): Promise<void> {
  await writeAll(await (await import("../outputs/sink.js")).openSink(path, options), columns);
}

async function writeAll<Piece>(sink: Sink<Piece>, all: Piece): Promise<void> {
  try {
    sink.append(all);
    await sink.finish();
  } finally {
    await sink.abort();
  }
}
