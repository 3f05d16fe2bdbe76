// Lengths on the ground, in any CRS.
import { atan, cos, exp, hypot, sin, square } from "../../util/portable/math.js";
import { FlatMetric, type Metric, shortest } from "./metric.js";
import type { Position } from "../place.js";
import type { Projection, Transform } from "./projection.js";

// The WGS 84 ellipsoid. A sphere would be off by more than the 0.5% that is promised.
const RADIUS = 6378137;
const FLATTENING = 1 / 298.257223563;
const E2 = FLATTENING * (2 - FLATTENING);
const RADIANS = Math.PI / 180;

/** Up to this many metres, the map's scale half-way between two points gives their distance within 0.1%. */
export const NEAR = 50_000;
/** A projection's scale is measured once for each square of this many metres. */
const PATCH = 2000;
const PATCHES_KEPT = 128;

/** Between such steps of latitude, a straight line gives the scale to one part in a hundred million. */
const STEPS_A_DEGREE = 64;

let byLatitude: Float64Array | undefined;

/** The metres in a degree east and in a degree north, in turn. A cosine for every distance would take most of its time. */
function scalesByLatitude(): Float64Array {
  const scales = new Float64Array(2 * (90 * STEPS_A_DEGREE + 2));
  for (let at = 0; at < scales.length; at += 2) {
    const cosine = cos((at / 2 / STEPS_A_DEGREE) * RADIANS);
    const w = 1 - E2 * (1 - cosine * cosine);
    const primeVertical = (RADIUS * RADIANS) / Math.sqrt(w);
    scales[at] = primeVertical * Math.abs(cosine);
    scales[at + 1] = (primeVertical * (1 - E2)) / w;
  }
  return scales;
}

/** The length of the geodesic in metres, by Andoyer's formula: within 0.2% even between opposite points. */
function geodesic([lon0, lat0]: Position, [lon1, lat1]: Position): number {
  const squaredSine = (degrees: number): number => square(sin((degrees / 2) * RADIANS));
  const [f, g, l] = [squaredSine(lat0 + lat1), squaredSine(lat0 - lat1), squaredSine(lon0 - lon1)];
  const s = g * (1 - l) + (1 - f) * l;
  const c = (1 - g) * (1 - l) + f * l;
  if (s === 0) return 0;
  if (c < 1e-12) return Math.PI * RADIUS * (1 - FLATTENING / 2);
  const half = atan(Math.sqrt(s / c));
  const r = Math.sqrt(s * c) / half;
  const bulge = ((3 * r - 1) / (2 * c)) * f * (1 - g) - ((3 * r + 1) / (2 * s)) * (1 - f) * g;
  return 2 * half * RADIUS * (1 + FLATTENING * bulge);
}

/** Ground metres, whatever the CRS. */
class GroundMetric implements Metric {
  dx = 0;
  dy = 0;
  // The scale at the last point given to `scaleAt`: east = alongX·x + skew·y, and north = alongY·y.
  private alongX = 1;
  private skew = 0;
  private alongY = 1;
  /** Five numbers a patch: its column, its row and its scale. */
  private readonly patches: Float64Array;
  private readonly isLonLat: boolean;
  private readonly toLonLat: Transform;

  constructor(
    private readonly projection: Projection,
    readonly periodX: number,
    readonly periodY: number,
  ) {
    this.isLonLat = Number.isNaN(projection.metresPerUnit);
    this.toLonLat = (projection.onDatum ?? projection).toLonLat;
    this.patches = new Float64Array(this.isLonLat ? 0 : 5 * square(PATCHES_KEPT));
  }

  offset(x0: number, y0: number, x1: number, y1: number): void {
    const x = shortest(x1 - x0, this.periodX);
    const y = shortest(y1 - y0, this.periodY);
    this.scaleAt(x0 + x / 2, y0 + y / 2);
    this.dx = this.alongX * x + this.skew * y;
    this.dy = this.alongY * y;
    const squared = this.dx * this.dx + this.dy * this.dy;
    // Beside a pole, even a short way can cross many meridians.
    if (squared > NEAR * NEAR || (this.projection.inDegrees && Math.abs(x) > 5)) {
      const { toLonLat } = this;
      const correction = geodesic(toLonLat(x0, y0), toLonLat(x0 + x, y0 + y)) / Math.sqrt(squared) || 1;
      this.dx *= correction;
      this.dy *= correction;
    }
  }

