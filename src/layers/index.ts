export type { JoinOptions } from "./join.js";
export type { Raster, RasterHit } from "./raster-types.js";
export type { GeoFeature, Shape, Vector, VectorHit } from "./vector-types.js";
