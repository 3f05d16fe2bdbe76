// Reads a table's columns as fields, dates and amounts.
import { isMissing } from "../../util/numerals.js";
import { counted, describe, quoted, unknownName } from "../../util/errors.js";
import { SPLIT, watchedList } from "../../util/memory.js";
import { parseTimes } from "../../util/time.js";
import type { Records } from "../../layers/vector/records.js";
import { type AnyBreed, checkFields } from "../agent.js";

/** "Init Energy", "init_energy" and "initEnergy" are one name. */
export function looseName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** The name that is spelt so, or else the one that is spelt nearly so. */
export function findName(names: readonly string[], wanted: string): string | undefined {
  if (names.includes(wanted)) return wanted;
  const near = names.filter((name) => looseName(name) === looseName(wanted));
  if (near.length > 1) throw new Error(`"${wanted}" could be any of ${quoted(near)}. Spell it as one of them.`);
  return near[0];
}

/** For each field, the column that fills it; null for one that keeps its default. */
export type ColumnChoices = Readonly<Record<string, string | null>>;

const MIDNIGHT = /T00:00:00\.000Z$/;
const MISFIT = Symbol("misfit");
const isGap = (text: string): boolean => isMissing(text.trim()) || /^nan$/i.test(text);
/** A number would round it, and so make different ids equal. */
const isLongId = (text: string): boolean => /^\d+$/.test(text) && Number(text) > Number.MAX_SAFE_INTEGER;

/** A field, and its value in each row. */
export type FieldColumn = readonly [field: string, values: readonly unknown[]];

/** Reads all the rows at once, so that a value that does not fit is found before anyone is made. */
export function fieldsFrom(
  records: Records,
  breed: AnyBreed,
  choices: ColumnChoices = {},
  zone?: string,
): FieldColumn[] {
  const { fields, defaults } = breed.schema;
  checkFields(breed, choices, "`columns`");
  const what = `Taking fields from the ${counted(records.length, "row")} of "${records.name}"`;
  return fields.flatMap((field): FieldColumn[] => {
    const chosen = Object.hasOwn(choices, field) ? choices[field] : undefined;
    const column = chosen === null ? undefined : findName(records.columns, chosen ?? field);
    if (chosen && column === undefined) throw unknownName(`column of "${records.name}"`, chosen, records.columns);
    if (column === undefined) return [];
    const { kind, read } = readerFor(defaults[field], records, column, zone);
    const values = watchedList(what, records.length, SPLIT, (row) => {
      const value = read(row);
      if (value !== MISFIT) return value;
      const text = records.text(row, column);
      const [has, remedy] = isGap(text)
        ? [
            "no value",
            `Fill it in, or let the field take gaps with the default ${kind === "a number" ? "NaN" : "null"}.`,
          ]
        : isLongId(text.trim())
          ? [
              `${text}, which is too long to keep exactly`,
              'For an id, give the field the default "". Write an amount as 1.2e17.',
            ]
          : [describe(text), "Mend the value, or give the field a default of its type."];
      throw new Error(
        `In "${records.name}", ${records.where(row)}, the column "${column}" has ${has}, ` +
          `but the field "${field}" of "${breed.name}" needs ${kind}. ${remedy}`,
      );
    });
    return [[field, values]];
  });
}

/** A field's default says what its values must be. */
function readerFor(
  usual: unknown,
  records: Records,
  column: string,
  zone?: string,
): { kind: string; read(row: number): unknown } {
  const text = (row: number): string => records.text(row, column).trim();
  if (typeof usual === "string") return { kind: "text", read: (row) => records.text(row, column) };
  if (typeof usual === "number") {
    const gap = Number.isNaN(usual) ? NaN : MISFIT;
    const read = (row: number): unknown => {
      const number = records.number(row, column);
      if (Math.abs(number!) > Number.MAX_SAFE_INTEGER && isLongId(text(row))) return MISFIT;
      return !Number.isFinite(number) && isGap(text(row)) ? gap : (number ?? MISFIT);
    };
    return { kind: "a number", read };
  }
  if (typeof usual === "boolean") {
    const read = (row: number): unknown =>
      /^(true|t|yes|y|1|wahr|vrai)$/i.test(text(row)) ||
      (/^(false|f|no|n|0|falsch|faux)$/i.test(text(row)) ? false : MISFIT);
    return { kind: "true or false", read };
  }
  if (usual instanceof Date) {
    const times = timesIn(records, column, zone);
    return { kind: "a date", read: (row) => (times[row] === undefined ? MISFIT : new Date(times[row])) };
  }
  if (typeof usual !== "object" || usual === null) return { kind: "", read: (row) => records.value(row, column) };
  const isList = Array.isArray(usual);
  const item = isList && usual.length > 0 ? typeof usual[0] : undefined;
  const read = (row: number): unknown => {
    const given = records.value(row, column);
    const value = typeof given === "string" ? parsed(given) : given === null && isList ? [] : given;
    const fits = Array.isArray(value)
      ? isList && value.every((it) => !item || typeof it === item)
      : !isList && typeof value === "object";
    return fits && value !== null ? value : MISFIT;
  };
  return { kind: isList ? `a list${item ? ` of ${item}s` : ""} in brackets` : "an object in JSON", read };
}

/** Python writes the texts in a list between single quotes. */
function parsed(text: string): unknown {
  try {
    return JSON.parse(text.includes('"') ? text : text.replaceAll("'", '"'));
  } catch {
    return MISFIT;
  }
}

/** Undefined for the rows that have none, or that `skips` passes over. */
export function timesIn(
  records: Records,
  column: string,
  zone?: string | number,
  skips?: (text: string) => boolean,
): (number | undefined)[] {
  const texts = Array.from({ length: records.length }, (_, row) => records.text(row, column).trim());
  const rows = [...texts.keys()].filter((row) => !isGap(texts[row]) && !skips?.(texts[row]));
  // A day that has been read into a `Date` is midnight in UTC.
  const areDays = zone !== undefined && rows.every((row) => MIDNIGHT.test(texts[row]));
  const times = parseTimes(
    rows.map((row) => (areDays ? texts[row].replace(MIDNIGHT, "") : texts[row])),
    (i) => `In "${records.name}", ${records.where(rows[i])}, the column "${column}"`,
    zone,
  );
  const byRow = new Array<number | undefined>(records.length);
  rows.forEach((row, i) => (byRow[row] = times[i]));
  return byRow;
}

/** A number, 0 or more, for each row; `usual` where it has none. */
export function amountsIn(records: Records, column: string, { whole = false, usual = NaN }): number[] {
  return Array.from({ length: records.length }, (_, row) => {
    const text = records.text(row, column);
    const amount = isGap(text) ? usual : records.number(row, column)!;
    if (amount >= 0 && (whole ? Number.isSafeInteger(amount) : amount < Infinity)) return amount;
    const needed = `${whole ? "a whole" : "a"} number, 0 or more`;
    throw new Error(
      `In "${records.name}", ${records.where(row)}, the column "${column}" has ${describe(text)}, and must have ${needed}.`,
    );
  });
}
