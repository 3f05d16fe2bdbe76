import { readFile } from "node:fs/promises";
import { checkOptions, messageOf, mustBe } from "../../util/errors.js";
import { writeWhole } from "../../../node/files/write.js";
import type { Slices } from "../schedule/dated.js";
import type { Column } from "../schedule/measures.js";
import { compareOuter, type OuterHashes, outerHashesToSave, watchBranch, watchLoaded } from "../outer/sharing.js";
import type { Plan } from "../plan/plan.js";
import type { Run } from "../simulation.js";
import { checkSeed, type Starter, type AnyStartOptions } from "../start/start.js";
import { checkDeclared, restoreMember, restoreRolls, shapeOf, type State, stateOf } from "../state/state.js";
import { packWritten, restoreWritten } from "../../../node/outputs/written.js";
import { fromBytes, toBytes } from "./file.js";
import { Known } from "./constant-names.js";
import type { Node, Value } from "./nodes.js";
import { type Codebook, Packer } from "./pack.js";
import { Unpacker } from "./unpack.js";

export interface Checkpoint extends Pick<State, "tick" | "seed" | "random" | "nextId"> {
  readonly title: string;
  readonly shape: string[];
  /** The seed that the simulation started with, which made its space and its settings. */
  readonly firstSeed: number;
  readonly params: Record<string, Value>;
  readonly rolls: Value;
  readonly members: Record<string, Value>;
  readonly series: Value;
  readonly measures: Value;
  /** The files that the run has written, and how far. */
  readonly outputs?: Value;
  readonly outer?: OuterHashes;
  readonly nodes: Node[];
}

export async function save(run: Run, path: string): Promise<void> {
  if (typeof path !== "string") throw mustBe("A path", "a string", path);
  const known = new Known(run.plan, run.origin.given);
  run.checkWatches();
  const outer = (): OuterHashes =>
    outerHashesToSave(run.plan, Object.values(run.origin.given), (value) => known.held.has(value));
  await writeWhole(path, packed(run, known, true, outer));
}

export async function branch(run: Run, options: AnyStartOptions): Promise<Run> {
  checkOptions("branch", options, ["seed", "params", "workers"]);
  const known = new Known(run.plan, run.origin.given, true);
  const { starter, workers, given } = run.origin;
  const watch = watchBranch(run.plan, Object.values({ ...given, ...options.params }));
  const made = await resume(run.plan, packed(run, known), { workers, ...options }, known, false, starter);
  made.watch(watch);
  for (const path of run.origin.paths) made.origin.paths.add(path);
  return made;
}

export async function load(plan: Plan, path: string, options: AnyStartOptions, starter: Starter): Promise<Run> {
  checkOptions("load", options, ["seed", "params", "workers"]);
  if (typeof path !== "string") throw mustBe("A path", "a string", path);
  try {
    const known = new Known(plan, options.params ?? {});
    const run = await resume(plan, await readFile(path), options, known, true, starter);
    run.watch(watchLoaded(plan, Object.values(run.origin.given), (object) => known.held.has(object)));
    run.origin.paths.add(path);
    return run;
  } catch (cause) {
    throw new Error(`Cannot load "${path}". ${messageOf(cause)}`, { cause });
  }
}

export function packed(run: Run, known: Codebook, withTiles = true, outer?: () => OuterHashes): Buffer {
  const packer = new Packer(run.world, known);
  for (const breed of withTiles ? run.population.breeds : []) breed.members().forEach(checkDeclared);
  const { params, rolls, members, series, ...numbers } = stateOf(run, withTiles);
  const each = (values: object, title: (name: string) => string): Record<string, Value> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, packer.pack(value, title(name))]));
  const checkpoint: Checkpoint = {
    ...numbers,
    title: run.plan.title,
    shape: shapeOf(run),
    firstSeed: run.firstSeed,
    params: each(params, (name) => `The param "${name}"`),
    rolls: packer.pack(rolls, ""),
    members: each(members, (name) => `"${name}"`),
    series: packer.pack(series, ""),
    measures: packer.pack(run.measures.columns, "A measure"),
    outputs: withTiles ? packer.pack(packWritten(run, numbers.tick), "") : undefined,
    outer: outer?.(),
    nodes: packer.nodes,
  };
  return toBytes(checkpoint, packer.blobs);
}

/** Starts the model as the simulation started, which gives the same space and settings, and then replaces its state. */
async function resume(
  plan: Plan,
  bytes: Buffer,
  { seed, params: given = {}, workers }: AnyStartOptions,
  known: Known,
  setsOutside: boolean,
  starter: Starter,
): Promise<Run> {
  if (seed !== undefined) checkSeed(seed);
  const { json, blobs } = fromBytes(bytes);
  const saved = json as Checkpoint;
  const data = { nodes: saved.nodes, blobs };
  const isGiven = (name: string): boolean =>
    Object.hasOwn(given, name) && (given as Record<string, unknown>)[name] !== undefined;
  const kept = Object.entries(saved.params).filter(([name]) => Object.hasOwn(plan.params, name) && !isGiven(name));
  const params = Object.fromEntries(kept.map(([name, value]) => [name, new Unpacker(data, known).unpack(value)]));
  const checkOuter = compareOuter(plan, Object.values(given), saved.outer);
  const run = await starter(plan, { seed: saved.firstSeed, params: { ...given, ...params }, workers });
  checkOuter();
  restore(run, { ...saved, params: Object.fromEntries(kept) }, new Unpacker(data, known, run.world, setsOutside));
  restoreWritten(run, new Unpacker(data, known).unpack(saved.outputs ?? null) as Uint8Array | null, setsOutside);
  run.stage.random.seed = seed ?? saved.seed;
  run.resume(run.seed === saved.seed ? saved.random : undefined);
  return run;
}

export function restore(run: Run, saved: Checkpoint, unpacker: Unpacker): void {
  const { plan, world, stage, population } = run;
  // A slice may have other cells than the first, and they must be in place to take the saved values.
  stage.clock.advance(saved.tick - stage.clock.tick);
  for (const follower of stage.followers) if (follower.check) follower.follow(plan.calendar.start, +stage.clock.time);
  checkShape(saved.shape, shapeOf(run));

  const rolls = unpacker.unpack(saved.rolls) as State["rolls"];
  if (Object.keys(rolls).length > 0) unpacker.agents = restoreRolls(run, rolls);
  for (const [name, value] of Object.entries(saved.params))
    unpacker.unpack(value, (world.params as Record<string, unknown>)[name]);
  for (const [name, value] of Object.entries(saved.members)) {
    const isPlain = plan.members.some((member) => member.name === name && member.kind === "layer");
    const state = unpacker.unpack(value, isPlain ? world[name] : undefined);
    if (!isPlain) restoreMember(world[name], state, unpacker.agents);
  }
  const series = unpacker.unpack(saved.series) as Record<string, Slices["shown"]>;
  for (const [name, slices] of stage.slices) slices.shown = series[name] ?? new Map();
  population.nextId = saved.nextId;
  run.measures.restore(unpacker.unpack(saved.measures) as Column[], saved.tick + 1);
  stage.random.seed = saved.seed;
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
