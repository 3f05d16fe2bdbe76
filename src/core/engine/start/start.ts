import { Herd } from "../../agents/breed.js";
import { Team } from "../../agents/groups/group.js";
import { Ties } from "../../agents/links/links.js";
import { Population } from "../../agents/agent-store.js";
import { giveIdentity } from "../../util/values/identity.js";
import { describe, mustBe, unknownName } from "../../util/errors.js";
import { ownCopy } from "../../layers/copy.js";
import type { TieSource } from "../../random/ties.js";
import { Crowd } from "../../space/index/slot-set.js";
import { loadRaster, loadVector } from "./layers.js";
import { inheritanceCheck, watchConstants } from "../outer/defaults.js";
import type { LatticePlan, Member, Plan } from "../plan/plan.js";
import { breedsOf, connect, populate, traitsOf } from "./populate.js";
import { hooksOf } from "../schedule/schedule.js";
import { Run } from "../simulation.js";
import { Sources } from "./sources.js";
import { makeSpace, makeStreets } from "./spaces.js";
import { roleOf, Stage } from "../run-context.js";
import { Tiling } from "../schedule/tiles.js";
import { type AnyWorld, emptyParams, join } from "../world.js";

export const DEFAULT_SEED = 1;
const ONE_CELL: LatticePlan = { kind: "space", shape: "grid", cells: [1, 1] };
const WIRING = roleOf("the edges of the space");

export type ParamsOf<W> = W extends { params: infer P } ? Partial<P> : never;

/** For `start`, `run`, `load` and `branch`. */
export interface StartOptions<W> {
  /** Default: 1. */
  seed?: number;
  /** These take the place of the model's defaults. */
  params?: ParamsOf<W>;
  /** How many threads share the run. Default: 1; more need `tiled()`. The result is the same for any number. */
  workers?: number;
}

export type AnyStartOptions = Omit<StartOptions<unknown>, "params"> & { params?: object };

/** Starts a model, on one worker or several. */
export type Starter = (plan: Plan, options: AnyStartOptions) => Promise<Run>;

export interface Means {
  readonly cache?: Sources["cache"];
  /** For its branches. */
  readonly starter?: Starter;
  readonly tiling?: (population: Population, stage: Stage) => Tiling;
}

export function checkSeed(seed: number): void {
  if (!Number.isSafeInteger(seed)) throw mustBe("The seed", "a whole number", seed);
}

export async function start(plan: Plan, options: AnyStartOptions, means: Means = {}): Promise<Run> {
  const { seed = DEFAULT_SEED } = options;
  checkSeed(seed);
  const stage = new Stage(plan, seed, paramsOf(plan, options.params ?? {}));
  const { world } = stage;
  const startedAt = Date.now();
  const constants = watchConstants(plan, options.params ?? {});
  constants?.beginTick();

  const sources = new Sources(plan.assumesLonLat ?? false, means.cache);
  const spacePlan = plan.space ? (stage.settle("the space", plan.space) as LatticePlan) : ONE_CELL;
  stage.random.enter(WIRING.key, 0);
  const space = await stage.awaiting("the space", makeSpace(spacePlan, stage.random, sources));
  giveIdentity(space, "space");
  join(world, "space", space);
  sources.frame = plan.space && space.frame;

  // These exist from the outset, so that layers which depend on each other can meet.
  const population = new Population(space, plan.space !== undefined, stage.random, () => stage.clock.length());
  stage.tieSource = population;
  let checkInherited: ReturnType<typeof inheritanceCheck> | undefined;
  population.checkCopy = (what, original, copy) => {
    (checkInherited ??= inheritanceCheck(plan, world.params as object))(what, original, copy);
    if (original === copy) stage.tiling?.checkConstant(what, original);
  };
  for (const member of plan.members) {
    if (member.kind === "layer") join(world, member.name, stateOf(member.name, member.state));
    if (member.kind === "breed")
      join(
        world,
        member.name,
        new Herd(member.name, population, member.species, () => traitsOf(member, stage, population)),
      );
    if (member.kind === "group") join(world, member.name, teamOf(member.name, member.breeds, world, population));
    if (member.kind === "links")
      join(world, member.name, new Ties(member.name, population, breedsOf(member.breeds, world), member.directed));
  }

  if (plan.tiled) stage.tiling = means.tiling?.(population, stage) ?? new Tiling(population, stage);

  for (const member of startOrder(plan.members)) {
    const { kind, name } = member;
    if (kind === "breed") {
      await populate(member, stage, sources);
      continue;
    }
    if (kind === "links") connect(member, stage);
    else if (kind !== "layer" && kind !== "group") {
      const role = roleOf(`the ${kind} "${name}"`);
      const source = stage.settle<unknown>(`the source of "${name}"`, member.source);
      if (kind === "raster") await stage.awaiting(role.name, loadRaster(member, source, role, stage, sources));
      else if (kind === "vector") await stage.awaiting(role.name, loadVector(member, source, role, stage, sources));
      else {
        const streets = await stage.awaiting(role.name, makeStreets(member, source, sources));
        giveIdentity(streets, `streets ${name}`);
        population.streets.push(streets);
        join(world, name, streets);
      }
      (world[name] as { tieSource: TieSource }).tieSource = population;
    }
    for (const run of hooksOf(member, "init", stage)) run();
  }
  sources.scrap = undefined;
  const run = new Run(plan, stage, population, {
    paths: sources.paths,
    startedAt,
    given: options.params ?? {},
    space: spacePlan,
    workers: options.workers,
    starter: means.starter ?? start,
  });
  if (constants) run.watch(constants);
  return run;
}

