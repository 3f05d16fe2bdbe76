// The queries of one breed, on any space.
import { mustBe } from "../../util/errors.js";
import { cos, sin } from "../../util/portable/math.js";
import type { Cell } from "../../geo/place.js";
import type { SlotSet } from "../../space/index/slot-set.js";
import type { Counter } from "../../space/base/queries.js";
import type { BaseSpace } from "../../space/base-space.js";
import { hits } from "../../space/index/hits.js";
import { hops, type Range, type RangeImpl } from "../../space/range.js";
import { headingOf } from "../agent.js";
import type { AgentSet } from "../groups/group.js";
import { RangeLimits } from "./range-limits.js";
import type { AgentStore, BreedContext } from "../agent-store.js";

export class NeighborQueries {
  /** The breed's own. */
  range: RangeImpl;
  limits: RangeLimits;
  /** Nothing but the shape of `range` decides what an agent sees. */
  private plain = true;
  /** And all are in its own cell, which is too many to walk through. */
  seesEveryone = false;
  /**
   * Each is the agent store where a query with no range or test has a short way, and else null: by the `counter`, or in
   * the agent's own cell.
   */
  countsIn: AgentStore | null = null;
  picksIn: AgentStore | null = null;
  counter: Counter | undefined = undefined;
  private readonly agentStore: AgentStore;
  private readonly space: BaseSpace;

  constructor(private readonly breed: BreedContext) {
    this.agentStore = breed.agentStore;
    this.space = breed.space;
    this.limits = new RangeLimits(breed, "sees", NEARBY);
    this.range = this.limits.range!;
  }

  limit(range: Range = NEARBY): void {
    this.limits = new RangeLimits(this.breed, "sees", range);
    this.range = this.limits.range!;
    this.refresh();
  }

  refresh(): void {
    const { range, space, agentStore } = this;
    this.plain = range.plain && !this.limits.narrowed;
    this.counter = space.counter?.(range);
    this.countsIn = this.plain && this.counter ? agentStore : null;
    // A journal must hear of each agent that is found.
    const isByCell = this.plain && agentStore.journal === undefined && range.shape !== "circle" && space.binsByCell;
    this.seesEveryone = isByCell && space.size === 1;
    this.picksIn = isByCell && space.size > 1 && range.radius === 0 ? agentStore : null;
  }

  /** Leaves the neighbours on the stack of hits. */
  gather(slot: number, among: AgentSet, asked: Range | undefined, withOffsets: boolean): void {
    const slotSet = this.slotSetOf(among, slot);
    const { journal } = this.agentStore;
    const start = hits.top;
    if (asked === undefined && this.plain === true) this.space.gather(slot, this.range, slotSet, withOffsets);
    else this.gatherIn(slot, slotSet, this.rangesOf(slot, asked), withOffsets);
    for (let i = start; journal !== undefined && i < hits.top; i++) journal.watch(hits.slot[i]);
  }

  private gatherIn(slot: number, slotSet: SlotSet, ranges: readonly RangeImpl[], withOffsets: boolean): void {
    const { space } = this;
    const start = hits.top;
    space.gather(slot, ranges[0], slotSet, withOffsets || ranges.some(({ angle }) => angle < 360));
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

  count(slot: number, among: AgentSet, asked: Range | undefined): number {
    const { space } = this;
    const slotSet = this.slotSetOf(among, slot);
    if (asked === undefined && this.plain === true) return space.count(slot, this.range, slotSet);
    return this.countIn(slot, slotSet, this.rangesOf(slot, asked));
  }

  private countIn(slot: number, slotSet: SlotSet, ranges: readonly RangeImpl[]): number {
    const { space } = this;
    if (ranges.every(({ plain }) => plain)) return space.count(slot, ranges[0], slotSet);
    const start = hits.top;
    this.gatherIn(slot, slotSet, ranges, false);
    const count = hits.top - start;
    hits.top = start;
    return count;
  }

  /** A random other, or 0, for one that `seesEveryone`. */
  pickAnyone(slot: number, among: AgentSet): number {
    return this.slotSetOf(among, slot).drawOther(slot, this.agentStore.random);
  }

  field(slot: number, asked: Range | undefined): Cell[] {
    const { space } = this;
    const ranges = this.rangesOf(slot, asked);
    const cells = space.cellsInRange(slot, ranges[0]);
    if (ranges.every(({ plain }) => plain)) return cells;
    const passes = this.testOf(slot, ranges);
    const { cellGeometry } = space;
    return cells.filter((cell) => {
      if (cell === space.slots.cell[slot]) return passes(cell, 0, 0);
      cellGeometry.metric.offset(space.x(slot), space.y(slot), cellGeometry.centreX(cell), cellGeometry.centreY(cell));
      return passes(cell, cellGeometry.metric.dx, cellGeometry.metric.dy);
    });
  }

  /** The first gives the shape; the tests and cones of all of them hold. */
  private rangesOf(slot: number, asked: Range | undefined): RangeImpl[] {
    const own = this.limits.of(slot)!;
    if (asked === undefined) return [own];
    return [this.limits.inside(slot, asked, own), own];
  }

  private testOf(slot: number, ranges: readonly RangeImpl[]): (cell: Cell, dx: number, dy: number) => boolean {
    const own = this.space.slots.cell[slot];
    const angle = Math.min(...ranges.map((range) => range.angle));
    const heading = angle < 360 ? (headingOf(this.agentStore.agents[slot]!, "see in a cone") * Math.PI) / 180 : 0;
    const [east, north, least] = [sin(heading), cos(heading), cos((angle * Math.PI) / 360) - 1e-9];
    return (cell, dx, dy) =>
      (angle === 360 || dx * east + dy * north >= least * Math.sqrt(dx * dx + dy * dy)) &&
      ranges.every(({ test }) => test === undefined || test(cell, own));
  }

  private slotSetOf(among: AgentSet, slot: number): SlotSet {
    const { agentStore } = this;
    if (among?.agentStore !== agentStore || among.slotSet === undefined)
      throw mustBe("What an agent looks among", "a breed or group of its own simulation", among);
    agentStore.policy?.looks(this.space.slots.cell[slot]);
    return among.slotSet;
  }
}

const NEARBY = hops(1);
