import type { Frame } from "../geo/frame.js";
import { RIM, shortest } from "../geo/metric.js";
import { type Cell, type Place, type Position, toPosition } from "../geo/place.js";
import type { Stepper } from "./habitat.js";
import { Lattice, type LatticeOptions } from "./lattice.js";
import type { Reach } from "./range.js";
import type { Spot } from "./slots.js";

/** The cells on the way to a goal. */
export interface Line {
  readonly steps: number;
  /** Its length is the distance from its start, and not the sum of its steps. */
  readonly straight: boolean;
  /** -1 past an edge. */
  cellAfter(step: number): Cell;
}

/** Agents sit on the centres of cells. */
export class Grid extends Lattice {
  constructor(frame: Frame, options: LatticeOptions) {
    super(frame, options, false);
  }

  override stepper(moves: Reach | undefined): Stepper | undefined {
    return moves && (moves.shape === "circle" || moves.radius === 0 || !moves.plain) ? undefined : this.steps(moves);
  }

  /** Where nothing is in the way, no other way is shorter. */
  override straightWay(slot: number, goal: Position, moves: Reach | undefined, probe: Spot): Cell[] | undefined {
    const { steps, cellAfter } = this.lineTo(slot, goal[0], goal[1], undefined, probe);
    const cells = [];
    for (let step = 1, before = this.slots.cell[slot]; step <= steps; step++) {
      const cell = cellAfter(step);
      if (cell < 0 || !this.room.isOpen(cell) || moves?.lets(cell, before) === false) return undefined;
      if (step === 1 && steps > 1 && this.room.isFull(cell)) return undefined;
      cells.push((before = cell));
    }
    return cells;
  }

  protected lineTo(slot: number, x: number, y: number, moves: Reach | undefined, probe: Spot): Line {
    const { frame } = this;
    const row = (this.slots.cell[slot] / frame.width) | 0;
    const column = this.slots.cell[slot] - row * frame.width;
    const columns = shortest(Math.floor(frame.u(x, y)) - column, frame.wrapsX ? frame.width : Infinity);
    const rows = shortest(Math.floor(frame.v(x, y)) - row, frame.wrap ? frame.height : Infinity);
    const corner = frame.cellIn(column + Math.sign(columns), row + Math.sign(rows));
    const straight =
      this.adjacency === 8 && (corner < 0 || moves === undefined || this.reachesCell(slot, moves, corner, probe));
    const steps = straight ? Math.max(Math.abs(columns), Math.abs(rows)) : Math.abs(columns) + Math.abs(rows);
    const cellAfter = (step: number): Cell => {
      const across = Math.round((Math.abs(columns) * step) / steps);
      const up = straight ? Math.round((Math.abs(rows) * step) / steps) : step - across;
      return frame.cellIn(column + Math.sign(columns) * across, row + Math.sign(rows) * up);
    };
    return { steps, straight, cellAfter };
  }

  aimTowards(slot: number, target: Place, distance: number, moves: Reach | undefined, to: Spot): boolean {
    const { frame } = this;
    const start = this.slots.cell[slot];
    const goal = toPosition(target, this);
    const { steps, straight, cellAfter } = this.lineTo(slot, frame.ownX(goal[0]), frame.ownY(goal[1]), moves, to);

    let reached = start;
    let taken = 0;
    let length = 0;
    for (; taken < steps && distance > 0; taken++) {
      const cell = cellAfter(taken + 1);
      if (cell < 0 || !this.takes(slot, cell, moves)) break;
      length = straight ? frame.between(start, cell) : length + frame.between(reached, cell);
      if (taken > 0 && length > distance * RIM) break;
      // A distance that fits the range stops at its rim, whatever its shape. A longer one is the caller's to refuse.
      if (moves && !this.reachesCell(slot, moves, cell, to)) {
        const side = moves.shape === "circle" ? 1 : Math.max(...frame.sides(this.x(slot), this.y(slot)));
        if (taken > 0 && distance <= moves.radius * side * RIM) break;
      }
      reached = cell;
    }
    this.aim(reached, to);
    return taken === steps;
  }
}
