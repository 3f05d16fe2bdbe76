// Makes a network, or a layer of streets, from its plan and its files.
import { type CellGeometry } from "../../geo/cells/cell-geometry.js";
import { type GeoFeature } from "../../layers/vector/vector.js";
import type { Streams } from "../../random/random.js";
import { drawingOf } from "../../space/drawing.js";
import type { GraphData } from "../../space/network/nodes.js";
import { generate } from "../../space/network/generators.js";
import type { BaseSpace } from "../../space/base-space.js";
import { NetworkSpace, StreetSpace } from "../../space/network/network.js";
import { graphOfPolygons } from "../../space/network/regions.js";
import { graphOfLines } from "../../space/network/streets.js";
import type { GraphPlan, StreetsPlan } from "../plan/plan.js";
import { inSpaceCrs, type Sources } from "./sources.js";
import type { FileOptions } from "../../layers/vector/file-options.js";

export async function makeNetwork(plan: GraphPlan, sources: Sources, random: Streams): Promise<BaseSpace> {
  const { recipe, lines, options } = plan;
  const graphData = recipe ? generate(recipe, random) : await graphOfFeatures(plan, sources);
  const space = new (lines ? StreetSpace : NetworkSpace)("space", graphData, options.capacity);
  const brief = (_: string, it: unknown): unknown => (Array.isArray(it) ? it.length : it);
  space.wiring = `, made as ${JSON.stringify({ ...recipe, ...options, positions: undefined }, brief)}`;
  return space;
}

async function graphOfFeatures({ lines, polygons, options }: GraphPlan, sources: Sources): Promise<GraphData> {
  const { features, projection } = await merged(lines ?? [polygons], options, sources);
  return lines ? graphOfLines(features, projection, options) : graphOfPolygons(features, projection, options.tolerance);
}

/** Streets on a space end where it does. */
export async function makeStreets(
  { name, options }: StreetsPlan,
  source: unknown,
  sources: Sources,
): Promise<BaseSpace> {
  const { cellGeometry } = sources;
  if (!cellGeometry || drawingOf(cellGeometry).nodes)
    throw new Error(
      "Streets lie on a plane or a grid. Give the model one, or make them its space with network.fromLines().",
    );
  const { features, projection } = await merged([source].flat(), options, sources);
  const graphData = graphOfLines(features, projection, options, (x, y) => cellGeometry.cellAt(x, y) >= 0);
  return new StreetSpace(name, graphData);
}

/** Copies of the features of all the sources, in the CRS of the space or else of the first. */
async function merged(
  given: readonly unknown[],
  options: FileOptions,
  sources: Sources,
): Promise<{ features: GeoFeature[]; projection: CellGeometry["projection"] }> {
  const { cellGeometry } = sources;
  const vectors = await Promise.all(given.map((source) => sources.vector("the network", source, options)));
  const { projection } = cellGeometry ?? vectors[0];
  const features = vectors.flatMap((vector) =>
    cellGeometry ? inSpaceCrs(vector.name, vector, cellGeometry).raw : vector.featuresIn(projection),
  );
  return { features, projection };
}
