import assert from "node:assert/strict";
import { useKernel } from "./support.js";

suite("what the kernel shows of a value", () => {
  const it = useKernel();
  const { shown, text, failure } = it;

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
    await shown(`const hunt = (prey: "rabbits" | "deer") => prey`);
    for (const [code, expected] of [
      [`"🐑"; hunt("rab|`, `"🐑"; hunt("rabbits`],
      [`hunt("rab|")`, `hunt("rabbits")`],
      [`hunt('D|og')`, `hunt('deer')`],
      [`sim.world["shee|"]`, `sim.world["sheep"]`],
    ]) {
      const reply = await at("complete", code);
      const typed = [...code.replace("|", "")];
      const completed = reply.matches.map((it) =>
        typed.toSpliced(reply.cursor_start, reply.cursor_end - reply.cursor_start, it).join(""),
      );
      assert.deepEqual(completed, [expected]);
    }
    for (const code of [`"🐑🐑🐑"; sim.s|tep()`, "sim.step(|", "sim.step(String(1), |)"])
      assert.match((await at("inspect", code)).data["text/plain"], /^One tick\.[^]*step\(\): void/);
    assert.equal((await at("inspect", "|")).found, false);
  });

  test("a value can display itself", async () => {
    const displays = (result) => `({ [Symbol.for("Jupyter.display")]: ${result} })`;
    const bundle = { "application/vnd.vegalite.v5+json": { mark: "point" }, "text/plain": "dots" };
    assert.deepEqual(await shown(displays(`() => (${JSON.stringify(bundle)})`)), bundle);
    assert.deepEqual(await shown(displays(`async () => (${JSON.stringify(bundle)})`)), bundle);
    assert.equal((await failure(displays(`async () => { throw new Error("no ink") }`))).evalue, "no ink");
    assert.match((await failure(displays(`() => "dots"`))).evalue, /must be text by MIME type/);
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
