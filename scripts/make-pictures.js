// Draws docs/deer.png from the first tutorial's own cells, and docs/examples.png. It needs ImageMagick's `montage`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import * as examples from "biotope/examples";
import { chart } from "biotope/notebook";
import { Kernel } from "../dist/runner/client.js";

const { cells } = JSON.parse(readFileSync("notebooks/01-first-model.ipynb", "utf8"));
const code = cells.filter((cell) => cell.cell_type === "code").map(({ source }) => source.join(""));
const played = code.slice(0, code.findIndex((source) => source.includes(".play(")) + 1).join("\n");
const still = played
  .replace("await chart(sim)", "await sim.run(64);\n$&")
  .replace(/\.play\(.*\)/, () => `.save(${JSON.stringify(resolve("docs/deer.png"))})`);
const kernel = new Kernel(() => {});
await kernel.start(resolve("notebooks"), new AbortController().signal);
if (!(await kernel.execute(still, ({ content }) => content.traceback && console.error(content.traceback))))
  process.exitCode = 1;
await kernel.stop();

const TICKS = { schelling: 20, flocking: 50, wolfSheep: 600, life: 100, forestFire: 130, sir: 20 };
const scratch = mkdtempSync(join(tmpdir(), "pictures-"));
const paths = [];
for (const [name, ticks] of Object.entries({ ...TICKS, wealthExchange: 100, sugarscape: 100, antForaging: 200 })) {
  const sim = await examples[name].start();
  await sim.run(ticks);
  paths.push(join(scratch, `${name}.png`));
  await chart(sim).save(paths.at(-1));
}
execFileSync("montage", [
  ...paths,
  ..."-tile 3x3 -gravity north -geometry 620x480+8+8 -depth 8 docs/examples.png".split(" "),
]);
rmSync(scratch, { recursive: true });
