import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { useKernel } from "./support.js";

suite("what cells declare, import and await", () => {
  const it = useKernel();
  const { run, shown, text, failure } = it;

  test("the last expression is a result, unless it is undefined", async () => {
    const { outputs } = await run("1 + 1;;  // two");
    const data = { "text/plain": "2" };
    assert.deepEqual(outputs, [{ output_type: "execute_result", execution_count: it.count, data, metadata: {} }]);
    assert.equal(await text("null"), "null");
    assert.equal(await text("Promise.resolve(1)"), "1");
    assert.equal(await text("const never = new Promise(() => {}); never"), "Promise { <pending> }");
    for (const code of ["undefined", "1; const quiet = 2", "// nothing", "type Id = number"]) {
      assert.deepEqual(await run(code), { ok: true, outputs: [] });
    }
  });

  test("imports reach later cells, and can be redefined there", async () => {
    const imports = `import path, { basename as base, type ParsedPath } from "node:path"
      import * as os from "node:os"; import { ColumnTable } from "biotope"`;
    const use = `const none: ColumnTable = null; [base("a/b"), path.extname("c.d"), typeof os.EOL]`;
    assert.equal(await text(imports, use), "[ 'b', '.d', 'string' ]");
    assert.equal(await text("const base = 3", "base"), "3");
    assert.equal(await text(`import { dirname as base } from "node:path"`, `base("a/b")`), "a");
  });

  test("a shorthand property finds an earlier name, even one that hides a global", async () => {
    assert.equal(
      await text("const seed = 7, performance = 1", "({ seed, performance })"),
      "{ seed: 7, performance: 1 }",
    );
    assert.equal(await text("[((seed) => ({ seed }))(1), { seed: 2 }.seed]"), "[ { seed: 1 }, 2 ]");
  });

  test("destructuring works on earlier names and types", async () => {
    const uses = `const { a: b, a: c = b, ...rest } = point; const next = ({ a: x }: typeof point) => x + point.z;
      const { none: first = 5, second = first } = {} as any`;
    assert.equal(
      await text("const point = { a: 1, z: 2 }", uses, "[b, rest, next(point), second]"),
      "[ 1, { z: 2 }, 3, 5 ]",
    );
    assert.equal(
      await text("let p = 0, q = 0; [p, q] = new Set([1, 2])", "({ p, q = p } = { p: 3 } as any); [p, q]"),
      "[ 3, 3 ]",
    );
    assert.equal(await text("let r = 0, s = 0; [r, s] = new Set([1, 2]); [r, s]"), "[ 1, 2 ]");
  });

  test("every form of top-level await is awaited", async () => {
    assert.equal(await text("await (Promise.resolve(4))"), "4");
    assert.equal(await text("let sum = 0; for await (const n of [Promise.resolve(2), 3]) sum += n; sum"), "5");
  });

  test("all cells share one variable for a name", async () => {
    const declare = `let rate = 1, calls = 0; const size = 1
      function early() { calls++; return [rate, size] }
      const arrow = () => [rate, size]`;
    await shown(declare, "const late = () => [rate, size]", "rate = 2; const size = 3");
    assert.equal(await text("[early(), arrow(), late(), calls].join(' ')"), "2,3 2,3 2,3 1");
  });

  test("every kind of declaration reaches later cells", async () => {
    const declare = `const twice = double(2), more = twice + 1
      function double(n: number) { return 2 * n }
      for (var i = 0; i < 3; i++) { var last = i }
      for (var key in { k: 1 }) key.length
      for (let i = 9; i < 10; i++) {}
      const loops = [i, last, key]
      var kept = 1; kept = 5; var kept: number
      class Herd { static one = new Herd(); constructor(public n = twice) {} }
      enum Mood { Calm, Wary = Calm + 4 }
      namespace Units { export const km = 1000 }`;
    const use = "[more, loops, kept, Herd.one.n, Mood.Wary, Units.km, double.name].join()";
    assert.equal(await text(declare, use), "5,3,2,k,5,4,4,1000,double");
  });

  test("code from a module can keep its exports", async () => {
    const pasted = `export const size = 2; export type Unit = "m"
      export async function area(unit: Unit) { return size * size + unit + " export const" }`;
    assert.equal(await text(pasted, `await area("m")`), "4m export const");
  });

  test("a function that runs before its constant has a value is an error", async () => {
    const { evalue } = await failure("const got = get(); const limit = 2; function get() { return limit + 1 }");
    assert.equal(evalue, "Cannot access 'limit' before initialization");
  });

  test("a failed cell leaves the names that it did not reach", async () => {
    await shown("const saved = 1");
    await failure("JSON.parse('{'); const saved = 2");
    assert.equal(await text("saved"), "1");
  });

  test("a failed cell keeps the names that it reached, and its others do not pass for undefined", async () => {
    await failure("const reached = 1; let empty; JSON.parse('{'); let beyond = 2");
    assert.equal(await text("[reached, empty]"), "[ 1, undefined ]");
    assert.match((await failure("beyond + 1")).evalue, /^beyond has no value, since cell \d+ stopped before it/);
    assert.equal(await text("beyond = 3", "beyond"), "3");
  });

  test("an imported name is one variable too, and follows its file", async () => {
    writeFileSync(join(it.folder, "tally.ts"), "export let tally = 0; export default () => ++tally;");
    await shown(`import bump, { tally, tally as same } from "./tally"; const read = () => ({ tally, same })`);
    assert.equal(await text("bump(); [tally, read()]"), "[ 1, { tally: 1, same: 1 } ]");
    assert.equal(await text("const tally = 9; read()"), "{ tally: 9, same: 1 }");
  });

  test("an async function's source runs elsewhere", async () => {
    const copy = "require('node:vm').runInNewContext(`(${async (n: number) => 1 + (await n)})(2)`)";
    assert.equal(await text(`await ${copy}`), "3");
  });

  test("a cell reaches names through a plain object with fixed offsets, which later cells do not change", async () => {
    const names = Array.from({ length: 300 }, (_, n) => `const name${n} = ${n};`).join("\n");
    const check = `require("node:v8").setFlagsFromString("--allow-natives-syntax");
      [require("node:util").types.isProxy(exports), new Function("o", "return %HasFastProperties(o)")(exports)]`;
    assert.equal(await text(names + check), "[ false, true ]");
    const keys = await text("const keysOf = () => Object.keys(exports).join(); keysOf()");
    assert.equal(await text("const added = 1; keysOf()"), keys);
  });

  test("writing beside an imported file does no harm, and edits to one are picked up", async () => {
    writeFileSync(join(it.folder, "lib.js"), "export const one = 1;");
    writeFileSync(join(it.folder, "typed.ts"), "export const version: number = 1;");
    await shown(`import { one } from "./lib"; import { version } from "./typed"`);
    await shown(
      `require("node:fs").writeFileSync("result.json", "{}"); await new Promise((go) => setTimeout(go, 300))`,
    );
    assert.equal(await text("one + version"), "2");
    writeFileSync(join(it.folder, "typed.ts"), "export const version: number = 2;");
    while ((await text(`import { version } from "./typed"; version`)) !== "2") await setTimeout(100);
  });

  test("an edit reaches the files that import the edited one, also past a cell that is refused", async () => {
    const write = (name, text) => writeFileSync(join(it.folder, name), text);
    write("inner.ts", "export const rate: number = 1;");
    write("middle.ts", 'export { rate } from "./inner.js";');
    write("outer.ts", 'import { rate } from "./middle"; export const tenfold = 10 * rate;');
    const importing = `import { tenfold } from "./outer";`;
    assert.equal(await text(`${importing} tenfold`), "10");
    write("inner.ts", "export const rate: number = 2;");
    await setTimeout(1000);
    assert.equal((await failure(`${importing} tenfold ^ 2`)).ename, "CompileError");
    while ((await text(`${importing} tenfold`)) !== "20") await setTimeout(100);
  });

  test("installing a package meanwhile does no harm", async () => {
    writeFileSync(join(it.folder, "package.json"), "{}");
    mkdirSync(join(it.folder, "node_modules/late"));
    writeFileSync(join(it.folder, "node_modules/late/package.json"), "{}");
    writeFileSync(join(it.folder, "node_modules/late/index.js"), "exports.two = 2;");
    await shown(`import { two } from "late"`);
    for (const manifest of ["package.json", "node_modules/late/package.json"])
      writeFileSync(join(it.folder, manifest), `{ "version": "2.0.0" }`);
    await setTimeout(600);
    assert.equal(await text("two"), "2");
  });

  test("import() works within an expression, and later cells know the types that it gives", async () => {
    await shown(`const fetched = await (await import("biotope")).model("m").start({ seed: 4 })`);
    assert.equal(await text("fetched.seed"), "4");
    assert.match((await failure("fetched.sed")).evalue, /'sed' does not exist/);
    assert.equal(await text(`const [{ sep }] = await (Promise.all([import("node:path")])); sep.length`), "1");
  });
});
