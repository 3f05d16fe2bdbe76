export type { JoinOptions } from "./vector/join.js";
export type { PathOptions, Raster, RasterHit, RasterPath } from "./raster/types.js";
export type { Total } from "./total.js";
export type { GeoFeature, Shape, Vector, VectorHit } from "./vector/types.js";
