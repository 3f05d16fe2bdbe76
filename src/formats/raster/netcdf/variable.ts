// A NetCDF file's variables, as both its classic and its HDF5 form give them.
import { binary } from "#host";
import type { Samples } from "../common/samples.js";

export type NetcdfAttributes = Map<string, string | Samples>;

export interface NetcdfVariable {
  /** With its groups, as in "Grid/rain". */
  readonly name: string;
  readonly dimensions: string[];
  readonly shape: number[];
  readonly attributes: NetcdfAttributes;
  /** Whether it holds numbers, rather than text or records. */
  readonly isNumeric: boolean;
  /** The shape of the pieces that it is compressed in. */
  readonly chunks?: number[];
  /** A box of its values, the last dimension running fastest. */
  read(start: number[], count: number[]): Samples;
  /** Of a variable of one dimension that holds text. */
  texts?(): string[];
}

export interface NetCdfFile {
  readonly variables: NetcdfVariable[];
  readonly attributes: NetcdfAttributes;
}

/** The most values along one dimension: hours for two centuries. */
const MAX_LENGTH = 2_000_000;

/** Both libraries give a character for each byte of most texts. */
export function utf8(text: string): string {
  // netcdfjs takes the bytes for signed ones.
  if (!/[\x80-\xff\uff80-\uffff]/.test(text) || /[\u0100-\uff7f]/.test(text)) return text;
  const bytes = Uint8Array.from(text, (char) => char.charCodeAt(0));
  return binary.isUtf8(bytes) ? new TextDecoder().decode(bytes) : text;
}

export function textIn({ attributes }: { attributes: NetcdfAttributes }, name: string): string {
  const value = attributes.get(name);
  return typeof value === "string" ? value.trim() : "";
}

export function numbersIn({ attributes }: { attributes: NetcdfAttributes }, name: string): number[] {
  const value = attributes.get(name) ?? "";
  if (typeof value !== "string") return asWritten(value);
  return value
    .split(/[\s,]+/)
    .map(parseFloat)
    .filter(Number.isFinite);
}

/** 32 bits hold 0.1 as 0.100000001, and such errors add up along an axis. */
function asWritten(values: Samples): number[] {
  if (!(values instanceof Float32Array)) return Array.from(values);
  return Array.from(values, (value) => {
    const short = +value.toPrecision(7);
    return Math.fround(short) === value ? short : value;
  });
}

export function checkLength(dimension: string, length: number): void {
  if (length === 0) throw new Error(`Its dimension "${dimension}" is empty. Download or export it again.`);
  if (length > MAX_LENGTH)
    throw new Error(`Its dimension "${dimension}" has ${length} steps, and the limit is ${MAX_LENGTH}. Split it.`);
}

/** All the values of a coordinate, or of its bounds. */
export function valuesOf(variable: NetcdfVariable): number[] {
  const { dimensions, shape } = variable;
  dimensions.forEach((name, i) => checkLength(name, shape[i]));
  const [[scale = 1], [offset = 0]] = [numbersIn(variable, "scale_factor"), numbersIn(variable, "add_offset")];
  const origin = shape.map(() => 0);
  return asWritten(variable.read(origin, shape)).map((value) => value * scale + offset);
}

/** The variables that an attribute names. In a file with groups, they may be in the same one or any above it. */
export function namedBy({ variables }: NetCdfFile, variable: NetcdfVariable, attribute: string): NetcdfVariable[] {
  const groups = variable.name.split("/").slice(0, -1);
  return textIn(variable, attribute)
    .split(/[\s:,]+/)
    .flatMap((word) => {
      for (let depth = groups.length; word && depth >= 0; depth--) {
        const path = word[0] === "/" ? word.slice(1) : [...groups.slice(0, depth), word].join("/");
        const found = variables.find(({ name }) => name === path);
        if (found) return [found];
      }
      return [];
    });
}
