import { type ColumnMetaData, type FileMetaData, parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
import { longList } from "../../core/util/arrays.js";
import { messageOf } from "../../core/util/errors.js";
import { checkMemory, MemoryError, MemoryWatch, SPLIT } from "../../core/util/memory.js";
import { bytesOf, checkValueCount, damaged, type InputFile } from "../input-file.js";

/** Columns are decoded together up to so many values. */
const VALUES_AT_ONCE = 2 ** 20;
/** The most that a value takes while it is decoded, apart from its text. */
const VALUE_BYTES = 64;

export async function readParquet(input: InputFile): Promise<Map<string, unknown[]>> {
  const file = new Uint8Array(bytesOf(input)).buffer;
  const { metadata, names } = await decoding(() => {
    const metadata = parquetMetadata(file);
    return { metadata, names: parquetSchema(metadata).children.map(({ element }) => element.name) };
  });
  const length = Number(metadata.num_rows);
  checkValueCount(length * names.length);
  checkMemory("Reading it", { heap: 8 * length * names.length }, SPLIT);
  return decoding(() => columnsIn(file, metadata, names));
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
