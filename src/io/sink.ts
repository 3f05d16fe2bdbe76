import { basename, extname } from "node:path";
import { checkOptions, checkWhole, mustBe, quoted } from "../base/errors.js";
import type { GeoFeature } from "../layers/vector.js";
import { guarded } from "../base/cells.js";
import { formatOf } from "./formats.js";
import { asText, Spool, toJson, toValue } from "./spool.js";
import { Output, writeWith, writing } from "./write.js";

export type Columns = readonly (readonly [name: string, values: ArrayLike<unknown>])[];

/** Takes a file's content piece by piece, in flat memory. Nothing is at its path until `finish`. */
export interface Sink<Piece = Columns> {
  /** Of a table, every piece has the same columns. If this throws, the sink is aborted. */
  append(piece: Piece): void;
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

interface Writer<Piece> {
  append(piece: Piece): void;
  commit(): void;
  discard(): void;
}
type TableWriter = Writer<{ names: string[]; columns: ArrayLike<unknown>[]; isFirst: boolean }>;

/** CSV, Parquet or SQLite, by the path's ending. */
export async function openSink(path: string, options: SinkOptions = {}): Promise<Sink> {
  checkOptions("a table's output", options, ["table", "delimiter", "header", "decimals"]);
  const format = writing(path, () => (/\.gz$/i.test(path) ? undefined : formatOf(path)));
  const sqlite = format === "sqlite" ? await import("./sqlite.js") : undefined;
  const parquet = format === "parquet" ? await import("./parquet.js") : undefined;
  return sinkOf(path, () => {
    if (format === "csv") return checkedColumns(csvWriter(path, options));
    if (parquet) return checkedColumns(spooled(path, parquet.writeParquet));
    if (!sqlite) throw new Error("A table's path must end in .csv, .parquet or .sqlite.");
    const { table = basename(path, extname(path)) } = options;
    if (typeof table !== "string" || /^$|^sqlite_|\0/i.test(table))
      throw mustBe("`table`", `a name that does not start with "sqlite_"`, table);
    sqlite.hasDatabase(path);
    return checkedColumns(
      spooled(path, (temporary, spool) => sqlite.writeSqlite(path, temporary, table, spool)),
      sqlite.checkSqliteNames,
    );
  });
}

/** A GeoJSON collection. The features are written as they are, so they should be in longitude and latitude. */
export async function openFeatureSink(path: string): Promise<Sink<Iterable<GeoFeature>>> {
  return sinkOf(path, () => {
    const output = new Output(path);
    output.write('{"type":"FeatureCollection","features":[');
    let separator = "\n";
    return {
      append(features) {
        for (const { geometry, ...rest } of features) {
          output.write(`${separator}${toJson(rest).slice(0, -1)},"geometry":${JSON.stringify(geometry ?? null)}}`);
          separator = ",\n";
        }
      },
      commit() {
        output.write("\n]}\n");
        output.commit();
      },
      discard: () => output.discard(),
    };
  });
}

function sinkOf<Piece>(path: string, open: () => Writer<Piece>): Sink<Piece> {
  let writer: Writer<Piece> | undefined = writing(path, open);
  const close = (): void => {
    writer?.discard();
    writer = undefined;
  };
  const attempt = (step: (writer: Writer<Piece>) => void): void =>
    writing(path, () => {
      if (!writer) throw new Error("It has been finished or given up already.");
      try {
        step(writer);
      } catch (error) {
        close();
        throw error;
      }
    });
  return {
    append: (piece) => attempt((it) => it.append(piece)),
    async finish() {
      attempt((it) => it.commit());
      close();
    },
    abort: async () => close(),
  };
}

function checkedColumns(writer: TableWriter, checkNames?: (names: string[]) => void): Writer<Columns> {
  let first: string[] | undefined;
  return {
    ...writer,
    append(piece) {
      const [names, columns] = [piece.map(([name]) => name), piece.map(([, values]) => values)];
      if (names.length === 0) return;
      if (new Set(names).size < names.length || columns.some(({ length }) => length !== columns[0].length))
        throw new Error(`Its columns (${quoted(names)}) must have different names and the same length.`);
      if (!first) checkNames?.(names);
      else if (first.length !== names.length || first.some((name, i) => name !== names[i]))
        throw new Error(`Its columns were ${quoted(first)}, and cannot become ${quoted(names)}.`);
      writer.append({ names, columns, isFirst: !first });
      first = names;
    },
  };
}

function spooled(path: string, write: (temporary: string, spool: Spool) => void): TableWriter {
  const spool = new Spool(path);
  return {
    append: ({ names, columns }) => spool.append(names, columns),
    commit: () => writeWith(path, ({ temporary }) => write(temporary, spool)),
    discard: () => spool.discard(),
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
  const output = new Output(path);
  return {
    append({ names, columns, isFirst }) {
      // With nothing else to go by, a reader would split at spaces.
      if (names.length === 1) separators = /[",;|\s]/;
      if (isFirst && header) output.write(`${names.map(cellOf).join(delimiter)}\n`);
      for (let row = 0; row < columns[0].length; row++) {
        let line = cellOf(columns[0][row]);
        for (let i = 1; i < columns.length; i++) line += delimiter + cellOf(columns[i][row]);
        // A row with no value at all would be passed over as blank.
        output.write(line.length < columns.length ? `NA${line}\n` : `${line}\n`);
      }
    },
    commit: () => output.commit(),
    discard: () => output.discard(),
  };
}
