// The distance from each cell to the nearest feature, or to other cells.
import FlatQueue from "flatqueue";
import { cellValues } from "../../../util/memory.js";
import type { CellGeometry } from "../../../geo/cells/cell-geometry.js";
import { squaresOf } from "../../../geo/cells/squares.js";
import { eachSegmentOf, pathsOf } from "../../../geo/geometry/parts.js";
import type { Cell } from "../../../geo/place.js";
import { cutsOf, eachCut } from "../../../geo/geometry/segment-distance.js";
import type { VectorLayer } from "../../vector/vector.js";
import { partsOn } from "./rasterize.js";
import { DistanceField } from "./distance-field.js";
import { distanceTransform } from "./distance-transform.js";

/** From each cell's centre to the nearest feature: 0 inside a polygon. */
export function distanceToFeatures(
  cells: CellGeometry,
  values: Float64Array,
  vector: VectorLayer<unknown>,
): Float64Array {
  const result = unknown(values);
  const ends: number[] = [];
  for (const parts of partsOn(vector, cells)) {
    for (const rings of parts.polygons)
      cells.coverPolygon(rings, (first, end) => {
        for (let cell = first; cell < end; cell++) if (result[cell] > 0) result[cell] = 0;
      });
    eachSegmentOf(pathsOf(parts), (from, to) =>
      eachCut(from, to, cutsOf(from, to, cells.metric), (x0, y0, x1, y1) => ends.push(x0, y0, x1, y1)),
    );
  }
  return new DistanceField(cells, new Float64Array(ends), result).measure();
}

/** From each cell's centre to the nearest centre of a cell that passes. */
export function distanceToCells(
  cells: CellGeometry,
  values: Float64Array,
  passes: (cell: Cell) => unknown,
): Float64Array {
  const result = unknown(values);
  for (let cell = 0; cell < result.length; cell++) if (result[cell] > 0 && passes(cell)) result[cell] = 0;
  if (cells.edgeMetric) return alongEdges(cells, cells.edgeMetric, result);
  const squares = squaresOf(cells);
  if (squares && distanceTransform(squares, result)) return result;
  // A cell amid others that pass is the nearest to none.
  const isAmid = (cell: Cell): boolean => {
    if (!squares) return false;
    const [column, row] = [cell % squares.width, Math.floor(cell / squares.width)];
    for (let i = 0; i < 9; i++) {
      const other = squares.cellIn(column + (i % 3) - 1, row + ((i / 3) | 0) - 1);
      if (other < 0 || result[other] !== 0) return false;
    }
    return true;
  };
  const ends: number[] = [];
  for (let cell = 0; cell < result.length; cell++)
    if (result[cell] === 0 && !isAmid(cell))
      ends.push(cells.centreX(cell), cells.centreY(cell), cells.centreX(cell), cells.centreY(cell));
  return new DistanceField(cells, new Float64Array(ends), result).measure();
}

/** On a network with no geography, the nodes' positions serve only to draw it. */
function alongEdges(
  cells: CellGeometry,
  lengthOf: (from: Cell, to: Cell) => number,
  result: Float64Array,
): Float64Array {
  const inbound = Array.from(result, (): Cell[] => []);
  for (let cell = 0; cell < cells.size; cell++) for (const next of cells.neighbours(cell)) inbound[next].push(cell);
  const lengths = result.map((length) => (length === 0 ? 0 : Infinity));
  const queue = new FlatQueue<Cell>();
  lengths.forEach((length, cell) => length === 0 && queue.push(cell, 0));
  while (queue.length > 0) {
    const [queued, cell] = [queue.peekValue()!, queue.pop()!];
    if (queued > lengths[cell]) continue;
    for (const before of inbound[cell]) {
      const length = queued + lengthOf(before, cell);
      if (length < lengths[before]) queue.push(before, (lengths[before] = length));
    }
  }
  return lengths.map((length, cell) => (result[cell] === result[cell] ? length : NaN));
}

function unknown(values: Float64Array): Float64Array {
  const result = cellValues(values.length);
  for (let cell = 0; cell < result.length; cell++) result[cell] = values[cell] === values[cell] ? Infinity : NaN;
  return result;
}
