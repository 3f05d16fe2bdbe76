import type { Frame } from "../geo/frame.js";

/** Over this many metres along a row, a map's scale changes by too little to matter. */
const RUN = 5000;

/** Visits each row in runs of columns, from `first` to just short of `end`, whose cells have one shape on the ground. */
export function eachRun(
  frame: Frame,
  visit: (row: number, first: number, end: number, x: number, y: number) => void,
): void {
  const { width, height, projection, box } = frame;
  const isEven = !projection || (projection.inDegrees && !frame.rotated);
  const side = frame.sides((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)[0];
  const length = isEven ? width : Math.ceil(RUN / side);
  for (let row = 0; row < height; row++)
    for (let first = 0; first < width; first += length) {
      const end = Math.min(width, first + length);
      visit(row, first, end, frame.x((first + end) / 2, row + 0.5), frame.y((first + end) / 2, row + 0.5));
    }
}
