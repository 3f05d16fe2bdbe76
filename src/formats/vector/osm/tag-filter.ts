// Chooses OpenStreetMap's objects by their tags, as in "building" or "amenity=school,cafe | shop".
import { mustBe, quoted } from "../../../core/util/errors.js";

const EXAMPLES = 'such as "highway", "building", "landuse=forest" or "amenity=school,cafe | shop"';
/** The keys that say what an object is. A refusal lists those that the file has. */
const MAIN_KEYS = new Set(
  "highway building landuse amenity shop leisure natural tourism office railway waterway boundary place".split(" "),
);
const MOST_SHOWN = 20;

export class TagFilter {
  /** By key: the values that are wanted, or none where any is. */
  private readonly wanted = new Map<string, Set<string> | undefined>();
  private readonly otherKeys = new Set<string>();
  private readonly otherValues = new Set<string>();

  constructor(private readonly layer: string | undefined) {
    if (layer === undefined) return;
    for (const part of typeof layer === "string" ? layer.split("|") : [""]) {
      const [, key, list = "*"] = /^\s*([^=\s,]+)\s*(?:=\s*(\S.*?)\s*)?$/.exec(part) ?? [];
      if (key === undefined) throw mustBe("Its `layer`", `a choice of tags, ${EXAMPLES}`, layer);
      const values = this.wanted.has(key) ? this.wanted.get(key) : new Set<string>();
      for (const value of list.split(",")) values?.add(value.trim());
      this.wanted.set(key, list === "*" ? undefined : values);
    }
  }

  /** `tags` has each key, and then its value. */
  takes(tags: readonly string[]): boolean {
    for (let i = 0; i < tags.length; i += 2) {
      const [key, value] = [tags[i], tags[i + 1]];
      if (!this.wanted.has(key)) {
        if (MAIN_KEYS.has(key)) this.otherKeys.add(key);
        continue;
      }
      const values = this.wanted.get(key);
      // A tag may hold several values, as in "cafe;bar".
      if (values ? value.split(";").some((it) => values.has(it.trim())) : value !== "no") return true;
      if (this.otherValues.size < MOST_SHOWN) this.otherValues.add(`${key}=${value}`);
    }
    return false;
  }

  nothingFound(): Error {
    const found = this.otherValues.size > 0 ? this.otherValues : this.otherKeys;
    const cause = this.layer === undefined ? "It has a layer for each tag" : `It has nothing tagged "${this.layer}"`;
    const choices = found.size > 0 ? `such as its ${quoted([...found].sort())}` : EXAMPLES;
    return new Error(`${cause}. Give the \`layer\` option a tag, ${choices}.`);
  }
}
