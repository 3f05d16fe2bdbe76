// Features on a raster's cells.
import { mustBe, unknownName } from "../../../util/errors.js";
import { cellValues } from "../../../util/memory.js";
import type { CellGeometry } from "../../../geo/cells/cell-geometry.js";
import { boxOf, type GeometryParts, partsOf, pathsOf, shiftsOnto } from "../../../geo/geometry/parts.js";
import { showBox } from "../../../geo/place.js";
import { keysIn } from "../../../geo/geometry/properties.js";
import type { RasterCells } from "../resampling/resample.js";
import { reprojection } from "../../../geo/geometry/transform.js";
import type { VectorLayer } from "../../vector/vector.js";

/** The parts of each feature, in the CRS of the cells. */
export function partsOn({ name, projection, raw }: VectorLayer<unknown>, cells: CellGeometry): GeometryParts[] {
  const reproject = reprojection(name, projection, cells.projection);
  return raw.map(({ geometry }) => partsOf(projection === cells.projection ? geometry : reproject(geometry)));
}

/** Features that are all somewhere else would give an empty result in silence. */
export function checkMeets(name: string, features: GeometryParts[], raster: string, cells: CellGeometry): void {
  const box = boxOf(features.flatMap(pathsOf));
  if (box[0] > box[2] || shiftsOnto(box, cells.box, cells.metric).length > 0) return;
  throw new Error(
    `"${name}" covers ${showBox(box)}, and misses "${raster}", which covers ${showBox(cells.box)}. Check their CRSs.`,
  );
}

/** The features' values on a raster's cells with data. A feature with no value leaves no-data. */
export function rasterize<F>(
  { name, cellGeometry, values }: RasterCells,
  vector: VectorLayer<F>,
  value: number | string | ((feature: F) => number),
  background: number,
): Float64Array {
  if (typeof background !== "number")
    throw mustBe("The background of rasterize", "a number, or NaN for no-data", background);
  const { raw, features } = vector;
  if (typeof value === "string" && raw.length > 0 && !raw.some(({ properties }) => Object.hasOwn(properties, value)))
    throw unknownName(`property of "${vector.name}"`, value, keysIn(raw.map((it) => it.properties)));
  const all = partsOn(vector, cellGeometry);
  checkMeets(vector.name, all, name, cellGeometry);
  const result = cellValues(cellGeometry.size);
  if (!Object.is(background, 0)) result.fill(background);
  const valueOf = (i: number): unknown =>
    typeof value === "function"
      ? value(features[i])
      : typeof value === "string"
        ? (raw[i].properties[value] ?? NaN)
        : value;
  all.forEach(({ points, lines, polygons }, i) => {
    const own = valueOf(i);
    const what = (): string => `The value to rasterize for feature ${i + 1} of "${vector.name}"`;
    if (typeof own !== "number") throw mustBe(what(), "a number (a function can make one)", own);
    const write = (first: number, end: number): void => void result.fill(own, first, end);
    for (const [x, y] of points) cellGeometry.coverPoint(x, y, write);
    for (const line of lines) cellGeometry.coverLine(line, write);
    for (const rings of polygons) cellGeometry.coverPolygon(rings, write);
  });
  for (let cell = 0; cell < result.length; cell++) if (values[cell] !== values[cell]) result[cell] = NaN;
  return result;
}
