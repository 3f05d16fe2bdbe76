import { Coverage } from "../geo/coverage.js";
import type { Frame } from "../geo/frame.js";
import { HexFrame } from "../geo/hexagons.js";
import type { Cell } from "../geo/place.js";
import { nearestRepeat } from "../geo/ruler.js";
import type { Cells } from "./resample.js";
import { extentIn, pointMapper, rowMapper, windowOver } from "./warp.js";

// Resampling by area: each cell is dealt out to those that it overlaps.

/** The totals or the means so far. */
class Dealer {
  touched = false;
  /** What is being dealt: for a sum, the amount in each unit of area. */
  value = 0.5;
  private readonly weights: Float64Array | Float32Array | undefined;

  constructor(
    private readonly result: Float64Array,
    readonly sums: boolean,
    sourceSize: number,
  ) {
    // Where there are many cells and each gets few parts, single floats weigh them well enough in half the memory.
    const lean = result.length > 2 ** 22 && 16 * result.length > sourceSize;
    this.weights = sums ? undefined : new (lean ? Float32Array : Float64Array)(result.length);
  }

  deal(cell: Cell, area: number): void {
    const { result, weights, value } = this;
    this.touched = true;
    if (value !== value) return;
    const old = result[cell];
    if (weights === undefined) result[cell] = old === old ? old + value * area : value * area;
    else {
      const weight = weights[cell] + area;
      weights[cell] = weight;
      const step = value - old;
      result[cell] = step - step === 0 ? old + (step * area) / weight : old === old ? old + value : value;
    }
  }
}

/** Fills `result`, which starts as NaN, and says whether the two frames meet. */
export function share(source: Cells, target: Frame, method: "mean" | "sum", result: Float64Array): boolean {
  const dealer = new Dealer(result, method === "sum", source.frame.size);
  (!source.frame.square ? dealByCentres : target.square ? dealExactly : dealInParts)(source, target, dealer);
  return dealer.touched;
}

function dealExactly({ frame, values }: Cells, target: Frame, dealer: Dealer): void {
  const [west, south, east, north] = windowOver(frame, target);
  const corners = rowMapper(frame, target, west);
  const quads = new Quads(target, dealer);
  let [below, above] = [0, 1].map(() => new Float64Array(2 * (east - west + 1)));
  corners(south, below);
  for (let row = south; row < north; row++) {
    corners(row + 1, above);
    quads.dealRow(below, above, values.subarray(row * frame.width + west, row * frame.width + east));
    [below, above] = [above, below];
  }
}

/** Deals cells that are given by their corners in the target's columns and rows. */
class Quads {
  private readonly ring = new Float64Array(8);
  private readonly beyond = new Float64Array(16);
  private readonly coverage: Coverage;
  private readonly period: number;
  private readonly visit = (cell: Cell, area: number): void => this.dealer.deal(cell, area);

  constructor(
    private readonly target: Frame,
    private readonly dealer: Dealer,
  ) {
    this.coverage = new Coverage(target.width, target.height);
    this.period = target.projection?.inDegrees && !target.rotated ? 360 / target.layout.ux : Infinity;
  }

  dealRow(below: Float64Array, above: Float64Array, values: Float64Array): void {
    const { ring, dealer, period } = this;
    const { width, height } = this.target;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (value !== value && dealer.touched) continue;
      const u0 = (ring[0] = below[2 * i]);
      const v0 = (ring[1] = below[2 * i + 1]);
      const u1 = (ring[2] = nearestRepeat(below[2 * i + 2], u0, period));
      const v1 = (ring[3] = below[2 * i + 3]);
      const u2 = (ring[4] = nearestRepeat(above[2 * i + 2], u0, period));
      const v2 = (ring[5] = above[2 * i + 3]);
      const u3 = (ring[6] = nearestRepeat(above[2 * i], u0, period));
      const v3 = (ring[7] = above[2 * i + 1]);
      const signed = ((u2 - u0) * (v3 - v1) - (u3 - u1) * (v2 - v0)) / 2;
      const area = Math.abs(signed);
      if (!(area > 0)) continue;
      dealer.value = dealer.sums ? value / area : value;
      const west = least(u0, u1, u2, u3);
      const east = -least(-u0, -u1, -u2, -u3);
      const south = least(v0, v1, v2, v3);
      const north = -least(-v0, -v1, -v2, -v3);
      if (west >= 0 && south >= 0 && east < width && north < height) {
        const columns = (east | 0) - (west | 0) + 1;
        const rows = (north | 0) - (south | 0) + 1;
        if (columns * rows === 1) dealer.deal((south | 0) * width + (west | 0), area);
        else if (columns <= 3 && rows <= 3) this.dealSmall(west | 0, south | 0, columns, rows, signed);
        else this.coverage.each(ring, this.visit);
        continue;
      }
      if (north <= 0 || south >= height) continue;
      if (east > 0 && west < width) this.coverage.each(ring, this.visit);
      // A cell that hangs over the seam of the globe goes on from its other side.
      const over = east > period ? -period : west + period < width ? period : 0;
      if (over === 0) continue;
      for (let corner = 0; corner < 8; corner += 2) ring[corner] += over;
      this.coverage.each(ring, this.visit);
    }
  }

  /** From the area that lies north-east of each corner of the few cells that the ring touches. */
  private dealSmall(column: number, row: number, columns: number, rows: number, signed: number): void {
    const { ring, beyond, dealer } = this;
    for (let j = 0; j <= rows; j++)
      for (let i = 0; i <= columns; i++)
        beyond[4 * j + i] =
          i === columns || j === rows ? 0 : i + j === 0 ? signed : areaBeyond(ring, column + i, row + j);
    const dust = 1e-9 * Math.abs(signed);
    for (let j = 0; j < rows; j++)
      for (let i = 0, at = 4 * j; i < columns; i++, at++) {
        const area = Math.abs(beyond[at] - beyond[at + 1] - beyond[at + 4] + beyond[at + 5]);
        if (area > dust) dealer.deal((row + j) * this.target.width + column + i, area);
      }
  }
}

