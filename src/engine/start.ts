import { Herd, type Traits } from "../agents/breed.js";
import { Team } from "../agents/group.js";
import { Ties } from "../agents/links.js";
import { Population } from "../agents/population.js";
import { giveIdentity } from "../base/copy.js";
import { checkOptions, describe, mustBe, unknownName } from "../base/errors.js";
import type { Frame } from "../geo/frame.js";
import { ownCopy } from "../layers/copy.js";
import { Crowd } from "../space/crowd.js";
import type { BreedPlan, LatticePlan, LinksPlan, Member, Starter, Plan, RasterPlan, VectorPlan } from "./plan.js";
import { hooksOf } from "./schedule.js";
import { Run } from "./simulation.js";
import { makeRaster, onFrame, readFeatures } from "./sources.js";
import { makeSpace, makeStreets } from "./spaces.js";
import { roleOf, Stage } from "./stage.js";
import { type AnyWorld, emptyParams, join } from "./world.js";

export const DEFAULT_SEED = 1;
const ONE_CELL: LatticePlan = { kind: "space", shape: "grid", cells: [1, 1] };
const WIRING = roleOf("the edges of the space");

export interface StartOptions {
  readonly seed?: number;
  readonly params?: object;
}

export function checkSeed(seed: number): void {
  if (!Number.isSafeInteger(seed)) throw mustBe("The seed", "a whole number", seed);
}

export async function start(plan: Plan, options: StartOptions): Promise<Run> {
  checkOptions("start", options, ["seed", "params"]);
  const { seed = DEFAULT_SEED } = options;
  checkSeed(seed);
  const stage = new Stage(plan, seed, paramsOf(plan, options.params ?? {}));
  const { world } = stage;

  const spacePlan = plan.space ? (stage.settle("the space", plan.space) as LatticePlan) : ONE_CELL;
  stage.random.enter(WIRING.key, 0);
  const space = await makeSpace(spacePlan, stage.random).catch((error) =>
    Promise.reject(stage.failure("the space", error)),
  );
  giveIdentity(space, "space");
  join(world, "space", space);
  const frame = plan.space && space.frame;

  // These exist from the outset, so that layers which depend on each other can meet.
  const population = new Population(space, stage.random, () => stage.clock.length());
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

  for (const member of startOrder(plan.members)) {
    if (member.kind === "breed") populate(member, stage);
    else {
      if (member.kind === "raster" || member.kind === "vector") await load(member, stage, frame);
      if (member.kind === "links") connect(member, stage);
      if (member.kind === "streets") {
        const source = stage.settle(`the source of "${member.name}"`, member.source);
        const fail = (error: unknown): Promise<never> =>
          Promise.reject(stage.failure(`the streets "${member.name}"`, error));
        const streets = await makeStreets(member, source, frame).catch(fail);
        giveIdentity(streets, `streets ${member.name}`);
        population.streets.push(streets);
        join(world, member.name, streets);
      }
      for (const run of hooksOf(member, "init", stage)) run();
    }
  }
  return new Run(plan, stage, population);
}

function paramsOf({ params: defaults }: Plan, given: object): object {
  const params = { ...defaults };
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(defaults, name)) throw unknownName("param", name, Object.keys(defaults));
    if (value === undefined) continue;
    const usual = defaults[name];
    if (/number|boolean/.test(typeof usual) && (typeof value !== typeof usual || Number.isNaN(value)))
      throw mustBe(`The param "${name}"`, `a ${typeof usual}, like its default ${describe(usual)}`, value);
    params[name] = value;
  }
  // Key by key, since a spread copy has a new hidden class each time, which slows every callback that reads it. Each
  // starts undefined, or V8 would keep a float in a form that it must allocate again for each call that is given it.
  const copy = emptyParams();
  for (const name in params) Object.defineProperty(copy, name, { enumerable: true, writable: true });
  for (const name in params) copy[name] = ownCopy(params[name]);
  return Object.freeze(copy);
}

