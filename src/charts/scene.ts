import { basename } from "node:path";
import { unknownName } from "../core/util/errors.js";
import type { Run } from "../core/engine/simulation.js";
import type { Frame } from "../core/geo/cells/cell-geometry.js";
import { RasterLayer } from "../core/layers/raster/raster.js";
import type { Habitat } from "../core/space/base-space.js";
import type { ForceLayout } from "./map/forces.js";

/** What maps are made of: the world of a simulation, or one layer on its own. */
export interface Scene {
  readonly title: string;
  readonly space: Habitat | undefined;
  /** The cells that every map shows. */
  readonly frame: Frame | undefined;
  readonly tick: () => number;
  readonly members: ReadonlyMap<string, unknown>;
  /** Of its network, as last drawn, for the next drawing to go on from. */
  readonly layout: { latest?: ForceLayout };
}

type Kind<T> = abstract new (...args: never[]) => T;

const layouts = new WeakMap<Run, Scene["layout"]>();

export function sceneOfRun(run: Run): Scene {
  const { plan, world, population } = run;
  const layout = layouts.get(run) ?? layouts.set(run, {}).get(run)!;
  const members = new Map(plan.members.map(({ name }) => [name, world[name]]));
  const space = plan.space && population.space;
  if (space) members.set("space", space);
  return { title: plan.title, space, frame: space?.frame, tick: () => world.clock.tick, members, layout };
}

export function sceneOfLayer(layer: { name: string }): Scene {
  const title = basename(layer.name);
  const frame = layer instanceof RasterLayer ? layer.frame : undefined;
  return { ...emptyScene(title, 0), frame, members: new Map([[title, layer]]) };
}

export function emptyScene(title: string, tick: number): Scene {
  return { title, space: undefined, frame: undefined, tick: () => tick, members: new Map(), layout: {} };
}

export function namesOf({ members }: Scene, kind: Kind<unknown>): string[] {
  return [...members.keys()].filter((name) => members.get(name) instanceof kind);
}

export function memberNamed<T>(scene: Scene, name: string, what: string, kind: Kind<T>): T {
  const member = scene.members.get(name);
  if (!(member instanceof kind)) throw unknownName(what, name, namesOf(scene, kind));
  return member;
}
