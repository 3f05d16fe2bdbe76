// Shares out source cells, given by their corners in the target's columns and rows, by area.
import { hypot, square } from "../../../util/portable/math.js";
import { Coverage } from "../../../geo/geometry/coverage.js";
import type { SquareGeometry } from "../../../geo/cells/squares.js";
import type { Cell, Position } from "../../../geo/place.js";
import { nearestRepeat } from "../../../geo/geometry/segment-distance.js";
import type { AreaTotals } from "./area-totals.js";

/** A smaller share of a cell is the work of rounding. */
const SLIVER = 1e-9;
/** A torn cell is cut into this many parts each way. */
const CUTS = 8;

export class Quads {
  private readonly ring = new Float64Array(8);
  private readonly areas = new Float64Array(4);
  private readonly beyond = new Float64Array(16);
  private readonly coverage: Coverage;
  private readonly period: number;
  private readonly visit = (cell: Cell, area: number): void => this.totals.add(cell, area);

  constructor(
    private readonly target: SquareGeometry,
    private readonly totals: AreaTotals,
    /** Where a point of the row in hand lies, exactly. Given if the target's projection may tear a cell apart. */
    private readonly locate?: (u: number, v: number) => Position,
  ) {
    this.coverage = new Coverage(target.width, target.height);
    this.period = target.projection?.inDegrees && !target.rotated ? 360 / target.layout.ux : Infinity;
  }

