// Bundled in any of the usual ways, a model gives what it gives in plain Node. This needs chromium and firefox-esr.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import istanbul from "istanbul-lib-instrument";
import * as vite from "vite";
import { BROWSERS, visit } from "./bundles/pages.js";

const LIMIT = 150_000;
const POST = `(text) => fetch("/result", { method: "POST", body: text })`;

suite("bundles", () => {
  const expected = {};
  let root;
  suiteSetup(async () => {
    root = fs.mkdtempSync(join(tmpdir(), "biotope-bundles-"));
    fs.symlinkSync(resolve("node_modules"), join(root, "node_modules"));
    for (const name of ["small", "wide", "projected"])
      expected[name] = JSON.parse(JSON.stringify(await (await import(`./bundles/${name}.js`)).results()));
  });
  suiteTeardown(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }));

  function project(name, send) {
    const folder = fs.mkdtempSync(join(root, "project-"));
    const source = `import { results${name === "wide" ? ", refusals" : ""} } from ${JSON.stringify(resolve(`test/browser/bundles/${name}.js`))};
      const all = async () => ({ results: await results(), refusals: await ${name === "wide" ? "refusals()" : "[]"} });
      all().catch((error) => ({ error: error + error.stack })).then(JSON.stringify).then(${send});`;
    fs.writeFileSync(join(folder, "main.js"), source);
    return { entry: join(folder, "main.js"), out: join(folder, "out") };
  }

  async function withEsbuild(name, { isCovered, ...options }) {
    const { entry, out } = project(name, options.platform === "node" ? "console.log" : POST);
    const { warnings } = await build({ entryPoints: [entry], outdir: out, bundle: true, format: "esm", ...options });
    assert.deepEqual(warnings, []);
    fs.writeFileSync(join(out, "package.json"), '{ "type": "module" }');
    const main = join(out, "main.js");
    // Split, so that this is Biotope and the models, without the large packages.
    for (const file of isCovered ? fs.readdirSync(out).map((it) => join(out, it)) : []) {
      const code = fs.readFileSync(file, "utf8");
      if (file !== main && !/^\/\/ \S*dist\/core\//m.test(code)) continue;
      fs.writeFileSync(file, istanbul.createInstrumenter({ esModules: true }).instrumentSync(code, file));
    }
    return out;
  }

  async function withVite(name) {
    const { entry, out } = project(name, POST);
    const warnings = [];
    const customLogger = { ...vite.createLogger("silent"), warn: (text) => warnings.push(text) };
    const rollupOptions = { input: entry, output: { entryFileNames: "main.js" } };
    await vite.build({
      root: join(entry, ".."),
      customLogger,
      logLevel: "warn",
      build: { outDir: out, rollupOptions },
    });
    assert.deepEqual(warnings, []);
    return out;
  }

  function checkWide({ error, results, refusals, bytes }, isSplit = false) {
    assert.equal(error, undefined);
    if (isSplit) assert.ok(bytes < 1e6, `A map in UTM needs no PROJ, but ${bytes} bytes were fetched.`);
    assert.deepEqual(results, expected.wide);
    assert.match(refusals[0], /^recordOf\(\) .* cannot be read in a bundle/);
    assert.match(refusals[1], /workers/);
    assert.match(refusals[2], /not "ten"/);
  }

  const BUNDLERS = { esbuild: (name) => withEsbuild(name, { splitting: true, minify: true }), Vite: withVite };
  for (const [bundler, bundle] of Object.entries(BUNDLERS)) {
    const made = {};
    for (const [browser, open] of Object.entries(BROWSERS)) {
      test(`with ${bundler}, a model with no files loads under 150 kB in ${browser}, and gives Node's digest`, async () => {
        const { error, results, bytes } = await visit(open, await (made.small ??= bundle("small")));
        console.log(`      ${bytes} bytes`);
        assert.deepEqual([error, results], [undefined, expected.small]);
        assert.ok(bytes < LIMIT, `${bytes} bytes`);
      });

      test(`with ${bundler}, the examples and a map give Node's results in ${browser}`, async () =>
        checkWide(await visit(open, await (made.wide ??= bundle("wide"))), true));

      test(`with ${bundler}, a model that needs PROJ fetches it in ${browser}, and gives Node's digest`, async () => {
        const { error, results, bytes } = await visit(open, await (made.projected ??= bundle("projected")));
        console.log(`      ${bytes} bytes`);
        assert.deepEqual([error, results], [undefined, expected.projected]);
      });
    }
  }

  const WAYS = {
    minified: [{ minify: true }],
    "with --keep-names": [{ minify: true, keepNames: true }],
    "under Istanbul": [{ splitting: true, isCovered: true }],
    "where code cannot be made from text": [{}, ["--disallow-code-generation-from-strings"], "script-src 'self'"],
  };
  for (const [way, [options, flags = [], policy]] of Object.entries(WAYS)) {
    test(`a bundle for Node runs ${way}`, async () => {
      const main = join(await withEsbuild("wide", { ...options, platform: "node" }), "main.js");
      checkWide(JSON.parse(execFileSync(process.execPath, [...flags, main], { encoding: "utf8" })));
    });

    test(`a bundle for a browser runs ${way}`, async () =>
      checkWide(await visit(BROWSERS.chromium, await withEsbuild("wide", options), policy)));
  }

  test("a bundle for Node finds PROJ", async () => {
    const main = join(await withEsbuild("projected", { platform: "node" }), "main.js");
    assert.deepEqual(JSON.parse(execFileSync(process.execPath, [main])).results, expected.projected);
  });

  test("with no bundle, Node gives the same where code cannot be made from text", () => {
    const { entry } = project("wide", "console.log");
    const printed = execFileSync(process.execPath, ["--disallow-code-generation-from-strings", "--no-warnings", entry]);
    assert.deepEqual(JSON.parse(printed).results, expected.wide);
  });
});
