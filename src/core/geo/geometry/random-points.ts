// Random points in a geometry.
import { host } from "#host";
import type { Geometry } from "geojson";
import { firstAbove } from "../../util/arrays.js";
import { hypot } from "../../util/portable/math.js";
import type { Random } from "../../random/random.js";
import { type Metric, straightDistance } from "../crs/metric.js";
import { boxOf, eachSegmentOf, partsOf, type Path } from "./parts.js";
import type { Position } from "../place.js";
import { eachCut, SegmentDistance } from "./segment-distance.js";

/** Over this many metres, a map's scale hardly changes. */
const STRETCH = 20_000;

export type Scatter = (random: Pick<Random, "float">) => Position;

/** Turf is slow to load, so it waits for the first polygon that needs it. */
function turf(): Pick<typeof import("@turf/turf"), "tesselate"> {
  return host.require("@turf/turf");
}

/**
 * Prepares to draw points evenly from a geometry: by ground area if it has any, else by length, else among its points.
 * Undefined for an empty one.
 */
export function scatterIn(geometry: Geometry | null, metric: Metric): Scatter | undefined {
  const { points, lines, polygons } = partsOf(geometry);
  const paths = [...lines, ...polygons.flat()];
  const spots = [...points, ...paths.map((path) => path[0])];
  return (
    byArea(polygons, metric) ??
    byLength(paths, metric) ??
    among(
      spots.map(() => 1),
      (i) => [spots[i][0], spots[i][1]],
    )
  );
}

function among<T>(
  weights: number[],
  draw: (item: number, random: Parameters<Scatter>[0]) => T,
): ((random: Parameters<Scatter>[0]) => T) | undefined {
  let total = 0;
  const running = Float64Array.from(weights, (weight) => (total += weight));
  if (!(total > 0)) return undefined;
  return (random) => draw(firstAbove(running, random.float() * total), random);
}

function byLength(paths: Path[], metric: Metric): Scatter | undefined {
  const segments: [number, number, number, number][] = [];
  const lengths: number[] = [];
  const ruler = new SegmentDistance(metric);
  eachSegmentOf(paths, (from, to) => {
    // By the local scale, since the shortest way between the ends may go round the other side.
    const lengthOf = (x0: number, y0: number, x1: number, y1: number): number => {
      const { alongX, skew, alongY } = ruler.standAt((x0 + x1) / 2, (y0 + y1) / 2);
      return hypot(alongX * (x1 - x0) + skew * (y1 - y0), alongY * (y1 - y0));
    };
    eachCut(from, to, Math.min(256, Math.ceil(lengthOf(from[0], from[1], to[0], to[1]) / STRETCH)), (...ends) => {
      segments.push(ends);
      lengths.push(lengthOf(...ends));
    });
  });
  return among(lengths, (segment, random): Position => {
    const [x0, y0, x1, y1] = segments[segment];
    const share = random.float();
    return [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share];
  });
}

/** Draws from triangles by their area on the map, and keeps a point by how much ground the map shows there. */
function byArea(polygons: Path[][], metric: Metric): Scatter | undefined {
  const ruler = new SegmentDistance(metric);
  const triangles = polygons.flatMap((rings) => {
    const coordinates = rings.map((ring) => ring.map(([x, y]) => [x, y]));
    const { features } = turf().tesselate({
      type: "Feature",
      properties: {},
      geometry: { type: "Polygon", coordinates },
    });
    const most = greatestScale(rings, ruler);
    return features.map(({ geometry }) => ({ corners: geometry.coordinates[0], most }));
  });
  const attempt = among(
    triangles.map(
      ({ corners: [a, b, c], most }) => most * Math.abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])),
    ),
    (triangle, random): Position | undefined => {
      const {
        corners: [a, b, c],
        most,
      } = triangles[triangle];
      let s = random.float();
      let t = random.float();
      if (s + t > 1) [s, t] = [1 - s, 1 - t];
      const [x, y] = [a[0] + s * (b[0] - a[0]) + t * (c[0] - a[0]), a[1] + s * (b[1] - a[1]) + t * (c[1] - a[1])];
      return random.float() * most > ruler.standAt(x, y).area ? undefined : [x, y];
    },
  );
  return (
    attempt &&
    ((random) => {
      for (;;) {
        const point = attempt(random);
        if (point) return point;
      }
    })
  );
}

function greatestScale(rings: Path[], ruler: SegmentDistance): number {
  const [west, south, east, north] = boxOf(rings);
  const steps = straightDistance(ruler.metric, west, south, (west + east) / 2, (south + north) / 2) > STRETCH ? 16 : 1;
  let most = 0;
  for (let i = 0; i <= steps; i++)
    for (let j = 0; j <= steps; j++)
      most = Math.max(
        most,
        ruler.standAt(west + ((east - west) * i) / steps, south + ((north - south) * j) / steps).area,
      );
  return 1.02 * most;
}
