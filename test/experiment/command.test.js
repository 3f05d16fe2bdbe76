import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readTable } from "biotope";
import { folder, writeFile } from "../support/files.js";

test("biotope sweep joins a plan and flags, keeps its runs, and refuses an unknown param", async () => {
  const model = writeFile(
    ".mjs",
    `import { model } from "biotope";
    export default model("sum").params({ a: 0, b: 0 }).measure({ sum: ({ params }) => params.a + params.b });`,
  );
  const plan = writeFile(".json", JSON.stringify({ vary: { a: [1, 2] }, steps: 1, replicates: 9 }));
  const out = join(folder, "swept.parquet");
  const args = ["dist/cli/biotope.js", "sweep", model, "--plan", plan, "--replicates", "1", "--out", out];
  const said = (...more) => String(spawnSync(process.execPath, [...args, ...more]).stderr);
  assert.equal(said("--vary", "b=10, 20"), "");
  assert.deepEqual([...(await readTable(out)).array("sum")], [11, 21, 12, 22]);
  assert.equal(readdirSync(`${out}.runs`).length, 1);
  assert.match(said("--vary", "c=1"), /no param named "c"/);
});
