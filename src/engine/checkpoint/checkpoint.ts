import { readFile } from "node:fs/promises";
import { checkOptions, messageOf, mustBe } from "../../base/errors.js";
import { writeWhole } from "../../io/write.js";
import type { Slices } from "../dated.js";
import type { Column } from "../measures.js";
import type { Plan } from "../plan.js";
import type { Run } from "../simulation.js";
import { checkSeed, start, type StartOptions } from "../start.js";
import { paramsState, restoreMember, restoreRolls, shapeOf, type State, stateOf } from "../state.js";
import { fromBytes, toBytes } from "./file.js";
import { Known, UnknownCode } from "./known.js";
import type { Node, Value } from "./nodes.js";
import { Packer } from "./pack.js";
import { Unpacker } from "./unpack.js";

interface Checkpoint extends Pick<State, "tick" | "seed" | "random" | "nextId"> {
  readonly title: string;
  readonly shape: string[];
  /** The seed that the simulation started with, which made its space and its settings. */
  readonly firstSeed: number;
  readonly params: Record<string, Value>;
  readonly rolls: Value;
  readonly members: Record<string, Value>;
  readonly series: Value;
  readonly measures: Value;
  readonly nodes: Node[];
}

export async function save(run: Run, path: string): Promise<void> {
  if (typeof path !== "string") throw mustBe("A path", "a string", path);
  await writeWhole(path, await bytesOf(run));
}

export async function branch(run: Run, options: StartOptions): Promise<Run> {
  checkOptions("branch", options, ["seed", "params"]);
  return resume(run.plan, await bytesOf(run), options);
}

export async function load(plan: Plan, path: string, options: StartOptions): Promise<Run> {
  checkOptions("load", options, ["seed", "params"]);
  if (typeof path !== "string") throw mustBe("A path", "a string", path);
  try {
    return await resume(plan, await readFile(path), options);
  } catch (cause) {
    throw new Error(`Cannot load "${path}". ${messageOf(cause)}`, { cause });
  }
}

/** What the model names, and what its defaults hold. */
function knownTo({ known: listed, params, members }: Plan): Known {
  const known = new Known();
  const defaults = members.map((it) =>
    it.kind === "breed" ? it.species.defaults : it.kind === "layer" ? it.state : null,
  );
  learn(known, undefined, [listed, params, defaults]);
  return known;
}

function learnFrom(started: Run, known: Known): void {
  learn(known, started.world, stateOf(started));
}

function learn(known: Known, world: Run["world"] | undefined, value: unknown): void {
  known.learning = true;
  new Packer(world, known).pack(value, "");
  known.learning = false;
}

async function bytesOf(run: Run): Promise<Buffer> {
  const known = knownTo(run.plan);
  // Params are read before there is a world to learn from.
  for (const [name, value] of Object.entries(paramsState(run)))
    new Packer(run.world, known).pack(value, `The param "${name}"`);
  try {
    return packed(run, known);
  } catch (error) {
    if (!(error instanceof UnknownCode)) throw error;
  }
  // Loading starts the model, so whatever a start brings into the world is known then too.
  learnFrom(await start(run.plan, { seed: run.firstSeed, params: { ...(run.world.params as object) } }), known);
  return packed(run, known);
}

function packed(run: Run, known: Known): Buffer {
  const packer = new Packer(run.world, known);
  const { params, rolls, members, series, ...numbers } = stateOf(run);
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
    nodes: packer.nodes,
  };
  return toBytes(checkpoint, packer.blobs);
}

/** Starts the model as the simulation started, which gives the same space and settings, and then replaces its state. */
async function resume(plan: Plan, bytes: Buffer, { seed, params: given = {} }: StartOptions): Promise<Run> {
  if (seed !== undefined) checkSeed(seed);
  const { json, blobs } = fromBytes(bytes);
  const saved = json as Checkpoint;
  const [known, data] = [knownTo(plan), { nodes: saved.nodes, blobs }];
  const isGiven = (name: string): boolean =>
    Object.hasOwn(given, name) && (given as Record<string, unknown>)[name] !== undefined;
  const kept = Object.entries(saved.params).filter(([name]) => Object.hasOwn(plan.params, name) && !isGiven(name));
  const params = Object.fromEntries(kept.map(([name, value]) => [name, new Unpacker(data, known).unpack(value)]));
  const run = await start(plan, { seed: saved.firstSeed, params: { ...given, ...params } });
  const { world, stage, population } = run;
  // A slice may have other cells than the first, and they must be in place to take the saved values.
  stage.clock.advance(saved.tick);
  for (const follower of stage.followers) if (follower.check) follower.follow(plan.calendar.start, +stage.clock.time);
  checkShape(saved.shape, shapeOf(run));

  const isUnknown = (name: unknown): boolean => typeof name === "string" && !known.has(name);
  if (
    saved.nodes.some(
      (node) =>
        isUnknown(node.class) || node.items.some((it) => Array.isArray(it) && it[0] === "code" && isUnknown(it[1])),
    )
  )
    learnFrom(run, known);
  const unpacker = new Unpacker(data, known, world);
  unpacker.agents = restoreRolls(run, unpacker.unpack(saved.rolls) as State["rolls"]);
  for (const [name, value] of kept) unpacker.unpack(value, (world.params as Record<string, unknown>)[name]);
  for (const [name, value] of Object.entries(saved.members)) {
    const isPlain = plan.members.some((member) => member.name === name && member.kind === "layer");
    const state = unpacker.unpack(value, isPlain ? world[name] : undefined);
    if (!isPlain) restoreMember(world[name], state, unpacker.agents);
  }
  const series = unpacker.unpack(saved.series) as Record<string, Slices["shown"]>;
  for (const [name, slices] of stage.slices) slices.shown = series[name] ?? new Map();
  population.nextId = saved.nextId;
  run.measures.restore(unpacker.unpack(saved.measures) as Column[], saved.tick + 1);
  stage.random.seed = seed ?? saved.seed;
  run.resume(stage.random.seed === saved.seed ? saved.random : undefined);
  return run;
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
