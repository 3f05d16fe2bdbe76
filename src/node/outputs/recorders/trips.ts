// Agents' trips, as kepler.gl plays them.
import { isDeepStrictEqual } from "node:util";
import type { Position } from "../../../core/geo/place.js";
import type { FeatureSink } from "../sinks/sink.js";
import { toJson, toValue, type TableValue } from "../../../formats/table/values.js";
import type { GeoFeature } from "../../../core/layers/vector/vector.js";

/** A trip is written once it has so many points, and goes on in another line. */
const LONGEST_TRIP = 1000;
/** In bytes: the most that a line takes apart from its properties and points. */
const LINE_BYTES = 250;

interface Trip {
  /** As JSON, and as the values that tell when they change. */
  readonly properties: string;
  readonly values: TableValue[];
  readonly points: number[][];
  /** The most that it takes in the file. */
  bytes: number;
}

/** Turns agents' places into timed lines. A line stays in memory until it ends, and the disk keeps room for it. */
export class Trips {
  /** By agent. */
  open = new Map<number, Trip>();
  private ended: Trip[] = [];
  private openBytes = 0;

  constructor(
    private readonly sink: FeatureSink,
    private readonly propertiesOf: (valueAt: (column: number) => unknown) => object,
  ) {}

  resume(open: Trips["open"]): void {
    this.open = open;
    for (const { bytes } of open.values()) this.openBytes += bytes;
  }

  /** An agent that is not among them ends its trip. */
  add(ids: readonly number[], places: readonly Position[], columns: readonly unknown[][], seconds: number): void {
    // First all that can fail, so that a tick counts whole or not at all.
    const rows = ids.map((_, row) => columns.map((column) => toValue(column[row])));
    const [earlier, before, timeBytes] = [this.open, this.openBytes, 7 + mostDigits(seconds)];
    [this.open, this.openBytes] = [new Map(), 0];
    for (let row = 0; row < ids.length; row++) {
      const [id, [x, y], values] = [ids[row], places[row], rows[row]];
      const point = [x, y, 0, seconds];
      let trip = earlier.get(id);
      earlier.delete(id);
      if (trip) {
        const { points } = trip;
        const isHere = (back: number): boolean => points.at(back)?.[0] === x && points.at(back)![1] === y;
        // Of a stay in one place, only its beginning and its end are needed.
        if (isHere(-1) && isHere(-2)) points.pop();
        else trip.bytes += timeBytes + mostDigits(x) + mostDigits(y);
        if (points.push(point) >= LONGEST_TRIP || !isSame(trip.values, values)) trip = void this.ended.push(trip);
      }
      if (!trip) {
        const properties = toJson(this.propertiesOf((i) => columns[i][row]));
        trip = { properties, values, points: [point], bytes: LINE_BYTES + Buffer.byteLength(properties) };
      }
      this.open.set(id, trip);
      this.openBytes += trip.bytes;
    }
    for (const trip of earlier.values()) this.ended.push(trip);
    this.sink.append(this.ended.map(lineOf));
    this.ended = [];
    // With the tick that will find the disk full.
    this.sink.reserve(this.openBytes + 2 * Math.max(0, this.openBytes - before));
  }

  async finish(): Promise<void> {
    try {
      for (const trip of [...this.ended, ...this.open.values()]) this.sink.append([lineOf(trip)]);
    } finally {
      await this.sink.finish();
    }
  }
}

function isSame(a: TableValue[], b: TableValue[]): boolean {
  return a.every((value, i) => value === b[i] || isDeepStrictEqual(value, b[i]));
}

function mostDigits(number: number): number {
  return Number.isInteger(number) ? String(number).length : 20;
}

function lineOf({ properties, points }: Trip): GeoFeature {
  // A line needs two points, even for an agent that was seen once.
  const coordinates = points[1] ? points : [points[0], points[0]];
  return { type: "Feature", properties: JSON.parse(properties), geometry: { type: "LineString", coordinates } };
}
