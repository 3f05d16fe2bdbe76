// Puts into WKT a CRS that a GeoTIFF spells out, with a key for each of its parts.
import { proj, type Projection, projectionOf } from "../../../core/geo/crs/projection.js";

type Keys = Map<number, number | number[] | string | undefined>;

const [CITATION, GEOGRAPHIC_CODE, GEOGRAPHIC_CITATION, DATUM, MERIDIAN] = [1026, 2048, 2049, 2050, 2051];
const [ANGULAR_UNIT, ELLIPSOID, SEMI_MAJOR, SEMI_MINOR, INVERSE_FLATTENING] = [2054, 2056, 2057, 2058, 2059];
const [MERIDIAN_LONGITUDE, SHIFT, PROJECTED_CITATION, CONVERSION, METHOD] = [2061, 2062, 3073, 3074, 3075];
const [LINEAR_UNIT, FIRST_PARALLEL, ORIGIN_LATITUDE] = [3076, 3078, 3081];
const [USER_DEFINED, MERCATOR] = [32767, 7];
const DEGREE = Math.PI / 180;

/** The keys that may hold each parameter. Writers disagree on which belongs to a method. */
const PARAMETERS: Record<string, number[]> = {
  latitude_of_origin: [ORIGIN_LATITUDE, 3085, 3089],
  central_meridian: [3095, 3080, 3084, 3088],
  latitude_of_center: [ORIGIN_LATITUDE, 3085, 3089],
  longitude_of_center: [3080, 3084, 3088],
  standard_parallel_1: [FIRST_PARALLEL],
  standard_parallel_2: [3079],
  azimuth: [3094],
  rectified_grid_angle: [3096, 3094],
  scale_factor: [3092, 3093],
  false_easting: [3082, 3090, 3086],
  false_northing: [3083, 3091, 3087],
};

const ORIGIN = "latitude_of_origin central_meridian";
const CENTRE = "latitude_of_center longitude_of_center";
const PARALLELS = "standard_parallel_1 standard_parallel_2";
/** By GeoTIFF's number: the method's name in WKT, then its parameters but for the false origin. */
const METHODS: Record<number, string> = {
  1: `Transverse_Mercator ${ORIGIN} scale_factor`,
  3: `Hotine_Oblique_Mercator ${CENTRE} azimuth rectified_grid_angle scale_factor`,
  4: `Laborde_Oblique_Mercator ${CENTRE} azimuth scale_factor`,
  7: `Mercator_1SP ${ORIGIN} scale_factor`,
  8: `Lambert_Conformal_Conic_2SP ${ORIGIN} ${PARALLELS}`,
  9: `Lambert_Conformal_Conic_1SP ${ORIGIN} scale_factor`,
  10: `Lambert_Azimuthal_Equal_Area ${CENTRE}`,
  11: `Albers_Conic_Equal_Area ${CENTRE} ${PARALLELS}`,
  12: `Azimuthal_Equidistant ${CENTRE}`,
  13: `Equidistant_Conic ${CENTRE} ${PARALLELS}`,
  14: `Stereographic ${ORIGIN} scale_factor`,
  15: `Polar_Stereographic ${ORIGIN} scale_factor`,
  16: `Oblique_Stereographic ${ORIGIN} scale_factor`,
  17: `Equirectangular ${ORIGIN} standard_parallel_1`,
  18: `Cassini_Soldner ${ORIGIN}`,
  19: `Gnomonic ${ORIGIN}`,
  20: `Miller_Cylindrical ${CENTRE}`,
  21: `Orthographic ${ORIGIN}`,
  22: `Polyconic ${ORIGIN}`,
  23: "Robinson longitude_of_center",
  24: "Sinusoidal longitude_of_center",
  25: "VanDerGrinten central_meridian",
  26: `New_Zealand_Map_Grid ${ORIGIN}`,
  27: `Transverse_Mercator_South_Orientated ${ORIGIN} scale_factor`,
  28: "Cylindrical_Equal_Area standard_parallel_1 central_meridian",
  9815: `Hotine_Oblique_Mercator_Azimuth_Center ${CENTRE} azimuth rectified_grid_angle scale_factor`,
};

export function spelledProjection(keys: Keys, isGeographic: boolean): Projection {
  const { wkt: geographic, angle } = geographicOf(keys);
  if (isGeographic) return projectionOf(geographic);
  const metres = unitOf(keys, LINEAR_UNIT) ?? 1;
  const name =
    [PROJECTED_CITATION, CITATION].map((key) => cited(keys.get(key), "PCS Name")).find((it) => it !== "unknown") ??
    "unknown";
  const projected = (conversion: string): Projection =>
    projectionOf(proj().inUnit(`PROJCS["${name}",${geographic},${conversion},UNIT["metre",1]]`, metres));
  const conversion = partOf(keys, CONVERSION, "coordinateOperation") ?? conversionOf(keys, metres);
  if (Math.abs(angle / DEGREE - 1) < 1e-9) return projected(conversion);

  // Some writers give angles in the stated unit, and others in degrees. Only a CRS that has a name can settle which.
  const fromDegrees = conversion.replace(
    /("(?!false|scale)\w+",)([^\]]+)/g,
    (_, key, value) => key + (value * DEGREE) / angle,
  );
  for (const each of [fromDegrees, conversion]) {
    const projection = projected(each);
    if (/^\w+:\w+$/.test(projection.name)) return projection;
  }
  throw unclear("its angles may be in degrees or in another unit");
}

