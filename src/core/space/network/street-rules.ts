// Reads directions and speed limits from the properties of lines.
import { describe, unknownName } from "../../util/errors.js";
import { keysIn } from "../../geo/geometry/properties.js";

type Properties = Record<string, unknown>;

export interface StreetRules {
  /** A property's name, or a function that gives true, false or -1 (against the line). False ignores one-way streets. */
  oneWay?: string | false | ((properties: Properties) => boolean | -1);
  /** In km/h: a property's name, one number for all, or a function. */
  speed?: string | number | ((properties: Properties) => number | undefined);
}

/** OpenStreetMap's words, and Esri's. */
const DIRECTIONS: [direction: number, words: RegExp][] = [
  [1, /^(yes|y|true|1|ft|forward)$/],
  [-1, /^(-1|tf|reverse|backward)$/],
  [0, /^(no|n|false|0|b|both|reversible|alternating|none|null|nan|)$/],
];

function columnOf(lines: readonly Properties[], asked: unknown, usual: RegExp): unknown[] | undefined {
  if (typeof asked === "function") return lines.map((properties) => asked(properties));
  if (asked !== undefined && typeof asked !== "string") return lines.map(() => asked);
  const names = keysIn(lines);
  if (asked !== undefined && !names.has(asked)) throw unknownName("property of the lines", asked, names);
  const name = asked ?? [...names].find((it) => usual.test(it));
  return name === undefined ? undefined : lines.map((properties) => properties[name]);
}

/** For each line: 1 where it runs one way as drawn, -1 where against that, and 0 where both. */
export function directionsOf(lines: readonly Properties[], { oneWay }: StreetRules): number[] {
  const words = columnOf(lines, oneWay, /^one_?way$/i)?.map((value) =>
    String(value ?? "")
      .trim()
      .toLowerCase(),
  );
  // In Geofabrik's files F is "forward", T "towards the start" and B "both". Without a B, they could be false and true.
  const geofabrik = words?.includes("b");
  return lines.map((properties, i) => {
    const word = words?.[i] ?? "";
    if (word === "" && oneWay === undefined) return +(properties.junction === "roundabout");
    if (geofabrik && /^[ft]$/.test(word)) return word === "f" ? 1 : -1;
    const known = DIRECTIONS.find(([, pattern]) => pattern.test(word));
    if (known) return known[0];
    throw new Error(
      `Line ${i + 1} has the one-way value ${describe(word)}, which could mean several things. ` +
        "Give fromLines() a function as `oneWay`, or false to ignore them.",
    );
  });
}

/** For each line, in km/h. A line without one gets the median of the others; with none at all there are no limits. */
export function speedsOf(lines: readonly Properties[], { speed }: StreetRules): { speeds: number[]; usual: number } {
  const given = columnOf(lines, speed, /^(max_?speed|speed(_?(kph|kmh|limit))?)$/i)?.map(speedIn) ?? [];
  const known = given.filter((value) => value < Infinity).sort((a, b) => a - b);
  const usual = known[known.length >> 1] ?? Infinity;
  return { speeds: lines.map((_, i) => (given[i] < Infinity ? given[i] : usual)), usual };
}

/** The lowest in such as "50", "30 mph", "30;50" or a list. A 0 is how some files write that they do not know. */
function speedIn(value: unknown): number {
  const text = Array.isArray(value) ? value.join(";") : String(value);
  const speeds = [...text.matchAll(/(\d+(?:\.\d+|,\d(?!\d))?) ?(mph|knots)?/gi)].map(
    ([, number, unit]) => Number(number.replace(",", ".")) * (!unit ? 1 : /mph/i.test(unit) ? 1.609344 : 1.852),
  );
  return Math.min(...speeds.filter((it) => it > 0));
}
