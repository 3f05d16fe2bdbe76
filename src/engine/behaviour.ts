import type { AnyAgent } from "../agents/agent.js";
import { type Selection, Team } from "../agents/group.js";
import { Journal } from "../agents/journal.js";
import type { Population } from "../agents/population.js";
import { grown } from "../base/arrays.js";
import { RasterLayer } from "../layers/raster.js";
import { sortedById } from "../space/crowd.js";
import type { Activity } from "./plan.js";
import type { Role, Stage } from "./stage.js";
import type { Tiling } from "./tiles.js";
import type { AnyWorld } from "./world.js";

/**
 * Runs a behaviour tile by tile. Each tile takes its agents in order of id, shuffles them with a stream of its own and
 * numbers its own newborns, so its turn does not depend on the tiles that it cannot reach. A model that is not
 * `tiled()` has one tile.
 */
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
    private readonly tiling: Tiling,
  ) {
    const groups = (this.groups = names.map((name) => stage.world[name] as Selection));
    this.overlaps = groups.map(({ breeds }, index) =>
      groups.slice(0, index).filter((earlier) => earlier.breeds.some((breed) => breeds.includes(breed))),
    );
    const canLeave = groups.some((group) => group instanceof Team);
    this.shuffled = order !== "fixed";
    this.simultaneous = order === "simultaneous";
    const inJournal = (me: AnyAgent, world: AnyWorld): void => population.journal!.turn(me, () => act(me, world));
    this.takeTurns = stage.turns(
      role.name,
      this.simultaneous ? inJournal : act,
      population.agents,
      canLeave ? (slot) => isIn(groups, slot) : undefined,
    );
  }

  /** Returns how many were due. */
  run(firstNewborn: number): number {
    const size = this.enlist(firstNewborn);
    if (this.simultaneous) this.runTogether(size);
    else this.runTiles(size);
    return size;
  }

  private runTogether(size: number): void {
    const { population } = this;
    const journal = new Journal(population, this.stage.commons);
    for (let i = 0; i < size; i++) journal.watch(this.roster[i]);
    const rasters = Object.values(this.stage.world).filter((member) => member instanceof RasterLayer);
    population.keepJournal(journal);
    for (const raster of rasters) raster.journal = journal.note;
    try {
      this.runTiles(size);
    } finally {
      population.keepJournal(undefined);
      for (const raster of rasters) raster.journal = undefined;
    }
    this.stage.attempt(this.role.name, () => journal.land());
  }

  private runTiles(size: number): void {
    const { population, tiling, role } = this;
    const { random, clock } = this.stage;
    const { roster, starts } = tiling.deal(this.roster, size);
    const firstId = population.nextId;
    let idsUsed = 0;
    // The order has the stream of a tile that does not exist.
    if (tiling.count > 1) random.enter(role.key, clock.tick, tiling.count);
    population.beginTiles(tiling.count, tiling.tiled);
    try {
      for (const tile of tiling.order(random)) {
        if (starts[tile] === starts[tile + 1]) continue;
        random.enter(role.key, clock.tick, tile);
        population.nextId = firstId + tile;
        if (this.shuffled) random.permute(roster, starts[tile], starts[tile + 1]);
        this.takeTurns(roster, starts[tile], starts[tile + 1]);
        idsUsed = Math.max(idsUsed, population.nextId - tile - firstId);
      }
    } catch (error) {
      idsUsed = Math.max(idsUsed, population.nextId - firstId);
      throw error;
    } finally {
      population.endTiles(firstId + idsUsed);
    }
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
      if (this.roster.length < size + due)
        this.roster = grown(this.roster, Math.max(size + due, 2 * this.roster.length));
      const members = list.subarray(0, due);
      const fresh = earlier.length === 0 ? members : members.filter((slot) => !isIn(earlier, slot));
      this.roster.set(fresh, size);
      size += fresh.length;
    }
    const { roster } = this;
    if (!this.shuffled && groups.length > 1) roster.set(sortedById(roster.subarray(0, size), id));
    return size;
  }
}

function isIn(groups: readonly Selection[], slot: number): boolean {
  return groups.some(({ crowd }) => crowd.has(slot));
}
