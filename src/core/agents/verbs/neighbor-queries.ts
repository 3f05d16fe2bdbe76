import { mustBe } from "../../util/errors.js";
import { cos, sin } from "../../util/portable/math.js";
import type { Cell } from "../../geo/place.js";
import type { Crowd } from "../../space/index/slot-set.js";
import type { Habitat } from "../../space/base-space.js";
import { hits } from "../../space/index/hits.js";
import { hops, type Range, type Reach } from "../../space/range.js";
import type { Herd } from "../breed.js";
import type { Selection } from "../groups/group.js";
import { Limits } from "./range-limits.js";
import type { Population } from "../agent-store.js";

/** The queries of one breed, on any space. */
export class Sight {
  /** The breed's own. */
  range: Reach;
  limits: Limits;
  /** Nothing but the shape of `range` decides what an agent sees. */
  private plain = true;
  /** And that is just its own cell. */
  ownCell = false;
  private readonly population: Population;
  private readonly space: Habitat;
  /** Everyone is in the same cell, which is too many to walk through. */
  private readonly oneCell: boolean;

  constructor(private readonly breed: Herd) {
    this.population = breed.population;
    this.space = breed.space;
    this.oneCell = breed.space.size === 1;
    this.limits = new Limits(breed, "sees", NEARBY);
    this.range = this.limits.range!;
  }

  limit(range: Range = NEARBY): void {
    this.limits = new Limits(this.breed, "sees", range);
    this.range = this.limits.range!;
    this.refresh();
  }

  refresh(): void {
    const { range } = this;
    this.plain = range.plain && !this.limits.narrowed;
    const small = range.shape !== "circle" && (range.radius === 0 || this.oneCell);
    const { breed, population } = this;
    // A journal must hear of each agent that is found.
    const isDirect = population.journal === undefined;
    this.ownCell = this.plain && isDirect && small && this.space.binsByCell;
    const ifPlain = this.plain ? population : null;
    breed.counter = this.space.counter?.(range);
    breed.countsIn = breed.counter ? ifPlain : null;
    const level = this.space.circleLevel?.(range);
    [breed.visitsIn, breed.level] = level === undefined || !isDirect ? [null, 0] : [ifPlain, level];
    breed.picksIn = this.ownCell && !this.oneCell ? ifPlain : null;
  }

  /** Leaves the neighbours on the stack of hits. */
  gather(slot: number, among: Selection, asked: Range | undefined, withOffsets: boolean): void {
    const crowd = this.crowdOf(among, slot);
    const { journal } = this.population;
    const start = hits.top;
    if (asked === undefined && this.plain === true) this.space.gather(slot, this.range, crowd, withOffsets);
    else this.gatherIn(slot, crowd, this.rangesOf(slot, asked), withOffsets);
    for (let i = start; journal !== undefined && i < hits.top; i++) journal.watch(hits.slot[i]);
  }

  private gatherIn(slot: number, crowd: Crowd, ranges: readonly Reach[], withOffsets: boolean): void {
    const { space } = this;
    const start = hits.top;
    space.gather(slot, ranges[0], crowd, withOffsets || ranges.some(({ angle }) => angle < 360));
    if (!ranges.every(({ plain }) => plain)) {
      const passes = this.testOf(slot, ranges);
      let kept = start;
      try {
        for (let i = start, end = hits.top; i < end; i++) {
          if (!passes(space.slots.cell[hits.slot[i]], hits.dx[i], hits.dy[i])) continue;
          hits.slot[kept] = hits.slot[i];
          hits.dx[kept] = hits.dx[i];
          hits.dy[kept++] = hits.dy[i];
        }
      } finally {
        hits.top = kept;
      }
    }
  }

  count(slot: number, among: Selection, asked: Range | undefined): number {
    const { space } = this;
    const crowd = this.crowdOf(among, slot);
    if (asked === undefined && this.plain === true) return space.count(slot, this.range, crowd);
    return this.countIn(slot, crowd, this.rangesOf(slot, asked));
  }

  private countIn(slot: number, crowd: Crowd, ranges: readonly Reach[]): number {
    const { space } = this;
    if (ranges.every(({ plain }) => plain)) return space.count(slot, ranges[0], crowd);
    const start = hits.top;
    this.gatherIn(slot, crowd, ranges, false);
    const count = hits.top - start;
    hits.top = start;
    return count;
  }

  /** A random other in the agent's own cell, or 0: what hunters and their like ask for in every turn. */
  pickInCell(slot: number, cell: Cell, among: Selection): number {
    const crowd = this.crowdOf(among, slot);
    const { random } = this.population;
    return this.oneCell === true ? crowd.drawOther(slot, random) : crowd.bins(0).pick(cell, slot, random);
  }

  field(slot: number, asked: Range | undefined): Cell[] {
    const { space } = this;
    const ranges = this.rangesOf(slot, asked);
    const cells = space.cellsInRange(slot, ranges[0]);
    if (ranges.every(({ plain }) => plain)) return cells;
    const passes = this.testOf(slot, ranges);
    const { frame } = space;
    return cells.filter((cell) => {
      if (cell === space.slots.cell[slot]) return passes(cell, 0, 0);
      frame.metric.offset(space.x(slot), space.y(slot), frame.centreX(cell), frame.centreY(cell));
      return passes(cell, frame.metric.dx, frame.metric.dy);
    });
  }

  /** The first gives the shape; the tests and cones of all of them hold. */
  private rangesOf(slot: number, asked: Range | undefined): Reach[] {
    const own = this.limits.of(slot)!;
    if (asked === undefined) return [own];
    return [this.limits.inside(slot, asked, own), own];
  }

  private testOf(slot: number, ranges: readonly Reach[]): (cell: Cell, dx: number, dy: number) => boolean {
    const own = this.space.slots.cell[slot];
    const angle = Math.min(...ranges.map((range) => range.angle));
    const heading = angle < 360 ? (this.breed.headingOf(slot, "see in a cone") * Math.PI) / 180 : 0;
    const [east, north, least] = [sin(heading), cos(heading), cos((angle * Math.PI) / 360) - 1e-9];
    return (cell, dx, dy) =>
      (angle === 360 || dx * east + dy * north >= least * Math.sqrt(dx * dx + dy * dy)) &&
      ranges.every(({ test }) => test === undefined || test(cell, own));
  }

  private crowdOf(among: Selection, slot: number): Crowd {
    const { population } = this;
    if (among?.population !== population || among.crowd === undefined || population.warden !== undefined)
      this.checkQuery(among, slot);
    return among.crowd;
  }

  private checkQuery(among: Selection, slot: number): void {
    if (among?.population !== this.population || among.crowd === undefined)
      throw mustBe("What an agent looks among", "a breed or group of its own simulation", among);
    this.population.warden!.looks(this.space.slots.cell[slot]);
  }
}

const NEARBY = hops(1);
