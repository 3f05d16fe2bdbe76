import { basename, extname, resolve } from "node:path";
import { checkOptions, checkWhole, mustBe, quoted } from "../../core/util/errors.js";
import type { GeoFeature } from "../../core/layers/vector/vector.js";
import { guarded } from "../../core/util/csv-values.js";
import { formatOf } from "../../formats/registry.js";
import { type FileProgress, GrowingOutput } from "../files/growing.js";
import { asText, type SpoolMark, toJson, toValue } from "./spool.js";
import { SpooledFile, type SpooledFormat } from "./spooled.js";
import { cannotWrite, writeWith, writing } from "../files/write.js";

export type Columns = readonly (readonly [name: string, values: ArrayLike<unknown>])[];
export type Mark = FileProgress | SpoolMark;

/** Takes a file's content piece by piece, in flat memory. Nothing is at its path until `finish`. */
export interface Sink<Piece = Columns> {
  /** Of a table, every piece has the same columns. If this throws, `finish` can still keep the earlier pieces. */
  append(piece: Piece): void;
  /** How far it has come. */
  mark(): Mark;
  /** What it has taken so far then outlasts this process, until a sink of the same path finishes. */
  keep(): void;
  /** Before the first row, takes what an earlier sink had at a mark. It is false if that is no longer there. */
  resume(mark: Mark): Promise<boolean>;
  finish(): Promise<void>;
  /** Leaves the path as it was. It does nothing after `finish`. */
  abort(): Promise<void>;
}

export interface SinkOptions {
  /** In SQLite; by default, the file's name. It replaces a table of that name, and others are kept. */
  table?: string;
  /** These three are for CSV. */
  delimiter?: string;
  header?: boolean;
  decimals?: number;
}

/** By path. Sinks that share one of these write their tables of a database together, when the last of them finishes. */
export type SharedFiles = Map<string, SpooledFile>;

export interface Writer<Piece> extends Pick<Sink<Piece>, "append" | "mark" | "keep" | "resume"> {
  commit(): void | Promise<void>;
  discard(): void;
}
export type TableWriter = Writer<{ names: string[]; columns: ArrayLike<unknown>[]; isFirst: boolean }>;

/** CSV, Parquet or SQLite, by the path's ending. */
export async function openSink(
  path: string,
  options: SinkOptions = {},
  shared: SharedFiles = new Map(),
): Promise<Sink> {
  checkOptions("a table's output", options, ["table", "delimiter", "header", "decimals"]);
  const format = writing(path, () => (/\.gz$/i.test(path) ? undefined : formatOf(path)));
  const sqlite = format === "sqlite" ? await import("./sqlite.js") : undefined;
  const parquet = format === "parquet" ? await import("./parquet.js") : undefined;
  const spooled = (table: string, format: SpooledFormat): TableWriter => {
    if (!shared.has(resolve(path))) shared.set(resolve(path), new SpooledFile(path, format));
    return shared.get(resolve(path))!.addTable(table);
  };
  return sinkOf(path, () => {
    if (format === "csv") return checkedColumns(csvWriter(path, options));
    if (parquet)
      return checkedColumns(
        spooled("", {
          write: (tables) => writeWith(path, ({ temporary }) => parquet.writeParquet(temporary, tables.get("")!)),
          scan: () => (take) => parquet.scanParquet(path, take),
        }),
      );
    if (!sqlite) throw new Error("A table's path must end in .csv, .parquet or .sqlite.");
    const { table = basename(path, extname(path)) } = options;
    if (typeof table !== "string" || /^$|^sqlite_|\0/i.test(table))
      throw mustBe("`table`", `a name that does not start with "sqlite_"`, table);
    sqlite.hasDatabase(path);
    return checkedColumns(
      spooled(table, {
        write: (tables) => sqlite.writeSqlite(path, tables),
        scan: (name) => (take) => sqlite.scanSqlite(path, name, take),
      }),
      sqlite.checkSqliteNames,
    );
  });
}

export interface FeatureSink extends Sink<Iterable<GeoFeature>> {
  /** Claims room on the disk for so many bytes of features that are yet to come. */
  reserve(bytes: number): void;
}

