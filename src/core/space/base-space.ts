import { atan2 } from "../util/portable/math.js";
import { checkSurplus } from "../util/surplus.js";
import type { Crs } from "../geo/crs/crs.js";
import type { CellGeometry } from "../geo/cells/cell-geometry.js";
import { LatticeGeometry } from "../geo/cells/lattice-geometry.js";
import { RIM, shortest, straightDistance } from "../geo/crs/metric.js";
import type { Search } from "../geo/geometry/nearest.js";
import {
  type Cell,
  type Place,
  type Position,
  refuseTwoNumbers,
  showBox,
  showPosition,
  toPosition,
} from "../geo/place.js";
import type { Streams } from "../random/random.js";
import { tieSeedFor, tieSign, type TieSource } from "../random/ties.js";
import type { SlotSet } from "./index/slot-set.js";
import type { TilePartition } from "./tiling/tile-partition.js";
import type { Boundary } from "./boundary.js";
import { hits } from "./index/hits.js";
import { setDrawing, type SpaceDrawing } from "./drawing.js";
import type { MoveContext, Pace } from "./moves.js";
import type { RangeImpl } from "./range.js";
import { Occupancy } from "./occupancy.js";
import { Slots, Spot } from "./index/slots.js";
import type { Edge, Route, Space } from "./space.js";

export interface Stepper {
  /** A random step from a cell: the cell that it leads to, or -1 if `STEP_TRIES` or more of them were all blocked. */
  step(from: Cell, random: Streams): Cell;
}

export interface Counter {
  /** How many other members are in range of an agent. */
  count(slot: number, cell: Cell, slotSet: SlotSet): number;
}

export interface Slider {
  /** Moves an agent by an offset, and gives its cell. At an edge, it does nothing and gives -1. */
  slide(slot: number, dx: number, dy: number): Cell;
}

/** So many nearly always find a cell, and listing them all is then not needed. */
export const STEP_TRIES = 12;

export const NO_STEPS: Stepper = { step: () => -1 };

/**
 * A kind of space fills this in, and gets every agent verb. An agent is a slot here. Methods that choose a place leave it
 * in `to` and move nobody. They take ranges that `fit` has put in the space's own terms.
 */
export abstract class BaseSpace implements Space {
  readonly size: number;
  readonly crs: Crs | undefined;
  readonly slots: Slots;
  readonly occupancy: Occupancy;
  /** A move ends at the very point that it aims at, and not at a cell's centre or a junction. */
  exact = false;
  tieSource: TieSource | undefined = undefined;

  constructor(
    readonly cellGeometry: CellGeometry,
    capacity: number,
    readonly boundary: Boundary | undefined,
    drawing: SpaceDrawing,
  ) {
    setDrawing(cellGeometry, drawing);
    this.size = cellGeometry.size;
    this.crs = cellGeometry.crs;
    this.slots = new Slots(drawing.agents !== "at centres");
    this.occupancy = new Occupancy(cellGeometry.size, capacity, boundary);
  }

