// Projections, and the transforms between them.
import { host } from "#host";
import { describe, messageOf } from "../../util/errors.js";
import type { Box, Position } from "../place.js";
import { commonCodeOf, commonCrs, WEB_MERCATOR_CODE } from "./common.js";
import { utm, WEB_MERCATOR } from "./mercator.js";

/** Gives NaN for a point that it cannot place. */
export type Transform = (x: number, y: number) => Position;

export interface Transforms {
  readonly toLonLat: Transform;
  readonly fromLonLat: Transform;
}

/** A coordinate reference system, and its way to and from WGS 84. */
export interface Projection extends Transforms {
  /** A code, or else a PROJ string or WKT. Projections with one name are the same object. */
  readonly name: string;
  /** Whether it has angles: also grads, or degrees from a rotated pole. */
  readonly isGeographic: boolean;
  readonly inDegrees: boolean;
  /** NaN for degrees of longitude and latitude, and only rough for other angles. */
  readonly metresPerUnit: number;
  /** Where it is meant to be used, in longitude and latitude. */
  readonly area?: Box;
  /** To and from its own datum. The way to WGS 84 may jump where one region's shift gives way to another's. */
  readonly onDatum?: Transforms & { readonly datum: string };
}

const unmoved: Transform = (x, y) => [x, y];

export const LON_LAT: Projection = {
  name: "EPSG:4326",
  isGeographic: true,
  inDegrees: true,
  metresPerUnit: NaN,
  toLonLat: unmoved,
  fromLonLat: unmoved,
};

/** In characters. Real ones have up to 4,000. */
const LONGEST = 50_000;
/** By name, and by each text that was asked for. */
const known = new Map<string, Projection | undefined>([[LON_LAT.name, LON_LAT]]);
let refusalsForProj = 0;

/** From a code (also as an OGC name), a PROJ string, WKT or PROJJSON. */
export function projectionOf(text: string): Projection {
  const projection = projectionOrLocal(text);
  if (projection) return projection;
  throw new Error(`${describe(text)} is on no map. To take numbers as they are, give \`crs: "none"\`.`);
}

/** Undefined for local coordinates. */
export function projectionOrLocal(text: string): Projection | undefined {
  text = String(text).trim();
  if (text.length > LONGEST) throw unusable(text, `it has more than ${LONGEST} characters`);
  if (!known.has(text)) known.set(text, resolved(text));
  return known.get(text);
}

/** Undefined for a code that this PROJ does not know. */
export function projectionOfCode(code: number): Projection | undefined {
  const name = `EPSG:${code}`;
  const isKnown = code > 0 && (known.has(name) || commonProjection(name) || proj().hasCode("EPSG", code));
  return isKnown ? projectionOrLocal(name) : undefined;
}

/** A page has it only within `withProj`. */
export function proj(): ReturnType<typeof host.require<"proj">> {
  if (!host.has("proj")) refusalsForProj++;
  return host.require("proj");
}

/** Does `work` again if it turns out to need PROJ, so that a page fetches that only then. */
export async function withProj<T>(work: () => T | Promise<T>): Promise<T> {
  const before = refusalsForProj;
  try {
    const result = await work();
    if (refusalsForProj === before) return result;
  } catch (error) {
    if (refusalsForProj === before) throw error;
  }
  await host.load("proj");
  return work();
}

function resolved(text: string): Projection | undefined {
  const spelled = standardSpelling(text);
  const common = commonProjection(spelled);
  if (common) return common;
  // PROJ would take other words for the start of some CRS's name.
  if (!/^(\w+:[\w.+]+$|urn:|https?:|\+?\w+=|\w+\s*[[(]|\{)/i.test(spelled))
    throw unusable(text, "it has no known form");
  const library = proj();
  try {
    // Esri's codes are often given as EPSG's, and some have since become EPSG's.
    const [, own, code] = /^(EPSG|ESRI):(\d+)$/.exec(spelled) ?? [];
    const authority = code && [own, own === "EPSG" ? "ESRI" : "EPSG"].find((it) => library.hasCode(it, +code));
    if (code && !authority) throw new Error("there is no such code");
    const name = library.nameOf(authority ? `${authority}:${code}` : spelled);
    if (name && !known.has(name)) known.set(name, commonProjection(name) ?? library.projection(name));
    return name ? known.get(name) : undefined;
  } catch (cause) {
    throw unusable(text, messageOf(cause));
  }
}

function unusable(text: string, reason: string): Error {
  const shown = /^\w+:\w{1,20}$/.test(text) ? text : describe(text.length > 60 ? `${text.slice(0, 60)}…` : text);
  return new Error(
    `${shown} is not a CRS that Biotope can compute: ${reason.replace(/\.$/, "")}. ` +
      'Give `crs` as an EPSG code such as "EPSG:32633", a PROJ string or WKT.',
  );
}

function standardSpelling(text: string): string {
  if (/^(WGS ?84|\S*CRS:?84h?)$/i.test(text)) return LON_LAT.name;
  // Web Mercator's codes with Google and Esri.
  if (/^(\w+:)?(900913|102100)$/.test(text)) return `EPSG:${WEB_MERCATOR_CODE}`;
  // The second is GDAL's name for a CRS with heights.
  const code =
    /^(?:(?:\+init=|[\w:/.-]*[:/])?EPSG(?:[\d.:/ ]*[:/ ]|\.xml#))?(\d+)(?:\+\d+| \+no_defs| \+type=crs)*$/i.exec(
      text,
    ) ?? /^urn:ogc:def:crs,crs:EPSG:[\d.]*:(\d+),crs:/i.exec(text);
  return code ? `EPSG:${+code[1]}` : text;
}

function commonProjection(text: string): Projection | undefined {
  const code = Number(/^EPSG:(\d+)$/.exec(text)?.[1] ?? commonCodeOf(text));
  const [name, crs] = [`EPSG:${code}`, commonCrs(code)];
  if (!crs && code !== WEB_MERCATOR_CODE) return undefined;
  if (known.has(name)) return known.get(name);
  const { datum, zone, isSouth = false } = crs ?? {};
  const projected = { name, isGeographic: false, inDegrees: false, metresPerUnit: 1 };
  let projection: Projection = datum ? { ...LON_LAT, name } : { ...projected, ...WEB_MERCATOR };
  if (datum && zone) {
    const area: Box = [6 * zone - 186, isSouth ? -80 : 0, 6 * zone - 180, isSouth ? 0 : 84];
    projection = { ...projected, area, ...utm(zone, isSouth, datum.inverseFlattening) };
  }
  return known.set(name, projection).get(name);
}

/** What can be added to an x without changing its place: longitudes may run from -180 or from 0. */
export function turnsOf(projection: Projection | undefined): number[] {
  return projection?.inDegrees ? [0, -360, 360] : [0];
}

/** Both have a CRS or neither has; see `checkMixable`. */
export function transformBetween(from: Projection | undefined, to: Projection | undefined): Transform {
  if (from === to || !from || !to) return unmoved;
  const isOneDatum = from.onDatum && from.onDatum.datum === to.onDatum?.datum;
  const [{ toLonLat }, { fromLonLat }] = isOneDatum ? [from.onDatum, to.onDatum!] : [from, to];
  return (x, y) => {
    const lonLat = toLonLat(x, y);
    return fromLonLat(lonLat[0], lonLat[1]);
  };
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
