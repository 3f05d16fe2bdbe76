// That charts make their specs with no Node.
import assert from "node:assert/strict";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import * as biotope from "biotope";
import { chart } from "biotope/notebook";

/** A raster, which becomes a PNG, with agents and a measure. It is sent to the bundle as text. */
async function grazed({ grid, model, uniform }) {
  const sim = await model("Bundled")
    .space(grid(90, 70))
    .raster("grass", (raster) => raster.fill((cell) => (cell * 7919) % 13))
    .agents("sheep", { energy: 0 }, (breed) => breed.place(uniform(40)))
    .behavior("sheep", (me, { grass }) => (me.energy += grass.get(me.cell)))
    .measure({ energy: ({ sheep }) => sheep.mean(({ energy }) => energy) })
    .start({ seed: 3 });
  for (let tick = 0; tick < 3; tick++) sim.step();
  return sim;
}

const PAGE = `
  import { grid, model, uniform } from "biotope";
  import { newFrameStore } from "./dist/charts/plan.js";
  import { sourceOf } from "./dist/charts/source/source.js";
  globalThis.result = (${grazed})({ grid, model, uniform }).then((sim) => {
    const frames = newFrameStore({ source: sourceOf(sim), parts: [], settings: {} });
    frames.capture(3);
    return JSON.stringify(frames.latest());
  });`;

suite("charts without Node", () => {
  test("a bundle for browsers makes the spec that Node does", async () => {
    const stdin = { contents: PAGE, resolveDir: join(import.meta.dirname, "../..") };
    const { outputFiles } = await build({ stdin, bundle: true, platform: "browser", write: false });
    // A new context has no Buffer, process or require.
    const page = { btoa, MessageChannel, performance, setTimeout, structuredClone, TextDecoder, TextEncoder };
    runInNewContext(outputFiles[0].text, page);
    const expected = JSON.stringify(await chart(await grazed(biotope)).spec());
    assert.match(expected, /data:image\/png/);
    assert.equal(await page.result, expected);
  });
});
