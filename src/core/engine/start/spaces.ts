// Where plans become spaces.
import { mustBe } from "../../util/errors.js";
import type { Streams } from "../../random/random.js";
import type { BaseSpace } from "../../space/base-space.js";
import type { SpacePlan } from "../../space/space.js";
import { makeLattice } from "./lattices.js";
import { makeNetwork } from "./networks.js";
import type { Sources } from "./sources.js";

type SpaceMaker = (plan: never, sources: Sources, random: Streams) => BaseSpace | Promise<BaseSpace>;

/** By a plan's `shape`. */
export const SPACES: Record<string, SpaceMaker> = {
  grid: makeLattice,
  hexGrid: makeLattice,
  plane: makeLattice,
  network: makeNetwork,
};

export async function makeSpace(
  plan: SpacePlan & { shape: string },
  random: Streams,
  sources: Sources,
): Promise<BaseSpace> {
  if (plan?.kind !== "space" || !Object.hasOwn(SPACES, plan.shape))
    throw mustBe("A space", "made by grid(), hexGrid(), plane() or network", plan);
  return SPACES[plan.shape](plan as never, sources, random);
}
