import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";

const COMMAND = resolve("dist/cli/biotope.js");
const STALE = { output_type: "stream", name: "stdout", text: "stale" };

suite("biotope report", () => {
  let folder, extra;
  const at = (...path) => join(folder, ...path);
  const read = (...path) => fs.readFileSync(at(...path), "utf8");
  const cellsOf = (...path) => JSON.parse(read(...path)).cells;

  setup(() => {
    extra = {};
    folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "forêt d'été ")));
    for (const name of ["notes", "temp"]) fs.mkdirSync(at(name));
  });
  teardown(() => fs.rmSync(folder, { recursive: true }));

  function notebook(...sources) {
    const cells = sources.map((source) =>
      source.startsWith("#")
        ? { cell_type: "markdown", metadata: {}, source }
        : { cell_type: "code", metadata: {}, source: source.split(/(?<=\n)/), execution_count: 9, outputs: [STALE] },
    );
    const text = JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 4 });
    fs.writeFileSync(at("notes", "a.ipynb"), text);
    return text;
  }

  function report(path = "notes/a.ipynb", ...options) {
    const env = { ...process.env, TMPDIR: at("temp"), TEMP: at("temp"), ...extra };
    let child;
    const result = new Promise((done) => {
      child = execFile(
        process.execPath,
        [COMMAND, "report", path, ...options],
        { cwd: folder, env },
        (_, stdout, stderr) => done({ status: child.exitCode, stdout, stderr }),
      );
    });
    return Object.assign(result, { child });
  }

  /** For a notebook of three code cells, of which the second fails. */
  function assertFailed({ status, stderr }, message) {
    assert.equal(status, 1);
    assert.match(stderr, /^Cell 2 of "notes\/a.ipynb" failed/);
    assert.match(stderr, message);
    const [, failed, later] = cellsOf("out", "a.ipynb");
    assert.match(failed.outputs.at(-1).evalue, message);
    assert.deepEqual([later.execution_count, later.outputs], [null, []]);
    assert.match(read("out", "a.html"), /Cell 2 failed/);
    assert.match(read("out", "a.html"), message);
    assert.deepEqual(fs.readdirSync(at("temp")), []);
  }

  async function assertRefused(run, message) {
    const { status, stdout, stderr } = await run;
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, /^Cannot .*\. [A-Z].*\.\n$/);
    assert.match(stderr, message);
  }

  const SAVE_PID = `require("node:fs").writeFileSync("pid", String(process.pid))`;
  const assertKernelGone = () => assert.throws(() => process.kill(Number(read("notes", "pid")), 0), { code: "ESRCH" });

  test("writes the notebook with its outputs, and a page", async () => {
    const source = notebook(
      "# Sheep",
      `${SAVE_PID};\nsetInterval(() => {}, 1000);\nconsole.log(process.cwd())`,
      "",
      `import { newDisplay } from "tslab";\nconst view = newDisplay();\nview.text("first")`,
      `for (let n = 1; n <= 150; n++) view.svg("<svg>" + " ".repeat(1e5) + n + "</svg>");\nview.text("last");\n6 * 7`,
    );
    const { status, stdout, stderr } = await report("notes/a.ipynb", "--out", "new/résultats");
    assert.deepEqual([status, stderr], [0, ""]);
    for (const name of ["a.ipynb", "a.html"]) assert.ok(stdout.includes(at("new", "résultats", name)));
    assert.deepEqual(fs.readdirSync(at("new", "résultats")).sort(), ["a.html", "a.ipynb"]);
    const cells = cellsOf("new", "résultats", "a.ipynb");
    assert.deepEqual(
      cells.slice(1).map((cell) => [cell.execution_count, ...cell.outputs]),
      [
        [1, { output_type: "stream", name: "stdout", text: `${at("notes")}\n` }],
        [null],
        [2, { output_type: "display_data", data: { "text/plain": "last" }, metadata: {} }],
        [3, { output_type: "execute_result", execution_count: 3, data: { "text/plain": "42" }, metadata: {} }],
      ],
    );
    assert.equal(new Set(cells.map(({ id }) => id)).size, 5);
    assert.match(read("new", "résultats", "a.html"), /<title>Sheep<\/title>[^]*\n42<\/pre>/);
    assert.equal(read("notes", "a.ipynb"), source);
    assertKernelGone();
  });

  test("keeps the kernel's key from other users", async function () {
    if (process.platform === "win32") this.skip();
    notebook("process.env.MODE");
    const spy = `if (/connection/.test(process.argv[2])) process.env.MODE = (require("fs").statSync(process.argv[2]).mode & 0o777).toString(8)`;
    fs.writeFileSync(at("spy.cjs"), spy);
    extra = { NODE_OPTIONS: `--require "${at("spy.cjs")}"` };
    await report();
    assert.equal(cellsOf("out", "a.ipynb")[0].outputs[0].data["text/plain"], "600");
  });

  test("stops at a cell that throws", async () => {
    notebook("1", `\nthrow new Error("no grass")`, "3");
    const result = await report();
    assertFailed(result, /no grass/);
    assert.match(result.stderr, /at cell 2, line 2/);
  });

  test("keeps what a cell printed before it ended the kernel", async () => {
    notebook("1", `console.log("leaving"); process.exit(0)`, "3");
    assertFailed(await report(), /exited with status 0/);
    assert.equal(cellsOf("out", "a.ipynb")[1].outputs[0].text, "leaving\n");
  });

  test("survives a crash of the kernel", async () => {
    notebook("1", `process.kill(process.pid, "SIGKILL")`, "3");
    assertFailed(await report(), /The kernel (was ended by SIGKILL|exited with status 1)/);
  });

  test("ends an endless cell on Ctrl-C, and leaves no process", async function () {
    // Windows has no signal that one process can send and another can catch.
    if (process.platform === "win32") this.skip();
    notebook("1", `await null; ${SAVE_PID}; require("node:fs").mkdirSync("started"); for (;;);`, "3");
    const run = report();
    while (!fs.existsSync(at("notes", "started"))) await setTimeout(20);
    run.child.kill("SIGINT");
    assertFailed(await run, /stopped by Ctrl-C/);
    assertKernelGone();
  });

  test("refuses to write over the source, by any of its names", async () => {
    const source = notebook("1");
    fs.symlinkSync(at("notes"), at("linked"), "junction");
    fs.linkSync(at("notes", "a.ipynb"), at("temp", "a.html"));
    const runs = ["notes", "linked", "temp", "none/../notes"].map((out) => report("notes/a.ipynb", "--out", out));
    for (const run of runs) await assertRefused(run, /the source notebook itself.*--out/);
    await assertRefused(report("notes/a.ipynb", "--out", "notes/a.ipynb"), /a part of its path is a file/);
    assert.equal(read("notes", "a.ipynb"), source);
  });

  test("says in one line what is wrong with a file", async () => {
    const good = notebook("1");
    const files = [
      [good.slice(0, 60), /not a whole notebook/],
      ["a,b\n1,2\n", /not a whole notebook/],
      ["null", /JSON, but not a notebook/],
      [good.replace('"nbformat":4', '"nbformat":3'), /nbformat is 3/],
      [good.replace('"source"', '"input"'), /entry 1 of its cells/],
      [good.replace('{},"nbformat"', '{"kernelspec":{"language":"python"}},"nbformat"'), /language is "python"/],
    ];
    await Promise.all([
      assertRefused(report("none.ipynb"), /no such file/),
      assertRefused(report("notes"), /it is a folder/),
      ...files.map(([text, message], index) => {
        fs.writeFileSync(at(`${index}.ipynb`), text);
        return assertRefused(report(`${index}.ipynb`), message);
      }),
    ]);
    assert.equal(fs.existsSync(at("out")), false);
  });
});
