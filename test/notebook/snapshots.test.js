// After a change that is meant, run with SNAPSHOTS=update and look at the files that differ.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { viewOf } from "../support/picture.js";
import { gallery, specOf } from "./gallery.js";

const NUMBER = /-?\d+(?:\.\d+)?(?:e-?\d+)?/g;

/** With an element a line, no marks that are only for tooltips, and the hash of each large picture in its place. */
function tidied(svg) {
  const hash = (text) =>
    createHash("sha256")
      .update(text)
      .digest("hex")
      .slice(0, 16)
      .replace(/\d/g, (digit) => "ghijklmnop"[digit]);
  return svg
    .replace(/(?<=href=")data:[^"]{6000,}/g, hash)
    .replace(/ (class|role|aria-[a-z]+|pointer-events)="[^"]*"|<path[^>]*display="none"[^>]*\/>/g, "")
    .replace(
      /(?<="|#)(clip|gradient_)\d+/g,
      (id, kind) => kind + [...new Set(svg.match(/(clip|gradient_)\d+/g))].indexOf(id),
    )
    .replace(/-?\d+\.\d{3,}(?![^<]*<\/text>)(e-\d+)?/g, (number) => +Number(number).toFixed(2))
    .replace(/<(path|line)(?![^>]* (fill|stroke)=)[^>]*\/>(?!<\/clipPath>)/g, "")
    .replace(/></g, ">\n<");
}

suite("chart snapshots", () => {
  test("each is of a chart in the gallery", () => {
    const names = Object.keys(gallery).map((name) => `${name}.svg`);
    assert.deepEqual(
      readdirSync("test/notebook/snapshots").filter((file) => !names.includes(file)),
      [],
    );
  });

  for (const name of Object.keys(gallery))
    test(name, async () => {
      const path = `test/notebook/snapshots/${name}.svg`;
      const svg = tidied(await (await viewOf(await specOf(name))).toSVG());
      if (process.env.SNAPSHOTS === "update") writeFileSync(path, svg);
      const stored = readFileSync(path, "utf8");
      assert.equal(svg.replace(NUMBER, "#"), stored.replace(NUMBER, "#"));
      // Processors differ in their last digits, which can tip a rounding.
      const numbers = stored.match(NUMBER);
      assert.deepEqual(
        svg.match(NUMBER).filter((number, i) => number !== numbers[i] && !(Math.abs(number - numbers[i]) < 0.11)),
        [],
      );
    });
});
