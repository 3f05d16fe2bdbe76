// Reads what each line of a source is as a street, and what stands on the streets' points.
import { countPositions, partsOf, type Path } from "../core/geo/geometry/parts.js";
import { keysIn } from "../core/geo/geometry/properties.js";
import type { StreetFacts } from "../core/space/network/nodes.js";
import type { StreetOptions } from "../core/space/network/street-options.js";
import { describe, unknownName } from "../core/util/errors.js";
import { SPLIT, watchedList } from "../core/util/memory.js";
import type { OsmFeature, WayNodes } from "../formats/vector/osm/osm.js";
import { hasAccess, isMeantFor, isPushed, roadClassesOf } from "./access.js";
import {
  type Direction,
  directionIn,
  impliedDirection,
  isRoundabout,
  ONE_WAY_KEYS,
  ownDirection,
} from "./directions.js";
import { finiteOr, isFromMars, speedIn, speedOfClasses, statedSpeed, unitOf, WALK } from "./speeds.js";
import { keyOf, listed, type Properties, Tags, unpacked } from "./tags.js";

export interface StreetSource {
  readonly name: string;
  readonly features: readonly OsmFeature[];
  /** They beat those for all sources. */
  readonly options?: StreetOptions;
  /** Each of its lines is a street, and packed tags stay packed. */
  readonly isLiteral?: boolean;
}

/** There is one for each feature, so that an edge's line is the number of its feature. */
export interface Street extends StreetFacts {
  /** None where it is not a line, or not for the mode. */
  readonly paths: Path[];
  readonly direction: Direction;
  /** In km/h. */
  speed: number;
  /** Above 0 on a bridge, and below in a tunnel. */
  readonly layer: number;
  /** For a line from OpenStreetMap, whose junctions are exactly its shared points: what tells its way from others. */
  readonly osmId: string | undefined;
  readonly nodes: WayNodes | undefined;
  /** Those of its source. */
  readonly options: StreetOptions;
}

const ID_KEYS = ["osm_id", "osmid", "@id"];
/** What else an extract's lines may be, where they have no road class. */
const OTHER_KINDS = [...ID_KEYS, "other_tags", "waterway", "railway", "barrier", "aerialway"];
const FIRST_CLASS = /^(motorway|trunk)$/;

/** `usualSpeed` is the limit of a line that has neither one of its own nor a class. */
export function streetsIn(
  sources: readonly StreetSource[],
  options: StreetOptions,
): { streets: Street[]; usualSpeed: number } {
  const properties = sources.map(({ features, isLiteral }) =>
    features.map((it) => Object.freeze(isLiteral ? it.properties : unpacked(it.properties))),
  );
  for (const asked of [options.oneWay, options.speed].filter((it) => typeof it === "string")) {
    const names = keysIn(properties.flat());
    if (!names.has(asked)) throw unknownName("property of the lines", asked, names);
  }
  const streets = sources.flatMap((source, i) =>
    new StreetReader(source, properties[i], { ...options, ...source.options }).streets(),
  );
  const known = Float64Array.from(
    streets.filter((it) => it.paths.length > 0 && it.speed < Infinity),
    (it) => it.speed,
  );
  const usualSpeed = known.sort()[known.length >> 1] ?? Infinity;
  for (const street of streets) street.speed = finiteOr(street.speed, usualSpeed);
  return { streets, usualSpeed };
}

class StreetReader {
  private isGeofabrik: boolean | undefined = undefined;
  private hasClasses: boolean | undefined = undefined;

  constructor(
    private readonly source: StreetSource,
    private readonly properties: readonly Properties[],
    private readonly options: StreetOptions,
  ) {}

  streets(): Street[] {
    const { name, features } = this.source;
    return watchedList(`Making streets of "${name}"`, features.length, SPLIT, (line) => this.street(line));
  }

  private street(line: number): Street {
    const { options } = this;
    const { mode } = options;
    const { geometry, nodes, id } = this.source.features[line];
    const properties = this.properties[line];
    const tags = new Tags(properties);
    const roadClasses = roadClassesOf(tags);
    const [roadClass] = roadClasses;
    const ids = tags.first(ID_KEYS) ?? (/^(way\/|w)\d+$/.test(String(id)) ? String(id) : undefined);
    const osmId = ids === undefined ? (tags.has("other_tags") ? "" : undefined) : listed(ids).sort().join();

    const { lines, polygons } = partsOf(geometry);
    // Paths end on the rim of a square, so those who may cross it go round that.
    let paths = nodes && roadClass && mode && mode !== "drive" ? [...lines, ...polygons.flat()] : lines;
    if (paths.length > 0 && !this.isStreet(tags, roadClasses)) paths = [];
    let direction = paths.length > 0 ? this.direction(line, tags, roadClass, osmId !== undefined) : 0;
    if (mode && paths.length > 0) {
      const forward = direction >= 0 && hasAccess(mode, tags, "forward");
      const backward = direction <= 0 && hasAccess(mode, tags, "backward");
      if (forward !== backward) direction = forward ? 1 : -1;
      else if (!forward) paths = [];
    }
    const [lanes, lanesBack] = lanesOf(tags, direction, roadClass);
    const speed = paths.length > 0 ? this.speed(properties, tags, direction, roadClasses) : Infinity;
    const [roundabout, layer] = [isRoundabout(tags), layerOf(tags)];
    // A feature that has been given another shape no longer has its nodes.
    const own = nodes?.ids.length === countPositions(geometry) ? nodes : undefined;
    return {
      properties,
      roadClass,
      lanes,
      lanesBack,
      roundabout,
      paths,
      direction,
      speed,
      layer,
      osmId,
      nodes: own,
      options,
    };
  }

