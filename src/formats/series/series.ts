import { statSync } from "node:fs";
import { describe, mustBe } from "../../core/util/errors.js";
import { parseTimes } from "../../core/util/time.js";
import type { RasterLayer } from "../../core/layers/raster/raster.js";
import { loadCodecs } from "../raster/geotiff/codecs.js";
import { type Dated, rasterFilesAt } from "./dated.js";
import { cannotRead, endingOf, filesAt, type InputFile, reading, withContent } from "../input-file.js";
import { filesOf } from "../registry.js";
import { openerFor, rasterOf, type RasterOptions, readRasterFile } from "../raster/raster.js";

export interface Series<Layer = RasterLayer> {
  readonly name: string;
  /** When each slice starts, ascending, in milliseconds. */
  readonly times: number[];
  /** Equal where slices are the same. */
  readonly keys: string[];
  /** Reads and decodes it afresh. */
  slice(index: number): Layer;
}

export interface SeriesOptions extends RasterOptions {
  /** Makes a series of one file's bands, which it counts from 0. */
  bandTime?: (band: number) => number;
}

type Slice = Dated & { band?: number };

/**
 * Opens a MARS zip, folder or metadata.csv; a pattern, zip or folder with dates in the files' names; a record of date to
 * path; or a file with `bandTime`. Undefined for a plain raster.
 */
export async function openSeries(
  source: string | Record<string, string>,
  options: SeriesOptions = {},
): Promise<Series | undefined> {
  if (typeof source !== "string") return seriesOf(Object.values(source ?? {})[0], await datedByKey(source), options);
  const found = await reading(source, () => rasterFilesAt(source));
  if (!Array.isArray(found) && !options.bandTime) return undefined;
  return seriesOf(source, Array.isArray(found) ? found : await reading(source, () => bandsOf(found, options)), options);
}

/** A raster, or the first slice of a series. */
export async function readFirst(path: string, options: RasterOptions): Promise<RasterLayer> {
  const found = await reading(path, () => rasterFilesAt(path));
  if (Array.isArray(found)) return (await seriesOf(path, found, options)).slice(0);
  return reading(path, () => readRasterFile(path, found, options));
}

const keyOf = ({ file, band }: Slice): string => (band ? `${file.name}, band ${band}` : file.name);

export function inOrder<S extends Slice>(name: string, given: S[]): S[] {
  const slices = given
    .toSorted((a, b) => a.time - b.time)
    .filter((slice, i, sorted) => {
      if (sorted[i - 1]?.time !== slice.time) return true;
      if (keyOf(sorted[i - 1]) === keyOf(slice)) return false;
      const both = `"${keyOf(sorted[i - 1])}" and "${keyOf(slice)}"`;
      throw cannotRead(
        name,
        `${both} both start at ${new Date(slice.time).toISOString()}. Give each a time of its own.`,
      );
    });
  if (slices.length === 0) throw cannotRead(name, "It lists no files. Add a row for each date.");
  return slices;
}

async function seriesOf(name: string, given: Slice[], options: SeriesOptions): Promise<Series> {
  const slices = inOrder(name, given);
  if (options.bandTime && !slices[0].band)
    throw cannotRead(name, "Its files have dates already. Leave out the times of bands.");
  const files = slices.map(({ file }) => file);
  const open = await openerFor(files);
  // Which compressions the later slices have is not known until a tick opens them.
  if (files.some((file) => ![".asc", ".csv"].includes(endingOf(file.name)))) await loadCodecs();
  return {
    name,
    times: slices.map(({ time }) => time),
    keys: slices.map(keyOf),
    slice(index) {
      if (!slices[index]) throw mustBe(`A slice of "${name}"`, `a whole number from 0 to ${slices.length - 1}`, index);
      const { file, band = options.band } = slices[index];
      try {
        return withContent(file, (content) => rasterOf(name, file, open(file, content), { ...options, band }));
      } catch (cause) {
        throw cannotRead(file.name === name ? name : `${file.name}" of "${name}`, cause);
      }
    },
  };
}

async function bandsOf(file: InputFile, { band, bandTime }: SeriesOptions): Promise<Slice[]> {
  if (band !== undefined) throw new Error("Its bands are its times, so `band` cannot choose one. Leave it out.");
  const open = await openerFor([file]);
  return Array.from({ length: withContent(file, (content) => open(file, content).bands) }, (_, index) => {
    const time = bandTime!(index);
    if (!Number.isFinite(time)) throw mustBe(`The time of band ${index + 1}`, "a date", time);
    return { time, file, band: index + 1 };
  });
}

async function datedByKey(source: Record<string, string>): Promise<Dated[]> {
  const dated = [];
  for (const { time, path } of datedPaths(source)) {
    const file = await reading(path, () => {
      const { files, packed } = filesAt(path);
      const rasters = packed ? filesOf(files, ["raster"], ["csv"]) : files;
      if (rasters.length !== 1 || statSync(path).isDirectory())
        throw new Error("A date needs one raster. Give the path of one.");
      // Zips may all have a file of one name, and names tell slices apart.
      return packed ? { ...rasters[0], name: `${path}/${rasters[0].name}` } : rasters[0];
    });
    dated.push({ time, file });
  }
  return dated;
}

export function datedPaths(source: Record<string, string>): { time: number; path: string }[] {
  const entries = Object.entries(source ?? {});
  if (entries.length === 0 || Array.isArray(source))
    throw mustBe("A series", `a path, a pattern, or dates with paths, such as { "2024-03-01": "march.tif" }`, source);
  const times = parseTimes(
    entries.map(([date]) => date),
    (i) => `The date of ${describe(entries[i][1])}`,
  );
  return entries.map(([, path], i) => ({ time: times[i], path }));
}
