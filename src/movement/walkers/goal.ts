// What a walker is heading for, and where on it a body can arrive.
import type { Agent, Place, Position } from "biotope";
import { agentOf } from "../checks.js";
import { type Box, boxOf, type Frame } from "./frame.js";
import { isEastOf, lengthOf, Segment } from "./segment.js";
import { isNumbers, isPlace, membersOf, type Outline, outlinesOf, segmentsOf, type ShapeReader } from "./shapes.js";
import type { WallIndex } from "./wall-index.js";

const { ceil, min } = Math;

/** In metres: the steps at which an outline is tried for room, unless one side would have more than `MOST_TRIES`. */
const TRY_EVERY = 0.01;
const MOST_TRIES = 5000;
/** In metres: the room that a body has to spare where it arrives, and how far it steps over a line. */
export const SPARE = 1e-3;

/** Any one of some outlines. */
export class Goal {
  private text: string | undefined = undefined;
  /** What it was last read from, as `copyOf` gives it. */
  source: unknown = NaN;
  private areas: { box: Box; sides: Segment[] }[] | undefined = undefined;

  constructor(readonly outlines: readonly Outline[]) {}

  /** Equal for goals that are alike. */
  get key(): string {
    return (this.text ??= JSON.stringify(this.outlines));
  }

  holds(x: number, y: number): boolean {
    this.areas ??= this.outlines.flatMap((it) =>
      it.kind === "polygon" ? { box: boxOf(it.paths.flat()), sides: segmentsOf(it) } : [],
    );
    for (const { box, sides } of this.areas) {
      if (x < box[0] || y < box[1] || x > box[2] || y > box[3]) continue;
      if (sides.reduce((isInside, side) => isInside !== isEastOf(side, x, y), false)) return true;
    }
    return false;
  }

  /** The stretches of its outlines where a body fits. Those of points have no length. */
  stretches(walls: WallIndex, radius: number): Segment[] {
    return this.outlines.flatMap((outline) => {
      const sides = segmentsOf(outline);
      if (sides.length === 0) {
        const point = outline.paths[0]?.[0];
        const isOpen = point && !walls.isInsideWall(...point);
        const spot = isOpen && walls.roomNear(...point, radius + SPARE, 2 * radius);
        return spot ? [new Segment(spot, spot)] : [];
      }
      const own = sides.flatMap((side) => stretchesOf(side, 0, (x, y) => walls.fits(x, y, radius + 2 * SPARE)));
      if (own.length > 0) return own;
      return sides.flatMap((side) => stretchesBefore(side, sides, outline.kind === "polygon", walls, radius));
    });
  }
}

/** The parts of a side that pass a test, once it is shifted to its left by `aside` times its length. */
function stretchesOf({ x, y, dx, dy }: Segment, aside: number, passes: (x: number, y: number) => boolean): Segment[] {
  const count = min(MOST_TRIES, ceil(lengthOf(dx, dy) / TRY_EVERY));
  const at = (i: number): Position => [x + (dx * i) / count - aside * dy, y + (dy * i) / count + aside * dx];
  const stretches = [];
  for (let i = 0, first = 0; i <= count + 1; i++) {
    if (i <= count && passes(...at(i))) continue;
    if (first < i) stretches.push(new Segment(at(first), at(i - 1)));
    first = i + 1;
  }
  return stretches;
}

/**
 * An exit that is drawn along a wall, or the edge of the plane, is a door that the whole body must be before. But a wall
 * that has been added there shuts it, and so does one that fills an area.
 */
function stretchesBefore(
  side: Segment,
  sides: Segment[],
  isArea: boolean,
  walls: WallIndex,
  radius: number,
): Segment[] {
  const { dx, dy } = side;
  const along = radius / lengthOf(dx, dy);
  return [1, -1].flatMap((sign) => {
    const aside = (sign * (radius + 3 * SPARE)) / lengthOf(dx, dy);
    const isClear = (x: number, y: number, share: number): boolean =>
      walls.isClear(x, y, x + share * aside * dy, y - share * aside * dx, 0);
    const isBefore = (x: number, y: number, share: number): boolean =>
      sides.some((it) => it.distance(x + aside * dy + share * dx, y - aside * dx + share * dy) < radius / 10);
    const isShut = (x: number, y: number): boolean =>
      walls.added.some((it) => it.distance(x + aside * dy, y - aside * dx) < radius) ||
      (isArea && walls.isInsideWall(x + 1.01 * aside * dy, y - 1.01 * aside * dx));
    return stretchesOf(
      side,
      aside,
      (x, y) =>
        walls.fits(x, y, radius + 2 * SPARE) &&
        isClear(x, y, 0.99) &&
        !isClear(x, y, 2) &&
        isBefore(x, y, along) &&
        isBefore(x, y, -along) &&
        !isShut(x, y),
    );
  });
}

