// Who may use a street or pass a barrier, and in which direction, by OpenStreetMap's worldwide defaults.
import type { TravelMode } from "../core/space/network/street-options.js";
import { listed, type Tags } from "./tags.js";

const setOf = (words: string): Set<string> => new Set(words.split(" "));
const MAIN_ROADS = "trunk trunk_link primary primary_link secondary secondary_link tertiary tertiary_link";
const ROADS = `${MAIN_ROADS} unclassified residential living_street service road unknown`;

interface ModeRules {
  /** The road classes that it may use unless a tag says otherwise. */
  readonly classes: Set<string>;
  /** The tags that name it. They can open another class to it. */
  readonly own: string[];
  /** The tags that can bar it, the most specific first. */
  readonly keys: string[];
  /** The barriers that stop it unless a tag says otherwise. */
  readonly barriers: Set<string>;
}

const WALLS = "wall fence hedge";
const MODES: Record<TravelMode, ModeRules> = {
  drive: {
    classes: setOf(`motorway motorway_link ${ROADS}`),
    own: ["motorcar", "motor_vehicle"],
    keys: ["motorcar", "motor_vehicle", "vehicle", "access"],
    barriers: setOf(
      `${WALLS} bollard block jersey_barrier planter chain log debris bus_trap sump_buster cycle_barrier ` +
        "motorcycle_barrier stile kissing_gate turnstile full-height_turnstile",
    ),
  },
  cycle: {
    classes: setOf(`${ROADS} track path cycleway`),
    own: ["bicycle"],
    keys: ["bicycle", "vehicle", "access"],
    barriers: setOf(`${WALLS} stile kissing_gate turnstile full-height_turnstile`),
  },
  walk: {
    classes: setOf(`${ROADS} track path footway pedestrian steps corridor platform elevator crossing`),
    own: ["foot"],
    keys: ["foot", "access"],
    barriers: setOf(WALLS),
  },
};

/** Those that exist and can be travelled, as what is proposed or being built cannot. */
const CLASSES = new Set([...Object.values(MODES).flatMap(({ classes }) => [...classes]), "bridleway", "busway"]);
const BARRED = setOf(
  "no private permit restricted agricultural forestry delivery emergency military psv bus taxi use_sidepath",
);
const WELCOME = setOf("yes designated permissive destination official");

/** One way may list several kinds of user, and any will do. A line of several ways needs all to be open. */
const isBarred = (value: string | undefined): boolean =>
  value !== undefined && listed(value).some((way) => way.split(";").every((it) => BARRED.has(it.trim())));

/** Those of a line's ways, from OpenStreetMap's `highway` or Geofabrik's `fclass`. */
export function roadClassesOf(tags: Tags): string[] {
  const value = tags.get("highway") ?? tags.get("fclass")?.replace(/^track_grade\d$/, "track");
  return value === undefined ? [] : listed(value);
}

/** Whether its class is for this mode. One with no class is for all. */
export function isMeantFor(mode: TravelMode, tags: Tags, roadClasses: string[]): boolean {
  const { classes, own } = MODES[mode];
  if (WELCOME.has(tags.first(own)!)) return roadClasses.every((it) => CLASSES.has(it));
  if (mode === "drive" ? tags.get("service") === "emergency_access" : tags.get("motorroad") === "yes") return false;
  return roadClasses.every((it) => classes.has(it) || (mode === "cycle" && isPushed(tags) && CLASSES.has(it)));
}

/** A cyclist may go there on foot. */
export const isPushed = (tags: Tags): boolean => tags.get("bicycle") === "dismount";

/** `side` is "forward" or "backward". */
export function hasAccess(mode: TravelMode, tags: Tags, side: string): boolean {
  for (const key of MODES[mode].keys) {
    const value = tags.get(`${key}_${side}`) ?? tags.get(key);
    if (value !== undefined) return !isBarred(value);
  }
  return true;
}

/** Of a node. */
export function stops(mode: TravelMode, tags: Tags): boolean {
  const barrier = tags.get("barrier");
  if (barrier === undefined || barrier === "no") return false;
  const access = tags.first(MODES[mode].keys);
  return access === undefined ? MODES[mode].barriers.has(barrier) : isBarred(access);
}
