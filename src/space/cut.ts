import type { Frame } from "../geo/frame.js";
import type { Cell } from "../geo/place.js";
import type { Reach } from "./range.js";

/** A space in tiles. Two of one colour are more than twice an agent's reach apart, and cannot affect each other. */
export interface Cut {
  readonly count: number;
  /** The tiles of each colour, ascending. */
  readonly colours: readonly (readonly number[])[];
  tileOf(cell: Cell): number;
}

export const UNCUT: Cut = { count: 1, colours: [[0]], tileOf: () => 0 };

/** Smaller tiles would spend their time on beginning and ending. */
const LEAST_SIDE = 32;

/** Rectangles in four colours. */
export function checkerboard(frame: Frame, moves: readonly Reach[], sees: readonly Reach[]): Cut {
  const { width, height } = frame;
  const widest = (ranges: readonly Reach[]): number => Math.max(0, ...ranges.map((range) => cellsOf(range, frame)));
  const side = Math.max(LEAST_SIDE, 2 * (widest(moves) + widest(sees)) + 1);
  const across = tilesAlong(width, side, frame.wrapsX);
  const down = tilesAlong(height, side, frame.wrap);
  const colours: number[][] = [[], [], [], []];
  for (let row = 0; row < down; row++)
    for (let column = 0; column < across; column++) colours[2 * (row & 1) + (column & 1)].push(row * across + column);
  const ofColumn = Int32Array.from({ length: width }, (_, column) => (column * across) / width);
  const ofRow = Int32Array.from({ length: height }, (_, row) => Math.floor((row * down) / height) * across);
  const tileOf = (cell: Cell): number => {
    const row = (cell / width) | 0;
    return ofRow[row] + ofColumn[cell - row * width];
  };
  return { count: across * down, colours, tileOf };
}

/** How many cells a range can span, where the map's cells are narrowest. */
function cellsOf(range: Reach, frame: Frame): number {
  if (range.shape !== "circle") return range.radius;
  const [west, south, east, north] = frame.box;
  const reaches = [west, (west + east) / 2, east].flatMap((x) =>
    [south, (south + north) / 2, north].flatMap((y) => frame.reach(x, y, range.radius)),
  );
  return Math.ceil(Math.max(...reaches));
}

/** The colours must alternate all the way round a wrapped axis. */
function tilesAlong(length: number, side: number, wraps: boolean): number {
  const most = Math.floor(length / side);
  return Math.max(1, wraps ? most & ~1 : most) | 0;
}

/**
 * Connected blocks of a graph, coloured greedily. `beside` gives a cell's neighbours in either direction, and `reached`
 * all that agents on some cells can reach.
 */
export function blocks(size: number, beside: (cell: Cell) => Cell[], reached: (cells: Cell[]) => Iterable<Cell>): Cut {
  const tiles = new Int32Array(size).fill(-1);
  const members: Cell[][] = [];
  for (let seed = 0; seed < size; seed++) {
    if (tiles[seed] >= 0) continue;
    // What is left over between blocks, and each small piece of the graph, would otherwise be a tile of its own.
    if (seed === 0 || members.at(-1)!.length >= LEAST_SIDE ** 2 / 4) members.push([]);
    const block = members.at(-1)!;
    const claim = (cell: Cell): void => {
      if (tiles[cell] >= 0 || block.length === LEAST_SIDE ** 2) return;
      tiles[cell] = members.length - 1;
      block.push(cell);
    };
    claim(seed);
    for (let i = block.length - 1; i < block.length; i++) beside(block[i]).forEach(claim);
  }

  const colours: { tiles: number[]; touched: Set<Cell> }[] = [];
  members.forEach((block, tile) => {
    const cells = [...reached(block)];
    // Past so many colours there is little to run at once, and no point in remembering what each has touched.
    let colour = colours.slice(0, 32).find(({ touched }) => !cells.some((cell) => touched.has(cell)));
    if (!colour) colours.push((colour = { tiles: [], touched: new Set() }));
    colour.tiles.push(tile);
    if (colours.indexOf(colour) < 32) for (const cell of cells) colour.touched.add(cell);
  });
  return { count: members.length, colours: colours.map((colour) => colour.tiles), tileOf: (cell) => tiles[cell] };
}