  private isStreet(tags: Tags, roadClasses: string[]): boolean {
    const { mode } = this.options;
    if (this.source.isLiteral || roadClasses.length > 0 || tags.first(OTHER_KINDS) === undefined)
      return !mode || isMeantFor(mode, tags, roadClasses);
    // Rivers and fences lie among an extract's streets. In a file of nothing else, they are what is wanted.
    return !(this.hasClasses ??= this.properties.some((it) => roadClassesOf(new Tags(it)).length > 0));
  }

  private direction(line: number, tags: Tags, roadClass: string | undefined, isFromOsm: boolean): Direction {
    const { oneWay } = this.options;
    if (oneWay === false) return 0;
    const own = oneWay === undefined ? ownDirection(this.options.mode ?? "drive", tags) : undefined;
    if (own !== undefined) return own;
    const word = this.oneWayWord(this.properties[line], tags);
    const stated = word === undefined ? undefined : directionIn(word, /^[ft]$/.test(word) && this.spellsAsGeofabrik());
    if (stated !== undefined) return stated;
    // Anyone can write anything in OpenStreetMap, and one slip must not refuse a city.
    if (word === undefined || (isFromOsm && oneWay === undefined && !/^[ft]$/.test(word)))
      return oneWay !== undefined ? 0 : isFromMars(tags) ? 1 : impliedDirection(tags, roadClass);
    throw new Error(
      `Line ${line + 1} of "${this.source.name}" has the one-way value ${describe(word)}, which could mean several things. ` +
        "Give fromLines() a function as `oneWay`, or false to ignore them.",
    );
  }

  private oneWayWord(properties: Properties, tags: Tags): string | undefined {
    const { oneWay } = this.options;
    if (typeof oneWay === "function") return textOf(oneWay(properties));
    return typeof oneWay === "string" ? textOf(properties[oneWay]) : tags.first(ONE_WAY_KEYS);
  }

  private spellsAsGeofabrik(): boolean {
    return (this.isGeofabrik ??= this.properties.some(
      (it) => "fclass" in it || this.oneWayWord(it, new Tags(it)) === "b",
    ));
  }

  private speed(properties: Properties, tags: Tags, direction: Direction, roadClasses: string[]): number {
    const { speed, mode } = this.options;
    if (typeof speed === "number") return speed;
    let stated;
    if (typeof speed === "function") stated = speedIn(textOf(speed(properties)));
    else if (speed !== undefined) stated = speedIn(textOf(properties[speed]), unitOf(keyOf(speed), tags));
    else stated = mode === "walk" ? Infinity : mode === "cycle" && isPushed(tags) ? WALK : statedSpeed(tags, direction);
    return mode === "walk" ? stated : finiteOr(stated, speedOfClasses(roadClasses));
  }
}

function textOf(value: unknown): string {
  return (Array.isArray(value) ? value.join(";") : String(value ?? "")).trim().toLowerCase();
}

/** Along the edges, and back. OpenStreetMap's `lanes` counts both directions, and MARS's `laneCount` one. */
function lanesOf(tags: Tags, direction: Direction, roadClass: string | undefined): [number, number] {
  const count = (key: string): number | undefined => {
    const counts = tags.get(key)?.match(/(?<![\d.-])[1-9]\d?(?!\d)/g);
    return counts ? Math.min(...counts.map(Number)) : undefined;
  };
  const [forward, backward, all] = [count("lanes_forward"), count("lanes_backward"), count("lanes")];
  const usual = count("lanecount") ?? (direction !== 0 && FIRST_CLASS.test(roadClass ?? "") ? 2 : 1);
  // A lane for turning in the middle belongs to neither.
  const total = all && Math.max(1, all - (count("lanes_both_ways") ?? 0));
  const rest = (other = 0): number | undefined => total && Math.max(1, total - other);
  if (direction > 0) return [forward ?? rest(backward) ?? usual, 0];
  if (direction < 0) return [backward ?? rest(forward) ?? usual, 0];
  const along = forward ?? rest(backward ?? Math.floor((total ?? 0) / 2)) ?? usual;
  return [along, backward ?? rest(along) ?? usual];
}

function layerOf(tags: Tags): number {
  const is = (key: string): boolean => /^(yes|t|true|1|viaduct)$/.test(tags.get(key) ?? "");
  // QGIS writes the name of a line's file in a column of this name.
  return Number(tags.get("layer")) || (is("bridge") ? 1 : is("tunnel") ? -1 : 0);
}
