// The public types of layers.
export type { PathOptions, Raster, RasterHit, RasterPath } from "./raster/types.js";
export type { Total } from "./total.js";
export type { GeoFeature, JoinOptions, Shape, Vector, VectorHit } from "./vector/types.js";
