import { isDeepStrictEqual } from "node:util";
import { type AnyAgent, isAgent } from "../agents/agent.js";
import type { Selection } from "../agents/group.js";
import { deepCopy } from "../base/copy.js";
import { identityOf } from "../base/identity.js";
import { checkFunction, mustBe } from "../base/errors.js";
import type { Position } from "../geo/place.js";
import { objectMaker } from "../geo/properties.js";
import { openFeatureSink, openSink } from "../io/sink.js";
import type { GeoFeature } from "../layers/vector.js";
import type { AnyOutput } from "./outputs.js";
import type { Run } from "./simulation.js";
import { roleOf } from "./stage.js";
import type { AnyWorld } from "./world.js";

export interface Recorder {
  take(): void | Promise<void>;
  finish?(): Promise<void>;
  abort?(): Promise<void>;
}

type Column = (me: AnyAgent, world: AnyWorld) => unknown;
type Stamps = Record<string, (world: AnyWorld) => unknown>;
interface Rows {
  readonly agents: AnyAgent[];
  /** A list for each column. */
  readonly values: unknown[][];
}

/** A trip is written once it has so many points, and goes on in another line. */
const LONGEST_TRIP = 1000;

/** Where agents are, as a table, as points or as trips. */
export async function recordAgents(run: Run, group: Selection, output: AnyOutput, stamps: Stamps): Promise<Recorder> {
  const { world, stage } = run;
  const { of, to, where, changes, trips, delimiter, header, decimals } = output;
  const isGeoJson = /\.(geo)?json$/i.test(to);
  if (trips && !isGeoJson) throw mustBe("The path of trips", "one that ends in .geojson", to);
  const { crs } = world.space;
  const placeOf = (me: AnyAgent): Position => crs?.toLonLat(me) ?? me.position;
  const columns = columnsOf(run, group, output, isGeoJson, Object.keys(stamps));
  const names = Object.keys(columns);
  const role = roleOf(`the output of "${of}"`);
  let last = new Map<number, unknown[]>();

  const rows = (): Rows =>
    // With a stream of its own, so that writing a run does not change it.
    stage.aside(role, () => {
      let agents = where ? group.members().filter((me) => where(me, world)) : group.members();
      let values = names.map((name) =>
        agents.map((me) => deepCopy(columns[name](me, world), (it) => (isAgent(it) ? it.id : identityOf(it)))),
      );
      if (!changes || trips) return { agents, values };
      const earlier = last;
      last = new Map();
      const changed = agents.map((me, i) => {
        const row = [...values.map((column) => column[i]), ...(isGeoJson ? me.position : [])];
        last.set(me.id, row);
        return !isDeepStrictEqual(row, earlier.get(me.id));
      });
      agents = agents.filter((_, i) => changed[i]);
      values = values.map((column) => column.filter((_, i) => changed[i]));
      return { agents, values };
    });
  const stamped = (): [string, unknown][] => Object.entries(stamps).map(([name, stamp]) => [name, stamp(world)]);

  if (!isGeoJson) {
    const sink = await openSink(to, { table: of, delimiter, header, decimals });
    const append = ({ agents, values }: Rows): void =>
      sink.append([
        ...stamped().map(([name, value]) => [name, new Array(agents.length).fill(value)] as const),
        ...names.map((name, i) => [name, values[i]] as const),
      ]);
    append({ agents: [], values: names.map(() => []) });
    return { take: () => append(rows()), finish: sink.finish, abort: sink.abort };
  }

  const sink = await openFeatureSink(to);
  const propertiesOf = objectMaker(trips ? names : [...Object.keys(stamps), ...names]);
  if (!trips) {
    const take = (): void => {
      const [now, when] = [rows(), stamped()];
      sink.append(
        now.agents.map((me, row) => ({
          type: "Feature",
          geometry: { type: "Point", coordinates: [...placeOf(me)] },
          properties: propertiesOf((i) => (i < when.length ? when[i][1] : now.values[i - when.length][row])),
        })),
      );
    };
    return { take, finish: sink.finish, abort: sink.abort };
  }

  type Trip = { properties: GeoFeature["properties"]; points: number[][] };
  let open = new Map<number, Trip>();
  const write = ({ properties, points }: Trip): void =>
    // A line needs two points, even for an agent that was seen once.
    sink.append([
      {
        type: "Feature",
        properties,
        geometry: { type: "LineString", coordinates: points[1] ? points : [points[0], points[0]] },
      },
    ]);
  const take = (): void => {
    const [now, earlier, seconds] = [rows(), open, +world.clock.time / 1000];
    open = new Map();
    now.agents.forEach((me, row) => {
      const [properties, [x, y]] = [propertiesOf((i) => now.values[i][row]), placeOf(me)];
      const point = [x, y, 0, seconds];
      let trip = earlier.get(me.id);
      earlier.delete(me.id);
      const isHere = (back: number): boolean => trip!.points.at(back)?.[0] === x && trip!.points.at(back)![1] === y;
      // Of a stay in one place, only its beginning and its end are needed.
      if (trip && isHere(-1) && isHere(-2)) trip.points.pop();
      trip?.points.push(point);
      if (trip && (trip.points.length >= LONGEST_TRIP || !isDeepStrictEqual(trip.properties, properties)))
        trip = void write(trip);
      open.set(me.id, trip ?? { properties, points: [point] });
    });
    earlier.forEach(write);
  };
  return { take, finish: async () => (open.forEach(write), sink.finish()), abort: sink.abort };
}

function columnsOf(
  run: Run,
  group: Selection,
  { columns, trips }: AnyOutput,
  isGeoJson: boolean,
  stamps: string[],
): Record<string, Column> {
  const { crs } = run.world.space;
  if (columns !== undefined && !Array.isArray(columns)) {
    if (typeof columns !== "object" || columns === null)
      throw mustBe("An output's `columns`", "a list of fields, or functions by name", columns);
    for (const [name, column] of Object.entries(columns)) checkFunction(`The column "${name}"`, column);
    // The agent's id comes first, unless it has a column already.
    const hasId = Object.keys(columns).some((name) => /^id$/i.test(name));
    return { ...(hasId ? {} : { id: (me) => me.id }), ...columns } as Record<string, Column>;
  }
  const all: Record<string, Column> = { id: (me) => me.id };
  if (columns === undefined && !isGeoJson && run.plan.space)
    Object.assign(
      all,
      crs
        ? { lon: (me: AnyAgent) => crs.toLonLat(me)[0], lat: (me: AnyAgent) => crs.toLonLat(me)[1] }
        : { x: (me: AnyAgent) => me.x, y: (me: AnyAgent) => me.y },
    );
  for (const field of (columns as string[] | undefined) ?? (trips ? [] : group.fields)) {
    if (!["id", "x", "y", "cell"].includes(field)) group.checkField(field);
    const clashes =
      field !== "id" && [...stamps, ...Object.keys(all)].some((name) => name.toLowerCase() === field.toLowerCase());
    all[clashes ? `${field}_field` : field] = (me) => me[field];
  }
  return all;
}
