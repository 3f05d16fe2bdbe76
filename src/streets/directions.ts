// Which way a street runs.
import type { TravelMode } from "../core/space/network/street-options.js";
import type { Tags } from "./tags.js";

/** 1 is one way as drawn, -1 is against that, and 0 is both. */
export type Direction = 1 | -1 | 0;

/** OpenStreetMap's words, and Esri's. */
const WORDS: [Direction, RegExp][] = [
  [1, /^(yes|y|true|1|ft|forward)$/],
  [-1, /^(-1|tf|reverse|backward)$/],
  [0, /^(no|n|false|0|b|both|reversible|alternating|none|null|nan|)$/],
];

export const ONE_WAY_KEYS = ["oneway", "one_way"];
const OWN_KEYS: Record<TravelMode, string[]> = {
  drive: ["oneway_motorcar", "oneway_motor_vehicle", "oneway_vehicle"],
  cycle: ["oneway_bicycle", "oneway_vehicle"],
  walk: ["oneway_foot"],
};
const CYCLEWAYS = ["cycleway", "cycleway_left", "cycleway_right", "cycleway_both"];

/** In Geofabrik's files F is "forward", T "towards the start" and B "both". Elsewhere they could be false and true. */
export function directionIn(word: string, isGeofabrik: boolean): Direction | undefined {
  if (isGeofabrik && (word === "f" || word === "t")) return word === "f" ? 1 : -1;
  return WORDS.find(([, pattern]) => pattern.test(word))?.[0];
}

/** What holds for one mode in spite of the street's `oneway`. */
export function ownDirection(mode: TravelMode, tags: Tags): Direction | undefined {
  const word = tags.first(OWN_KEYS[mode]);
  const own = word === undefined ? undefined : directionIn(word, false);
  if (own !== undefined || mode === "drive") return own;
  const isAgainst = (key: string): boolean =>
    !!tags.get(key)?.startsWith("opposite") || /^(-1|no)$/.test(tags.get(`${key}_oneway`) ?? "");
  return mode === "walk" || CYCLEWAYS.some(isAgainst) ? 0 : undefined;
}

export const isRoundabout = (tags: Tags): boolean => /\b(roundabout|circular)\b/.test(tags.get("junction") ?? "");

/** Of a street with no `oneway`. */
export function impliedDirection(tags: Tags, roadClass: string | undefined): Direction {
  return isRoundabout(tags) || roadClass === "motorway" || roadClass === "motorway_link" ? 1 : 0;
}
