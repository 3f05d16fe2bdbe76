// Tells which closed ways are areas, and makes polygons of a relation's ways.
import { isClosed, type Path, twiceArea } from "../../../core/geo/geometry/parts.js";
import { pointInside } from "../../../core/geo/geometry/point-inside.js";
import { ShapeIndex } from "../../../core/geo/geometry/shape-index.js";
import type { OsmTags } from "./extract.js";

const AREA_KEYS = ["building", "landuse", "amenity", "leisure", "shop", "tourism"];
/** By key, the values of what is a line even where it closes. */
const LINES = Object.entries({
  barrier: /./,
  aerialway: /^(?!station)/,
  railway: /^(?!platform|station|turntable)/,
  waterway: /^(?!riverbank|dock|boatyard|dam)/,
  natural: /^(coastline|cliff|ridge|arete|tree_row)$/,
  man_made: /^(cutline|embankment|pipeline|dyke)$/,
  power: /^(line|minor_line|cable)$/,
  aeroway: /^(taxiway|runway)$/,
  route: /./,
});

/** Of a way that ends where it began. */
export function isArea(tags: OsmTags): boolean {
  if (tags.area === "yes" || tags.area === "no") return tags.area === "yes";
  if ("highway" in tags) return /^(services|rest_area)$/.test(tags.highway);
  // A school may have its fence on the same way.
  return (
    AREA_KEYS.some((key) => key in tags) || !LINES.some(([key, values]) => values.test(tags[key] ?? "") && key in tags)
  );
}

/** Undefined unless the paths close into rings. Roles are often wrong, so a ring is a hole by where it lies. */
export function polygonsOf(paths: readonly Path[]): Path[][] | undefined {
  const found = ringsOf(paths)?.map((ring) => ({ ring, area: Math.abs(twiceArea(ring)) }));
  const rings = found?.filter(({ area }) => area > 0).sort((a, b) => b.area - a.area);
  if (!rings?.length) return undefined;
  const index = new ShapeIndex(
    rings.length > 1 ? rings.map(({ ring }) => ({ type: "Polygon", coordinates: [ring] })) : [],
  );
  // By ring, the polygon that it is the outline of.
  const polygons = new Map<number, Path[]>();
  rings.forEach(({ ring }, i) => {
    const around = i > 0 ? index.containing(...pointInside([[ring]])) : [];
    const outer = polygons.get(around.reduce((smallest, it) => (it < i && it > smallest ? it : smallest), -1));
    if (outer) outer.push(ring);
    else polygons.set(i, [ring]);
  });
  return [...polygons.values()];
}

function ringsOf(paths: readonly Path[]): Path[] | undefined {
  const rings = paths.filter(isClosed);
  const left = new Set(paths.filter((path) => !isClosed(path)));
  const endingAt = new Map<string, Path[]>();
  for (const path of left)
    for (const end of [String(path[0]), String(path.at(-1))])
      (endingAt.get(end) ?? endingAt.set(end, []).get(end)!).push(path);

  for (const [start] of left) {
    const chain = [start];
    // Where rings touch, the chain comes back to a joint before its start, and what lies between is a ring.
    const joints = new Map([[String(start), 0]]);
    do {
      const here = String(chain.at(-1));
      const path = endingAt.get(here)!.find((it) => left.has(it));
      if (!path) return undefined;
      left.delete(path);
      for (const point of (String(path[0]) === here ? path : path.toReversed()).slice(1)) chain.push(point);
      const joint = joints.get(String(chain.at(-1)));
      if (joint === undefined) joints.set(String(chain.at(-1)), chain.length - 1);
      else {
        rings.push([[...chain[joint]], ...chain.splice(joint + 1)]);
        for (const [key, at] of joints) if (at > joint) joints.delete(key);
      }
    } while (chain.length > 1);
  }
  return rings;
}
