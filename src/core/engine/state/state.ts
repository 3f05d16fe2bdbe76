import { type AnyAgent, BREED, SLOT } from "../../agents/agent.js";
import { type AgentExtras, BreedImpl } from "../../agents/breed.js";
import { checkRoomFor, watchOver } from "../../agents/memory-use.js";
import { AgentSet, OpenGroupImpl } from "../../agents/groups/group.js";
import { LinksImpl } from "../../agents/links/links.js";
import { hideKeys } from "../../util/values/parts.js";
import { LargeMap, largeWeakMap } from "../../util/maps.js";
import { LESS_STATE, watchedList } from "../../util/memory.js";
import { RasterLayer } from "../../layers/raster/raster.js";
import { PENDING } from "../../layers/total.js";
import { VectorLayer } from "../../layers/vector/vector.js";
import { BaseSpace } from "../../space/base-space.js";
import { Spot } from "../../space/index/slots.js";
import type { GraphPlan, LatticePlan } from "../plan/plan.js";
import type { SimulationImpl } from "../simulation.js";

// All that later ticks depend on, short of the model's code. The digest hashes it, and a checkpoint stores it.

/** What is inside an object that belongs to the world, and that everything else only refers to. */
export class Contents {
  constructor(readonly of: object) {}
}

hideKeys(PENDING);

const geometries = largeWeakMap<object, boolean>();

/** A layer's geometry is plain JSON, and far quicker to take whole than point by point. */
export function markGeometry(geometry: object): object {
  geometries.set(geometry, true);
  return geometry;
}

export function isGeometry(object: object): boolean {
  return geometries.get(object) === true;
}

/** Who there is and where. It refers to nothing, so it is put back first. */
export interface AgentList {
  readonly ids: Float64Array;
  readonly cells: Int32Array;
  readonly xs: Float64Array;
  readonly ys: Float64Array;
}

interface BreedState {
  readonly fields: Record<string, ArrayLike<unknown>>;
  readonly extras: [index: number, ...AgentExtras][];
}

export interface State {
  readonly tick: number;
  readonly seed: number;
  readonly random: number[];
  readonly nextId: number;
  readonly params: Record<string, unknown>;
  readonly rolls: Record<string, AgentList>;
  /** By name, the space included. */
  readonly members: Record<string, unknown>;
  /** What each vector series is showing. */
  readonly series: Record<string, unknown>;
}

function paramsState({ world }: SimulationImpl): State["params"] {
  const params = Object.entries(world.params as object).map(([name, value]) => [
    name,
    typeof value === "object" && value !== null ? new Contents(value) : value,
  ]);
  return Object.fromEntries(params);
}

/** With `withTiles` false, it leaves out what lies in a tiled model's tiles: agents, groups and most rasters. */
export function stateOf(simulation: SimulationImpl, withTiles = true): State {
  const { plan, context, agentStore, world } = simulation;
  const isInTiles = (it: unknown): boolean => it instanceof AgentSet || (it instanceof RasterLayer && !!it.tiles);
  const members = plan.members.filter(({ name }) => withTiles || !isInTiles(world[name]));
  return {
    tick: context.clock.tick,
    seed: context.random.seed,
    random: context.random.state,
    nextId: agentStore.nextId,
    params: paramsState(simulation),
    series: Object.fromEntries([...context.slices].map(([name, { shown }]) => [name, shown])),
    rolls: Object.fromEntries(withTiles ? agentStore.breeds.map((breed) => [breed.name, rollOf(breed)]) : []),
    members: Object.fromEntries([
      ["space", agentStore.space.save?.()],
      ...members.map(({ name }) => [name, memberState(world[name])]),
    ]),
  };
}

function rollOf(breed: BreedImpl): AgentList {
  const slots = breed.slotsOfAll();
  const { id, cell, x, y, free } = breed.slots;
  const gathered = (values: ArrayLike<number>, length: number): Float64Array =>
    new Float64Array(length).map((_, i) => values[slots[i]]);
  const placed = free ? slots.length : 0;
  return {
    ids: gathered(id, slots.length),
    cells: slots.map((slot) => cell[slot]),
    xs: gathered(x, placed),
    ys: gathered(y, placed),
  };
}

const idsOf = (agents: readonly AnyAgent[]): Float64Array =>
  new Float64Array(agents.length).map((_, i) => agents[i].id);

function memberState(member: unknown): unknown {
  if (member instanceof BreedImpl) return breedState(member);
  if (member instanceof OpenGroupImpl) return idsOf(member.members());
  if (member instanceof BaseSpace) return member.save?.();
  if (member instanceof RasterLayer) return member.values;
  if (member instanceof VectorLayer) return vectorState(member);
  return member instanceof LinksImpl ? member.columns() : new Contents(member as object);
}

function breedState(breed: BreedImpl): BreedState {
  const agents = breed.members();
  const columns = breed.schema.fields.map((field) => {
    if (agents.every((agent) => typeof agent[field] === "number"))
      return [field, new Float64Array(agents.length).map((_, i) => agents[i][field] as number)];
    return [field, watchedList(`The state of "${breed.name}"`, agents.length, LESS_STATE, (i) => agents[i][field])];
  });
  const extras: BreedState["extras"] = [];
  agents.forEach((agent, i) => {
    const own = breed.extrasOf(agent);
    if (own) extras.push([i, ...own]);
  });
  return { fields: Object.fromEntries(columns), extras };
}

export function vectorState(vector: VectorLayer<unknown>): object {
  for (const { geometry } of vector.raw) if (geometry) markGeometry(geometry);
  return { raw: [...vector.raw], features: [...vector.features], numbering: vector.numbering };
}

