import { INSPECT } from "../../host.js";
import { hypot, log2, square } from "../../util/portable/math.js";
import { checkSurplus } from "../../util/surplus.js";
import type { LatticeGeometry } from "../../geo/cells/lattice-geometry.js";
import { squaresOf } from "../../geo/cells/squares.js";
import { RIM, shortest, straightDistance } from "../../geo/crs/metric.js";
import type { Ring, Search } from "../../geo/geometry/nearest.js";
import { type Cell, type Place, type Position, toPosition } from "../../geo/place.js";
import { tieSeedFor } from "../../random/ties.js";
import { FINEST_LEVEL, levelFor } from "../index/bins.js";
import type { SlotSet } from "../index/slot-set.js";
import { checkerboard, type TilePartition } from "../tiling/tile-partition.js";
import type { Boundary } from "../boundary.js";
import { Frontier } from "../network/frontier.js";
import { type Counter, BaseSpace, type Stepper } from "../base-space.js";
import type { SpaceDrawing } from "../drawing.js";
import { leadsTo, type MoveContext, NO_REMAINDER, noWay, type Pace } from "../moves.js";
import { type Walk, walkOn } from "./walk.js";
import { mustBe } from "../../util/errors.js";
import { hits } from "../index/hits.js";
import { RangeImpl } from "../range.js";
import type { Spot } from "../index/slots.js";
import type { Route } from "../space.js";
import { SquareSteps } from "./steps.js";
import { RowCounter } from "../index/tally.js";
import { topologyOf } from "../topology.js";

export interface LatticeOptions {
  readonly adjacency: 4 | 8;
  readonly capacity: number;
  readonly boundary: Boundary | undefined;
}

/** A crowd's bins of one size never number more than this, however many cells there are. */
const MOST_BINS = 2 ** 24;

const CUT_OFF =
  "one is outside the space, or on a patch that no-data or a border cuts off, as an islet is. " +
  "Keep agents off it with `within`, or ask space.route() first.";

/** What grids and the plane share: rows of cells, ranges over them, and the search for neighbours. */
export abstract class Lattice extends BaseSpace {
  declare readonly cellGeometry: LatticeGeometry;
  readonly binsByCell: boolean;
  protected readonly adjacency: 4 | 8;
  /** Turns a circle's radius into cells, roughly: it only chooses the size of bins. */
  private readonly cellsPerLength: number;
  private readonly finestLevel: number;
  /** The widest range that is counted from tallies. Each width costs memory, and time at every move. */
  private readonly widestTally: number;
  private lastRange: RangeImpl | undefined = undefined;
  private lastLevel = 0;
  private readonly counters: Counter[] = [];
  private frontier: Frontier | undefined = undefined;
  private readonly nearby: RangeImpl;

  constructor(cellGeometry: LatticeGeometry, { adjacency, capacity, boundary }: LatticeOptions, drawing: SpaceDrawing) {
    super(cellGeometry, capacity, boundary, drawing);
    const { free } = this.slots;
    this.nearby = new RangeImpl(adjacency === 4 ? "vonNeumann" : "moore", 1);
    this.adjacency = adjacency;
    const squares = squaresOf(cellGeometry);
    if (squares) topologyOf.set(cellGeometry, { adjacency, isPlane: free });
    const [width, height] = cellGeometry.sides(
      (cellGeometry.box[0] + cellGeometry.box[2]) / 2,
      (cellGeometry.box[1] + cellGeometry.box[3]) / 2,
    );
    this.cellsPerLength = 1 / Math.sqrt(width * height);
    const unwrapped = cellGeometry.wrapsX ? (Math.min(cellGeometry.width, cellGeometry.height) - 1) >> 1 : Infinity;
    this.widestTally = squares && cellGeometry.size <= MOST_BINS ? Math.min(4, unwrapped) | 0 : -1;
    this.binsByCell = cellGeometry.size <= MOST_BINS;
    const most = Math.min(Math.max(cellGeometry.size, MOST_BINS / 16), MOST_BINS);
    this.finestLevel = Math.max(free ? FINEST_LEVEL : 0, Math.ceil(log2(cellGeometry.size / most) / 2)) | 0;
  }

