// Finds a way through adjacent cells.
import { straightDistance } from "../../geo/crs/metric.js";
import type { Cell } from "../../geo/place.js";
import type { SpaceCells } from "../base/cells.js";
import type { Frontier } from "./frontier.js";

/** Whether a step may be taken. */
export type Passes = (next: Cell, from: Cell) => boolean;

/**
 * A*: no way is shorter than the straight one, give or take the 0.5% of a ground distance. Its ends may be closed
 * cells, since on a plane a part of such a cell can be inside a border. `bySteps` takes the shortest of the ways with
 * the fewest steps.
 */
export function shortestWay(
  space: SpaceCells,
  frontier: Frontier,
  from: Cell,
  to: Cell,
  bySteps: boolean,
  passes?: Passes,
): Cell[] | undefined {
  const { cellGeometry } = space;
  const measure = (x0: number, y0: number, x1: number, y1: number): number => {
    const straight = straightDistance(cellGeometry.metric, x0, y0, x1, y1);
    return bySteps ? cellGeometry.distance(x0, y0, x1, y1) + 1e-5 * straight : straight;
  };
  const gates = space.occupancy.isOpen(to) ? [] : space.adjacent(to);
  const [goalX, goalY] = cellGeometry.positionOf(to);
  frontier.reach(from, 0, -1, 0);
  for (let cell; (cell = frontier.take(Infinity)) !== to;) {
    if (cell < 0) return undefined;
    const [x, y] = [cellGeometry.centreX(cell), cellGeometry.centreY(cell)];
    for (const next of gates.includes(cell) ? [to, ...space.adjacent(cell)] : space.adjacent(cell)) {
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
