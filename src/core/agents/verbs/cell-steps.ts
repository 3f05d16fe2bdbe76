import type { Position } from "../../geo/place.js";
import { Grid } from "../../space/lattice/grid.js";
import type { BaseSpace } from "../../space/base-space.js";
import { NetworkSpace } from "../../space/network/network.js";
import type { Spot } from "../../space/index/slots.js";
import type { BreedImpl } from "../breed.js";
import { NO_REMAINDER, type Remainders } from "./remainders.js";

/** The steps of one breed where agents stand on cells. Each begins at the point where the last one ended. */
export class CellSteps {
  private readonly space: BaseSpace;
  private readonly remainders: Remainders;
  private readonly to: Spot;

  constructor(private readonly breed: BreedImpl) {
    this.space = breed.space;
    this.remainders = breed.remainders;
    this.to = breed.agentStore.to;
  }

  /** `moveBy`, which passes over what lies between. */
  jump(slot: number, dx: number, dy: number): void {
    const { space, remainders, to } = this;
    const { mover } = this.breed;
    if (space instanceof NetworkSpace) space.checkDirections();
    const range = mover.rangeOf(slot);
    const before = remainders.at(slot);
    const { 0: x, 1: y } = this.pointAhead(slot, dx, dy);
    const east = x - space.x(slot);
    const north = y - space.y(slot);
    const end = space.offBorders(slot, east, north, space.tieSignOf(slot));
    space.aimAtPoint(end[0], end[1], to);
    if (space instanceof NetworkSpace && space.hasStreets && to.cell >= 0)
      ({ node: to.cell, x: to.x, y: to.y } = space.stopNear([x, y], space.tieSeedOf(slot)));
    const remainder = space.remainderAt(to, x, y);
    // A step that the range allows is not refused for being rounded to a cell beyond it.
    if (range && space instanceof Grid && space.admits(to) && !space.reaches(slot, range, to)) {
      const distance = Math.sqrt(dx * dx + dy * dy);
      const isRounded = [...before, ...remainder].some((it) => it !== 0);
      if (isRounded && space.allows(slot, range, distance))
        return void this.onGrid(slot, east - before[0], north - before[1], distance);
    }
    mover.move(slot, range);
    remainders.keep(slot, remainder);
  }

  /** On a grid. False where something is in the way. */
  towards(slot: number, goal: Position, distance: number): boolean {
    const space = this.space as Grid;
    const { 0: x, 1: y } = this.remainders.at(slot);
    const { 0: byX, 1: byY } = space.stepTowards(slot, space.x(slot) + x, space.y(slot) + y, goal, distance);
    if (this.onGrid(slot, byX, byY, distance)) return true;
    // The line from the centre may be clear.
    this.remainders.keep(slot, NO_REMAINDER);
    return false;
  }

  /** Likewise, and on a network without streets. */
  forward(slot: number, dx: number, dy: number, distance: number): boolean {
    const { space } = this;
    const { 0: x, 1: y } = this.pointAhead(slot, dx, dy);
    if (space instanceof NetworkSpace) return this.toNearestNode(slot, space, space.cellGeometry.ownX(x), y);
    const before = this.remainders.at(slot);
    return this.onGrid(slot, x - space.x(slot) - before[0], y - space.y(slot) - before[1], distance);
  }

  private pointAhead(slot: number, dx: number, dy: number): Position {
    const { space } = this;
    const remainder = this.remainders.at(slot);
    return space.cellGeometry.metric.shifted(space.x(slot) + remainder[0], space.y(slot) + remainder[1], dx, dy);
  }

  /** The offset is in the grid's coordinates. */
  private onGrid(slot: number, byX: number, byY: number, distance: number): boolean {
    if (distance === 0) return true;
    const { mover } = this.breed;
    const range = mover.rangeOf(slot);
    const stride = (this.space as Grid).stride(slot, this.remainders.at(slot), byX, byY, distance, range, this.to);
    mover.move(slot, range);
    this.remainders.keep(slot, stride.remainder);
    return !stride.isBlocked;
  }

  /** The point stops at the box around the network. */
  private toNearestNode(slot: number, network: NetworkSpace, x: number, y: number): boolean {
    const [west, south, east, north] = network.cellGeometry.box;
    const end: Position = [Math.min(Math.max(x, west), east), Math.min(Math.max(y, south), north)];
    if (!this.breed.travel.moveTowards(slot, network, end, Infinity)) return false;
    network.aim(network.slots.cell[slot], this.to);
    this.remainders.keep(slot, network.remainderAt(this.to, ...end));
    return end[0] === x && end[1] === y;
  }
}
