import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import * as examples from "biotope/examples";
import { COMPARISONS, testComparisons } from "./comparisons.js";

suite("the examples", () => {
  testComparisons({ slow: false });

  test("each has a comparison", () => assert.deepEqual(Object.keys(COMPARISONS).sort(), Object.keys(examples)));

  test("each fits on a screen, and imports only the package", () => {
    const files = readdirSync("src/examples").filter((name) => name !== "index.ts");
    assert.equal(files.length, Object.keys(examples).length);
    for (const name of files) {
      const text = readFileSync(`src/examples/${name}`, "utf8");
      assert.ok(text.split("\n").length <= 60, name);
      assert.deepEqual(text.match(/ from ".*"/g), [' from "biotope"'], name);
    }
  });
});
