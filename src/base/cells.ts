import { tryTimes } from "./time.js";

// What the text in a CSV's cells stands for, and how to write text so that it stands for itself.

export type Mark = "." | ",";

const NUMBERS: Record<Mark, RegExp> = {
  ".": /^[-+−]?((\d+|[1-9]\d{0,2}([,'’ \u00a0\u202f]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?|\.\d+)(e[-+]?\d+)?$|^([-+]?inf(inity)?|nan)$/i,
  ",": /^[-+−]?((\d+|[1-9]\d{0,2}([.'’ \u00a0\u202f]\d{3})+)(,\d+)?|,\d+)(e[-+]?\d+)?$|^([-+]?inf(inity)?|nan)$/i,
};
const MISSING = /^(|NA|N\/A|n\/a|#N\/A|null|NULL|None)$/;
export const TOTAL = /^((grand )?totals?|sum):?$/i;
const TRUTH = /^(true|false)$/i;
/** A number would lose their zeros, or their last digits. */
const isCode = (text: string): boolean => /^[-+]?0\d/.test(text) || (/^\d{16,}$/.test(text) && String(+text) !== text);
/** A year, a month and a day, in any order. */
const FULL_DATE = /^(?=.*\d{4})[\da-z]+[-/., ]+[\da-z]+[-/., ]+[\da-z]|^\d{8}T/i;

export const isMissing = (text: string): boolean => MISSING.test(text);
export const isNumber = (text: string): boolean => NUMBERS["."].test(text) || NUMBERS[","].test(text);

export function toNumber(text: string, mark: Mark): number | undefined {
  if (!NUMBERS[mark].test(text)) return undefined;
  const plain = mark === "." || !text.includes(".") ? +text : NaN;
  if (plain === plain) return plain;
  const bare = text.replace(mark === "." ? /[,'’\s]/g : /[.'’\s]/g, "");
  return +bare
    .replace(",", ".")
    .replace("−", "-")
    .replace(/inf$|infinity/i, "Infinity");
}

/** The decimal mark that a number must have, where only one will do: "1,5" tells, and "1,500" does not. */
export function markOf(text: string): Mark | undefined {
  const [point, comma] = [NUMBERS["."].test(text), NUMBERS[","].test(text)];
  return point === comma ? undefined : point ? "." : ",";
}

/** Numbers, truth values or dates if all the cells with a value are; otherwise text. */
export function typed(cells: readonly string[], mark: Mark): unknown[] {
  const numbers: (number | null)[] = [];
  for (const cell of cells) {
    const number = toNumber(cell, mark) ?? (isMissing(cell) ? null : undefined);
    if (number === undefined || isCode(cell)) break;
    numbers.push(number);
  }
  if (numbers.length === cells.length) return numbers;
  const present = cells.filter((cell) => !isMissing(cell));
  if (present.every((cell) => TRUTH.test(cell)))
    return cells.map((cell) => (isMissing(cell) ? null : /^t/i.test(cell)));
  const times = present.every((cell) => cell.length < 64 && FULL_DATE.test(cell)) && tryTimes(present);
  let next = 0;
  if (times) return cells.map((cell) => (isMissing(cell) ? null : new Date(times[next++])));
  return cells.map((cell) => (cell === "" ? null : unguarded(cell)));
}

/** A spreadsheet would run it as a formula, or it would be read back as something other than this text. */
function needsGuard(text: string): boolean {
  const bare = text.replace(/^'+/, "");
  if (/^[-=+@＝＋－＠]/.test(bare) || bare !== bare.trim() || TOTAL.test(bare)) return true;
  return (
    isMissing(bare) ||
    isNumber(bare) ||
    TRUTH.test(bare) ||
    (bare.length < 64 && FULL_DATE.test(bare) && !!tryTimes([bare]))
  );
}

export function guarded(text: string): string {
  return text !== "" && needsGuard(text) ? `'${text}` : text;
}

export function unguarded(cell: string): string {
  return cell[0] === "'" && needsGuard(cell) ? cell.slice(1) : cell;
}

/** Space round a cell is dropped, unless it is guarded. */
export function tidy(cell: string): string {
  return cell[0] === "'" ? cell : cell.trim();
}
