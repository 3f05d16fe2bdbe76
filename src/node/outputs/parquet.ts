import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } from "hyparquet";
import { fileWriter, ParquetWriter, schemaFromColumnData } from "hyparquet-writer";
import { asText, type Spool } from "./spool.js";

const TYPES = {
  whole: "INT32",
  number: "DOUBLE",
  boolean: "BOOLEAN",
  date: "TIMESTAMP",
  text: "STRING",
  mixed: "STRING",
} as const;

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

/** Gives `take` the columns of each row group, for as long as it asks for more. */
export async function scanParquet(path: string, take: (columns: unknown[][]) => boolean): Promise<void> {
  const file = await asyncBufferFromFile(path);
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
