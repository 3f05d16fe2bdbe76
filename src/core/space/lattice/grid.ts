// A space in which agents sit on the centres of cells.
import type { LatticeGeometry } from "../../geo/cells/lattice-geometry.js";
import { RIM, shortest } from "../../geo/crs/metric.js";
import type { Cell, Place, Position } from "../../geo/place.js";
import type { RandomStepper } from "../base-space.js";
import { Lattice, type LatticeOptions } from "./lattice.js";
import type { TileDrawing } from "../drawing.js";
import { type MoveContext, NO_REMAINDER } from "../moves.js";
import type { Passes } from "../routes/shortest-way.js";
import { type Walk, walkThrough } from "../routes/walk.js";
import type { RangeImpl } from "../range.js";
import type { Spot } from "../index/slots.js";

/** The cells on the way to a goal. */
export interface Line {
  readonly steps: number;
  /** -1 past an edge. */
  cellAfter(step: number): Cell;
}

export class Grid extends Lattice {
  readonly kind: string = "grid";
  /** Coordinates are columns and rows. */
  private readonly isPlain: boolean;

  constructor(cellGeometry: LatticeGeometry, options: LatticeOptions, tiles?: TileDrawing) {
    super(cellGeometry, options, { hasPositions: true, agents: "at centres", tiles });
    this.isPlain = cellGeometry.plain && tiles === undefined;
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

  override stepper(moves: RangeImpl | undefined): RandomStepper | undefined {
    return moves && (moves.shape === "circle" || moves.radius === 0 || !moves.plain) ? undefined : this.steps(moves);
  }

  override moveBy(mover: MoveContext, slot: number, dx: number, dy: number): void {
    const { remainders, to } = mover;
    const range = mover.rangeOf(slot);
    const before = remainders.at(slot);
    if (this.isPlain && (dx | 0) === dx && (dy | 0) === dy && before === NO_REMAINDER) {
      this.aimBy(slot, dx, dy, to);
      return mover.move(slot, range);
    }
    const point = this.pointAhead(mover, slot, dx, dy);
    this.aimAhead(slot, point, to);
    const remainder = this.remainderAt(to, point[0], point[1]);
    // A step that the range allows is not refused for being rounded to a cell beyond it.
    if (range && this.admits(to) && !this.reaches(slot, range, to)) {
      const distance = Math.sqrt(dx * dx + dy * dy);
      const isRounded = [...before, ...remainder].some((it) => it !== 0);
      if (isRounded && this.allows(slot, range, distance)) return void this.advance(mover, slot, dx, dy, distance);
    }
    mover.move(slot, range);
    remainders.keep(slot, remainder);
  }

  override moveTowards(mover: MoveContext, slot: number, target: Place, distance: number): boolean {
    this.aim(target, mover.to);
    const { cell, x, y } = mover.to;
    this.strideTowards(mover, slot, [x, y], distance);
    return this.slots.cell[slot] === cell;
  }

  /** False where something is in the way. */
  private strideTowards(mover: MoveContext, slot: number, goal: Position, distance: number): boolean {
    const { 0: x, 1: y } = mover.remainders.at(slot);
    const { 0: byX, 1: byY } = this.stepTowards(slot, this.x(slot) + x, this.y(slot) + y, goal, distance);
    if (this.stride(mover, slot, byX, byY, distance)) return true;
    // The line from the centre may be clear.
    mover.remainders.keep(slot, NO_REMAINDER);
    return false;
  }

  protected override advance(mover: MoveContext, slot: number, dx: number, dy: number, length: number): boolean {
    const { 0: x, 1: y } = this.pointAhead(mover, slot, dx, dy);
    const before = mover.remainders.at(slot);
    return this.stride(mover, slot, x - this.x(slot) - before[0], y - this.y(slot) - before[1], length);
  }

  protected override planWalk(
    mover: MoveContext,
    slot: number,
    goal: Position,
    passes: Passes,
    mayGoStraight: boolean,
  ): Walk | undefined {
    const straight = this.straightWay(slot, goal, mover.limits.declared, mover.to);
    if (!straight) return super.planWalk(mover, slot, goal, passes, false);
    return mayGoStraight
      ? { ...walkThrough([goal]), isStraight: true }
      : walkThrough(straight.map((cell) => this.positionOf(cell)));
  }

  protected override walk(mover: MoveContext, slot: number, walk: Walk, distance: number): Walk | undefined {
    if (!walk.isStraight) return super.walk(mover, slot, walk, distance);
    return this.strideTowards(mover, slot, [walk.points[0], walk.points[1]], distance) ? walk : undefined;
  }

  /** The cells after the agent's own. Where nothing is in the way, no other way is shorter. */
  private straightWay(slot: number, goal: Position, moves: RangeImpl | undefined, probe: Spot): Cell[] | undefined {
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
  private allows(slot: number, { shape, radius }: RangeImpl, distance: number, spareCells = 0): boolean {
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

  /** Goes straight by an offset in the grid's coordinates, from where the last step ended. False where it is blocked. */
  private stride(mover: MoveContext, slot: number, byX: number, byY: number, distance: number): boolean {
    if (distance === 0) return true;
    const { cellGeometry } = this;
    const { to } = mover;
    const moves = mover.rangeOf(slot);
    const before = mover.remainders.at(slot);
    const side = this.tieSignOf(slot);
    let way = this.follow(slot, before[0] + byX, before[1] + byY, side, distance, moves, to);
    if (way.stop === "blocked") {
      const other = this.follow(slot, before[0] + byX, before[1] + byY, -side, distance, moves, to);
      if (other.stop !== "blocked") way = other;
    }
    const { reached, stop } = way;
    const isBlocked = stop === "blocked";
    this.aim(reached, to);

    const x = this.x(slot) + before[0];
    const y = this.y(slot) + before[1];
    let share = 1;
    if (stop) {
      // It keeps to its line: level with the cell if it is blocked, and at the rim up to a cell ahead, to be made up later.
      const { metric, layout } = cellGeometry;
      const length = Math.sqrt(byX * byX + byY * byY);
      const level = (shortest(to.x - x, metric.periodX) * byX + shortest(to.y - y, metric.periodY) * byY) / length;
      share = Math.min(1, Math.max(0, (level + (isBlocked ? 0 : Math.abs(layout.ux))) / length || 0));
    }
    const isAstray = isBlocked && cellGeometry.cellAt(x + share * byX, y + share * byY) !== reached;
    const remainder = isAstray ? NO_REMAINDER : this.remainderAt(to, x + share * byX, y + share * byY);
    mover.move(slot, moves);
    mover.remainders.keep(slot, remainder);
    return !isBlocked;
  }
}
