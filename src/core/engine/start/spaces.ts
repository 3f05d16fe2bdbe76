// Where plans become spaces.
import { mustBe } from "../../util/errors.js";
import type { Streams } from "../../random/random.js";
import type { BaseSpace } from "../../space/base-space.js";
import type { SpacePlan } from "../../space/space.js";
import { makeLattice } from "./lattices.js";
import type { Sources } from "./sources.js";

type SpaceMaker = (plan: never, sources: Sources, random: Streams) => BaseSpace | Promise<BaseSpace>;

let networks: Promise<typeof import("./networks.js")> | undefined;

/** Only when it is needed, so that a page with no network does not fetch it. */
export const loadNetworks = (): NonNullable<typeof networks> => (networks ??= import("./networks.js"));

/** By a plan's `shape`. */
export const SPACES: Record<string, SpaceMaker> = {
  grid: makeLattice,
  hexGrid: makeLattice,
  plane: makeLattice,
  network: async (...given) => (await loadNetworks()).makeNetwork(...given),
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
