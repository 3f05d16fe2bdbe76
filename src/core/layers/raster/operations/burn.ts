import type { CellGeometry } from "../../../geo/cells/cell-geometry.js";
import { type SquareGeometry, squaresOf } from "../../../geo/cells/squares.js";
import {
  boxOf,
  eachSegmentOf,
  type GeometryParts,
  partsOf,
  type Path,
  pathsOf,
  shiftsOnto,
} from "../../../geo/geometry/parts.js";
import { type Box, type Cell, emptyBox, showBox, stretch } from "../../../geo/place.js";
import { eachCut } from "../../../geo/geometry/segment-distance.js";
import { ShapeIndex } from "../../../geo/geometry/shape-index.js";
import { reprojection } from "../../vector/geometry.js";
import type { VectorLayer } from "../../vector/vector.js";

// Features on a raster's cells.

/** The parts of each feature, in the frame's CRS. */
export function partsOn(vector: VectorLayer<unknown>, cellGeometry: CellGeometry): GeometryParts[] {
  const reproject = reprojection(vector.name, vector.projection, cellGeometry.projection);
  return vector.raw.map(({ geometry }) =>
    partsOf(vector.projection === cellGeometry.projection ? geometry : reproject(geometry)),
  );
}

/** Features that are all somewhere else would give an empty result in silence. */
export function checkMeets(name: string, features: GeometryParts[], raster: string, cellGeometry: CellGeometry): void {
  const box = emptyBox();
  for (const parts of features)
    for (const path of pathsOf(parts)) for (const point of path) stretch(box, point[0], point[1]);
  if (box[0] > box[2] || shiftsOnto(box, cellGeometry.box, cellGeometry.metric).length > 0) return;
  throw new Error(
    `"${name}" covers ${showBox(box)}, and misses "${raster}", which covers ${showBox(cellGeometry.box)}. Check their CRSs.`,
  );
}

/** Visits the paths in columns and rows, once for each of their repeats that meets the frame. */
export function eachInCells(cellGeometry: SquareGeometry, paths: Path[], visit: (paths: Path[]) => void): void {
  for (const [byX, byY] of shiftsOnto(boxOf(paths), cellGeometry.box, cellGeometry.metric))
    visit(
      paths.map((path) =>
        path.map((it) => [cellGeometry.u(it[0] + byX, it[1] + byY), cellGeometry.v(it[0] + byX, it[1] + byY)]),
      ),
    );
}

/** Takes the cells from `first` to just short of `end`. */
type Visit = (first: Cell, end: Cell) => void;

/** Visits the cells whose centres are in a polygon, that a line passes through, or that hold a point; some maybe twice. */
export function burn(cellGeometry: CellGeometry, { points, lines, polygons }: GeometryParts, visit: Visit): void {
  const visitAt = (x: number, y: number): void => {
    const cell = cellGeometry.cellAt(x, y);
    if (cell >= 0) visit(cell, cell + 1);
  };
  for (const [x, y] of points) visitAt(x, y);
  const squares = squaresOf(cellGeometry);
  if (squares) {
    for (const line of lines)
      eachInCells(squares, [line], (paths) => eachSegmentOf(paths, (a, b) => trace(squares, a, b, visit)));
    for (const rings of polygons) eachInCells(squares, rings, (paths) => scan(squares, paths, visit));
    return;
  }
  eachSegmentOf(lines, (from, to) => {
    const steps =
      (8 * cellGeometry.distance(from[0], from[1], to[0], to[1])) / Math.min(...cellGeometry.sides(from[0], from[1]));
    eachCut(from, to, Math.min(Math.ceil(steps) || 1, 8 * cellGeometry.size), visitAt);
    visitAt(to[0], to[1]);
  });
  for (const rings of polygons) {
    const shapes = new ShapeIndex([{ type: "Polygon", coordinates: rings }]);
    eachCellOver(cellGeometry, shapes.box, (cell) => {
      if (shapes.holding(cellGeometry.centreX(cell), cellGeometry.centreY(cell), cellGeometry.metric).length > 0)
        visit(cell, cell + 1);
    });
  }
}

function eachCellOver(cellGeometry: CellGeometry, [west, south, east, north]: Box, visit: (cell: Cell) => void): void {
  const [x, y] = [(west + east) / 2, (south + north) / 2];
  const toCorner = Math.max(cellGeometry.distance(x, y, west, south), cellGeometry.distance(x, y, west, north));
  cellGeometry.eachCellNear(x, y, cellGeometry.wrap ? Infinity : 1.5 * toCorner, visit);
}

function inRow(width: number, row: number, first: number, last: number, visit: Visit): void {
  if (first <= last && last >= 0 && first < width)
    visit(row * width + Math.max(0, first), row * width + Math.min(width, last + 1));
}

function trace({ width, height }: SquareGeometry, from: number[], to: number[], visit: Visit): void {
  const [[u0, v0], [u1, v1]] = from[1] <= to[1] ? [from, to] : [to, from];
  const uAt = (v: number): number => u0 + ((u1 - u0) * (v - v0)) / (v1 - v0);
  // A line that only reaches the edge of a cell, or its corner, does not pass through it.
  const last = (low: number, high: number): number => Math.max(Math.floor(low), Math.ceil(high) - 1);
  for (let row = Math.max(0, Math.floor(v0)); row <= last(v0, v1) && row < height; row++) {
    const [a, b] = [row > v0 ? uAt(row) : u0, row + 1 < v1 ? uAt(row + 1) : u1];
    inRow(width, row, Math.floor(Math.min(a, b)), last(Math.min(a, b), Math.max(a, b)), visit);
  }
}

/** A centre on a border is inside, as for `containing`. */
function scan({ width, height }: SquareGeometry, rings: Path[], visit: Visit): void {
  const crossings = new Map<number, number[]>();
  const run = (row: number, west: number, east: number): void =>
    inRow(width, row, Math.ceil(west - 0.5), Math.floor(east - 0.5), visit);
  eachSegmentOf(rings, (from, to) => {
    const { 0: u0, 1: v0 } = from[1] <= to[1] ? from : to;
    const { 0: u1, 1: v1 } = from[1] <= to[1] ? to : from;
    for (let row = Math.max(0, Math.ceil(v0 - 0.5)); row + 0.5 <= v1 && row < height; row++) {
      if (row + 0.5 === v1) run(row, v0 === v1 ? Math.min(u0, u1) : u1, v0 === v1 ? Math.max(u0, u1) : u1);
      else
        (crossings.get(row) ?? crossings.set(row, []).get(row)!).push(u0 + ((u1 - u0) * (row + 0.5 - v0)) / (v1 - v0));
    }
  });
  for (const [row, us] of crossings) {
    us.sort((a, b) => a - b);
    for (let i = 1; i < us.length; i += 2) run(row, us[i - 1], us[i]);
  }
}
