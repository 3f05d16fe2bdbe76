// Reads the lines of "Key value" that ArcGIS still writes beside ASCII grids, and that PROJ does not read.
import { proj } from "../../core/geo/crs/projection.js";

/** By ArcInfo's name for a datum: the codes of longitude and latitude and of UTM zone 0, and the zones that have codes. */
const DATUMS: [name: RegExp, lonLat: number, utm: number, first: number, last: number][] = [
  [/^WGS(_19)?84$/, 4326, 32600, 1, 60],
  [/^(NAD83|NORTH_AMERICAN_1983)$/, 4269, 26900, 1, 23],
  [/^(NAD27|NORTH_AMERICAN_1927)$/, 4267, 26700, 1, 22],
  [/^ETRS(_19)?89$/, 4258, 25800, 28, 38],
];

/** Its code, such as "EPSG:32633". */
export function arcInfoCodeOf(text: string): string {
  const item = (key: string): string => new RegExp(`^${key}[ \\t]+(\\S+)`, "im").exec(text)?.[1].toUpperCase() ?? "";
  const datum = (item("Datum") || item("Spheroid")).replace(/^D_/, "");
  const [, lonLat, utm = 0, first = 1, last = 0] = DATUMS.find(([name]) => name.test(datum)) ?? [];
  const isLonLat = item("Projection") === "GEOGRAPHIC" && /^(DD)?$/.test(item("Units"));
  const code = isLonLat && (lonLat ? `EPSG:${lonLat}` : proj().lonLatOn(datum));
  if (code) return code;
  const [zone, north] = [Math.abs(+item("Zone")), +item("Yshift")];
  const isSouth = +item("Zone") < 0 || north > 0;
  const isUtm =
    item("Projection") === "UTM" && /^(METERS)?$/.test(item("Units")) && !+item("Xshift") && north % 1e7 === 0;
  if (isUtm && zone >= first && zone <= last && (!isSouth || lonLat === 4326))
    return `EPSG:${utm + zone + (isSouth ? 100 : 0)}`;
  throw new Error("Of ArcInfo's projection files, only geographic ones and UTM are read. Give the `crs` option.");
}
