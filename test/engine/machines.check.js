// The same digests on the newest Node and on the other kind of processor. .ci/run sets the two commands.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFile } from "../support/files.js";

function printed(node, TZ, ...words) {
  assert.ok(node, "Set NEWEST_NODE and EMULATED_NODE, as .ci/run does.");
  const [program, ...first] = node.split(" ");
  return String(
    execFileSync(program, [...first, ...words], { env: { ...process.env, TZ }, stdio: ["ignore", "pipe", "pipe"] }),
  );
}

const here = (...words) => printed(process.execPath, "UTC", ...words);
const newest = (...words) => printed(process.env.NEWEST_NODE, "America/St_Johns", ...words);
const emulated = (...words) => printed(process.env.EMULATED_NODE, "Asia/Tokyo", ...words);

suite("other machines", () => {
  test("the built-in Math does differ on the other processor, so the rest can fail", () => {
    const source = "String(Array.from({ length: 5000 }, (_, i) => [Math.sin(i), Math.exp(i / 99), i ** 0.3]))";
    assert.notEqual(emulated("-p", source), here("-p", source));
  });

  test("the examples, maps, projections and draws give the same digests and tables", () => {
    const expected = here("test/engine/machines.js").split("\n");
    assert.ok(expected.length > 15);
    for (const machine of [newest, emulated])
      assert.deepEqual(machine("test/engine/machines.js").split("\n"), expected);
  });

  test("so does a model file with **, constants, dates and workers", () => {
    const source = `import { grid, model, uniform } from "biotope";
      const { cos } = Math, TABLE = Array.from({ length: 3000 }, (_, i) => Math.sin(i) + i ** 0.3), SPRING = new Date(2024, 2, 20);
      export default model("m").space(grid(70, 70)).clock({ start: "2024-03-01T00:00+01:00", step: 7, unit: "hours" })
        .agents("p", { v: 1, w: 0 }, (breed) => breed.place(uniform(3000)))
        .behavior("p", (me, { clock }) => {
          me.v **= 0.7 + Math.random();
          me.v += 9 + TABLE[me.id % 3000];
          me.w += cos(me.v) + clock.time.getHours() + (+clock.time - +SPRING) / 864e5;
        }).tiled();`;
    for (const ending of [".mjs", ".ts"]) {
      const path = writeFile(ending, source);
      const words = ["dist/cli/biotope.js", "run", path, "--steps", "3", "--out", `${path}.out`];
      assert.equal(emulated(...words, "--workers", "2"), here(...words));
      assert.equal(newest(...words), here(...words));
    }
  });
});
