// A user's own Vega-Lite settings.
import { mustBe } from "../base/errors.js";
import type { Spec } from "./drawing.js";

const isRecord = (value: unknown): value is Spec =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Vega-Lite heeds these only at the top. */
export const TOP_LEVEL = ["config", "background", "padding", "description", "usermeta"];
/** Lists that are added to. */
const ADDED = ["layer", "transform", "params"];

/** A copy, with short forms written out so that they merge. */
export function checkSettings(settings: object): Spec {
  if (!isRecord(settings)) throw mustBe("The settings of vegaLite", 'an object, such as { title: "Herd" }', settings);
  const copy = JSON.parse(JSON.stringify(settings));
  if (typeof copy.title === "string" || Array.isArray(copy.title)) copy.title = { text: copy.title };
  if (typeof copy.mark === "string") copy.mark = { type: copy.mark };
  return copy;
}

export function merged(base: Spec, settings: Spec): Spec {
  const entries = Object.entries(settings).map(([key, value]) => {
    const own = base[key];
    if (ADDED.includes(key) && Array.isArray(own)) return [key, own.concat(value)];
    return [key, isRecord(own) && isRecord(value) ? merged(own, value) : value];
  });
  return { ...base, ...Object.fromEntries(entries) };
}

/** `mark` and `transform` go to the first layer, and a channel to those that have it, or else to the first. */
export function tunedLayers(layers: readonly Spec[], { encoding = {}, ...rest }: Spec): Spec[] {
  const has = (layer: Spec, channel: string): boolean => channel in ((layer.encoding as Spec) ?? {});
  return layers.map((layer, i) => {
    const channels = Object.entries(encoding as Spec).filter(
      ([channel]) => has(layer, channel) || (i === 0 && !layers.some((other) => has(other, channel))),
    );
    return merged(layer, {
      ...(i === 0 && rest),
      ...(channels.length > 0 && { encoding: Object.fromEntries(channels) }),
    });
  });
}

export function tunedPanel(panel: Spec, { mark, encoding, transform, ...rest }: Spec): Spec {
  const inner = Object.entries({ mark, encoding, transform }).filter(([, value]) => value !== undefined);
  return merged({ ...panel, layer: tunedLayers(panel.layer as Spec[], Object.fromEntries(inner)) }, rest);
}
