// One walker's state, and how it follows its way.
import type { Agent, Position } from "biotope";
import type { Body } from "./floor.js";
import type { Gatherings } from "./gatherings.js";
import type { Goal } from "./goal.js";
import { lengthOf, type Segment } from "./segment.js";
import { WalkerNumbers } from "./walker-numbers.js";
import type { WallIndex } from "./wall-index.js";
import type { Wayfinder } from "./wayfinder.js";

const { abs, max, min, sign, sqrt } = Math;

/** In seconds: how often it looks for a short cut, and whether it can still see where it is going. */
const LOOK_EVERY = 0.5;
/** In metres: within this of a turn, it looks at every step. */
const NEAR_TURN = 1;
/** In metres: so much less to go is headway. */
const PROGRESS = 0.2;
/** In seconds: after each so many with no progress, it thinks its way over. */
const RETHINK_EVERY = 20;
/** In seconds: after so long with no progress, it is held up. */
export const HESITATION = 1;
/** In seconds: after so long with no progress, it squeezes past those who are not going its way. */
const PATIENCE = 5;
/** The same for anyone at all, if it is at the head of its queue. */
export const LAST_PATIENCE = 15;
/** In metres: the berth that it gives a corner once the crowd has cost it `JAMMED` of its speed. */
const [MOST_BERTH, JAMMED] = [4, 1 / 3];
/** The sine of the widest angle by which that turns it from the corner. */
const MOST_SINE = 0.98;
/** In seconds: how long it remembers being slowed. */
const MEMORY = 8;

export class Walker extends WalkerNumbers implements Body {
  /** `walk` has been called in this tick. */
  isWalking = false;
  hasArrived = false;
  /** It has arrived in this tick, so its agent may be about to go. */
  hasLeft = false;
  goal: Goal | undefined = undefined;
  /** The agent that it is heading for, until `walk` has said that it is there. */
  companion: Agent<object> | undefined = undefined;
  /** Of its way. There is no `end` until that has been found. */
  end: Segment | undefined = undefined;
  turns: Position[] = [];
  hasSqueezed = false;

  // What one step works out for itself.
  /** The crowd has carried it into its target. */
  isInGoal = false;
  /** It has just chosen a berth, and needs to know who is between it and the corner. */
  looksAside = false;
  hasMoved = false;

  constructor(readonly agent: Agent<object>) {
    super();
  }

  get hasTurn(): boolean {
    return !Number.isNaN(this.turnX);
  }

  /** Most steps need only the next turn, and the list is four reads away in memory. */
  setTurns(turns: Position[]): void {
    this.turns = turns;
    [this.turnX, this.turnY] = turns.at(-1) ?? [NaN, NaN];
  }

  get isOnItsWay(): boolean {
    return this.isWalking && !this.hasArrived && this.end !== undefined;
  }

  findWay(ways: Wayfinder): void {
    const way = ways.find(this.x, this.y, this.goal!, this.radius);
    this.end = way?.end;
    this.berth = 0;
    this.setTurns(way?.turns ?? []);
    this.beyond = this.hasTurn ? way!.length - lengthOf(this.turnX - this.x, this.turnY - this.y) : 0;
    // After a detour has been added, progress counts from here.
    if (way && way.length > this.record + 5 * PROGRESS) this.record = way.length;
  }

  /** Sets its aim for a step of so many seconds. */
  aim(walls: WallIndex, ways: Wayfinder, seconds: number): void {
    const looks = (this.untilLook -= seconds) <= 1e-9;
    if (looks) this.untilLook = LOOK_EVERY;
    this.isInGoal = looks && this.goal!.holds(this.x, this.y);
    const rethinks = this.held > HESITATION && this.held % RETHINK_EVERY < seconds;
    if (rethinks) this.findWay(ways);
    if (this.hasTurn) this.passTurns(walls, looks, this.freeSpeed * seconds);
    if (!this.end) return;
    this.faceAim();
    const { x, y, toAim, radius } = this;
    // The crowd may have pushed it behind a wall. One that it merely grazes, it slides along.
    if (
      looks &&
      !walls.isClear(x, y, x + toAim * this.aimX, y + toAim * this.aimY, this.held > HESITATION ? radius : radius / 2)
    ) {
      this.findWay(ways);
      if (!this.end) return;
      this.passTurns(walls, false, this.freeSpeed * seconds);
      this.faceAim();
    }
    if (looks) this.berth = this.berthAmong(walls);
    this.looksAside = looks && this.berth !== 0;
    if (this.berth !== 0) this.swingWide();
    const left = this.toAim + this.beyond;
    if (left < this.record - min(PROGRESS, this.freeSpeed)) {
      this.record = left;
      this.held = 0;
    } else this.held += seconds;
    if (this.held > PATIENCE) this.squeezesUntil = left - 5 * radius;
    if (left > this.squeezesUntil) return;
    this.squeezesUntil = Infinity;
    this.hasSqueezed = false;
  }

  /** Shortest ways all touch the inside of a corner, where a crowd would pass in single file however wide the gap. */
  private berthAmong(walls: WallIndex): number {
    const { x, y, turnX, turnY, aimX, aimY, radius } = this;
    const most = MOST_BERTH * min(1, this.slowed / JAMMED);
    if (most <= radius || this.held > PATIENCE) return 0;
    if (!this.hasTurn) return this.berthAtEnd(most);
    const side = sign(this.berth) || this.outerSide();
    // Most often the last one still fits.
    for (let berth = min(most, 1.2 * abs(this.berth) || most); berth > radius; berth /= 1.2) {
      const east = -side * berth * aimY;
      const north = side * berth * aimX;
      // With a tenth to spare before the far side of the gap.
      if (!walls.isClear(turnX, turnY, turnX + 1.1 * east, turnY + 1.1 * north, 0)) continue;
      if (walls.isClear(x, y, turnX + east, turnY + north, radius / 2)) return side * berth;
    }
    return 0;
  }

