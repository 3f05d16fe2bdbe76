// Finds a point that stands for a polygon.
import type { Position } from "../place.js";

/** The centroid of the largest part or, where that is outside it, the middle of its widest span at that height. */
export function pointInside(polygons: number[][][][]): Position {
  const parts = polygons.map((rings) => ({ rings, ...centroidOf(rings[0]) }));
  const { rings, x, y } = parts.reduce((largest, part) => (part.area > largest.area ? part : largest));
  const crossings = rings
    .flatMap((ring) =>
      ring.slice(1).flatMap(([x1, y1], i) => {
        const [x0, y0] = ring[i];
        return y0 > y === y1 > y ? [] : [x0 + ((x1 - x0) * (y - y0)) / (y1 - y0)];
      }),
    )
    .sort((a, b) => a - b);
  let widest = [x, x];
  for (let i = 0; i < crossings.length; i += 2) {
    const [west, east] = [crossings[i], crossings[i + 1]];
    if (west < x && x < east) return [x, y];
    if (east - west > widest[1] - widest[0]) widest = [west, east];
  }
  return [(widest[0] + widest[1]) / 2, y];
}

function centroidOf(ring: number[][]): { area: number; x: number; y: number } {
  const [[west, south]] = ring;
  let twice = 0;
  let x = 0;
  let y = 0;
  for (let i = 1; i < ring.length; i++) {
    const [x0, y0, x1, y1] = [ring[i - 1][0] - west, ring[i - 1][1] - south, ring[i][0] - west, ring[i][1] - south];
    const cross = x0 * y1 - x1 * y0;
    [twice, x, y] = [twice + cross, x + (x0 + x1) * cross, y + (y0 + y1) * cross];
  }
  return { area: Math.abs(twice), x: west + (x / (3 * twice) || 0), y: south + (y / (3 * twice) || 0) };
}
