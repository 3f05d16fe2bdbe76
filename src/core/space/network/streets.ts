// Makes a graph of lines, and joins those that meet.
import type { Geometry } from "geojson";
import { counted } from "../../util/errors.js";
import { LargeMap } from "../../util/maps.js";
import { checkMemory, SPLIT } from "../../util/memory.js";
import { metricOf } from "../../geo/crs/ground-metric.js";
import { type Metric, straightDistance } from "../../geo/crs/metric.js";
import { countPositions, partsOf } from "../../geo/geometry/parts.js";
import type { Projection } from "../../geo/crs/projection.js";
import { SegmentIndex } from "../../geo/geometry/segment-index.js";
import { Graph } from "./graph.js";
import type { GraphData } from "./nodes.js";
import { directionsOf, speedsOf, type StreetRules } from "./street-rules.js";

export interface StreetOptions extends StreetRules {
  /** A line's end joins a line that is within so many metres. Default: 0.5 on a map, else 0. */
  tolerance?: number;
  /** Join lines that cross with no point in common. By default one is taken to bridge the other. */
  crossings?: boolean;
  /** Keep only the largest piece in which every junction can reach every other. */
  connected?: boolean;
}

export interface ShapedLine {
  readonly geometry: Geometry | null;
  readonly properties: Record<string, unknown>;
}

/** About the most that a point and a line take while they become streets. */
const [POINT_BYTES, LINE_BYTES] = [240, 100];

/** Straight pieces between numbered points. */
interface Linework {
  readonly xs: number[];
  readonly ys: number[];
  pieces: { from: number; to: number; line: number }[];
}

/** Each point of a line is a node, so that every edge is straight. `keeps` says which points may be used. */
export function graphOfLines(
  lines: readonly ShapedLine[],
  projection: Projection | undefined,
  options: StreetOptions,
  keeps: (x: number, y: number) => boolean = () => true,
): GraphData {
  const metric = metricOf(projection);
  const positions = lines.reduce((sum, { geometry }) => sum + countPositions(geometry), 0);
  const heap = positions * POINT_BYTES + lines.length * LINE_BYTES;
  checkMemory(`Making streets of ${counted(positions, "point")}`, { heap }, SPLIT);
  const properties = lines.map((line) => Object.freeze(line.properties));
  const directions = directionsOf(properties, options);
  const { speeds, usual } = speedsOf(properties, options);
  const { linework, ends } = lineworkOf(lines, keeps);
  if (linework.pieces.length === 0) throw new Error("There is no line to make streets of. Give it LineStrings.");
  join(linework, ends, metric, options.tolerance ?? (projection ? 0.5 : 0), options.crossings ?? false);

  const build = (pieces: Linework["pieces"]): { graphData: GraphData; numberOf: Int32Array } => {
    const numberOf = new Int32Array(linework.xs.length).fill(-1);
    const points: number[] = [];
    for (const { from, to } of pieces)
      for (const point of [from, to]) if (numberOf[point] < 0) numberOf[point] = points.push(point) - 1;
    const [xs, ys] = [linework.xs, linework.ys].map((all) => new Float64Array(points.map((point) => all[point])));
    const graph = new Graph(points.length, pieces.length);
    for (const { from, to, line } of pieces) {
      const [start, end] = directions[line] < 0 ? [numberOf[to], numberOf[from]] : [numberOf[from], numberOf[to]];
      // Many files hold a two-way street once for each direction, and closing one must not leave the other open.
      if (graph.leads(start, end) && (directions[line] !== 0 || graph.leads(end, start))) continue;
      const length = straightDistance(metric, xs[start], ys[start], xs[end], ys[end]);
      graph.add(start, end, length, directions[line] !== 0, speeds[line], line);
    }
    return { graphData: { kind: "streets", graph, xs, ys, projection, properties, usualSpeed: usual }, numberOf };
  };
  const { graphData, numberOf } = build(linework.pieces);
  if (!options.connected) return graphData;
  const largest = new Set(graphData.graph.pieces()[0]);
  if (largest.size < 2)
    throw new Error("No two junctions can reach each other. Leave `connected` out, or ignore `oneWay`.");
  return build(linework.pieces.filter(({ from, to }) => largest.has(numberOf[from]) && largest.has(numberOf[to])))
    .graphData;
}