  /** Of its next turn: 1 for its left, and -1 for its right. */
  private outerSide(): number {
    const [x, y] = this.afterTurn();
    return this.aimX * (y - this.turnY) - this.aimY * (x - this.turnX) > 0 ? -1 : 1;
  }

  private afterTurn(): Position {
    const { turns } = this;
    return turns.length > 1 ? turns[turns.length - 2] : this.end!.nearest(this.turnX, this.turnY);
  }

  /** For those who come at an exit from one side, its near end is such a corner. */
  private berthAtEnd(most: number): number {
    const { dx, dy } = this.end!;
    const share = this.end!.shareNearest(this.x, this.y);
    const towardsFarEnd = share > 0 && share < 1 ? 0 : (1 - 2 * share) * sign(this.aimX * dy - this.aimY * dx);
    return (sign(this.berth) || towardsFarEnd) * min(most, lengthOf(dx, dy));
  }

  /**
   * It heads for the circle of its berth round the corner, and within that goes round at the distance that it has.
   * But it does so only while others are on its inner side, or the crowd would leave a gap there.
   */
  private swingWide(): void {
    const { aimX, aimY, berth } = this;
    let distance = this.toAim;
    if (distance <= 2 * this.radius) return;
    let toX = aimX;
    let toY = aimY;
    if (!this.hasTurn) {
      const end = this.end!;
      const share = berth * (aimX * end.dy - aimY * end.dx) > 0 ? 0 : 1;
      toX = end.x + share * end.dx - this.x;
      toY = end.y + share * end.dy - this.y;
      distance = lengthOf(toX, toY);
      toX /= distance;
      toY /= distance;
    }
    const sine = this.flanked * max(-MOST_SINE, min(MOST_SINE, berth / distance));
    const cosine = sqrt(1 - sine * sine);
    const wideX = cosine * toX - sine * toY;
    const wideY = cosine * toY + sine * toX;
    if (berth * (aimX * wideY - aimY * wideX) <= 0) return;
    this.aimX = wideX;
    this.aimY = wideY;
  }

  /** Were all to turn as soon as they see past a corner, they would go on in a thin file along the wall. */
  private isRounding(distance: number): boolean {
    const { x, y, turnX, turnY } = this;
    if (distance <= 2 * this.radius || distance >= 2 * abs(this.berth)) return false;
    const [nextX, nextY] = this.afterTurn();
    return (x - turnX) * (nextX - turnX) + (y - turnY) * (nextY - turnY) < 0;
  }

  /** `flank` is 1 if it has looked aside and found someone. */
  take(stepX: number, stepY: number, flank: number, seconds: number): void {
    if (this.looksAside) this.flanked += 0.6 * (flank - this.flanked);
    this.looksAside = false;
    this.x += stepX;
    this.y += stepY;
    const lost = this.isWalking ? 1 - lengthOf(stepX, stepY) / (this.freeSpeed * seconds) : 0;
    this.slowed += (lost - this.slowed) * min(1, seconds / MEMORY);
    this.hasMoved = stepX !== 0 || stepY !== 0;
    if (this.lingers > 0) this.lingers = this.lingers > 1.5 * seconds ? this.lingers - seconds : 0;
  }

  /** Not all can stand on one point, so it is also there when it meets those who are, within their circle or after a wait. */
  isLookingFor(other: Walker, gatherings: Gatherings): boolean {
    if (this.companion !== undefined && other.agent === this.companion) return true;
    if (!other.hasArrived || this.goal!.key !== other.goal!.key) return false;
    return this.held > PATIENCE || this.toAim + this.beyond <= gatherings.radiusFor(this) + 2 * this.radius;
  }

  /** Two who come at a door from its two sides face each other, and yet are bound the same way. */
  mergesWith(other: Walker): boolean {
    const [[x, y], [otherX, otherY]] = [this.bearing(), other.bearing()];
    return (this.hasTurn || other.hasTurn) && x * otherX + y * otherY > 0;
  }

  private bearing(): Position {
    const [x, y] = this.end!.nearest(this.x, this.y);
    return [x - this.x, y - this.y];
  }

  private passTurns(walls: WallIndex, looks: boolean, stride: number): void {
    const { x, y, turns } = this;
    while (this.hasTurn) {
      const { turnX, turnY } = this;
      const distance = lengthOf(turnX - x, turnY - y);
      if (!looks && distance > NEAR_TURN) return;
      if (this.isRounding(distance)) return;
      const next = turns.length > 1 ? turns[turns.length - 2] : this.end!.nearest(x, y);
      if (
        distance > (this.held > HESITATION ? 1e-9 : stride / 2) &&
        !walls.isClear(x, y, next[0], next[1], this.radius)
      )
        return;
      turns.pop();
      this.setTurns(turns);
      const leg = this.hasTurn ? lengthOf(next[0] - turnX, next[1] - turnY) : Infinity;
      this.beyond = this.hasTurn ? this.beyond - leg : 0;
      // A corner has several turns close together.
      if (leg > NEAR_TURN) this.berth = 0;
    }
  }

  private faceAim(): void {
    const { x, y, hasTurn } = this;
    const end = this.end!;
    const share = hasTurn ? 0 : end.shareNearest(x, y);
    const dx = (hasTurn ? this.turnX : end.x + share * end.dx) - x;
    const dy = (hasTurn ? this.turnY : end.y + share * end.dy) - y;
    const distance = (this.toAim = lengthOf(dx, dy));
    this.aimX = distance > 0 ? dx / distance : 0;
    this.aimY = distance > 0 ? dy / distance : 0;
  }
}
