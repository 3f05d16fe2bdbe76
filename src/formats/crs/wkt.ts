// Writes a CRS as WKT 1, which no library here does.
import { host } from "#host";
import type { Projection } from "../../core/geo/crs/projection.js";

const NATURAL = "latitude_of_origin=lat0 central_meridian=long0";
const CENTRED = "latitude_of_center=lat0 longitude_of_center=long0";
const PARALLELS = "standard_parallel_1=lat1 standard_parallel_2=lat2";
/** By PROJ's name: the method's name in WKT, then its parameters with proj4's name for each. */
const METHODS: Record<string, string> = {
  utm: `Transverse_Mercator ${NATURAL} scale_factor=k0`,
  tmerc: `Transverse_Mercator ${NATURAL} scale_factor=k0`,
  lcc: `Lambert_Conformal_Conic_2SP ${PARALLELS} ${NATURAL}`,
  lcc1: `Lambert_Conformal_Conic_1SP ${NATURAL} scale_factor=k0`,
  aea: `Albers_Conic_Equal_Area ${PARALLELS} ${CENTRED}`,
  eqdc: `Equidistant_Conic ${PARALLELS} ${CENTRED}`,
  laea: `Lambert_Azimuthal_Equal_Area ${CENTRED}`,
  aeqd: `Azimuthal_Equidistant ${CENTRED}`,
  merc: "Mercator_1SP central_meridian=long0 scale_factor=k0",
  sterea: `Oblique_Stereographic ${NATURAL} scale_factor=k0`,
  stere: `Stereographic ${NATURAL} scale_factor=k0`,
  polar: "Polar_Stereographic latitude_of_origin=lat_ts central_meridian=long0 scale_factor=k0",
  somerc: `Hotine_Oblique_Mercator_Azimuth_Center ${CENTRED} azimuth=right rectified_grid_angle=right scale_factor=k0`,
  cass: `Cassini_Soldner ${NATURAL}`,
  poly: `Polyconic ${NATURAL}`,
  cea: "Cylindrical_Equal_Area standard_parallel_1=lat_ts central_meridian=long0",
  sinu: "Sinusoidal longitude_of_center=long0",
  moll: "Mollweide central_meridian=long0",
  robin: "Robinson longitude_of_center=long0",
};

/** Codes from 32767 on are ESRI's. */
export function epsgCodeOf({ name }: Projection): number | undefined {
  const code = Number(/^EPSG:(\d+)$/.exec(name)?.[1]);
  return code < 32767 ? code : undefined;
}

export function wktOf(projection: Projection): string {
  const { definition, inDegrees, metresPerUnit } = projection;
  if (definition.includes("[")) return definition;
  const proj4 = host.require("proj4");
  const parsed = new proj4.Proj(definition) as unknown as Record<string, number>;
  const term = (name: string): string | undefined =>
    [...definition.matchAll(new RegExp(`\\+${name}=(\\S+)`, "g"))].at(-1)?.[1];
  const degrees = (radians = 0): number => +((radians * 180) / Math.PI).toPrecision(15);
  const code = epsgCodeOf(projection);
  const name = code ? `EPSG:${code}` : "unknown";
  const authority = code ? `,AUTHORITY["EPSG","${code}"]` : "";

  const { a, b } = parsed;
  const shift = term("towgs84") ?? (parsed.datum_params as unknown as string[] | undefined)?.join();
  const datum =
    term("datum") === "WGS84" || term("nadgrids") === "@null"
      ? `"WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]`
      : `"unknown",SPHEROID["unknown",${a},${a === b ? 0 : +(a / (a - b)).toPrecision(12)}]${shift ? `,TOWGS84[${shift}]` : ""}`;
  const meridian = `PRIMEM["${parsed.from_greenwich ? "unknown" : "Greenwich"}",${degrees(parsed.from_greenwich)}]`;
  const geographic = `DATUM[${datum}],${meridian},UNIT["degree",0.0174532925199433]`;
  if (inDegrees) return `GEOGCS["${code === 4326 ? "WGS 84" : name}",${geographic}${authority}]`;

  let kind = term("proj")!;
  if (kind === "lcc" && !term("lat_2") && parsed.lat1 === parsed.lat0) kind = "lcc1";
  if (kind === "stere" && Math.abs(degrees(parsed.lat0)) === 90) kind = "polar";
  const values: Record<string, number> = {
    ...parsed,
    right: Math.PI / 2,
    lat_ts: parsed.lat_ts || (kind === "polar" ? parsed.lat0 : 0),
  };
  if (kind === "polar" && term("lat_ts")) values.k0 = 1;
  const isUsual = kind in METHODS && !term("axis") && !(kind === "lcc" && parsed.k0 !== 1);
  const [method, ...pairs] = isUsual ? METHODS[kind].split(" ") : ["custom_proj4"];
  const parameters = pairs
    .map((pair) => pair.split("="))
    .map(([name, key]) => [name, key === "k0" ? values.k0 : degrees(values[key])]);
  if (isUsual)
    parameters.push(["false_easting", parsed.x0 / metresPerUnit], ["false_northing", parsed.y0 / metresPerUnit]);
  // GDAL and proj4 go by this where there is one, so they get the very same CRS. Of a term given twice, proj4 takes the last.
  const terms = new Map(
    definition
      .replaceAll('"', "")
      .split(/\s+/)
      .map((it) => [it.split("=")[0], it]),
  );
  const extension =
    code && isUsual && !term("nadgrids") ? "" : `,EXTENSION["PROJ4","${[...terms.values()].join(" ").trim()}"]`;
  return (
    `PROJCS["${name}",GEOGCS["unknown",${geographic}],PROJECTION["${method}"],` +
    parameters.map(([name, value]) => `PARAMETER["${name}",${value}],`).join("") +
    `UNIT["${metresPerUnit === 1 ? "metre" : "unknown"}",${metresPerUnit}]${extension}${authority}]`
  );
}
