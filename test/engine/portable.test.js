import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { model, recordOf, uniform } from "biotope";
import { withoutPowerOperator } from "../../dist/cells/powers.js";
import { assertEven, times } from "../support/checks.js";
import { writeFile } from "../support/files.js";
import { useKernel } from "../kernel/support.js";

const BUILT_IN = { Math, Date, getHours: Date.prototype.getHours };
const LIBRARY = JSON.stringify(import.meta.resolve("biotope"));

/** What a function gives as the code of a model. */
async function inModel(work, base = model("m")) {
  const results = [];
  await base.event((world) => void results.push(work(world))).run({ steps: 1 });
  return results[0];
}

suite("a model's Math", () => {
  test("agrees with the built-in one to the last digits, and exactly where the language fixes the result", async () => {
    const portable = await inModel(() => Math);
    assert.notEqual(portable.sin, Math.sin);
    const values = [
      0,
      -0,
      1,
      -1,
      2,
      -3,
      0.5,
      -0.3,
      1e-300,
      1e300,
      77.7,
      NaN,
      Infinity,
      -Infinity,
      "2",
      null,
      undefined,
    ];
    for (const name of Object.getOwnPropertyNames(Math).filter((it) => it !== "random"))
      for (const [a, b] of values.flatMap((a) => values.map((b) => [a, b]))) {
        const [got, expected] = [portable, Math].map((it) =>
          typeof it[name] === "function" && name !== "sumPrecise" ? it[name](a, b) : it[name],
        );
        assert.ok(
          Object.is(got, expected) || Math.abs(got / expected - 1) < 1e-15,
          `${name}(${a}, ${b}) is ${got}, not ${expected}`,
        );
      }
    assert.deepEqual([portable.hypot(), portable.hypot(2, 3, 6), [1, 4].map(portable.log2)], [0, 7, [0, 2]]);
  });

  test("draws from the stream of its callback, and is gone afterwards, also after an error", async () => {
    const draws = (draw, seed) =>
      model("m")
        .agents("p", { v: 0 }, (breed) => breed.place(uniform(3000)).init((me, world) => (me.v = draw(world))))
        .start({ seed });
    const [own, streamed, other] = await Promise.all([
      draws(() => Math.random(), 1),
      draws(({ random }) => random.float(), 1),
      draws(() => Math.random(), 2),
    ]);
    assert.ok(own.digest() === streamed.digest() && own.digest() !== other.digest());
    assertEven(
      [...own.world.p].map((me) => Math.floor(me.v * 10)),
      10,
    );
    await assert.rejects(
      inModel(() => assert.fail("oops")),
      /oops/,
    );
    assert.deepEqual({ Math, Date, getHours: Date.prototype.getHours }, BUILT_IN);
    assert.ok(Math === BUILT_IN.Math);
  });

  test("** is rewritten without changing what a program does, or its lines", () => {
    for (const program of [
      "return 2 ** 3 ** 2 + (-2) ** 2 * 3 ** -1",
      "return(1 + 2)**(1, 2)**2",
      "let a = 3\n a **= 2\n ;(a) **= a **= 1\n return a /* ** */ + `${a ** /* two\n */ 0}**`",
      "let i = 0, a = [[2, 3]]\n a[i++][i++, 1] **= 2 ** i\n return [a, i]",
      "let n = 0, o = { x: 3 }, f = () => (n++, o)\n f().x **= 2; (f()).x **= 2; f().x ** 2; return [o, n]",
      "return new (class { #x = 3; y = this.#x **= 2; z = [2].map((v) => v ** this.#x) })()",
    ]) {
      const rewritten = withoutPowerOperator(program);
      assert.equal(JSON.stringify(new Function(rewritten)()), JSON.stringify(new Function(program)()), rewritten);
      assert.doesNotMatch(rewritten, /[^`]\*\*(?!`| \*\/)/);
      assert.equal(rewritten.split("\n").length, program.split("\n").length);
    }
  });

  test("a plain script's record names what is not covered, and nothing else", async () => {
    const impuritiesOf = async (source) => {
      const script = writeFile(
        ".mjs",
        `import { model } from ${LIBRARY};\n${source}\nexport const other = () => Math.cos(1);`,
      );
      return (await recordOf(await (await import(pathToFileURL(script))).default.start())).impurities.join("\n");
    };
    const using = (measure) => `export default model("m").measure({ a: ${measure} });`;
    assert.equal(
      await impuritiesOf(`const wave = (x) => Math.sin(x), big = 2 ** 10; ${using("() => wave(big) + Math.random()")}`),
      "",
    );
    assert.match(await impuritiesOf(using("({ clock }) => clock.tick ** 0.3")), /"a" uses \*\*/);
    assert.match(
      await impuritiesOf(`const half = Math.log(2);\nconst rate = half / 3; ${using("() => rate")}`),
      /Math\.log outside.*line 2/,
    );
    assert.match(
      await impuritiesOf(`function f(x) { return Math.exp(x); }\nconst e = f(1); ${using("() => f(e)")}`),
      /Math\.exp outside/,
    );
    assert.match(
      await impuritiesOf(`const { random } = Math; ${using("() => random()")}`),
      /built-in Math\.random, which is not seeded/,
    );
  });
});

