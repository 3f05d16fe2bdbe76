// A GeoTIFF's keys, and the CRS that they give.
import { projectionFromText } from "../../../core/geo/crs/naming.js";
import { proj, type Projection, projectionOf } from "../../../core/geo/crs/projection.js";
import { projectionOfCode } from "../../crs/resolve.js";
import { spelledProjection, unitOf } from "./spelled-crs.js";
import { type TiffImage, TAGS } from "./tiff.js";

type Keys = Map<number, number | number[] | string | undefined>;

export const [MODEL_TYPE, RASTER_TYPE, CITATION, GEOGRAPHIC_CODE] = [1024, 1025, 1026, 2048];
export const [PROJECTED_CODE, PROJECTED_CITATION] = [3072, 3073];
export const USER_DEFINED = 32767;
const LINEAR_UNIT = 3076;
const [PROJECTED, GEOGRAPHIC] = [1, 2];

/** A GeoTIFF's keys, by number. */
export function keysOf(image: TiffImage): Keys {
  const [directory = [], doubles = []] = [image.numbers("geoKeys"), image.numbers("geoDoubles")];
  const text = image.text("geoText") ?? "";
  const keys: Keys = new Map();
  for (let at = 4; at + 4 <= directory.length; at += 4) {
    const [key, tag, count, value] = directory.slice(at, at + 4);
    const numbers = [...(tag === TAGS.geoDoubles ? doubles : directory).slice(value, value + count)];
    keys.set(
      key,
      tag === 0
        ? value
        : tag === TAGS.geoText
          ? text.slice(value, value + count - 1)
          : count === 1
            ? numbers[0]
            : numbers,
    );
  }
  return keys;
}

/** Throws where the CRS cannot be made out. */
export function projectionFromKeys(keys: Keys): Projection | undefined {
  const model =
    keys.get(MODEL_TYPE) ?? (keys.has(PROJECTED_CODE) || !keys.has(GEOGRAPHIC_CODE) ? undefined : GEOGRAPHIC);
  const isGeographic = model === GEOGRAPHIC;
  const code = Number(keys.get(isGeographic ? GEOGRAPHIC_CODE : PROJECTED_CODE));
  const coded = code === USER_DEFINED ? undefined : projectionOfCode(code);
  if (coded) {
    // The keys may give a code another unit, as many files in feet do.
    const metres = coded.isGeographic ? undefined : unitOf(keys, LINEAR_UNIT);
    const isOwnUnit = !metres || Math.abs(metres / coded.metresPerUnit - 1) < 1e-8;
    return isOwnUnit ? coded : projectionOf(proj().inUnit(coded.name, metres));
  }
  // Some projections are written only as Esri's text.
  const wkt = [PROJECTED_CITATION, CITATION]
    .map((key) => /ESRI PE String = (.*\])/s.exec(`${keys.get(key)}`)?.[1])
    .find(Boolean);
  if (wkt) return projectionFromText(wkt);
  return isGeographic || code || model === PROJECTED ? spelledProjection(keys, isGeographic) : undefined;
}
