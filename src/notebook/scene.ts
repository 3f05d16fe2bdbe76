import { basename } from "node:path";
import { unknownName } from "../base/errors.js";
import type { Run } from "../engine/simulation.js";
import type { Habitat } from "../space/habitat.js";

/** What maps are made of: the world of a simulation, or one layer on its own. */
export interface Scene {
  readonly title: string;
  readonly space: Habitat | undefined;
  readonly members: ReadonlyMap<string, unknown>;
}

type Kind<T> = abstract new (...args: never[]) => T;

export function sceneOfRun({ plan, world, population }: Run): Scene {
  const members = new Map(plan.members.map(({ name }) => [name, world[name]]));
  return { title: plan.title, space: plan.space && population.space, members };
}

export function sceneOfLayer(layer: { name: string }): Scene {
  const title = basename(layer.name);
  return { title, space: undefined, members: new Map([[title, layer]]) };
}

export function namesOf({ members }: Scene, kind: Kind<unknown>): string[] {
  return [...members.keys()].filter((name) => members.get(name) instanceof kind);
}

export function memberNamed<T>(scene: Scene, name: string, what: string, kind: Kind<T>): T {
  const member = scene.members.get(name);
  if (!(member instanceof kind)) throw unknownName(what, name, namesOf(scene, kind));
  return member;
}