suite("a model's dates", () => {
  const READ = `(date) => [date.getFullYear(), date.getMonth(), date.getDate(), date.getDay(), date.getHours(), date.getMinutes(),
    date.getTimezoneOffset(), String(date).slice(0, 33), date.toDateString(), date.toLocaleString("en-GB"), +new Date(date).setHours(30)]`;
  const MADE = `[new Date(2024, 11, 31, 23), new Date("2024-03-01"), new Date("2024-03-01T06:00"), new Date("March 1, 2024"),
    new Date("2024-03-01T06:00Z"), new Date("2024-03-01 06:00 +03:00"), new Date(Date.parse("2024/03/01 23:30")), new Date(0)]`;
  const printed = (TZ, source) =>
    String(execFileSync(process.execPath, ["--input-type=module", "-e", source], { env: { ...process.env, TZ } }));

  test("read in the clock's zone on any machine, as Node reads them on a machine in that zone", () => {
    const start = "2024-03-31T23:30-05:00";
    const expected = printed(
      "Etc/GMT+5",
      `console.log(JSON.stringify([...${MADE}, new Date("${start}"), new Date("${start}")].map(${READ})))`,
    );
    const source = `import { model } from "biotope";
      const read = ${READ}, got = [];
      const { world } = await model("m").clock({ start: "${start}", step: 1, unit: "hours" })
        .layer("it", {}, (it) => it.init((_, { clock }) => got.push(...[...${MADE}, clock.time].map(read)))).start();
      console.log(JSON.stringify([...got, read(world.clock.time).with(-1, got.at(-1).at(-1))]));`;
    for (const zone of ["Asia/Kathmandu", "America/Los_Angeles"]) assert.equal(printed(zone, source), expected);
  });

  test("are of the class Date there", async () => {
    const outer = new Date(0);
    const areDates = ({ clock }) =>
      [outer, new Date(0), clock.time].every((it) => it.constructor === Date && it instanceof Date);
    assert.ok(await inModel(areDates));
    assert.ok(outer.constructor === Date);
  });

  test("months are the zone's, and a stored time keeps its zone", async () => {
    const simulation = await model("m")
      .clock({ start: "2024-03-01T00:00+01:00", step: 1, unit: "months" })
      .layer("diary", { times: [] })
      .event(({ diary, clock }) => diary.times.push(clock.time))
      .start();
    await simulation.run(3);
    const { times: kept } = (await simulation.branch()).world.diary;
    assert.deepEqual(
      kept.map((time) => [time.getMonth(), time.getDate(), time.getHours()]),
      times(3, (i) => [3 + i, 1, 0]),
    );
  });
});

