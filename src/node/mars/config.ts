// Reads a MARS config, and keeps track of the keys that have been used.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type ParseError, parse, printParseErrorCode, visit } from "jsonc-parser";
import { isAddress } from "../../core/util/address.js";
import { describe } from "../../core/util/errors.js";
import { reading } from "../../formats/input/input-file.js";
import { existing } from "../files/disk.js";
import { numberIn } from "../pairs.js";

/** Far above any scenario that is written by hand or by a script, short of data that belongs in files. */
const MAX_BYTES = 100_000_000;
const MAX_NESTING = 64;

/** One object of a config file. It knows which of its keys have been asked for, so that the others can be named. */
export class Section {
  private readonly unread: Set<string>;
  private readonly parts: Section[] = [];

  constructor(
    private readonly json: Record<string, unknown>,
    /** Such as `agents[0]`. */
    readonly where: string,
    private readonly file: string,
    private readonly remarks: string[] = [],
  ) {
    if (typeof json !== "object" || json === null || Array.isArray(json))
      throw new Error(
        `In "${file}", ${where || "the whole"} must be an object in braces${/password/i.test(String(json)) ? "" : `, not ${describe(json)}`}.`,
      );
    this.unread = new Set(Object.keys(json));
  }

  private keyOf(spellings: readonly string[]): string | undefined {
    const keys = Object.keys(this.json).filter((key) => spellings.some((it) => it.toLowerCase() === key.toLowerCase()));
    for (const key of keys) this.unread.delete(key);
    // An empty list beside one of another spelling says nothing.
    const given = keys.filter(
      (key) => this.json[key] !== null && !(keys[1] && JSON.stringify(this.json[key]) === "[]"),
    );
    if (given.some((key) => JSON.stringify(this.json[key]) !== JSON.stringify(this.json[given[0]])))
      throw new Error(
        `In "${this.file}", ${given.map((key) => this.path(key)).join(" and ")} mean the same, and differ. Keep one.`,
      );
    return given[0];
  }

  private path(key: string): string {
    return this.where ? `${this.where}.${key}` : key;
  }

  /** By any of its spellings, in any letter case. */
  value(...spellings: string[]): unknown {
    const key = this.keyOf(spellings);
    return key === undefined ? undefined : this.json[key];
  }

  private typed<T>(spellings: string[], expected: string, convert: (value: unknown) => T | undefined): T | undefined {
    const value = this.value(...spellings);
    return value === undefined
      ? undefined
      : (convert(value) ?? this.refuse(spellings, `must be ${expected}, not ${describe(value)}`));
  }

  text(...spellings: string[]): string | undefined {
    return this.typed(spellings, "text", (value) => (typeof value === "string" ? value : undefined));
  }

  flag(...spellings: string[]): boolean | undefined {
    return this.typed(spellings, "true or false", (value) =>
      /^(true|false)$/i.test(String(value)) ? /true/i.test(String(value)) : undefined,
    );
  }

  whole(least: number, ...spellings: string[]): number | undefined {
    return this.typed(spellings, `a whole number, ${least} or more`, (value) =>
      /^\s*\d+\s*$/.test(String(value)) && !Array.isArray(value) && Number(value) >= least ? Number(value) : undefined,
    );
  }

  length(...spellings: string[]): number | undefined {
    return this.typed(spellings, "a number, 0 or more", (value) => {
      const number = typeof value === "string" ? numberIn(value.trim()) : value;
      return typeof number === "number" && number >= 0 ? number : undefined;
    });
  }

  list(...spellings: string[]): unknown[] | undefined {
    return this.typed(spellings, "a list in brackets", (value) => (Array.isArray(value) ? value : undefined));
  }

  /** From the config's own folder, with Windows's separators too. */
  filePath(key: string): string | undefined {
    const path = this.text(key);
    if (isAddress(path)) return path;
    return path ? resolve(dirname(this.file), path.replaceAll("\\", "/")) : undefined;
  }

  section(...spellings: string[]): Section | undefined {
    const key = this.keyOf(spellings);
    return key === undefined ? undefined : this.part(this.json[key], this.path(key));
  }

  sections(...spellings: string[]): Section[] {
    return (this.list(...spellings) ?? []).map((item, i) =>
      this.part(item, `${this.path(this.keyOf(spellings)!)}[${i}]`),
    );
  }

  private part(json: unknown, where: string): Section {
    const known = this.parts.find((part) => part.where === where);
    return known ?? this.parts[this.parts.push(new Section(json as never, where, this.file)) - 1];
  }

  refuse(spellings: string | string[], why: string): never {
    throw new Error(`In "${this.file}", ${this.path(this.keyOf([spellings].flat()) ?? [spellings].flat()[0])} ${why}.`);
  }

  /** Says that a key, or with none the whole section, is not honoured as it is written. */
  remark(key: string | undefined, why: string): void {
    if (key === undefined) this.unread.clear();
    this.remarks.push(`${key === undefined ? this.where : this.path(this.keyOf([key]) ?? key)} ${why}.`);
  }

  get notices(): string[] {
    const unread = [...this.unread].map((key) => `${this.path(key)} is not a key that Biotope honours here.`);
    return [...this.remarks, ...unread, ...this.parts.flatMap((part) => part.notices)];
  }
}

/** JSON that may have comments and trailing commas, as MARS's own files do. */
export async function readConfig(path: string): Promise<Section> {
  const [json, repeats] = await reading(path, () => {
    const bytes = existing(path, () => readFileSync(path));
    if (bytes.length > MAX_BYTES) throw new Error(`It has ${bytes.length} bytes, and the limit is ${MAX_BYTES}.`);
    const text = new TextDecoder().decode(bytes);
    let depth = 0;
    for (const [token] of text.matchAll(/"(?:[^"\\\n]|\\.){0,10000}"|[[\]{}]/g))
      if ((depth += "[{".includes(token) ? 1 : "]}".includes(token) ? -1 : 0) > MAX_NESTING)
        throw new Error(`It nests more than ${MAX_NESTING} deep.`);
    const errors: ParseError[] = [];
    const value = parse(text, errors, { allowTrailingComma: true });
    if (errors.length === 0 && !text.includes("\ufffd")) return [value, repeatedKeys(text)];
    if (errors.length === 0 || text.includes("\0")) throw new Error("It is not in UTF-8. Save it as UTF-8.");
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new Error(`It is not valid JSON at line ${line} (${printParseErrorCode(errors[0].error)}). Mend it there.`);
  });
  return new Section(json, "", path, repeats);
}

/** The last of two equal keys counts. That is said, since the first may have been meant too. */
function repeatedKeys(text: string): string[] {
  const [open, notices]: [Set<string>[], string[]] = [[], []];
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line) {
      if (open.at(-1)!.has(key))
        notices.push(`Line ${line + 1} has the key "${key}" again, so its earlier value is left out.`);
      open.at(-1)!.add(key);
    },
  });
  return notices;
}
