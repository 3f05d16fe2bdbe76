import { type Checkpoint, packed, restore } from "../../core/engine/checkpoint/checkpoint.js";
import { fromBytes } from "../../core/engine/checkpoint/file.js";
import { Unpacker } from "../../core/engine/checkpoint/unpack.js";
import type { Run } from "../../core/engine/simulation.js";
import { sumOf, type TilesHash } from "../../core/engine/schedule/tiles.js";
import type { Estate } from "./partition/worker-partition.js";
import type { Fetcher } from "./access/access-policy.js";
import type { RasterKeeper } from "./access/raster-policy.js";

/** What the leader has every worker do between two ticks, itself included. */
const ORDERS = {
  tick({ crew }: Estate, run: Run, nextId: number): void {
    if (crew.rank === 0) return;
    [run.population.nextId, run.stopped] = [nextId, false];
    run.step();
  },
  hash: ({ crew, custody, tiling }: Estate): TilesHash =>
    sumOf(crew.gather("hash", tiling.hashOf(custody.territory.tiles))),
  giveAgents: ({ custody }: Estate): void => custody.gatherAgents(false),
  giveRaster: ({ custody, keepers }: Estate, _: Run, index: number): void =>
    custody.gatherCells(keepers[index].raster.held, false),
  takeCommons({ crew, commons }: Estate, run: Run, bytes: Buffer): void {
    if (crew.rank > 0) {
      const { json, blobs } = fromBytes(bytes);
      const saved = json as Checkpoint;
      restore(run, saved, new Unpacker({ nodes: saved.nodes, blobs }, commons, run.world));
    }
    commons.refresh(true);
  },
  takeRaster({ crew, custody, freight, keepers }: Estate, _: Run, index: number): void {
    const { raster, isWhole } = keepers[index];
    if (crew.rank > 0) return void freight.unload(crew.receive(0, "raster"));
    for (let to = 1; to < crew.size; to++)
      crew.send(
        to,
        "raster",
        freight.load([], [raster], isWhole ? [0, raster.held.length] : custody.territory.cellsOf(to)),
      );
  },
  takeAgents(estate: Estate): void {
    estate.freight.checkAllFields();
    estate.custody.settle(estate.custody.territory, [], new Map(), true);
    estate.recount();
  },
};

type Order = keyof typeof ORDERS;

/** Between ticks only the leader runs the user's code. It fetches what that needs, and hands back what that changes. */
export class Orders implements Fetcher {
  /** As all workers have it. Only loading a checkpoint changes these between ticks. */
  private agreed = "";

  constructor(
    private readonly estate: Estate,
    private readonly run: Run,
  ) {}

  private get moment(): string {
    return `${this.run.world.clock.tick} ${this.run.seed}`;
  }

  endTick(): void {
    this.agreed = this.moment;
  }

  private give(order: Order, argument?: unknown): unknown {
    return this.estate.jointly(() => this.follow(this.estate.crew.broadcast("order", [order, argument])));
  }

  obey(): void {
    this.follow(this.estate.crew.broadcast("order"));
  }

  private follow([order, argument]: [Order, unknown]): unknown {
    return ORDERS[order](this.estate, this.run, argument as never);
  }

  fetchAgents(handsOut: boolean): void {
    const { estate } = this;
    estate.freight.isExposed ||= handsOut;
    if (!estate.hasEveryone) this.give("giveAgents");
    estate.hasEveryone = true;
  }

  fetchRaster(keeper: RasterKeeper): void {
    this.give("giveRaster", this.estate.keepers.indexOf(keeper));
    keeper.isOnLeader = true;
  }

  fetchCounts(): Int32Array {
    this.fetchAgents(false);
    return this.run.population.space.room.occupants!;
  }

  shareOfBuild(): undefined {
    this.fetchAgents(true);
  }

  private handBack(): void {
    const { estate } = this;
    const { commons, keepers } = estate;
    if (this.agreed !== this.moment || commons.changes().length > 0) {
      // Their fields may hold parts of the commons, which are about to be made anew.
      this.fetchAgents(false);
      this.give("takeCommons", packed(this.run, commons.ofConstants, false));
      this.agreed = this.moment;
    }
    keepers.forEach((keeper, index) => {
      if (keeper.isEdited) this.give("takeRaster", index);
      keeper.isEdited = keeper.isOnLeader = false;
    });
    if (estate.hasEveryone) this.give("takeAgents");
    estate.hasEveryone = false;
  }

  beginTick(): void {
    this.handBack();
    this.give("tick", this.run.population.nextId);
  }

  hash(): TilesHash {
    const { hasEveryone, keepers, tiling, custody } = this.estate;
    if (!hasEveryone) return (this.handBack(), this.give("hash") as TilesHash);
    // Handing back would take away the agents that the user is holding.
    for (const keeper of keepers) keeper.reads();
    return tiling.hashOf(custody.territory.owners.keys());
  }
}