function stateOf(name: string, defaults: object): object {
  const state = ownCopy(defaults);
  giveIdentity(state, `layer ${name}`);
  return state;
}

function breedsOf(names: readonly string[], world: AnyWorld): Herd[] {
  return names.map((name) => world[name] as Herd);
}

function teamOf(name: string, breedNames: readonly string[], world: AnyWorld, population: Population): Team {
  const breeds = breedsOf(breedNames, world);
  const team = new Team(name, population, new Crowd(population.space.slots, population.space.frame), breeds, undefined);
  for (const { teams } of [population, ...breeds]) teams.push(team);
  return team;
}

function traitsOf({ name, moves, sees, hooks }: BreedPlan, stage: Stage, population: Population): Traits {
  const inits = hooks.map(({ run }) => stage.turns(`the init of "${name}"`, run as never, population.agents));
  // This may be asked for in the middle of another callback, whose stream must go on.
  const read = <T>(method: string, setting: T | ((world: AnyWorld) => T)): T =>
    typeof setting === "function"
      ? stage.attempt(`the ${method} of "${name}"`, setting as (world: AnyWorld) => T)
      : setting;
  return {
    moves: read("moves", moves),
    sees: read("sees", sees),
    init: (slots) => inits.forEach((run) => run(slots, 0, slots.length)),
  };
}

function populate({ name, mappings, starters }: BreedPlan, stage: Stage): void {
  const breed = stage.world[name] as Herd;
  stage.perform(roleOf(`the placing of "${name}"`), (world) => {
    breed.prepare();
    for (const mapping of mappings) breed.build(typeof mapping === "function" ? mapping(world) : mapping);
    for (const starter of starters) initialise(breed, starter, world);
  });
}

function initialise(breed: Herd, { count, items, run }: Starter, world: AnyWorld): void {
  if (count !== undefined) {
    for (const me of world.random.sample(breed, typeof count === "function" ? count(world) : count)) run(me, world);
    return;
  }
  const given = typeof items === "function" ? items(world) : items;
  if (!given?.[Symbol.iterator]) throw mustBe("The items of initSequence", "a list", given);
  const agents = breed.members().sort((a, b) => a.x - b.x || a.y - b.y || a.id - b.id);
  const values: unknown[] = [];
  for (const item of given) if (values.push(item) >= agents.length) break;
  if (values.length < agents.length)
    throw new Error(`initSequence has ${values.length} items for ${agents.length} agents. Give it one for each.`);
  agents.forEach((me, i) => run(me, ownCopy(values[i]), world));
}

function connect({ name, breeds, shape }: LinksPlan, stage: Stage): void {
  if (shape === undefined) return;
  stage.perform(roleOf(`the linking of "${name}"`), (world) => {
    const agents = breedsOf(breeds, world).flatMap((breed) => breed.members());
    (world[name] as Ties).connect(agents, (typeof shape === "function" ? shape(world) : shape) as object);
  });
}

async function load(member: RasterPlan | VectorPlan, stage: Stage, frame: Frame | undefined): Promise<void> {
  const { name, kind } = member;
  const role = roleOf(`the ${kind} "${name}"`);
  const source = stage.settle<unknown>(`the source of "${name}"`, member.source);
  const fail = (error: unknown): Promise<never> => Promise.reject(stage.failure(role.name, error));
  if (kind === "vector") {
    const vector = await readFeatures(name, source, member.options, frame).catch(fail);
    join(
      stage.world,
      name,
      stage.perform(role, () => onFrame(name, vector, frame, member.make)),
    );
    return;
  }
  const raster = await makeRaster(member, source, frame).catch(fail);
  join(stage.world, name, raster);
  const { fill } = member;
  if (typeof fill === "function") stage.perform(role, (world) => raster.fill(fill, world));
  else if (fill !== undefined)
    raster.values.forEach((value, cell, values) => (values[cell] = value === value ? value : fill));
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
