// Gives the properties of a line or a point one spelling, whichever program converted it from OpenStreetMap.

export type Properties = Record<string, unknown>;

/** The columns in which GDAL and others pack the tags that have no column of their own. */
const PACKED = ["other_tags", "all_tags", "tags"];
const PAIR = /"((?:[^"\\]|\\.)*)"\s*=>\s*"((?:[^"\\]|\\.)*)"/g;

const isBlank = (value: unknown): boolean => value === undefined || value === null || value === "";

/** With a property for each packed tag. */
export function unpacked(properties: Properties): Properties {
  const pairs = PACKED.flatMap((column) => pairsIn(properties[column]));
  if (pairs.length === 0) return properties;
  return { ...properties, ...Object.fromEntries(pairs.filter(([key]) => isBlank(properties[key]))) };
}

function pairsIn(packed: unknown): [string, unknown][] {
  if (typeof packed === "object" && packed !== null) return Array.isArray(packed) ? [] : Object.entries(packed);
  if (typeof packed !== "string") return [];
  const plain = (text: string): string => text.replace(/\\(.)/g, "$1");
  if (packed[0] !== "{") return [...packed.matchAll(PAIR)].map(([, key, value]) => [plain(key), plain(value)]);
  try {
    return pairsIn(JSON.parse(packed));
  } catch {
    return [];
  }
}

/** Keys and values in lower case, with "_" for a key's ":", as GDAL names columns. A missing value has no entry. */
export class Tags extends Map<string, string> {
  constructor(properties: Properties) {
    super();
    for (const key in properties) {
      const value = properties[key];
      if (isBlank(value) || (typeof value === "object" && !Array.isArray(value))) continue;
      const text = (Array.isArray(value) ? `[${value.join()}]` : String(value)).trim().toLowerCase();
      if (text !== "" && text !== "nan" && text !== "null") this.set(keyOf(key), text);
    }
  }

  /** The value of the first of these keys that has one. */
  first(keys: readonly string[]): string | undefined {
    for (const key of keys) if (this.has(key)) return this.get(key);
  }
}

export function keyOf(name: string): string {
  return /[A-Z:]/.test(name) ? name.toLowerCase().replaceAll(":", "_") : name;
}

/** Where OSMnx has made one line of several ways, it lists their values, as in "['primary', 'secondary']". */
export function listed(value: string): string[] {
  return value[0] === "["
    ? value
        .slice(1, -1)
        .replace(/['"]/g, "")
        .split(/\s*,\s*/)
    : [value];
}
