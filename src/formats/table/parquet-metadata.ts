// What pandas and Arrow keep in a Parquet file's metadata: the index, and which whole numbers are durations.
import type { FileMetaData } from "hyparquet";
import { FlatTable } from "../input/flatbuffer.js";
import { viewOf } from "../input/input-file.js";

export function metadataAt({ key_value_metadata: entries }: FileMetaData, key: string): string | undefined {
  return entries?.find((entry) => entry.key === key)?.value;
}

/** The numbers of the fields in Arrow's schema, and of its type for durations. */
const [MESSAGE_HEADER, SCHEMA_FIELDS, FIELD_NAME, FIELD_KIND, FIELD_TYPE, DURATION] = [2, 1, 0, 2, 3, 18];
const PER_SECOND = [1, 1e3, 1e6, 1e9];

/** For each column of durations, how many of its units make a second. Parquet has no such type. */
export function durationsIn(metadata: FileMetaData): Map<string, number> {
  const schema = metadataAt(metadata, "ARROW:schema");
  if (!schema) return new Map();
  const view = viewOf(Uint8Array.from(atob(schema), (letter) => letter.charCodeAt(0)));
  // Its length comes first, and before that a mark in all but the oldest files.
  const message = new FlatTable(view, view.getInt32(0) === -1 ? 8 : 4);
  const fields = message.table(MESSAGE_HEADER)!.tables(SCHEMA_FIELDS);
  return new Map(
    fields
      .filter((field) => field.number(FIELD_KIND, 1) === DURATION)
      .map((field) => [field.text(FIELD_NAME), PER_SECOND[field.table(FIELD_TYPE)!.number(0, 2, 1)]]),
  );
}

interface PandasMetadata {
  index_columns?: (string | { name: string | null; start: number; step: number })[];
}

/** With pandas' index as its first columns, as `reset_index` gives it. A nameless count of the rows is left out. */
export function withPandasIndex(metadata: FileMetaData, table: Map<string, unknown[]>): Map<string, unknown[]> {
  const { index_columns: levels = [] }: PandasMetadata = JSON.parse(metadataAt(metadata, "pandas") ?? "{}");
  const rest = new Map(table);
  const index = new Map<string, unknown[]>();
  levels.forEach((level, i) => {
    if (typeof level !== "string") {
      const numbers = (_: unknown, row: number): number => level.start + row * level.step;
      if (level.name !== null && !table.has(level.name))
        index.set(String(level.name), Array.from({ length: Number(metadata.num_rows) }, numbers));
    } else if (rest.delete(level)) {
      const plain = levels.length === 1 ? "index" : `level_${i}`;
      index.set(/^__index_level_\d+__$/.test(level) && !table.has(plain) ? plain : level, table.get(level)!);
    }
  });
  return new Map([...index, ...rest]);
}
