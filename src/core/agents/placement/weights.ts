// A raster's amounts as weights on the space's cells.
import { mustBe } from "../../util/errors.js";
import { type Cell, showPosition } from "../../geo/place.js";
import { RasterLayer } from "../../layers/raster/raster.js";
import { resample } from "../../layers/raster/resampling/resample.js";
import type { BaseSpace } from "../../space/base-space.js";
import { squaresOf } from "../../geo/cells/squares.js";

/** A raster's amounts on the space's cells, by area: 0 for no-data, and where no agent may be. */
export function weightsOn(raster: RasterLayer, space: BaseSpace): Float64Array {
  const weights = resample(raster, space.cellGeometry, "sum");
  for (let cell = 0; cell < space.size; cell++) {
    const weight = weights[cell];
    if (weight !== weight || !space.occupancy.isOpen(cell)) weights[cell] = 0;
    else if (weight < 0 || weight === Infinity)
      throw mustBe(
        `The weight in "${raster.name}" at ${showPosition(...space.positionOf(cell))}`,
        "finite and 0 or more",
        weight,
      );
  }
  return weights;
}

/**
 * The same for people. Across a border there are other people, and a cell that it cuts is shared by area. Across a coast
 * there are none, so such a cell gives its whole count to the open cells under it or, with none, under its neighbour.
 */
export function peopleOn(raster: RasterLayer, space: BaseSpace): Float64Array {
  const { values, name } = raster;
  const cellGeometry = squaresOf(raster.cellGeometry);
  const all = weightsOn(raster, space);
  const isExact = squaresOf(space.cellGeometry) !== undefined;
  if (!cellGeometry || (isExact && !space.boundary)) return all;
  const open = new RasterLayer(
    "the space",
    space.cellGeometry,
    all.map((_, cell) => +space.occupancy.isOpen(cell)),
  );
  const shares = resample(open, cellGeometry, "mean");
  const [inland, coastal] = [values.slice(), new Float64Array(cellGeometry.size)];
  let total = 0;
  const around = (cell: Cell): Cell[] => {
    const [column, row, cells] = [cell % cellGeometry.width, Math.floor(cell / cellGeometry.width), [] as Cell[]];
    cellGeometry.eachCell(column - 1, column + 1, row - 1, row + 1, (other) => cells.push(other));
    return cells;
  };
  const shareOf = (cell: Cell): number => (shares[cell] > 1e-6 ? shares[cell] : 0);
  const isAbroad = (cell: Cell): boolean => shareOf(cell) === 0 && around(cell).every((other) => values[other] > 0);
  for (let cell = 0; cell < cellGeometry.size; cell++) {
    // Hexagons and polygons are laid over the cells by their centres, so a share of 1 may not be whole.
    if (!(values[cell] > 0) || (isExact && !(shares[cell] < 1 - 1e-6))) continue;
    const cells = around(cell);
    const home =
      shareOf(cell) > 0 ? cell : cells.reduce((best, other) => (shareOf(other) > shareOf(best) ? other : best));
    if (shareOf(home) === 0 || cells.some(isAbroad)) continue;
    inland[cell] = 0;
    total += values[cell];
    coastal[home] += values[cell] / shares[home];
  }
  if (total === 0) return all;
  const [weights, added] = [inland, coastal].map((part) => weightsOn(new RasterLayer(name, cellGeometry, part), space));
  const scale = total / added.reduce((sum, weight) => sum + weight) || 0;
  return weights.map((weight, cell) => weight + (added[cell] && added[cell] * scale));
}
