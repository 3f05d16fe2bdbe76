import { type Checkpoint, packed, restore } from "../../core/engine/checkpoint/checkpoint.js";
import { fromBytes } from "../../core/engine/checkpoint/file.js";
import { Unpacker } from "../../core/engine/checkpoint/unpack.js";
import type { SimulationImpl } from "../../core/engine/simulation.js";
import { sumOf, type TilesHash } from "../../core/engine/schedule/tiles.js";
import type { WorkerPartition } from "./partition/worker-partition.js";
import type { RasterLayer } from "../../core/layers/raster/raster.js";
import type { Fetcher } from "./access/access-scope.js";

/** What the leader has every worker do between two ticks, itself included. */
const ORDERS = {
  tick({ communicator }: WorkerPartition, simulation: SimulationImpl, nextId: number): void {
    if (communicator.rank === 0) return;
    [simulation.agentStore.nextId, simulation.stopped] = [nextId, false];
    simulation.step();
  },
  hash: ({ communicator, halo, tiling }: WorkerPartition): TilesHash =>
    sumOf(communicator.gather("hash", tiling.hashOf(halo.ownership.tiles))),
  giveAgents: ({ halo }: WorkerPartition): void => halo.gatherAgents(false),
  giveRaster: ({ halo, policy }: WorkerPartition, _: SimulationImpl, index: number): void =>
    halo.gatherCells(policy.rasters[index].raster.held, false),
  takeCommons({ communicator, replicated }: WorkerPartition, simulation: SimulationImpl, bytes: Buffer): void {
    if (communicator.rank > 0) {
      const { json, blobs } = fromBytes(bytes);
      const saved = json as Checkpoint;
      restore(simulation, saved, new Unpacker({ nodes: saved.nodes, blobs }, replicated, simulation.world));
    }
    replicated.refresh(true);
  },
  takeRaster({ communicator, halo, codec, policy }: WorkerPartition, _: SimulationImpl, index: number): void {
    const { raster, isWhole } = policy.rasters[index];
    if (communicator.rank > 0) return void codec.unload(communicator.receive(0, "raster"));
    for (let to = 1; to < communicator.size; to++)
      communicator.send(
        to,
        "raster",
        codec.load([], [raster], isWhole ? [0, raster.held.length] : halo.ownership.cellsOf(to)),
      );
  },
  takeAgents(workerPartition: WorkerPartition): void {
    workerPartition.codec.checkAllFields();
    workerPartition.halo.settle(workerPartition.halo.ownership, [], new Map(), true);
    workerPartition.recount();
  },
};

type Order = keyof typeof ORDERS;

/** Between ticks only the leader runs the user's code. It fetches what that needs, and hands back what that changes. */
export class LeaderCommands implements Fetcher {
  /** As all workers have it. Only loading a checkpoint changes these between ticks. */
  private agreed = "";

  constructor(
    private readonly workerPartition: WorkerPartition,
    private readonly simulation: SimulationImpl,
  ) {}

  private get moment(): string {
    return `${this.simulation.world.clock.tick} ${this.simulation.seed}`;
  }

  endTick(): void {
    this.agreed = this.moment;
  }

  private give(order: Order, argument?: unknown): unknown {
    return this.workerPartition.jointly(() =>
      this.follow(this.workerPartition.communicator.broadcast("order", [order, argument])),
    );
  }

  obey(): void {
    this.follow(this.workerPartition.communicator.broadcast("order"));
  }

  private follow([order, argument]: [Order, unknown]): unknown {
    return ORDERS[order](this.workerPartition, this.simulation, argument as never);
  }

  fetchAgents(handsOut: boolean): void {
    const { workerPartition } = this;
    workerPartition.codec.isExposed ||= handsOut;
    if (!workerPartition.hasEveryone) this.give("giveAgents");
    workerPartition.hasEveryone = true;
  }

  fetchRaster(raster: RasterLayer): void {
    this.give("giveRaster", this.workerPartition.tiling.rasters.indexOf(raster));
  }

  fetchCounts(): Int32Array {
    this.fetchAgents(false);
    return this.simulation.agentStore.space.occupancy.occupants!;
  }

  shareOfBuild(): undefined {
    this.fetchAgents(true);
  }

  private handBack(): void {
    const { workerPartition } = this;
    const { replicated, policy } = workerPartition;
    if (this.agreed !== this.moment || replicated.changes().length > 0) {
      // Their fields may hold parts of the commons, which are about to be made anew.
      this.fetchAgents(false);
      this.give("takeCommons", packed(this.simulation, replicated.ofConstants, false));
      this.agreed = this.moment;
    }
    policy.rasters.forEach((status, index) => status.handBack(() => this.give("takeRaster", index)));
    if (workerPartition.hasEveryone) this.give("takeAgents");
    workerPartition.hasEveryone = false;
  }

  beginTick(): void {
    this.handBack();
    this.give("tick", this.simulation.agentStore.nextId);
  }

  hash(): TilesHash {
    const { hasEveryone, policy, tiling, halo } = this.workerPartition;
    if (!hasEveryone) return (this.handBack(), this.give("hash") as TilesHash);
    // Handing back would take away the agents that the user is holding.
    for (const status of policy.rasters) status.readAll();
    return tiling.hashOf(halo.ownership.owners.keys());
  }
}
