// What lies under a point of a live map: a position, and the agent, feature or cell there with its fields.
import type { MapView } from "../../charts/map/view.js";
import type { MapContents } from "../../charts/panel.js";
import { type AnyAgent, isAgent } from "../../core/agents/agent.js";
import { AgentSet } from "../../core/agents/groups/group.js";
import type { SimulationImpl } from "../../core/engine/simulation.js";
import { transformBetween } from "../../core/geo/crs/projection.js";
import { straightDistance } from "../../core/geo/crs/metric.js";
import type { Position } from "../../core/geo/place.js";
import { RasterLayer } from "../../core/layers/raster/raster.js";
import { VectorLayer } from "../../core/layers/vector/vector.js";
import { describe } from "../../core/util/errors.js";
import type { FieldTexts, Inspection, MapPoint } from "../protocol.js";

/** In pixels: how near a click must come to an agent, and to a line or a point. */
const [AGENT_REACH, FEATURE_REACH] = [9, 5];
const MOST_FIELDS = 40;

const NUMBERS = new Intl.NumberFormat("en", { maximumSignificantDigits: 5 });
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

export interface Inspected {
  readonly panel: number;
  read(map: MapContents): Inspection;
}

export function valueText(value: unknown): string {
  if (typeof value === "number") return (Math.abs(value) >= 1e4 ? WHOLE : NUMBERS).format(value);
  if (typeof value === "object" && value !== null && isAgent(value)) return `${value.breed.name} ${value.id}`;
  return (typeof value === "string" ? value : describe(value)).slice(0, 200);
}

const coordinatesAt = ({ box: [west, south, east, north] }: MapView, { x, y }: MapPoint): Position => [
  west + x * (east - west),
  north - y * (north - south),
];

function pointOf(view: MapView, panel: number, [x, y]: readonly number[]): MapPoint {
  return { panel, x: view.pixelX(x) / view.width, y: view.pixelY(y) / view.height };
}

/** The index of the nearest, or -1 if none is within `reach` pixels. */
function nearest(view: MapView, [x, y]: Position, positions: readonly (readonly number[])[], reach: number): number {
  let found = -1;
  positions.forEach((position, i) => {
    const distance = Math.hypot((position[0] - x) * view.scaleX, (position[1] - y) * view.scaleY);
    if (distance <= reach) [found, reach] = [i, distance];
  });
  return found;
}

/** In the model's coordinates, to a tenth of a pixel, or undefined outside its space. */
export function positionAt({ view }: MapContents, point: MapPoint, simulation: SimulationImpl): Position | undefined {
  const [x, y] = coordinatesAt(view, point).map((it) => view.round(it));
  const { nodes, places } = view.region;
  if (nodes) {
    // These are not drawn where they are.
    const { xs, ys } = places ?? nodes;
    const node = nearest(
      view,
      [x, y],
      Array.from(xs, (it, i) => [it, ys[i]]),
      Infinity,
    );
    return [nodes.xs[node], nodes.ys[node]];
  }
  return simulation.plan.space && simulation.agentStore.space.cellGeometry.cellAt(x, y) < 0 ? undefined : [x, y];
}

export function inspectedAt(map: MapContents, point: MapPoint, simulation: SimulationImpl): Inspected | undefined {
  const { view, members, agentPositions } = map;
  const { panel } = point;
  const clicked = coordinatesAt(view, point);
  const agents = members.flatMap((member) => (member instanceof AgentSet ? member.members() : []));
  const agent =
    agents[
      nearest(
        view,
        clicked,
        agents.map((it) => agentPositions!.of(it)),
        AGENT_REACH,
      )
    ];
  if (agent) return { panel, read: (now) => agentInspection(agent, now, panel) };
  const position = positionAt(map, point, simulation);
  if (!position) return undefined;
  const feature = view.abstract ? undefined : featureAt(map, position);
  return {
    panel,
    read: (now) => ({
      title: feature?.title ?? `At ${position.join(", ")}`,
      fields: [...(feature?.fields() ?? []), ...cellFields(simulation, view, position)].slice(0, MOST_FIELDS),
      isAgent: false,
      point: pointOf(now.view, panel, clicked),
    }),
  };
}

function agentInspection(agent: AnyAgent, { view, agentPositions }: MapContents, panel: number): Inspection {
  const title = valueText(agent);
  if (!agent.alive) return { title: `${title} has died`, fields: [], isAgent: true };
  const place: FieldTexts = view.abstract ? [] : [["x, y", `${view.round(agent.x)}, ${view.round(agent.y)}`]];
  const names = (agent.breed as unknown as AgentSet).fields.slice(0, MOST_FIELDS);
  const fields = [...names.map((name) => [name, valueText(agent[name])] as const), ...place];
  return { title, fields, isAgent: true, point: pointOf(view, panel, agentPositions!.of(agent)) };
}

/** Lines and points go before the polygons that they lie on. */
function featureAt(
  { view, members }: MapContents,
  [x, y]: Position,
): { title: string; fields(): FieldTexts } | undefined {
  const reach = straightDistance(view.metric, x, y, x + FEATURE_REACH / view.scaleX, y);
  const hits = members.toReversed().flatMap((vector) => {
    if (!(vector instanceof VectorLayer)) return [];
    const [hit] = vector.explore(transformBetween(view.projection, vector.projection)(x, y), reach, 1);
    return hit ? [{ vector, feature: hit.feature, raw: vector.raw[vector.features.indexOf(hit.feature)] }] : [];
  });
  const hit = hits.find(({ raw }) => !raw.geometry?.type.endsWith("Polygon")) ?? hits[0];
  if (!hit) return undefined;
  const { vector, feature, raw } = hit;
  const entries = (): [string, unknown][] => Object.entries({ ...raw.properties, ...(feature !== raw && feature) });
  return { title: vector.name, fields: () => entries().map(([name, value]) => [name, valueText(value)]) };
}

function cellFields({ plan, world }: SimulationImpl, view: MapView, position: Position): FieldTexts {
  return plan.members.flatMap(({ name }) => {
    const raster = world[name];
    if (!(raster instanceof RasterLayer)) return [];
    const { cellGeometry, values } = raster;
    const value =
      values[cellGeometry.cellAt(...transformBetween(view.projection, cellGeometry.projection)(...position))];
    return [[name, value === undefined || Number.isNaN(value) ? "no data" : valueText(value)] as const];
  });
}
