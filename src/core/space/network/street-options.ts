// The options that make streets of lines.

/** Who travels on streets. */
export type TravelMode = "drive" | "walk" | "cycle";

/** For `network.fromLines` and `.streets`. */
export interface StreetOptions {
  /** Keeps the streets that it may use, with its own one-way rules. Default: "drive" for an OpenStreetMap file, else every line. */
  mode?: TravelMode;
  /** A property's name, or a function that gives true, false or -1 (against the line). False ignores one-way streets. */
  oneWay?: string | false | ((properties: Record<string, unknown>) => boolean | -1);
  /** In km/h: a property's name, one number for all, or a function. */
  speed?: string | number | ((properties: Record<string, unknown>) => number | undefined);
  /** A line's end joins a line that is within so many metres. Default: 0.5 on a map, except in OpenStreetMap's data; else 0. */
  tolerance?: number;
  /** Join lines on one `layer` that cross with no point in common. By default one is taken to bridge the other. */
  crossings?: boolean;
  /** Keep only the largest piece in which every junction can reach every other. */
  connected?: boolean;
}
