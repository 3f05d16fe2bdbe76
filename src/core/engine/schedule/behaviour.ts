import type { AnyAgent } from "../../agents/agent.js";
import { type Selection, Team } from "../../agents/groups/group.js";
import { Journal } from "../../agents/simultaneous/journal.js";
import type { Population } from "../../agents/agent-store.js";
import { grown } from "../../util/arrays.js";
import { RasterLayer } from "../../layers/raster/raster.js";
import { sortedById } from "../../space/index/slot-set.js";
import type { Activity } from "../plan/plan.js";
import { checkFinished, type Role, type Stage } from "../run-context.js";
import type { Pass } from "./tiles.js";
import type { AnyWorld } from "../world.js";

/** Gives a group's agents their turns: in order of id, shuffled by the behaviour's stream or, if tiled, by each tile's. */
export class Behaviour {
  private readonly groups: Selection[];
  /** For each group, the earlier ones that may share members with it. */
  private readonly overlaps: Selection[][];
  private readonly shuffled: boolean;
  private readonly simultaneous: boolean;
  private readonly takeTurns: (slots: Int32Array, start: number, end: number) => void;
  private roster: Int32Array = new Int32Array(0);

  constructor(
    { groups: names, act, order }: Activity & { kind: "behaviour" },
    private readonly role: Role,
    private readonly stage: Stage,
    private readonly population: Population,
  ) {
    const groups = (this.groups = names.map((name) => stage.world[name] as Selection));
    this.overlaps = groups.map(({ breeds }, index) =>
      groups.slice(0, index).filter((earlier) => earlier.breeds.some((breed) => breeds.includes(breed))),
    );
    const canLeave = groups.some((group) => group instanceof Team);
    this.shuffled = order !== "fixed";
    this.simultaneous = order === "simultaneous";
    const checked = (me: AnyAgent, world: AnyWorld): void => checkFinished(act(me, world));
    const inJournal = (me: AnyAgent, world: AnyWorld): void => population.journal!.turn(me, checked, world);
    this.takeTurns = stage.turns(
      role.name,
      this.simultaneous ? inJournal : act,
      population,
      canLeave ? (slot) => isIn(groups, slot) : undefined,
    );
  }

  run(firstNewborn: number): void {
    if (this.simultaneous) return this.runTogether(firstNewborn);
    if (this.stage.tiling) return this.eachTile(() => this.due(firstNewborn), this.act);
    const size = this.enlist(firstNewborn);
    this.stage.random.enter(this.role.key, this.stage.clock.tick);
    this.act(this.roster, 0, size);
  }

  private readonly act = (slots: Int32Array, _tile: number, size = slots.length): void => {
    if (this.shuffled) this.stage.random.permute(slots, 0, size);
    this.takeTurns(slots, 0, size);
  };

  private eachTile(
    slots: () => Int32Array,
    turn: (slots: Int32Array, tile: number) => void,
    step?: Pass["step"],
  ): void {
    const { stage, role } = this;
    stage.perform(
      role,
      () => stage.tiling?.pass({ key: role.key, isBehaviour: true, step }, slots, turn) ?? turn(slots(), 0),
    );
  }

  private runTogether(firstNewborn: number): void {
    const { population, stage } = this;
    const journal = new Journal(population, stage.commons);
    const rasters = Object.values(stage.world).filter((member) => member instanceof RasterLayer);
    const keep = (kept: Journal | undefined): void => {
      population.keepJournal(kept);
      for (const raster of rasters) raster.journal = kept?.note;
    };
    const changes = new Map<number, [start: number, end: number]>();
    let due: Int32Array;
    const begin = (): Int32Array => {
      for (const slot of (due = this.due(firstNewborn))) journal.watch(slot);
      keep(journal);
      return due;
    };
    const attempt = (slots: Int32Array, tile: number): void => {
      const start = journal.length;
      this.act(slots, tile);
      changes.set(tile, [start, journal.length]);
    };
    try {
      this.eachTile(begin, attempt, "tries");
    } finally {
      keep(undefined);
    }
    stage.attempt(this.role.name, () => journal.landFields());
    this.eachTile(
      () => due,
      (_, tile) => journal.land(...changes.get(tile)!),
      "lands",
    );
  }

  private due(firstNewborn: number): Int32Array {
    const size = this.enlist(firstNewborn);
    return this.roster.subarray(0, size);
  }

  /** Lists each agent that is due once, group by group and by id, and returns how many there are. */
  private enlist(firstNewborn: number): number {
    const { groups } = this;
    const { id } = this.population.space.slots;
    let size = 0;
    for (let index = 0; index < groups.length; index++) {
      const { crowd } = groups[index];
      const earlier = this.overlaps[index];
      crowd.beforeTurns();
      const { list } = crowd;
      let due = crowd.size;
      while (due > 0 && id[list[due - 1]] >= firstNewborn) due--;
      if (this.roster.length < size + list.length) this.roster = grown(this.roster, size + list.length);
      const { roster } = this;
      if (earlier.length > 0) {
        for (let i = 0; i < due; i++) if (!isIn(earlier, list[i])) roster[size++] = list[i];
      } else if (list.length <= 4 * due + 256) roster.set(list, size);
      else roster.set(list.subarray(0, due), size);
      if (earlier.length === 0) size += due;
    }
    const { roster } = this;
    if (!this.shuffled && groups.length > 1) roster.set(sortedById(roster.subarray(0, size), id));
    return size;
  }
}

function isIn(groups: readonly Selection[], slot: number): boolean {
  return groups.some(({ crowd }) => crowd.has(slot));
}
