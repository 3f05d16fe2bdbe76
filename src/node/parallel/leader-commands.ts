// The commands by which the leader has the other workers step, hash, and give or take state between ticks.
import { type Checkpoint, packed, restore } from "../../core/engine/checkpoint/checkpoint.js";
import { fromBytes } from "../../core/engine/checkpoint/file.js";
import { Unpacker } from "../../core/engine/checkpoint/unpack.js";
import type { SimulationImpl } from "../../core/engine/simulation.js";
import { sumOf, type TilesHash } from "../../core/engine/schedule/tiles.js";
import type { WorkerPartition } from "./partition/worker-partition.js";
import type { RasterLayer } from "../../core/layers/raster/raster.js";
import type { Fetcher } from "./access/access-scope.js";

/** What the leader has every worker do between two ticks, itself included. */
const COMMANDS = {
  tick({ communicator }: WorkerPartition, simulation: SimulationImpl, nextId: number): void {
    if (communicator.rank === 0) return;
    [simulation.agentStore.nextId, simulation.stopped] = [nextId, false];
    simulation.step();
  },
  hash: ({ communicator, halo, tiling }: WorkerPartition): TilesHash =>
    sumOf(communicator.gather("hash", tiling.hashOf(halo.ownership.tiles))),
  giveAgents: (workerPartition: WorkerPartition): void => workerPartition.gatherOnLeader(),
  giveRaster: ({ halo, policy }: WorkerPartition, _: SimulationImpl, index: number): void =>
    halo.gatherCells(policy.rasters[index].raster.held, false),
  takeReplicated({ communicator, replicated }: WorkerPartition, simulation: SimulationImpl, bytes: Buffer): void {
    if (communicator.rank > 0) {
      const { json, blobs } = fromBytes(bytes);
      const saved = json as Checkpoint;
      restore(simulation, saved, new Unpacker({ nodes: saved.nodes, blobs }, replicated, simulation.world));
    }
    replicated.refresh(true);
  },
  takeRaster({ communicator, halo, codec, policy }: WorkerPartition, _: SimulationImpl, index: number): void {
    const { raster, isWhole } = policy.rasters[index];
    if (communicator.rank > 0) return void codec.decode(communicator.receive(0, "raster"));
    for (let to = 1; to < communicator.size; to++)
      communicator.send(
        to,
        "raster",
        codec.encode([], [raster], isWhole ? [0, raster.held.length] : halo.ownership.cellsOf(to)),
      );
  },
  takeAgents: (workerPartition: WorkerPartition): void => workerPartition.scatterFromLeader(),
};

type Command = keyof typeof COMMANDS;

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

  private issue(command: Command, argument?: unknown): unknown {
    return this.workerPartition.collectively(() =>
      this.follow(this.workerPartition.communicator.broadcast("command", [command, argument])),
    );
  }

  followNext(): void {
    this.follow(this.workerPartition.communicator.broadcast("command"));
  }

  private follow([command, argument]: [Command, unknown]): unknown {
    return COMMANDS[command](this.workerPartition, this.simulation, argument as never);
  }

  fetchAgents(handsOut: boolean): void {
    const { workerPartition } = this;
    if (handsOut) workerPartition.codec.expose();
    if (!workerPartition.hasAllAgents) this.issue("giveAgents");
  }

  fetchRaster(raster: RasterLayer): void {
    this.issue("giveRaster", this.workerPartition.tiling.rasters.indexOf(raster));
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
      // Their fields may hold parts of the replicated state, which are about to be made anew.
      this.fetchAgents(false);
      this.issue("takeReplicated", packed(this.simulation, replicated.ofConstants, { withTiles: false }));
      this.agreed = this.moment;
    }
    policy.rasters.forEach((status, index) => status.handBack(() => this.issue("takeRaster", index)));
    if (workerPartition.hasAllAgents) this.issue("takeAgents");
  }

  beginTick(): void {
    this.handBack();
    this.issue("tick", this.simulation.agentStore.nextId);
  }

  hash(): TilesHash {
    const { hasAllAgents, policy, tiling, halo } = this.workerPartition;
    if (!hasAllAgents) return (this.handBack(), this.issue("hash") as TilesHash);
    // Handing back would take away the agents that the user is holding.
    for (const status of policy.rasters) status.readAll();
    return tiling.hashOf(halo.ownership.owners.keys());
  }
}
