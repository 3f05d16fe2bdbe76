// A GeoTIFF's keys, and the CRS that they give.
import { projectionFromText } from "../../../core/geo/crs/naming.js";
import { epsgDefinition, type Projection, projectionOf } from "../../../core/geo/crs/projection.js";
import { type TiffImage, TAGS } from "./tiff.js";

type Keys = Partial<Record<string, number | number[] | string>>;

interface Converter {
  names: Record<number, string>;
  toProj4(keys: Keys): { proj4: string; isGCS: boolean; errors: object; conversionParameters: { x: number } };
}

export const [MODEL_TYPE, RASTER_TYPE, CITATION, GEOGRAPHIC_CODE] = [1024, 1025, 1026, 2048];
export const [PROJECTED_CODE, PROJECTED_CITATION] = [3072, 3073];
const [METHOD, LINEAR_UNIT] = [3075, 3076];
const GEOGRAPHIC = 2;
const [OBLIQUE_MERCATOR, MERCATOR, POLAR_STEREOGRAPHIC, EQUIRECTANGULAR, SOUTH_ORIENTED] = [3, 7, 15, 17, 27];
const METRES_PER_UNIT: Record<number, number> = { 9001: 1, 9002: 0.3048, 9003: 1200 / 3937 };

/** A GeoTIFF's keys, by number. */
export function keysOf(image: TiffImage): Map<number, Keys[string]> {
  const [directory = [], doubles = []] = [image.numbers("geoKeys"), image.numbers("geoDoubles")];
  const text = image.text("geoText") ?? "";
  const keys = new Map<number, Keys[string]>();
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

let converter: Converter | undefined;

/** Unless these keys do without it. */
export async function loadConverter(numbered?: Map<number, Keys[string]>): Promise<void> {
  if (converter || (numbered && !crsIn(numbered)?.isSpelledOut)) return;
  const [{ globals }, keys] = await Promise.all([import("geotiff"), import("geotiff-geokeys-to-proj4")]);
  // Its own declarations do not resolve as an ES module.
  converter = { names: globals.geoKeyNames, toProj4: (keys as unknown as Converter).toProj4 };
}

/** How the keys give a CRS: by an EPSG code, as text, or spelled out in a key for each parameter. */
function crsIn(
  numbered: Map<number, Keys[string]>,
): { geographic: boolean; code?: number; wkt?: string; isSpelledOut?: boolean } | undefined {
  const model =
    numbered.get(MODEL_TYPE) ??
    (numbered.has(PROJECTED_CODE) || !numbered.has(GEOGRAPHIC_CODE) ? undefined : GEOGRAPHIC);
  const geographic = model === GEOGRAPHIC;
  const code = Number(numbered.get(geographic ? GEOGRAPHIC_CODE : PROJECTED_CODE));
  // Some projections are written only as ESRI's text.
  const wkt = /ESRI PE String = (.*\])/.exec(String(numbered.get(PROJECTED_CITATION) ?? numbered.get(CITATION)))?.[1];
  if (!(geographic || code || wkt || model === 1)) return undefined;
  if (code === 4326 || epsgDefinition(code)) return { geographic, code };
  return wkt && !numbered.has(METHOD) ? { geographic, wkt } : { geographic, isSpelledOut: true };
}

/** Throws where the CRS cannot be made out. */
export function projectionFromKeys(numbered: Map<number, Keys[string]>): Projection | undefined {
  const crs = crsIn(numbered);
  if (!crs) return undefined;
  const { geographic, code, wkt } = crs;
  if (code) return inOwnUnits(projectionOf(`EPSG:${code}`), Number(numbered.get(LINEAR_UNIT)));
  if (wkt) return projectionFromText(wkt);

  const { names, toProj4 } = converter!;
  const keys: Keys = Object.fromEntries([...numbered].map(([key, value]) => [names[key], value]));
  const { proj4, errors, isGCS, conversionParameters } = toProj4(keys);
  // Its definition is in metres or degrees, whatever the file's unit.
  const unit = conversionParameters.x;
  if (
    Object.keys(errors).some((key) => !/vertical|bothGCSAndPCS/.test(key)) ||
    isGCS !== geographic ||
    (isGCS && Math.abs(unit - 1) > 1e-9)
  )
    throw new Error(
      `Its CRS cannot be made out (${JSON.stringify(errors)}). Say what it is in with the \`crs\` option.`,
    );
  const datum = Array.from((keys.GeogTOWGS84GeoKey ?? []) as number[]).join(",");
  const shift = datum
    ? `+towgs84=${datum}`
    : /\+towgs84=\S+/.exec(epsgDefinition(Number(keys.GeographicTypeGeoKey)) ?? "")?.[0];
  const terms = [
    proj4.replace(/ \+(axis=\w+|no_defs)/g, ""),
    isGCS ? "" : `+to_meter=${unit}`,
    shift ?? "",
    corrections(keys),
  ];
  return projectionOf(terms.join(" "));
}

/** The keys may give an EPSG projection another unit, as many files in feet do. */
function inOwnUnits(projection: Projection, unit: number): Projection {
  const metres = METRES_PER_UNIT[unit];
  if (projection.inDegrees || !metres || Math.abs(metres / projection.metresPerUnit - 1) < 1e-8) return projection;
  return projectionOf(`${projection.definition.replace(/ \+(units|to_meter)=\S+/g, "")} +to_meter=${metres}`);
}

/** Mends what the converter gets wrong, by the number of the projection's method. Later terms win. */
function corrections(keys: Keys): string {
  const { ProjStdParallel1GeoKey: parallel, ProjNatOriginLatGeoKey: latitude } = keys;
  switch (keys.ProjCoordTransGeoKey) {
    case OBLIQUE_MERCATOR:
      return `+no_uoff +lonc=${keys.ProjCenterLongGeoKey} +alpha=${keys.ProjAzimuthAngleGeoKey} +gamma=${keys.ProjRectifiedGridAngleGeoKey ?? keys.ProjAzimuthAngleGeoKey}`;
    case MERCATOR:
    case EQUIRECTANGULAR:
      return parallel ? `+lat_ts=${parallel}` : "";
    case POLAR_STEREOGRAPHIC: {
      // Here the "origin" is the latitude of true scale, and the meridian has a key of its own.
      const meridian = keys.ProjStraightVertPoleLongGeoKey ?? keys.ProjNatOriginLongGeoKey ?? 0;
      const trueScale = Math.abs(Number(latitude)) === 90 ? "" : `+lat_ts=${latitude}`;
      return `+proj=stere +lat_0=${90 * Math.sign(Number(latitude))} +lon_0=${meridian} ${trueScale}`;
    }
    case SOUTH_ORIENTED:
      return "+axis=wsu";
    default:
      return "";
  }
}
