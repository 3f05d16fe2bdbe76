// The public types of layers, and the one way to make a raster with no file or model.
export { blankRaster } from "./raster/blank.js";
export type { PathOptions, Raster, RasterHit, RasterPath } from "./raster/types.js";
export type { Total } from "./total.js";
export type { GeoFeature, JoinOptions, Shape, Vector, VectorHit } from "./vector/types.js";
