// A simulation's state as a checkpoint, and back; and branches, which are made by way of one.
import { files, host } from "#host";
import { isAddress, shown } from "../../util/address.js";
import { checkOptions } from "../../util/errors.js";
import type { MadeChange } from "../changes.js";
import type { Slices } from "../schedule/dated.js";
import type { MeasureColumn } from "../schedule/measures.js";
import { compareOuter, type OuterHashes, watchBranch } from "../outer/sharing.js";
import type { Plan } from "../plan/plan.js";
import { type AnyStartOptions, checkSeed } from "../start/options.js";
import type { SimulationCore } from "../simulation-core.js";
import { checkDeclared, restoreAgentLists } from "../state/agent-state.js";
import { restoreMember, shapeOf, type State, stateOf } from "../state/state.js";
import { fromBytes, toBytes } from "./file.js";
import { ConstantNames } from "./constant-names.js";
import type { PackedNode, PackedValue } from "./nodes.js";
import { type Codebook, Packer } from "./pack.js";
import { adoptCrsNames } from "./migrate-crs.js";
import { Unpacker } from "./unpack.js";

export interface Checkpoint extends Pick<State, "tick" | "seed" | "random" | "nextId"> {
  readonly title: string;
  readonly shape: string[];
  readonly hasCrsNamesOfFormat1?: boolean;
  /** The seed that the simulation started with, which made its space and its settings. */
  readonly firstSeed: number;
  readonly params: Record<string, PackedValue>;
  /** Of those that have been changed, the values that it started with. */
  readonly firstParams?: Checkpoint["params"];
  readonly replacedParams?: Checkpoint["params"];
  readonly changes?: PackedValue;
  readonly plannedChanges?: PackedValue;
  readonly rolls: PackedValue;
  readonly members: Record<string, PackedValue>;
  readonly series: PackedValue;
  readonly measures: PackedValue;
  readonly outer?: OuterHashes;
  readonly hasStreetsOfFormat1?: boolean;
  readonly nodes: PackedNode[];
}

export type StartFunction<S> = (plan: Plan, options: AnyStartOptions) => Promise<S>;

export async function branch<S extends SimulationCore>(
  simulation: SimulationCore,
  options: AnyStartOptions,
  starter: StartFunction<S>,
): Promise<S> {
  checkOptions("branch", options, ["seed", "params", "workers"]);
  const { plan } = simulation;
  const { workers, given } = simulation.origin;
  const names = new ConstantNames(plan, given, true);
  const watch = watchBranch(plan, Object.values({ ...given, ...options.params }));
  const made = await resume(plan, packed(simulation, names), { workers, ...options }, names, false, starter);
  files.inheritWritten(simulation, made);
  made.watch(watch);
  for (const path of simulation.origin.paths) made.origin.paths.add(path);
  return made;
}

/** `outer` is given for a checkpoint that is stored. */
export function packed(
  simulation: SimulationCore,
  book: Codebook,
  { withTiles = true, outer }: { withTiles?: boolean; outer?: () => OuterHashes } = {},
): Uint8Array {
  const packer = new Packer(simulation.world, book, outer !== undefined);
  const checkpoint = checkpointOf(simulation, packer, withTiles);
  return toBytes({ ...checkpoint, outer: outer?.() }, packer.blobs);
}

export function checkpointOf(simulation: SimulationCore, packer: Packer, withTiles: boolean): Checkpoint {
  for (const breed of withTiles ? simulation.agentStore.breeds : []) breed.members().forEach(checkDeclared);
  const { params, rolls, members, series, ...numbers } = stateOf(simulation, withTiles);
  const each = (values: object, title = (name: string) => `The param "${name}"`): Record<string, PackedValue> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, packer.pack(value, title(name))]));
  return {
    ...numbers,
    title: simulation.plan.title,
    shape: shapeOf(simulation),
    firstSeed: simulation.firstSeed,
    params: each(params),
    firstParams: each(simulation.firstParams),
    replacedParams: each(simulation.origin.replaced),
    changes: withTiles ? packer.pack(simulation.madeChanges, "A change") : undefined,
    plannedChanges: simulation.plannedChanges.length ? packer.pack(simulation.plannedChanges, "A change") : undefined,
    rolls: packer.pack(rolls, ""),
    members: each(members, (name) => `"${name}"`),
    series: packer.pack(series, ""),
    measures: packer.pack(simulation.measures.taken, "A measure"),
    hasStreetsOfFormat1: simulation.plan.hasStreetsOfFormat1,
    nodes: packer.nodes,
  };
}

export async function resume<S extends SimulationCore>(
  plan: Plan,
  bytes: Uint8Array,
  options: AnyStartOptions,
  names: ConstantNames,
  setsOutside: boolean,
  starter: StartFunction<S>,
): Promise<S> {
  const { simulation, random } = await restored(plan, fromBytes(bytes), options, names, setsOutside, starter);
  simulation.resume(random);
  return simulation;
}

/**
 * Starts the model as the simulation started, which gives the same space and settings, and then replaces its state. What
 * is left to do is the simulation's `resume`, with `random`.
 */
