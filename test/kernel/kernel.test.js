import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { useKernel } from "./support.js";

suite("the kernel", () => {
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

  test("a cell is checked as TypeScript 5.0 sees the package, and can load it and its charts", async () => {
    await shown(`import { grid, model, uniform } from "biotope"; import { chart } from "biotope/notebook";
      const flock = model("Flock <&>").params({ herd: 4 }).space(grid(5, 6, { wrap: true }))
        .raster("grass", (raster) => raster.fill((cell) => cell).tick(() => {}))
        .vector("wells", (vector) => vector.from({ type: "FeatureCollection", features: [
          { type: "Feature", properties: {}, geometry: { type: "Point", coordinates: [1, 2] } }] }))
        .agents("sheep", { wool: 0 }, (breed) => breed.place(uniform(4)))
        .behavior("sheep", function grow(me) { me.wool++ }, { every: 2 })
        .measure({ heads: ({ sheep }) => sheep.size });
      const sim = await flock.start()`);
    assert.match((await failure(`flock.behavior("sheep", (me) => me.wol)`)).evalue, /'wol' does not exist/);
    assert.match((await failure(`sim.world.wells.features[0].geometry.typo`)).evalue, /'typo' does not exist/);
  });

  test("a model shows its parts and its schedule, whatever their kinds", async () => {
    const data = await shown("flock");
    assert.deepEqual(data["text/plain"].replace(/ +/g, " ").split("\n"), [
      "Flock <&>",
      "Params:",
      " herd 4",
      "World:",
      " space grid 5 × 6 cells; wrap",
      " grass raster",
      " wells vector from: FeatureCollection",
      " sheep breed fields: wool; placed: uniform(4)",
      "Each tick, in order:",
      " grass tick of the raster",
      " grow behaviour every: 2; of: sheep",
      " heads measure",
    ]);
    assert.match(data["text/html"], /Flock &lt;&amp;&gt;.*>grow</);
    const novel = `({ behavior() {}, start() {}, plan: { ...(flock as any).plan, members: [
      { kind: "pipes", name: "mains", hooks: [], ends: ["a", "b"] }] } })`;
    assert.match(await text(novel), /mains +pipes +ends: a, b/);
  });

  test("a simulation shows as a map, or says why it cannot", async () => {
    const data = await shown("sim");
    assert.equal(data["text/plain"], "Flock <&>, at tick 0");
    assert.ok("image/png" in data);
    assert.match(await text(`await model("Void").start()`), /^Void, at tick 0\nIt is not drawn.*nothing to draw/);
  });

  test("so does a raster or a vector", async () => {
    const [raster, vector] = [await shown("sim.world.grass"), await shown("sim.world.wells")];
    assert.deepEqual(
      [raster["text/plain"], vector["text/plain"]],
      ["A raster of 5 × 6 cells", "A vector of 1 feature"],
    );
    assert.ok("image/png" in raster && "image/png" in vector);
  });

  test("completion and inspection know earlier cells, doc comments and wide characters", async () => {
    const at = (verb, code) => it.kernel.ask(verb, { code: code.replace("|", ""), cursor_pos: [...code].indexOf("|") });
    const { matches, cursor_start: start, cursor_end: end } = await at("complete", `"🐑🐑"; sim.world.she|.size`);
    assert.deepEqual([matches, start, end], [["sheep"], 16, 19]);
    for (const code of [`"🐑🐑🐑"; sim.s|tep()`, "sim.step(|", "sim.step(String(1), |)"])
      assert.match((await at("inspect", code)).data["text/plain"], /^One tick\.[^]*step\(\): void/);
    assert.equal((await at("inspect", "|")).found, false);
  });

  test("every request is answered, and none is counted or printed unless it asks for that", async () => {
    let late = 0;
    await run("", () => late++);
    assert.deepEqual(await it.kernel.ask("comm_info", {}), { status: "ok", comms: {} });
    assert.equal((await it.kernel.ask("debug", {})).status, "error");
    assert.equal((await it.kernel.ask("execute", { code: "console.log(1)", silent: true })).execution_count, it.count);
    assert.equal(late, 0);
  });

  test("cells that wait behind a failure are turned away, and the next one is not", async () => {
    const [, behind] = await Promise.all([run("throw 1"), it.kernel.ask("execute", { code: "const sneaked = 1" })]);
    assert.equal(behind.status, "aborted");
    assert.match((await failure("sneaked")).evalue, /Cannot find name/);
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

  test("none of 20,000 quick lines is lost", async () => {
    const { outputs } = await run("for (let n = 0; n < 20000; n++) console.log(n)");
    const lines = Array.from({ length: 20000 }, (_, n) => `${n}\n`).join("");
    assert.deepEqual(outputs, [{ output_type: "stream", name: "stdout", text: lines }]);
  });

  test("text arrives while its cell is busy, in order, and whole", async () => {
    const { outputs } = await run(
      `for (let n = 0; n < 500; n++) console.log(n); while (!require("node:fs").existsSync("seen"));
      console.error("🐑".repeat(40000)); for (const byte of Buffer.from("é")) process.stdout.write(Buffer.of(byte));
      await new Promise((written) => process.stdout.write("!", written))`,
      ({ content }) => content.text?.endsWith("499\n") && writeFileSync(join(it.folder, "seen"), ""),
    );
    assert.deepEqual([outputs[1].text, outputs[2].text], [`${"🐑".repeat(40000)}\n`, "é!"]);
  });

  test("an error names the cells and lines that led to it, and nothing of the kernel", async () => {
    await shown(`interface Sheep {\n  energy: number;\n}\n\nconst cost = 1;\nfunction graze(me: Sheep) {
      return Math.max(cost, cost, cost,\n me.energy,\n cost);\n}`);
    const { ename, traceback } = await failure("await null;\n\n[null].map(graze)");
    assert.equal(ename, "TypeError");
    assert.deepEqual(traceback, [
      "TypeError: Cannot read properties of null (reading 'energy')",
      `    at cell ${it.count - 1}, line 8, in graze\n      me.energy,`,
      `    at cell ${it.count}, line 3\n      [null].map(graze)`,
    ]);
  });

  test("a cause, and a thrown value that is no error, are shown", async () => {
    assert.match(
      (await failure(`throw new Error("outer", { cause: new RangeError("inner") })`)).trace,
      /Caused by RangeError: inner/,
    );
    assert.equal((await failure("throw { code: 3 }")).evalue, "{ code: 3 }");
  });

  test("a type error is an error, and the cell does not run", async () => {
    const { ok, outputs } = await run(`console.log("ran");\nconst n: number = "one";`);
    assert.deepEqual([ok, outputs.length, outputs[0].ename], [false, 1, "CompileError"]);
    assert.match(
      outputs[0].evalue,
      new RegExp(`not assignable to type 'number'.\n +at cell ${it.count}, line 2\n +const n`),
    );
    assert.equal((await failure(`/** @module broken */\nexport const n: number = "one";`)).ename, "CompileError");
  });

  test("a type error in an imported file is not blamed on the cell", async () => {
    writeFileSync(join(it.folder, "wrong.ts"), `const text = { n: "one" };\nexport const count: { n: number } = text;`);
    assert.match((await failure(`import "./wrong";\n1`)).evalue, /at line 2 of an imported file$/);
  });

  test("an error that nothing awaits fails the running cell", async () => {
    assert.equal((await failure(`void Promise.reject(new Error("lost"))`)).evalue, "lost");
    assert.equal(
      (await failure(`await new Promise(() => setTimeout(() => { throw new Error("late") }))`)).evalue,
      "late",
    );
  });

  test("a value can display itself", async () => {
    const displays = (result) => `({ [Symbol.for("Jupyter.display")]: ${result} })`;
    const bundle = { "application/vnd.vegalite.v5+json": { mark: "point" }, "text/plain": "dots" };
    assert.deepEqual(await shown(displays(`() => (${JSON.stringify(bundle)})`)), bundle);
    assert.deepEqual(await shown(displays(`async () => (${JSON.stringify(bundle)})`)), bundle);
    assert.equal((await failure(displays(`async () => { throw new Error("no ink") }`))).evalue, "no ink");
    assert.match((await failure(displays(`() => "dots"`))).evalue, /must be text by MIME type/);
  });

  test("a missing name is told once, with where to find it", async () => {
    await failure(`const { length: herd } = "deer", wrong: number = "one"; const local = () => { const kid = 1 }`);
    const failed = it.count;
    const { evalue } = await failure(`[herd, { herd }, herd.size, census, kid];\nconst n: number = "one"`);
    const mend = `Cannot find name 'herd'. Cell ${failed} has it, but did not compile. Mend that cell, and run it again.`;
    assert.deepEqual(evalue.match(/^\S.*/gm), [
      mend,
      `Cannot find name 'census'. Add: import { census } from "biotope";`,
      "Cannot find name 'kid'.",
    ]);
    assert.match((await failure(`import { plot } from "@nowhere/plot"; plot()`)).evalue, /install it in the project/);
  });

  test("a mistyped name in a pattern or an import is blamed where it stands", async () => {
    const pattern = await failure(`const graze = ({ gras }: { grass: number }) =>\n  grass + 1;`);
    assert.match(pattern.evalue, /^Property 'gras' does not exist.*\n.*line 1\n.*$/);
    assert.match((await failure(`import { hexGird } from "biotope";\nhexGrid(2, 2)`)).evalue, /member.* 'hexGird'/);
  });

  test("import() works within an expression, and later cells know the types that it gives", async () => {
    await shown(`const fetched = await (await import("biotope")).model("m").start({ seed: 4 })`);
    assert.equal(await text("fetched.seed"), "4");
    assert.match((await failure("fetched.sed")).evalue, /'sed' does not exist/);
    assert.equal(await text(`const [{ sep }] = await (Promise.all([import("node:path")])); sep.length`), "1");
  });

  test("no message holds half a surrogate pair, which Python cannot save", async () => {
    const messages = [];
    const { outputs } = await run(
      `const [high, low] = "🦌".split("");
      process.stdout.write(high);
      await new Promise((resolve) => setTimeout(resolve, 60));
      process.stdout.write(low + low + "\\\\ud83e" + high);
      require("tslab").display.html(high);
      ({ [Symbol.for("Jupyter.display")]: () => ({ "application/json": { [low]: [high] } }) })`,
      (message) => messages.push(message),
    );
    await failure(`throw Object.assign(new Error(high), { name: low })`, (message) => messages.push(message));
    assert.equal(outputs.map(({ text }) => text ?? "").join(""), "🦌\ufffd\\ud83e\ufffd");
    assert.deepEqual(outputs.at(-1).data, { "application/json": { "\ufffd": ["\ufffd"] } });
    JSON.stringify(messages, (key, value) => {
      assert.ok(`${key} ${typeof value === "string" && value}`.isWellFormed());
      return value;
    });
  });

  test("a top-level name in an Arquero expression gets a remedy that works, and no list of Arquero's calls", async () => {
    await shown(`import * as aq from "arquero"; const limit = 2, heights = aq.table({ height: [1, 2, 3] })`);
    const { evalue, traceback } = await failure(`heights.filter((d) => d.height < limit)`);
    assert.equal(traceback.length, 3);
    assert.equal(await text(`heights${/table(\.params.*\)), or/.exec(evalue)[1]}.numRows()`), "1");
  });

  test("agents, links and the result of a run show as tables, and a world as text", async () => {
    await shown(`import * as biotope from "biotope";
      const pair = biotope.model("Pair").params({ size: 2 })
        .agents("ants", { age: 7 }, (breed) => breed.place(biotope.uniform(2)))
        .links("ties", "ants", (links) => links.from(biotope.network.fromEdges(2, [[0, 1]])))
        .measure({ ants: ({ ants }) => ants.size });
      const { world: nest } = await pair.start()`);
    for (const group of ["nest.ants", "nest.ants.where(() => true)"])
      assert.match(await text(group), /age\n.*7\n.*7\n2 rows/);
    assert.match(await text("nest.ties"), /weight\n.*\n1 row/);
    assert.match(
      await text("pair.run({ steps: 1 })"),
      /^tick +ants\n +0 +2\n +1 +2\n2 rows; seed: 1; digest: \w{12}…$/,
    );
    assert.match(await text("nest"), /ants: "ants" \(2 agents\)/);
    assert.match(await text("nest.params"), /size: 2/);
  });

  test("an Arquero table shows its first rows, with its text as text", async () => {
    const data = await shown(
      `import { op, table } from "arquero"`,
      `table({ "<b>": Array(30).fill("<i>&"), n: [...Array(30).keys()] }).derive({ n: (d: any) => op.abs(d.n) / 3 })`,
    );
    assert.match(data["text/html"], />&lt;b&gt;<\/th>.*>&lt;i&gt;&amp;<\/td>/);
    assert.equal(data["text/html"].match(/<tr>/g).length, 21);
    const lines = data["text/plain"].split("\n");
    assert.deepEqual([lines[2], lines.at(-1)], ["<i>&  0.333333", "First 20 of 30 rows"]);
  });
});
