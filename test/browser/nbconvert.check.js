import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { BIOTOPE, TUTORIAL, useProject, VEGA_LITE } from "./support.js";

suite("under jupyter nbconvert", () => {
  const project = useProject();
  const run = (program, ...words) =>
    spawnSync(program, words, { cwd: project.folder, env: project.env, encoding: "utf8" });
  const execute = (path) => run("jupyter", "nbconvert", "--to=notebook", "--execute", "--inplace", path);
  const chartsOf = (path) =>
    project.read(path).cells.flatMap(({ outputs = [] }) => outputs.flatMap(({ data }) => data?.[VEGA_LITE] ?? []));

  suiteSetup(() => assert.equal(run(process.execPath, BIOTOPE, "install-kernel").status, 0));

  test("the installed kernel runs the tutorial", () => {
    const { status, stderr } = execute(TUTORIAL);
    assert.equal(status, 0, stderr);
    assert.doesNotMatch(stderr, /warning|invalid/i);
    assert.equal(chartsOf(TUTORIAL).length, 1);
  });

  test("a cell that fails fails the run, with its place", () => {
    project.write("bad.ipynb", ["1", `\nthrow new RangeError("no grass")`]);
    const { status, stderr } = execute("bad.ipynb");
    assert.equal(status, 1);
    assert.match(stderr, /RangeError: no grass\s+at cell 2, line 2/);
  });

  test("the library and its charts work in stock tslab", () => {
    const folder = join(project.env.JUPYTER_DATA_DIR, "kernels", "tslab");
    const argv = [
      process.execPath,
      resolve("node_modules/tslab/bin/tslab"),
      "kernel",
      "--config-path",
      "{connection_file}",
    ];
    mkdirSync(folder);
    writeFileSync(join(folder, "kernel.json"), JSON.stringify({ argv, display_name: "tslab", language: "typescript" }));
    const cells = [
      `import { grid, model, uniform } from "biotope"; import { chart } from "biotope/notebook";
      const ants = model("Ants").space(grid(9, 9)).agents("ants", {}, (breed) => breed.place(uniform(5)));`,
      "const sim = await ants.start(); await chart(sim).play(3);",
    ];
    project.write("stock.ipynb", cells, "tslab");
    const { status, stderr } = execute("stock.ipynb");
    assert.equal(status, 0, stderr);
    assert.equal(chartsOf("stock.ipynb").length, 1);
  });
});
