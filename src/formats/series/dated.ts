import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { describe, quoted } from "../../core/util/errors.js";
import { parseTimes, tryTimes } from "../../core/util/time.js";
import { filesAt, filesOnDisk, headOf, type InputFile, isVisible, withContent } from "../input-file.js";
import { filesOf, formatOf } from "../registry.js";

// Finds the files of a raster or a series, and their dates.

export interface Dated {
  readonly time: number;
  readonly file: InputFile;
}

const DATE_COLUMN = /^(date|time|date_?time|timestamp|start(_?(date|time))?|(valid_?)?from|year)$/i;
const FILE_COLUMN = /^(file(_? ?name)?|path|source)$/i;
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
const GAP = "[-_./ ]";
const dayOfYear = (year: string, day: string): string =>
  +day < 1 || +day > 366 ? "" : new Date(Date.UTC(+year, 0, +day)).toISOString();
/** The ways that names hold dates, fullest first, and how to spell each for `parseTimes`. */
const SPELLINGS: [pattern: string, spell: (...parts: string[]) => string][] = [
  [
    `(\\d{4})${GAP}?(\\d\\d)${GAP}?(\\d\\d)(?:T|${GAP})?(?!\\d{4}${GAP}\\d)(\\d\\d)(?:[-_.:h]?(\\d\\d)(?:[-_.:m]?(\\d\\d))?)?`,
    (y, m, d, h, min = "0", s = "0") => `${y}-${m}-${d} ${h}:${min}:${s}`,
  ],
  [`(\\d{4})${GAP}(\\d\\d?|${MONTH})${GAP}(\\d\\d?)`, (y, m, d) => `${y}-${m}-${d}`],
  [`(\\d{4})(\\d\\d)(\\d\\d)`, (y, m, d) => `${y}-${m}-${d}`],
  [`(\\d\\d?)${GAP}?(${MONTH})${GAP}?(\\d{4})`, (d, m, y) => `${y}-${m}-${d}`],
  [`(\\d\\d?)(${GAP})(\\d\\d?)\\2(\\d{4})`, (a, gap, b, y) => [a, b, y].join(gap === "." ? "." : "/")],
  [`(\\d{4})(?:${GAP}?doy)?(\\d{3})`, dayOfYear],
  [`(\\d{4})(?:${GAP}(\\d)|${GAP}?(\\d\\d|${MONTH}))`, (y, short, m) => `${y}-${short ?? m}`],
  [`(\\d\\d?(?=${GAP})|${MONTH})${GAP}?(\\d{4})`, (m, y) => `${y}-${m}`],
  [`(\\d{4})`, (y) => y],
  // Last, since the number after a year may be anything.
  [`(\\d{4})${GAP}(\\d{3})`, dayOfYear],
];

/** The one file of a plain raster, or the dated files of a series. */
export async function rasterFilesAt(path: string): Promise<InputFile | Dated[]> {
  if (/[*?]/.test(path) && !existsSync(path)) {
    const files = filesOf(filesOnDisk(matching(path)), ["raster"], ["csv"]);
    if (files.length === 0)
      throw new Error("No raster matches it. Check the pattern, which starts from the working folder.");
    const fixed = path.replace(/[^/\\]*[*?].*/, "");
    return datedByName(files, fixed);
  }
  const { files, packed } = filesAt(path);
  const list = packed ? files.find(isMetadata) : files.find(isList);
  if (list) return listedIn(list);
  const rasters = packed ? filesOf(files, ["raster"], ["csv"]) : files;
  const isFolder = statSync(path).isDirectory();
  if (rasters.length === 1 && !isFolder) return rasters[0];
  if (rasters.length === 0)
    throw new Error(`It is a ${isFolder ? "folder" : "zip"} with no GeoTIFF, ASCII grid or CSV grid in it.`);
  try {
    return datedByName(rasters, isFolder ? path : "");
  } catch (cause) {
    throw new Error(`It is a ${isFolder ? "folder" : "zip"} with no metadata.csv. ${(cause as Error).message}`);
  }
}

