// The CRS that a file names, in the ways that files name one.
import { hypot } from "../../util/portable/math.js";
import type { Position } from "../place.js";
import { epsgDefinition, type Projection, projectionOf } from "./projection.js";
import { geographicCodeOf } from "./datums.js";
import { withWktFixes } from "./wkt-fixes.js";

/** The code of UTM zone 0 on a datum, north of the equator. */
const UTM_CODES: Record<number, number> = { 4326: 32600, 4269: 26900, 4267: 26700, 4258: 25800 };

/** As `projectionOf`, and makes up for what proj4 misses in WKT. Undefined for local coordinates. */
export function projectionFromText(text: string): Projection | undefined {
  text = String(text).trim();
  if (/^(LOCAL_CS|ENGCRS|Projection\s+UNKNOWN)/i.test(text)) return undefined;
  if (/^Projection\s/i.test(text)) return fromArcInfo(text);
  if (!text.includes("[")) return projectionOf(text.replace(/^ESRI:/i, ""));
  // ESRI writes heights as a second CRS after the first, and others wrap the two.
  const wkt = text.replace(/\s*\n\s*/g, "").replace(/^COMPD_CS\["[^"]*",\s*|,\s*VERT_?CS\[.*$/g, "");
  const code = /(?:AUTHORITY|ID)\["EPSG",\s*"?(\d+)"?\]\s*\]$/.exec(wkt)?.[1];
  if (code && epsgDefinition(code)) return projectionOf(code);
  const extension = /EXTENSION\["PROJ4",\s*"([^"]+)"/.exec(wkt)?.[1];
  if (extension) return projectionOf(extension);
  if (/Mercator_Auxiliary_Sphere/.test(wkt) && /Web_Mercator/i.test(wkt)) return projectionOf("3857");

  const datum = geographicCodeOf(/DATUM\["([^"]*)"/.exec(wkt)?.[1] ?? "");
  const inGreenwichDegrees = /PRIMEM\["[^"]*",\s*0(\.0*)?[,\]]/.test(wkt) && /UNIT\["[^"]*",\s*0\.01745329/.test(wkt);
  const shift = /\+towgs84=(\S+)/.exec(epsgDefinition(datum ?? 0) ?? "")?.[1];
  const isShifted = wkt.includes("TOWGS84[");
  if (datum && wkt.startsWith("GEOGCS") && inGreenwichDegrees && !isShifted) return projectionOf(String(datum));
  // ESRI's text names a datum without saying how to leave it, and proj4 would take most for WGS 84.
  const shifted = shift && !isShifted ? wkt.replace(/SPHEROID\[[^[\]]*(\[[^\]]*\])?\]/, `$&,TOWGS84[${shift}]`) : wkt;
  const projection = projectionOf(withWktFixes(shifted));
  const [, zone, half] = /^PROJCS\["[^"]*UTM[ _]zone[ _](\d+)([NS])/i.exec(wkt) ?? [];
  const utm = zone && utmOf(datum, +zone, half.toUpperCase() === "S");
  const [a, b] = utm ? [utm, projection].map((it) => it.toLonLat(4e5, 5e6)) : [];
  return utm && hypot(a[0] - b[0], a[1] - b[1]) < 1e-7 ? utm : projection;
}

function utmOf(datum: number | undefined, zone: number, south: boolean): Projection | undefined {
  const code = UTM_CODES[datum!] + zone + (south ? 100 : 0);
  return epsgDefinition(code)?.includes(`+zone=${zone} ${south ? "+south" : ""}`)
    ? projectionOf(String(code))
    : undefined;
}

/** The lines of "Key value" that ArcGIS still writes beside ASCII grids. */
function fromArcInfo(text: string): Projection {
  const item = (key: string): string => new RegExp(`^${key}[ \\t]+(\\S+)`, "im").exec(text)?.[1].toUpperCase() ?? "";
  const datum = geographicCodeOf(item("Datum") || item("Spheroid"));
  if (datum && item("Projection") === "GEOGRAPHIC" && /^(DD)?$/.test(item("Units"))) return projectionOf(String(datum));
  const [zone, north] = [+item("Zone"), +item("Yshift")];
  const isUtm =
    item("Projection") === "UTM" && /^(METERS)?$/.test(item("Units")) && !+item("Xshift") && north % 1e7 === 0;
  const utm = isUtm && utmOf(datum, Math.abs(zone), zone < 0 || north > 0);
  if (!utm) throw new Error("Of ArcInfo's projection files, only geographic ones and UTM are read.");
  return utm;
}

/** The `crs` option is for a file that names none. One that contradicts the file is a mistake in one of them. */
export function chooseProjection(
  named: () => Projection | undefined,
  option: string | undefined,
  sample: Position,
): Projection | undefined {
  if (option === undefined) return named();
  if (option === "none") return undefined;
  const given = projectionFromText(option);
  let own;
  try {
    own = named();
  } catch {
    // The option is also the remedy for a CRS that cannot be read.
    return given;
  }
  if (!own || !given) return given;
  const [a, b] = [own.toLonLat(...sample), given.toLonLat(...sample)];
  if (hypot(a[0] - b[0], a[1] - b[1]) < 0.01) return given;
  throw new Error(
    `The file is in ${own.name}, but the \`crs\` option says ${given.name}. ` +
      `Leave the option out: a layer is brought into the space's CRS without it.`,
  );
}
