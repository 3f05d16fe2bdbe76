// Joins lines that were drawn by hand, and so end near each other, on the middle of another, or only cross.
import { type Metric, straightDistance } from "../core/geo/crs/metric.js";
import { SegmentIndex } from "../core/geo/geometry/segment-index.js";
import type { Linework } from "./linework.js";

/** `usualTolerance` holds unless a line's options give one, and never between two lines from OpenStreetMap. */
export function join(linework: Linework, metric: Metric, usualTolerance: number): void {
  const { xs, ys, pieces, ends, streets } = linework;
  const crosses = (line: number): boolean => !!streets[line].options.crossings;
  const crossings = pieces.some(({ line }) => crosses(line));
  const isExact = (line: number): boolean =>
    streets[line].options.tolerance === undefined && streets[line].osmId !== undefined;
  if (!crossings && pieces.every(({ line }) => isExact(line))) return;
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
  const splits = new Map<number, { share: number; point: number }[]>();
  /** Makes a point part of a piece: as one of its ends, where it is near enough. */
  const attach = (point: number, piece: number, share: number, maySplit: boolean, slack: number): void => {
    const end = share < 0.5 ? pieces[piece].from : pieces[piece].to;
    const atEnd = straightDistance(metric, xs[point], ys[point], xs[end], ys[end]) <= slack;
    if (atEnd && (maySplit || ends.has(end))) linework.merge(point, end);
    else if (maySplit) (splits.get(piece) ?? splits.set(piece, []).get(piece)!).push({ share, point });
  };
  // Enough for rounding, where no tolerance is asked for.
  const least = 1e-9 * straightDistance(metric, xs[0], ys[0], segments.index.maxX, segments.index.maxY);
  const slackOf = (line: number): number => Math.max(streets[line].options.tolerance ?? usualTolerance, least);

  for (const point of ends) {
    const slack = slackOf(lineAt[point]);
    const near = segments.near(xs[point], ys[point], slack);
    if (near.length === degree[point]) continue;
    // A line does not join itself at its next bend, nor a piece that the point is on already.
    const own = near.map((piece) => pieces[piece]).filter(({ from, to }) => from === point || to === point);
    const beside = new Set(own.flatMap(({ from, to }) => [from, to]));
    for (const piece of near.sort((a, b) => a - b)) {
      const { from, to, line } = pieces[piece];
      if (beside.has(from) || beside.has(to) || (line === lineAt[point] && !ends.has(from) && !ends.has(to))) continue;
      if (isExact(line) && isExact(lineAt[point])) continue;
      const { share, distance } = segments.closestOn(piece, xs[point], ys[point]);
      // Two lines that meet above a third are a bridge, so only a dead end joins the middle of a line.
      const maySplit = degree[point] === 1 && streets[line].layer === streets[lineAt[point]].layer;
      if (distance <= slack && degree[point] > 0) attach(point, piece, share, maySplit, slack);
    }
  }
  for (let first = 0; crossings && first < pieces.length; first++)
    for (const second of segments.around(first).sort((a, b) => a - b)) {
      const [{ from, to, line }, other] = [pieces[first], pieces[second]];
      const apart = ![other.from, other.to].some((point) => point === from || point === to);
      const isLevel = streets[line].layer === streets[other.line].layer;
      const shares =
        second > first &&
        apart &&
        isLevel &&
        (crosses(line) || crosses(other.line)) &&
        segments.crossing(first, second);
      if (!shares) continue;
      xs.push(xs[from] + shares[0] * (xs[to] - xs[from]));
      ys.push(ys[from] + shares[0] * (ys[to] - ys[from]));
      attach(xs.length - 1, first, shares[0], true, slackOf(line));
      attach(xs.length - 1, second, shares[1], true, slackOf(other.line));
    }

  // Where three lines cross at one place, each pair has made a point of its own.
  for (const [piece, stops] of splits)
    stops
      .sort((a, b) => a.share - b.share)
      .forEach(({ point }, i) => {
        const before = stops[i - 1]?.point ?? point;
        if (straightDistance(metric, xs[point], ys[point], xs[before], ys[before]) <= slackOf(pieces[piece].line))
          linework.merge(point, before);
      });
  linework.applyMerges(splits);
}
