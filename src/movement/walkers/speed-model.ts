// One step of the collision-free speed model (Tordeux, Chraibi and Seyfried, arXiv:1512.05597).
import type { Random } from "biotope";
import { Bins } from "./bins.js";
import { Gatherings } from "./gatherings.js";
import { SPARE } from "./goal.js";
import { lengthOf, type Segment } from "./segment.js";
import { COLUMNS, FLAG_BITS, Snapshot } from "./snapshot.js";
import { ROUNDING, type WallIndex } from "./wall-index.js";
import type { Walker } from "./walker.js";
import type { Wayfinder } from "./wayfinder.js";

const { abs, max, min, sqrt } = Math;

const { AIM_X, AIM_Y, RADIUS, SPEED, TIME_GAP, TO_AIM, FLAGS, GOAL, ROW } = COLUMNS;
const {
  WALKING,
  ON_ITS_WAY,
  SQUEEZING,
  HESITANT,
  ALMOST_THERE,
  SEEKING,
  LINGERING,
  STUCK,
  LOOKING_LEFT,
  LOOKING_RIGHT,
} = FLAG_BITS;

/** A neighbour turns a walker away by REPULSION × exp(-gap / RANGE), against 1 for its aim. */
const REPULSION = 5;
const RANGE = 0.05;
/** In metres: beyond this gap, that is about a hundredth. Those within it are close. */
const FELT = 0.3;
/** With so many close to it, a walker does not look beyond them for whom to dodge. */
const HEMMED_IN = 3;
/** How strongly a walker steers round one who is oncoming or slow, and the metres that it would leave between them. */
const DODGE = 1.5;
const CLEARANCE = 0.1;
/** In metres: it passes on the right of one who is no farther to its right than this. */
const KEEP_RIGHT = 0.1;
/** Whoever is close to another sways by so much, which ends a stand-off between mirror images. */
const SWAY = 0.3;
/** In metres: farther than this from what it aims at, it is turned aside and not back, or a dense queue would recede. */
const BACKS_WITHIN = 5;
/** In radii: another who is within this is beside it. */
const BESIDE = 5;
/** In metres. */
const TOUCH = 0.005;
/** In metres: a deeper overlap is no error of rounding. */
const OVERLAP = 1e-6;

/** What a walker finds among those close to it. */
type Meeting = "none" | "near" | "overlap" | "target";

export class SpeedModel {
  /** How often a walker has squeezed past others. */
  squeezes = 0;
  private readonly bins = new Bins();
  private readonly gatherings = new Gatherings();
  private snapshot = new Snapshot(0);
  private rows = this.snapshot.rows;
  private steps = new Float64Array(0);
  /** For each walker that looks aside in this step: 1 if someone is there. */
  private flanks = new Uint8Array(0);
  private crowd: readonly Walker[] = [];
  private seconds = 0;
  private widest = 0;
  // The walker whose step is being worked out, the walls near it, and how many `bins` has found round it.
  private place = 0;
  private fromX = 0;
  private fromY = 0;
  private near: readonly Segment[] = [];
  private count = 0;
  // Its direction, and then its step.
  private x = 0;
  private y = 0;

