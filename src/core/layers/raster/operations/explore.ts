import { checkFunction } from "../../../util/errors.js";
import { readOnly } from "../../../util/values/readonly.js";
import { positionFor } from "../../../geo/crs/crs.js";
import { nearestFirst, type Search } from "../../../geo/geometry/nearest.js";
import type { Place } from "../../../geo/place.js";
import { tieSeedFor } from "../../../random/ties.js";
import type { RasterHit } from "../types.js";
import type { RasterLayer } from "../raster.js";

export function exploreCells(
  raster: RasterLayer,
  from: Place,
  radius: number,
  limit: number,
  where: ((value: number) => boolean) | undefined,
): RasterHit[] {
  const { cellGeometry, values, cellMapping, area } = raster;
  if (where !== undefined) checkFunction("The test of explore", where);
  const position = positionFor(raster.name, raster.space.projection, from, raster.space);
  const [x, y] = cellMapping ? cellMapping.inward(position[0], position[1]) : position;
  const search: Search = {
    total: cellGeometry.size,
    tieSeed: tieSeedFor(raster.tieSource, from, x, y),
    // Cells need no index, so they are offered in the same order on every worker.
    sift: (cell) => values[cell] === values[cell] && area?.open[cell] !== 0 && (!where || where(values[cell])),
    firstRadius: 1.5 * Math.max(...cellGeometry.sides(x, y)),
    fill: (ring) =>
      cellGeometry.eachCellNear(x, y, ring.radius, (cell) =>
        ring.offer(cell, cellGeometry.distance(x, y, cellGeometry.centreX(cell), cellGeometry.centreY(cell)), cell),
      ),
  };
  return nearestFirst(search, radius, limit, undefined, (cell, distance) =>
    readOnly({
      cell: raster.cellOf(cell),
      position: raster.centreOf(cell),
      value: values[cell],
      distance,
    }),
  );
}
