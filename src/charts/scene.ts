import { basename } from "node:path";
import { unknownName } from "../core/util/errors.js";
import type { SimulationImpl } from "../core/engine/simulation.js";
import type { CellGeometry } from "../core/geo/cells/cell-geometry.js";
import { RasterLayer } from "../core/layers/raster/raster.js";
import type { BaseSpace } from "../core/space/base-space.js";
import type { ForceLayout } from "./map/forces.js";

/** What maps are made of: the world of a simulation, or one layer on its own. */
export interface Scene {
  readonly title: string;
  readonly space: BaseSpace | undefined;
  /** The cells that every map shows. */
  readonly cellGeometry: CellGeometry | undefined;
  readonly tick: () => number;
  readonly members: ReadonlyMap<string, unknown>;
  /** Of its network, as last drawn, for the next drawing to go on from. */
  readonly layout: { latest?: ForceLayout };
}

type Kind<T> = abstract new (...args: never[]) => T;

const layouts = new WeakMap<SimulationImpl, Scene["layout"]>();

export function sceneOfRun(simulation: SimulationImpl): Scene {
  const { plan, world, agentStore } = simulation;
  const layout = layouts.get(simulation) ?? layouts.set(simulation, {}).get(simulation)!;
  const members = new Map(plan.members.map(({ name }) => [name, world[name]]));
  const space = plan.space && agentStore.space;
  if (space) members.set("space", space);
  return { title: plan.title, space, cellGeometry: space?.cellGeometry, tick: () => world.clock.tick, members, layout };
}

export function sceneOfLayer(layer: { name: string }): Scene {
  const title = basename(layer.name);
  const cellGeometry = layer instanceof RasterLayer ? layer.cellGeometry : undefined;
  return { ...emptyScene(title, 0), cellGeometry, members: new Map([[title, layer]]) };
}

export function emptyScene(title: string, tick: number): Scene {
  return { title, space: undefined, cellGeometry: undefined, tick: () => tick, members: new Map(), layout: {} };
}

export function namesOf({ members }: Scene, kind: Kind<unknown>): string[] {
  return [...members.keys()].filter((name) => members.get(name) instanceof kind);
}

export function memberNamed<T>(scene: Scene, name: string, what: string, kind: Kind<T>): T {
  const member = scene.members.get(name);
  if (!(member instanceof kind)) throw unknownName(what, name, namesOf(scene, kind));
  return member;
}