  /** Moves all at once, and gives those who have arrived. */
  step(crowd: readonly Walker[], seconds: number, walls: WallIndex, ways: Wayfinder, random: Random): Walker[] {
    if (crowd.length > this.snapshot.capacity) {
      this.rows = (this.snapshot = new Snapshot(2 * crowd.length)).rows;
      this.steps = new Float64Array(4 * crowd.length);
      this.flanks = new Uint8Array(2 * crowd.length);
    }
    const { bins, snapshot, steps } = this;
    snapshot.clear();
    this.gatherings.clear();
    this.crowd = crowd;
    this.seconds = seconds;
    let widest = 0;
    let farthest = 0;
    for (let i = 0; i < crowd.length; i++) {
      const me = crowd[i];
      widest = max(widest, me.radius);
      farthest = max(farthest, sightOf(me.radius, me.freeSpeed, me.timeGap));
    }
    this.widest = widest;
    bins.fill(crowd, 2 * widest + FELT, widest + farthest);
    for (let i = 0; i < crowd.length; i++) {
      const me = crowd[i];
      if (me.isOnItsWay) me.aim(walls, ways, seconds);
      else if (me.hasArrived) this.gatherings.add(me);
      snapshot.note(me, bins.places[i] * ROW, seconds);
    }
    const arrivals = [];
    for (let at = 0; at < crowd.length; at++) {
      const number = bins.numbers[at];
      this.place = at;
      this.fromX = bins.xs[at];
      this.fromY = bins.ys[at];
      if (this.decide(walls, random)) arrivals.push(crowd[number]);
      steps[2 * number] = this.x;
      steps[2 * number + 1] = this.y;
    }
    for (let i = 0; i < crowd.length; i++) crowd[i].take(steps[2 * i], steps[2 * i + 1], this.flanks[i], seconds);
    return arrivals;
  }

  /** By its place in the bins' order, as the rows are. */
  private walkerAt(place: number): Walker {
    return this.crowd[this.bins.numbers[place]];
  }

  /** Sets the step, and tells whether the walker arrives by that. */
  private decide(walls: WallIndex, random: Random): boolean {
    const { rows, fromX, fromY } = this;
    const row = this.place * ROW;
    const flags = rows[row + FLAGS];
    const sight = sightOf(rows[row + RADIUS], rows[row + SPEED], rows[row + TIME_GAP]) + this.widest;
    const close = rows[row + RADIUS] + FELT + this.widest;
    this.count = this.bins.gather(fromX, fromY, close);
    if (flags & (LOOKING_LEFT | LOOKING_RIGHT)) {
      const reach = min(sight, BESIDE * rows[row + RADIUS]);
      this.flanks[this.bins.numbers[this.place]] = +this.isFlanked(flags & LOOKING_LEFT ? 1 : -1, close, reach);
    }
    this.near = walls.near(fromX, fromY, sight);
    const meeting = this.meet(random);
    if (meeting === "target") this.scale(0);
    if (meeting === "target" || (flags & ALMOST_THERE && this.arrives(meeting, walls))) return true;

    // One who is held up may be at a gap so tight that it must keep to its way exactly.
    const stride = min(rows[row + SPEED] * this.seconds, flags & HESITANT ? rows[row + TO_AIM] : Infinity);
    const aimX = rows[row + AIM_X];
    const aimY = rows[row + AIM_Y];
    if (flags & STUCK && !this.isFollowing()) {
      if (meeting !== "none") this.countSqueeze();
      this.x = stride * aimX;
      this.y = stride * aimY;
      this.slide();
    } else if (meeting === "overlap") {
      // A little towards its aim, so that an overfull room still drains.
      const lean = flags & ON_ITS_WAY ? 0.1 * lengthOf(this.x, this.y) : 0;
      this.x = 0.6 * this.x + lean * aimX;
      this.y = 0.6 * this.y + lean * aimY;
      this.scale(min(1, stride / lengthOf(this.x, this.y)));
      this.slide();
    } else if (flags & ON_ITS_WAY) {
      const isHemmedIn = this.count > HEMMED_IN;
      if (!isHemmedIn) this.count = this.bins.gather(fromX, fromY, sight);
      const left = this.dodge(sight) + (meeting === "near" ? SWAY * (2 * random.float() - 1) : 0);
      this.x += aimX - left * aimY;
      this.y += aimY + left * aimX;
      const forward = this.x * aimX + this.y * aimY;
      if (forward < 0 && rows[row + TO_AIM] > BACKS_WITHIN) {
        this.x -= forward * aimX;
        this.y -= forward * aimY;
      }
      this.scale(stride / (lengthOf(this.x, this.y) || 1));
      this.slide();
      const perGap = this.seconds / rows[row + TIME_GAP];
      this.scale(this.shareAmongOthers(perGap));
      // Only where none of those close to it holds it back can one who is farther off.
      if (isHemmedIn && lengthOf(this.x, this.y) > FELT * perGap) {
        this.count = this.bins.gather(fromX, fromY, sight);
        this.scale(this.shareAmongOthers(perGap));
      }
    } else if (meeting !== "near" || !(flags & WALKING) || !this.makesRoom()) this.scale(0);
    return false;
  }

