// Lines and polygons as the pixels of a picture.
import { Coverage } from "../../../core/geo/geometry/coverage.js";
import type { Path } from "../../../core/geo/geometry/parts.js";
import type { MapView } from "../view.js";
import type { Bitmap } from "./picture.js";

/** Paints shapes that are too many to be marks into a bitmap. They are given in the view's pixels. */
export class BitmapPainter {
  readonly bitmap: Bitmap;
  private readonly scaleX: number;
  private readonly scaleY: number;
  private readonly coverage: Coverage;

  constructor(view: MapView, [width, height] = view.finest) {
    this.bitmap = { width, height, values: new Float32Array(width * height).fill(NaN) };
    this.scaleX = width / view.width;
    this.scaleY = height / view.height;
    this.coverage = new Coverage(width, height);
  }

  /** -1 outside. */
  pixelAt(x: number, y: number): number {
    const { width, height } = this.bitmap;
    const column = Math.floor(x * this.scaleX);
    const row = Math.floor(y * this.scaleY);
    return column >= 0 && column < width && row >= 0 && row < height ? row * width + column : -1;
  }

  line(x0: number, y0: number, x1: number, y1: number, value: number): void {
    const steps = Math.min(10_000, Math.ceil(this.scaleX * Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0)))) || 1;
    const { width, height, values } = this.bitmap;
    const dx = ((x1 - x0) * this.scaleX) / steps;
    const dy = ((y1 - y0) * this.scaleY) / steps;
    for (let i = 0, x = x0 * this.scaleX, y = y0 * this.scaleY; i <= steps; i++, x += dx, y += dy)
      if (x >= 0 && x < width && y >= 0 && y < height) values[Math.imul(y, width) + (x | 0)] = value;
  }

  path(path: Path, value: number): void {
    for (let i = 1; i < path.length; i++) this.line(path[i - 1][0], path[i - 1][1], path[i][0], path[i][1], value);
  }

  /** Rings after the first are holes. */
  fill(rings: readonly Path[], value: number): void {
    const { values } = this.bitmap;
    const [outer, ...holes] = rings.map((ring) => this.inPixels(ring));
    let largest = 0;
    const paint = (pixel: number, area: number): void => {
      const isFree = values[pixel] !== values[pixel];
      // A polygon that is far smaller than a pixel still gets one.
      if (area > (!isFree ? 0.5 : largest > 0 ? 0.01 : 0)) values[pixel] = value;
      largest = Math.max(largest, area);
    };
    this.coverage.each(outer, paint, holes);
  }

  private inPixels(ring: Path): number[] {
    const flat = [];
    for (const point of ring) flat.push(point[0] * this.scaleX, point[1] * this.scaleY);
    return flat;
  }
}