const WHAT = "The target";

/** Makes goals of targets. Most are the same from tick to tick, and are not read again. */
export class GoalReader {
  /** By their geometry, which a vector replaces when a feature moves. */
  private readonly ofShapes = new WeakMap<object, Outline[]>();
  private last: Goal | undefined = undefined;
  /** Those in the target that was last read. */
  readonly agents: Agent<object>[] = [];

  constructor(
    private readonly shapes: ShapeReader,
    private readonly frame: Frame,
  ) {}

  /** It gives `before` itself, if that is still the goal. The one who asks is left out of a group or a list. */
  read(target: unknown, asker: unknown, before?: Goal): Goal {
    if (this.agents.length > 0) this.agents.length = 0;
    if (before && isStill(target, before.source)) return before;
    if (!before && this.last && isStill(target, this.last.source)) return this.last;
    const outlines = this.collect(target, agentOf(asker), []);
    if (outlines.length === 0) throw new Error(`${WHAT} is empty. Give at least one place or shape.`);
    const goal = [before, this.last].find((it) => it && areAlike(outlines, it.outlines)) ?? new Goal(outlines);
    goal.source = copyOf(target);
    return (this.last = goal);
  }

  private collect(target: unknown, asker: Agent<object> | undefined, outlines: Outline[]): Outline[] {
    const { frame, shapes } = this;
    const members = membersOf(target);
    if (members) {
      for (const member of members) if (!asker || member !== asker) this.collect(member, asker, outlines);
    } else if (isPlace(target)) {
      const agent = agentOf(target);
      if (agent) this.agents.push(agent);
      const position = shapes.position(WHAT, target as Place);
      outlines.push({ kind: "point", paths: [[frame.toMetres(position[0], position[1])]] });
    } else if (isNumbers(target) && target.every(Number.isFinite) && target[0] <= target[2] && target[1] <= target[3]) {
      const [west, south, east, north] = target;
      const ring = [frame.toMetres(west, south), frame.toMetres(east, south), frame.toMetres(east, north)];
      outlines.push({ kind: "polygon", paths: [[...ring, frame.toMetres(west, north)]] });
    } else {
      const key = (target as { geometry?: object })?.geometry ?? (target as object);
      let own = this.ofShapes.get(key);
      if (!own) this.ofShapes.set(key, (own = outlinesOf(shapes.feature(WHAT, target).geometry, frame)));
      for (const outline of own) outlines.push(outline);
    }
    return outlines;
  }
}

type Target = { readonly features?: unknown; readonly geometry?: unknown } | undefined;

/** A target's lists and numbers, and its geometries themselves. NaN stands for what can move unseen, as agents can. */
function copyOf(target: unknown): unknown {
  if (typeof target === "number") return target;
  const list = Array.isArray(target) ? target : (target as Target)!.features;
  if (Array.isArray(list)) return list.map(copyOf);
  return isPlace(target) || membersOf(target) ? NaN : ((target as Target)!.geometry ?? target);
}

function isStill(target: unknown, copy: unknown): boolean {
  if (!Array.isArray(copy)) return target === copy || (target as Target)?.geometry === copy;
  const list = Array.isArray(target) ? target : (target as Target)?.features;
  if (!Array.isArray(list) || list.length !== copy.length) return false;
  for (let i = 0; i < list.length; i++) if (list[i] !== copy[i] && !isStill(list[i], copy[i])) return false;
  return true;
}

function areAlike(some: readonly Outline[], others: readonly Outline[]): boolean {
  if (some.length !== others.length) return false;
  for (let i = 0; i < some.length; i++) {
    if (some[i] === others[i]) continue;
    const { kind, paths } = others[i];
    if (some[i].kind !== kind || some[i].paths.length !== paths.length) return false;
    for (let j = 0; j < paths.length; j++) {
      const [path, other] = [some[i].paths[j], paths[j]];
      if (path.length !== other.length) return false;
      for (let k = 0; k < path.length; k++) if (path[k][0] !== other[k][0] || path[k][1] !== other[k][1]) return false;
    }
  }
  return true;
}
