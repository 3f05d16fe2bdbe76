// Updates by a lookup table.
// Timers and states lie in no pattern, so a processor guesses the choice in their update wrongly half the time. Where
// a callback's text shows that it depends on nothing but the value, its results for 0 to 255 are looked up instead.
import { specialise } from "../../../util/specialise.js";
import type { Cell } from "../../../geo/place.js";
import type { Spans } from "../../../space/tiling/tile-partition.js";

type Next = (value: number, cell: Cell) => number;

/** Both update in place. */
export interface LookUp {
  span(values: Float64Array, start: Cell, end: Cell): void;
  /** Four cells to a word. Undefined unless every result is a byte too. */
  readonly bytes: ((words: Int32Array) => void) | undefined;
}

export const isByte = (value: number): boolean => (value & 255) === value && 1 / value > 0;

export function areBytes(values: ArrayLike<number>): boolean {
  for (let i = 0; i < values.length; i++) if (!isByte(values[i])) return false;
  return true;
}

/** From the word that has the first of these cells to the one that has the last. */
export function wordsOver(words: Int32Array, cells: Spans): Int32Array {
  let first = 4 * words.length;
  let end = 0;
  for (let i = 0; i < cells.length; i += 2) {
    first = Math.min(first, cells[i]);
    end = Math.max(end, cells[i + 1]);
  }
  return words.subarray(first >> 2, (end + 3) >> 2);
}

/** Each callback gets a copy of this, in which its tables are constants. */
function lookUpIn(next: Next, table: Float64Array, pairs: Uint16Array | undefined): LookUp {
  function inSpan(values: Float64Array, start: Cell, end: Cell): void {
    for (let cell = start; cell < end; cell++) {
      const value = values[cell];
      if ((value & 255) === value) values[cell] = table[value & 255];
      else if (value === value) values[cell] = next(value, cell);
    }
  }
  function inBytes(words: Int32Array): void {
    for (let i = 0; i < words.length; i++) {
      const word = words[i];
      words[i] = pairs![word & 0xffff] | (pairs![word >>> 16] << 16);
    }
  }
  return { span: inSpan, bytes: pairs && inBytes };
}

/** The results for two cells at once. */
function pairsOf(results: number[]): Uint16Array {
  const pairs = new Uint16Array(1 << 16);
  for (let pair = 0; pair < pairs.length; pair++) pairs[pair] = results[pair & 255] | (results[pair >> 8] << 8);
  return pairs;
}

/** An arrow function with a choice in it, and with no name but its one parameter. The text is proof, and no guess. */
const BARE_CHOICE = /^\(?([a-zA-Z]\w*)\)? *=>(?=[^?]*\?)(?![^]*\.\s*[a-zA-Z])(?:[\s\d.()+*/%?:<>=!&|-]|\b\1\b)*$/;
const known = new Map<string, LookUp | undefined>();

export function lookUpFor(text: string, next: Next): LookUp | undefined {
  if (known.has(text)) return known.get(text);
  const results = BARE_CHOICE.test(text) ? Array.from({ length: 256 }, (_, value) => next(value, 0)) : [];
  const fits =
    results.length > 0 && results.every((it) => typeof it === "number") && Object.is(results[0], next(-0, 0));
  const pairs = fits && results.every(isByte) ? pairsOf(results) : undefined;
  return known.set(text, fits ? specialise(lookUpIn)(next, Float64Array.from(results), pairs) : undefined).get(text);
}
