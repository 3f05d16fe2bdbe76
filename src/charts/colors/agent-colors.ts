// How a group of agents is coloured, on a map or in a scatter plot.
import type { AgentSet } from "../../core/agents/groups/group.js";
import type { ColorStyle } from "../types.js";
import { colorFieldOf, type Coloring, coloringOf } from "./color-scale.js";
import type { Palette } from "./palette.js";

/** A field's default. A getter has none, and its first agent's value stands for one. */
export function usualValueOf(breed: AgentSet["breeds"][number], field: string): unknown {
  const { defaults, names } = breed.schema;
  return Object.hasOwn(defaults, field) || !names.includes(field) ? defaults[field] : breed.members()[0]?.[field];
}

/** The different values of a field, with its defaults, which agents who are yet to be born will have. */
export function valuesOfField(group: AgentSet, field: string): unknown[] {
  const values = new Set<unknown>(group.breeds.map((breed) => usualValueOf(breed, field)));
  for (const agent of group.members()) values.add(agent[field]);
  return [...values];
}

export function coloringOfGroup(group: AgentSet, style: ColorStyle, palette: Palette): Coloring {
  const {
    color = colorFieldOf(group.fields, (field) => valuesOfField(group, field)),
    colors,
    scheme,
    domain,
    log,
    title,
  } = style;
  const categorical = group.breeds.some((breed) => typeof (usualValueOf(breed, color ?? "") ?? 0) !== "number");
  const options = { color, colors, scheme, domain, log, title, categorical };
  const coloring = coloringOf(group.name, group.fields, options, palette, () => palette.colorOf(group.name));
  if (coloring.color) palette.choose(group.name, coloring.color);
  return coloring;
}