export const isMetadata = ({ name }: InputFile): boolean => /^metadata\.csv$/i.test(basename(name));

export function isList(file: InputFile): boolean {
  if (formatOf(file.name) !== "csv") return false;
  if (isMetadata(file)) return true;
  const words = withContent(file, headOf)
    .replaceAll("\0", "")
    .split(/[^\w]+/);
  return (
    [DATE_COLUMN, FILE_COLUMN].every((column) => words.some((word) => column.test(word))) &&
    words.some((word) => formatOf(`a.${word}`))
  );
}

/** MARS's metadata.csv. */
export async function listedIn(list: InputFile): Promise<Dated[]> {
  const [{ parseCsv }, { textOf }] = [await import("../table/csv.js"), await import("../text.js")];
  const name = basename(list.name);
  const table = parseCsv(name, textOf(list));
  const [date, path] = [DATE_COLUMN, FILE_COLUMN].map((pattern) =>
    table.columns.find((column) => pattern.test(column)),
  );
  if (!date || !path) throw new Error(`${name} needs the columns "Date" and "File", but has ${quoted(table.columns)}.`);
  const texts = Array.from({ length: table.length }, (_, row) => table.text(row, date));
  return parseTimes(texts, (row) => `The date in ${table.where(row)} of ${name}`).map((time, row) => {
    const wanted = table.text(row, path).replaceAll("\\", "/");
    // Lists often keep the folders of the machine that they were made on.
    const file = wanted && (list.sibling(wanted) ?? list.sibling(basename(wanted)));
    if (!file)
      throw new Error(
        `${describe(wanted)}, which ${table.where(row)} of ${name} names, is missing. Add it, or remove that line.`,
      );
    return { time, file };
  });
}

/** Dates are looked for in the part of each path that follows `folder`. */
export function datedByName(files: InputFile[], folder: string): Dated[] {
  const names = files.map(({ name }) => (folder ? relative(folder, name) : name).replaceAll("\\", "/"));
  let unclear: string[] | undefined;
  for (const [pattern, spell] of SPELLINGS) {
    // A number before "m" or "km" is the size of the cells.
    const regex = new RegExp(`(?<!\\d)(?=${pattern}(?!\\d|k?m(?![a-z])))`, "gi");
    const found = names.map((name) => [...name.matchAll(regex)].map((match) => spell(...match.slice(1))));
    // A name may hold other dates and numbers, such as a version's. The date is the first that tells the files apart.
    for (let nth = 0; found.every((dates) => nth < dates.length); nth++) {
      const texts = found.map((dates) => dates[nth]);
      if (new Set(texts).size < files.length || !texts.every((text) => /(?<!\d)(1[6-9]|2[0-3])\d\d/.test(text)))
        continue;
      const times = tryTimes(texts);
      if (times) return files.map((file, i) => ({ time: times[i], file }));
      if (texts[0].includes("/")) unclear = texts;
    }
    if (unclear) parseTimes(unclear, (i) => `The date in the name "${names[i]}"`);
  }
  const shown = quoted(names.slice(0, 5)) + (names.length > 5 ? " and more" : "");
  throw new Error(
    `The names of its files (${shown}) do not each hold a date of their own. Name them like "rain_2024-03-01.tif", or give the path of one.`,
  );
}

/** The paths that match a pattern with * and ?, in any of its parts. */
export function matching(pattern: string): string[] {
  const fixed = pattern.replace(/[^/\\]*[*?].*/, "");
  let paths = [fixed || "."];
  for (const part of pattern.slice(fixed.length).split(/[/\\]/)) {
    const regex = new RegExp(
      `^${part
        .replace(/[^\w*?]/g, "\\$&")
        .replace(/\*+/g, ".*")
        .replaceAll("?", ".")}$`,
      "i",
    );
    paths = paths
      .filter((folder) => statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      .flatMap((folder) =>
        readdirSync(folder)
          .filter((name) => isVisible(name) && regex.test(name))
          .map((name) => join(folder, name)),
      );
  }
  return paths.sort();
}
