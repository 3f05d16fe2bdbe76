import assert from "node:assert/strict";
import { parse } from "acorn";
import { analyze } from "eslint-scope";
import { grid, model, uniform } from "biotope";
import { RECORDER, recordedClosure, startRecorder } from "../../dist/cells/closures/recorder.js";
import { compileCell } from "../../dist/cells/compile.js";
import { TopLevelNames } from "../../dist/cells/names.js";
import { host } from "../../dist/node/host.js";

const { toString } = Function.prototype;

/** The body of a function that returns a list of functions. */
const FORMS = {
  "arrows and function expressions": `let rate = 1; const step = 2, unused = 3;
    const arrow = () => rate + step, plain = function () { return { rate } }, named = (function own() { return own });
    const all = [arrow, plain, named, (rate) => rate * step, async () => await rate, function* () { yield step }];
    rate = 5; return all;`,
  "functions that make functions": `const add = (a) => (b) => (c) => a + b + c;
    const loop = []; for (let i = 0; i < 3; i++) loop.push(() => i);
    try { throw 4 } catch (caught) { loop.push(() => caught) }
    return [add, add(1), add(1)(2), add(7)(8), ...loop];`,
  "hoisted declarations": `const early = [twice, half]; var size = 4;
    function twice() { "use strict"; return inner; function inner() { return size } }
    function half() { return twice() / 2 }
    switch (size) { case 1: function inCase() { return size } break; case 4: early.push(inCase) }
    { const size = 9; early.push(inBlock); function inBlock() { return size } }
    return [...early, twice()];`,
  "names that come from a place": `const n = 1; let later, maybe, short; later = () => n; maybe ??= () => n;
    const { a = () => n } = {}, [b = (() => n)] = []; ({ short = () => n } = {});
    const holder = { key: () => n, "two words": () => n, 1e3: () => n, ["com" + "puted"]: () => n };
    holder.member = () => n;
    return [later, maybe, short, a, b, ...Object.values(holder), ((given = () => n) => given)()];`,
  "methods of objects": `const n = 1, m = 2, key = Symbol("key"), make = (n) => ({ hop() { return n } });
    const base = { greet() { return m } };
    const it = { __proto__: base, ...make(7), get size() { return n }, set size(to) { m + to }, *[key]() { yield m },
      greet() { return super.greet() + n } };
    const { get, set } = Object.getOwnPropertyDescriptor(it, "size");
    if (it.greet() !== 3) throw new Error("super is lost");
    return [make, it.hop, make(8).hop, get, set, it[key], it.greet, base.greet];`,
  classes: `const n = 1, m = 2; class Base { size = n; grow() { return m } }
    class Deer extends Base { static one = new Deer(); static async make() { return new Deer() } #age = 0;
      field = () => n; static shared = () => m; #own = () => m; constructor() { super(); this.own = this.#own }
      grow() { return super.grow() + n + this.#age } get [Symbol.toStringTag]() { return String(m) } }
    const Anonymous = class {};
    if (Deer.one.grow() !== 3) throw new Error("super is lost");
    const { get } = Object.getOwnPropertyDescriptor(Deer.prototype, Symbol.toStringTag);
    return [Base, Anonymous, Deer.make, Deer.shared, Deer.one.field, Deer.one.own, Base.prototype.grow, get];`,
  "a name in its dead zone": `const early = () => [late, 2 ** late]; return [early]; const late = 1;`,
  "a function that is called as it is made": `const n = 1;
    return [new function () { this.read = () => n }().read, (function () { return () => arguments[0] + n })(2)];`,
};

function stopRecorder() {
  Function.prototype.toString = toString;
  delete globalThis[RECORDER];
}

/** Runs a cell as a kernel does, and gives its last value. */
function valueOf(source, exports = {}, earlier = new TopLevelNames()) {
  const helpers = { drop: () => (it) => it, use: () => (it) => it };
  const { code } = compileCell(source, earlier, () => true);
  new Function("exports", "__tslab__", code)(exports, helpers);
  return helpers.value;
}

/** By another parser than the compiler's. */
function freeNames(text) {
  const isMethod = !/^(async )?(\(|function|class)/.test(text);
  const source = isMethod ? `({ ${text.replace(/\[key\]/, "key")} })` : `(${text})`;
  const tree = parse(source, { ecmaVersion: 2022, ranges: true });
  const { through } = analyze(tree, { ecmaVersion: 2022 }).globalScope;
  return [...new Set(through.map(({ identifier }) => identifier.name))];
}

const comparable = (value) => (typeof value === "function" ? String(value) : value);

suite("closures, where there is no inspector", () => {
  teardown(stopRecorder);

  for (const [form, body] of Object.entries(FORMS))
    test(`${form}: each has the name, text and variables that Node's inspector finds`, () => {
      const source = `(function () { ${body} })()`;
      const expected = valueOf(source).map((code) => {
        const { scopes } = host.closureOf(code);
        const variables = freeNames(String(code)).flatMap((name) => {
          const scope = scopes.find((it) => name in it);
          return scope ? [[name, comparable(scope[name])]] : [];
        });
        return { name: code.name, text: String(code), variables: Object.fromEntries(variables) };
      });
      startRecorder();
      const recorded = valueOf(source).map((code) => {
        const variables = Object.entries(Object.assign({}, ...recordedClosure(code).scopes)).map(([name, it]) => [
          name,
          comparable(it),
        ]);
        return { name: code.name, text: String(code), variables: Object.fromEntries(variables) };
      });
      assert.deepEqual(recorded, expected);
    });

  test("Node's cells are left as they are", () => {
    assert.doesNotMatch(compileCell("const hop = () => 1", new TopLevelNames(), () => true).code, /closures/);
  });

  test("top-level names are reached through `exports`, and values are read when they are asked for", () => {
    startRecorder();
    const exports = {};
    const count = valueOf("const step = 2; ((calls) => () => (calls += step))(0)", exports);
    count();
    const { scopes } = recordedClosure(count);
    assert.deepEqual(scopes, [{ calls: 2 }, { exports: { step: 2 } }]);
    assert.equal(scopes[1].exports, exports);
  });

  test("a function from elsewhere is not taken for a method", () => {
    startRecorder();
    const { hop, rest } = valueOf("({ hop() {}, rest() {}, ...{ hop: Math.max } })");
    assert.deepEqual(
      [hop, rest].map((code) => recordedClosure(code) !== undefined),
      [false, true],
    );
  });

  test("a closure that a running model makes is not recorded", async () => {
    startRecorder();
    const [made, act] = valueOf("((made) => [made, (me) => void made.push(() => me)])([])");
    const ants = model("ants")
      .space(grid(2, 2))
      .agents("ants", {}, (breed) => breed.place(uniform(1)));
    await ants.behavior("ants", act).run({ steps: 1 });
    act();
    assert.deepEqual(
      made.map((code) => recordedClosure(code) !== undefined),
      [false, true],
    );
  });

  test("an error is traced to its line of the source", () => {
    startRecorder();
    const source = "type Id = number;\n\n[1].map((a) => a, (b) =>\n b,\n missing())";
    const { code, sourceLine } = compileCell(source, new TopLevelNames(), () => true);
    const before = code.slice(0, code.indexOf("missing")).split("\n");
    assert.equal(sourceLine(before.length - 1, before.at(-1).length), 4);
  });
});
