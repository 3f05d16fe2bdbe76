// UTM and Web Mercator, which most maps are in, so that they need no PROJ.
import { atan, atan2, cos, exp, log, sin } from "../../core/util/portable/math.js";
import type { Transforms } from "../../core/geo/crs/projection.js";
import type { Position } from "../../core/geo/place.js";

const RADIUS = 6378137;
const RADIANS = Math.PI / 180;
const NOWHERE: Position = [NaN, NaN];

const wrapped = (lon: number): number => (Math.abs(lon) > 180 + 1e-10 ? lon - 360 * Math.round(lon / 360) : lon);

export const WEB_MERCATOR: Transforms = {
  toLonLat: (x, y) =>
    Number.isFinite(x + y) ? [wrapped(x / RADIUS / RADIANS), (2 * atan(exp(y / RADIUS))) / RADIANS - 90] : NOWHERE,
  fromLonLat(lon, lat) {
    if (!(Math.abs(lat) < 90 && Number.isFinite(lon))) return NOWHERE;
    const angle = Math.abs(lat) * RADIANS;
    return [RADIUS * wrapped(lon) * RADIANS, Math.sign(lat) * RADIUS * log((1 + sin(angle)) / cos(angle))];
  },
};

/**
 * Krüger's series, from Karney's "Transverse Mercator with an accuracy of a few nanometers" (2011). Row k has the
 * factors of n to the powers from k to 6, where n is the third flattening.
 */
// prettier-ignore
const SERIES = {
  toConformal: [[-2, 2/3, 4/3, -82/45, 32/45, 4642/4725], [5/3, -16/15, -13/9, 904/315, -1522/945], [-26/15, 34/21, 8/5, -12686/2835], [1237/630, -12/5, -24832/14175], [-734/315, 109598/31185], [444337/155925]],
  fromConformal: [[2, -2/3, -2, 116/45, 26/45, -2854/675], [7/3, -8/5, -227/45, 2704/315, 2323/945], [56/15, -136/35, -1262/105, 73814/2835], [4279/630, -332/35, -399572/14175], [4174/315, -144838/6237], [601676/22275]],
  toPlane: [[1/2, -2/3, 5/16, 41/180, -127/288, 7891/37800], [13/48, -3/5, 557/1440, 281/630, -1983433/1935360], [61/240, -103/140, 15061/26880, 167603/181440], [49561/161280, -179/168, 6601661/7257600], [34729/80640, -3418889/1995840], [212378941/319334400]],
  fromPlane: [[-1/2, 2/3, -37/96, 1/360, 81/512, -96199/604800], [-1/48, -1/15, 437/1440, -46/105, 1118711/3870720], [-17/480, 37/840, 209/4480, -5569/90720], [-4397/161280, 11/504, 830251/7257600], [-4583/161280, 108847/3991680], [-20648693/638668800]],
};
/** The series hold up to this many radii from the central meridian. */
const WIDEST = 2.623395162778;

/** z + Σ terms[k]·sin(2(k + 1)z) for z = north + i·east, by Clenshaw's sum, as east and north. */
function withSeries(terms: number[], east: number, north: number): Position {
  const sine = sin(2 * north);
  const cosine = cos(2 * north);
  const grown = east === 0 ? 1 : exp(2 * east);
  const sinh = (grown - 1 / grown) / 2;
  const cosh = (grown + 1 / grown) / 2;
  let real = 0;
  let imaginary = 0;
  let lastReal = 0;
  let lastImaginary = 0;
  for (let k = terms.length - 1; k >= 0; k--) {
    const nextReal = 2 * (cosine * cosh * real + sine * sinh * imaginary) - lastReal + terms[k];
    const nextImaginary = 2 * (cosine * cosh * imaginary - sine * sinh * real) - lastImaginary;
    lastReal = real;
    lastImaginary = imaginary;
    real = nextReal;
    imaginary = nextImaginary;
  }
  return [
    east + sine * cosh * imaginary + cosine * sinh * real,
    north + sine * cosh * real - cosine * sinh * imaginary,
  ];
}

export function utm(zone: number, isSouth: boolean, inverseFlattening: number): Transforms {
  const n = 1 / (2 * inverseFlattening - 1);
  const [toConformal, fromConformal, toPlane, fromPlane] = Object.values(SERIES).map((rows) =>
    rows.map((row, k) => [...Array(k).fill(0), ...row].reduceRight((sum, factor) => n * (sum + factor), 0)),
  );
  const scale = ((0.9996 * RADIUS) / (1 + n)) * (1 + n * n * (1 / 4 + (n * n) / 64));
  const [meridian, equator] = [6 * zone - 183, isSouth ? 1e7 : 0];
  return {
    toLonLat(x, y) {
      if (!(Math.abs(x - 5e5) <= WIDEST * scale && Number.isFinite(y))) return NOWHERE;
      const onSphere = withSeries(fromPlane, (x - 5e5) / scale, (y - equator) / scale);
      const grown = exp(onSphere[0]);
      const sinh = (grown - 1 / grown) / 2;
      const cosine = cos(onSphere[1]);
      const conformal = atan2(sin(onSphere[1]), Math.sqrt(sinh * sinh + cosine * cosine));
      return [wrapped(meridian + atan2(sinh, cosine) / RADIANS), withSeries(fromConformal, 0, conformal)[1] / RADIANS];
    },
    fromLonLat(lon, lat) {
      const conformal = withSeries(toConformal, 0, lat * RADIANS)[1];
      const cosine = cos(conformal);
      const angle = (lon - meridian) * RADIANS;
      const aside = cosine * sin(angle);
      const east = log((1 + aside) / (1 - aside)) / 2;
      const onPlane = withSeries(toPlane, east, atan2(sin(conformal), cosine * cos(angle)));
      if (!(Math.abs(onPlane[0]) <= WIDEST && Math.abs(lat) <= 90)) return NOWHERE;
      return [5e5 + scale * onPlane[0], equator + scale * onPlane[1]];
    },
  };
}