  /** The offset that goes at most `distance` straight towards a goal, and whether it gets there. */
  stepTowards(
    slot: number,
    x: number,
    y: number,
    goal: Position,
    distance: number,
  ): [x: number, y: number, arrives: boolean] {
    const { metric } = this.cellGeometry;
    const length = straightDistance(metric, x, y, goal[0], goal[1]);
    const arrives = length <= distance * RIM;
    let byX = shortest(goal[0] - x, metric.periodX);
    let byY = shortest(goal[1] - y, metric.periodY);
    // Half-way round, either way is as short.
    if (2 * Math.abs(byX) === metric.periodX) byX *= this.tieSignOf(slot, 1);
    if (2 * Math.abs(byY) === metric.periodY) byY *= this.tieSignOf(slot, 2);
    // On a map the scale changes along the way, so the share of it that makes `distance` is found in rounds.
    for (let round = 0, made = length; !arrives && round < 8 && Math.abs(made - distance) > distance * 1e-10; round++) {
      byX *= distance / made;
      byY *= distance / made;
      made = straightDistance(metric, x, y, x + byX, y + byY);
      if (round >= 2 && made <= distance) break;
    }
    return [byX, byY, arrives];
  }

  moveForward(mover: MoveContext, slot: number, east: number, north: number, distance: number): boolean {
    const { cellGeometry } = this;
    const { wrap, width, height } = cellGeometry;
    // A target more than half-way round a wrapped space would be nearer the other way.
    const half = wrap
      ? 0.499 * Math.min(width, height) * Math.min(...cellGeometry.sides(this.x(slot), this.y(slot)))
      : Infinity;
    if (distance > 1000 * half)
      throw mustBe("The distance of moveForward", "less than 500 times round the space", distance);
    const most = half > 1 ? Math.floor(half) : half;
    for (let left = distance; left > 0; left -= most) {
      const length = Math.min(left, most);
      if (!this.advance(mover, slot, east * length, north * length, length)) return false;
    }
    return true;
  }

  /** Straight on by an offset. False where something is in the way. */
  protected abstract advance(mover: MoveContext, slot: number, dx: number, dy: number, length: number): boolean;

  travelTo(mover: MoveContext, slot: number, target: Place, { distance, by }: Pace): boolean {
    if (by !== undefined && by !== "length")
      throw new Error("Off a network, a route goes by length. Leave `by` out, or give `along`.");
    const { to, remainders, journeys, limits } = mover;
    this.aim(target, to);
    const goal: Position = [to.x, to.y];
    if (!this.admits(to)) throw noWay([this.x(slot), this.y(slot)], goal, CUT_OFF);
    // So that it takes as long as on a plane, it has arrived only at the centre of a cell.
    const goalCell = to.cell;
    const isThere = (): boolean => this.slots.cell[slot] === goalCell && remainders.at(slot).every((it) => it === 0);
    // Where nothing can be in the way, there is no route to keep.
    if (this.isUnobstructed(limits.range))
      return this.moveTowards(mover, slot, goal, distance) && (this.exact || isThere());
    const journey = journeys.current(slot, "space");
    const last = journey?.walk as Walk | undefined;
    let walk = journey && leadsTo(journey, goal) ? last : undefined;
    if (!walk) {
      const own = this.slots.cell[slot];
      const end = this.cellAt(goal);
      // Its first step is not into a full cell, so that walkers pass each other.
      const passes = (next: Cell, before: Cell): boolean =>
        (limits.declared?.lets(next, before) ?? true) &&
        (before !== own || next === end || !this.occupancy.isFull(next));
      // One who has met something in the way keeps to the centres of cells until it arrives.
      const mayGoStraight = !journey || (!!last && (last.isStraight || last.next === last.points.length));
      walk = this.planWalk(mover, slot, goal, passes, mayGoStraight);
      const start: Position = [this.x(slot), this.y(slot)];
      if (!walk && !this.wayBetween(start, goal, 0)) throw noWay(start, goal, CUT_OFF);
      // A chaser's goal moves in each tick, and it must not lose its part of a step each time.
      walk &&= { ...walk, spare: last?.spare ?? 0 };
    }
    const after = walk ? this.walk(mover, slot, walk, distance) : void remainders.keep(slot, NO_REMAINDER);
    journeys.keep(slot, goal, "space", "length", undefined, after);
    return walk?.isStraight ? isThere() : after !== undefined && after.next === after.points.length;
  }

  /** Undefined where there is no way. */
  protected abstract planWalk(
    mover: MoveContext,
    slot: number,
    goal: Position,
    passes: (next: Cell, from: Cell) => boolean,
    mayGoStraight: boolean,
  ): Walk | undefined;

