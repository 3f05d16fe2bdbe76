import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const COMMAND = resolve("dist/cli/biotope.js");
const GRID = "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n5 ";

const HERD = [
  `const steps = 3;`,
  `import { grid, model, sweep, uniform } from "biotope";
  import * as aq from "arquero";
  import { COST } from "./rules";
  const settings = { gain: 1 };
  const meal = (food: number) => settings.gain * food - COST;
  const land = model("Herd <b>").params({ size: 4 }).space(grid(2, 1)).raster("food", (raster) => raster.from("food.asc"));`,
  `const herd = land
    .agents("deer", { energy: 0 }, (breed) => breed.place(({ params }) => uniform(params.size)))
    .behavior("deer", (me, { food, random }) => { me.energy += meal(food.at(me)) + random.float(); })
    .measure({ energy: ({ deer }) => aq.op.round(deer.sum((me) => me.energy)) });`,
  `await sweep(herd).vary({ size: [4, 8] }).replicates(2).run({ steps, workers: 2, store: "store" })`,
  `const sim = await herd.start({ seed: 7 }); sim.step(); await sim.run(steps);`,
  `for (let seed = 1; seed <= 200; seed++) { settings.gain = seed % 2; await herd.run({ steps: 1, seed }); }
  for (let seed = 1; seed <= 12; seed++) (await herd.start({ seed })).step();
  sim.step();`,
];

suite("biotope verify", () => {
  let root;
  const at = (...path) => join(root, ...path);
  const read = (path) => fs.readFileSync(at(path), "utf8");
  const biotope = (cwd, ...args) => spawnSync(process.execPath, [COMMAND, ...args], { cwd: at(cwd), encoding: "utf8" });

  function report(name, sources, ...options) {
    const cells = sources.map((source, i) => ({
      cell_type: "code",
      metadata: { tags: i ? [] : ["parameters"] },
      source,
    }));
    fs.writeFileSync(at("project", "notes", `${name}.ipynb`), JSON.stringify({ cells, metadata: {}, nbformat: 4 }));
    const { status, stderr } = biotope("project", "report", `notes/${name}.ipynb`, ...options);
    assert.equal(status, 0, stderr);
  }

  /** A copy of the project, elsewhere. */
  function clone(name) {
    fs.cpSync(at("project"), at(name), { recursive: true });
    return (path, change) => fs.writeFileSync(at(name, path), change(read(join(name, path))));
  }

  function refusal(...args) {
    const { status, stderr } = biotope(".", "verify", ...args);
    assert.equal(status, 1);
    return stderr;
  }

  suiteSetup(() => {
    root = fs.mkdtempSync(join(tmpdir(), "vérifier "));
    for (const folder of ["project/notes", "node_modules"]) fs.mkdirSync(at(folder), { recursive: true });
    for (const name of ["biotope", "arquero"])
      fs.symlinkSync(resolve("node_modules", name), at("node_modules", name), "junction");
    fs.writeFileSync(at("project/notes/food.asc"), `${GRID}6`);
    fs.writeFileSync(at("project/notes/rules.ts"), "export const COST: number = 1;");
    report("herd", HERD, "--out", "results/a", "--param", "steps=5");
  });
  suiteTeardown(() => fs.rmSync(root, { recursive: true }));

  test("a report keeps the record of every run, and lists them in few rows", () => {
    let last;
    const runs = JSON.parse(read("project/results/a/herd.ipynb")).metadata.biotope.runs.map(
      (run) => (last = { ...last, ...run }),
    );
    assert.deepEqual(
      [runs.length, runs[0].kind, runs[0].runs, runs[1].seed, runs[1].ticks, runs.at(-2).ticks, last.seed, last.ticks],
      [215, "sweep", 4, 7, 6, 1, 7, 7],
    );
    assert.deepEqual(Object.keys(runs[0].files), ["food.asc"]);
    // The loop changes a constant between its runs.
    assert.ok(runs.slice(2, 202).every(({ model }, i) => (model === runs[0].model) === (i % 2 === 0)));
    const [, list] = read("project/results/a/herd.html").split("<h2>Run records</h2>");
    assert.equal(list.match(/href="#cell-/g).length, 3);
    for (const text of [
      "Herd &lt;b&gt; (sweep)",
      runs[1].digest.slice(0, 12),
      ">213<",
      "1 to 200",
      ">size: 4, 8<",
      "food.asc",
      "rules.ts",
    ])
      assert.ok(list.includes(text), text);
  });

  test("a model of several cells, swept on two workers, passes in a copy of its project, whatever its store says", () => {
    const edit = clone("copy");
    const [store] = fs.readdirSync(at("copy/notes/store")).map((name) => `notes/store/${name}`);
    edit(store, (text) => text.replace(/\d+\]\]/g, "0]]"));
    const kept = () => [`copy/${store}`, "copy/results/a/herd.ipynb", "copy/results/a/herd.html"].map(read);
    const before = kept();
    const { status, stdout, stderr } = biotope("node_modules", "verify", "../copy/results/a/herd.ipynb");
    assert.deepEqual([status, stderr], [0, ""]);
    assert.match(stdout, /^Verified: 215 runs[^\n]*\n$/);
    assert.deepEqual(kept(), before);
  });

  test("it names the first run that differs, and each file, module, cell and version that has changed", () => {
    const edit = clone("changed");
    edit("notes/food.asc", () => `${GRID}9`);
    edit("notes/rules.ts", (text) => text.replace("1", "2"));
    edit("results/a/herd.ipynb", (text) =>
      text.replace("gain: 1", "gain: 3").replace(/"node":"[\d.]+"/, '"node":"20.0.0"'),
    );
    const said = refusal("changed/results/a/herd.ipynb");
    for (const part of [
      /The first is the sweep of "Herd <b>" in cell 4/,
      /file "food.asc" has changed/,
      /module "rules.ts" has changed/,
      /cell 2 has been edited/,
      /version of Node was 20.0.0/,
    ])
      assert.match(said, part);
  });

  test("it names the reading of the time, even where only a measure differs", () => {
    report("chance", [
      `import { model } from "biotope";
      await model("steady").run({ steps: 1 });
      await model("shaky").measure({ luck: () => process.uptime(), at: () => Date.now() }).run({ steps: 1 });`,
    ]);
    assert.match(
      refusal("project/out/chance.ipynb"),
      /1 of 2 runs differs.*"shaky".*hash of its measures.*"luck" reads the time.*"at" reads the time/s,
    );
  });

  test("it says when there is nothing to compare, or nowhere to run", () => {
    report("empty", []);
    assert.match(refusal("project/out/empty.ipynb"), /no run to compare/);
    assert.match(refusal("project/notes/herd.ipynb"), /no run records/);
    const executed = read("project/results/a/herd.ipynb");
    fs.writeFileSync(at("alone.ipynb"), executed);
    assert.match(refusal("alone.ipynb"), /no folder .* --in/);
    fs.writeFileSync(at("alone.ipynb"), executed.replace('"format": 2', '"format": 3'));
    assert.match(refusal("alone.ipynb"), /format 3.*Upgrade/);
  });
});
