import assert from "node:assert/strict";
import { FORMATS } from "../../dist/formats/registry.js";

suite("the registry of formats", () => {
  for (const { title, reads, endings, writes = {}, isDatabase, load } of FORMATS)
    test(`${title} has the code for what its line claims`, async () => {
      const code = await load();
      const has = (...names) => names.every((name) => typeof code[name] === "function");
      assert.ok(has(reads === "raster" ? "openRaster" : "readRecords"));
      assert.ok(!writes.raster || has("writeRaster"));
      assert.ok(!writes.vector || has("writeVector"));
      assert.ok(!writes.table || isDatabase || has("rowWriter") || has("writeTable", "scanTable"));
      for (const ending of Object.values(writes).flatMap((list) => list.split(" ")))
        assert.ok(endings.split(" ").includes(ending), `${ending} is written but not read`);
    });
});
