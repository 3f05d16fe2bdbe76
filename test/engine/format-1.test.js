import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import * as biotope from "biotope";
import { writeFile } from "../support/files.js";
import { townOf } from "./format-1/streets.js";

const town = townOf(biotope);
const local = ([x, y]) => [Math.round(x - 5e5), Math.round(y - 5e6)];
const vansIn = ({ world }) =>
  [...world.vans].map((me) => [...local(me.position), me.watched.properties.name, me.watched.open]);

suite("streets in a checkpoint of format 1", () => {
  test("its cells, edges and journeys are as they were, also in a branch and once saved again", async () => {
    const loaded = await town.load(fileURLToPath(new URL("format-1/streets.biotope", import.meta.url)));
    const path = writeFile(".biotope", "");
    await loaded.save(path);
    for (const sim of [await loaded.branch(), await town.load(path), loaded]) {
      assert.deepEqual(vansIn(sim), [
        [-300, 0, "Ring", false],
        [-300, 0, "Ring", false],
      ]);
      await sim.run(7);
      assert.deepEqual(vansIn(sim), [
        [1000, 100, "Ring", false],
        [500, 300, "Ring", false],
      ]);
    }
  });
});
