// So that a notebook can name the type of a table, wherever Arquero is installed.
export type { ColumnTable } from "arquero";
export { at, type Mapping, uniform, weighted } from "./agents/mapping.js";
export type { Agent, AgentHit, AgentVerbs, Breed, Group, OpenGroup } from "./agents/types.js";
export type { Stats } from "./base/stats.js";
export type { ClockOptions } from "./engine/clock.js";
export type { GridOptions, Setting, SpacePlan, Timing } from "./engine/plan.js";
export type { Simulation } from "./engine/simulation.js";
export type { World } from "./engine/world.js";
export type { Crs } from "./geo/crs.js";
export type { Cell, Place, Position } from "./geo/place.js";
export * from "./io/index.js";
export * from "./layers/index.js";
export { model } from "./model/model.js";
export { grid, plane } from "./model/spaces.js";
export type {
  AgentOf,
  BreedBuilder,
  LayerBuilder,
  Model,
  RasterBuilder,
  StartOptions,
  VectorBuilder,
  WorldOf,
} from "./model/types.js";
export type { Random } from "./random/random.js";
export { circle, here, moore, type Range, vonNeumann } from "./space/range.js";
export type { Space } from "./space/space.js";
