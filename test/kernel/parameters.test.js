import assert from "node:assert/strict";
import { runInNewContext } from "node:vm";
import ts from "../../dist/cells/typescript.cjs";
import { withDefaults } from "../../dist/runner/ipynb.js";
import { withParameters } from "../../dist/runner/parameters.js";

const code = (source) => ({ cell_type: "code", source, execution_count: 1, outputs: [] });

suite("parameters", () => {
  const tagged = (source, tag) => ({ cell_type: "code", source, metadata: { tags: [tag] } });
  const defaults = tagged(
    `const zip = "37766", rate = -0.5, wrap = false, seeds = [1];
    let mode: "a" | "b" = "a", steps = 10;
    const twice = 2 * rate, { n } = { n: twice }, other = 3;`,
    "parameters",
  );

  const valueAfter = (cells, expression) =>
    runInNewContext(ts.transpile(`${cells[0].source}\n;${expression}`, { target: "es2022" }));

  test("a value is read as its default is written, and takes its place", () => {
    const given = ["zip=01234", " rate = 1_000", "wrap=True", "seeds=[2,3]", 'mode=b";`${x}=', "steps=1e3"];
    const cells = withParameters([defaults, tagged("stale", "injected-parameters"), code("last")], given);
    assert.deepEqual([cells.length, cells[0].metadata.tags], [2, ["parameters", "injected-parameters"]]);
    assert.equal(
      valueAfter(cells, "JSON.stringify([zip, rate, wrap, seeds, mode, steps, n, other])"),
      JSON.stringify(["01234", 1000, true, [2, 3], 'b";`${x}=', 1000, 2000, 3]),
    );
    assert.deepEqual(withDefaults(cells), [defaults, code("last")]);
    assert.equal(valueAfter(withParameters(cells, ["steps=2"]), "`${steps} ${rate}`"), "2 -0.5");
  });

  test("whatever the cell derives follows, and nothing in it runs with the default", () => {
    for (const [rest, expected] of [
      ["function twice() { return 2 * steps } const it = twice()", 200],
      ["const settings = { steps: 0 }; settings.steps = steps; const it = settings.steps", 100],
      ['let it = "short"; if (steps > 50) it = "long"', "long"],
      ["let it = 0; for (let i = 0; i < steps; i++) it++", 100],
      ["class Plan { static days = steps } const it = Plan.days", 100],
      ['if (steps === 10) throw new Error("ran with the default"); const it = 1', 1],
      ["if (true) steps = 5; const it = steps", 100],
      ["steps = Math.min(steps, 70); steps += 1; const it = steps", 71],
      ["let it; { let steps; steps = 3; it = steps }", 3],
      ["const reset = () => (steps = 0); reset(); const it = steps", 0],
    ]) {
      const cells = withParameters([tagged(`let steps = 10 // ticks\n${rest}`, "parameters")], ["steps=100"]);
      assert.equal(valueAfter(cells, "it"), expected, rest);
    }
  });

  test("a setting that would do nothing, or the wrong thing, is refused", () => {
    for (const [settings, message] of [
      [["rat=1"], /does not declare "rat". It has "zip", "rate"/],
      [["rate"], /name=value/],
      [["rate=1", "rate=2"], /given twice/],
      [["rate=1,5"], /must be a number/],
      [["rate="], /must be a number/],
      [["wrap=no"], /true or false/],
      [["seeds=1,2"], /a list in JSON/],
    ])
      assert.throws(() => withParameters([defaults], settings), message);
    assert.throws(() => withParameters([code("const a = 1")], ["a=2"]), /no code cells have the tag/);
  });
});