  /** Its name in a checkpoint. */
  abstract readonly kind: string;
  /** Whether `crowd.bins(0)` may be used, which has a bin for each cell. */
  abstract readonly binsByCell: boolean;
  abstract adjacent(cell: Cell): Cell[];
  abstract route(from: Place, to: Place): Route | undefined;
  abstract fit(range: RangeImpl): RangeImpl;
  /** Whether a spot is inside the range's shape. */
  abstract reaches(slot: number, range: RangeImpl, spot: Spot): boolean;
  /** The agent's own cell, and the open cells whose centres are inside the range's shape. */
  abstract cellsInRange(slot: number, range: RangeImpl): Cell[];
  /** Adds the other members inside the range's shape to `hits`, in an order that depends only on their places and ids. */
  abstract gather(slot: number, range: RangeImpl, slotSet: SlotSet, withOffsets: boolean): void;
  /** Its items are slots. */
  abstract search(from: Place, slotSet: SlotSet): Search;
  /** Tiles for agents whose reach is the widest of `moves` and then the widest of `sees`. */
  abstract cut(moves: readonly RangeImpl[], sees: readonly RangeImpl[]): TilePartition;
  /** True once the agent is there. */
  abstract moveTowards(mover: MoveContext, slot: number, target: Place, distance: number): boolean;
  /** In a direction of length 1. False where something is in the way. */
  abstract moveForward(mover: MoveContext, slot: number, east: number, north: number, distance: number): boolean;
  /** Along a route. `space` is the one that the agent is in, which is another where this is a layer of streets. */
  abstract travelTo(mover: MoveContext, slot: number, target: Place, pace: Pace, space: BaseSpace): boolean;
  /** Where agents stand between the cells: a random place, in place of a random cell. */
  randomSpot?(random: Streams, to: Spot): void;
  /** Likewise: `wander` for an agent whose range is a circle. */
  wanderBy?(mover: MoveContext, slot: number, circle: RangeImpl): void;
  /** Where a space can change: all that has, as plain data for the digest and checkpoints. */
  save?(): unknown;
  restore?(saved: unknown): void;
  /** A few numbers that differ whenever what it saves does. */
  version?(): number[];
  /** For a checkpoint that holds an edge. */
  edge?(number: number): Edge;
  /** A quicker way to `moveBy`, where nothing but an edge can be in the way. */
  slider?(): Slider | undefined;
  /** A quicker way to the choice of `aimAtRandom`, where the space has one for this range. */
  stepper?(moves: RangeImpl | undefined): Stepper | undefined;
  /** Where agents step from cell to cell. */
  isShorterThanAnyStep?(slot: number, length: number): boolean;

  cellAt(place: Place, surplus?: never): Cell {
    if (surplus !== undefined) refuseTwoNumbers("cellAt");
    if (typeof place === "number") return this.cellGeometry.check(place);
    const [x, y] = toPosition(place, this);
    const cell = this.cellGeometry.cellAt(x, y);
    if (cell >= 0) return cell;
    throw new Error(`${showPosition(x, y)} is outside the space, which runs from ${showBox(this.cellGeometry.box)}.`);
  }

  positionOf(cell: Cell, surplus?: never): Position {
    checkSurplus("positionOf(cell)", surplus);
    return this.cellGeometry.positionOf(cell);
  }

  contains(place: Place, surplus?: never): boolean {
    if (surplus !== undefined) refuseTwoNumbers("contains");
    const spot = new Spot();
    this.aim(place, spot);
    return this.admits(spot);
  }

  distance(from: Place, to: Place, surplus?: never): number {
    checkSurplus("distance([x, y], [x, y])", surplus);
    const start = toPosition(from, this);
    const end = toPosition(to, this);
    return this.cellGeometry.distance(start[0], start[1], end[0], end[1]);
  }

  bearing(from: Place, to: Place, surplus?: never): number {
    checkSurplus("bearing([x, y], [x, y])", surplus);
    const { metric } = this.cellGeometry;
    const [x, y] = toPosition(from, this);
    const [toX, toY] = toPosition(to, this);
    // Half-way round, either way is as short. The lot is the one that `moveTowards` draws.
    const side = (offset: number, period: number, choice: number): number =>
      2 * Math.abs(shortest(offset, period)) === period ? tieSign(tieSeedFor(this.tieSource, from, x, y), choice) : 1;
    const [east, north] = [side(toX - x, metric.periodX, 1), side(toY - y, metric.periodY, 2)];
    metric.offset(x, y, toX, toY);
    return ((atan2(east * metric.dx, north * metric.dy) * 180) / Math.PI + 360) % 360;
  }

  x(slot: number): number {
    return this.slots.free ? this.slots.x[slot] : this.cellGeometry.centreX(this.slots.cell[slot]);
  }

  y(slot: number): number {
    return this.slots.free ? this.slots.y[slot] : this.cellGeometry.centreY(this.slots.cell[slot]);
  }

