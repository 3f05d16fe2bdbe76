// Makes a graph of polygons that touch.
import type { Geometry } from "geojson";
import { counted } from "../../util/errors.js";
import { checkMemory, SPLIT } from "../../util/memory.js";
import { metricOf } from "../../geo/crs/ground-metric.js";
import { straightDistance } from "../../geo/crs/metric.js";
import { countPositions, partsOf } from "../../geo/geometry/parts.js";
import { pointInside } from "../../geo/geometry/point-inside.js";
import type { Projection } from "../../geo/crs/projection.js";
import { SegmentIndex } from "../../geo/geometry/segment-index.js";
import { ShapeIndex } from "../../geo/geometry/shape-index.js";
import { Graph } from "./graph.js";
import type { GraphData } from "./nodes.js";

/** About the most that a point and a polygon take while they become cells. */
const [POINT_BYTES, POLYGON_BYTES] = [100, 700];

/** Feature n is node n, joined to those whose borders come within `tolerance` of its own, if only at a corner. */
export function graphOfPolygons(
  features: readonly { readonly geometry: Geometry | null }[],
  projection: Projection | undefined,
  tolerance = projection ? 0.5 : 0,
): GraphData {
  if (features.length === 0) throw new Error("There is no polygon to make a cell of.");
  const metric = metricOf(projection);
  const positions = features.reduce((sum, { geometry }) => sum + countPositions(geometry), 0);
  const heap = positions * POINT_BYTES + features.length * POLYGON_BYTES;
  checkMemory(`Making cells of ${counted(features.length, "polygon")}`, { heap }, SPLIT);
  const ends: number[] = [];
  const owners: number[] = [];
  const centres = features.map(({ geometry }, feature) => {
    const polygons = partsOf(geometry).polygons;
    if (polygons.length === 0) throw new Error(`Feature ${feature + 1} is not a polygon. Filter it out, or mend it.`);
    for (const ring of polygons.flat())
      for (let i = 1; i < ring.length; i++) {
        ends.push(ring[i - 1][0], ring[i - 1][1], ring[i][0], ring[i][1]);
        owners.push(feature);
      }
    return pointInside(polygons);
  });

  const segments = new SegmentIndex(ends, metric);
  const { minX, minY, maxX, maxY } = segments.index;
  const slack = Math.max(tolerance, 1e-9 * straightDistance(metric, minX, minY, (minX + maxX) / 2, maxY));
  const touching = features.map(() => new Set<number>());
  owners.forEach((owner, segment) => {
    const [x, y] = [ends[4 * segment], ends[4 * segment + 1]];
    const meet = (others: number[], touches: (other: number) => unknown): void => {
      for (const other of others) {
        const [low, high] = [Math.min(owner, owners[other]), Math.max(owner, owners[other])];
        if (low !== high && !touching[low].has(high) && touches(other)) touching[low].add(high);
      }
    };
    meet(segments.near(x, y, slack), (other) => segments.closestOn(other, x, y).distance <= slack);
    meet(segments.around(segment), (other) => segments.crossing(segment, other));
  });

  const graph = new Graph(features.length);
  touching.forEach((others, from) => {
    for (const to of [...others].sort((a, b) => a - b))
      graph.add(from, to, straightDistance(metric, ...centres[from], ...centres[to]), false);
  });
  const [xs, ys] = [0, 1].map((axis) => Float64Array.from(centres, (centre) => centre[axis]));
  const shapes = new ShapeIndex(features.map(({ geometry }) => geometry));
  const nearest = (x: number, y: number): number => owners[segments.closest(x, y).segment];
  return { kind: "polygons", graph, xs, ys, projection, polygons: { shapes, nearest } };
}
