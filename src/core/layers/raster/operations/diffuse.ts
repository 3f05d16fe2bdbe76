// Diffusion, among square cells and along links.
import type { CellGeometry } from "../../../geo/cells/cell-geometry.js";
import type { SquareGeometry } from "../../../geo/cells/squares.js";
import type { Cell } from "../../../geo/place.js";
import type { Topology } from "../../../space/topology.js";
import type { StudyArea } from "../study-area.js";

/** Each square cell offers a `share` of its value to each of its eight neighbours, and keeps those with nowhere to go. */
export class Diffusion {
  /** Nothing passes between two walls that touch at a corner. */
  private readonly sealed: boolean;

  constructor(
    private readonly cells: SquareGeometry,
    private readonly from: Float64Array,
    private readonly to: Float64Array,
    private readonly share: number,
    /** Cells outside it neither give nor take. */
    private readonly area: StudyArea | undefined,
    topology: Topology | undefined,
  ) {
    this.sealed = topology?.cutsCorners === false;
  }

  over(start: Cell, end: Cell): void {
    for (let cell = start; cell < end;) {
      const next = Math.min(end, this.endOfInside(cell, end));
      if (next > cell) this.inside(cell, (cell = next));
      else this.onRim(cell++);
    }
  }

  /** Where the run of cells from this one ends that have all eight neighbours. */
  private endOfInside(cell: Cell, end: Cell): Cell {
    const { width, size } = this.cells;
    const inner = this.area?.inner;
    if (!inner)
      return cell < width || cell >= size - width || cell % width === 0 ? cell : cell - (cell % width) + width - 1;
    while (cell < end && inner[cell] === 1) cell++;
    return cell;
  }

  private inside(start: Cell, end: Cell): void {
    const { from, to, share, sealed } = this;
    const { width } = this.cells;
    // Sums of three cells in a column, each of which serves three cells in turn.
    let west = from[start - 1 - width] + from[start - 1] + from[start - 1 + width];
    let middle = from[start - width] + from[start] + from[start + width];
    for (let cell = start; cell < end; cell++) {
      const east = from[cell + 1 - width] + from[cell + 1] + from[cell + 1 + width];
      const own = from[cell];
      let gain = west + middle + east - 9 * own;
      if (gain !== gain && own === own) {
        checkFinite(own);
        gain = 0;
        for (let up = -width; up <= width; up += width)
          for (let i = -1; i <= 1; i++)
            if (!(sealed && Number.isNaN(from[cell + i]) && Number.isNaN(from[cell + up])))
              gain += from[cell + up + i] - own || 0;
      }
      to[cell] = own + share * gain;
      west = middle;
      middle = east;
    }
  }

  private onRim(cell: Cell): void {
    const { cells, from } = this;
    const own = (this.to[cell] = from[cell]);
    if (this.area?.mask[cell] === 0) return;
    checkFinite(own);
    const row = (cell / cells.width) | 0;
    const column = cell - row * cells.width;
    let gain = 0;
    for (let j = -1; j <= 1; j++)
      for (let i = -1; i <= 1; i++) {
        const other = cells.cellIn(column + i, row + j);
        if (this.isWall(other)) continue;
        const isCorner = this.sealed && i !== 0 && j !== 0;
        if (isCorner && this.isWall(cells.cellIn(column + i, row)) && this.isWall(cells.cellIn(column, row + j)))
          continue;
        gain += from[other] - own || 0;
      }
    this.to[cell] = own + this.share * gain;
  }

  private isWall(cell: Cell): boolean {
    return cell < 0 || this.area?.mask[cell] === 0 || Number.isNaN(this.from[cell]);
  }
}

/** Infinity less a share of itself is NaN, which would pass for no-data. */
function checkFinite(value: number): void {
  if (Math.abs(value) === Infinity)
    throw new Error(
      `diffuse() cannot share out a cell that holds ${value}. Give it a finite value, or NaN for no-data.`,
    );
}

/** A link carries the share of its busier end, so that an even field stays even. */
export function diffuseAlongLinks(
  cells: CellGeometry,
  from: Float64Array,
  to: Float64Array,
  rate: number,
  area: StudyArea | undefined,
): void {
  // Asked for each time, since a network's links may change.
  const links = Array.from({ length: cells.size }, (_, cell) => cells.neighbours(cell));
  to.set(from);
  for (let cell = 0; cell < from.length; cell++)
    for (const other of links[cell]) {
      if (Number.isNaN(from[cell] + from[other]) || (area && !(area.mask[cell] & area.mask[other]))) continue;
      checkFinite(from[cell]);
      const flow = (rate * from[cell]) / Math.max(links[cell].length, links[other].length);
      to[cell] -= flow;
      to[other] += flow;
    }
}
