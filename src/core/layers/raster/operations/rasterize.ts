import { mustBe, unknownName } from "../../../util/errors.js";
import { cellValues } from "../../../util/memory.js";
import { keysIn } from "../../../geo/geometry/properties.js";
import { burn, checkMeets, partsOn } from "./burn.js";
import type { RasterCells } from "../resampling/resample.js";
import type { VectorLayer } from "../../vector/vector.js";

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
  all.forEach((parts, i) => {
    const own =
      typeof value === "function"
        ? value(features[i])
        : typeof value === "string"
          ? (raw[i].properties[value] ?? NaN)
          : value;
    if (typeof own !== "number")
      throw mustBe(
        `The value to rasterize for feature ${i + 1} of "${vector.name}"`,
        "a number (a function can make one)",
        own,
      );
    burn(cellGeometry, parts, (first, end) => result.fill(own, first, end));
  });
  for (let cell = 0; cell < result.length; cell++) if (values[cell] !== values[cell]) result[cell] = NaN;
  return result;
}