  /** Moves the agent, and gives how far it has come; undefined where something is in the way. */
  protected walk(mover: MoveContext, slot: number, walk: Walk, distance: number): Walk | undefined {
    const after = walkOn(this, slot, walk, distance, mover.rangeOf(slot), mover.to);
    mover.arrive(slot, this.exact && walk.spare === 0 ? distance : Infinity);
    mover.remainders.keep(slot, NO_REMAINDER);
    return after;
  }

  /** Nothing but an edge can be in the way. */
  isUnobstructed(moves: RangeImpl | undefined): boolean {
    return this.boundary === undefined && !this.occupancy.limited && moves?.test === undefined;
  }

  protected steps(moves: RangeImpl | undefined): Stepper | undefined {
    const { occupancy, cellGeometry } = this;
    // On so small a wrapped space, two steps lead to one cell.
    if (cellGeometry.wrapsX && Math.min(cellGeometry.width, cellGeometry.height) < 3) return undefined;
    const directions = this.adjacency === 4 || (moves?.shape === "vonNeumann" && moves.radius === 1) ? 3 : 7;
    return new SquareSteps(
      cellGeometry,
      occupancy,
      directions,
      this.boundary !== undefined || occupancy.limited ? 0 : cellGeometry.size,
    );
  }

  [INSPECT](): string {
    return `${this.slots.free ? "plane" : "grid"} of ${this.cellGeometry.describe()}${this.cellGeometry.wrap ? ", wrapped" : ""}`;
  }

  adjacent(cell: Cell, surplus?: never): Cell[] {
    checkSurplus("adjacent(cell)", surplus);
    return this.cellsAround(this.cellGeometry.check(cell), this.nearby).filter((other) => other !== cell);
  }

  route(from: Place, to: Place, surplus?: never): Route | undefined {
    checkSurplus("route(from, to), since only a network's routes have options", surplus);
    const { cellGeometry, occupancy } = this;
    const [start, end] = [this.cellAt(from), this.cellAt(to)];
    if (!occupancy.isOpen(start) || !occupancy.isOpen(end)) return undefined;
    const cells = this.wayBetween(from, to, tieSeedFor(this.tieSource, from, start, end));
    const length = cells?.reduce((sum, cell, i) => (i > 0 ? sum + cellGeometry.between(cells[i - 1], cell) : 0), 0);
    return cells && { cells, length: length! };
  }

  /** The cells of a route, where only closed cells and borders are in the way. */
  wayBetween(from: Place, to: Place, tieSeed: number): Cell[] | undefined {
    return this.way(this.cellAt(from), this.cellAt(to), tieSeed, squaresOf(this.cellGeometry)?.chebyshev ?? false);
  }

  /**
   * A*: no way is shorter than the straight one, give or take the 0.5% of a ground distance. Its ends may be closed
   * cells, since on a plane a part of such a cell can be inside a border. `bySteps` takes the shortest of the ways with
   * the fewest steps.
   */
  way(
    from: Cell,
    to: Cell,
    tieSeed: number,
    bySteps = false,
    passes?: (next: Cell, from: Cell) => boolean,
  ): Cell[] | undefined {
    const { cellGeometry } = this;
    const measure = (x0: number, y0: number, x1: number, y1: number): number => {
      const straight = straightDistance(cellGeometry.metric, x0, y0, x1, y1);
      return bySteps ? cellGeometry.distance(x0, y0, x1, y1) + 1e-5 * straight : straight;
    };
    const gates = this.occupancy.isOpen(to) ? [] : this.adjacent(to);
    const frontier = (this.frontier ??= new Frontier(this.size));
    const [goalX, goalY] = cellGeometry.positionOf(to);
    frontier.begin(tieSeed);
    frontier.reach(from, 0, -1, 0);
    for (let cell; (cell = frontier.take(Infinity)) !== to;) {
      if (cell < 0) return undefined;
      const [x, y] = [cellGeometry.centreX(cell), cellGeometry.centreY(cell)];
      for (const next of gates.includes(cell) ? [to, ...this.adjacent(cell)] : this.adjacent(cell)) {
        if (frontier.isSettled(next)) continue;
        const [nextX, nextY] = [cellGeometry.centreX(next), cellGeometry.centreY(next)];
        const length = frontier.cost[cell] + measure(x, y, nextX, nextY);
        if (frontier.improves(next, length, cell) && (passes === undefined || passes(next, cell)))
          frontier.reach(next, length, cell, 0.99 * measure(nextX, nextY, goalX, goalY));
      }
    }
    const cells = [];
    for (let cell = to; cell >= 0; cell = frontier.via[cell]) cells.push(cell);
    return cells.reverse();
  }

