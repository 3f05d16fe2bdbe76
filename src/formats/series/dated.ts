// The dates of a series' files: from a list such as MARS's, from their names, or from the model.
import { describe, mustBe, quoted } from "../../core/util/errors.js";
import { parseTimes, tryTimes } from "../../core/util/time.js";
import { baseName, headOf, type InputFile, withContent } from "../input/input-file.js";
import type { Located } from "../input/locate.js";
import { formatOf, isCsv } from "../registry.js";

export interface DatedFile {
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

export const isMetadata = ({ name }: InputFile): boolean => /^metadata\.csv$/i.test(baseName(name));

/** The table that lists a series' files, where the path leads to one. */
export function listIn({ kind, files }: Located): InputFile | undefined {
  return kind === "pattern" ? undefined : files.find(kind === "file" ? isList : isMetadata);
}

export function isList(file: InputFile): boolean {
  if (!isCsv(file.name)) return false;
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
export async function listedIn(list: InputFile): Promise<DatedFile[]> {
  const [{ parseCsv }, { textOf }] = [await import("../table/csv/parse.js"), await import("../input/text.js")];
  const name = baseName(list.name);
  const table = parseCsv(name, textOf(list));
  const [date, path] = [DATE_COLUMN, FILE_COLUMN].map((pattern) =>
    table.columns.find((column) => pattern.test(column)),
  );
  if (!date || !path) throw new Error(`${name} needs the columns "Date" and "File", but has ${quoted(table.columns)}.`);
  const texts = Array.from({ length: table.length }, (_, row) => table.text(row, date));
  return parseTimes(texts, (row) => `The date in ${table.where(row)} of ${name}`).map((time, row) => {
    const wanted = table.text(row, path).replaceAll("\\", "/");
    // Lists often keep the folders of the machine that they were made on.
    const file = wanted && (list.sibling(wanted) ?? list.sibling(baseName(wanted)));
    if (!file)
      throw new Error(
        `${describe(wanted)}, which ${table.where(row)} of ${name} names, is missing. Add it, or remove that line.`,
      );
    return { time, file };
  });
}

/** Dates are not looked for in the folders that all the files are in, unless a zip holds those. */
export function datedByName(files: InputFile[], { kind, path }: Located): DatedFile[] {
  const depth =
    kind === "pattern" ? path.slice(path.search(/[*?]/)).split(/[/\\]/).length : kind === "zip" ? Infinity : 1;
  const names = files.map(({ name }) => name.split(/[/\\]/).slice(-depth).join("/"));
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
