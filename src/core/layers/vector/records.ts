// Rows of values, whether from a table or from features.
import { isMissing, toNumber } from "../../util/numerals.js";
import { SPLIT, watchedList } from "../../util/memory.js";
import { keysIn } from "../../geo/geometry/properties.js";
import type { GeoFeature, VectorLayer } from "./vector.js";

/** The rows of a table, or the features of a vector file. Rows count from 0, and `column` is one of `columns`. */
export interface Records {
  readonly name: string;
  readonly columns: string[];
  readonly length: number;
  /** Of its column's type; null where there is none. One cell of text makes a CSV's whole column text. */
  value(row: number, column: string): unknown;
  /** A whole column of those. It may be the reader's own list. */
  values(column: string): unknown[];
  /** As written, where the file is text; "" where there is no value. */
  text(row: number, column: string): string;
  /** This one cell as a number, by the file's decimal mark, whatever else its column holds. */
  number(row: number, column: string): number | undefined;
  /** Such as "line 12" or "feature 3". */
  where(row: number): string;
  /** A feature for each row, where the file has geometry. Those of a table have no properties: see `vectorOf`. */
  readonly vector?: VectorLayer<GeoFeature>;
  /** The columns of a table that gave it: x and y, or one of WKT. */
  readonly geometryColumns?: string[];
}

export function recordsOfVector(vector: VectorLayer<GeoFeature>): Records {
  const { name, raw } = vector;
  const columns = keysIn(raw.map(({ properties }) => properties));
  const value: Records["value"] = (row, column) =>
    Object.hasOwn(raw[row].properties, column) ? raw[row].properties[column] : null;
  return { ...ofValues(name, [...columns], raw.length, "feature", value), vector, geometryColumns: [] };
}

export function recordsOfColumns(name: string, columns: Map<string, unknown[]>): Records {
  const [first = []] = columns.values();
  const value: Records["value"] = (row, column) => columns.get(column)![row] ?? null;
  return { ...ofValues(name, [...columns.keys()], first.length, "row", value), values: (it) => columns.get(it)! };
}

function ofValues(name: string, columns: string[], length: number, noun: string, value: Records["value"]): Records {
  const text: Records["text"] = (row, column) => {
    const it = value(row, column) ?? "";
    return it instanceof Date ? it.toISOString() : typeof it === "object" ? JSON.stringify(it) : String(it);
  };
  const number: Records["number"] = (row, column) => {
    const it = value(row, column);
    return typeof it === "number"
      ? it
      : typeof it === "string" && !isMissing(it)
        ? toNumber(it.trim(), ".")
        : undefined;
  };
  const values: Records["values"] = (column) =>
    watchedList(`The column "${column}" of "${name}"`, length, SPLIT, (row) => value(row, column));
  return { name, columns, length, value, values, text, number, where: (row) => `${noun} ${row + 1}` };
}
