// Streets, and someone to travel on them.
import { at, model, network } from "biotope";
import { collection, feature } from "../support/files.js";

export const line = (points, properties) => feature("LineString", points, properties);
export const streetsOf = (lines, options) => network.fromLines(collection(...lines), { crs: "none", ...options });
export const BEND = [
  [0, 0],
  [100, 0],
  [100, 100],
];

export async function traveller(plan, place, clock = { step: 1, unit: "seconds" }) {
  const { world } = await model("travel")
    .space(plan)
    .clock({ start: "2024-01-01", ...clock })
    .agents("ants", {}, (breed) => breed.place(at(place)))
    .start();
  return { me: [...world.ants][0], ...world };
}
