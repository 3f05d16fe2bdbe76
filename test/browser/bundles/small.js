// A model with no files, as a page would hold it.
import { grid, model, moore, uniform } from "biotope";

export async function results() {
  const sim = await model("Grazing")
    .space(grid(30, 30, { wrap: true }))
    .raster("grass", (raster) => raster.fill(1))
    .agents("sheep", { energy: 5 }, (breed) => breed.place(uniform(100)).moves(moore(1)))
    .behavior("sheep", (me, { grass }) => {
      me.wander();
      me.energy += grass.reduce(me, 0.5) - Math.exp(-1 - Math.random());
    })
    .start({ seed: 3 });
  await sim.run(20);
  return { digest: sim.digest() };
}
