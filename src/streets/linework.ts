// Numbers the points of streets, so that those which they share are one, and cuts them into straight pieces.
import { LargeMap } from "../core/util/maps.js";
import type { Street } from "./street.js";
import type { Properties } from "./tags.js";

export interface Piece {
  readonly from: number;
  readonly to: number;
  readonly line: number;
}

export class Linework {
  readonly xs: number[] = [];
  readonly ys: number[] = [];
  pieces: Piece[] = [];
  /** The points at which a line ends. */
  readonly ends = new Set<number>();
  /** By point, such as a signal's tags. */
  readonly marks = new Map<number, Properties>();
  // By point: its node's id or NaN, its first line, whether a line runs through it, and another at its place or -1.
  readonly ids: number[] = [];
  private readonly lines: number[] = [];
  private readonly isPassed: boolean[] = [];
  private readonly others: number[] = [];
  // Most points are the only one with their x, and need no map of their own.
  private readonly firstAt = new LargeMap<number, number>();
  private readonly moreAt = new Map<number, Map<number, number>>();
  private readonly alias = new Map<number, number>();

  /** `place` gives where a point lies, or undefined if it may not be used. */
  constructor(
    readonly streets: readonly Street[],
    place: (point: readonly number[]) => readonly number[] | undefined,
  ) {
    streets.forEach(({ paths, nodes }, line) => {
      let index = 0;
      for (const path of paths)
        for (let i = 0, from = -1; i < path.length; i++, index++) {
          const point = place(path[i]);
          const { 0: x, 1: y } = point ?? path[i];
          const to = point ? this.numberOf(x, y, nodes?.ids[index] ?? NaN, line) : -1;
          if (to >= 0) {
            if (i === 0 || i === path.length - 1) this.ends.add(to);
            else this.isPassed[to] = true;
            if (nodes?.tags?.[index]) this.marks.set(to, nodes.tags[index]);
            // Two nodes of one way at one place would make an edge of no length.
            if (from >= 0 && this.xs[from] === x && this.ys[from] === y) this.merge(from, to);
            else if (from >= 0) this.pieces.push({ from, to, line });
          }
          from = to;
        }
    });
    this.others.forEach((other, point) => {
      for (; other >= 0; other = this.others[other]) if (this.meet(point, other)) this.merge(point, other);
    });
    if (this.alias.size > 0) this.applyMerges();
  }

  /** The first point at a place, or -1. */
  private firstPointAt(x: number, y: number): number {
    const first = this.firstAt.get(x);
    return (first === undefined || this.ys[first] === y ? first : this.moreAt.get(first)?.get(y)) ?? -1;
  }

  pointsAt(x: number, y: number): number[] {
    const points = [];
    for (let point = this.firstPointAt(x, y); point >= 0; point = this.others[point]) points.push(point);
    return points;
  }

  /** A place has a point for each node there or, where lines have no nodes, for each layer. */
  private numberOf(x: number, y: number, id: number, line: number): number {
    const { xs, ids, streets } = this;
    let last = -1;
    for (let point = this.firstPointAt(x, y); point >= 0; point = this.others[(last = point)])
      if (Object.is(ids[point], id) && (id === id || streets[this.lines[point]].layer === streets[line].layer))
        return point;
    const first = this.firstAt.get(x);
    if (last >= 0) this.others[last] = xs.length;
    else if (first === undefined) this.firstAt.set(x, xs.length);
    else this.moreAt.set(first, (this.moreAt.get(first) ?? new Map()).set(y, xs.length));
    ids.push(id);
    this.lines.push(line);
    this.isPassed.push(false);
    this.others.push(-1);
    this.ys.push(y);
    return xs.push(x) - 1;
  }

  /** Whether two points at one place are one junction. */
  private meet(a: number, b: number): boolean {
    const { ids, ends, isPassed } = this;
    if (!Number.isNaN(ids[a] + ids[b])) return false;
    const [one, other] = [this.streets[this.lines[a]], this.streets[this.lines[b]]];
    if (one.layer === other.layer || (ends.has(a) && ends.has(b))) return true;
    // A way that was converted from OpenStreetMap ends on a point of another only where they shared a node.
    return one.osmId !== undefined && other.osmId !== undefined && !(isPassed[a] && isPassed[b]);
  }

  rootOf(point: number): number {
    while (this.alias.has(point)) point = this.alias.get(point)!;
    return point;
  }

  merge(a: number, b: number): void {
    const [one, other] = [this.rootOf(a), this.rootOf(b)];
    if (one !== other) this.alias.set(Math.max(one, other), Math.min(one, other));
  }

  /** Gives each piece the points that its own have become. `stops` has the points to cut a piece at, in order. */
  applyMerges(stops?: Map<number, { point: number }[]>): void {
    const pieces: Piece[] = [];
    this.pieces.forEach(({ from, to, line }, piece) => {
      const reach = (point: number): void => {
        const [start, end] = [this.rootOf(from), this.rootOf(point)];
        if (start !== end) pieces.push({ from: start, to: end, line });
        from = point;
      };
      stops?.get(piece)?.forEach(({ point }) => reach(point));
      reach(to);
    });
    this.pieces = pieces;
    for (const point of this.alias.keys()) {
      const [root, mark] = [this.rootOf(point), this.marks.get(point)];
      if (this.ends.delete(point)) this.ends.add(root);
      if (mark) this.marks.set(root, { ...mark, ...this.marks.get(root) });
      this.marks.delete(point);
    }
  }

  /** Nothing leads through these points any more: each becomes a dead end for each of its neighbours. */
  cutAt(points: Set<number>): void {
    const made = new Map<string, number>();
    const endOf = (point: number, neighbour: number): number => {
      if (!points.has(point)) return point;
      const key = `${point} ${neighbour}`;
      if (!made.has(key)) {
        made.set(key, this.xs.length);
        this.marks.set(this.xs.length, this.marks.get(point)!);
        this.xs.push(this.xs[point]);
        this.ys.push(this.ys[point]);
      }
      return made.get(key)!;
    };
    if (points.size > 0)
      this.pieces = this.pieces.map(({ from, to, line }) => ({ from: endOf(from, to), to: endOf(to, from), line }));
  }
}