function lineworkOf(
  lines: readonly ShapedLine[],
  keeps: (x: number, y: number) => boolean,
): { linework: Linework; ends: Set<number> } {
  const linework: Linework = { xs: [], ys: [], pieces: [] };
  const ends = new Set<number>();
  // Most points are the only one with their x, and need no map of their own.
  const firstAt = new LargeMap<number, number>();
  const others = new Map<number, Map<number, number>>();
  const numberOf = (position: number[]): number => {
    const [x, y] = [position[0], position[1]];
    if (!keeps(x, y)) return -1;
    const first = firstAt.get(x);
    const known = first === undefined || linework.ys[first] === y ? first : others.get(first)?.get(y);
    if (known !== undefined) return known;
    if (first === undefined) firstAt.set(x, linework.xs.length);
    else others.set(first, (others.get(first) ?? new Map()).set(y, linework.xs.length));
    linework.ys.push(y);
    return linework.xs.push(x) - 1;
  };
  lines.forEach(({ geometry }, line) => {
    for (const points of partsOf(geometry).lines.map((path) => path.map(numberOf))) {
      points.forEach((to, i) => {
        const from = i > 0 ? points[i - 1] : -1;
        if (from >= 0 && to >= 0 && from !== to) linework.pieces.push({ from, to, line });
      });
      for (const end of [points[0], points.at(-1)!]) if (end >= 0) ends.add(end);
    }
  });
  return { linework, ends };
}

/** Lines that were drawn by hand end near each other, or on the middle of another. */
function join(linework: Linework, ends: Set<number>, metric: Metric, tolerance: number, crossings: boolean): void {
  const { xs, ys, pieces } = linework;
  const coordinates = new Float64Array(4 * pieces.length);
  const degree = new Int32Array(xs.length);
  const lineAt = new Int32Array(xs.length);
  pieces.forEach(({ from, to, line }, i) => {
    coordinates.set([xs[from], ys[from], xs[to], ys[to]], 4 * i);
    degree[from]++;
    degree[to]++;
    lineAt[from] = lineAt[to] = line;
  });
  const segments = new SegmentIndex(coordinates, metric);
  const alias = new Map<number, number>();
  const rootOf = (point: number): number => {
    while (alias.has(point)) point = alias.get(point)!;
    return point;
  };
  const merge = (a: number, b: number): unknown =>
    rootOf(a) !== rootOf(b) && alias.set(Math.max(rootOf(a), rootOf(b)), Math.min(rootOf(a), rootOf(b)));
  const splits = new Map<number, { share: number; point: number }[]>();
  /** Makes a point part of a piece: as one of its ends, where it is near enough. */
  const attach = (point: number, piece: number, share: number, maySplit: boolean): void => {
    const end = share < 0.5 ? pieces[piece].from : pieces[piece].to;
    const atEnd = straightDistance(metric, xs[point], ys[point], xs[end], ys[end]) <= slack;
    if (atEnd && (maySplit || ends.has(end))) merge(point, end);
    else if (maySplit) (splits.get(piece) ?? splits.set(piece, []).get(piece)!).push({ share, point });
  };
  // Enough for rounding, where no tolerance is asked for.
  const slack = Math.max(
    tolerance,
    1e-9 * straightDistance(metric, xs[0], ys[0], segments.index.maxX, segments.index.maxY),
  );

  for (const point of ends) {
    const near = segments.near(xs[point], ys[point], slack);
    if (near.length === degree[point]) continue;
    // A line does not join itself at its next bend, nor a piece that the point is on already.
    const own = near.map((piece) => pieces[piece]).filter(({ from, to }) => from === point || to === point);
    const beside = new Set(own.flatMap(({ from, to }) => [from, to]));
    for (const piece of near.sort((a, b) => a - b)) {
      const { from, to, line } = pieces[piece];
      if (beside.has(from) || beside.has(to) || (line === lineAt[point] && !ends.has(from) && !ends.has(to))) continue;
      const { share, distance } = segments.closestOn(piece, xs[point], ys[point]);
      // Two lines that meet above a third are a bridge, so only a dead end joins the middle of a line.
      if (distance <= slack && degree[point] > 0) attach(point, piece, share, degree[point] === 1);
    }
  }
  for (let first = 0; crossings && first < pieces.length; first++)
    for (const second of segments.around(first).sort((a, b) => a - b)) {
      const [{ from, to }, other] = [pieces[first], pieces[second]];
      const apart = ![other.from, other.to].some((point) => point === from || point === to);
      const shares = second > first && apart && segments.crossing(first, second);
      if (!shares) continue;
      xs.push(xs[from] + shares[0] * (xs[to] - xs[from]));
      ys.push(ys[from] + shares[0] * (ys[to] - ys[from]));
      attach(xs.length - 1, first, shares[0], true);
      attach(xs.length - 1, second, shares[1], true);
    }

  // Where three lines cross at one place, each pair has made a point of its own.
  for (const stops of splits.values())
    stops
      .sort((a, b) => a.share - b.share)
      .forEach(({ point }, i) => {
        const before = stops[i - 1]?.point ?? point;
        if (straightDistance(metric, xs[point], ys[point], xs[before], ys[before]) <= slack) merge(point, before);
      });
  linework.pieces = [];
  pieces.forEach(({ from, to, line }, piece) => {
    const reach = (point: number): void => {
      if (rootOf(point) !== rootOf(from)) linework.pieces.push({ from: rootOf(from), to: rootOf(point), line });
      from = point;
    };
    splits.get(piece)?.forEach(({ point }) => reach(point));
    reach(to);
  });
}
