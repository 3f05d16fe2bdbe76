import type { Herd, Traits } from "../../agents/breed.js";
import { watchOver } from "../../agents/memory-use.js";
import type { Ties } from "../../agents/links/links.js";
import type { Population } from "../../agents/agent-store.js";
import { mustBe } from "../../util/errors.js";
import { ownCopy } from "../../layers/copy.js";
import { arrivalsOf } from "../schedule/arrivals.js";
import type { BreedPlan, LinksPlan, Starter } from "../plan/plan.js";
import type { Sources } from "./sources.js";
import { checkFinished, roleOf, type Stage } from "../run-context.js";
import type { AnyWorld } from "../world.js";

// Makes the agents and links that there are at the start.

/** Between so many, it is checked that what they put in their fields will fit. */
const INITS_AT_ONCE = 64;

export function breedsOf(names: readonly string[], world: AnyWorld): Herd[] {
  return names.map((name) => world[name] as Herd);
}

export function traitsOf({ name, moves, sees, hooks }: BreedPlan, stage: Stage, population: Population): Traits {
  const inits = hooks.map(({ run }) => stage.turns(`the init of "${name}"`, run as never, population));
  // This may be asked for in the middle of another callback, whose stream must go on.
  const read = <T>(method: string, setting: T | ((world: AnyWorld) => T)): T =>
    typeof setting === "function"
      ? stage.attempt(`the ${method} of "${name}"`, setting as (world: AnyWorld) => T)
      : setting;
  const isAlive = (slot: number): boolean => population.agents[slot] !== undefined;
  const living = (slots: Int32Array): Int32Array => (slots.every(isAlive) ? slots : slots.filter(isAlive));
  return {
    moves: read("moves", moves),
    sees: read("sees", sees),
    init(batch) {
      for (const run of inits) {
        const part = (slots: Int32Array): void => {
          const watch = watchOver(stage.world[name] as Herd, slots.length);
          for (let start = 0; start < slots.length; start += INITS_AT_ONCE) {
            run(slots, start, Math.min(slots.length, start + INITS_AT_ONCE));
            watch?.step(start + INITS_AT_ONCE);
          }
        };
        if (population.tiles) population.tiles.overAgents(name, () => living(batch), part);
        else part(batch);
      }
    },
  };
}

export async function populate(
  { name, mappings, starters, arrivals }: BreedPlan,
  stage: Stage,
  sources: Sources,
): Promise<void> {
  const breed = stage.world[name] as Herd;
  const role = roleOf(`the placing of "${name}"`);
  stage.perform(role, () => breed.prepare());
  for (const setting of mappings) {
    const given = typeof setting === "function" ? stage.attempt(role.name, setting) : setting;
    const hasPath = typeof (given as { source?: unknown })?.source === "string" && "kind" in given;
    const mapping = hasPath ? await stage.awaiting(role.name, sources.mapping(given as never)) : given;
    stage.attempt(role.name, () => breed.build(mapping));
  }
  for (const starter of starters) stage.attempt(role.name, (world) => initialise(breed, starter, world));
  for (const [index, { source, options }] of arrivals.entries()) {
    const title = `the arrivals${index > 0 ? ` (number ${index + 1})` : ""} of "${name}"`;
    const records = await stage.awaiting(
      title,
      sources.records(stage.settle(`the source of ${title}`, source), options),
    );
    const located = { ...options, crs: sources.crsOfColumns(options.crs) };
    stage.followers.push(stage.attempt(title, () => arrivalsOf(records, breed, located, roleOf(title), stage)));
  }
}

function initialise(breed: Herd, { count, items, run }: Starter, world: AnyWorld): void {
  if (count !== undefined) {
    for (const me of world.random.sample(breed, typeof count === "function" ? count(world) : count))
      checkFinished(run(me, world));
    return;
  }
  const given = typeof items === "function" ? items(world) : items;
  if (!given?.[Symbol.iterator]) throw mustBe("The items of initSequence", "a list", given);
  const agents = breed.members().sort((a, b) => a.x - b.x || a.y - b.y || a.id - b.id);
  const values: unknown[] = [];
  for (const item of given) if (values.push(item) >= agents.length) break;
  if (values.length < agents.length)
    throw new Error(`initSequence has ${values.length} items for ${agents.length} agents. Give it one for each.`);
  agents.forEach((me, i) => checkFinished(run(me, ownCopy(values[i], "An item of initSequence"), world)));
}

export function connect({ name, breeds, shape }: LinksPlan, stage: Stage): void {
  if (shape === undefined) return;
  stage.perform(roleOf(`the linking of "${name}"`), (world) => {
    const agents = breedsOf(breeds, world).flatMap((breed) => breed.members());
    (world[name] as Ties).connect(agents, (typeof shape === "function" ? shape(world) : shape) as object);
  });
}
