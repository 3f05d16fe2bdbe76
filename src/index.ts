import { noteLibrary } from "./base/code/closures.js";
import * as library from "./index.js";

// So that a notebook can name the type of a table, wherever Arquero is installed.
export type { ColumnTable } from "arquero";
export { at, census, inside, type Mapping, type RowOptions, rows, uniform, weighted } from "./agents/mapping.js";
export type { Agent, AgentHit, AgentVerbs, Breed, Group, Links, OpenGroup } from "./agents/types.js";
export type { Stats } from "./base/stats.js";
export type { ClockOptions } from "./engine/clock.js";
export type { Extent, GridOptions, RasterOptions, Setting, Timing, VectorOptions } from "./engine/plan.js";
export type { Output } from "./engine/outputs.js";
export { recordOf, type RunRecord } from "./engine/record.js";
export type { RunOptions, Simulation } from "./engine/simulation.js";
export type { StartOptions } from "./engine/start.js";
export type { World } from "./engine/world.js";
export { calibrate, type Calibration } from "./experiment/calibrate.js";
export type { RunsOptions } from "./experiment/lab.js";
export { sensitivity, type Sensitivity } from "./experiment/sensitivity.js";
export { sweep, type Sweep } from "./experiment/sweep.js";
export type { Crs } from "./geo/crs.js";
export type { Cell, Place, Position } from "./geo/place.js";
export * from "./io/index.js";
export * from "./layers/index.js";
export { model } from "./model/model.js";
export { network, type NetworkOptions } from "./model/networks.js";
export { grid, hexGrid, plane } from "./model/spaces.js";
export type {
  AgentOf,
  BreedBuilder,
  LayerBuilder,
  LinksBuilder,
  Model,
  RasterBuilder,
  VectorBuilder,
  WorldOf,
} from "./model/types.js";
export type { Random } from "./random/random.js";
export { circle, cone, here, hops, moore, type Range, vonNeumann } from "./space/range.js";
export type { Edge, Network, NetworkPlan, Route, RouteCost, Space, SpacePlan } from "./space/space.js";
export type { StreetOptions } from "./space/streets.js";

noteLibrary(library);
