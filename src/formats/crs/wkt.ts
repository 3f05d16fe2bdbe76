// Writes a CRS as a code or as WKT.
import { proj, type Projection } from "../../core/geo/crs/projection.js";
import { commonCrs, WEB_MERCATOR_CODE } from "./common.js";

/** By the code of longitude and latitude: the names of that, of the datum and of the ellipsoid. */
const NAMES: Record<number, string[]> = {
  4326: ["WGS 84", "WGS_1984", "WGS 84"],
  4269: ["NAD83", "North_American_Datum_1983", "GRS 1980"],
  4258: ["ETRS89", "European_Terrestrial_Reference_System_1989", "GRS 1980"],
};
const WEB_TERMS =
  "+proj=merc +a=6378137 +b=6378137 +lat_ts=0 +lon_0=0 +x_0=0 +y_0=0 +k=1 +units=m +nadgrids=@null +wktext +no_defs";

/** One that a GeoTIFF's keys can hold. */
export function epsgCodeOf({ name }: Projection): number | undefined {
  const code = Number(/^EPSG:(\d+)$/.exec(name)?.[1]);
  return code < 32767 ? code : undefined;
}

export function wktOf(projection: Projection): string {
  const code = epsgCodeOf(projection) ?? 0;
  const crs = commonCrs(code === WEB_MERCATOR_CODE ? 4326 : code);
  if (!crs) return proj().wktOf(projection.name);

  const { datum, zone, isSouth } = crs;
  const [name, datumName, ellipsoid] = NAMES[datum.code];
  const geographic =
    `GEOGCS["${name}",DATUM["${datumName}",SPHEROID["${ellipsoid}",6378137,${datum.inverseFlattening}]],` +
    `PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","${datum.code}"]]`;
  if (projection.inDegrees) return geographic;
  const [title, method, parameters] = zone
    ? [
        `UTM zone ${zone}${isSouth ? "S" : "N"}`,
        "Transverse_Mercator",
        { latitude_of_origin: 0, central_meridian: 6 * zone - 183, scale_factor: 0.9996, false_easting: 5e5 },
      ]
    : ["Pseudo-Mercator", "Mercator_1SP", { central_meridian: 0, scale_factor: 1, false_easting: 0 }];
  const list = Object.entries({ ...parameters, false_northing: isSouth ? 1e7 : 0 });
  return (
    `PROJCS["${name} / ${title}",${geographic},PROJECTION["${method}"],` +
    list.map(([key, value]) => `PARAMETER["${key}",${value}],`).join("") +
    `UNIT["metre",1],AXIS["Easting",EAST],AXIS["Northing",NORTH],` +
    `${zone ? "" : `EXTENSION["PROJ4","${WEB_TERMS}"],`}AUTHORITY["EPSG","${code}"]]`
  );
}
