// Makes a raster of a chosen cell size over an extent.
import { checkOptions, mustBe } from "../../util/errors.js";
import { cellValues } from "../../util/memory.js";
import { layoutOver } from "../../geo/cells/layout-over.js";
import { SquareGeometry } from "../../geo/cells/squares.js";
import { loadCrs, projectionFromText } from "../../geo/crs/naming.js";
import { type Projection, transformBetween } from "../../geo/crs/projection.js";
import { partsOf, pathsOf } from "../../geo/geometry/parts.js";
import { reprojection } from "../../geo/geometry/transform.js";
import { type Box, emptyBox, stretch } from "../../geo/place.js";
import { type Vector, VectorLayer } from "../vector/vector.js";
import { type Raster, RasterLayer } from "./raster.js";

/** An edge may bulge in another CRS, so it is followed in so many steps. */
const STEPS = 64;
/** In cells: an extent of a whole number of them gets no more for rounding. */
const SLACK = 1e-9;

/**
 * A raster with cells of `cellSize`, in ground metres on a map, that covers a vector, a raster or [west, south, east,
 * north]. `crs` is that of its cells, and of the four numbers. Each cell has `fill`, by default 0.
 */
export async function blankRaster(
  over: Vector<unknown> | Raster | readonly number[],
  options: { cellSize: number; crs?: string; fill?: number },
): Promise<Raster> {
  checkOptions("blankRaster", options, ["cellSize", "crs", "fill"]);
  const { cellSize, crs, fill = 0 } = options;
  if (!(Number.isFinite(cellSize) && cellSize > 0)) throw mustBe("cellSize", "a length above 0", cellSize);
  if (typeof fill !== "number") throw mustBe("`fill`", "a number", fill);
  await loadCrs(crs);
  const wanted = crs === undefined ? undefined : projectionFromText(crs);
  const [own, from] = extentOf(over, wanted);
  if (wanted && !from) throw new Error("What the blank raster is to cover has no CRS. Read it with the `crs` option.");
  const projection = wanted ?? from;
  let box = own;
  if (from !== projection)
    box = over instanceof VectorLayer ? boxOfShapes(over, projection!) : boxIn(own, from!, projection!);
  if (!box.every(Number.isFinite) || (projection?.inDegrees && (box[1] < -91 || box[3] > 91)))
    throw new Error(`The extent [${own.join(", ")}] is not on the map of ${projection!.name}. Check it, and \`crs\`.`);
  // Features on the rim must have a cell, as they have in a space over them.
  const layout = layoutOver(box, projection, cellSize, over instanceof VectorLayer ? 0.01 : -SLACK);
  const { width, height, vy } = layout;
  const isAnchored = Array.isArray(over) && !(projection?.inDegrees && box[1] + height * vy > 90);
  const cells = new SquareGeometry(isAnchored ? { ...layout, x0: box[0], y0: box[1] } : layout);
  return new RasterLayer("a blank raster", cells, cellValues(width * height).fill(fill));
}

function extentOf(over: unknown, wanted: Projection | undefined): [Box, Projection | undefined] {
  if (over instanceof RasterLayer) return [over.cellGeometry.box, over.cellGeometry.projection];
  if (over instanceof VectorLayer && over.shapes.count > 0) return [over.shapes.box, over.projection];
  if (Array.isArray(over) && over.length === 4 && over.every(Number.isFinite)) {
    const [west, south, , north] = over;
    const east = wanted?.inDegrees && over[2] < west ? over[2] + 360 : over[2];
    if (west < east && south < north) return [[west, south, east, north], wanted];
  }
  throw mustBe(
    "The extent of a blank raster",
    "[west, south, east, north], a raster, or a vector with geometry (await readVector)",
    over,
  );
}

/** Their own box may hold far more than they do: across the antimeridian, it goes round the globe. */
function boxOfShapes(vector: VectorLayer<unknown>, to: Projection): Box {
  const [reprojected, box] = [reprojection(vector.name, vector.projection, to), emptyBox()];
  for (const { geometry } of vector.raw)
    for (const path of pathsOf(partsOf(reprojected(geometry)))) for (const [x, y] of path) stretch(box, x, y);
  return box;
}

function boxIn([west, south, east, north]: Box, from: Projection, to: Projection): Box {
  const [transform, box] = [transformBetween(from, to), emptyBox()];
  for (let i = 0; i <= STEPS; i++)
    for (let j = 0; j <= STEPS; j++)
      stretch(box, ...transform(west + ((east - west) * i) / STEPS, south + ((north - south) * j) / STEPS));
  return box;
}
