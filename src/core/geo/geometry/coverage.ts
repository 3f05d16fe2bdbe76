// Finds how much of each cell a polygon covers, exactly, by summing the areas beside its edges along each row.
import type { Cell } from "../place.js";

/** u0, v0, u1, v1, … in columns and rows, either way round. */
type Outline = ArrayLike<number>;

export class Coverage {
  private changes: Float64Array = new Float64Array(64);
  private columns = 0;
  private rows = 0;

  constructor(
    private readonly width: number,
    private readonly height: number,
  ) {}

  /** Areas are in cells. */
  each(ring: Outline, visit: (cell: Cell, area: number) => void, holes?: readonly Outline[]): void {
    let west = Infinity;
    let south = Infinity;
    let east = -Infinity;
    let north = -Infinity;
    for (let i = 0; i < ring.length; i += 2) {
      west = Math.min(west, ring[i]);
      east = Math.max(east, ring[i]);
      south = Math.min(south, ring[i + 1]);
      north = Math.max(north, ring[i + 1]);
    }
    const firstColumn = Math.max(0, Math.floor(west));
    const firstRow = Math.max(0, Math.floor(south));
    const columns = (this.columns = Math.min(this.width, Math.ceil(east)) - firstColumn);
    const rows = (this.rows = Math.min(this.height, Math.ceil(north)) - firstRow);
    if (!(columns > 0 && rows > 0)) return;

    const length = (columns + 1) * rows;
    if (this.changes.length < length) this.changes = new Float64Array(2 * length);
    const { changes } = this;
    for (let i = 0; i < length; i++) changes[i] = 0;
    this.addRing(ring, firstColumn, firstRow, false);
    const turn = holes?.length ? turnOf(ring) : 0;
    if (holes) for (const hole of holes) this.addRing(hole, firstColumn, firstRow, turnOf(hole) === turn);

    const sliver = 1e-9 * Math.min(1, (east - west) * (north - south));
    for (let row = 0; row < rows; row++)
      for (let column = 0, area = 0; column < columns; column++) {
        area += changes[row * (columns + 1) + column];
        if (Math.abs(area) > sliver) visit((firstRow + row) * this.width + firstColumn + column, Math.abs(area));
      }
  }

  private addRing(ring: Outline, column: number, row: number, backwards: boolean): void {
    for (let i = 0, j = ring.length - 2; i < ring.length; j = i, i += 2) {
      const from = backwards ? i : j;
      const to = backwards ? j : i;
      this.addEdge(ring[from] - column, ring[from + 1] - row, ring[to] - column, ring[to + 1] - row);
    }
  }

  private addEdge(u0: number, v0: number, u1: number, v1: number): void {
    if (v0 === v1) return;
    const slope = (u1 - u0) / (v1 - v0);
    const low = Math.min(v0, v1);
    const high = Math.max(v0, v1);
    for (let row = Math.max(0, Math.floor(low)); row < high && row < this.rows; row++) {
      const bottom = Math.max(low, row);
      const top = Math.min(high, row + 1);
      const a = u0 + (bottom - v0) * slope;
      const b = u0 + (top - v0) * slope;
      this.addInRow(row * (this.columns + 1), Math.min(a, b), Math.max(a, b), v0 < v1 ? top - bottom : bottom - top);
    }
  }

  /** A piece of edge covers what lies east of it, to the height of its `rise`. */
  private addInRow(start: number, west: number, east: number, rise: number): void {
    const { changes, columns } = this;
    for (let from = west; from < columns;) {
      const column = Math.max(-1, Math.floor(from));
      const until = Math.min(east, column + 1);
      const part = east > west ? (rise * (until - from)) / (east - west) : rise;
      const before = column < 0 ? 0 : part * (column + 1 - (from + until) / 2);
      if (column >= 0) changes[start + column] += before;
      changes[start + column + 1] += part - before;
      if (until === east) return;
      from = until;
    }
  }
}

/** 1 for a ring that runs counter-clockwise, and -1 for one that runs clockwise. */
function turnOf(ring: Outline): number {
  let twice = 0;
  for (let i = 0, j = ring.length - 2; i < ring.length; j = i, i += 2)
    twice += (ring[i] + ring[j] - 2 * ring[0]) * (ring[i + 1] - ring[j + 1]);
  return Math.sign(twice);
}
