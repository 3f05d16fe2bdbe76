// Least-cost paths over cells.
import FlatQueue from "flatqueue";
import { checkChoice, checkFunction, checkOptions, mustBe } from "../../../util/errors.js";
import type { CellGeometry } from "../../../geo/cells/cell-geometry.js";
import { type Cell, type Place, showPosition } from "../../../geo/place.js";
import { tieSeedFor } from "../../../random/ties.js";
import { isBetterWay } from "../../../space/routes/frontier.js";
import { topologyOf } from "../../../space/topology.js";
import type { PathOptions, RasterPath } from "../types.js";
import type { CellValues } from "../storage/values.js";

/** What a search knows of each cell. It is kept for the next, so that a short path costs little on a large raster. */
interface SearchState {
  /** The cost of a unit of length: 0 if not yet asked for. */
  readonly rates: Float64Array;
  readonly costs: Float64Array;
  /** The cell before, plus 1; negated once the best way to the cell is known. */
  readonly before: Int32Array;
}

const idle = new WeakMap<CellGeometry, SearchState>();

export function findPath(raster: CellValues, from: Place, to: Place, options: PathOptions): RasterPath | undefined {
  checkOptions("path", options, ["cost", "passable", "adjacency"]);
  const { cost, passable, adjacency = topologyOf.get(raster.space)?.adjacency ?? 8 } = options;
  checkChoice("The adjacency of path", adjacency, [4, 8]);
  if (cost !== undefined) checkFunction("The cost of path", cost);
  if (passable !== undefined) checkFunction("The passable of path", passable);
  const { cellGeometry, values, area } = raster;
  const [start, goal] = [raster.ownCellAt(from), raster.ownCellAt(to)];
  const rateAt = (own: number): number => {
    // On a plane, an end may be in the part of a closed cell that is inside a border.
    const value = area?.open[own] === 0 && own !== start && own !== goal ? NaN : values[own];
    if (value !== value || (passable && !passable(value, raster.cellOf(own)))) return Infinity;
    const rate = cost ? cost(value, raster.cellOf(own)) : passable ? 1 : value;
    if (typeof rate === "number" && !(rate < 0)) return rate === rate ? rate : Infinity;
    const where = showPosition(...raster.centreOf(own));
    throw mustBe(`The cost of a path at ${where}`, "0 or more, or Infinity for a wall", rate);
  };
  const tieSeed = tieSeedFor(raster.tieSource, from, start, goal);
  const path = cheapestPath(cellGeometry, start, goal, rateAt, passable && !cost ? 1 : 0, adjacency === 8, tieSeed);
  if (!path) return undefined;
  const positions = path.cells.map((own) => raster.centreOf(own));
  return { ...path, cells: path.cells.map((own) => raster.cellOf(own)), positions };
}

/**
 * The cheapest way between two cells. A step costs its length times the mean of its ends' rates; a rate of Infinity is a
 * wall, whose corner cannot be cut. No rate is below `leastRate`, which lets the search head for the goal.
 */
function cheapestPath(
  cellGeometry: CellGeometry,
  from: Cell,
  to: Cell,
  rateAt: (cell: Cell) => number,
  leastRate: number,
  diagonals: boolean,
  tieSeed: number,
): { cells: Cell[]; length: number; cost: number } | undefined {
  const { size } = cellGeometry;
  const state = idle.get(cellGeometry) ?? {
    rates: new Float64Array(size),
    costs: new Float64Array(size),
    before: new Int32Array(size),
  };
  const { rates, costs, before } = state;
  // Put back only once it is clean again, since `rateAt` may throw, or search for a path of its own.
  idle.delete(cellGeometry);
  const seen: Cell[] = [];
  const rateOf = (cell: Cell): number => {
    if (cell < 0) return Infinity;
    if (rates[cell] === 0) {
      seen.push(cell);
      costs[cell] = Infinity;
      rates[cell] = rateAt(cell) || Number.MIN_VALUE;
    }
    return rates[cell] === Number.MIN_VALUE ? 0 : rates[cell];
  };
  const queue = new FlatQueue<Cell>();
  const step = (cell: Cell, next: Cell): boolean => {
    const rate = rateOf(next);
    if (rate === Infinity) return false;
    if (before[next] < 0) return true;
    const cost = costs[cell] + (cellGeometry.stepLength(cell, next) * (rateOf(cell) + rate)) / 2;
    if (isBetterWay(tieSeed, next, cost, cell + 1, costs[next], before[next])) {
      costs[next] = cost;
      before[next] = cell + 1;
      queue.push(next, leastRate > 0 ? cost + leastRate * cellGeometry.leastPathLength(next, to) : cost);
    }
    return true;
  };

  if (rateOf(from) + rateOf(to) < Infinity) {
    costs[from] = 0;
    before[from] = from + 1;
    queue.push(from, 0);
  }
  for (let cell = queue.pop(); cell !== undefined && before[to] >= 0; cell = queue.pop()) {
    if (before[cell] < 0) continue;
    before[cell] *= -1;
    cellGeometry.eachStep(cell, step, diagonals);
  }

  const path = before[to] < 0 ? { cells: [to], length: 0, cost: costs[to] } : undefined;
  for (let cell = to; path && cell !== from;) {
    path.length += cellGeometry.stepLength(cell, (cell = -before[cell] - 1));
    path.cells.push(cell);
  }
  path?.cells.reverse();
  for (const cell of seen) rates[cell] = before[cell] = 0;
  idle.set(cellGeometry, state);
  return path;
}
