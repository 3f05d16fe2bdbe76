// How agents move on a network: from node to node, or anywhere along streets.
import { firstAbove } from "../../util/arrays.js";
import { type Cell, type Place, type Position } from "../../geo/place.js";
import type { Streams } from "../../random/random.js";
import type { BaseSpace } from "../base-space.js";
import type { Spot } from "../index/slots.js";
import { type MoveContext, NO_REMAINDER, type Pace } from "../moves.js";
import type { RangeImpl } from "../range.js";
import { GraphSpace } from "./graph-space.js";
import { ride } from "./ride.js";

/** Agents stand on nodes. */
export class NetworkSpace extends GraphSpace {
  override aimFor(slot: number, place: Place, to: Spot): void {
    this.aim(place, to);
    if (typeof place !== "number" && to.cell >= 0 && !this.isOwnAgent(place))
      this.aim(this.cellByLot(place, this.tieSeedOf(slot)), to);
  }

  private checkDirections(): void {
    if (this.isAbstract)
      throw new Error("This network has no directions to move in. Use moveTo(), moveTowards() or wander().");
  }

  override moveBy(mover: MoveContext, slot: number, dx: number, dy: number): void {
    this.checkDirections();
    super.moveBy(mover, slot, dx, dy);
  }

  moveTowards(mover: MoveContext, slot: number, target: Place, distance: number): boolean {
    mover.remainders.keep(slot, NO_REMAINDER);
    return ride(this, this, mover, slot, target, { distance, perLimit: Infinity, by: undefined }, true);
  }

  moveForward(mover: MoveContext, slot: number, east: number, north: number, distance: number): boolean {
    this.checkDirections();
    return distance === 0 || this.advance(mover, slot, east * distance, north * distance, distance);
  }

  /** To the node nearest to the point ahead, which stops at the box around the network. */
  protected advance(mover: MoveContext, slot: number, dx: number, dy: number, _length: number): boolean {
    const ahead = this.pointAhead(mover, slot, dx, dy);
    const [x, y] = [this.cellGeometry.ownX(ahead[0]), ahead[1]];
    const [west, south, east, north] = this.cellGeometry.box;
    const end: Position = [Math.min(Math.max(x, west), east), Math.min(Math.max(y, south), north)];
    if (!ride(this, this, mover, slot, end, { distance: Infinity, perLimit: Infinity, by: undefined }, true))
      return false;
    this.aim(this.slots.cell[slot], mover.to);
    mover.remainders.keep(slot, this.remainderAt(mover.to, ...end));
    return end[0] === x && end[1] === y;
  }

  travelTo(mover: MoveContext, slot: number, target: Place, pace: Pace, space: BaseSpace): boolean {
    mover.remainders.keep(slot, NO_REMAINDER);
    return ride(this, space, mover, slot, target, pace, false);
  }
}

/** Agents stand anywhere along the edges. It is a model's space, or a layer on one. */
export class StreetSpace extends NetworkSpace {
  /** Evenly by length. */
  override randomSpot(random: Streams, to: Spot): void {
    const { lengthsSoFar } = this.cellGeometry;
    const edge = firstAbove(lengthsSoFar, random.unit() * lengthsSoFar.at(-1)!);
    ({ node: to.cell, x: to.x, y: to.y } = this.stopOn(2 * edge, random.unit()));
  }

  protected override aimAhead(slot: number, point: Position, to: Spot): void {
    super.aimAhead(slot, point, to);
    if (to.cell >= 0) ({ node: to.cell, x: to.x, y: to.y } = this.stopNear(point, this.tieSeedOf(slot)));
  }

  /** A street stops it short where it ends or bends away, or runs square to the step. */
  protected override advance(mover: MoveContext, slot: number, dx: number, dy: number, length: number): boolean {
    const [x, y] = [this.x(slot), this.y(slot)];
    const goal = this.cellGeometry.metric.shifted(x, y, dx, dy);
    if (!this.moveTowards(mover, slot, goal, length)) return false;
    const isAt = (place: Place): boolean => this.distance([this.x(slot), this.y(slot)], place) <= 1e-6 * length;
    return isAt(goal) || !(isAt(this.slots.cell[slot]) || isAt([x, y]));
  }

  /** Towards an end of its edge, or a cell beside its node. */
  override wanderBy(mover: MoveContext, slot: number, circle: RangeImpl): void {
    const { arc, node } = this.stopNear([this.x(slot), this.y(slot)], this.tieSeedOf(slot), this.slots.cell[slot]);
    const ahead: Cell[] = arc < 0 ? this.adjacent(node) : [this.graph.target[arc], this.graph.target[arc ^ 1]];
    const cells = ahead.filter((cell) => this.takes(slot, cell, circle));
    if (cells.length > 0) this.moveTowards(mover, slot, mover.random.pick(cells), circle.radius);
  }
}