  /** Sets the direction in which those close to it turn it away or, if any overlap it, in which they part. */
  private meet(random: Random): Meeting {
    const { rows, count, place } = this;
    const { found, dx, dy } = this.bins;
    const row = place * ROW;
    const flags = rows[row + FLAGS];
    const aimX = rows[row + AIM_X];
    const aimY = rows[row + AIM_Y];
    let meeting: Meeting = "none";
    let awayX = 0;
    let awayY = 0;
    let apartX = 0;
    let apartY = 0;
    for (let k = 0; k < count; k++) {
      if (found[k] === place) continue;
      const other = found[k] * ROW;
      const distance = sqrt(dx[k] * dx[k] + dy[k] * dy[k]);
      const gap = distance - rows[row + RADIUS] - rows[other + RADIUS];
      if (gap >= FELT || this.isHidden(k)) continue;
      if (flags & SEEKING && this.walkerAt(place).isLookingFor(this.walkerAt(found[k]), this.gatherings))
        return "target";
      if (meeting === "none") meeting = "near";
      if (this.passesThrough(k)) {
        if (flags & SQUEEZING) this.countSqueeze();
        continue;
      }
      const east = distance > 0 ? dx[k] / distance : random.float() - 0.5;
      const north = distance > 0 ? dy[k] / distance : random.float() - 0.5;
      if (gap < -OVERLAP) {
        meeting = "overlap";
        apartX += east * (gap - SPARE);
        apartY += north * (gap - SPARE);
        continue;
      }
      let strength = FELT - gap;
      if (flags & ON_ITS_WAY) {
        const ahead = aimX * east + aimY * north;
        // Those behind count for less. Otherwise a crowd forms an arch that blocks a narrow door for good.
        strength = REPULSION * decay(gap / RANGE) * (1 + (ahead - abs(ahead)) / 2);
        // Of two who are held up where their ways merge, the one in front is not turned away until they touch.
        const theirs = rows[other + AIM_X] * east + rows[other + AIM_Y] * north;
        if (flags & HESITANT && +(ahead > 0) & +(ahead + theirs < 0) && rows[other + FLAGS] & ON_ITS_WAY)
          strength = gap < TOUCH ? ahead : 0;
      }
      awayX -= strength * east;
      awayY -= strength * north;
    }
    this.x = meeting === "overlap" ? apartX : awayX;
    this.y = meeting === "overlap" ? apartY : awayY;
    return meeting;
  }

  /** Whether one of those gathered is on its left (1) or right (-1), from 30° off its heading to just behind it. */
  private hasBeside(count: number, side: number): boolean {
    const { dx, dy } = this.bins;
    const aimX = this.rows[this.place * ROW + AIM_X];
    const aimY = this.rows[this.place * ROW + AIM_Y];
    let found = 0;
    for (let k = 0; k < count; k++) {
      const aside = side * (aimX * dy[k] - aimY * dx[k]);
      const ahead = aimX * dx[k] + aimY * dy[k];
      found |= +(aside > 0.58 * ahead) & +(ahead > -0.31 * aside);
    }
    return found === 1;
  }

  /** Looks at those who are close first, which in a jam is enough. It leaves them gathered. */
  private isFlanked(side: number, close: number, reach: number): boolean {
    const { bins, fromX, fromY } = this;
    if (this.hasBeside(this.count, side)) return true;
    const found = this.hasBeside(bins.gather(fromX, fromY, reach), side);
    bins.gather(fromX, fromY, close);
    return found;
  }

  private countSqueeze(): void {
    const me = this.walkerAt(this.place);
    if (!me.hasSqueezed) this.squeezes++;
    me.hasSqueezed = true;
  }