  /** Hops are a square or a diamond, less what lies behind closed cells. */
  fit(range: RangeImpl): RangeImpl {
    if (range.shape !== "hops") return range;
    const shaped = range.as(this.nearby.shape);
    if (this.boundary === undefined || range.radius < 2) return shaped;
    let start = -1;
    let cells = new Set<Cell>();
    return shaped.where((cell, from) => {
      if (from !== start) [start, cells] = [from, this.cellsByHops(from, range.radius)];
      return cells.has(cell);
    });
  }

  private cellsByHops(from: Cell, count: number): Set<Cell> {
    const cells = new Set([from]);
    for (let ring = [from]; count-- > 0 && ring.length > 0;)
      ring = ring.flatMap((cell) => this.adjacent(cell).filter((next) => !cells.has(next) && cells.add(next)));
    return cells;
  }

  cut(moves: readonly RangeImpl[], sees: readonly RangeImpl[]): TilePartition {
    return checkerboard(this.cellGeometry, moves, sees);
  }

  reaches(slot: number, range: RangeImpl, spot: Spot): boolean {
    if (range.shape !== "circle") return this.inSteps(this.slots.cell[slot], spot.cell, range);
    return this.inCircle(slot, range.radius, spot.x, spot.y);
  }

  protected inSteps(from: Cell, to: Cell, range: RangeImpl): boolean {
    const { width, height, wrapsX, wrap } = this.cellGeometry;
    const fromRow = (from / width) | 0;
    const toRow = (to / width) | 0;
    const columns = to - toRow * width - (from - fromRow * width);
    const rows = toRow - fromRow;
    return spans(range, wrapsX ? shortest(columns, width) : columns, wrap ? shortest(rows, height) : rows);
  }

  protected override fitsInside(slot: number, inner: RangeImpl, outer: RangeImpl): boolean {
    if (inner.shape !== "circle" && outer.shape !== "circle")
      return spans(outer, inner.radius, inner.shape === "moore" ? inner.radius : 0);
    // On a plane, two points are up to a cell nearer or farther apart than their cells' centres.
    const slack = this.slots.free ? 1 : 0;
    const [width, height] = this.cellGeometry.sides(this.x(slot), this.y(slot));
    if (outer.shape === "circle") {
      const corner = (columns: number, rows: number): number =>
        hypot((columns + slack) * width, (rows + slack) * height);
      const { radius } = inner;
      const farthest =
        inner.shape === "moore" ? corner(radius, radius) : Math.max(corner(radius, 0), corner(0, radius));
      return farthest <= outer.radius * RIM;
    }
    const cells = (length: number, side: number): number =>
      slack ? Math.ceil(length / side / RIM) : Math.floor((length / side) * RIM);
    for (let rows = cells(inner.radius, height); rows >= 0; rows--) {
      const across = Math.sqrt(Math.max(0, square(inner.radius) - square(Math.max(0, rows - slack) * height)));
      if (!spans(outer, cells(across, width), rows)) return false;
    }
    return true;
  }

  cellsInRange(slot: number, range: RangeImpl): Cell[] {
    return range.shape === "circle"
      ? this.cellsInCircle(slot, range.radius)
      : this.cellsAround(this.slots.cell[slot], range);
  }

  private cellsAround(own: Cell, range: RangeImpl): Cell[] {
    const { cellGeometry, occupancy } = this;
    const { radius } = range;
    const cells: Cell[] = [];
    const row = (own / cellGeometry.width) | 0;
    const column = own - row * cellGeometry.width;
    // A diamond goes row by row, unless it may wrap round to meet itself.
    const byRows =
      range.shape !== "moore" &&
      squaresOf(cellGeometry) &&
      2 * radius < Math.min(cellGeometry.width, cellGeometry.height);
    const fits = byRows || range.shape === "moore";
    const visit = (cell: Cell): void => {
      if (cell === own || (occupancy.isOpen(cell) && (fits || this.inSteps(own, cell, range)))) cells.push(cell);
    };
    if (!byRows) cellGeometry.eachCell(column - radius, column + radius, row - radius, row + radius, visit);
    for (let north = -radius; byRows && north <= radius; north++) {
      const half = radius - Math.abs(north);
      cellGeometry.eachCell(column - half, column + half, row + north, row + north, visit);
    }
    return cells;
  }