  shifted(x: number, y: number, dx: number, dy: number): Position {
    let byX = 0;
    let byY = 0;
    // The scale that counts is the one half-way, which each round finds more exactly.
    for (let round = 0; round < 3; round++) {
      this.scaleAt(x + byX / 2, y + byY / 2);
      byY = dy / this.alongY;
      byX = (dx - this.skew * byY) / this.alongX;
    }
    const length = Math.sqrt(dx * dx + dy * dy);
    for (let round = 0; length > NEAR && round < 4; round++) {
      this.offset(x, y, x + byX, y + byY);
      const correction = length / hypot(this.dx, this.dy);
      byX *= correction;
      byY *= correction;
    }
    return [x + byX, y + byY];
  }

  reach(x: number, y: number, radius: number): Position {
    if (this.projection.inDegrees) {
      const north = radius / 110_500;
      const latitude = Math.abs(y) + north;
      this.scaleAt(x, latitude);
      return [latitude < 90 ? (1.01 * radius) / this.alongX : Infinity, north];
    }
    this.scaleAt(x, y);
    // The farther from the point, the more the projection may stretch.
    const north = (radius * 1.01 * exp(radius / 500_000)) / this.alongY;
    return [(north * hypot(this.alongY, this.skew)) / this.alongX, north];
  }

  private scaleAt(x: number, y: number): void {
    if (this.isLonLat) {
      const scales = (byLatitude ??= scalesByLatitude());
      // Past a pole, a meridian goes on down the other side.
      const steps = Math.abs(shortest(y, 180)) * STEPS_A_DEGREE;
      const at = 2 * (steps | 0);
      const share = steps - (steps | 0);
      this.alongX = scales[at] + share * (scales[at + 2] - scales[at]);
      this.alongY = scales[at + 1] + share * (scales[at + 3] - scales[at + 1]);
    } else this.scaleOfPatch(x, y);
  }

  private scaleOfPatch(x: number, y: number): void {
    const { patches } = this;
    const side = PATCH / this.projection.metresPerUnit;
    const column = Math.floor(x / side);
    const row = Math.floor(y / side);
    const at = 5 * ((row & (PATCHES_KEPT - 1)) * PATCHES_KEPT + (column & (PATCHES_KEPT - 1)));
    if (patches[at] !== column || patches[at + 1] !== row || patches[at + 2] === 0)
      patches.set([column, row, ...this.measure((column + 0.5) * side, (row + 0.5) * side, side / 2)], at);
    this.alongX = patches[at + 2];
    this.skew = patches[at + 3];
    this.alongY = patches[at + 4];
  }

  /** From the three sides of a small triangle on the ground. */
  private measure(x: number, y: number, step: number): [number, number, number] {
    const [{ toLonLat }, { metresPerUnit }] = [this, this.projection];
    const [corner, east, north] = [toLonLat(x, y), toLonLat(x + step, y), toLonLat(x, y + step)];
    const [a, b, c] = [geodesic(corner, east), geodesic(corner, north), geodesic(east, north)].map((m) => m / step);
    const skew = (a * a + b * b - c * c) / (2 * a);
    const alongY = Math.sqrt(b * b - skew * skew);
    const distortion = Math.max(Math.abs(a - metresPerUnit), Math.abs(alongY - metresPerUnit), Math.abs(skew));
    // Where a map is as true as UTM, its own metres serve, so that cells of 30 m are 30 m apart.
    return distortion > 0.002 * metresPerUnit ? [a, skew, alongY] : [metresPerUnit, 0, metresPerUnit];
  }
}

export function metricOf(projection: Projection | undefined, periodX = Infinity, periodY = Infinity): Metric {
  if (!projection) return new FlatMetric(periodX, periodY);
  return new GroundMetric(projection, projection.inDegrees ? Math.min(periodX, 360) : periodX, periodY);
}
