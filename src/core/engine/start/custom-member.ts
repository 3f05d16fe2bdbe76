// Starts a member that comes from outside the library.
import type { AgentStore } from "../../agents/agent-store.js";
import { layerOn } from "../../layers/raster/raster.js";
import { eachFeature } from "../../layers/vector/features.js";
import { checkedGeometry } from "../../layers/vector/geometry.js";
import type { GeoFeature } from "../../layers/vector/vector.js";
import { checkChoice, checkOptions, mustBe } from "../../util/errors.js";
import { RESAMPLINGS } from "../../layers/raster/resampling/resample.js";
import { giveIdentity, identityOf } from "../../util/values/identity.js";
import type { CustomPlan } from "../plan/plan.js";
import type { MemberReader, WorldMember } from "../plan/world-member.js";
import { checkFinished, type RunContext, scopeNamed } from "../run-context.js";
import { join } from "../world.js";
import { inSpaceCrs, type Sources } from "./sources.js";
import { FILE_OPTIONS } from "../../layers/vector/file-options.js";

export async function startMember(
  { name, definition }: CustomPlan,
  context: RunContext,
  agentStore: AgentStore,
  sources: Sources,
): Promise<void> {
  const scope = scopeNamed(`the member "${name}"`);
  const load = async (): Promise<unknown> => definition.load?.(readerFor(name, sources, agentStore), context.world);
  const inputs = await context.awaiting(scope.name, load());
  const member = context.perform(scope, (world) => checkMember(checkFinished(definition.create(world, inputs))));
  giveIdentity(member, `member ${name}`);
  join(context.world, name, member);

  const call = <T>(method: string, run: () => T): T => context.aside(scopeNamed(`the ${method} of "${name}"`), run);
  context.customMembers.set(name, {
    isDrawn: member.draw !== undefined,
    save: () => call("save", () => checkState(member.save(), member)),
    restore: (state) => call("restore", () => member.restore(state)),
    draw: () => call("draw", () => checkFeatures(member.draw!())),
  });
  if (!member.died) return;
  const title = `the died of "${name}"`;
  for (const breed of agentStore.breeds)
    breed.deathListeners.push({ drop: (agent) => context.attempt(title, () => member.died!(agent)) });
}

function readerFor(name: string, sources: Sources, tieSource: AgentStore): MemberReader {
  const { cellGeometry } = sources;
  return {
    async vector(source, options = {}) {
      checkOptions("vector", options, FILE_OPTIONS);
      const vector = inSpaceCrs<GeoFeature>(name, await sources.vector(name, source, options), cellGeometry);
      return Object.assign(vector, { tieSource });
    },
    async raster(source, options = {}) {
      checkOptions("raster", options, ["crs", "band", "variable", "select", "resample"]);
      if (options.resample !== undefined) checkChoice("resample", options.resample, RESAMPLINGS);
      const raster = await sources.raster(source, options, options.resample === "none" ? undefined : cellGeometry);
      return Object.assign(layerOn(name, raster, cellGeometry ?? raster.cellGeometry, options.resample), { tieSource });
    },
  };
}

function checkMember(member: WorldMember): WorldMember {
  if (typeof member?.save !== "function" || typeof member.restore !== "function")
    throw mustBe("What create() gives", "an object with the methods save() and restore()", member);
  if (identityOf(member) !== undefined)
    throw new Error("create() gave an object that is in a world already. Make a new one at each call.");
  return member;
}

function checkState(state: unknown, member: WorldMember): unknown {
  if (state !== undefined && state !== member) return state;
  throw mustBe("Its result", "the member's state, such as an object of some of its fields, or null", state);
}

function checkFeatures(features: readonly GeoFeature[]): readonly GeoFeature[] {
  if (!Array.isArray(features) || !features.every((it) => it?.type === "Feature"))
    throw mustBe("Its result", "a list of GeoJSON features", features);
  return eachFeature(features.length, (i) => {
    const { geometry, properties } = features[i];
    return { ...features[i], geometry: geometry && checkedGeometry(geometry), properties: { ...properties } };
  });
}
