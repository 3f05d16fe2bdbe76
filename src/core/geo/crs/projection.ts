// Projections, and the transforms between them.
import { host } from "#host";
import { describe } from "../../util/errors.js";
import { withPortableMath } from "../../util/portable/environment.js";
import type { Position } from "../place.js";

/** What gives a point that the projection cannot place. */
const NOWHERE: Position = [NaN, NaN];
export type Transform = (x: number, y: number) => Position;

/** A coordinate reference system, and its way to and from WGS 84. */
export interface Projection {
  readonly name: string;
  /** Projections with one definition are the same object. */
  readonly definition: string;
  readonly inDegrees: boolean;
  readonly metresPerUnit: number;
  readonly toLonLat: Transform;
  readonly fromLonLat: Transform;
}

export const LON_LAT: Projection = {
  name: "EPSG:4326",
  definition: "+proj=longlat +datum=WGS84",
  inDegrees: true,
  metresPerUnit: NaN,
  toLonLat: (x, y) => [x, y],
  fromLonLat: (x, y) => [x, y],
};

const known = new Map<string, Projection>([[LON_LAT.definition, LON_LAT]]);

export function epsgDefinition(code: number | string): string | undefined {
  return host.require("epsg")[code];
}

/** From an EPSG code (also as an OGC name), a PROJ string or WKT. */
export function projectionOf(text: string): Projection {
  const name = String(text).trim();
  const code = /^(?:[\w:/.]*EPSG[\d.:/ ]*[:/ ])?(\d+)$/i.exec(name)?.[1];
  if (code === "4326" || /^(WGS ?84|\S*CRS:?84)$/i.test(name)) return LON_LAT;
  const definition = code ? epsgDefinition(code) : name;
  if (!definition)
    throw new Error(`EPSG:${code} is not a CRS that Biotope knows. Give its PROJ string or WKT as \`crs\`.`);
  if (!known.has(definition))
    known.set(
      definition,
      withPortableMath((title) => define(title, definition), code ? `EPSG:${code}` : name),
    );
  return known.get(definition)!;
}

function define(name: string, definition: string): Projection {
  // Loaded here because most models need no projection.
  const proj4 = host.require("proj4");
  let converter, details: { names?: string[]; to_meter?: number; x0?: number; y0?: number };
  let east = 0;
  let north = 0;
  try {
    const parsed = new proj4.Proj(definition);
    details = parsed as typeof details;
    // proj4 leaves out the false origin of these, in one direction or both, so it is applied here.
    if (details.names?.some((it) => it === "sinu" || it === "geos")) {
      [east, north] = [details.x0, details.y0].map((metres = 0) => metres / (details.to_meter ?? 1));
      details.x0 = details.y0 = 0;
    }
    converter = proj4(parsed, "WGS84");
  } catch (cause) {
    const forms = `Give an EPSG code such as "EPSG:32633", a PROJ string or WKT.`;
    throw new Error(`${describe(name)} is not a CRS that Biotope can compute. ${forms}`, { cause });
  }
  // Files hold east before north whatever the CRS says, but they do keep axes that run west and south.
  const westing = /\+axis=(wsu|swu)/.test(definition);
  const [forward, inverse] = [total(converter.forward, westing), total(converter.inverse, westing)];
  return {
    name,
    definition,
    inDegrees: details.names?.includes("longlat") ?? false,
    metresPerUnit: details.to_meter ?? 1,
    toLonLat: (x, y) => forward(x - east, y - north),
    fromLonLat(lon, lat) {
      const [x, y] = inverse(lon, lat);
      return [x + east, y + north];
    },
  };
}

/** proj4 reports a point that it cannot place by throwing, by null or by infinity. */
function total(convert: (point: number[], enforceAxis: boolean) => number[], enforceAxis: boolean): Transform {
  const converted = (point: number[]): number[] => convert(point, enforceAxis);
  return (x, y) => {
    try {
      const [east, north] = withPortableMath(converted, [x, y]);
      return Number.isFinite(east + north) ? [east, north] : NOWHERE;
    } catch {
      return NOWHERE;
    }
  };
}

/** What can be added to an x without changing its place: longitudes may run from -180 or from 0. */
export function turnsOf(projection: Projection | undefined): number[] {
  return projection?.inDegrees ? [0, -360, 360] : [0];
}

/** Both have a CRS or neither has; see `checkMixable`. */
export function transformBetween(from: Projection | undefined, to: Projection | undefined): Transform {
  if (from === to || !from || !to) return (x, y) => [x, y];
  return (x, y) => to.fromLonLat(...from.toLonLat(x, y));
}

export function checkMixable(what: string, own: Projection | undefined, space: Projection | undefined): void {
  if (!own && space)
    throw new Error(
      `${what} has no CRS, but the space is in ${space.name}. Say which it is in with the \`crs\` option.`,
    );
  if (own && !space)
    throw new Error(
      `${what} is in ${own.name}, but the space has no CRS. Make the space from a raster with one, or give that ` +
        `raster's \`crs\` option. If the file's numbers are the space's own coordinates, read it with { crs: "none" }.`,
    );
}