export async function restored<S extends SimulationCore>(
  plan: Plan,
  { json, blobs }: ReturnType<typeof fromBytes>,
  { seed, params: given = {}, workers }: AnyStartOptions,
  names: ConstantNames,
  setsOutside: boolean,
  starter: StartFunction<S>,
): Promise<{ simulation: S; unpacker: Unpacker; random: number[] | undefined }> {
  if (seed !== undefined) checkSeed(seed);
  const saved = json as Checkpoint;
  const data = { nodes: saved.nodes, blobs };
  const unpack = (value: PackedValue): unknown => new Unpacker(data, names).unpack(value);
  const isGiven = (name: string): boolean => Object.hasOwn(given, name) && Reflect.get(given, name) !== undefined;
  const kept = Object.entries(saved.params).filter(([name]) => Object.hasOwn(plan.params, name) && !isGiven(name));
  const first = { ...saved.params, ...saved.firstParams };
  // An address is saved with no password, so the model's own goes first.
  const isOwn = (name: string): boolean => isAddress(first[name]) && first[name] === shown(plan.params[name]);
  const params = Object.fromEntries(kept.map(([it]) => [it, isOwn(it) ? plan.params[it] : unpack(first[it])]));
  const checkOuter = compareOuter(plan, Object.values(given), saved.outer);
  const asSaved = saved.hasStreetsOfFormat1 ? { ...plan, hasStreetsOfFormat1: true } : plan;
  const simulation = await starter(asSaved, { seed: saved.firstSeed, params: { ...given, ...params }, workers });
  checkOuter();
  const unpacker = new Unpacker(data, names, simulation.world, setsOutside);
  restore(simulation, { ...saved, params: Object.fromEntries(kept) }, unpacker);
  // Objects are left out, since a checkpoint may not be able to name them, and a record counts them in the model's hash.
  const plain = Object.entries(given).filter(
    ([name, it]) => it !== undefined && Object(it) !== it && Object.hasOwn(first, name),
  );
  const renewed = plain.filter(([name, value]) => !Object.is(value, unpack(saved.params[name])));
  const replaced = { ...Object.fromEntries(plain.map(([name]) => [name, first[name]])), ...saved.replacedParams };
  for (const [name, value] of Object.entries(replaced)) simulation.origin.replaced[name] = unpack(value);
  if (renewed.length > 0) simulation.madeChanges.push({ tick: saved.tick, params: Object.fromEntries(renewed) });
  simulation.context.random.seed = seed ?? saved.seed;
  const differs = (name: string): boolean => {
    let before;
    try {
      before = unpack(saved.params[name]);
    } catch {
      // A param may be given just because the model no longer has the code that it held.
      return true;
    }
    return !host.isDeepEqual(Reflect.get(given, name), before);
  };
  const differing = Object.keys(saved.params).filter((name) => isGiven(name) && differs(name));
  simulation.origin.renewed = simulation.seed === saved.seed ? differing : ["seed", ...differing];
  return { simulation, unpacker, random: simulation.seed === saved.seed ? saved.random : undefined };
}

export function restore(simulation: SimulationCore, saved: Checkpoint, unpacker: Unpacker): void {
  const { plan, world, context, agentStore } = simulation;
  // A slice may have other cells than the first, and they must be in place to take the saved values.
  const before = +context.clock.time;
  context.clock.advance(saved.tick - context.clock.tick);
  for (const follower of context.followers) if (follower.check) follower.follow(before, +context.clock.time);
  const shape = shapeOf(simulation);
  checkShape(saved.hasCrsNamesOfFormat1 ? adoptCrsNames(saved.shape, shape, saved.nodes) : saved.shape, shape);

  const lists = unpacker.unpack(saved.rolls) as State["rolls"];
  const agents = (unpacker.agents = restoreAgentLists(agentStore, lists));
  const changed: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(saved.params))
    if (Object.hasOwn(saved.firstParams ?? {}, name)) changed[name] = unpacker.unpack(value);
    else unpacker.unpack(value, (world.params as Record<string, unknown>)[name]);
  simulation.setParams(changed);
  for (const change of saved.changes ? (unpacker.unpack(saved.changes) as MadeChange[]) : [])
    simulation.madeChanges.push(change);
  if (saved.plannedChanges) simulation.plannedChanges = unpacker.unpack(saved.plannedChanges) as MadeChange[];
  for (const [name, value] of Object.entries(saved.members)) {
    if (context.customMembers.has(name)) continue;
    const isPlain = plan.members.some((member) => member.name === name && member.kind === "layer");
    const state = unpacker.unpack(value, isPlain ? world[name] : undefined);
    if (!isPlain) restoreMember(world[name], state, agents);
  }
  const series = unpacker.unpack(saved.series) as Record<string, Slices["shown"]>;
  for (const [name, slices] of context.slices) slices.shown = series[name] ?? new Map();
  agentStore.nextId = saved.nextId;
  simulation.measures.restore(unpacker.unpack(saved.measures) as MeasureColumn[], saved.tick + 1);
  context.random.seed = saved.seed;
  // Last, since they may rebuild their caches from the rest of the world.
  for (const [name, member] of context.customMembers) member.restore(unpacker.unpack(saved.members[name]));
}

function checkShape(saved: readonly string[], own: readonly string[]): void {
  const [extra, missing] = [saved.filter((part) => !own.includes(part)), own.filter((part) => !saved.includes(part))];
  if (extra.length + missing.length === 0) return;
  const only = (whose: string, parts: string[]): string =>
    parts.length ? `Only ${whose} has ${parts.join("; ")}. ` : "";
  throw new Error(
    `The checkpoint does not fit the model. ${only("the checkpoint", extra)}${only("the model", missing)}` +
      "Use the model that saved it, and params that keep its space.",
  );
}