function least(a: number, b: number, c: number, d: number): number {
  const first = a < b ? a : b;
  const second = c < d ? c : d;
  return first < second ? first : second;
}

/** The signed area of a ring of four corners that is east of `u` and north of `v`, by Green's theorem. */
function areaBeyond(ring: Float64Array, u: number, v: number): number {
  let twice = 0;
  for (let i = 0, j = 6; i < 8; j = i, i += 2) {
    let u0 = ring[j] - u;
    let v0 = ring[j + 1] - v;
    let u1 = ring[i] - u;
    let v1 = ring[i + 1] - v;
    if ((v0 <= 0 && v1 <= 0) || (u0 <= 0 && u1 <= 0)) continue;
    if (v0 < 0) {
      u0 += ((u1 - u0) * v0) / (v0 - v1);
      v0 = 0;
    } else if (v1 < 0) {
      u1 += ((u0 - u1) * v1) / (v1 - v0);
      v1 = 0;
    }
    if (u0 >= 0 && u1 >= 0) twice += (u0 + u1) * (v1 - v0);
    else if (u0 > 0) twice += ((u0 * u0) / (u0 - u1)) * (v1 - v0);
    else if (u1 > 0) twice += ((u1 * u1) / (u1 - u0)) * (v1 - v0);
  }
  return twice / 2;
}

/** Onto hexagons or a network: in parts much smaller than the target's cells, each to the cell under its centre. */
function dealInParts({ frame, values }: Cells, target: Frame, dealer: Dealer): void {
  // A space that was laid over a raster has a ragged rim, which must not lose any of it.
  const whole = isLaidOver(target, frame);
  const [west, south, east, north] = whole ? [0, 0, frame.width, frame.height] : windowOver(frame, target);
  if (west === east || south === north) return;
  const cuts = Math.ceil(12 * Math.sqrt(target.size / ((east - west) * (north - south))));
  const centres = rowMapper(frame, target, west + 0.5 / cuts, 1 / cuts);
  const points = new Float64Array(2 * (east - west) * cuts);
  const { box } = target;
  const onRim = (x: number, y: number): Cell => {
    if (!(target instanceof HexFrame)) return -1;
    const [column, row] = target.nearest(x, y);
    return target.cellIn(
      Math.max(0, Math.min(target.width - 1, column)),
      Math.max(0, Math.min(target.height - 1, row)),
    );
  };
  for (let line = south * cuts; line < north * cuts; line++) {
    centres((line + 0.5) / cuts, points);
    for (let i = 0; 2 * i < points.length; i++) {
      const x = points[2 * i];
      const y = points[2 * i + 1];
      if (x !== x || !(whole || (x >= box[0] && x < box[2] && y >= box[1] && y < box[3]))) continue;
      let cell = target.cellAt(x, y);
      if (cell < 0 && whole) cell = onRim(x, y);
      dealer.value = values[Math.floor(line / cuts) * frame.width + west + Math.floor(i / cuts)];
      if (cell >= 0) dealer.deal(cell, 1 / cuts ** 2);
    }
  }
}

/** Whether the source reaches at most a cell beyond the target. */
function isLaidOver(target: Frame, source: Frame): boolean {
  const [west, south, east, north] = target.box;
  const [x, y] = [(west + east) / 2, (south + north) / 2];
  const [padX, padY] = target.metric.reach(x, y, Math.max(...target.sides(x, y)));
  const box = extentIn(source, target);
  return box[0] >= west - padX && box[1] >= south - padY && box[2] <= east + padX && box[3] <= north + padY;
}

/** From hexagons or a network: equally to the cells whose centres it holds, or else to the one under its own. */
function dealByCentres({ frame, values }: Cells, target: Frame, dealer: Dealer): void {
  const [back, forth] = [pointMapper(target, frame), pointMapper(frame, target)];
  const under = Int32Array.from({ length: target.size }, (_, cell) =>
    frame.cellAt(...back(...target.positionOf(cell))),
  );
  const takers = new Int32Array(frame.size);
  for (const own of under) if (own >= 0) takers[own]++;
  const deal = (own: Cell, cell: Cell): void => {
    if (own < 0 || cell < 0) return;
    dealer.value = values[own];
    dealer.deal(cell, 1 / (takers[own] || 1));
  };
  under.forEach(deal);
  takers.forEach((count, own) => count === 0 && deal(own, target.cellAt(...forth(...frame.positionOf(own)))));
}
