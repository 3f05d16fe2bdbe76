import { existsSync } from "node:fs";
import { noGeometry } from "../../core/layers/vector/located.js";
import type { GeoFeature, VectorLayer } from "../../core/layers/vector/vector.js";
import { type Dated, datedByName, isList, isMetadata, listedIn, matching } from "./dated.js";
import { cannotRead, filesAt, filesOnDisk, reading } from "../input-file.js";
import { filesOf, formatOf } from "../registry.js";
import { type RecordOptions, recordsReader } from "../records.js";
import { datedPaths, inOrder, type Series } from "./series.js";

/** Opens a pattern with dates in the files' names, a table or zip that lists dated files, or a path for each date. */
export async function openVectorSeries(
  source: string | Record<string, string>,
  options: RecordOptions,
): Promise<Series<VectorLayer<GeoFeature>> | undefined> {
  const name = typeof source === "string" ? source : String(Object.values(source)[0]);
  const dated =
    typeof source === "string" ? await reading(source, () => datedFilesAt(source)) : await filesByDate(source);
  if (!dated) return undefined;
  const slices = inOrder(name, dated);
  const readers = await Promise.all(
    slices.map(({ file }) =>
      reading(file.name, () => {
        if (formatOf(file.name) === "parquet")
          throw new Error("A slice cannot be in Parquet. Save it as GeoPackage or CSV.");
        return recordsReader(
          file.name,
          /\.zip$/i.test(file.name) ? filesAt(file.name) : { files: [file], packed: false },
          options,
        );
      }),
    ),
  );
  const slice = (index: number): VectorLayer<GeoFeature> => {
    try {
      const records = readers[index]() as Awaited<ReturnType<(typeof readers)[0]>>;
      if (records.vector) return records.vector;
      throw noGeometry(records);
    } catch (cause) {
      throw cannotRead(slices[index].file.name, cause);
    }
  };
  return { name, times: slices.map(({ time }) => time), keys: slices.map(({ file }) => file.name), slice };
}

async function datedFilesAt(path: string): Promise<Dated[] | undefined> {
  if (/[*?]/.test(path) && !existsSync(path)) {
    const all = filesOnDisk(matching(path));
    const files = /\.zip$/i.test(path) ? all : filesOf(all, ["shapefile", "geopackage"], ["json"], ["csv"]);
    if (files.length === 0)
      throw new Error("No vector file matches it. Check the pattern, which starts from the working folder.");
    return datedByName(files, path.replace(/[^/\\]*[*?].*/, ""));
  }
  const { files, packed } = filesAt(path);
  const list = files.find(packed ? isMetadata : isList);
  return list && listedIn(list);
}

function filesByDate(source: Record<string, string>): Promise<Dated[]> {
  const opened = ({ time, path }: { time: number; path: string }): Promise<Dated> =>
    reading(path, () => ({ time, file: filesAt(path).packed ? filesOnDisk([path])[0] : filesAt(path).files[0] }));
  return Promise.all(datedPaths(source).map(opened));
}