suite("a notebook's arithmetic", () => {
  const kernel = useKernel();

  test("is the model's at the top level and in **, on workers too", async () => {
    const expected = await inModel(() => times(200, (i) => Math.sin(i) + Math.pow(i, 0.3)).join());
    const shown = await kernel.text(
      `import { model, recordOf, sweep } from "biotope"; const { sin, random } = Math;
      const all = () => Array.from({ length: 200 }, (_, i) => sin(i) + i ** 0.3).join(), atTop = all();
      const it = model("m").measure({ all, luck: () => random() });
      const [one, two] = [await sweep(it).run({ steps: 0, workers: 1 }), await sweep(it).run({ steps: 0, workers: 2 })];`,
      `[atTop === "${expected}", two.get("all", 0) === atTop, one.get("luck", 0) === two.get("luck", 0), (await recordOf(two)).impurities.length, 2n ** 70n].join()`,
    );
    assert.match(shown, /true,true,true,0,1180591620717411303424/);
  });

  test("a model that holds the constants of a cell which has run again is refused", async () => {
    const constants = `const { log } = Math; const STATES = { well: Object.freeze({ name: "well" }) };`;
    const make = `const town = model("m").params({ first: STATES.well }).measure({ well: ({ params }) => log(+(params.first === STATES.well)) });`;
    await kernel.shown(
      `import { model } from "biotope";`,
      constants,
      make,
      `await (await town.start()).branch()`,
      constants,
    );
    assert.match((await kernel.failure("await town.start()")).trace, /earlier "STATES"/);
    await kernel.shown(make, "await town.start()");
  });

  test("a cell's constants keep their identity in a checkpoint, and an assignment to one is an error", async () => {
    const shown = await kernel.text(
      `import { model, uniform } from "biotope"; const ILL = { name: "ill" }; class Body { mass = 1; }`,
      `const flu = model("m").agents("p", { state: null as object | null, body: null as Body | null }, (breed) => breed.place(uniform(2)))
        .behavior("p", (me) => { me.state = ILL; me.body = new Body(); });
      const first = await flu.start(); first.step(); await first.save("flu.biotope");`,
      `(await flu.load("flu.biotope")).world.p.count((me) => me.state === ILL && me.body instanceof Body)`,
    );
    assert.match(shown, /2/);
    assert.match((await kernel.failure(`const FIXED: any = Object.freeze({ n: 1 }); FIXED.n = 2;`)).trace, /read only/);
  });
});

suite("what a callback returns", () => {
  test("a promise is refused from any of them", async () => {
    const later = () => Promise.reject(new Error("late"));
    const base = model("m").agents("p", {}, (breed) => breed.place(uniform(1)));
    for (const it of [
      base.behavior("p", () => later()),
      base.behavior("p", () => later(), { order: "simultaneous" }),
      base.event(() => later()),
      base.stopWhen(() => later()),
      base.extend("p", (breed) => breed.init(() => later())),
      base.extend("p", (breed) => breed.initSample(1, () => later())),
      base.layer("it", {}, (layer) => layer.tick(() => later())),
    ])
      await assert.rejects(it.run({ steps: 1 }), /returned a promise/);
  });

  test("stopWhen refuses what is true even when it is empty", async () => {
    const base = model("m")
      .total("sum")
      .agents("p", { energy: 1 }, (breed) => breed.place(uniform(1)));
    for (const test of [
      ({ p }) => p.where((me) => me.energy < 0),
      ({ p }) => [...p].slice(1),
      ({ sum }) => sum,
      () => () => false,
    ])
      await assert.rejects(base.stopWhen(test).start(), /stopWhen.*always counts as true/);
    assert.equal((await base.stopWhen(({ p }) => [...p].find((me) => me.energy > 0)).start()).stopped, true);
  });
});

suite("a package that loads during a run", () => {
  test("takes nothing from the stream, so that a process's first run is like its second", () => {
    const source = `import { inside, model, plane } from "biotope";
      const corner = { type: "Polygon", coordinates: [[[0, 0], [9, 0], [9, 1], [1, 1], [1, 9], [0, 9], [0, 0]]] };
      const placed = model("m").space(plane(10, 10)).agents("ants", {}, (breed) => breed.place(inside(9, corner)));
      console.log((await placed.start()).digest() === (await placed.start()).digest());`;
    assert.equal(String(execFileSync(process.execPath, ["--input-type=module", "-e", source])), "true\n");
  });
});