export function restoreVector(vector: VectorLayer<unknown>, state: object): void {
  const { raw, features, numbering } = state as Pick<VectorLayer<unknown>, "raw" | "features" | "numbering">;
  vector.restore(raw, features, numbering);
}

/** Replaces the population with one of blank agents, and gives them by id. */
export function restoreAgentLists({ agentStore }: SimulationImpl, rolls: State["rolls"]): LargeMap<number, AnyAgent> {
  for (const breed of agentStore.breeds) for (const agent of breed.members()) agent.die();
  agentStore.tidy();
  const byId = new LargeMap<number, AnyAgent>();
  const spot = new Spot();
  for (const breed of agentStore.breeds) {
    const { ids, cells, xs, ys } = rolls[breed.name];
    checkRoomFor(breed, ids.length);
    breed.reserve(ids.length);
    const watch = watchOver(breed, ids.length);
    for (let i = 0; i < ids.length; i++) {
      watch?.step(i);
      spot.cell = agentStore.space.cellGeometry.check(cells[i]);
      if (xs.length > 0) {
        spot.x = xs[i];
        spot.y = ys[i];
      }
      agentStore.nextId = ids[i];
      const agent = blankAgent(breed, breed.admit(spot));
      byId.set(ids[i], (agentStore.agents[agent[SLOT]] = agent));
    }
  }
  return byId;
}

/** A field that plain JavaScript has added is in no copy, digest or checkpoint. This says so, if there is one. */
export function undeclaredIn(agent: AnyAgent): string | undefined {
  const [keys, { name, schema }] = [Object.keys(agent), agent[BREED]];
  if (keys.length <= schema.fields.length) return undefined;
  return `Agent ${agent.id} has the field "${keys.at(-1)}", which "${name}" does not declare. Give it a default in .agents().`;
}

export function checkDeclared(agent: AnyAgent): void {
  const fault = undeclaredIn(agent);
  if (fault) throw new Error(fault);
}

export function blankAgent(breed: BreedImpl, slot: number): AnyAgent {
  return new breed.schema.Agent(breed, slot, breed.slots.cell[slot], breed.schema.defaults);
}

/** For all but layers of plain state, which are filled in as they are read. */
export function restoreMember(member: unknown, state: unknown, agents: LargeMap<number, AnyAgent>): void {
  if (member instanceof BreedImpl) restoreBreed(member, state as BreedState);
  else if (member instanceof OpenGroupImpl) for (const id of state as Float64Array) member.add(agents.get(id)!);
  else if (member instanceof BaseSpace) member.restore?.(state);
  else if (member instanceof RasterLayer) member.overwrite(state as Float64Array);
  else if (member instanceof VectorLayer) restoreVector(member, state as object);
  else if (member instanceof LinksImpl) {
    const { from, to, weights } = state as Record<string, Float64Array>;
    weights.forEach((weight, i) => member.add(agents.get(from[i])!, agents.get(to[i])!, weight));
  }
}

function restoreBreed(breed: BreedImpl, { fields, extras }: BreedState): void {
  const agents = breed.members();
  const columns = breed.schema.fields.map((field) => fields[field]);
  const { access } = breed.schema;
  const values: unknown[] = [];
  for (let i = 0; i < agents.length; i++) {
    for (let field = 0; field < columns.length; field++) values[field] = columns[field][i];
    access.write(agents[i], values, 0);
  }
  for (const [index, ...own] of extras) breed.setExtras(agents[index], own);
}

/** What two models must have in common for the state of one to fit the other, a line for each part. */
export function shapeOf({ plan, agentStore, world, origin }: SimulationImpl): string[] {
  const { cellGeometry, occupancy, kind } = agentStore.space;
  const { start, milliseconds, months, step } = plan.calendar;
  const cells = ({ width, height, box, projection, wrap }: typeof cellGeometry): string =>
    `${width} × ${height} cells over [${box.map((edge) => +edge.toPrecision(9))}]${wrap ? ", wrapped" : ""}` +
    (projection ? ` in ${projection.name}` : "");
  const listed = (names: readonly string[]): string => `[${[...names].sort().join(", ")}]`;
  const members = plan.members.map((member) => {
    const live = world[member.name];
    const title = `the ${member.kind} "${member.name}"`;
    if (member.kind === "breed") return `${title} with the fields ${listed(member.schema.names)}`;
    if (member.kind === "group") return `${title} of ${listed(member.breeds)}`;
    if (member.kind === "links")
      return `${title} between ${listed(member.breeds)}${member.directed ? ", directed" : ""}`;
    if (live instanceof RasterLayer || live instanceof BaseSpace) return `${title} of ${cells(live.cellGeometry)}`;
    if (member.kind !== "layer") return title;
    const type = Object.prototype.toString.call(member.state).slice(8, -1);
    return `${title} with ${type === "Object" ? `the fields ${listed(Object.keys(member.state))}` : `a state of type ${type}`}`;
  });
  return [
    `a ${kind} of ${cells(cellGeometry)}, ${occupancy.open} of them open${occupancy.limited ? `, for ${occupancy.capacity} agents each` : ""}${wiringOf(origin.space)}`,
    `a clock from ${new Date(start).toISOString()} in steps of ${months ? `${months} months` : `${milliseconds} ms`}, or ${step} of its units`,
    ...members,
  ];
}

function wiringOf(plan: LatticePlan | GraphPlan): string {
  if (plan.shape !== "network") return plan.adjacency === 4 ? ", with 4 neighbours" : "";
  const brief = (_: string, it: unknown): unknown => (Array.isArray(it) ? it.length : it);
  return `, made as ${JSON.stringify({ ...plan.recipe, ...plan.options, positions: undefined }, brief)}`;
}
