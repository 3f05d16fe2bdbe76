// Who is running the user's code on a worker, and how that code gets the state that other workers have.
import type { Cell } from "../../../core/geo/place.js";
import type { RasterLayer } from "../../../core/layers/raster/raster.js";
import type { TileZone } from "../../../core/space/tiling/tile-partition.js";

export const enum Mode {
  /** Every worker runs the same hook, event or measure. What one needs, all do, and they fetch it together. */
  AllWorkers,
  /** The leader, between ticks. It fetches what it needs. */
  Leader,
  /** A tile's agents. What lies beyond their reach is refused. */
  TileAgents,
  /** A tile's cells. What lies beyond, or any change, ends the try, and all workers then do all the cells. */
  TileCells,
  /** No code of the user's. */
  Idle,
}

/** Gets what the other workers have, for all of them or for the leader. */
export interface Fetcher {
  fetchAgents(handsOut: boolean): void;
  fetchRaster(raster: RasterLayer): void;
  /** Agents per cell. */
  fetchCounts(): Int32Array;
  shareOfBuild(): ((cell: Cell) => boolean) | undefined;
}

/** What the checks of one raster need of the policy. */
export interface AccessScope {
  readonly mode: Mode;
  readonly isInTile: boolean;
  /** Of the tile that has its turn. */
  readonly zone: TileZone;
  /** Undefined in a tile's turn. */
  readonly fetcher: Fetcher | undefined;
  refuse(action: string, remedy: string): never;
}

export const DECLARE =
  "Declare the most that it moves in one turn in .moves(), and the farthest that it looks in .sees()";
