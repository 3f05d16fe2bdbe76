// Joins a table's rows to features.
import { checkChoice, checkOptions, describe, mustBe, unknownName } from "../../util/errors.js";
import { LargeMap } from "../../util/maps.js";
import { copyOf, keysIn, objectMaker } from "../../geo/geometry/properties.js";
import type { GeoFeature, JoinOptions, JoinRows } from "./types.js";

/** Undefined for an empty key. */
function spellingOf(value: unknown): string | undefined {
  if (value === null || value === undefined || value !== value) return undefined;
  const text = value instanceof Date ? value.toJSON() : String(value);
  return text?.trim() ? text : undefined;
}

/** 7, "7", "007" and " 7.0" are one key, since one file or another will have taken a code for a number. */
function keyOf(value: unknown): string | undefined {
  // As text, since a long code does not fit in a float.
  return spellingOf(value)
    ?.trim()
    .replace(/^(-?)0*(\d+)(?:\.0*|(\.\d*[1-9])0*)?$/, "$1$2$3");
}

/** Finds the row that has a value's name, or the first two where there are several. */
function indexBy(keys: unknown[], nameOf: typeof keyOf): (value: unknown) => number | number[] | undefined {
  const rows = new LargeMap<string | undefined, number | number[]>();
  keys.forEach((key, row) => {
    const name = nameOf(key);
    const earlier = rows.get(name);
    if (name !== undefined && !Array.isArray(earlier)) rows.set(name, earlier === undefined ? row : [earlier, row]);
  });
  return (value) => rows.get(nameOf(value));
}

/** Gives each feature, in place, the columns of its row, and returns those that stay. */
export function join(
  name: string,
  features: GeoFeature[],
  table: JoinRows,
  key: string,
  options: JoinOptions,
): GeoFeature[] {
  checkOptions("join", options, ["column", "missing"]);
  const { column = key, missing = "error" } = options;
  checkChoice("missing", missing, ["error", "keep", "drop"]);
  const rows = (Array.isArray(table) ? table : (table as { objects?(): object[] })?.objects?.()) as Record<
    string,
    unknown
  >[];
  if (!rows) throw mustBe("The table of join", "a table (await readTable) or a list of objects", table);
  const [columns, properties] = [keysIn(rows), keysIn(features.map((feature) => feature.properties))];
  if (!columns.has(column)) throw unknownName("column of the table", column, columns);
  if (features.length === 0) return features;
  if (!properties.has(key) && key !== "id") throw unknownName(`property of "${name}"`, key, properties);
  const ownKey = (feature: GeoFeature): unknown => (properties.has(key) ? feature.properties[key] : feature.id);

  // Codes such as "01" and "1", or "1.1" and "1.10", may both be in use, so the same spelling comes first.
  const keys = rows.map((row) => row[column]);
  const spelled = indexBy(keys, spellingOf);
  let loose: typeof spelled | undefined;
  const matches = features.map((feature) => {
    const value = ownKey(feature);
    const found = spelled(value) ?? (loose ??= indexBy(keys, keyOf))(value);
    if (!Array.isArray(found)) return found === undefined ? undefined : rows[found];
    throw new Error(
      `Rows ${found[0] + 1} and ${found[1] + 1} of the table both have ${describe(value)} in "${column}". Keep one row for each key.`,
    );
  });

  const lost = features.filter((_, i) => !matches[i]).map(ownKey);
  const some = (keys: unknown[]): string => keys.slice(0, 3).map(describe).join(", ");
  if (lost.length === features.length)
    throw new Error(
      `No feature of "${name}" has a row: their "${key}" is like ${some(lost)}, and the table's "${column}" like ` +
        `${some(keys)}. Join on keys that are the same.`,
    );
  if (lost.length > 0 && missing === "error")
    throw new Error(
      `The table has no row for ${lost.length} of the features of "${name}", such as ${some(lost)}. ` +
        `Add them, or give { missing: "keep" } or { missing: "drop" }.`,
    );
  columns.delete(column);
  const added = [...columns];
  const objectOf = objectMaker(added);
  features.forEach((feature, i) => {
    const source = matches[i] ?? feature.properties;
    feature.properties = { ...feature.properties, ...objectOf((at) => copyOf(source[added[at]]) ?? null) };
  });
  return missing === "drop" ? features.filter((_, i) => matches[i]) : features;
}
