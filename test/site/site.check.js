// A site as a class meets it, held to what the same notebooks give in Node.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join, resolve } from "node:path";
import { driveFirefox } from "../browser/live/firefox.js";
import { driveMeadow, makeMeadow, playerIn } from "../browser/live/support.js";
import { keep, openBrowser, TUTORIAL, until, VEGA_LITE } from "../browser/support.js";
import { newPath, writeFolder } from "../support/files.js";
import { notebookOf } from "./notebook.js";
import { biotope, newStudent, serve, textIn } from "./support.js";

const TUTORIALS = fs.readdirSync("notebooks").filter((name) => /^0[1-5]/.test(name));

const MEADOW = `import * as fs from "node:fs";
import { grid, model, readRaster, readTable, readVector, recordOf, sweep, uniform } from "biotope";
import { chart } from "biotope/notebook";
const meadow = (${makeMeadow})();`;

/** One for each reader that has a library of its own, by what GDAL needs to make it. */
const RASTERS = { "lerc.tif": "-co COMPRESS=LERC", "four.nc": "-co FORMAT=NC4", "grey.jpg": "-scale -ot Byte" };
const VECTORS = { "a.gpkg": "", "a.gml": "", "a.fgb": "", "a.kml": "", "national.shp": "-t_srs EPSG:27700" };

/** Cells that must give the same on both sides. */
const ALIKE = [
  MEADOW,
  `for (const name of ${JSON.stringify(Object.keys(RASTERS))}) console.log((await readRaster(name)).stats());
  for (const name of ${JSON.stringify(Object.keys(VECTORS))}) console.log(JSON.stringify((await readVector(name)).toGeoJSON()));`,
  `import { writeTable } from "biotope";
  const swept = await sweep(meadow).vary({ flock: [5, 9] }).replicates(2).run({ steps: 4, store: "out/store" });
  for (const name of ["out/a.csv", "out/a.parquet", "out/a.sqlite"]) {
    await writeTable(name, swept);
    console.log((await readTable(name)).toCSV());
  }`,
  `import { fatten } from "./rules";
  import { double } from "doubler";
  const dated = meadow.behavior("sheep", fatten).measure({ day: () => new Date(2027, 0, 1).getTime() + double(2 ** 0.5) });
  const { digest, table, model: hash } = await recordOf(await dated.run({ steps: 3 }));
  [digest, table, hash]`,
  `import assert from "node:assert/strict";
  import { schelling } from "biotope/examples";
  assert.throws(() => assert.deepEqual([1], ["1"]));
  (await schelling.run({ steps: 3 })).digest`,
];

/** Text and charts. A live chart's page differs, by its packed code. */
const resultsOf = (cells) =>
  cells
    .filter((cell) => cell.cell_type === "code")
    .map(({ outputs }) => ({
      text: textIn(outputs),
      charts: outputs.flatMap(({ data }) => data?.[VEGA_LITE] ?? []),
    }));

