// One ant that walks east, and leaves its age behind it.
import { at, model, plane } from "biotope";

export const walker = model("walker")
  .space(plane(2000, 10))
  .raster("trail")
  .agents("ants", { age: 0 }, (breed) => breed.place(at([0, 5])))
  .behavior("ants", (me, { trail }) => (me.moveBy(1, 0), trail.set(me.cell, ++me.age)))
  .measure({ east: ({ ants }) => ants.mean(({ x }) => x) });
