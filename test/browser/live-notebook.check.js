// Live charts in JupyterLab, in a reopened notebook with no kernel, and in a report.
/* global jupyterapp, window */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { pathToFileURL } from "node:url";
import { driveMeadow, makeMeadow, playerIn } from "./live/support.js";
import { BIOTOPE, keep, openBrowser, startLab, until, useProject } from "./support.js";

const MODEL = `import { grid, model, uniform } from "biotope";
import { chart } from "biotope/notebook";
const makeMeadow = ${makeMeadow};`;
const LIVE = "await chart(await makeMeadow().start()).live({ regrowth: [0, 0.2] });";

suite("a live chart of a notebook", () => {
  const project = useProject();
  let browser;
  suiteSetup(async () => (browser = await openBrowser()));
  suiteTeardown(() => browser?.close());

  test("works in JupyterLab, gives way when its cell runs again, and works when reopened", async () => {
    project.write("live.ipynb", [MODEL, LIVE]);
    const lab = await startLab(project);
    try {
      const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
      page.setDefaultTimeout(90000);
      const command = (name, options) =>
        page.evaluate(
          async ([name, options]) => void (await jupyterapp.commands.execute(name, options)),
          [name, options],
        );
      const showChart = () => page.evaluate(() => jupyterapp.shell.currentWidget.content.scrollToItem(1, "start"));
      await page.goto(`${lab.origin}/?token=${lab.token}`);
      await page.waitForFunction(() => window.jupyterapp?.restored.then(() => true));
      await command("docmanager:open", { path: "live.ipynb" });
      await page.waitForFunction(
        () => jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status === "idle",
      );
      await command("notebook:run-all-cells");
      await showChart();
      const player = playerIn(page.locator(".jp-NotebookPanel:visible .biotope-live"));
      await driveMeadow(player, page.keyboard);
      // In the notebook, these keys would turn the cell into a heading.
      await player.named("spinbutton", "flock").click();
      await page.keyboard.press("Control+a");
      await page.keyboard.type("12");
      assert.equal(await player.named("spinbutton", "flock").inputValue(), "12");
      await command("apputils:change-theme", { theme: "JupyterLab Dark" });
      await page.locator(".player.dark").waitFor();
      await page.locator("#jupyterlab-splash").waitFor({ state: "detached" });
      await keep("live lab", page);

      const [first] = page.workers();
      await page.evaluate(() => (jupyterapp.shell.currentWidget.content.activeCellIndex = 1));
      await command("notebook:run-cell");
      await showChart();
      await player.atTick(0);
      await until("the first worker to end", () => !page.workers().includes(first));

      await command("docmanager:save");
      await command("application:close");
      await page.evaluate(() => jupyterapp.serviceManager.sessions.stopIfNeeded("live.ipynb"));
      await command("docmanager:open", {
        path: "live.ipynb",
        kernelPreference: { shouldStart: false, canStart: false },
      });
      await page.locator(".jp-NotebookPanel:visible .jp-Cell").first().waitFor();
      await showChart();
      await driveMeadow(player, page.keyboard);
      await page.close();
    } finally {
      await lab.stop();
    }
  });

  test("shares one copy of the code with the others of a report", async () => {
    project.write("two.ipynb", [MODEL, LIVE, LIVE.replace("start()", "start({ seed: 2 })")]);
    execFileSync(process.execPath, [BIOTOPE, "report", "two.ipynb"], { cwd: project.folder, env: project.env });
    const [notebook, report] = ["ipynb", "html"].map((ending) => fs.statSync(project.at(`out/two.${ending}`)).size);
    assert.ok(report < 0.6 * notebook, `${report} and ${notebook} bytes`);
    const page = await (await browser.newContext({ offline: true })).newPage();
    await page.goto(String(pathToFileURL(project.at("out/two.html"))));
    const [first, second] = [0, 1].map((i) => page.locator(".biotope-live").nth(i));
    await second.scrollIntoViewIfNeeded();
    assert.equal(await playerIn(second).digest(), (await makeMeadow().start({ seed: 2 })).digest());
    await first.scrollIntoViewIfNeeded();
    await driveMeadow(playerIn(first), page.keyboard);
    await keep("live report", page, { fullPage: true });
  });
});
