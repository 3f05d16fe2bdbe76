// Turns a mapping into a place for each agent.
import { integers } from "../../util/arrays.js";
import { mustBe } from "../../util/errors.js";
import { type Cell, type Position, showPosition } from "../../geo/place.js";
import { recordsOf } from "../../layers/vector/located.js";
import { RasterLayer } from "../../layers/raster/raster.js";
import { featureFrom } from "../../layers/vector/shapes.js";
import { VectorLayer } from "../../layers/vector/vector.js";
import type { Streams } from "../../random/random.js";
import { Spot } from "../../space/index/slots.js";
import type { BaseSpace } from "../../space/base-space.js";
import type { BreedContext } from "../agent-store.js";
import { checkRoomFor } from "../lifecycle/memory-use.js";
import { AgentRows } from "./agent-rows.js";
import { apportion, checkFits, drawWeighted, placeUniform, repeated } from "./draws.js";
import { checkCount, type Mapping, type MappingPlan, type Placement } from "./mapping.js";
import { Sites, StartPlaces } from "./sites.js";
import { peopleOn } from "./weights.js";

/** Changes nothing but the random stream, so a mapping that does not fit places nobody. */
export function place(mapping: Mapping, breed: BreedContext): Placement {
  const { space, random } = breed.agentStore;
  if (typeof (mapping as { countAt?: unknown })?.countAt === "function")
    return { cells: byCount(mapping as { countAt(cell: Cell): number }, space) };
  const plan = mapping as MappingPlan;
  if (plan?.kind !== "mapping")
    throw mustBe(
      "A mapping",
      "made by uniform(), weighted(), at(), inside(), rows() or census(), or { countAt }",
      mapping,
    );
  if ("source" in plan && typeof plan.source === "string")
    throw new Error(
      `build() cannot wait for "${plan.source}" to be read. Give the path to .place(), or read the file first.`,
    );
  // On several workers, each makes only its share.
  if ("count" in plan && !breed.agentStore.policy) checkRoomFor(breed, plan.count ?? 0);
  switch (plan.by) {
    case "uniform":
      return placeUniform(plan.count, plan.maxPerCell, breed.agentStore);
    case "weighted":
      return { cells: drawWeighted(plan.count, plan.source as RasterLayer, space, random) };
    case "at":
      return placeAt(plan.place, plan.count, space);
    case "inside":
      return placeInside(plan.source as object, plan.count, space, random);
    case "rows":
      return new AgentRows(recordsOf(plan.source, plan.options.crs), breed, plan.options).placeEach(plan.count);
    case "placed":
      return plan.placement;
  }
  const { source, column, per, options } = plan;
  if (source instanceof RasterLayer !== (column === undefined))
    throw new Error("census() takes a raster alone, or zones with the `column` that has their counts.");
  if (column !== undefined)
    return new AgentRows(recordsOf(source, options.crs), breed, options).placeCounted(column, per);
  const counts = apportion(peopleOn(source as RasterLayer, space), per, random);
  return { cells: byCount({ countAt: (cell) => counts[cell] }, space) };
}

function placeAt(where: Cell | Position, count: number, space: BaseSpace): Placement {
  const spot = new Spot();
  space.aim(where, spot);
  if (!space.admits(spot))
    throw new Error(
      `${showPosition(spot.x, spot.y)} is outside the space or on no-data. Choose a place that space.contains().`,
    );
  checkFits(count, space.occupancy.left(spot.cell), ` at ${showPosition(spot.x, spot.y)}`);
  const cells = integers(count).fill(spot.cell);
  if (typeof where === "number" || !space.slots.free) return { cells };
  return { cells, xs: new Float64Array(count).fill(spot.x), ys: new Float64Array(count).fill(spot.y) };
}

function placeInside(source: object, count: number, space: BaseSpace, random: Streams): Placement {
  const { cellGeometry } = space;
  const { projection, metric } = cellGeometry;
  const shapes = Array.isArray(source) && typeof source[0] !== "number" ? source : [source];
  const features =
    source instanceof VectorLayer
      ? source.featuresIn(projection)
      : shapes.map((shape) => featureFrom(shape, { name: "inside", projection, metric, cellGeometry }));
  const geometries = features.flatMap(({ geometry }) => geometry ?? []);
  const sites = new Sites([{ type: "GeometryCollection", geometries }], space, () => "The area of inside()");
  const spots = new StartPlaces(space);
  while (spots.size < count) {
    const fault = sites.place(0, spots, random);
    if (fault === "full") checkFits(count, spots.size, " inside those features");
    if (fault) throw sites.refusal(0, fault, "");
  }
  return spots.placement;
}

function byCount(mapping: { countAt(cell: Cell): number }, space: BaseSpace): Int32Array {
  const counts = new Int32Array(space.size);
  let total = 0;
  for (let cell = 0; cell < space.size; cell++) {
    if (!space.occupancy.isOpen(cell)) continue;
    const count = mapping.countAt(cell);
    if (count === 0) continue;
    if (!(Number.isInteger(count) && count > 0 && count <= space.occupancy.left(cell))) {
      const where = ` at ${showPosition(...space.positionOf(cell))}`;
      checkFits(checkCount(`The result of countAt${where}`, count), space.occupancy.left(cell), where);
    }
    counts[cell] = count;
    total += count;
  }
  return repeated(counts, checkCount("The total of countAt", total));
}
