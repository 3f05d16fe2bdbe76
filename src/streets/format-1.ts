// A checkpoint holds cells and edges by their numbers, also in a user's own fields, where nothing could renumber them.
// So for one of format 1, lines are joined as they were then, and the checkpoint puts its own edges between those cells.
import { keysIn } from "../core/geo/geometry/properties.js";
import type { StreetOptions } from "../core/space/network/street-options.js";
import { streetsIn, type StreetSource } from "./street.js";
import type { Properties } from "./tags.js";

/** Every line counted and had no layer, and all the sources had one column of directions, which only a roundabout implied. */
export function streetsOfFormat1(
  sources: readonly StreetSource[],
  options: StreetOptions,
): ReturnType<typeof streetsIn> {
  const features = sources.flatMap((source) => source.features);
  const column = [...keysIn(features.map(({ properties }) => properties))].find((it) => /^one_?way$/i.test(it));
  const stated = (properties: Properties): unknown =>
    String((column && properties[column]) ?? "").trim() || properties.junction === "roundabout";
  const oneWay = options.oneWay ?? (stated as () => boolean);
  const { streets, usualSpeed } = streetsIn([{ ...sources[0], features, isLiteral: true }], { ...options, oneWay });
  return { streets: streets.map((it) => ({ ...it, layer: 0, osmId: undefined })), usualSpeed };
}
