import FlatQueue from "flatqueue";
import { grown } from "../base/arrays.js";
import type { Frame } from "../geo/frame.js";
import { straightDistance } from "../geo/metric.js";
import { eachSegmentOf, type Parts, pathsOf } from "../geo/parts.js";
import type { Cell } from "../geo/place.js";
import { cutsOf, eachCut, Ruler } from "../geo/ruler.js";
import { NodeFrame } from "../space/nodes.js";
import { burn } from "./burn.js";

/** Up to this many metres, the ground is flat enough to tell by directions which of two things is nearer. */
const FLAT = 300_000;
/** A block of at most this many cells is not split again. */
const FEW_CELLS = 16;

/** From each cell's centre to the nearest feature: 0 inside a polygon. */
export function distanceToFeatures(frame: Frame, values: Float64Array, features: Parts[]): Float64Array {
  const result = unknown(values);
  const ends: number[] = [];
  for (const parts of features) {
    burn(frame, { ...parts, points: [], lines: [] }, (cell) => result[cell] > 0 && (result[cell] = 0));
    eachSegmentOf(pathsOf(parts), (from, to) =>
      eachCut(from, to, cutsOf(from, to, frame.metric), (x0, y0, x1, y1) => ends.push(x0, y0, x1, y1)),
    );
  }
  return new Field(frame, new Float64Array(ends), result).measure();
}

/** From each cell's centre to the nearest centre of a cell that passes. */
export function distanceToCells(frame: Frame, values: Float64Array, passes: (cell: Cell) => unknown): Float64Array {
  const result = unknown(values);
  for (let cell = 0; cell < result.length; cell++) if (result[cell] > 0 && passes(cell)) result[cell] = 0;
  if (frame instanceof NodeFrame && frame.web.kind === "abstract") return alongEdges(frame, result);
  // A cell amid others that pass is the nearest to none.
  const isAmid = (column: number, row: number): boolean => {
    for (let i = 0; i < 9; i++)
      if (result[frame.cellIn(column + (i % 3) - 1, row + ((i / 3) | 0) - 1)] !== 0) return false;
    return true;
  };
  const ends: number[] = [];
  for (let cell = 0; cell < result.length; cell++)
    if (result[cell] === 0 && !(frame.square && isAmid(cell % frame.width, Math.floor(cell / frame.width))))
      ends.push(frame.centreX(cell), frame.centreY(cell), frame.centreX(cell), frame.centreY(cell));
  return new Field(frame, new Float64Array(ends), result).measure();
}

/** On a network with no geography, the nodes' positions serve only to draw it. */
function alongEdges(frame: NodeFrame, result: Float64Array): Float64Array {
  const inbound = Array.from(result, (): Cell[] => []);
  for (let cell = 0; cell < frame.size; cell++) for (const next of frame.neighbours(cell)) inbound[next].push(cell);
  const lengths = result.map((length) => (length === 0 ? 0 : Infinity));
  const queue = new FlatQueue<Cell>();
  lengths.forEach((length, cell) => length === 0 && queue.push(cell, 0));
  while (queue.length > 0) {
    const [queued, cell] = [queue.peekValue()!, queue.pop()!];
    if (queued > lengths[cell]) continue;
    for (const before of inbound[cell]) {
      const length = queued + frame.lengthBetween(before, cell, Infinity);
      if (length < lengths[before]) queue.push(before, (lengths[before] = length));
    }
  }
  return lengths.map((length, cell) => (result[cell] === result[cell] ? length : NaN));
}

function unknown(values: Float64Array): Float64Array {
  const result = new Float64Array(values.length);
  for (let cell = 0; cell < result.length; cell++) result[cell] = values[cell] === values[cell] ? Infinity : NaN;
  return result;
}

/**
 * Halves the cells again and again, and hands each half only the segments that can be the nearest to one of its cells. A
 * distance transform would be quicker, but knows neither ground metres nor where in a cell a line runs.
 */
class Field {
  private readonly ruler: Ruler;
  /** The candidates of each block on the way down, one list after another. */
  private stack: Int32Array;
  /** A distance and a direction for each candidate of the block in hand. */
  private readonly sights: Float64Array;
  private readonly flat: number;