/** In metres or radians. The size of a unit that has no code is in the next key. */
export function unitOf(keys: Keys, key: number): number | undefined {
  const code = Number(keys.get(key));
  if (code === 9001) return 1;
  if (!code || code === USER_DEFINED) return Number(keys.get(key + 1)) || undefined;
  const size = proj().unit(code);
  if (!size) throw unclear(`it has the unknown unit ${code}`);
  return size;
}

function geographicOf(keys: Keys): { wkt: string; angle: number } {
  const citation = keys.get(GEOGRAPHIC_CITATION);
  let wkt = partOf(keys, GEOGRAPHIC_CODE, "crs");
  if (!wkt) {
    const angle = unitOf(keys, ANGULAR_UNIT) ?? DEGREE;
    const datum = partOf(keys, DATUM, "datum") ?? `DATUM["${cited(citation, "Datum")}",${ellipsoidOf(keys)}]`;
    const longitude = (Number(keys.get(MERIDIAN_LONGITUDE) ?? 0) * angle) / DEGREE;
    if (longitude && Math.abs(angle / DEGREE - 1) > 1e-9 && cited(citation, "Primem") !== "Paris")
      throw unclear("its prime meridian may be in degrees or in another unit");
    const name = longitude ? cited(citation, "Primem") : "Greenwich";
    const meridian =
      partOf(keys, MERIDIAN, "meridian") ?? `PRIMEM["${name}",${name === "Paris" ? 2.33722917 : longitude}]`;
    wkt = `GEOGCS["${cited(citation, "GCS Name")}",${datum},${meridian},UNIT["unknown",${angle}]]`;
  }
  const shift = keys.get(SHIFT);
  if (Array.isArray(shift)) wkt = wkt.replace(/SPHEROID\[[^[\]]*(\[[^\]]*\])?\]/, `$&,TOWGS84[${shift}]`);
  return { wkt, angle: Number(/UNIT\["[^"]*",([^,\]]*)/.exec(wkt)?.[1]) };
}

function ellipsoidOf(keys: Keys): string {
  const [major, minor, stated] = [SEMI_MAJOR, SEMI_MINOR, INVERSE_FLATTENING].map((key) => Number(keys.get(key)));
  const coded = partOf(keys, ELLIPSOID, "ellipsoid");
  if (!coded && !(major > 0)) throw unclear("it has no datum or ellipsoid");
  return coded ?? `SPHEROID["unknown",${major},${stated || (minor < major ? major / (major - minor) : 0)}]`;
}

function conversionOf(keys: Keys, metres: number): string {
  const number = Number(keys.get(METHOD));
  const hasParallel = number === MERCATOR && keys.has(FIRST_PARALLEL);
  const words = hasParallel ? "Mercator_2SP standard_parallel_1 central_meridian" : METHODS[number];
  if (!words) throw unclear(number ? `it has the unknown method ${number}` : "it has no known code or method");
  const [method, ...names] = words.split(" ");
  const parameters = [...names, "false_easting", "false_northing"].map((name) => {
    const key = PARAMETERS[name].find((it) => keys.has(it));
    const value = key ? Number(keys.get(key)) : name === "scale_factor" ? 1 : 0;
    return `PARAMETER["${name}",${name.startsWith("false") ? value * metres : value}]`;
  });
  return `PROJECTION["${method}"],${parameters}`;
}

/** The WKT of the code in a key, if that has one. */
function partOf(keys: Keys, key: number, kind: string): string | undefined {
  const code = Number(keys.get(key));
  return code > 0 && code < USER_DEFINED ? proj().part(kind, code) : undefined;
}

/** A citation is a name, or several, as in "GCS Name = Tokyo|Datum = D_Tokyo|". */
function cited(citation: unknown, label: string): string {
  const text = typeof citation === "string" ? citation.replace(/["[\]]/g, "") : "";
  const whole = label.endsWith("Name") && !text.includes(" = ") ? text.split("|")[0] : "";
  return new RegExp(`${label} = ([^|]*)`).exec(text)?.[1] || whole || "unknown";
}

function unclear(reason: string): Error {
  return new Error(`Its CRS cannot be made out: ${reason}. Say what it is in with the \`crs\` option.`);
}
