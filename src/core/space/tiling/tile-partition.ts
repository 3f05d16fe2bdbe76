// What every way of cutting a space into tiles gives.
import type { Cell } from "../../geo/place.js";

/** Runs of cells: a first, and the one after its last, in turn. */
export type Spans = readonly number[];

/** How near a cell is to a tile: its agents cannot reach it, can see it, or can move to it. */
export const [BEYOND, SEEN, ENTERED] = [0, 1, 2];

export interface TileZone {
  nearness(cell: Cell): number;
}

/** The cells from `first` up to `end`. */
export interface CellSpan {
  readonly first: Cell;
  readonly end: Cell;
}

/** Whole rows: those that a row of tiles reaches, those that it moves to, and all the tiles that they run through. */
export interface Strip extends CellSpan {
  readonly entered: CellSpan;
  readonly tiles: readonly [first: number, end: number];
}

/** A space in tiles. No cell is within reach of two of one colour, so they cannot affect each other. */
export interface TilePartition {
  readonly count: number;
  /** The tiles of each colour, ascending. */
  readonly colours: readonly (readonly number[])[];
  tileOf(cell: Cell): number;
  cellsOf(tile: number): Spans;
  zoneOf(tile: number): TileZone;
  /** The cells outside a tile that it reaches, which include the adjacent ones. No run of them is in two tiles. */
  rimOf(tile: number): Spans;
  /** The tiles that those are in. */
  beside(tile: number): number[];
  /** No other tile of its colour reaches a tile's strip, but for those of its own row. */
  stripOf?(tile: number): Strip | undefined;
  /** Whether the space has changed since, so that tiles may reach farther. */
  isOutdated?(): boolean;
}

export function spansOf(ascending: Iterable<Cell>): Spans {
  const spans: number[] = [];
  for (const cell of ascending)
    if (spans.at(-1) === cell) spans[spans.length - 1]++;
    else spans.push(cell, cell + 1);
  return spans;
}

/** Smaller tiles would spend their time on beginning and ending. */
export const LEAST_SIDE = 32;
