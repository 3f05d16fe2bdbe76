// The public interface for members of the world that come from outside the library.
import type { RasterFileOptions } from "../../layers/raster/file-options.js";
import type { Agent } from "../../agents/types.js";
import type { Raster } from "../../layers/raster/raster.js";
import type { Resampling } from "../../layers/raster/resampling/resample.js";
import type { GeoFeature, Vector } from "../../layers/vector/vector.js";
import type { FileOptions } from "../../layers/vector/file-options.js";

/** An object of your own in the world, by `.member()`. Whatever it leaves out of `save` is a cache. */
export interface WorldMember<State = unknown> {
  /** All that its later ticks depend on, for digests and checkpoints. It may hold agents, and need not be a copy. */
  save(): State;
  /** Takes the place of its whole state, after `load` or `branch` has put the rest of the world back. */
  restore(state: State): void;
  /** Hears of each agent's death at once, so that it can forget the agent. */
  died?(agent: Agent<object>): void;
  /** What a map shows of it now, in the space's coordinates. It is drawn as a vector is. */
  draw?(): readonly GeoFeature[];
}

/** How each simulation makes a member. */
export interface MemberDefinition<M, Inputs, W> {
  /** Reads its files. Leave the computing to `create`, where arithmetic is portable. */
  load?(read: MemberReader, world: W): Promise<Inputs>;
  /** With the members that were declared before it, and what `load` gave. */
  create(world: W, inputs: Inputs): M;
}

/** Gives a member copies of its own. A sweep reads each file once, and a run's record has its hash. */
export interface MemberReader {
  /** A path, GeoJSON or a vector, brought into the model's CRS. */
  vector(source: Vector<unknown> | { type: string } | string, options?: FileOptions): Promise<Vector<GeoFeature>>;
  /** A path or a raster, brought onto the model's cells. */
  raster(source: Raster | string, options?: RasterFileOptions & { resample?: Resampling }): Promise<Raster>;
}
