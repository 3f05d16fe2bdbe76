// A street's speed limit in km/h: as its tags give it in numbers, words or a country's code, or else by its class.
import type { Direction } from "./directions.js";
import type { Tags } from "./tags.js";

const MPH = 1.609344;
const UNITS: Record<string, number> = { mph: MPH, knots: 1.852, "m/s": 3.6 };
/** A walking pace in law. */
export const WALK = 7;
/** What Germany advises where it sets no limit. */
const UNLIMITED = 130;

/** What a kind of road allows in most countries, as in "FI:urban". */
const KINDS = new Map(
  Object.entries({
    ...{ urban: 50, rural: 90, trunk: 110, expressway: 110, motorway: 130, urban_trunk: 80, urban_motorway: 80 },
    ...{ living_street: 20, pedestrian_zone: 20, bicycle_road: 30, cyclestreet: 30, school: 30, walk: WALK },
    ...{ nsl_restricted: 30 * MPH, nsl_single: 60 * MPH, nsl_dual: 70 * MPH },
  }),
);

/** Where a country or a region differs from that. */
const COUNTRIES: Record<string, Record<string, number>> = {
  ar: { urban: 40, rural: 110 },
  at: { rural: 100, trunk: 100, living_street: WALK },
  au: { rural: 100, motorway: 110 },
  be: { trunk: 120, motorway: 120 },
  "be-bru": { urban: 30, rural: 70 },
  "be-vlg": { rural: 70 },
  bg: { trunk: 120, expressway: 120, motorway: 140 },
  by: { urban: 60, motorway: 110 },
  ca: { rural: 80, motorway: 100 },
  ch: { rural: 80, trunk: 100, motorway: 120 },
  de: { rural: 100, living_street: WALK, motorway: UNLIMITED },
  dk: { rural: 80 },
  es: { trunk: 90, motorway: 120 },
  fi: { rural: 80, trunk: 100, motorway: 120 },
  fr: { rural: 80 },
  gb: { urban: 30 * MPH, rural: 60 * MPH, national: 60 * MPH, motorway: 70 * MPH },
  "gb-wls": { urban: 20 * MPH, nsl_restricted: 20 * MPH },
  jp: { nsl: 60, express: 100, motorway: 100 },
  kz: { urban: 60, motorway: 110 },
  nl: { rural: 80, trunk: 100, living_street: 15 },
  no: { rural: 80, motorway: 110 },
  nz: { rural: 100, motorway: 100 },
  ph: { urban: 40, rural: 80, motorway: 100 },
  pl: { trunk: 120, expressway: 120, motorway: 140 },
  pt: { trunk: 100, motorway: 120 },
  ro: { trunk: 100 },
  rs: { rural: 80, trunk: 100, living_street: 10 },
  ru: { urban: 60, motorway: 110 },
  se: { rural: 70, trunk: 90, motorway: 110 },
  tr: { motorway: 120 },
  za: { urban: 60, rural: 100, motorway: 120 },
};

const BY_CLASS = new Map(
  Object.entries({
    ...{ motorway: 120, trunk: 90, primary: 50, secondary: 50, tertiary: 50, unclassified: 50, road: 50, busway: 50 },
    ...{ motorway_link: 60, trunk_link: 50, primary_link: 50, secondary_link: 50, tertiary_link: 50 },
    ...{ residential: 30, cycleway: 30, service: 20, track: 20, path: 20, bridleway: 20, living_street: 10 },
    ...{ pedestrian: 10, footway: 10, platform: WALK, corridor: WALK, steps: WALK },
  }),
);

const SPEED_KEY = /^(max_?speed|speed(_?(kph|kmh|limit|mph))?)$/;
/** These say why a limit holds, which tells what it is. */
const REASON_KEYS = ["maxspeed_type", "source_maxspeed", "zone_maxspeed", "zone_traffic"];

/** Infinity where its tags give none. A street that runs both ways gets the lower of their limits. */
export function statedSpeed(tags: Tags, direction: Direction): number {
  let general = Infinity;
  for (const [key, value] of tags)
    if (general === Infinity && SPEED_KEY.test(key)) general = speedIn(value, unitOf(key, tags));
  for (const key of REASON_KEYS)
    if (general === Infinity && /^[a-z]{2}(-\w+)?:[\w:]+$/.test(tags.get(key) ?? "")) general = speedIn(tags.get(key)!);
  const along = (side: string): number => finiteOr(speedIn(tags.get(`maxspeed_${side}`) ?? ""), general);
  return Math.min(direction < 0 ? Infinity : along("forward"), direction > 0 ? Infinity : along("backward"));
}

export function finiteOr(speed: number, instead: number): number {
  return speed < Infinity ? speed : instead;
}

export function speedOfClasses(roadClasses: string[]): number {
  return Math.min(...roadClasses.map((it) => BY_CLASS.get(it) ?? Infinity));
}

/** MARS writes its graphs with these, each edge directed and in metres a second. */
export const isFromMars = (tags: Tags): boolean => tags.has("lanecount") && tags.has("from") && tags.has("to");

/** In km/h, that of a bare number under this key. */
export function unitOf(key: string, tags: Tags): number {
  return key.endsWith("mph") ? MPH : key === "maxspeed" && isFromMars(tags) ? UNITS["m/s"] : 1;
}

const PART = /([a-z]{2})(-[a-z]+)?:([\w:]+)|(walk|none)|(?<![\d.])(-?\d+(?:\.\d+|,\d(?!\d))?) ?(mph|knots|m\/s|k)?/g;

/** The lowest in such as "50", "30 mph", "de:rural;70" or a list. Some files write 0 or -1 where they do not know. */
export function speedIn(text: string, unit = 1): number {
  let lowest = Infinity;
  if (text === "") return lowest;
  // What holds only at some times is no part of it.
  const plain = text.normalize("NFKC").replace(/(^|;)[^;@]*@[^;]*/g, ";");
  for (const [, country, region = "", kind, word, number, named] of plain.matchAll(PART)) {
    const speed = country
      ? speedOfCode(country === "uk" ? "gb" : country, region, kind)
      : word
        ? word === "walk"
          ? WALK
          : UNLIMITED
        : Number(number.replace(",", ".")) * (named ? (UNITS[named] ?? 1) : unit);
    if (speed > 0 && speed < lowest) lowest = speed;
  }
  return lowest;
}

function speedOfCode(country: string, region: string, kind: string): number {
  const zone = /^(?:zone:?)?(\d+)$/.exec(kind);
  if (zone) return Number(zone[1]) * (country === "gb" || country === "us" ? MPH : 1);
  const [name] = kind.split(":");
  return COUNTRIES[country + region]?.[name] ?? COUNTRIES[country]?.[name] ?? KINDS.get(name) ?? Infinity;
}
