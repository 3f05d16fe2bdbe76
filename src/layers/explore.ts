import { positionFor } from "../geo/crs.js";
import { nearestFirst, type Search } from "../geo/nearest.js";
import type { Cell, Place } from "../geo/place.js";
import type { RasterHit } from "./raster-types.js";
import type { RasterLayer } from "./raster.js";

export function exploreCells(
  raster: RasterLayer,
  from: Place,
  radius: number,
  limit: number,
  where: ((value: number) => boolean) | undefined,
): RasterHit[] {
  const { frame, values, link } = raster;
  const position = positionFor(raster.name, raster.space.projection, from, raster.space);
  const [x, y] = link ? link.inward(position[0], position[1]) : position;
  const search: Search = {
    total: frame.size,
    firstRadius: 1.5 * Math.max(...frame.sides(x, y)),
    fill: (ring) =>
      frame.eachCellNear(x, y, ring.radius, (cell) =>
        ring.offer(cell, frame.distance(x, y, frame.centreX(cell), frame.centreY(cell)), cell),
      ),
  };
  const matches = (cell: Cell): boolean =>
    values[cell] === values[cell] && (!link || link.meets[cell] === 1) && (!where || where(values[cell]));
  // Cells need no index, so they come in the same order on every worker.
  return nearestFirst(search, radius, limit, matches, true, (cell, distance) => ({
    cell: raster.cellOf(cell),
    position: raster.centreOf(cell),
    value: values[cell],
    distance,
  }));
}
