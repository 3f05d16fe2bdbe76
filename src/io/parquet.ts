import { parquetMetadata, parquetReadObjects, parquetSchema } from "hyparquet";
import { fileWriter, ParquetWriter, schemaFromColumnData } from "hyparquet-writer";
import { messageOf } from "../base/errors.js";
import { bytesOf, damaged, type InputFile } from "./file.js";
import { asText, type Spool } from "./spool.js";

const TYPES = {
  whole: "INT32",
  number: "DOUBLE",
  boolean: "BOOLEAN",
  date: "TIMESTAMP",
  text: "STRING",
  mixed: "STRING",
} as const;
const MAX_VALUES = 100_000_000;

export async function readParquet(input: InputFile): Promise<Map<string, unknown[]>> {
  const file = new Uint8Array(bytesOf(input)).buffer;
  let names: string[];
  let rows: Record<string, unknown>[] | undefined;
  try {
    const metadata = parquetMetadata(file);
    names = parquetSchema(metadata).children.map(({ element }) => element.name);
    if (Number(metadata.num_rows) * names.length <= MAX_VALUES) rows = await parquetReadObjects({ file, metadata });
  } catch (cause) {
    if (!/unsupported compression/.test(messageOf(cause))) throw damaged(cause);
    throw new Error(
      `Only Snappy's compression is read (${messageOf(cause)}). Save it with that, which is the usual one.`,
    );
  }
  if (!rows) throw new Error(`It has more than the limit of ${MAX_VALUES} values. Split it.`);
  const plain = (value: unknown): unknown =>
    typeof value !== "bigint" ? (value ?? null) : Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return new Map(names.map((name) => [name, rows.map((row) => plain(row[name]))]));
}

export function writeParquet(path: string, spool: Spool): void {
  const columns = spool.names.map((name, i) => ({ name, type: TYPES[spool.kinds[i] ?? "number"] }));
  const schema = schemaFromColumnData({
    columnData: columns.map((column) => ({ ...column, data: [], nullable: true })),
  });
  const writer = new ParquetWriter({ writer: fileWriter(path), schema });
  for (const batch of spool.batches()) {
    const columnData = columns.map(({ name }, i) => ({
      name,
      data: spool.kinds[i] === "mixed" ? batch[i].map((value) => (value === null ? null : asText(value))) : batch[i],
    }));
    writer.write({ columnData, rowGroupSize: batch[0].length });
  }
  writer.finish();
}
