// Every kind of chart, in the Vega-Lite that JupyterLab bundles and in the package's own. It installs the older one in
// a scratch folder, since the two cannot share one.
// Usage: npx mocha --no-package --ui tdd --timeout 300000 test/notebook/versions.check.js
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { packed } from "../../dist/charts/spec/spec.js";
import { near } from "../support/checks.js";
import { folder } from "../support/files.js";
import { marksIn, viewOf } from "../support/picture.js";
import { gallery, specOf } from "./gallery.js";

suite("charts in Vega-Lite 5.6 and 6", () => {
  let older, schemas;

  suiteSetup(() => {
    writeFileSync(join(folder, "package.json"), "{}");
    execSync("npm install --no-audit --no-fund --ignore-scripts vega-lite@5.6.1 vega@5.33 ajv@8", { cwd: folder });
    const require = createRequire(join(folder, "package.json"));
    older = { ...require("vega"), compile: require("vega-lite").compile };
    const Ajv = require("ajv");
    schemas = [folder, "."].map((root) => {
      const schema = readFileSync(join(root, "node_modules/vega-lite/build/vega-lite-schema.json"), "utf8");
      return new Ajv({ strict: false, validateFormats: false, code: { optimize: false } }).compile(JSON.parse(schema));
    });
  });

  for (const name of Object.keys(gallery))
    test(`${name} fits both schemas, and both draw the same`, async () => {
      const spec = await specOf(name);
      for (const fits of schemas)
        for (const form of [spec, packed(spec)]) {
          const deepest = () => fits.errors.sort((a, b) => b.instancePath.length - a.instancePath.length).slice(0, 3);
          if (!fits(form)) assert.fail(JSON.stringify(deepest()));
        }
      const tick = spec.params?.some(({ name }) => name === "tick") ? 1 : undefined;
      const views = [await viewOf(packed(spec), tick, older), await viewOf(spec, tick)];
      for (const type of ["symbol", "shape", "image", "rect", "line", "area", "rule", "text"]) {
        const [old, own] = views.map((view) => marksIn(view, type).filter(({ mark }) => !mark.role.startsWith("axis")));
        const looks = ({ fill, shape, angle, text, url, tooltip }) => ({
          fill,
          shape: typeof shape === "string" && shape,
          angle,
          text,
          url,
          tooltip,
        });
        assert.deepEqual(...[old, own].map((items) => JSON.parse(JSON.stringify(items.map(looks)))));
        const places = (items) =>
          items.filter(({ mark }) => mark.role === "mark").map(({ x, y, size }) => [x || 0, y || 0, size || 0]);
        near(places(old), places(own), 0.51);
      }
    });
});
