import type { Cell } from "../../../core/geo/place.js";
import type { RasterLayer } from "../../../core/layers/raster/raster.js";
import type { Keeper } from "../../../core/layers/raster/raster-access.js";
import { BEYOND, type Spans, type CellSpan } from "../../../core/space/tiling/tile-partition.js";
import type { HaloExchange } from "../partition/halo-exchange.js";
import { DECLARE, type Guard, Mode } from "./access-policy.js";

/** The guard's work for one raster. */
export class RasterKeeper implements Keeper {
  /** Every worker has all of it, as it has of one that was read from a file and has not been written to. */
  isWhole = true;
  /** Between two ticks: the leader has all of it, and has changed it. */
  isOnLeader = false;
  isEdited = false;
  /** In the present pass. */
  isWritten = false;
  isReadAfar = false;

  constructor(
    readonly raster: RasterLayer,
    private readonly guard: Guard,
    private readonly halo: HaloExchange,
  ) {}

  get open(): CellSpan {
    return this.guard.strip;
  }

  updates(): Spans {
    const { ownership } = this.halo;
    if (this.guard.mode !== Mode.Together) this.writes();
    else if (!this.isWhole) return ownership.cellsOf(ownership.rank);
    return [0, this.raster.stored.length];
  }

  reads(cell?: Cell): void {
    const { guard } = this;
    if (!guard.isInTile) {
      if (!this.isWhole && !this.isOnLeader) guard.fetcher?.fetchRaster(this);
    } else if (cell === undefined || guard.zone.nearness(cell) === BEYOND) {
      if (!this.isWhole) this.refuseRead();
      this.isReadAfar = true;
    }
  }

  refuseRead(): never {
    return this.guard.refuse(
      `It reads "${this.raster.name}" beyond its reach`,
      `${DECLARE}. Only a raster from a file, which nothing writes to, can be read anywhere. Do the rest in an event`,
    );
  }

  readsAround(x: number, y: number, radius: number): void {
    if (!this.guard.isInTile || !this.guard.reachesAround(x, y, radius)) this.reads();
  }

  writes(cell?: Cell): void {
    const { guard } = this;
    if (guard.mode === Mode.Agents && cell !== undefined && guard.zone.nearness(cell) !== BEYOND) {
      if (this.isWritten) return;
      this.isWritten = true;
      this.raster.refresh();
    } else if (guard.isInTile)
      guard.refuse(
        `It writes to "${this.raster.name}" beyond its reach`,
        `${DECLARE}. Change a whole raster in a hook`,
      );
    else {
      this.reads();
      this.isEdited = guard.mode === Mode.Alone;
    }
  }

  replaces(): void {
    if (this.guard.mode === Mode.Together) this.isWhole = true;
    if (this.guard.mode === Mode.Alone) this.isOnLeader = this.isEdited = true;
  }
}