  /** Bins about as wide as the range: a few of them cover it, and hold few who are outside it. */
  protected levelOf(range: RangeImpl): number {
    if (range !== this.lastRange) {
      const width = range.radius * (this.slots.free ? 1 : 0.7);
      const level = range.shape === "circle" ? levelFor(width * this.cellsPerLength) : Math.max(0, levelFor(width));
      this.lastLevel = Math.max(this.finestLevel, level);
      this.lastRange = range;
    }
    return this.lastLevel;
  }

  gather(slot: number, range: RangeImpl, slotSet: SlotSet, withOffsets: boolean): void {
    const { cellGeometry } = this;
    const { radius } = range;
    const start = hits.top;
    const level = this.levelOf(range);
    if (range.shape === "circle") {
      this.collectNear(this.x(slot), this.y(slot), radius, slotSet, level, slot);
      return this.measure(slot, radius, start);
    }
    const { cell } = this.slots;
    const row = (cell[slot] / cellGeometry.width) | 0;
    const column = cell[slot] - row * cellGeometry.width;
    slotSet.bins(level).collect(column - radius, column + radius, row - radius, row + radius, slot);
    if (level !== 0 || range.shape !== "moore") {
      let kept = start;
      for (let i = start; i < hits.top; i++)
        if (this.inSteps(cell[slot], cell[hits.slot[i]], range)) hits.slot[kept++] = hits.slot[i];
      hits.top = kept;
    }
    if (withOffsets) this.measure(slot, Infinity, start);
  }

  private collectNear(x: number, y: number, radius: number, slotSet: SlotSet, level: number, skip: number): void {
    const { cellGeometry } = this;
    const reach = cellGeometry.reach(x, y, radius);
    const u = cellGeometry.u(x, y);
    const v = cellGeometry.v(x, y);
    slotSet.bins(level).collect(u - reach[0], u + reach[0], v - reach[1], v + reach[1], skip);
  }

  override counter({ shape, radius }: RangeImpl): Counter | undefined {
    if (shape === "circle" || radius > this.widestTally) return undefined;
    // A range holds its radius as a float, which would make floats of the indexes.
    return (this.counters[2 * radius + +(shape === "moore")] ??= new RowCounter(
      this.cellGeometry,
      radius | 0,
      shape === "moore",
    ));
  }

  search(place: Place, slotSet: SlotSet): Search {
    const from = toPosition(place, this);
    const { cellGeometry } = this;
    const x = cellGeometry.ownX(from[0]);
    const y = cellGeometry.ownY(from[1]);
    const coarsest = Math.max(this.finestLevel, levelFor(2 * Math.sqrt(this.size / (slotSet.size + 1))));
    // In a herd, agents are far closer than the mean over the space would have them.
    let finest = coarsest;
    while (finest > this.finestLevel && slotSet.bins(finest).isCrowdedAt(cellGeometry.u(x, y), cellGeometry.v(x, y)))
      finest = Math.max(this.finestLevel, finest - 2);
    return {
      total: slotSet.size,
      tieSeed: tieSeedFor(this.tieSource, place, x, y),
      firstRadius: 2 ** (finest - 1) / this.cellsPerLength,
      fill: (ring) => {
        const { radius } = ring;
        const start = hits.top;
        let level = coarsest;
        while (level > finest && 2 ** (level - 2) > radius * this.cellsPerLength) level = Math.max(finest, level - 2);
        this.collectNear(x, y, radius, slotSet, level, 0);
        this.offerHits(start, x, y, ring);
      },
    };
  }

  private offerHits(start: number, x: number, y: number, ring: Ring): void {
    const { cellGeometry, slots } = this;
    try {
      for (let i = start, end = hits.top; i < end; i++) {
        const slot = hits.slot[i];
        ring.offer(slot, cellGeometry.distance(x, y, this.x(slot), this.y(slot)), slots.id[slot]);
      }
    } finally {
      hits.top = start;
    }
  }
}

/** Whether a range of cells holds the one that many columns and rows away. */
function spans({ shape, radius }: RangeImpl, columns: number, rows: number): boolean {
  columns = Math.abs(columns);
  rows = Math.abs(rows);
  return shape === "moore" ? columns <= radius && rows <= radius : columns + rows <= radius;
}
