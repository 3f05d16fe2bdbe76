// The order of equal choices.
// Equal choices are put in order by a hash, and not by draws, so that looking at a world leaves its streams as they are.
import { currentEnvironment } from "../util/portable/environment.js";
import { mix } from "./random.js";

/** A simulation. */
export interface TieSource {
  /** It follows the stream in use, and whose turn it is. */
  readonly tieSeed: number;
}

const coordinates = new Float64Array(2);
const words = new Int32Array(coordinates.buffer);

/** Of equal items, the lowest rank comes first. Under one seed, no two 32-bit items have the same. */
export function tieRank(seed: number, item: number): number {
  return mix(mix(item) ^ seed);
}

export function tieRankAt(seed: number, x: number, y: number): number {
  // Adding 0 makes 0 of -0.
  coordinates[0] = x + 0;
  coordinates[1] = y + 0;
  return mix(mix(mix(mix(seed ^ words[0]) ^ words[1]) ^ words[2]) ^ words[3]);
}

/** 1 or -1, as by the toss of a coin. */
export function tieSign(seed: number, item: number): number {
  return (tieRank(seed, item) >> 31) | 1;
}

/** For one query from a position. `source` serves between ticks, since a running model may ask a layer that is not its own. */
export function tieSeedFor(source: TieSource | undefined, asker: unknown, x: number, y: number): number {
  const id = typeof asker === "object" ? (asker as { id?: unknown }).id : asker;
  return tieRankAt(
    tieRank((currentEnvironment()?.tieSource ?? source)?.tieSeed ?? 0, typeof id === "number" ? id : -1),
    x,
    y,
  );
}
