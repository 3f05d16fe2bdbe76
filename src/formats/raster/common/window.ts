// Which of a file's cells to read. `stored` counts them as the file does. On a map of the whole globe, an area may run
// past the last column and on from the first.
import type { CellGeometry } from "../../../core/geo/cells/cell-geometry.js";
import type { SquareGeometry } from "../../../core/geo/cells/squares.js";
import { type Box, emptyBox, showBox, stretch } from "../../../core/geo/place.js";
import { transformBetween } from "../../../core/geo/crs/projection.js";
import type { CellArea } from "./stored.js";

/** Cells round a space that resampling may look at. */
const MARGIN = 2;
const STEPS = 32;
/** A window's edge that is a cell's edge, but for rounding, takes in no more cells. */
const SLACK = 1e-6;

/** The cells that touch a window. In degrees, one whose east is less than its west crosses the antimeridian. */
export function areaOfWindow(stored: SquareGeometry, [west, south, east, north]: Readonly<Box>): CellArea {
  const turn = stored.projection?.inDegrees && east < west ? 360 : 0;
  if (!(west < east + turn && south < north))
    throw new Error(`The window must be [west, south, east, north], not [${[west, south, east, north].join(", ")}].`);
  const cells = emptyBox();
  for (const x of [west, east + turn]) for (const y of [south, north]) stretch(cells, stored.u(x, y), stored.v(x, y));
  const area = areaOf(stored, cells, -SLACK, -SLACK);
  if (area) return area;
  throw new Error(
    `The window, ${showBox([west, south, east, north])}, misses it: it covers ${showBox(stored.box)}. Give the window in the file's own CRS.`,
  );
}

/** Enough cells to resample onto `cellGeometry`; undefined where that is in doubt, or there are none. */
export function areaToCover(stored: SquareGeometry, cellGeometry: CellGeometry): CellArea | undefined {
  if (stored.layout.plain || cellGeometry.plain || !stored.projection !== !cellGeometry.projection) return undefined;
  // Without a CRS, a raster of the space's size may be taken cell for cell.
  if (!stored.projection && stored.width === cellGeometry.width && stored.height === cellGeometry.height)
    return undefined;
  const transform = transformBetween(cellGeometry.projection, stored.projection);
  const [west, south, east, north] = cellGeometry.box;
  const [middle] = transform((west + east) / 2, (south + north) / 2);
  const cells = emptyBox();
  const points: [number, number][] = [];
  // An edge bulges between two points by less than the step from one to the next. A pole or a seam makes a huge step.
  let columns = 0;
  let rows = 0;
  for (let j = 0; j <= STEPS; j++)
    for (let i = 0; i <= STEPS; i++) {
      const [anyX, y] = transform(west + ((east - west) * i) / STEPS, south + ((north - south) * j) / STEPS);
      const x = stored.projection?.inDegrees ? anyX - 360 * Math.round((anyX - middle) / 360) : anyX;
      const [u, v] = [stored.u(x, y), stored.v(x, y)];
      if (!Number.isFinite(u + v)) return undefined;
      for (const before of [i > 0 && points.at(-1), j > 0 && points.at(-STEPS - 1)])
        if (before)
          [columns, rows] = [Math.max(columns, Math.abs(u - before[0])), Math.max(rows, Math.abs(v - before[1]))];
      points.push([u, v]);
      stretch(cells, u, v);
    }
  return areaOf(stored, cells, columns + MARGIN, rows + MARGIN);
}

function areaOf(stored: SquareGeometry, cells: Box, moreColumns: number, moreRows: number): CellArea | undefined {
  const { width, height, layout } = stored;
  const [top, bottom] = [
    Math.max(0, Math.floor(cells[1] - moreRows)),
    Math.min(height, Math.ceil(cells[3] + moreRows)),
  ];
  // Longitudes may run from -180 or from 0.
  const period = stored.wrapsX ? width : 360 / Math.abs(layout.ux);
  const spans = (stored.projection?.inDegrees && !stored.rotated ? [-period, 0, period] : [0])
    .map((turn) => [
      Math.max(0, Math.floor(cells[0] + turn - moreColumns)),
      Math.min(width, Math.ceil(cells[2] + turn + moreColumns)),
    ])
    .filter(([left, right]) => left < right);
  if (spans.length === 0 || top >= bottom) return undefined;
  if (spans.length === 1) return [spans[0][0], top, spans[0][1], bottom];
  const wraps = stored.wrapsX && spans.length === 2 && spans[0][1] < spans[1][0];
  return wraps ? [spans[1][0], top, width + spans[0][1], bottom] : [0, top, width, bottom];
}
