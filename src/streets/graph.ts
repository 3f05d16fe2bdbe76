// Makes a graph of streets. Each point of a line is a node, so that every edge is straight.
import type { CellGeometry } from "../core/geo/cells/cell-geometry.js";
import { metricOf } from "../core/geo/crs/ground-metric.js";
import { type Metric, straightDistance } from "../core/geo/crs/metric.js";
import type { Projection } from "../core/geo/crs/projection.js";
import { countPositions } from "../core/geo/geometry/parts.js";
import { Graph } from "../core/space/network/graph.js";
import type { GraphData } from "../core/space/network/nodes.js";
import type { StreetOptions } from "../core/space/network/street-options.js";
import { counted, quoted } from "../core/util/errors.js";
import { checkMemory, SPLIT } from "../core/util/memory.js";
import { stops } from "./access.js";
import { streetsOfFormat1 } from "./format-1.js";
import { join } from "./join.js";
import { Linework, type Piece } from "./linework.js";
import { type Street, streetsIn, type StreetSource } from "./street.js";
import { Tags, unpacked } from "./tags.js";

/** About the most that a point and a line take while they become streets. */
const [POINT_BYTES, LINE_BYTES] = [280, 300];
/** In km/h. */
const PACES = { drive: undefined, walk: 5, cycle: 15 };
/** The properties that may differ between the two directions of one street. */
const OF_ONE_DIRECTION = /^(u|v|key|reversed|from|to|source|target|length|bearing|grade|index|(f|ogc_f|object)?id)$/i;

export interface StreetSetting {
  readonly projection: Projection | undefined;
  /** That the streets must lie in. */
  readonly space?: CellGeometry;
  /** Its cells must be those of a checkpoint of format 1. */
  readonly isFormat1: boolean;
}

/** The east and north edges are just outside a space, and a street that ends on one would lose its last segment. */
function inside(space: CellGeometry, point: readonly number[], isFormat1?: boolean): readonly number[] | undefined {
  const { 0: x, 1: y } = point;
  if (space.cellAt(x, y) >= 0) return point;
  const [west, south, east, north] = space.box;
  const moved = [x === east ? x - 1e-9 * (east - west) : x, y === north ? y - 1e-9 * (north - south) : y];
  return !isFormat1 && space.cellAt(moved[0], moved[1]) >= 0 ? moved : undefined;
}

export function graphOfStreets(
  sources: readonly StreetSource[],
  options: StreetOptions,
  { projection, space, isFormat1 }: StreetSetting,
): GraphData {
  const features = sources.flatMap((source) => source.features);
  const positions = features.reduce((sum, { geometry }) => sum + countPositions(geometry), 0);
  const heap = positions * POINT_BYTES + features.length * LINE_BYTES;
  checkMemory(`Making streets of ${counted(positions, "point")}`, { heap }, SPLIT);
  const mode = options.mode;
  const { streets, usualSpeed } = (isFormat1 ? streetsOfFormat1 : streetsIn)(sources, options);
  const linework = new Linework(streets, (point) => (space ? inside(space, point, isFormat1) : point));
  if (linework.pieces.length === 0)
    throw new Error(
      mode
        ? `There is no street to ${mode} on in ${quoted(sources.map(({ name }) => name))}. Give it lines, or another \`mode\`.`
        : "There is no line to make streets of. Give it LineStrings.",
    );
  for (const { geometry, properties } of features)
    if (geometry?.type === "Point")
      for (const point of linework.pointsAt(geometry.coordinates[0], geometry.coordinates[1]))
        if (Number.isNaN(linework.ids[point])) linework.marks.set(linework.rootOf(point), unpacked(properties));
  const metric = metricOf(projection);
  join(linework, metric, projection ? 0.5 : 0);
  const barriers = [...linework.marks].filter(([, properties]) => mode && stops(mode, new Tags(properties)));
  linework.cutAt(new Set(barriers.map(([point]) => point)));

  let built = build(linework, linework.pieces, metric);
  if (options.connected) {
    const { graph, numberOf } = built;
    const largest = new Set(graph.pieces()[0]);
    if (largest.size < 2)
      throw new Error("No two junctions can reach each other. Leave `connected` out, or ignore `oneWay`.");
    const isKept = ({ from, to }: Piece): boolean => largest.has(numberOf[from]) && largest.has(numberOf[to]);
    built = build(linework, linework.pieces.filter(isKept), metric);
  }
  const { graph, xs, ys, numberOf } = built;
  const nodes: GraphData["nodes"] = new Map();
  for (const [point, properties] of linework.marks)
    if (numberOf[point] >= 0) nodes.set(numberOf[point], { signals: hasSignals(new Tags(properties)), properties });
  // Without the paths, which are no longer needed.
  const lines = streets.map(({ properties, roadClass, lanes, lanesBack, roundabout }) => {
    return { properties, roadClass, lanes, lanesBack, roundabout };
  });
  const pace = mode && options.speed === undefined ? PACES[mode] : undefined;
  return { kind: "streets", graph, xs, ys, projection, lines, nodes, usualSpeed, pace };
}

function hasSignals(tags: Tags): boolean {
  return [tags.get("highway"), tags.get("fclass"), tags.get("crossing")].some((it) => it?.includes("traffic_signals"));
}

/** `numberOf` has the node of each point, or -1. */
function build(
  linework: Linework,
  pieces: readonly Piece[],
  metric: Metric,
): Pick<GraphData, "graph" | "xs" | "ys"> & { numberOf: Int32Array } {
  const { streets } = linework;
  const numberOf = new Int32Array(linework.xs.length).fill(-1);
  const points: number[] = [];
  for (const { from, to } of pieces) {
    if (numberOf[from] < 0) numberOf[from] = points.push(from) - 1;
    if (numberOf[to] < 0) numberOf[to] = points.push(to) - 1;
  }
  const [xs, ys] = [linework.xs, linework.ys].map((all) => new Float64Array(points.map((point) => all[point])));
  const graph = new Graph(points.length, pieces.length);
  for (const { from, to, line } of pieces) {
    const { direction, speed } = streets[line];
    const [start, end] = direction < 0 ? [numberOf[to], numberOf[from]] : [numberOf[from], numberOf[to]];
    const isRepeat = (arc: number): boolean =>
      graph.target[arc] === end && repeats(streets[line], streets[graph.line[arc >> 1]], arc % 2 === 1);
    if (graph.leads(start, end) && graph.arcsFrom(start).some(isRepeat)) continue;
    graph.add(
      start,
      end,
      straightDistance(metric, xs[start], ys[start], xs[end], ys[end]),
      direction !== 0,
      speed,
      line,
    );
  }
  return { graph, xs, ys, numberOf };
}

/**
 * Of two streets between the same points. Many files hold a two-way street once for each direction, and closing one must
 * not leave the other open. Two extracts that overlap hold the same way twice.
 */
function repeats(street: Street, earlier: Street, isReversed: boolean): boolean {
  if (street.direction !== earlier.direction || (isReversed && street.direction !== 0)) return false;
  if (street === earlier || street.osmId) return street.osmId === earlier.osmId;
  const shown = ({ properties }: Street): string =>
    JSON.stringify(
      Object.entries(properties).filter(([key]) => !OF_ONE_DIRECTION.test(key)),
      (_, it) => (typeof it === "bigint" ? String(it) : it),
    );
  return isReversed && shown(street) === shown(earlier);
}
