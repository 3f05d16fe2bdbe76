import type { Numbered } from "../../../serialize/serialize.js";
import type { Tiling } from "../../../core/engine/schedule/tiles.js";
import type { Cell } from "../../../core/geo/place.js";
import type { RasterLayer } from "../../../core/layers/raster/raster.js";
import { Commons } from "./replicated-state.js";
import type { Crew } from "../transport/communicator.js";
import { Custody } from "./halo-exchange.js";
import { Freight } from "./agent-codec.js";
import { type Fetcher, Guard, Mode } from "../access/access-policy.js";
import type { RasterKeeper } from "../access/raster-policy.js";
import { balanced, Territory, timeOf } from "./tile-ownership.js";

/** Tiles are dealt again where that saves this share of the time. */
const WORTH_DEALING = 0.03;

/** One worker's part of a simulation, and how it gets the rest for code that all workers run together. */
export class Estate implements Fetcher {
  readonly commons: Commons;
  readonly freight: Freight;
  readonly custody: Custody;
  readonly guard: Guard;
  readonly keepers: RasterKeeper[] = [];
  /** For now, every worker has every agent; or between ticks, the leader has. */
  hasEveryone = false;
  /** Turns by tile, since the load was last weighed. */
  loads = new Float64Array(0);
  private counts: Int32Array | undefined = undefined;

  constructor(
    readonly tiling: Tiling,
    readonly crew: Crew,
    constants: Numbered,
  ) {
    const { population, stage } = tiling;
    this.commons = new Commons(stage.world, constants);
    this.freight = new Freight(population, stage.world, this.commons);
    this.custody = new Custody(population, crew, this.freight);
    this.guard = new Guard(population, tiling.rasters, this.custody, this);
  }

  /** Those of which no worker has all. */
  get splitRasters(): RasterLayer[] {
    return this.keepers.filter(({ isWhole, isWritten }) => !isWhole || isWritten).map(({ raster }) => raster);
  }

  /** For the library's own work with the other workers, who cannot go on after an error in it. */
  jointly<T>(work: () => T): T {
    const { guard } = this;
    const { mode } = guard;
    guard.mode = Mode.Idle;
    try {
      return work();
    } catch (error) {
      throw this.crew.fail(error);
    } finally {
      guard.mode = mode;
    }
  }

  /** The same in the middle of the user's code, which may have changed the commons or taken the workers different ways. */
  meeting<T>(topic: string, work: () => T): T {
    return this.jointly(() => {
      const { cut } = this.tiling;
      this.commons.refresh();
      this.counts = undefined;
      // Only the leader waits, to see that all have come to the same place.
      this.crew.gather(topic, null);
      if (cut.isOutdated?.())
        this.guard.refuse("An edge has been added or shortened", "Make all edges at the start, and close some");
      if (this.custody.territory?.cut !== cut)
        this.moveTo(balanced(cut, (this.loads = new Float64Array(cut.count)), this.crew.size));
      return work();
    });
  }

  rebalance(): void {
    const { crew } = this;
    const { territory } = this.custody;
    const { cut, owners, tiles } = territory;
    const loads = territory.byTile(
      crew.share(
        "loads",
        Float64Array.from(tiles, (tile) => this.loads[tile]),
      ),
    );
    const better = balanced(cut, loads, crew.size);
    this.loads.fill(0);
    if (timeOf(cut, loads, better, crew.size) < (1 - WORTH_DEALING) * timeOf(cut, loads, owners, crew.size))
      this.moveTo(better);
  }

  private moveTo(owners: Int32Array): void {
    const { custody, splitRasters, hasEveryone } = this;
    const next = new Territory(this.tiling.cut, owners, this.crew.rank);
    custody.settle(
      next,
      splitRasters,
      splitRasters.length > 0 ? custody.territory.ceded(next) : new Map(),
      !hasEveryone,
    );
    if (!hasEveryone) this.recount();
  }

  get sizes(): number[] {
    return this.tiling.population.groups.map(({ crowd }) => crowd.size);
  }

  recount(sizes = this.crew.share("sizes", this.sizes)): void {
    this.tiling.population.groups.forEach((group, i) => {
      group.elsewhere = sizes.reduce((sum, its) => sum + its[i], -group.crowd.size);
    });
  }

  fetchAgents(): void {
    if (!this.hasEveryone) this.meeting("everyone", () => this.custody.gatherAgents(true));
    this.hasEveryone = true;
  }

  /** Each worker keeps only its own agents again. */
  letGo(): void {
    if (!this.hasEveryone) return;
    const { sizes } = this;
    this.hasEveryone = false;
    this.freight.checkAllFields();
    this.custody.dropStrays();
    this.recount([sizes]);
  }

  fetchRaster(keeper: RasterKeeper): void {
    this.meeting("raster", () => this.custody.gatherCells(keeper.raster.held, true));
    keeper.isWhole = true;
  }

  fetchCounts(): Int32Array {
    const { occupants } = this.tiling.population.space.room;
    if (this.hasEveryone) return occupants!;
    return (this.counts ??= this.meeting("counts", () => {
      const counts = occupants!.slice();
      this.custody.gatherCells(counts, true);
      return counts;
    }));
  }

  shareOfBuild(): ((cell: Cell) => boolean) | undefined {
    if (this.tiling.inTile) this.fetchAgents();
    if (this.hasEveryone) return undefined;
    return this.meeting("build", () => (cell) => this.custody.territory.ownerOf(cell) === this.crew.rank);
  }
}
