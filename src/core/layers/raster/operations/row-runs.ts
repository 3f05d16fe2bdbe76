// Runs of cells in a row that have one shape on the ground.
import type { SquareGeometry } from "../../../geo/cells/squares.js";
import { SegmentDistance } from "../../../geo/geometry/segment-distance.js";

/** Over this many metres along a row, a map's scale changes by too little to matter. */
const RUN = 5000;

/** Visits each row in runs of columns, from `first` to just short of `end`, whose cells have one shape on the ground. */
export function eachRun(
  cells: SquareGeometry,
  visit: (row: number, first: number, end: number, x: number, y: number) => void,
): void {
  const { width, height, projection } = cells;
  const isEven = !projection || (projection.inDegrees && !cells.rotated);
  const side = cells.cellSize[0];
  const length = isEven ? width : Math.ceil(RUN / side);
  const [own, next] = [new SegmentDistance(cells.metric), new SegmentDistance(cells.metric)];
  const middle = (first: number): number => (first + Math.min(width, first + length)) / 2;
  for (let row = 0; row < height; row++)
    for (let first = 0, end = 0; first < width; first = end) {
      const [x, y] = [cells.x(middle(first), row + 0.5), cells.y(middle(first), row + 0.5)];
      own.standAt(x, y);
      // Where a map is true, the scale stays the very same.
      do end = Math.min(width, end + length);
      while (end < width && next.standAt(cells.x(middle(end), row + 0.5), cells.y(middle(end), row + 0.5)).isLike(own));
      visit(row, first, end, x, y);
    }
}
