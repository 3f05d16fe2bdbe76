// Draws docs/deer.png from the first tutorial's own cells, and docs/examples.png. It needs Chromium, and ImageMagick's `montage`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as examples from "biotope/examples";
import { chart } from "biotope/notebook";
import { Kernel } from "../dist/runner/client.js";
import { playerIn } from "../test/browser/live/support.js";
import { openBrowser } from "../test/browser/support.js";

const { cells } = JSON.parse(readFileSync("notebooks/01-first-model.ipynb", "utf8"));
const code = cells.filter((cell) => cell.cell_type === "code").map(({ source }) => source.join(""));
const scratch = mkdtempSync(join(tmpdir(), "pictures-"));
const livePage = join(scratch, "live.html");
const model = code.slice(
  0,
  code.findIndex((source) => source.includes(".play(")),
);
const live = code.at(-1).replace("await chart(", "const drawn = chart(").replace(".live(", ";\nawait drawn.live(");
const saving = [...model, live, `await drawn.save(${JSON.stringify(livePage)});`].join("\n");
const kernel = new Kernel(() => {});
await kernel.start(resolve("notebooks"), new AbortController().signal);
if (!(await kernel.execute(saving, ({ content }) => content.traceback && console.error(content.traceback))))
  process.exitCode = 1;
await kernel.stop();

// A first run, and then a second with quicker grass and a cull.
const browser = await openBrowser();
const page = await browser.newPage({ viewport: { width: 1000, height: 860 }, deviceScaleFactor: 1.5 });
const player = playerIn(page);
await page.goto(String(pathToFileURL(livePage)));
await player.atTick(0);
await player.steps(100);
await player.type("regrowth", 0.025);
await player.press("Restart");
await player.atTick(0);
await player.steps(56);
await player.press("cull");
await player.steps(12);
await player.digest();
await page.mouse.move(0, 0);
await page.locator(".player").screenshot({ path: "docs/deer.png" });
await browser.close();

const TICKS = { schelling: 20, flocking: 50, wolfSheep: 600, life: 100, forestFire: 130, sir: 20 };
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
