// Which cells may hold agents, and which have room for more, counting all breeds together.
import { Ranks } from "../util/arrays.js";
import type { Cell } from "../geo/place.js";
import type { Streams } from "../random/random.js";
import type { AccessPolicy } from "./access-policy.js";
import { type Boundary, OPEN } from "./boundary.js";

export class Occupancy {
  /** How many cells are open. */
  readonly open: number;
  /** Agents per cell. Kept only under a capacity, or once `countOccupants` has been called. */
  occupants: Int32Array | undefined;
  readonly limited: boolean;
  policy: AccessPolicy | undefined = undefined;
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
    return (this.policy === undefined ? this.occupants! : this.policy.occupants(cell))[cell];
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
    for (const cell of cells) this.follow(0, -1, cell);
  }

  /** Hears of moves, births and deaths, once occupants are counted. */
  follow(_slot: number, from: Cell, to: Cell): void {
    const occupants = this.occupants!;
    if (from >= 0 && --occupants[from] === 0) this.emptied(from, 1);
    if (to >= 0 && occupants[to]++ === 0) this.emptied(to, -1);
  }

  private emptied(cell: Cell, change: number): void {
    if (!this.isOpen(cell)) return;
    this.empties += change;
    this.emptyRanks?.add(cell, change);
  }

  /** -1 where there is none. The choice depends on who is where, and not on how they got there. */
  randomEmpty(random: Streams): Cell {
    const occupants = this.policy?.occupants() ?? this.occupants!;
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