suite("a site", () => {
  const course = writeFolder({
    ".env": "KEY=1",
    "meadow.ipynb": notebookOf(MEADOW),
    "Week 1/Leçon (2).ipynb": `\ufeff${notebookOf(MEADOW).replace('"name":"biotope"', '"name":"tslab"')}`,
    ["Week 1/Forêt & pré.CSV".normalize("NFD")]: "x\r\n7\r\n",
    "latin.csv": Buffer.from("name\nMüller\n", "latin1"),
    "firefox.ipynb": notebookOf(
      MEADOW,
      "(await meadow.run({ steps: 3 })).digest",
      'function fail() {\n throw new Error("no") }\nawait meadow.behavior("sheep", () => fail()).run({ steps: 1 })',
    ),
    "alike.ipynb": notebookOf(...ALIKE),
    "rules.ts": "const gain = 3;\nexport function fatten(me: { energy: number }) { me.energy += gain ** 0.5; }",
    "node_modules/doubler/package.json": '{ "name": "doubler", "version": "1.0.0" }',
    "node_modules/doubler/index.js": "exports.double = (x) => 2 * x;",
    "node_modules/doubler/index.d.ts": "export function double(x: number): number;",
  });
  const out = newPath("");
  let site, browser, student;

  async function inNode(path) {
    const reports = newPath("");
    await biotope(["report", path, "--out", reports], { cwd: course });
    const name = fs.readdirSync(reports).find((it) => it.endsWith(".ipynb"));
    return resultsOf(JSON.parse(fs.readFileSync(join(reports, name), "utf8")).cells);
  }

  async function openMeadow() {
    const notebook = await student.open("meadow.ipynb");
    assert.equal(textIn((await notebook.runAll())[0].outputs), "");
    return notebook;
  }

  suiteSetup(async () => {
    for (const name of TUTORIALS) fs.cpSync(join("notebooks", name), join(course, "notebooks", name));
    fs.cpSync("data", join(course, "data"), { recursive: true });
    const gdal = (command) =>
      execFileSync(command[0], command.slice(1).filter(Boolean), { cwd: course, stdio: "pipe" });
    for (const [name, options] of Object.entries(RASTERS))
      gdal(["gdal_translate", ...options.split(" "), "data/elevation.tif", name]);
    for (const [name, options] of Object.entries(VECTORS))
      gdal(["ogr2ogr", ...options.split(" "), name, "data/soho-pumps.geojson"]);
    await biotope(["site", course, "--out", out]);
    for (const name of ["biotope", "arquero", "@turf", "@types"])
      fs.symlinkSync(resolve("node_modules", name), join(course, "node_modules", name));
    [site, browser] = [await serve(out), await openBrowser()];
  });
  suiteTeardown(async () => {
    await browser?.close();
    site?.stop();
  });

  // Far from UTC, and with other digits and dates than Node's.
  setup(async () => (student = await newStudent(browser, site, { timezoneId: "Asia/Kathmandu", locale: "de-DE" })));
  teardown(async () => {
    await student.context.close();
    assert.deepEqual(student.foreign, []);
    // JupyterLite asks the site about each folder that a student has made, and Firefox asks the server for an icon.
    assert.deepEqual(
      site.missing.filter((path) => !path.endsWith("/all.json") && path !== "/favicon.ico"),
      [],
    );
  });

  test("holds no hidden file, and no path of the machine that made it", () => {
    assert.equal(fs.existsSync(join(out, "files/.env")), false);
    const kernel = join(out, "extensions/biotope");
    const tells = (name) => [resolve("."), course].some((path) => fs.readFileSync(join(kernel, name)).includes(path));
    assert.deepEqual(fs.readdirSync(kernel).filter(tells), []);
  });

  for (const path of [...TUTORIALS.slice(1).map((name) => `notebooks/${name}`), "alike.ipynb"])
    test(`${path} gives the text and the charts that it gives in Node`, async () => {
      const [cells, expected] = await Promise.all([student.open(path).then((it) => it.runAll()), inNode(path)]);
      assert.deepEqual(resultsOf(cells), expected);
    });

  test("a student edits tutorial 1, runs it, plays with its live chart, and hands in what Node repeats", async () => {
    const notebook = await student.open(TUTORIAL);
    const { page } = notebook;
    await notebook.select(0);
    await page.locator(".jp-CodeCell .cm-line", { hasText: "herd: 400" }).getByText("400").first().dblclick();
    await page.keyboard.type("150");
    const cells = await notebook.runAll();
    assert.match(cells[0].source, /herd: 150,/);
    assert.match(textIn(cells.flatMap(({ outputs }) => outputs)), /[\da-f]{64}/);

    await notebook.select(-1);
    const player = playerIn(page.locator(".biotope-live"));
    await player.atTick(0);
    await player.steps(3);
    await keep("site", page);
    const digest = await player.digest();
    assert.equal(await notebook.run("(await park.run({ steps: 3, seed: 1 })).digest"), digest);

    await notebook.command("docmanager:save");
    fs.writeFileSync(join(course, "notebooks/handed-in.ipynb"), await notebook.download(TUTORIAL));
    assert.deepEqual(resultsOf(await notebook.cells()), await inNode("notebooks/handed-in.ipynb"));
  });

  test("cells fail with their lines, Tab completes, and Shift-Tab explains", async () => {
    const notebook = await openMeadow();
    const { page } = notebook;
    assert.match(await notebook.run("\nmeadow.run({ seed: true })"), /'boolean' is not assignable[^]*cell 2, line 2/);
    assert.match(await notebook.run('function fail() {\n throw new Error("no") }\nfail()'), /cell 3, line 2, in fail/);
    assert.match(await notebook.run("[0].map(() => fail())"), /cell 4, line 1\n/);
    await notebook.add("");
    await page.locator(".jp-mod-active .cm-content").click();
    await page.keyboard.type("meadow.s");
    await page.keyboard.press("Tab");
    await page.locator(".jp-Completer-item", { hasText: "start" }).first().click();
    assert.equal((await notebook.cells()).at(-1).source, "meadow.start");
    await page.keyboard.press("Shift+Tab");
    await page.locator(".jp-Tooltip", { hasText: "Builds the world" }).waitFor();
    await keep("site help", page);
  });

  test("Firefox gives Node's digest, and the lines of a cell that fails", async () => {
    const path = join(out, "jupyter-lite.json");
    const config = JSON.parse(fs.readFileSync(path, "utf8"));
    config["jupyter-config-data"].exposeAppInBrowser = true;
    fs.writeFileSync(path, JSON.stringify(config));
    await driveFirefox(`${site.address}lab/index.html?path=firefox.ipynb`, writeFolder({}), async (send) => {
      const ask = (code) => send("ExecuteScript", { script: `return ${code}`, sandbox: null });
      await until("the kernel", () => ask("!!window.jupyterapp?.shell.currentWidget?.sessionContext?.session"));
      await ask('void jupyterapp.commands.execute("notebook:run-all-cells")');
      const texts = async () =>
        JSON.parse(await ask("String(jupyterapp.shell.currentWidget.model)")).cells.map((it) => textIn(it.outputs));
      await until("the failure", async () => /Error/.test(await texts()));
      const [, digest, failure] = await texts();
      assert.equal(digest, (await makeMeadow().run({ steps: 3 })).digest);
      assert.match(failure, /cell 3, line 2, in fail\n.*\n +at cell 3, line 3\n/);
      assert.doesNotMatch(failure, /file:/);
    });
  });

  test("a notebook of another kernel reads files of awkward names, from the site and dragged in", async () => {
    const notebook = await student.open("Week 1/Leçon (2).ipynb");
    await notebook.runAll();
    const { page } = notebook;
    const name = "Côte 5%.csv".normalize("NFD");
    const data = { items: [], files: [join(writeFolder({ [name]: "x\n8\n" }), name)], dragOperationsMask: 1 };
    await page.locator(".jp-DirListing-item", { hasText: "Leçon" }).waitFor();
    const { x, y, height } = await page.locator(".jp-DirListing-content").boundingBox();
    const devTools = await student.context.newCDPSession(page);
    for (const type of ["dragEnter", "dragOver", "drop"])
      await devTools.send("Input.dispatchDragEvent", { type, x: x + 50, y: y + height - 10, data });
    await page.locator(".jp-DirListing-item", { hasText: "5pct" }).waitFor();
    const reading =
      'for (const name of ["Forêt & pré.CSV", "Côte 5pct.csv"]) console.log((await readTable(name)).get("x"))';
    assert.equal(await notebook.run(reading), "7\n8");
    assert.match(await notebook.run('fs.writeFileSync("5%.txt", "")'), /did not save.*cannot have % in its name/);
  });

  test("what needs a real machine says so", async () => {
    const notebook = await openMeadow();
    assert.match(
      await notebook.run('await model("crowd").agents("ants", { size: 0.5 }, (it) => it.place(uniform(9e7))).start()'),
      /Making 90,?000,?000 agents of "ants" needs about/,
    );
    for (const source of [
      "await meadow.run({ steps: 1, workers: 2 })",
      "await sweep(meadow).replicates(4).run({ steps: 1, workers: 2 })",
      'import { execSync } from "node:child_process"; execSync("mpirun")',
      'await readTable("postgres://localhost/census")',
    ])
      assert.match(await notebook.run(source), /Node on a real machine/, source);
  });

  test("reads a file that is dropped in, byte for byte, and saves charts and checkpoints", async () => {
    const notebook = await openMeadow();
    const { page } = notebook;
    const dropped = {
      "mine.tif": fs.readFileSync("data/elevation.tif"),
      "names.csv": Buffer.from("name\nZoë\n", "latin1"),
      // It is sent in pieces.
      "long.json": Buffer.from(JSON.stringify(["é".repeat(1e6)], null, 3)),
    };
    const files = Object.entries(dropped).map(([name, buffer]) => ({ name, buffer, mimeType: "" }));
    const choosing = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Upload Files" }).click();
    await (await choosing).setFiles(files);
    for (const name of Object.keys(dropped)) await page.locator(".jp-DirListing-item", { hasText: name }).waitFor();
    const copying = `for (const name of ${JSON.stringify(Object.keys(dropped))}) fs.copyFileSync(name, "copy " + name);`;
    assert.equal(await notebook.run(copying), "");
    for (const [name, bytes] of Object.entries(dropped))
      assert.ok(bytes.equals(await notebook.download(`copy ${name}`)), name);
    const same =
      '(await readRaster("mine.tif")).stats().mean === (await readRaster("data/elevation.tif")).stats().mean';
    assert.equal(await notebook.run(same), "true");

    const starts = { png: "\x89PNG", gif: "GIF89a", pdf: "%PDF", svg: "<svg", html: "<!doctype html>" };
    await notebook.run(`const sim = await meadow.start(), drawn = chart(sim);
      await drawn.play(3);
      for (const ending of ${JSON.stringify(Object.keys(starts))}) await drawn.save("out/é/meadow." + ending);
      await sim.save("meadow.biotope");`);
    for (const [ending, start] of Object.entries(starts))
      assert.equal((await notebook.download(`out/é/meadow.${ending}`)).toString("latin1", 0, start.length), start);
    const checkpoint = newPath(".biotope");
    fs.writeFileSync(checkpoint, await notebook.download("meadow.biotope"));
    const loaded = await makeMeadow().load(checkpoint);
    await loaded.run(2);
    assert.equal(loaded.digest(), (await makeMeadow().run({ steps: 5 })).digest);
  });

  test("an interrupt stops a run or a sweep and keeps the names, and a second one stops a loop that never ends", async () => {
    const notebook = await openMeadow();
    await notebook.begin('fs.writeFileSync("kept.txt", "kept"); const sim = await meadow.start(); await sim.run(1e9)');
    await notebook.shows(/./);
    await notebook.command("notebook:interrupt-kernel");
    await notebook.shows(/Interrupted/);
    assert.equal(await notebook.run("sim.world.clock.tick > 0"), "true");

    await notebook.begin("await sweep(meadow).replicates(2).run({ steps: 1e9 })");
    await notebook.shows(/./);
    await notebook.command("notebook:interrupt-kernel");
    await notebook.shows(/Interrupted after 0 runs/);

    await notebook.begin('await sim.save("last.biotope"); console.log("begun"); for (;;);');
    await notebook.shows(/begun/);
    await notebook.command("notebook:interrupt-kernel");
    await notebook.shows(/Interrupt again/);
    await notebook.command("notebook:interrupt-kernel");
    await notebook.shows(/was restarted/);

    // The new kernel is still loading.
    await notebook.kernelIs("idle");
    await notebook.begin("await new Promise(() => {})");
    await notebook.kernelIs("busy");
    await notebook.command("notebook:interrupt-kernel");
    await notebook.shows(/The cell was interrupted/);
    assert.match(await notebook.run("sim"), /Cannot find name 'sim'/);
    assert.equal(await notebook.run('import * as fs from "fs"; fs.readFileSync("kept.txt", "utf8")'), "kept");
    assert.equal(await notebook.run('fs.existsSync("last.biotope")'), "true");

    await notebook.begin('for (;;) console.log("flood");');
    await notebook.shows(/flood\n[^]*only the first 100,000 characters/);
    await notebook.page.getByRole("button", { name: "Restart the kernel", exact: true }).click();
    await notebook.page.getByRole("dialog").getByRole("button", { name: "Confirm Kernel Restart" }).click();
    await until("the restart", async () => (await notebook.run("6 * 7")) === "42");
  });

  test("a file in another encoding keeps its bytes through a download and a new name", async () => {
    const notebook = await openMeadow();
    const { page } = notebook;
    await page.locator(".jp-DirListing-item", { hasText: "latin.csv" }).click();
    const [file] = await Promise.all([page.waitForEvent("download"), notebook.command("filebrowser:download")]);
    assert.equal(fs.readFileSync(await file.path(), "latin1"), "name\nMüller\n");
    await page.evaluate("jupyterapp.serviceManager.contents.rename('latin.csv', 'names.csv').then(() => {})");
    assert.equal(await notebook.run('(await readTable("names.csv", { encoding: "latin1" })).get("name")'), "Müller");
  });

  test("a run with outputs goes on from its checkpoint after a reload", async () => {
    const notebook = await openMeadow();
    const options =
      '{ checkpoint: { to: "long.biotope", every: 500 }, outputs: [{ of: "sheep", to: "long.csv", every: 500 }] }';
    await notebook.begin(`await (await meadow.start()).run(1e9, ${options})`);
    await notebook.page.locator(".jp-DirListing-item", { hasText: "long.biotope" }).waitFor();
    await notebook.reload();
    await notebook.run(MEADOW);
    // As if the page had closed between saving the rows and the checkpoint.
    await notebook.run('fs.appendFileSync(fs.readdirSync(".").find((it) => it.includes("long.csv"))!, "9999,1")');
    const resumed = `const sim = await meadow.load("long.biotope"); await sim.run(500, ${options});
      new Set((await readTable("long.csv")).array("tick")).size - sim.world.clock.tick / 500`;
    assert.equal(await notebook.run(resumed), "1");
  });

  test("cells, files and live charts outlast a reload, with no saving by hand", async () => {
    const notebook = await openMeadow();
    await notebook.run('fs.writeFileSync("notes.txt", "mine")');
    await notebook.run("await chart(await meadow.start()).live({ regrowth: [0, 0.2] });");
    await until("the autosave", async () => (await notebook.stored()).includes("biotope-live"));
    await notebook.reload();
    await notebook.select(-1);
    await driveMeadow(playerIn(notebook.page.locator(".biotope-live")), notebook.page.keyboard);
    assert.equal(await notebook.run('import * as fs from "fs"; fs.readFileSync("notes.txt", "utf8")'), "mine");

    const { page } = notebook;
    await page.locator(".jp-DirListing-item", { hasText: "meadow.ipynb" }).click();
    await notebook.add("// My conclusion");
    const [file] = await Promise.all([page.waitForEvent("download"), notebook.command("filebrowser:download")]);
    assert.match(fs.readFileSync(await file.path(), "utf8"), /My conclusion/, "a download has the last change");

    await notebook.command("docmanager:save");
    await notebook.command("docmanager:delete-file", { path: "meadow.ipynb" });
    assert.equal(JSON.parse(await notebook.stored()).cells.length, 1, "deleting it brings back the teacher's");
  });
});