export function checkParam({ params: defaults }: Plan, name: string, value: unknown): void {
  if (!Object.hasOwn(defaults, name)) throw unknownName("param", name, Object.keys(defaults));
  const usual = defaults[name];
  if (
    value !== undefined &&
    (typeof usual === "number" || typeof usual === "boolean") &&
    (typeof value !== typeof usual || Number.isNaN(value))
  )
    throw mustBe(`The param "${name}"`, `a ${typeof usual}, like its default ${describe(usual)}`, value);
}

const lastParams = new WeakMap<Plan, { values: unknown[]; frozen: object }>();

function paramsOf(plan: Plan, given: object): object {
  const params = { ...plan.params };
  for (const name of Object.keys(given)) {
    const value = (given as typeof params)[name];
    checkParam(plan, name, value);
    if (value !== undefined) params[name] = value;
  }
  // Replicates can share them, since they are frozen and hold no object.
  const [last, values] = [lastParams.get(plan), Object.values(params)];
  if (last?.values.every((it, i) => Object.is(it, values[i]) && Object(it) !== it)) return last.frozen;
  // Key by key, since a spread copy has a new hidden class each time, which slows every callback that reads it. Each
  // starts undefined, or V8 would keep a float in a form that it must allocate again for each call that is given it.
  const copy = emptyParams();
  for (const name in params) Object.defineProperty(copy, name, { enumerable: true, writable: true });
  for (const name in params) copy[name] = ownCopy(params[name], `The param "${name}"`);
  lastParams.set(plan, { values, frozen: Object.freeze(copy) });
  return copy;
}

function stateOf(name: string, defaults: object): object {
  const state = ownCopy(defaults, `The state of "${name}"`);
  giveIdentity(state, `layer ${name}`);
  return state;
}

function teamOf(name: string, breedNames: readonly string[], world: AnyWorld, population: Population): Team {
  const breeds = breedsOf(breedNames, world);
  const team = new Team(name, population, new Crowd(population.space.slots, population.space.frame), breeds, undefined);
  for (const { teams } of [population, ...breeds]) teams.push(team);
  for (const { crowd } of breeds) crowd.watchers++;
  return team;
}

/** As written, but each after those that it depends on. The members of a cycle keep their written order. */
function startOrder(members: readonly Member[]): readonly Member[] {
  if (members.every(({ dependsOn }) => dependsOn.length === 0)) return members;
  const needsOf = (member: Member): Set<Member> => {
    const needs = new Set([member]);
    for (const { dependsOn } of needs)
      for (const other of members) if (dependsOn.includes(other.name)) needs.add(other);
    return needs;
  };
  const needs = new Map(members.map((member) => [member, needsOf(member)]));
  const order = new Set<Member>();
  const visit = (member: Member): void => {
    if (order.has(member)) return;
    const needed = members.filter((other) => needs.get(member)!.has(other));
    const cycle = needed.filter((other) => needs.get(other)!.has(member));
    needed.filter((other) => !cycle.includes(other)).forEach(visit);
    cycle.forEach((other) => order.add(other));
  };
  members.forEach(visit);
  return [...order];
}