  constructor(
    private readonly frame: Frame,
    private readonly ends: Float64Array,
    private readonly result: Float64Array,
  ) {
    this.ruler = new Ruler(frame.metric);
    this.stack = new Int32Array(ends.length / 4).map((_, segment) => segment);
    this.sights = new Float64Array(3 * this.stack.length);
    // Half-way round a wrapped space, the direction to a thing turns about.
    const { box, metric, projection } = frame;
    const [x, y] = [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
    const { alongX, alongY } = this.ruler.standAt(x, y);
    const nearPole = projection?.inDegrees && Math.max(-box[1], box[3]) > 75;
    this.flat = Math.min(
      !projection ? Infinity : nearPole ? 0 : FLAT,
      (alongX * metric.periodX) / 4,
      (alongY * metric.periodY) / 4,
    );
  }

  measure(): Float64Array {
    const { frame, stack } = this;
    if (stack.length === 0) return this.result;
    if (frame.square) this.block(0, 0, frame.width, frame.height, 0, stack.length);
    else
      this.cluster(
        new Int32Array(frame.size).map((_, cell) => cell),
        0,
        stack.length,
      );
    return this.result;
  }

  private block(west: number, south: number, east: number, north: number, start: number, end: number): void {
    const { frame } = this;
    const [u, v] = [(west + east) / 2, (south + north) / 2];
    const [x, y] = [frame.x(u, v), frame.y(u, v)];
    let radius = 0;
    // On a wrapped space or a globe, the corners of a large block may be near its middle the other way round.
    if ((frame.wrapsX && 2 * (east - west) > frame.width) || (frame.wrap && 2 * (north - south) > frame.height))
      radius = Infinity;
    for (let corner = 0; corner < 4; corner++) {
      const [i, j] = [corner & 1 ? east - 0.5 : west + 0.5, corner & 2 ? north - 0.5 : south + 0.5];
      radius = Math.max(radius, this.between(x, y, frame.x(i, j), frame.y(i, j)));
    }
    const next = this.narrow(x, y, radius, start, end);
    if ((east - west) * (north - south) <= FEW_CELLS || next - end === 1) {
      for (let row = south; row < north; row++)
        for (let column = west; column < east; column++) this.settle(row * frame.width + column, end, next);
    } else if (east - west > north - south) {
      this.block(west, south, Math.floor(u), north, end, next);
      this.block(Math.floor(u), south, east, north, end, next);
    } else {
      this.block(west, south, east, Math.floor(v), end, next);
      this.block(west, Math.floor(v), east, north, end, next);
    }
  }

  /** The same for cells that are not in rows and columns. */
  private cluster(cells: Int32Array, start: number, end: number, byX = true): void {
    const { frame } = this;
    if (cells.length <= FEW_CELLS) return cells.forEach((cell) => this.settle(cell, start, end));
    cells.sort((a, b) => (byX ? frame.centreX(a) - frame.centreX(b) : frame.centreY(a) - frame.centreY(b)));
    const half = cells.length >> 1;
    const [x, y] = [frame.centreX(cells[half]), frame.centreY(cells[half])];
    const radius = cells.reduce(
      (most, cell) => Math.max(most, this.between(x, y, frame.centreX(cell), frame.centreY(cell))),
      0,
    );
    const next = this.narrow(x, y, radius, start, end);
    this.cluster(cells.subarray(0, half), end, next, !byX);
    this.cluster(cells.subarray(half), end, next, !byX);
  }

  /** Copies to the top of the stack the candidates that may be the nearest within `radius`, and returns the new top. */
  private narrow(x: number, y: number, radius: number, start: number, end: number): number {
    if (this.stack.length < 2 * end - start) this.stack = grown(this.stack, 2 * (2 * end - start));
    const { stack, sights, ruler } = this;
    const { metric } = ruler.standAt(x, y);
    let best = 0;
    for (let i = start, at = 0; i < end; i++, at += 3) {
      const distance = (sights[at] = this.toSegment(stack[i]));
      sights[at + 1] = metric.dx / distance;
      sights[at + 2] = metric.dy / distance;
      if (distance < sights[best]) best = at;
    }
    // A step of `radius` gains at most twice that on the best, and much less for what lies in much the same direction.
    const least = sights[best];
    const bend = least + 3 * radius < this.flat ? radius / (2 * least) + 0.02 : Infinity;
    let next = end;
    for (let i = start, at = 0; i < end; i++, at += 3) {
      const east = sights[at + 1] - sights[best + 1];
      const north = sights[at + 2] - sights[best + 2];
      const gain = bend + Math.sqrt(east * east + north * north);
      if (sights[at] - least <= 1.05 * radius * (gain < 2 ? gain : 2)) stack[next++] = stack[i];
    }
    return next;
  }

  private settle(cell: Cell, start: number, end: number): void {
    const { frame, result, stack } = this;
    let least = result[cell];
    if (!(least > 0)) return;
    this.ruler.standAt(frame.centreX(cell), frame.centreY(cell));
    for (let i = start; i < end; i++) {
      const distance = this.toSegment(stack[i]);
      if (distance < least) least = distance;
    }
    result[cell] = least;
  }

  private toSegment(segment: number): number {
    const { ends } = this;
    return this.ruler.to(ends[4 * segment], ends[4 * segment + 1], ends[4 * segment + 2], ends[4 * segment + 3]);
  }

  private between(x0: number, y0: number, x1: number, y1: number): number {
    return straightDistance(this.frame.metric, x0, y0, x1, y1);
  }
}
