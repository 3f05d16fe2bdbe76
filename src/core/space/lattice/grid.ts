import type { LatticeGeometry } from "../../geo/cells/lattice-geometry.js";
import { RIM, shortest } from "../../geo/crs/metric.js";
import type { Cell, Position } from "../../geo/place.js";
import type { Stepper } from "../base-space.js";
import { Lattice, type LatticeOptions } from "./lattice.js";
import type { RangeImpl } from "../range.js";
import type { Spot } from "../index/slots.js";

/** The cells on the way to a goal. */
export interface Line {
  readonly steps: number;
  /** -1 past an edge. */
  cellAfter(step: number): Cell;
}

/** How a straight step over cells ends. */
export interface Stride {
  /** An edge, a closed or full cell, or the test of its range was in the way. */
  readonly isBlocked: boolean;
  /** From the centre of the cell that it has reached. */
  readonly remainder: Position;
}

/** Agents sit on the centres of cells. */
export class Grid extends Lattice {
  constructor(cellGeometry: LatticeGeometry, options: LatticeOptions) {
    super(cellGeometry, options, false);
    Object.preventExtensions(this);
  }

  override isShorterThanAnyStep(slot: number, length: number): boolean {
    const cell = this.slots.cell[slot];
    const sides = this.cellGeometry.sides(this.x(slot), this.y(slot));
    return (
      length * RIM < Math.min(...sides) &&
      this.adjacent(cell).every((it) => !this.inCircle(slot, length, ...this.positionOf(it)))
    );
  }

  override stepper(moves: RangeImpl | undefined): Stepper | undefined {
    return moves && (moves.shape === "circle" || moves.radius === 0 || !moves.plain) ? undefined : this.steps(moves);
  }

  /** The cells after the agent's own. Where nothing is in the way, no other way is shorter. */
  straightWay(slot: number, goal: Position, moves: RangeImpl | undefined, probe: Spot): Cell[] | undefined {
    const [byX, byY] = this.stepTowards(slot, this.x(slot), this.y(slot), goal, Infinity);
    const end: Position = [this.x(slot) + byX, this.y(slot) + byY];
    const { steps, cellAfter } = this.lineTo(slot, end, this.tieSignOf(slot), undefined, probe);
    const cells = [];
    for (let step = 1, before = this.slots.cell[slot]; step <= steps; step++) {
      const cell = cellAfter(step);
      if (cell < 0 || !this.occupancy.isOpen(cell) || moves?.lets(cell, before) === false) return undefined;
      if (step === 1 && steps > 1 && this.occupancy.isFull(cell)) return undefined;
      cells.push((before = cell));
    }
    return cells;
  }

  /** The goal may lie past an edge. On a wrapped space, that tells which way round to go. */
  protected lineTo(
    slot: number,
    { 0: x, 1: y }: Position,
    side: number,
    moves: RangeImpl | undefined,
    probe: Spot,
  ): Line {
    const { cellGeometry } = this;
    const row = (this.slots.cell[slot] / cellGeometry.width) | 0;
    const column = this.slots.cell[slot] - row * cellGeometry.width;
    const columns = Math.floor(cellGeometry.u(x, y)) - column;
    const rows = Math.floor(cellGeometry.v(x, y)) - row;
    const corner = cellGeometry.cellIn(column + Math.sign(columns), row + Math.sign(rows));
    const diagonals =
      this.adjacency === 8 && (corner < 0 || moves === undefined || this.reachesCell(slot, moves, corner, probe));
    const steps = diagonals ? Math.max(Math.abs(columns), Math.abs(rows)) : Math.abs(columns) + Math.abs(rows);
    // The line may pass half-way between two cells.
    const hair = 1e-7 * side;
    const cellAfter = (step: number): Cell => {
      const across = Math.round((Math.abs(columns) * step) / steps + hair);
      const up = diagonals ? Math.round((Math.abs(rows) * step) / steps - hair) : step - across;
      return cellGeometry.cellIn(column + Math.sign(columns) * across, row + Math.sign(rows) * up);
    };
    return { steps, cellAfter };
  }

  /** Whether a range is meant to allow a step of this length, whichever cell that may end in. */
  allows(slot: number, { shape, radius }: RangeImpl, distance: number, spareCells = 0): boolean {
    const side = Math.max(...this.cellGeometry.sides(this.x(slot), this.y(slot)));
    return distance <= (shape === "circle" ? radius : (radius + spareCells) * side) * RIM;
  }

  /** The last cell that the agent can get to on the way to an offset from its centre. */
  private follow(
    slot: number,
    x: number,
    y: number,
    side: number,
    distance: number,
    moves: RangeImpl | undefined,
    probe: Spot,
  ): { reached: Cell; stop?: "blocked" | "rim" } {
    const { steps, cellAfter } = this.lineTo(slot, this.offBorders(slot, x, y, side), side, moves, probe);
    let reached = this.slots.cell[slot];
    for (let step = 1; step <= steps; step++) {
      const cell = cellAfter(step);
      if (cell < 0 || !this.takes(slot, cell, moves)) return { reached, stop: "blocked" };
      // A step that holds no more whole cells than the range stops at its rim. A longer one is the caller's to refuse.
      if (moves && step > 1 && !this.reachesCell(slot, moves, cell, probe) && this.allows(slot, moves, distance, 0.999))
        return { reached, stop: "rim" };
      reached = cell;
    }
    return { reached };
  }

  /** Goes straight by an offset, from the agent's centre and its `remainder`, and leaves the cell that it reaches in `to`. */
  stride(
    slot: number,
    remainder: Position,
    byX: number,
    byY: number,
    distance: number,
    moves: RangeImpl | undefined,
    to: Spot,
  ): Stride {
    const { cellGeometry } = this;
    const side = this.tieSignOf(slot);
    let way = this.follow(slot, remainder[0] + byX, remainder[1] + byY, side, distance, moves, to);
    if (way.stop === "blocked") {
      const other = this.follow(slot, remainder[0] + byX, remainder[1] + byY, -side, distance, moves, to);
      if (other.stop !== "blocked") way = other;
    }
    const { reached, stop } = way;
    const isBlocked = stop === "blocked";
    this.aim(reached, to);

    const x = this.x(slot) + remainder[0];
    const y = this.y(slot) + remainder[1];
    if (!stop) return { isBlocked, remainder: this.remainderAt(to, x + byX, y + byY) };
    // It keeps to its line: level with the cell if it is blocked, and at the rim up to a cell ahead, to be made up later.
    const { metric, layout } = cellGeometry;
    const length = Math.sqrt(byX * byX + byY * byY);
    const level = (shortest(to.x - x, metric.periodX) * byX + shortest(to.y - y, metric.periodY) * byY) / length;
    const share = Math.min(1, Math.max(0, (level + (isBlocked ? 0 : Math.abs(layout.ux))) / length || 0));
    const [stopX, stopY] = [x + share * byX, y + share * byY];
    const isAstray = isBlocked && cellGeometry.cellAt(stopX, stopY) !== reached;
    return { isBlocked, remainder: isAstray ? [0, 0] : this.remainderAt(to, stopX, stopY) };
  }
}
