import type { CellGeometry } from "../../../geo/cells/cell-geometry.js";
import { RasterLayer } from "../raster.js";
import type { Resampling } from "./resample.js";

/** A model's own layer on `cellGeometry`, made from a source, which stays as it is. */
export function layerOn(
  name: string,
  source: RasterLayer,
  cellGeometry: CellGeometry,
  method: Resampling | undefined,
  owner?: object,
  storage?: Float64Array,
): RasterLayer {
  const layer = new RasterLayer(name, cellGeometry, new Float64Array(0), owner);
  layer.replace(source, method, storage);
  return layer;
}
