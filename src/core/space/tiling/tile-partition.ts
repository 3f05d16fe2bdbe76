import { square } from "../../util/portable/math.js";
import { checkMemory } from "../../util/memory.js";
import type { LatticeGeometry } from "../../geo/cells/lattice-geometry.js";
import type { Cell } from "../../geo/place.js";
import type { RangeImpl } from "../range.js";

/** Runs of cells: a first, and the one after its last, in turn. */
export type Spans = readonly number[];

/** How near a cell is to a tile: its agents cannot reach it, can see it, or can move to it. */
export const [BEYOND, ENTERED] = [0, 2];
const SEEN = 1;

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
const LEAST_SIDE = 32;

/** The columns or the rows, in bands. */
class Axis {
  readonly count: number;
  readonly bandOf: Int32Array;
  /** By band: itself and those next to it. */
  readonly around: number[][];
  private readonly nearnesses: Uint8Array[] = [];

  constructor(
    private readonly length: number,
    private readonly wraps: boolean,
    private readonly moves: number,
    private readonly reach: number,
  ) {
    const most = Math.floor(length / Math.max(LEAST_SIDE, 2 * reach + 1));
    // The colours must alternate all the way round.
    const count = (this.count = Math.max(1, wraps ? most & ~1 : most) | 0);
    this.bandOf = Int32Array.from({ length }, (_, line) => (line * count) / length);
    this.around = Array.from({ length: count }, (_, band) => {
      const bands = [band - 1, band, band + 1].map((it) => (wraps ? (it + count) % count : it));
      return [...new Set(bands)].filter((it) => it >= 0 && it < count);
    });
  }

  start(band: number): number {
    return Math.ceil((band * this.length) / this.count) | 0;
  }

  /** The lines of a band, and those within a margin. */
  lines(band: number, margin = this.reach): number[] {
    const { length, count } = this;
    const extra = count > 1 ? margin : 0;
    const first = this.start(band) - extra;
    const lines = Array.from({ length: this.start(band + 1) + extra - first }, (_, i) => first + i);
    return this.wraps ? lines.map((line) => (line + length) % length) : lines.filter((it) => it >= 0 && it < length);
  }

  nearness(band: number): Uint8Array {
    if (this.nearnesses[band]) return this.nearnesses[band];
    const nearness = (this.nearnesses[band] = new Uint8Array(this.length));
    for (const line of this.lines(band)) nearness[line] = SEEN;
    for (const line of this.lines(band, this.moves)) nearness[line] = ENTERED;
    return nearness;
  }
}

class Rectangle implements TileZone {
  constructor(
    private readonly width: number,
    private readonly columns: Uint8Array,
    private readonly rows: Uint8Array,
  ) {}

  nearness(cell: Cell): number {
    const row = (cell / this.width) | 0;
    return Math.min(this.rows[row], this.columns[cell - row * this.width]);
  }
}

/** Rectangles in four colours. A query may depend on `overhang` cells beyond its range. */
export function checkerboard(
  cellGeometry: LatticeGeometry,
  moves: readonly RangeImpl[],
  sees: readonly RangeImpl[],
  overhang = 0,
): TilePartition {
  const { width, height } = cellGeometry;
  const widest = (ranges: readonly RangeImpl[]): number =>
    Math.max(0, ...ranges.map((range) => cellsOf(range, cellGeometry)));
  const margins = [widest(moves), Math.max(1, widest(moves) + widest(sees) + overhang)] as const;
  const [columns, rows] = [
    new Axis(width, cellGeometry.wrapsX, ...margins),
    new Axis(height, cellGeometry.wrap, ...margins),
  ];
  const across = columns.count;
  const bands = (tile: number): [number, number] => [tile % across, (tile / across) | 0];
  const colours: number[][] = [[], [], [], []];
  for (let tile = 0; tile < across * rows.count; tile++) {
    const [column, row] = bands(tile);
    colours[2 * (row & 1) + (column & 1)].push(tile);
  }
  const [ofColumn, ofRow] = [columns.bandOf, rows.bandOf.map((band) => band * across)];
  const tileOf = (cell: Cell): number => {
    const row = (cell / width) | 0;
    return ofRow[row] + ofColumn[cell - row * width];
  };
  const stretchOf = (lines: number[]): CellSpan => ({ first: lines[0] * width, end: (lines.at(-1)! + 1) * width });
  const strips = rows.around.map((around, row): Strip | undefined => {
    const [{ first, end }, entered] = [rows.lines(row), rows.lines(row, margins[0])].map(stretchOf);
    const tiles = [around[0] * across, (around.at(-1)! + 1) * across] as const;
    // One that wraps is no stretch.
    return first < end ? { first, end, entered, tiles } : undefined;
  });
  return {
    count: across * rows.count,
    colours,
    tileOf,
    cellsOf(tile) {
      const [column, row] = bands(tile);
      const [west, east, end] = [columns.start(column), columns.start(column + 1), rows.start(row + 1)];
      const spans = [];
      for (let line = rows.start(row); line < end; line++) spans.push(line * width + west, line * width + east);
      return spans;
    },
    zoneOf: (tile) => new Rectangle(width, columns.nearness(tile % across), rows.nearness((tile / across) | 0)),
    stripOf: (tile) => strips[(tile / across) | 0],
    rimOf(tile) {
      const [column, row] = bands(tile);
      const reached = columns.lines(column);
      const runsIn = (bands: number[]): number[] =>
        bands.flatMap((band) => spansOf(reached.filter((it) => ofColumn[it] === band)));
      const [all, sides] = [columns.around[column], columns.around[column].filter((it) => it !== column)].map(runsIn);
      const spans: number[] = [];
      for (const line of rows.lines(row))
        (rows.bandOf[line] === row ? sides : all).forEach((it) => spans.push(line * width + it));
      return spans;
    },
    beside(tile) {
      const [above, along] = [rows.around[(tile / across) | 0], columns.around[tile % across]];
      const tiles = [];
      for (let i = 0; i < above.length; i++)
        for (let j = 0; j < along.length; j++) tiles.push(above[i] * across + along[j]);
      return tiles;
    },
  };
}

