import type { Frame } from "../geo/frame.js";
import type { Cell } from "../geo/place.js";
import type { StudyArea } from "./study-area.js";

/** Each cell offers `rate` of its value equally to its eight neighbours, and keeps the shares that have nowhere to go. */
export function diffuse(
  frame: Frame,
  from: Float64Array,
  to: Float64Array,
  start: Cell,
  end: Cell,
  rate: number,
  area: StudyArea | undefined,
): void {
  const { width, height } = frame;
  const share = rate / 8;
  if (area) return diffuseWithin(frame, from, to, start, end, share, area);
  for (let cell = start; cell < end;) {
    const row = (cell / width) | 0;
    const column = cell - row * width;
    if (row > 0 && row < height - 1 && column > 0 && column < width - 1)
      diffuseInside(from, to, cell, (cell = Math.min(end, (row + 1) * width - 1)), width, share);
    else to[cell++] = onRim(frame, from, column, row, share);
  }
}

/** Cells outside the area neither give nor take. */
function diffuseWithin(
  frame: Frame,
  from: Float64Array,
  to: Float64Array,
  start: Cell,
  end: Cell,
  share: number,
  { mask, inner }: StudyArea,
): void {
  const { width } = frame;
  for (let cell = start; cell < end;) {
    const first = cell++;
    if (inner[first] === 1) {
      while (cell < end && inner[cell] === 1) cell++;
      diffuseInside(from, to, first, cell, width, share);
    } else if (mask[first] === 1) to[first] = onRim(frame, from, first % width, (first / width) | 0, share, mask);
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
): void {
  // Sums of three cells in a column, each of which serves three cells in turn.
  let west = from[start - 1 - width] + from[start - 1] + from[start - 1 + width];
  let middle = from[start - width] + from[start] + from[start + width];
  for (let cell = start; cell < end; cell++) {
    const east = from[cell + 1 - width] + from[cell + 1] + from[cell + 1 + width];
    const own = from[cell];
    let gain = west + middle + east - 9 * own;
    if (gain !== gain && own === own) {
      gain = 0;
      for (let row = cell - width; row <= cell + width; row += width)
        for (let other = row - 1; other <= row + 1; other++) gain += from[other] - own || 0;
    }
    to[cell] = own + share * gain;
    west = middle;
    middle = east;
  }
}

function onRim(
  frame: Frame,
  from: Float64Array,
  column: number,
  row: number,
  share: number,
  mask?: Uint8Array,
): number {
  const own = from[row * frame.width + column];
  let gain = 0;
  for (let j = -1; j <= 1; j++)
    for (let i = -1; i <= 1; i++) {
      const other = frame.cellIn(column + i, row + j);
      if (other >= 0 && (mask === undefined || mask[other] === 1)) gain += from[other] - own || 0;
    }
  return own + share * gain;
}

/** A link carries the share of its busier end, so that an even field stays even. */
export function diffuseAlongLinks(
  frame: Frame,
  from: Float64Array,
  to: Float64Array,
  rate: number,
  area: StudyArea | undefined,
): void {
  // Asked for each time, since a network's links may change.
  const links = Array.from({ length: frame.size }, (_, cell) => frame.neighbours!(cell));
  to.set(from);
  for (let cell = 0; cell < from.length; cell++)
    for (const other of links[cell]) {
      if (Number.isNaN(from[cell] + from[other]) || (area && !(area.mask[cell] & area.mask[other]))) continue;
      const flow = (rate * from[cell]) / Math.max(links[cell].length, links[other].length);
      to[cell] -= flow;
      to[other] += flow;
    }
}