  /** Whether someone close ahead is going away from it. If not, it is at the head of its queue. */
  private isFollowing(): boolean {
    const { rows } = this;
    const { found, dx, dy } = this.bins;
    const along = (row: number, k: number): number => rows[row + AIM_X] * dx[k] + rows[row + AIM_Y] * dy[k];
    for (let k = 0; k < this.count; k++) {
      const other = found[k] * ROW;
      if (along(this.place * ROW, k) <= 0 || along(other, k) <= 0) continue;
      if (rows[other + FLAGS] & ON_ITS_WAY && !this.isHidden(k)) return true;
    }
    return false;
  }

  private isHidden(k: number): boolean {
    const { near, bins } = this;
    for (let i = 0; i < near.length; i++)
      if (near[i].crosses(this.fromX, this.fromY, bins.dx[k], bins.dy[k])) return true;
    return false;
  }

  /** One who squeezes does not pass through those with its goal or going its way, who queue instead. */
  private passesThrough(k: number): boolean {
    const { rows } = this;
    const row = this.place * ROW;
    const other = this.bins.found[k] * ROW;
    const either = rows[row + FLAGS] | rows[other + FLAGS];
    if (!(rows[row + FLAGS] & rows[other + FLAGS] & ON_ITS_WAY))
      return (either & (SQUEEZING | LINGERING)) === SQUEEZING;
    if (rows[row + GOAL] === rows[other + GOAL] || !(either & SQUEEZING)) return false;
    if (rows[row + AIM_X] * rows[other + AIM_X] + rows[row + AIM_Y] * rows[other + AIM_Y] >= 0.5) return false;
    return !this.walkerAt(this.place).mergesWith(this.walkerAt(this.bins.found[k]));
  }

  /** Takes the last step, if that is all that is left and it is free. */
  private arrives(meeting: Meeting, walls: WallIndex): boolean {
    const { x, y, radius, freeSpeed, toAim, aimX, aimY, isInGoal, end } = this.walkerAt(this.place);
    // Those who crowd round a point would keep each other from it.
    if (isInGoal || toAim === 0 || (end!.isPoint && meeting !== "none")) {
      this.scale(0);
      return true;
    }
    if (toAim > freeSpeed * this.seconds || !walls.isClear(x, y, x + toAim * aimX, y + toAim * aimY, radius))
      return false;
    const [turnX, turnY] = [this.x, this.y];
    const length = toAim + (end!.isPoint ? 0 : SPARE);
    [this.x, this.y] = [length * aimX, length * aimY];
    if (this.shareAmongOthers(Infinity) === 1) return true;
    [this.x, this.y] = [turnX, turnY];
    return false;
  }

  /** How far it turns to its left, to pass in good time those whom it cannot follow. */
  private dodge(sight: number): number {
    const { rows, count } = this;
    const { found, dx, dy } = this.bins;
    const row = this.place * ROW;
    const aimX = rows[row + AIM_X];
    const aimY = rows[row + AIM_Y];
    let turn = 0;
    for (let k = 0; k < count; k++) {
      const other = found[k] * ROW;
      const canFollow =
        rows[other + FLAGS] & ON_ITS_WAY &&
        rows[other + SPEED] >= 0.8 * rows[row + SPEED] &&
        (rows[other + GOAL] === rows[row + GOAL] || aimX * rows[other + AIM_X] + aimY * rows[other + AIM_Y] >= -0.5);
      if (canFollow) continue;
      const ahead = aimX * dx[k] + aimY * dy[k];
      const left = aimX * dy[k] - aimY * dx[k];
      if (ahead <= 0 || abs(left) > rows[row + RADIUS] + rows[other + RADIUS] + CLEARANCE) continue;
      if (ahead > rows[row + TO_AIM] || this.isHidden(k) || this.passesThrough(k)) continue;
      turn += (left > -KEEP_RIGHT ? -DODGE : DODGE) * (1 - lengthOf(dx[k], dy[k]) / sight);
    }
    return turn;
  }

