// The CRS that users see, and places that know their own.
import { type HasCells, type Place, type Position, showPosition, toPosition } from "../place.js";
import { checkMixable, type Projection, transformBetween } from "./projection.js";

/** A coordinate reference system. */
export interface Crs {
  /** Such as "EPSG:32633", or else its definition. */
  readonly name: string;
  fromLonLat(lonLat: Position): Position;
  toLonLat(place: Place): Position;
}

/** A place with this key, as an agent has, knows which CRS its position is in. */
export const PROJECTION: unique symbol = Symbol("projection");

/** Where a place is for `layer`, which need not be in the model's CRS if it was read outside the model. */
export function positionFor(
  layer: string,
  projection: Projection | undefined,
  place: Place,
  cells: HasCells | undefined,
): Position {
  const position = toPosition(place, cells);
  if (typeof place === "number" || !(PROJECTION in place) || place[PROJECTION] === projection) return position;
  const own = place[PROJECTION] as Projection | undefined;
  checkMixable(`"${layer}"`, projection, own);
  return transformBetween(own, projection)(position[0], position[1]);
}

export function crsOf(projection: Projection | undefined, cells: HasCells | undefined): Crs | undefined {
  if (!projection) return undefined;
  const placed = (position: Position, [x, y]: Position): Position => {
    if (Number.isNaN(position[0])) throw new Error(`${showPosition(x, y)} is outside the reach of ${projection.name}.`);
    return position;
  };
  return {
    name: projection.name,
    fromLonLat(lonLat) {
      const [lon, lat] = toPosition(lonLat, undefined);
      if (Math.abs(lat) > 90) throw new Error(`${showPosition(lon, lat)} has no such latitude. Longitude comes first.`);
      return placed(projection.fromLonLat(lon, lat), lonLat);
    },
    toLonLat(place) {
      const position = positionFor(projection.name, projection, place, cells);
      return placed(projection.toLonLat(position[0], position[1]), position);
    },
  };
}
