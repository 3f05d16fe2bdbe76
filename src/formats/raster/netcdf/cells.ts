// Reads a box of a NetCDF variable's cells, and marks those without data.
import { pick, type Samples } from "../common/samples.js";
import { numbersIn, textIn, type NetcdfVariable } from "./variable.js";

/** The most values that are kept for the steps to come. */
const MAX_KEPT = 2 ** 25;

/** What the library leaves in cells that were never written. Bytes have no such value. */
const UNWRITTEN = new Map<unknown, number>([
  [Int16Array, -32767],
  [Uint16Array, 65535],
  [Int32Array, -2147483647],
  [Uint32Array, 4294967295],
  [Float32Array, 9.969209968386869e36],
  [Float64Array, 9.969209968386869e36],
]);

/** Values, and how far apart its dimensions' steps lie in them. */
export interface CellBox {
  readonly values: Samples;
  readonly offset: number;
  readonly strides: number[];
}

/**
 * A chunk is unpacked whole, and may hold many steps along the dimension `along`. So from the second read on, the rest
 * of its steps are kept.
 */
export function boxReader(
  variable: NetcdfVariable,
  along: number | undefined,
): (start: number[], count: number[]) => CellBox {
  const kept = new Map<string, CellBox & { from: number; to: number }>();
  const read = (start: number[], count: number[]): CellBox => ({
    values: variable.read(start, count),
    offset: 0,
    strides: count.map((_, i) => count.slice(i + 1).reduce((a, b) => a * b, 1)),
  });
  const depth = along === undefined ? 1 : (variable.chunks?.[along] ?? 1);
  if (along === undefined || depth === 1) return read;
  return (start, count) => {
    const [key, from] = [String([start.with(along, 0), count]), start[along]];
    let box = kept.get(key);
    if (!box || from < box.from || from >= box.to) {
      const room = box ? Math.floor(MAX_KEPT / count.reduce((a, b) => a * b, kept.size)) : 1;
      const to = Math.min(from + Math.max(1, room), from - (from % depth) + depth, variable.shape[along]);
      kept.set(key, (box = { ...read(start, count.with(along, to - from)), from, to }));
    }
    return { ...box, offset: (from - box.from) * box.strides[along] };
  };
}

/** Gives a row of values that are `stride` apart, still packed, with NaN for those without data. It may use `row` for it. */
export type TakeRow = (values: Samples, at: number, stride: number, row: Float64Array) => Samples;

/** `sample` shows the type of the variable's values. */
export function rowTaker(variable: NetcdfVariable, sample: Samples): TakeRow {
  const isFloat = (it: unknown): boolean => it instanceof Float32Array || it instanceof Float64Array;
  // Classic files have only signed numbers, and say so where they mean others.
  const wrap =
    /^true$/i.test(textIn(variable, "_Unsigned")) && !isFloat(sample) ? 2 ** (8 * sample.BYTES_PER_ELEMENT) : 0;
  const stored = (value: number): number =>
    sample instanceof Float32Array ? Math.fround(value) : value < 0 ? value + wrap : value;
  const given = (name: string): number[] => {
    const value = variable.attributes.get(name);
    return (typeof value === "object" ? Array.from(value) : numbersIn(variable, name)).map(stored);
  };
  const fill = given("_FillValue")[0] ?? (wrap ? NaN : (UNWRITTEN.get(sample.constructor) ?? NaN));

  const [[scale = 1], [offset = 0]] = [numbersIn(variable, "scale_factor"), numbersIn(variable, "add_offset")];
  // CF wants a range in packed numbers. NCEP and others give it in real ones, which its type shows.
  const limit = (name: string): number[] =>
    given(name).map((value) =>
      isFloat(variable.attributes.get(name)) && !isFloat(sample) && scale > 0 ? (value - offset) / scale : value,
    );
  const [least = limit("valid_min")[0] ?? -Infinity, most = limit("valid_max")[0] ?? Infinity] = limit("valid_range");
  const [low, high] = least <= most ? [least, most] : [-Infinity, Infinity];
  const marks = [...new Set([fill, ...given("missing_value")])].filter((mark) => mark === mark);
  const hasRange = low > -Infinity || high < Infinity;
  return (values, at, stride, row) => {
    const own = stride === 1 && !wrap && !hasRange ? values.subarray(at, at + row.length) : undefined;
    if (own && !marks.some((mark) => own.includes(mark))) return own;
    pick(values, at, stride, row);
    if (wrap) for (let i = 0; i < row.length; i++) if (row[i] < 0) row[i] += wrap;
    for (const mark of marks) hide(row, mark);
    if (hasRange) for (let i = 0; i < row.length; i++) if (row[i] < low || row[i] > high) row[i] = NaN;
    return row;
  };
}

function hide(row: Float64Array, mark: number): void {
  for (let i = 0, { length } = row; i < length; i++) if (row[i] === mark) row[i] = NaN;
}
