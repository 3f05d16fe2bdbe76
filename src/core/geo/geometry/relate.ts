// How two geometries lie to each other. Turf's predicates refuse many pairs of types, and compare every pair of segments.
import type { Geometry } from "geojson";
import { square } from "../../util/portable/math.js";
import { boxOf, eachSegmentOf, type GeometryParts, partsOf, type Path, pathsOf } from "./parts.js";
import { type Box, overlap } from "../place.js";
import { ShapeIndex } from "./shape-index.js";

// Where a point is, for a geometry: flags, so that a set of points is their union.
const OUTSIDE = 1;
/** On a polygon's ring, or at a line's end. */
const BORDER = 2;
const INSIDE = 4;

/** A geometry, ready to be compared with others. */
export class PreparedGeometry {
  readonly box: Box;
  private readonly parts: GeometryParts;
  private index: ShapeIndex | undefined = undefined;
  /** What is this near to a line is on it, which allows for rounding. */
  private readonly slack: number;

  constructor(private readonly geometry: Geometry | null) {
    this.parts = partsOf(geometry);
    const box = (this.box = boxOf(pathsOf(this.parts)));
    this.slack = 1e-12 * Math.max(Math.abs(box[0]), Math.abs(box[1]), Math.abs(box[2]), Math.abs(box[3]));
  }

  /** Made when first needed, which for a point or a line is seldom. */
  private get shapes(): ShapeIndex {
    return (this.index ??= new ShapeIndex([this.geometry]));
  }

  intersects(other: PreparedGeometry): boolean {
    const meets = BORDER | INSIDE;
    return (this.trace(other, meets) & meets || other.trace(this, meets) & meets) !== 0;
  }

  /** No point of this is outside the other. */
  isInside(other: PreparedGeometry): boolean {
    if (this.box[0] > this.box[2] || this.trace(other, OUTSIDE) & OUTSIDE) return false;
    if (this.parts.polygons.length === 0) return true;
    // The rings are inside, but may go round a hole, or be one.
    const holes = other.parts.polygons.flatMap((rings) => rings.slice(1));
    return (
      !(other.trace(this, INSIDE, holes) & INSIDE) &&
      this.interiorPoints().every(([x, y]) => other.locate(x, y) !== OUTSIDE)
    );
  }

  /** They meet in more than their borders, and neither is inside the other. */
  crosses(other: PreparedGeometry): boolean {
    return (this.enters(other) || other.enters(this)) && !this.isInside(other) && !other.isInside(this);
  }

  private enters(other: PreparedGeometry): boolean {
    if (this.interiorPoints().some(([x, y]) => other.locate(x, y) === INSIDE)) return true;
    // A ring that runs through a polygon has its own polygon's inside beside it; one that meets a line need not.
    const { points, lines } = this.parts;
    const paths = other.parts.polygons.length > 0 ? pathsOf(this.parts) : pathsOf({ points, lines, polygons: [] });
    return (this.trace(other, INSIDE, paths, true) & INSIDE) !== 0;
  }

  /** Where the paths' points are for the other. It stops looking once it has met one of `enough`. */
  private trace(
    other: PreparedGeometry,
    enough: number,
    paths: Path[] = pathsOf(this.parts),
    withoutEnds = false,
  ): number {
    let met = 0;
    eachSegmentOf(paths, (from, to) => {
      if (met & enough) return;
      const cuts = from === to ? [0] : other.cutsAlong(from, to);
      // Between the places where the other meets it, a segment is all on one side.
      for (let i = 0; i < 2 * cuts.length - 1; i++) {
        const share = (cuts[i >> 1] + cuts[(i + 1) >> 1]) / 2;
        const x = from[0] + (to[0] - from[0]) * share;
        const y = from[1] + (to[1] - from[1]) * share;
        if (!(withoutEnds && this.endsAt(x, y))) met |= other.locate(x, y);
      }
    });
    return met;
  }

  /** In order, the shares of a segment at which it ends or meets this. Where nothing comes near, its middle will do. */
  private cutsAlong(start: number[], end: number[]): number[] {
    const [x0, y0, dx, dy] = [start[0], start[1], end[0] - start[0], end[1] - start[1]];
    const slack = this.slack * Math.sqrt(dx * dx + dy * dy);
    let cuts: number[] | undefined;
    this.shapes.eachSegment(this.padded(x0, y0, end[0], end[1]), (from, to) => {
      const a = dx * (from[1] - y0) - dy * (from[0] - x0);
      const b = dx * (to[1] - y0) - dy * (to[0] - x0);
      if (Math.min(a, b) > slack || Math.max(a, b) < -slack) return;
      cuts ??= [0, 1];
      for (const share of [
        a * b < 0 ? a / (a - b) : NaN,
        Math.abs(a) <= slack ? 0 : NaN,
        Math.abs(b) <= slack ? 1 : NaN,
      ]) {
        const [x, y] = [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
        const cut = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy);
        if (cut > 0 && cut < 1) cuts.push(cut);
      }
    });
    return cuts?.sort((a, b) => a - b) ?? [0.5];
  }

  private locate(x: number, y: number): number {
    const around = this.padded(x, y, x, y);
    if (!overlap(around, this.box)) return OUTSIDE;
    let onRing = false;
    let onLine = false;
    this.shapes.eachSegment(around, (from, to, _, polygon) => {
      const [east, north, dx, dy] = [x - from[0], y - from[1], to[0] - from[0], to[1] - from[1]];
      const share = Math.min(1, Math.max(0, (east * dx + north * dy) / (dx * dx + dy * dy) || 0));
      if (square(dx * share - east) + square(dy * share - north) > square(this.slack)) return;
      if (polygon < 0) onLine = true;
      else onRing = true;
    });
    if (onRing) return BORDER;
    if (this.shapes.containing(x, y).length > 0) return INSIDE;
    return !onLine ? OUTSIDE : this.endsAt(x, y) ? BORDER : INSIDE;
  }

  /** Where two lines join, neither ends. */
  private endsAt(x: number, y: number): boolean {
    const isHere = (point: number[]): number => +(square(point[0] - x) + square(point[1] - y) <= square(this.slack));
    return this.parts.lines.reduce((ends, line) => ends + isHere(line[0]) + isHere(line.at(-1)!), 0) % 2 === 1;
  }

  /** A point well inside each polygon: on a level between two corners' levels, half-way from one ring to the next. */
  private interiorPoints(): number[][] {
    return this.parts.polygons.flatMap((rings) => {
      const levels = [...new Set(rings.flat().map((point) => point[1]))].sort((a, b) => a - b);
      const y = (levels[(levels.length >> 1) - 1] + levels[levels.length >> 1]) / 2;
      const xs: number[] = [];
      eachSegmentOf(
        rings,
        ([x0, y0], [x1, y1]) => y0 > y !== y1 > y && xs.push(x0 + ((x1 - x0) * (y - y0)) / (y1 - y0)),
      );
      xs.sort((a, b) => a - b);
      return xs.length > 1 ? [[(xs[0] + xs[1]) / 2, y]] : [];
    });
  }

  padded(x0: number, y0: number, x1: number, y1: number): Box {
    const { slack } = this;
    return [Math.min(x0, x1) - slack, Math.min(y0, y1) - slack, Math.max(x0, x1) + slack, Math.max(y0, y1) + slack];
  }
}