/** How many cells a range can span, where the map's cells are narrowest. */
function cellsOf(range: RangeImpl, cellGeometry: LatticeGeometry): number {
  if (range.shape !== "circle") return range.radius;
  const [west, south, east, north] = cellGeometry.box;
  const reaches = [west, (west + east) / 2, east].flatMap((x) =>
    [south, (south + north) / 2, north].flatMap((y) => cellGeometry.reach(x, y, range.radius)),
  );
  return Math.ceil(Math.max(...reaches));
}

/**
 * Connected blocks of a graph, coloured greedily. `beside` gives a cell's neighbours in either direction, and `entered`
 * and `seen` give all that agents can move to and see from some cells, those included.
 */
export function blocks(
  size: number,
  beside: (cell: Cell) => Cell[],
  entered: (cells: Set<Cell>) => Set<Cell>,
  seen: (cells: Set<Cell>) => Set<Cell>,
): TilePartition {
  checkMemory("Cutting the space into tiles", { heap: 16 * size, buffers: 8 * size }, "Use fewer cells");
  const tiles = new Int32Array(size).fill(-1);
  const members: Cell[][] = [];
  for (let seed = 0; seed < size; seed++) {
    if (tiles[seed] >= 0) continue;
    // What is left over between blocks, and each small piece of the graph, would otherwise be a tile of its own.
    if (seed === 0 || members.at(-1)!.length >= square(LEAST_SIDE) / 4) members.push([]);
    const block = members.at(-1)!;
    const claim = (cell: Cell): void => {
      if (tiles[cell] >= 0 || block.length === square(LEAST_SIDE)) return;
      tiles[cell] = members.length - 1;
      block.push(cell);
    };
    claim(seed);
    for (let i = block.length - 1; i < block.length; i++) beside(block[i]).forEach(claim);
  }

  const reachOf = (tile: number): Cell[] => [
    ...new Set([...seen(entered(new Set(members[tile]))), ...members[tile].flatMap(beside)]),
  ];
  const colours: number[][] = [];
  // A bit for each colour that reaches a cell. Past 32 there is little to run at once, and each tile has its own.
  const touched = new Int32Array(size);
  members.forEach((_, tile) => {
    const cells = reachOf(tile);
    const free = ~cells.reduce((taken, cell) => taken | touched[cell], 0);
    const bit = free & -free;
    (colours[bit === 0 ? colours.length : 31 - Math.clz32(bit)] ??= []).push(tile);
    for (const cell of cells) touched[cell] |= bit;
  });
  const [spans, rims, zones]: [Spans[], Cell[][], TileZone[]] = [[], [], []];
  const rimOf = (tile: number): Cell[] => (rims[tile] ??= reachOf(tile).filter((cell) => tiles[cell] !== tile));
  const zoneOf = (tile: number): TileZone => {
    const near = entered(new Set(members[tile]));
    const rim = new Map(rimOf(tile).map((cell) => [cell, near.has(cell) ? ENTERED : SEEN]));
    return { nearness: (cell) => (tiles[cell] === tile ? ENTERED : (rim.get(cell) ?? BEYOND)) };
  };
  return {
    count: members.length,
    colours,
    tileOf: (cell) => tiles[cell],
    cellsOf: (tile) => (spans[tile] ??= spansOf(Int32Array.from(members[tile]).sort())),
    zoneOf: (tile) => (zones[tile] ??= zoneOf(tile)),
    rimOf: (tile) => rimOf(tile).flatMap((cell) => [cell, cell + 1]),
    beside: (tile) => [...new Set(rimOf(tile).map((cell) => tiles[cell]))],
  };
}
