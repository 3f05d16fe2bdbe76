// A model in a CRS that needs PROJ. The rows come first, since nothing can wait while they are placed.
import { inside, model, plane, rows } from "biotope";

const polygon = (x, y, side) => ({
  type: "Polygon",
  coordinates: [
    [
      [x, y],
      [x + side, y],
      [x, y + side],
      [x, y],
    ],
  ],
});

export async function results() {
  const pumps = model("Pumps")
    .space(plane(polygon(-0.2, 51.4, 0.2), { cellSize: 200 }))
    .agents("pumps", {}, (breed) => breed.place(rows([{ x: 529_400, y: 181_000 }], { crs: "EPSG:27700" })));
  const county = model("County")
    .space(plane(polygon(1_040_000, 1_540_000, 20_000), { crs: "EPSG:5070", cellSize: 200 }))
    .vector("park", (vector) => vector.from(polygon(-84.22, 36.36, 0.02), { crs: "EPSG:4267" }))
    .agents("deer", { far: 0 }, (breed) => breed.place((world) => inside(40, world.park)))
    .behavior("deer", (me, { random, space }) => {
      me.moveBy(random.normal(0, 10), random.normal(0, 10));
      me.far += space.crs.toLonLat(me)[1];
    });
  return [(await pumps.start()).digest(), (await county.run({ steps: 5, seed: 2 })).digest];
}
