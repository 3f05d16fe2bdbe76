export type { Raster, RasterHit } from "./raster.js";
export type { GeoFeature, Vector, VectorHit } from "./vector.js";
