// Makes a network, or a layer of streets, from its plan and its files.
import type { Streams } from "../../random/random.js";
import { drawingOf } from "../../space/drawing.js";
import type { GraphData } from "../../space/network/nodes.js";
import { generate } from "../../space/network/generators.js";
import type { BaseSpace } from "../../space/base-space.js";
import { NetworkSpace, StreetSpace } from "../../space/network/network.js";
import { graphOfPolygons } from "../../space/network/regions.js";
import type { GraphPlan, StreetsPlan } from "../plan/plan.js";
import { inSpaceCrs, type Sources } from "./sources.js";

export async function makeNetwork(plan: GraphPlan, sources: Sources, random: Streams): Promise<BaseSpace> {
  const { recipe, lines, options } = plan;
  const graphData = recipe ? generate(recipe, random) : await graphOfFeatures(plan, sources);
  const space = new (lines ? StreetSpace : NetworkSpace)("space", graphData, options.capacity);
  const brief = (_: string, it: unknown): unknown => (Array.isArray(it) ? it.length : it);
  space.wiring = `, made as ${JSON.stringify({ ...recipe, ...options, positions: undefined }, brief)}`;
  return space;
}

async function graphOfFeatures({ lines, polygons, options }: GraphPlan, sources: Sources): Promise<GraphData> {
  if (!lines) {
    const vector = await sources.vector("the network", polygons, options);
    return graphOfPolygons(vector.featuresIn(vector.projection), vector.projection, options.tolerance);
  }
  const graphData = await graphOfLines(lines, options, sources);
  const hasReach = graphData.projection && !sources.hasStreetsOfFormat1;
  return { ...graphData, reach: options.reach ?? (hasReach ? "usual" : Infinity) };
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
  return new StreetSpace(name, await graphOfLines([source].flat(), options, sources));
}

/** In the CRS of the space, or else of the first source. */
async function graphOfLines(
  given: readonly unknown[],
  options: StreetsPlan["options"],
  sources: Sources,
): Promise<GraphData> {
  const { cellGeometry, hasStreetsOfFormat1 } = sources;
  const isExtract = (source: unknown): boolean =>
    options.layer === undefined && typeof source === "string" && /\.(osm|pbf)(\.gz|\.zip)?$/i.test(source);
  const read = (source: unknown): ReturnType<Sources["vector"]> =>
    sources.vector("the network", source, isExtract(source) ? { ...options, layer: "highway" } : options);
  const vectors = await Promise.all(given.map(read));
  const { projection } = cellGeometry ?? vectors[0];
  const mode = options.mode ?? (given.some(isExtract) ? "drive" : undefined);
  const lines = vectors.map((vector, i) => ({
    name: vector.name,
    options: options.bySource?.[i],
    features: cellGeometry ? inSpaceCrs(vector.name, vector, cellGeometry).raw : vector.featuresIn(projection),
  }));
  const { graphOfStreets } = await import("../../../streets/graph.js");
  return graphOfStreets(
    lines,
    { ...options, mode },
    { projection, space: cellGeometry, isFormat1: hasStreetsOfFormat1 },
  );
}
