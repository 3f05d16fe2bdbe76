// Slope or aspect in degrees, by Horn's method. A cell needs data in all eight around it.
import { atan, atan2 } from "../../../util/portable/math.js";
import { cellValues } from "../../../util/memory.js";
import type { SquareGeometry } from "../../../geo/cells/squares.js";
import { SegmentDistance } from "../../../geo/geometry/segment-distance.js";
import { eachRun } from "./row-runs.js";

const DEGREES = 180 / Math.PI;

export function terrain(cells: SquareGeometry, heights: Float64Array, measure: "slope" | "aspect"): Float64Array {
  const { width } = cells;
  const { ux, uy, vx, vy } = cells.layout;
  const result = cellValues(cells.size).fill(NaN);
  const ruler = new SegmentDistance(cells.metric);
  const isSlope = measure === "slope";
  eachRun(cells, (row, first, end, x, y) => {
    const [below, here, above] = [cells.cellIn(0, row - 1), row * width, cells.cellIn(0, row + 1)];
    if (below < 0 || above < 0) return;
    // A step along a row, and one along a column, in metres east and north.
    const { alongX, skew, alongY } = ruler.standAt(x, y);
    const [ue, un, ve, vn] = [alongX * ux + skew * uy, alongY * uy, alongX * vx + skew * vy, alongY * vy];
    const scale = 1 / (8 * (ue * vn - un * ve));
    for (let column = first; column < end; column++) {
      const left = column > 0 ? column - 1 : cells.cellIn(-1, 0);
      const right = column < width - 1 ? column + 1 : cells.cellIn(width, 0);
      if (left < 0 || right < 0 || heights[here + column] !== heights[here + column]) continue;
      const rising = heights[above + right] - heights[below + left];
      const falling = heights[below + right] - heights[above + left];
      const alongU = rising + falling + 2 * (heights[here + right] - heights[here + left]);
      const alongV = rising - falling + 2 * (heights[above + column] - heights[below + column]);
      const east = (alongU * vn - alongV * un) * scale;
      const north = (alongV * ue - alongU * ve) * scale;
      if (isSlope) result[here + column] = atan(Math.sqrt(east * east + north * north)) * DEGREES;
      else if (east !== 0 || north !== 0) {
        const bearing = atan2(east, north) * DEGREES + 180;
        result[here + column] = bearing === 360 ? 0 : bearing;
      }
    }
  });
  return result;
}
