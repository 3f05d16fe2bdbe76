// Opens a time series of vector files.
import { vectorOf } from "../../core/layers/vector/located.js";
import type { Records } from "../../core/layers/vector/records.js";
import type { GeoFeature, VectorLayer } from "../../core/layers/vector/vector.js";
import { cannotRead, reading } from "../input/input-file.js";
import { type FileSystem, type Located, locateOrMatch, unzipped } from "../input/locate.js";
import { openRecords, withGeometry } from "../records.js";
import { dataFiles, RECORD_FORMATS } from "../registry.js";
import { type DatedFile, datedByName, datedPaths, listedIn, listIn } from "./dated.js";
import { checkSynchronous, inOrder, keyOf, type Series } from "./series.js";
import type { FileOptions } from "../../core/layers/vector/file-options.js";

/** Opens a pattern with dates in the files' names, a table or zip that lists dated files, or a path for each date. */
export async function openVectorSeries(
  fileSystem: FileSystem,
  source: string | Record<string, string>,
  options: FileOptions,
): Promise<Series<VectorLayer<GeoFeature>> | undefined> {
  const name = typeof source === "string" ? source : String(Object.values(source)[0]);
  const dated =
    typeof source === "string"
      ? await reading(source, async () => datedFiles(await locateOrMatch(fileSystem, source)))
      : await datedByKey(fileSystem, source);
  if (!dated) return undefined;
  const slices = inOrder(name, dated);
  const opened = await Promise.all(
    slices.map(({ file }) =>
      reading(file.name, async () => {
        const records = await openRecords(await unzipped(file), options, "layer");
        checkSynchronous(records.format, "GeoPackage or CSV");
        return records;
      }),
    ),
  );
  const slice = (index: number): VectorLayer<GeoFeature> => {
    try {
      const { file, read } = opened[index];
      return vectorOf(withGeometry(read() as Records, file, options.crs));
    } catch (cause) {
      throw cannotRead(slices[index].file.name, cause);
    }
  };
  return { name, times: slices.map(({ time }) => time), keys: slices.map(keyOf), slice };
}

async function datedFiles(located: Located): Promise<DatedFile[] | undefined> {
  const list = listIn(located);
  if (located.kind !== "pattern") return list && listedIn(list);
  const formats = RECORD_FORMATS.filter(({ isAsync }) => !isAsync);
  const files = /\.zip$/i.test(located.path) ? located.files : dataFiles(located.files, formats);
  if (files.length > 0) return datedByName(files, located);
  throw new Error("No vector file matches it. Check the pattern, which starts from the working folder.");
}

function datedByKey(fileSystem: FileSystem, source: Record<string, string>): Promise<DatedFile[]> {
  const opened = ({ time, path }: { time: number; path: string }): Promise<DatedFile> =>
    reading(path, () => {
      const file = fileSystem.at(path);
      if (Array.isArray(file)) throw new Error("A date needs one file. Give the path of one.");
      return { time, file };
    });
  return Promise.all(datedPaths(source).map(opened));
}
