// Parquet.
import {
  type ColumnMetaData,
  type FileMetaData,
  parquetMetadata,
  parquetMetadataAsync,
  parquetRead,
  parquetReadObjects,
  parquetSchema,
} from "hyparquet";
import { type Records, recordsOfColumns } from "../../core/layers/vector/records.js";
import { longList } from "../../core/util/arrays.js";
import { messageOf } from "../../core/util/errors.js";
import { checkMemory, MemoryError, MemoryWatch, SPLIT } from "../../core/util/memory.js";
import type { ByteOutput, RecordsRequest } from "../format.js";
import { bytesOf, checkValueCount, type FileContent, damaged, type InputFile } from "../input/input-file.js";
import { asText, type TakeColumns, type TypedTable } from "./values.js";

/** Columns are decoded together up to so many values. */
const VALUES_AT_ONCE = 2 ** 20;
/** The most that a value takes while it is decoded, apart from its text. */
const VALUE_BYTES = 64;

export async function readRecords(input: InputFile, { name }: RecordsRequest): Promise<Records> {
  const file = new Uint8Array(bytesOf(input)).buffer;
  const { metadata, names } = await decoding(() => {
    const metadata = parquetMetadata(file);
    return { metadata, names: parquetSchema(metadata).children.map(({ element }) => element.name) };
  });
  const length = Number(metadata.num_rows);
  checkValueCount(length * names.length);
  checkMemory("Reading it", { heap: 8 * length * names.length }, SPLIT);
  return recordsOfColumns(name, await decoding(() => columnsIn(file, metadata, names)));
}

async function decoding<T>(decode: () => T | Promise<T>): Promise<T> {
  try {
    return await decode();
  } catch (cause) {
    if (cause instanceof MemoryError) throw cause;
    if (!/unsupported compression/.test(messageOf(cause))) throw damaged(cause);
    throw new Error(
      `Only Snappy's compression is read (${messageOf(cause)}). Save it with that, which is the usual one.`,
    );
  }
}

/** A few columns of one row group at a time, so that little is held beside the result. */
async function columnsIn(file: ArrayBuffer, metadata: FileMetaData, names: string[]): Promise<Map<string, unknown[]>> {
  const length = Number(metadata.num_rows);
  const table = new Map(names.map((name) => [name, longList<unknown>(length).fill(null)]));
  const watch = new MemoryWatch("Reading it", length, SPLIT);
  let first = 0;
  for (const group of metadata.row_groups) {
    watch.look(first);
    const rows = Number(group.num_rows);
    const width = Math.ceil(VALUES_AT_ONCE / (rows + 1));
    for (let at = 0; at < names.length; at += width) {
      const columns = new Set(names.slice(at, at + width));
      const heap = group.columns.reduce(
        (sum, { meta_data: part }) => sum + (part && columns.has(part.path_in_schema[0]) ? bytesToDecode(part) : 0),
        0,
      );
      checkMemory(`The column "${names[at]}"`, { heap }, SPLIT);
      await parquetRead({
        file,
        metadata: { ...metadata, row_groups: [group], num_rows: group.num_rows },
        columns: [...columns],
        onChunk({ columnName, columnData, rowStart }) {
          const values = table.get(columnName)!;
          for (let i = 0; i < columnData.length; i++) values[first + rowStart + i] = plain(columnData[i]);
        },
      });
    }
    first += rows;
  }
  return table;
}

function bytesToDecode({ type, num_values, total_uncompressed_size }: ColumnMetaData): number {
  return VALUE_BYTES * Number(num_values) + (type === "BYTE_ARRAY" ? 2 * Number(total_uncompressed_size) : 0);
}

function plain(value: unknown): unknown {
  if (typeof value !== "bigint") return value ?? null;
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

const TYPES = {
  whole: "INT32",
  number: "DOUBLE",
  boolean: "BOOLEAN",
  date: "TIMESTAMP",
  text: "STRING",
  mixed: "STRING",
} as const;

export async function writeTable(output: ByteOutput, table: TypedTable): Promise<void> {
  const { ByteWriter, ParquetWriter, schemaFromColumnData } = await import("hyparquet-writer");
  const columns = table.names.map((name, i) => ({ name, type: TYPES[table.kinds[i] ?? "number"] }));
  const schema = schemaFromColumnData({
    columnData: columns.map((column) => ({ ...column, data: [], nullable: true })),
  });
  const bytes = new ByteWriter();
  // The library calls it after each row group.
  const flush = (): void => {
    output.write(bytes.getBytes());
    bytes.index = 0;
  };
  const writer = new ParquetWriter({ writer: Object.assign(bytes, { flush, finish: flush }), schema });
  for (const batch of table.batches()) {
    const columnData = columns.map(({ name }, i) => ({
      name,
      data: table.kinds[i] === "mixed" ? batch[i].map((value) => (value === null ? null : asText(value))) : batch[i],
    }));
    writer.write({ columnData, rowGroupSize: batch[0].length });
  }
  writer.finish();
}

/** A row group at a time. */
export async function scanTable(content: FileContent, take: TakeColumns): Promise<void> {
  const slice = (start: number, end = content.size): ArrayBuffer => content.read(start, end - start).slice().buffer;
  const file = { byteLength: content.size, slice };
  const metadata = await parquetMetadataAsync(file);
  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  for (const group of metadata.row_groups) {
    const rows = await parquetReadObjects({
      file,
      metadata: { ...metadata, row_groups: [group], num_rows: group.num_rows },
    });
    if (!take(names.map((name) => rows.map((row) => row[name])))) return;
  }
}