  /**
   * Between most CRSs a cell stays nearly upright, and lies in one cell or is cut from side to side, once each way. Its
   * parts then have areas in closed form.
   */
  addRow(below: Float64Array, above: Float64Array, values: Float64Array): void {
    const { totals, areas } = this;
    const { width, height } = this.target;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (value !== value && totals.touched) continue;
      // Counter-clockwise from the lower left, and measured from the upper right of the cell that that lies in.
      const column = Math.floor(below[2 * i]);
      const row = Math.floor(below[2 * i + 1]);
      const u0 = below[2 * i] - column - 1;
      const v0 = below[2 * i + 1] - row - 1;
      const u1 = below[2 * i + 2] - column - 1;
      const v1 = below[2 * i + 3] - row - 1;
      const u2 = above[2 * i + 2] - column - 1;
      const v2 = above[2 * i + 3] - row - 1;
      const u3 = above[2 * i] - column - 1;
      const v3 = above[2 * i + 1] - row - 1;
      const area = ((u2 - u0) * (v3 - v1) - (u3 - u1) * (v2 - v0)) / 2;
      const upright =
        area > 0 && u1 > u0 && v3 > v0 && u3 >= -1 && u3 <= 0 && v1 >= -1 && v1 <= 0 && u2 > u3 && v2 > v1;
      const plain = upright && u1 * u2 >= 0 && v2 * v3 >= 0 && u1 <= 1 && u2 <= 1 && v2 <= 1 && v3 <= 1;
      if (!(plain && column >= 0 && row >= 0 && column + 1 < width && row + 1 < height)) {
        this.addAny(below, above, values, i);
        continue;
      }
      const cutsU = u1 + u2 > 0;
      const cutsV = v2 + v3 > 0;
      const onTop = cutsU ? v3 + ((v2 - v3) * u3) / (u3 - u2) : 0;
      const onRight = cutsV ? u1 + ((u2 - u1) * v1) / (v1 - v2) : 0;
      const east = cutsU ? (u1 * (v2 - v0 - ((v1 - v0) * u0) / (u0 - u1)) + u2 * (onTop - v1)) / 2 : 0;
      const north = cutsV ? (v2 * (onRight - u3) + v3 * (u2 - u0 - ((u3 - u0) * v0) / (v0 - v3))) / 2 : 0;
      const both = cutsU && cutsV ? (onRight * v2 + u2 * onTop) / 2 : 0;
      areas[0] = area - east - north + both;
      areas[1] = east - both;
      areas[2] = north - both;
      areas[3] = both;
      totals.value = totals.sums ? value / area : value;
      const first = (row * width + column) | 0;
      for (let part = 0; part < 4; part++)
        if (areas[part] > SLIVER * area) totals.add(first + (part & 1) + (part >> 1) * width, areas[part]);
    }
  }

  private addAny(below: Float64Array, above: Float64Array, values: Float64Array, i: number): void {
    const { ring, totals, period } = this;
    const { width, height } = this.target;
    let west = Infinity;
    let south = Infinity;
    let east = -Infinity;
    let north = -Infinity;
    for (let corner = 0; corner < 4; corner++) {
      const points = corner < 2 ? below : above;
      const at = corner % 3 === 0 ? 2 * i : 2 * i + 2;
      const u = (ring[2 * corner] = nearestRepeat(points[at], below[2 * i], period));
      const v = (ring[2 * corner + 1] = points[at + 1]);
      if (u < west) west = u;
      if (u > east) east = u;
      if (v < south) south = v;
      if (v > north) north = v;
    }
    const signed = areaOf(ring);
    if (signed === 0 || north <= 0 || south >= height) return;
    // A corner that the projection cannot place, as Mercator cannot a pole, makes the area NaN.
    const isWide = east - west > 3 || north - south > 3 || signed !== signed;
    if (this.locate && isWide && east > 0 && west < width && this.isTorn(i + 0.5, 0.5))
      return this.addTorn(values[i], i);
    if (signed !== signed) return;
    totals.value = totals.sums ? values[i] / Math.abs(signed) : values[i];
    if (west >= 0 && south >= 0 && east < width && north < height) {
      const columns = (east | 0) - (west | 0) + 1;
      const rows = (north | 0) - (south | 0) + 1;
      this.beyond[0] = signed;
      return columns <= 3 && rows <= 3
        ? this.addSmall(west | 0, south | 0, columns, rows)
        : this.coverage.each(ring, this.visit);
    }
    if (east > 0 && west < width) this.coverage.each(ring, this.visit);
    // A cell that hangs over the seam of the globe goes on from its other side.
    const over = east > period ? -period : west + period < width ? period : 0;
    if (over === 0) return;
    for (let corner = 0; corner < 8; corner += 2) ring[corner] += over;
    this.coverage.each(ring, this.visit);
  }

  /** A cell on the edge of a projection's world has corners on both sides of the map, and its middle is not between them. */
  private isTorn(u: number, v: number): boolean {
    const { ring } = this;
    const middle = this.locate!(u, v);
    const off = [0, 1].map(
      (axis) => middle[axis] - (ring[axis] + ring[2 + axis] + ring[4 + axis] + ring[6 + axis]) / 4,
    );
    return !(5 * hypot(...off) < hypot(ring[4] - ring[0], ring[5] - ring[1], ring[6] - ring[2], ring[7] - ring[3]));
  }

  /** In small parts, of which the few that are torn too go whole to where their middles are. */
  private addTorn(value: number, i: number): void {
    const { ring, totals, target } = this;
    for (let part = 0; part < square(CUTS); part++) {
      const [u, v] = [i + ((part % CUTS) + 0.5) / CUTS, (Math.floor(part / CUTS) + 0.5) / CUTS];
      // Just short of its corners, which may be on the very edge.
      const half = 0.49999 / CUTS;
      for (let corner = 0; corner < 4; corner++)
        ring.set(this.locate!(corner % 3 === 0 ? u - half : u + half, corner < 2 ? v - half : v + half), 2 * corner);
      const area = this.isTorn(u, v) ? 0 : Math.abs(areaOf(ring));
      totals.value = totals.sums ? value / square(CUTS) / (area || SLIVER) : value;
      const [column, row] = this.locate!(u, v).map(Math.floor);
      if (area > 0) this.coverage.each(ring, this.visit);
      else if (column >= 0 && column < target.width && row >= 0 && row < target.height)
        totals.add(row * target.width + column, SLIVER);
    }
  }

  /** From the area that lies north-east of each corner of the few cells that the ring touches. The first is given. */
  private addSmall(column: number, row: number, columns: number, rows: number): void {
    const { ring, beyond, totals } = this;
    const signed = beyond[0];
    for (let j = 0; j <= rows; j++)
      for (let i = 0; i <= columns; i++)
        beyond[4 * j + i] =
          i === columns || j === rows ? 0 : i + j === 0 ? signed : areaBeyond(ring, column + i, row + j);
    const sliver = SLIVER * Math.abs(signed);
    for (let j = 0; j < rows; j++)
      for (let i = 0, at = 4 * j; i < columns; i++, at++) {
        const area = Math.abs(beyond[at] - beyond[at + 1] - beyond[at + 4] + beyond[at + 5]);
        if (area > sliver) totals.add((row + j) * this.target.width + column + i, area);
      }
  }
}

function areaOf(ring: Float64Array): number {
  return ((ring[4] - ring[0]) * (ring[7] - ring[3]) - (ring[6] - ring[2]) * (ring[5] - ring[1])) / 2;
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
