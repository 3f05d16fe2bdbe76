// The public types of layers, and the one way to make a raster with no file or model.
import type { Raster } from "./raster/types.js";
import type { Vector } from "./vector/types.js";

export type { PathOptions, Raster, RasterHit, RasterPath } from "./raster/types.js";
export type { Total } from "./total.js";
export type { GeoFeature, JoinOptions, Shape, Vector, VectorHit } from "./vector/types.js";

/**
 * A raster with cells of `cellSize`, in ground metres on a map, that covers a vector, a raster or [west, south, east,
 * north]. `crs` is that of its cells, and of the four numbers. Each cell has `fill`, by default 0.
 */
export async function blankRaster(
  over: Vector<unknown> | Raster | readonly number[],
  options: { cellSize: number; crs?: string; fill?: number },
): Promise<Raster> {
  return (await import("./raster/blank.js")).makeBlank(over, options);
}