  /** For a choice that an agent makes where it stands. */
  tieSeedOf(slot: number): number {
    return tieSeedFor(this.tieSource, this.slots.id[slot], this.x(slot), this.y(slot));
  }

  /** The same for a choice of two: 1 or -1. */
  tieSignOf(slot: number, choice = 0): number {
    return tieSign(this.tieSeedOf(slot), choice);
  }

  /** `to.cell` is -1 outside the space. */
  aim(place: Place, to: Spot): void {
    if (typeof place === "number") {
      to.cell = this.cellGeometry.check(place);
      to.x = this.cellGeometry.centreX(place);
      to.y = this.cellGeometry.centreY(place);
    } else {
      const position = toPosition(place, this);
      this.aimAtPoint(position[0], position[1], to);
    }
  }

  /** For an agent that is to move there, and may draw lots between places that are as good. */
  aimFor(_slot: number, place: Place, to: Spot): void {
    this.aim(place, to);
  }

  /** Passes over what lies between. The part of the offset that ends between centres is kept for the next step. */
  moveBy(mover: MoveContext, slot: number, dx: number, dy: number): void {
    const point = this.pointAhead(mover, slot, dx, dy);
    this.aimAhead(slot, point, mover.to);
    const remainder = this.remainderAt(mover.to, point[0], point[1]);
    mover.move(slot, mover.rangeOf(slot));
    mover.remainders.keep(slot, remainder);
  }

  /** An offset from where the agent's last step ended. */
  protected pointAhead(mover: MoveContext, slot: number, dx: number, dy: number): Position {
    const remainder = mover.remainders.at(slot);
    return this.cellGeometry.metric.shifted(this.x(slot) + remainder[0], this.y(slot) + remainder[1], dx, dy);
  }

  protected aimAhead(slot: number, { 0: x, 1: y }: Position, to: Spot): void {
    const end = this.offBorders(slot, x - this.x(slot), y - this.y(slot), this.tieSignOf(slot));
    this.aimAtPoint(end[0], end[1], to);
  }

  aimAtPoint(x: number, y: number, to: Spot): void {
    to.cell = this.cellGeometry.cellAt(x, y);
    to.x = to.cell < 0 ? x : this.cellGeometry.centreX(to.cell);
    to.y = to.cell < 0 ? y : this.cellGeometry.centreY(to.cell);
  }

  aimBy(slot: number, dx: number, dy: number, to: Spot): void {
    if (this.crs === undefined) return this.aimAtPoint(this.x(slot) + dx, this.y(slot) + dy, to);
    const position = this.cellGeometry.metric.shifted(this.x(slot), this.y(slot), dx, dy);
    this.aimAtPoint(position[0], position[1], to);
  }

  /**
   * The point at an offset from an agent, moved by a hair, so that one on a border has a cell that favours no direction:
   * the nearer to the agent or, where the way runs along the border, that on one `side`, 1 or -1.
   */
  offBorders(slot: number, x: number, y: number, side: number): Position {
    const column = this.cellGeometry instanceof LatticeGeometry ? this.cellGeometry.layout.ux : Infinity;
    const back = 1e-6 / Math.max(1, (Math.abs(x) + Math.abs(y)) / column);
    const aside = 0.01 * back * side;
    return [this.x(slot) + x - back * x - aside * y, this.y(slot) + y - back * y + aside * x];
  }

  /** From a spot to a point, by the shorter way round. What rounding alone has left is 0. */
  remainderAt(spot: Spot, x: number, y: number): Position {
    const { metric } = this.cellGeometry;
    const east = shortest(x - spot.x, metric.periodX);
    const north = shortest(y - spot.y, metric.periodY);
    const rounding = 1e-14 * (Math.abs(x) + Math.abs(y) + 1);
    return [Math.abs(east) > rounding ? east : 0, Math.abs(north) > rounding ? north : 0];
  }

