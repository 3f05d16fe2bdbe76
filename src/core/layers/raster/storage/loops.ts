// The loops that call the user's code for each cell.
import { compile, copiesOf } from "../../../util/specialise.js";
import type { Cell } from "../../../geo/place.js";

type Refuse = (value: unknown, cell: Cell) => never;

function updateCells(
  from: Float64Array,
  to: Float64Array,
  start: Cell,
  end: Cell,
  next: (value: number, cell: Cell) => number,
  refuse: Refuse,
): void {
  for (let cell = start; cell < end; cell++) {
    const old = from[cell];
    const value = old === old ? next(old, cell) : old;
    if (typeof value !== "number") refuse(value, cell);
    to[cell] = value;
  }
}

function fillGaps(
  from: Float64Array,
  to: Float64Array,
  start: Cell,
  end: Cell,
  valueAt: (cell: Cell, world: never) => number,
  world: never,
  isBlank: boolean,
  refuse: Refuse,
): void {
  for (let cell = start; cell < end; cell++) {
    const value = isBlank || from[cell] !== from[cell] ? valueAt(cell, world) : from[cell];
    if (typeof value !== "number") refuse(value, cell);
    to[cell] = value;
  }
}

export const updateLoop = copiesOf(updateCells);
export const fillLoop = copiesOf(fillGaps);

type MapLoop = (layers: Float64Array[], to: Float64Array, compute: unknown, refuse: Refuse) => void;

/** Where code cannot be made from text. */
const mapCells: MapLoop = (layers, to, compute, refuse) => {
  for (let cell = 0; cell < to.length; cell++) {
    const values = layers.map((layer) => layer[cell]);
    const value = values.some(Number.isNaN) ? NaN : (compute as (...values: number[]) => unknown)(...values);
    if (typeof value !== "number" && typeof value !== "boolean") refuse(value, cell);
    to[cell] = Number(value);
  }
};

/** Kept by the callback's text, since one that is written in a tick is a new function each time. */
const mapLoops = new Map<string, MapLoop>();

/** Written out for the number of layers, since spreading an array into each call is many times slower. */
export function mapLoop(compute: object, layers: number): MapLoop {
  const key = `${layers} ${compute}`;
  const each = (write: (i: number) => string, between = ", "): string =>
    Array.from({ length: layers }, (_, i) => write(i)).join(between);
  if (!mapLoops.has(key)) {
    const source = `([${each((i) => `layer${i}`)}], to, compute, refuse) => {
      for (let cell = 0; cell < to.length; cell++) {
        const ${each((i) => `value${i} = layer${i}[cell]`)};
        const value = ${each((i) => `value${i} === value${i}`, " && ")} ? compute(${each((i) => `value${i}`)}) : NaN;
        if (typeof value !== "number" && typeof value !== "boolean") refuse(value, cell);
        to[cell] = +value;
      }
    }`;
    mapLoops.set(key, (compile(source) as MapLoop | undefined) ?? mapCells);
  }
  return mapLoops.get(key)!;
}
