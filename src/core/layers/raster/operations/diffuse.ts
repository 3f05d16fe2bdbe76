import type { CellGeometry } from "../../../geo/cells/cell-geometry.js";
import type { SquareGeometry } from "../../../geo/cells/squares.js";
import type { Cell } from "../../../geo/place.js";
import type { StudyArea } from "../study-area.js";

/**
 * Each cell offers `rate` of its value equally to its eight neighbours, and keeps the shares that have nowhere to go.
 * Where corners are `sealed`, nothing passes between two walls that touch at one.
 */
export function diffuse(
  cellGeometry: SquareGeometry,
  from: Float64Array,
  to: Float64Array,
  start: Cell,
  end: Cell,
  rate: number,
  area: StudyArea | undefined,
  sealed: boolean,
): void {
  const { width, height } = cellGeometry;
  const share = rate / 8;
  if (area) return diffuseWithin(cellGeometry, from, to, start, end, share, area, sealed);
  for (let cell = start; cell < end;) {
    const row = (cell / width) | 0;
    const column = cell - row * width;
    if (row > 0 && row < height - 1 && column > 0 && column < width - 1)
      diffuseInside(from, to, cell, (cell = Math.min(end, (row + 1) * width - 1)), width, share, sealed);
    else to[cell++] = onRim(cellGeometry, from, column, row, share, sealed);
  }
}

/** Cells outside the area neither give nor take. */
function diffuseWithin(
  cellGeometry: SquareGeometry,
  from: Float64Array,
  to: Float64Array,
  start: Cell,
  end: Cell,
  share: number,
  { mask, inner }: StudyArea,
  sealed: boolean,
): void {
  const { width } = cellGeometry;
  for (let cell = start; cell < end;) {
    const first = cell++;
    if (inner[first] === 1) {
      while (cell < end && inner[cell] === 1) cell++;
      diffuseInside(from, to, first, cell, width, share, sealed);
    } else if (mask[first] === 1)
      to[first] = onRim(cellGeometry, from, first % width, (first / width) | 0, share, sealed, mask);
    else to[first] = from[first];
  }
}

function diffuseInside(
  from: Float64Array,
  to: Float64Array,
  start: number,
  end: number,
  width: number,
  share: number,
  sealed: boolean,
): void {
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

function onRim(
  cellGeometry: SquareGeometry,
  from: Float64Array,
  column: number,
  row: number,
  share: number,
  sealed: boolean,
  mask?: Uint8Array,
): number {
  const own = from[row * cellGeometry.width + column];
  checkFinite(own);
  let gain = 0;
  for (let j = -1; j <= 1; j++)
    for (let i = -1; i <= 1; i++) {
      const other = cellGeometry.cellIn(column + i, row + j);
      if (isWall(from, mask, other)) continue;
      const isCorner = sealed && i !== 0 && j !== 0;
      if (
        isCorner &&
        isWall(from, mask, cellGeometry.cellIn(column + i, row)) &&
        isWall(from, mask, cellGeometry.cellIn(column, row + j))
      )
        continue;
      gain += from[other] - own || 0;
    }
  return own + share * gain;
}

function isWall(values: Float64Array, mask: Uint8Array | undefined, cell: Cell): boolean {
  return cell < 0 || mask?.[cell] === 0 || Number.isNaN(values[cell]);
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
  cellGeometry: CellGeometry,
  from: Float64Array,
  to: Float64Array,
  rate: number,
  area: StudyArea | undefined,
): void {
  // Asked for each time, since a network's links may change.
  const links = Array.from({ length: cellGeometry.size }, (_, cell) => cellGeometry.neighbours(cell));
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