  /** Those who wait in an area or round a point spread out in it, or the first to arrive would bar it to the rest. */
  private makesRoom(): boolean {
    const me = this.walkerAt(this.place);
    const length = lengthOf(this.x, this.y);
    if (!me.hasArrived || me.lingers > 0 || length < 10 * SPARE) return false;
    this.scale(min(0.5, min(me.freeSpeed * this.seconds, FELT / 2) / length));
    this.slide();
    this.scale(this.shareAmongOthers(Infinity));
    const [x, y] = [me.x + this.x, me.y + this.y];
    if (!me.end?.isPoint) return me.goal!.holds(x, y);
    const radius = this.gatherings.radiusFor(me);
    return radius > 0 && me.end.distance(x, y) <= max(radius, me.end.distance(me.x, me.y));
  }

  private scale(share: number): void {
    this.x *= share;
    this.y *= share;
  }

  /** Turns the step along the walls that it would run into. Each wall lies wholly beyond the tangent that limits it. */
  private slide(): void {
    const { near, fromX, fromY } = this;
    const radius = this.rows[this.place * ROW + RADIUS];
    let isFree = true;
    // Tangents alone would close a gap that the body only just fits.
    for (let i = 0; i < near.length; i++) isFree &&= !near[i].stops(fromX, fromY, this.x, this.y, radius - ROUNDING);
    for (let round = 0; !isFree && round < 4; round++) {
      isFree = true;
      for (const wall of near) {
        const share = wall.shareNearest(fromX, fromY);
        const east = wall.x + share * wall.dx - fromX;
        const north = wall.y + share * wall.dy - fromY;
        const distance = lengthOf(east, north);
        const gap = max(0, distance - radius);
        const approach = (this.x * east + this.y * north) / distance;
        if (approach <= gap) continue;
        isFree = false;
        // Between two walls, sliding along one may lead into the other. Then the step is cut short.
        if (round === 3) this.scale(gap / approach);
        else {
          this.x -= ((approach - gap + 1e-9) * east) / distance;
          this.y -= ((approach - gap + 1e-9) * north) / distance;
        }
      }
    }
  }

  /** The share of the step that is left if it takes at most `perGap` of the gap to the nearest one in its way. */
  private shareAmongOthers(perGap: number): number {
    const { x, y, rows, count } = this;
    const { found, dx, dy } = this.bins;
    const radius = rows[this.place * ROW + RADIUS];
    const length = lengthOf(x, y);
    let most = length;
    for (let k = 0; k < count; k++) {
      const ahead = x * dx[k] + y * dy[k];
      const aside = x * dy[k] - y * dx[k];
      const contact = radius + rows[found[k] * ROW + RADIUS];
      const distance = sqrt(dx[k] * dx[k] + dy[k] * dy[k]);
      const gap = distance - contact;
      const isInTheWay = +(abs(aside) < contact * length) & +(gap * perGap < most);
      // Each takes at most half of a gap, so that no two overlap however long a step is.
      const isTooNear = +(0.5 * gap * length * distance < most * ahead);
      // One branch for all, since the processor would often guess each wrong.
      if (!(+(ahead > 0) & (isInTheWay | isTooNear)) || this.isHidden(k) || this.passesThrough(k)) continue;
      if (isInTheWay) most = gap * perGap;
      if (isTooNear) most = min(most, (0.5 * gap * length * distance) / ahead);
    }
    return length > 0 ? max(0, most) / length : 0;
  }
}

/** How far from a walker's centre the edge of another body can matter. */
const sightOf = (radius: number, speed: number, timeGap: number): number => radius + max(FELT, speed * timeGap);

/** Within 0.001 of exp(-x), for x from 0 on, in a fifth of the time. */
function decay(x: number): number {
  const eighth = 1 + x * (1 / 8 + x * (1 / 128 + x * (1 / 3072)));
  const quarter = eighth * eighth;
  const half = quarter * quarter;
  return 1 / (half * half);
}
