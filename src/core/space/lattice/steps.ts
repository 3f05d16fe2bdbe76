// Random steps to the four or eight cells beside a square one.
import type { LatticeGeometry } from "../../geo/cells/lattice-geometry.js";
import type { Cell } from "../../geo/place.js";
import type { Streams } from "../../random/random.js";
import { STEP_TRIES, type RandomStepper } from "../base-space.js";
import type { Occupancy } from "../occupancy.js";

// Quicker than the global `Math`, which changes with each tick.
const { imul } = Math;

export class SquareSteps implements RandomStepper {
  private readonly width: number;
  private readonly lastClear: Cell;
  /** A cell times this, in 32 bits, is its place along its row: below `size` for the first column, and seldom for others. */
  private readonly perColumn: number;
  private readonly pastFirstColumn: number;
  /** Where only edges are in the way, it does not give up: a rare turn in a behaviour has V8 compile that again. */
  private readonly tries: number;
  private tried = 0;

  /** Steps to cells below `clear` need no check but for the edges. */
  constructor(
    private readonly cellGeometry: LatticeGeometry,
    private readonly occupancy: Occupancy,
    private readonly directions: 3 | 7,
    clear: number,
  ) {
    this.width = cellGeometry.width;
    this.lastClear = clear - 1;
    this.pastFirstColumn = (cellGeometry.size >> 1) + 1;
    this.perColumn = Math.ceil(2 ** 32 / cellGeometry.width) | 0;
    this.tries = clear > 1 ? 1000 : STEP_TRIES;
  }

  step(from: Cell, random: Streams): Cell {
    // The steps in eight directions, the straight ones first, as two bits each. A table is slower, and so is a division.
    const bits = (random.word() & this.directions) << 1;
    const east = ((0b10_00_00_10_01_00_01_10 >> bits) & 3) - 1;
    const north = ((0b00_00_10_10_00_01_10_01 >> bits) & 3) - 1;
    const to = (from + east + imul(north, this.width)) | 0;
    // Of a step along a row, the eastern cell must not be in the first column.
    const along = imul(from + ((east + 1) >> 1), this.perColumn) | ((east & 1) - 1);
    // By signs, since V8 compares unsigned numbers as floats.
    if ((to | (this.lastClear - to) | ((along >>> 1) - this.pastFirstColumn)) >= 0) return to;
    return this.checked(from, east, north, random);
  }

  private checked(from: Cell, east: number, north: number, random: Streams): Cell {
    const row = (from / this.width) | 0;
    const cell = this.cellGeometry.cellIn(from - row * this.width + east, row + north);
    if (cell >= 0 && this.occupancy.takes(cell)) return cell;
    const to = ++this.tried < this.tries ? this.step(from, random) : -1;
    this.tried = 0;
    return to;
  }
}
