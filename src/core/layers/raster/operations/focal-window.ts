// The moving window of focal statistics.
import type { SquareGeometry } from "../../../geo/cells/squares.js";

/** The part of a range that lies in one row, by the first and last offsets of its columns. */
export interface Span {
  readonly row: number;
  readonly low: number;
  readonly high: number;
}

/** Up to this many values, a window is folded one by one. */
const NARROW = 3;

/**
 * Folds the cells in a range round each cell of a row: first down the columns, and then along the row. No value is ever
 * subtracted, so none is lost to rounding beside a vast one. The greatest is given as the least of the negated values.
 *
 * A long window costs no more than a short one (van Herk's method): cut into blocks of its length, a window is the
 * tail of one block and the head of the next.
 */
export class FocalWindow {
  private readonly adds: boolean;
  /** The fold of no values. */
  private readonly none: number;
  private readonly result: Float64Array;
  /** The fold of each column, with room for a range to reach past both ends of the row. */
  private readonly line: Float64Array;
  private readonly head: Float64Array;
  private readonly tails: Float64Array[] = [];

  constructor(
    private readonly cells: SquareGeometry,
    private readonly values: Float64Array,
    private readonly fold: "count" | "sum" | "min" | "max",
  ) {
    this.adds = fold === "sum" || fold === "count";
    this.none = this.adds ? 0 : Infinity;
    this.result = new Float64Array(cells.width);
    this.line = new Float64Array(3 * cells.width);
    this.head = new Float64Array(cells.width);
  }

  /** The rows must be asked for in order. */
  rectangle(row: number, [left, right, down, up]: number[]): Float64Array {
    const { cells, head, tails, none, adds, line } = this;
    const { width } = cells;
    const inBlock = row % (down + up + 1);
    if (inBlock === 0) {
      head.fill(none);
      // A tail that no row will ask for is not kept.
      for (let i = down + up, last = Math.min(i, cells.height - 1), longer = head; i >= 0; i--) {
        const tail = (tails[Math.min(i, last)] ??= new Float64Array(width));
        this.addRow(tail, longer, row - down + i, 0, width);
        longer = tail;
      }
    } else this.addRow(head, head, row + up, 0, width);
    const tail = tails[inBlock];
    for (let i = 0; i < width; i++) line[left + i] = both(adds, tail[i], head[i]);
    if (cells.wrapsX) line.copyWithin(0, width, width + left).copyWithin(left + width, left, left + right);
    else line.fill(none, 0, left).fill(none, left + width, left + width + right);
    this.result.fill(none);
    this.slide(0, left + right + 1, width);
    return this.result;
  }

  /** For any range, with its widest span first, and for `length` cells from the column `first`. */
  spans(spans: Span[], first: number, length: number): Float64Array {
    const { line, none } = this;
    this.result.fill(none, 0, length);
    for (let next = 0; next < spans.length;) {
      // While each span lies within the one before, its row joins the same line, and only its own ends are left to do.
      const origin = spans[next].low;
      const columns = length + spans[next].high - origin;
      line.fill(none, 0, columns);
      for (let nested = true; nested;) {
        const { row, low, high } = spans[next++];
        const inner = spans[next];
        nested = inner !== undefined && inner.low >= low && inner.high <= high;
        this.addRow(line, line, row, first + origin, columns);
        this.slide(low - origin, (nested ? inner.low : high + 1) - low, length);
        if (nested) this.slide(inner.high + 1 - origin, high - inner.high, length);
      }
    }
    return this.result;
  }

  /** Sets `into` to `onto` with a part of a row folded in, which may lie beyond the edges. */
  private addRow(into: Float64Array, onto: Float64Array, row: number, column: number, length: number): void {
    const { cells, values, adds, none } = this;
    const [counts, sign] = [this.fold === "count", this.fold === "max" ? -1 : 1];
    for (let i = 0; i < length;) {
      let cell = cells.cellIn(column + i, row);
      if (cell < 0) into[i] = onto[i++];
      else
        for (const end = Math.min(length, i + cells.width - (cell % cells.width)); i < end; i++) {
          const value = values[cell++];
          into[i] = both(adds, onto[i], value !== value ? none : counts ? 1 : sign * value);
        }
    }
  }

  /** Folds into each result the `width` values of the line that begin `offset` after its own place. */
  private slide(offset: number, width: number, length: number): void {
    const { line, result, adds, none } = this;
    if (width === NARROW)
      for (let i = 0, a = line[offset], b = line[offset + 1]; i < length; i++) {
        const c = line[offset + i + 2];
        result[i] = both(adds, result[i], both(adds, both(adds, a, b), c));
        a = b;
        b = c;
      }
    else if (width < NARROW)
      for (let from = offset; from < offset + width; from++)
        for (let i = 0; i < length; i++) result[i] = both(adds, result[i], line[from + i]);
    else
      for (let block = 0; block < length; block += width) {
        for (let i = block + width - 1, tail = none; i >= block; i--) {
          tail = both(adds, tail, line[offset + i]);
          if (i < length) result[i] = both(adds, result[i], tail);
        }
        for (let i = block + 1, head = none, end = Math.min(block + width, length); i < end; i++) {
          head = both(adds, head, line[offset + i + width - 1]);
          result[i] = both(adds, result[i], head);
        }
      }
  }
}

function both(adds: boolean, a: number, b: number): number {
  return adds ? a + b : Math.min(a, b);
}
