// Short forms of a column, so that more frames fit in a notebook.
import { literal } from "./expressions.js";
import type { DataValue, Spec } from "./spec.js";

interface ColumnCode {
  encode(values: readonly DataValue[]): DataValue[];
  /** The transforms that give the values back, once the column is flattened. */
  readonly decode: Spec[];
}

/** `lists` has the column of each frame. */
export function codeFor(field: string, lists: readonly (readonly DataValue[])[]): ColumnCode | undefined {
  const values = ([] as DataValue[]).concat(...lists);
  if (values.length === 0) return undefined;
  if (values.some((value) => typeof value === "string")) return dictionaryCode(field, values);
  if (values.includes(null)) return undefined;
  return field === "id" ? deltaCode(field) : offsetCode(field, values as number[]);
}

/** A few words, by number. */
function dictionaryCode(field: string, values: readonly DataValue[]): ColumnCode | undefined {
  const words = [...new Set(values)];
  if (words.length > 32) return undefined;
  return {
    encode: (list) => list.map((word) => words.indexOf(word)),
    decode: [{ calculate: `${literal(words)}[datum.${field}]`, as: field }],
  };
}

/** Each as its step from the one before. */
function deltaCode(field: string): ColumnCode {
  return {
    encode: (list) => (list as number[]).map((value, i, all) => value - (all[i - 1] ?? 0)),
    decode: [{ window: [{ op: "sum", field, as: "sum" }] }, { calculate: "datum.sum", as: field }],
  };
}

/** Numbers with few decimals, as whole numbers above the least of them. */
function offsetCode(field: string, values: readonly number[]): ColumnCode | undefined {
  const scale = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].find((it) =>
    values.every((value) => Math.round(value * it) / it === value),
  );
  if (scale === undefined) return undefined;
  const least = Math.round(scale * values.reduce((a, b) => Math.min(a, b)));
  if ((scale === 1 && least === 0) || values.some((value) => Math.abs(value * scale) > 1e15)) return undefined;
  return {
    encode: (list) => (list as number[]).map((value) => Math.round(value * scale) - least),
    decode: [{ calculate: `(datum.${field} + ${least}) / ${scale}`, as: field }],
  };
}
