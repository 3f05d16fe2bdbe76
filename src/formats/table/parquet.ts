// Parquet, with or without geometry.
import {
  type ColumnChunk,
  type ColumnMetaData,
  type Compressors,
  type FileMetaData,
  parquetMetadata,
  parquetMetadataAsync,
  parquetRead,
  parquetReadObjects,
  parquetSchema,
  type SchemaElement,
} from "hyparquet";
import { type Records, recordsOfColumns } from "../../core/layers/vector/records.js";
import { longList } from "../../core/util/arrays.js";
import { checkMemory, MemoryError, MemoryWatch, SPLIT } from "../../core/util/memory.js";
import type { ByteOutput, RecordsRequest } from "../format.js";
import { bytesOf, checkValueCount, type FileContent, damaged, type InputFile, undamaged } from "../input/input-file.js";
import { geometryColumnsIn, recordsOfGeoParquet } from "../vector/geoparquet.js";
import { durationsIn, withPandasIndex } from "./parquet-metadata.js";
import { asText, type TakeColumns, timeOfDay, toValue, type TypedTable } from "./values.js";

/** Columns are decoded together up to so many values. */
const VALUES_AT_ONCE = 2 ** 20;
/** The most that a value takes while it is decoded, apart from its text. */
const VALUE_BYTES = 64;

/** The library's own would make GeoJSON, without heights. */
const PARSERS = { geometryFromBytes: (bytes: Uint8Array) => bytes, geographyFromBytes: (bytes: Uint8Array) => bytes };

export async function readRecords(input: InputFile, request: RecordsRequest): Promise<Records> {
  const file = new Uint8Array(bytesOf(input)).buffer;
  const metadata = undamaged(() => parquetMetadata(file));
  const converters = undamaged(() => convertersOf(metadata));
  const geometries = undamaged(() => geometryColumnsIn(metadata));
  if (geometries.size === 0) request.choose();
  const values = Number(metadata.num_rows) * converters.size;
  checkValueCount(values);
  checkMemory("Reading it", { heap: 8 * values }, SPLIT);
  const table = await columnsIn(file, metadata, converters)
    .then((columns) => withPandasIndex(metadata, columns))
    .catch((cause) => Promise.reject(cause instanceof MemoryError ? cause : damaged(cause)));
  return geometries.size > 0 ? recordsOfGeoParquet(table, geometries, request) : recordsOfColumns(request.name, table);
}

type Converter = (value: unknown) => unknown;

/** For each column, what makes a plain value of one that is there. */
function convertersOf(metadata: FileMetaData): Map<string, Converter> {
  const durations = durationsIn(metadata);
  const converterOf = ({ name, converted_type: old, logical_type: type, scale }: SchemaElement): Converter => {
    const perSecond = durations.get(name);
    if (perSecond) return (value) => Number(value) / perSecond;
    const unit = type?.type === "TIME" ? type.unit : /^TIME_(\w+)/.exec(old ?? "")?.[1];
    if (unit) return (value) => timeOfDay(Number(value) / (unit === "MILLIS" ? 1 : unit === "MICROS" ? 1e3 : 1e6));
    // The library multiplies by a power of ten, which makes 0.30000000000000004 of 0.3.
    return old === "DECIMAL" && scale ? (value) => +(value as number).toPrecision(15) : plain;
  };
  return new Map(parquetSchema(metadata).children.map(({ element }) => [element.name, converterOf(element)]));
}

/** The library has only Snappy's. */
async function compressorsFor({ row_groups: groups }: FileMetaData): Promise<Compressors | undefined> {
  const isOther = ({ meta_data: part }: ColumnChunk): boolean => !/^(SNAPPY|UNCOMPRESSED)$/.test(part!.codec);
  if (groups.some(({ columns }) => columns.some(isOther))) return (await import("hyparquet-compressors")).compressors;
}

/** A few columns of one row group at a time, so that little is held beside the result. */
async function columnsIn(
  file: ArrayBuffer,
  metadata: FileMetaData,
  converters: Map<string, Converter>,
): Promise<Map<string, unknown[]>> {
  const names = [...converters.keys()];
  const compressors = await compressorsFor(metadata);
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
        compressors,
        parsers: PARSERS,
        onChunk({ columnName, columnData, rowStart }) {
          const [values, convert] = [table.get(columnName)!, converters.get(columnName)!];
          for (let i = 0; i < columnData.length; i++) {
            const value = columnData[i] ?? null;
            values[first + rowStart + i] = value === null ? null : convert(value);
          }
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

/** Whole numbers of 64 bits come as bigints, in lists and records too. */
function plain(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return typeof value === "bigint" ? toValue(value) : (value ?? null);
  if (Array.isArray(value)) return value.map(plain);
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, plain(inner)]));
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