/** A GeoJSON collection. The features are written as they are, so they should be in longitude and latitude. */
export async function openFeatureSink(path: string): Promise<FeatureSink> {
  const [START, END] = ['{"type":"FeatureCollection","features":[', "\n]}\n"];
  const output = writing(path, () => new GrowingOutput(path));
  const sink = sinkOf<Iterable<GeoFeature>>(path, () => ({
    ...textWriter(output),
    append: (features) =>
      output.append(() => {
        let separator = output.size > START.length ? ",\n" : "\n";
        if (output.size === 0) output.write(START);
        for (const { geometry, ...rest } of features) {
          output.write(`${separator}${toJson(rest).slice(0, -1)},"geometry":${JSON.stringify(geometry ?? null)}}`);
          separator = ",\n";
        }
      }, END.length),
    commit() {
      output.append(() => output.write(output.size === 0 ? START + END : END));
      output.commit();
    },
  }));
  return { ...sink, reserve: (bytes) => writing(path, () => output.reserve(bytes + END.length)) };
}

function textWriter(output: GrowingOutput): Omit<Writer<never>, "append"> {
  return {
    mark: () => output.extent,
    keep: () => output.keep(),
    resume: (mark) => output.resume(mark as FileProgress),
    commit: () => output.commit(),
    discard: () => output.discard(),
  };
}

function sinkOf<Piece>(path: string, open: () => Writer<Piece>): Sink<Piece> {
  let writer: Writer<Piece> | undefined = writing(path, open);
  const abort = async (): Promise<void> => {
    writer?.discard();
    writer = undefined;
  };
  const attempt = <T>(step: (writer: Writer<Piece>) => T): T =>
    writing(path, () => {
      if (!writer) throw new Error("It has been finished or given up already.");
      try {
        return step(writer);
      } catch (error) {
        if (error instanceof ColumnsError) void abort();
        throw error;
      }
    });
  const fail = (cause: unknown): never => {
    throw cannotWrite(path, cause);
  };
  return {
    append: (piece) => attempt((it) => it.append(piece)),
    mark: () => attempt((it) => it.mark()),
    keep: () => attempt((it) => it.keep()),
    resume: (mark) => attempt((it) => it.resume(mark)).catch(fail),
    finish: async () =>
      attempt(async (it) => it.commit())
        .catch(fail)
        .finally(abort),
    abort,
  };
}

/** The pieces are not of one table, so none is worth keeping. */
class ColumnsError extends Error {}

function checkedColumns(writer: TableWriter, checkNames?: (names: string[]) => void): Writer<Columns> {
  let first: string[] | undefined;
  return {
    ...writer,
    append(piece) {
      const [names, columns] = [piece.map(([name]) => name), piece.map(([, values]) => values)];
      if (names.length === 0) return;
      if (new Set(names).size < names.length || columns.some(({ length }) => length !== columns[0].length))
        throw new ColumnsError(`Its columns (${quoted(names)}) must have different names and the same length.`);
      if (!first) checkNames?.(names);
      else if (first.length !== names.length || first.some((name, i) => name !== names[i]))
        throw new ColumnsError(`Its columns were ${quoted(first)}, and cannot become ${quoted(names)}.`);
      writer.append({ names, columns, isFirst: !first });
      first = names;
    },
  };
}

function csvWriter(
  path: string,
  { delimiter = /\.(tsv|tab)$/i.test(path) ? "\t" : ",", header = true, decimals }: SinkOptions,
): TableWriter {
  if (typeof delimiter !== "string" || !/^[^\w"'.\r\n+-]$/.test(delimiter))
    throw mustBe("`delimiter`", `one sign, such as "," or ";"`, delimiter);
  if (decimals !== undefined && checkWhole("`decimals`", decimals) > 100)
    throw mustBe("`decimals`", "100 or less", decimals);
  // Any usual separator is quoted, since a spreadsheet may split at another than ours and find a formula after it.
  let separators = /[",;|\t\r\n]/;
  const quote = (text: string): string =>
    separators.test(text) || text.includes(delimiter) ? `"${text.replaceAll('"', '""')}"` : text;
  const cellOf = (given: unknown): string => {
    if (typeof given === "number")
      return decimals === undefined || Number.isInteger(given) ? String(given) : given.toFixed(decimals);
    const value = toValue(given);
    return value === null ? "" : typeof value === "string" ? quote(guarded(value)) : asText(value);
  };
  const output = new GrowingOutput(path);
  return {
    ...textWriter(output),
    append: ({ names, columns, isFirst }) =>
      output.append(() => {
        // With nothing else to go by, a reader would split at spaces.
        if (names.length === 1) separators = /[",;|\s]/;
        if (isFirst && header) output.write(`${names.map(cellOf).join(delimiter)}\n`);
        for (let row = 0; row < columns[0].length; row++) {
          let line = cellOf(columns[0][row]);
          for (let i = 1; i < columns.length; i++) line += delimiter + cellOf(columns[i][row]);
          // A row with no value at all would be passed over as blank.
          output.write(line.length < columns.length ? `NA${line}\n` : `${line}\n`);
        }
      }),
  };
}
