// Projections, and the transforms between them.
import { host } from "#host";
import { describe } from "../../util/errors.js";
import type { Box, Position } from "../place.js";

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
  /** What older GIS programs meant by it, where that is kilometres from what it means now. */
  readonly formerly?: string;
  /** To and from its own datum. The way to WGS 84 may jump where one region's shift gives way to another's. */
  readonly onDatum?: Transforms & { readonly datum: string };
}

/** Finds the CRS that a text names. Undefined for local coordinates. */
export interface CrsFinder {
  projectionIn(text: string): Projection | undefined;
}

/** What is asked of PROJ. */
export interface CrsLibrary {
  nameOf(text: string): string | undefined;
  projection(name: string): Projection;
  wktOf(name: string): string;
  inUnit(text: string, metres: number): string;
  part(kind: string, code: number): string | undefined;
  lonLatOn(datum: string): string | undefined;
  hasCode(authority: string, code: number | string): boolean;
  unit(code: number): number | undefined;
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

let refusalsForProj = 0;

/** From a code (also as an OGC name), a PROJ string, WKT or PROJJSON. */
export function projectionOf(text: string): Projection {
  const projection = host.require("crs").projectionIn(String(text).trim());
  if (projection) return projection;
  throw new Error(`${describe(text)} is on no map. To take numbers as they are, give \`crs: "none"\`.`);
}

/** A page has it only within `withProj`. */
export function proj(): CrsLibrary {
  if (!host.has("proj")) refusalsForProj++;
  return host.require("proj");
}

/** For work that may name a CRS. It is done again if it turns out to need PROJ, so that a page fetches that only then. */
export async function withProj<T>(work: () => T | Promise<T>): Promise<T> {
  await host.load("crs");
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
