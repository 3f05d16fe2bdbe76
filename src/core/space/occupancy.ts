import { Ranks } from "../util/arrays.js";
import type { Cell } from "../geo/place.js";
import type { Streams } from "../random/random.js";
import { type Boundary, OPEN } from "./boundary.js";

/** Which cells may hold agents, and which have room for more, counting all breeds together. */
export class Occupancy {
  /** How many cells are open. */
  readonly open: number;
  /** Agents per cell. Kept only under a capacity, or once `countOccupants` has been called. */
  occupants: Int32Array | undefined;
  readonly limited: boolean;
  /** On several workers, each of which has only some of the agents: gives the counts that hold for a cell, or for all. */
  counts: ((cell?: Cell) => Int32Array) | undefined = undefined;
  private readonly mask: Uint8Array | undefined;
  private empties = 0;
  private emptyRanks: Ranks | undefined = undefined;

  constructor(
    readonly size: number,
    readonly capacity: number,
    private readonly boundary: Boundary | undefined,
  ) {
    this.mask = boundary?.mask;
    this.open = boundary ? boundary.openCells.length : size;
    this.limited = capacity < Infinity;
    this.occupants = undefined;
    if (this.limited) this.countOccupants([]);
  }

  isOpen(cell: Cell): boolean {
    return this.mask === undefined || (this.mask[cell] & OPEN) !== 0;
  }

  isFull(cell: Cell): boolean {
    return this.limited && this.occupantsOf(cell) >= this.capacity;
  }

  occupantsOf(cell: Cell): number {
    return (this.counts === undefined ? this.occupants! : this.counts(cell))[cell];
  }

  takes(cell: Cell): boolean {
    return this.isOpen(cell) && !this.isFull(cell);
  }

  /** How many more agents a cell can take. */
  left(cell: Cell): number {
    return this.limited ? this.capacity - this.occupantsOf(cell) : Infinity;
  }

  randomOpen(random: Streams): Cell {
    const rank = random.below(this.open);
    return this.boundary ? this.boundary.openCells[rank] : rank;
  }

  countOccupants(cells: Iterable<Cell>): void {
    this.occupants = new Int32Array(this.size);
    this.empties = this.open;
    for (const cell of cells) this.enter(cell);
  }

  enter(cell: Cell): void {
    if (this.occupants !== undefined && this.occupants[cell]++ === 0) this.emptied(cell, -1);
  }

  leave(cell: Cell): void {
    if (this.occupants !== undefined && --this.occupants[cell] === 0) this.emptied(cell, 1);
  }

  private emptied(cell: Cell, change: number): void {
    if (!this.isOpen(cell)) return;
    this.empties += change;
    this.emptyRanks?.add(cell, change);
  }

  /** -1 where there is none. The choice depends on who is where, and not on how they got there. */
  randomEmpty(random: Streams): Cell {
    const occupants = this.counts?.() ?? this.occupants!;
    if (this.empties === 0) return -1;
    if (this.empties * 32 < this.open) return this.nthEmpty(random.below(this.empties));
    for (;;) {
      const cell = this.randomOpen(random);
      if (occupants[cell] === 0) return cell;
    }
  }

  private nthEmpty(rank: number): Cell {
    this.emptyRanks ??= new Ranks(this.size, (cell) => this.isOpen(cell) && this.occupants![cell] === 0);
    return this.emptyRanks.nth(rank);
  }
}
