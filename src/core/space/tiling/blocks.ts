// Cuts any cells into tiles, as connected blocks.
import { checkMemory } from "../../util/memory.js";
import { square } from "../../util/portable/math.js";
import type { CellGeometry } from "../../geo/cells/cell-geometry.js";
import type { Cell } from "../../geo/place.js";
import type { RangeImpl } from "../range.js";
import {
  BEYOND,
  ENTERED,
  LEAST_SIDE,
  SEEN,
  type Spans,
  spansOf,
  type TilePartition,
  type TileZone,
} from "./tile-partition.js";

/** Some cells, and then those within so many hops of them, nearest first. */
export function byHops(from: Iterable<Cell>, hops: number, beside: (cell: Cell) => Cell[]): Set<Cell> {
  const cells = new Set(from);
  for (let ring = [...cells]; hops-- > 0 && ring.length > 0;)
    ring = ring.flatMap((cell) => beside(cell).filter((next) => !cells.has(next) && cells.add(next)));
  return cells;
}

interface Adjacency {
  /** A cell's neighbours in either direction. */
  readonly beside: (cell: Cell) => Cell[];
  /** Where circles are measured along edges: the least length of a hop. */
  readonly shortestHop?: number;
  /** How far from a cell's centre an agent in it can be. */
  readonly radiusOf?: (cell: Cell) => number;
}

/** The blocks are coloured greedily. */
export function blocks(
  cellGeometry: CellGeometry,
  moves: readonly RangeImpl[],
  sees: readonly RangeImpl[],
  { beside, shortestHop, radiusOf }: Adjacency,
): TilePartition {
  const widen = (cells: Iterable<Cell>, ranges: readonly RangeImpl[]): Set<Cell> => {
    const widest = (circles: boolean): number =>
      Math.max(0, ...ranges.filter(({ shape }) => (shape === "circle") === circles).map(({ radius }) => radius));
    const radius = widest(true);
    const wider = byHops(cells, Math.max(widest(false), Math.floor(radius / shortestHop!) || 0), beside);
    if (radius === 0 || shortestHop !== undefined) return wider;
    for (const cell of cells)
      cellGeometry.eachCellNear(...cellGeometry.positionOf(cell), radius + (radiusOf?.(cell) ?? 0), (it) =>
        wider.add(it),
      );
    return wider;
  };
  const { size } = cellGeometry;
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
    ...new Set([...widen(widen(members[tile], moves), sees), ...members[tile].flatMap(beside)]),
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
    const near = widen(members[tile], moves);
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