  /** False where there is nowhere to go. */
  aimAtRandom(slot: number, moves: RangeImpl | undefined, random: Streams, to: Spot): boolean {
    const cells = this.adjacent(this.slots.cell[slot]).filter(
      (cell) => this.takes(slot, cell, moves) && this.reachesCell(slot, moves, cell, to),
    );
    if (cells.length > 0) this.aim(random.pick(cells), to);
    return cells.length > 0;
  }

  /** Anywhere in an open cell. */
  scatter(cell: Cell, _random: Streams, to: Spot): void {
    if (this.slots.free) this.aim(cell, to);
    else to.cell = cell;
  }

  admits({ cell }: Spot): boolean {
    return cell >= 0 && this.occupancy.isOpen(cell);
  }

  /** Whether a cell has room for an agent, and passes the test of its range. */
  takes(slot: number, cell: Cell, moves: RangeImpl | undefined): boolean {
    const own = this.slots.cell[slot];
    return cell === own || (this.occupancy.takes(cell) && (moves === undefined || moves.lets(cell, own)));
  }

  protected reachesCell(slot: number, range: RangeImpl | undefined, cell: Cell, probe: Spot): boolean {
    this.aim(cell, probe);
    return range === undefined || this.reaches(slot, range, probe);
  }

  protected inCircle(slot: number, radius: number, x: number, y: number): boolean {
    return straightDistance(this.cellGeometry.metric, this.x(slot), this.y(slot), x, y) <= radius * RIM;
  }

  protected cellsInCircle(slot: number, radius: number): Cell[] {
    const { cellGeometry, occupancy } = this;
    const own = this.slots.cell[slot];
    const cells: Cell[] = [];
    const x = this.x(slot);
    const y = this.y(slot);
    cellGeometry.eachCellNear(x, y, radius, (cell) => {
      const distance = straightDistance(
        cellGeometry.metric,
        x,
        y,
        cellGeometry.centreX(cell),
        cellGeometry.centreY(cell),
      );
      if (cell === own || (distance <= radius * RIM && occupancy.isOpen(cell))) cells.push(cell);
    });
    return cells;
  }

  /** Whether all of `inner` is inside `outer`. */
  narrows(slot: number, inner: RangeImpl, outer: RangeImpl): boolean {
    if (inner.shape === outer.shape || inner.radius === 0) return inner.radius <= outer.radius;
    return this.fitsInside(slot, inner, outer);
  }

  /** The same, for two shapes. */
  protected fitsInside(slot: number, inner: RangeImpl, outer: RangeImpl): boolean {
    const cells = new Set(this.cellsInRange(slot, outer));
    return this.cellsInRange(slot, inner).every((cell) => cells.has(cell));
  }

  /** The level of the bins whose `collectCircle` does the work of `gather`, where that is so. */
  circleLevel?(range: RangeImpl): number | undefined;
  /** A quicker way to `count`, where the space has one for this range. */
  counter?(range: RangeImpl): Counter | undefined;

  count(slot: number, range: RangeImpl, slotSet: SlotSet): number {
    const counter = this.counter?.(range);
    if (counter) return counter.count(slot, this.slots.cell[slot], slotSet);
    const start = hits.top;
    this.gather(slot, range, slotSet, false);
    const count = hits.top - start;
    hits.top = start;
    return count;
  }

  /** Gives the hits from `start` on their offsets, and drops those beyond a straight radius. */
  protected measure(slot: number, radius: number, start: number): void {
    const { metric } = this.cellGeometry;
    const x = this.x(slot);
    const y = this.y(slot);
    let kept = start;
    for (let i = start; i < hits.top; i++) {
      const other = hits.slot[i];
      if (straightDistance(metric, x, y, this.x(other), this.y(other)) > radius * RIM) continue;
      hits.slot[kept] = other;
      hits.dx[kept] = metric.dx;
      hits.dy[kept++] = metric.dy;
    }
    hits.top = kept;
  }
}
