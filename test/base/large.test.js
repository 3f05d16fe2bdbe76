import assert from "node:assert/strict";
import { join } from "node:path";
import { parquetWriteFile } from "hyparquet-writer";
import { at, grid, model, moore, network, readTable, uniform } from "biotope";
import { largeWeakMap } from "../../dist/core/util/maps.js";
import { assertEven, randomOf, times } from "../support/checks.js";
import { box, collection, feature, folder, writeFile } from "../support/files.js";
import { outcomeOf, REFUSAL } from "../support/large.js";

suite("large input", () => {
  test("what cannot fit in the heap is refused with the memory that it needs", () => {
    assert.match(outcomeOf("agents", 20_000_000, 100), REFUSAL);
    assert.match(outcomeOf("agents with large inits", 300_000, 100), REFUSAL);
  });

  test("only the edges that a network will have count towards the limit", () => {
    network.smallWorld(40_000_000, 4, 0.1);
    network.random(40_000_000, 4);
    assert.throws(() => network.random(40_000_000, 4, { directed: true }), /160000000 edges/);
  });

  test("a long CSV is read whole, wherever its quotes and line ends fall", async () => {
    const random = await randomOf(1);
    const words = ["a", "Łódź", 'say "so"', "two\nlines", "a, b", "x\r\ny"];
    const rows = times(30_000, (i) => ({
      id: i,
      text: i === 7000 ? "long,\n".repeat(40_000) + "." : random.pick(words),
      share: random.chance(0.1) ? null : random.float(),
    }));
    for (const end of ["\n", "\r\n"]) {
      const lines = rows.map(({ id, text, share }) => `${id},"${text.replaceAll('"', '""')}",${share ?? ""}${end}`);
      const text = `id,text,share${end}${lines.join("")}`;
      assert.deepEqual((await readTable(writeFile(".csv", text))).objects(), rows);
      const line = text.split("\n").length;
      await assert.rejects(readTable(writeFile(".csv", `${text}1,2,3,4`)), new RegExp(`Line ${line} has 4 values`));
    }
  });

  test("a Parquet file is read across its row groups", async () => {
    const [a, b] = [times(2500, (i) => (i % 7 ? i / 4 : null)), times(2500, (i) => `row ${i}`)];
    const filename = join(folder, "groups.parquet");
    const columnData = [
      { name: "a", data: a, type: "DOUBLE" },
      { name: "b", data: b },
    ];
    parquetWriteFile({ filename, columnData, rowGroupSize: 1000 });
    const table = await readTable(filename);
    assert.deepEqual([table.array("a"), table.array("b")], [a, b]);
  });

  test("objects keep their tags past a million, frozen or not, and show nothing of them", () => {
    const tags = largeWeakMap();
    const early = Object.freeze({});
    tags.set(early, "early");
    for (let i = 0, one = {}; i < 2 ** 20; i++) tags.set(one, i);
    assert.equal(tags.get(early), "early");
    const keys = [early, {}, Object.freeze({}), []];
    keys.forEach((key, i) => tags.set(key, i));
    assert.deepEqual([...keys, {}, { ...keys[1] }].map(tags.get), [0, 1, 2, 3, undefined, undefined]);
    assert.deepEqual(Reflect.ownKeys(keys[1]), []);
  });

  test("a pick in a crowded cell is even, and follows who comes and goes", async () => {
    const made = model("m")
      .space(grid(2, 1))
      .agents("p", {}, (breed) => breed.place(at(0, 100)).sees(moore(0)));
    const { p } = (await made.start()).world;
    const all = [...p];
    const me = all[40];
    const check = () => {
      const others = [...p].filter((it) => it !== me && it.cell === 0).map(({ id }) => id);
      const picks = times(5000, () => me.pick(p).id);
      assert.deepEqual(new Set(picks), new Set(others));
      assertEven(picks, others.length);
    };
    for (const change of [
      () => {},
      () => all[3].die(),
      () => all[9].moveTo(1),
      () => me.spawn(),
      () => all[9].moveTo(0),
    ]) {
      change();
      check();
    }
  });

  test("steps from a hub go evenly along its open edges", async () => {
    const star = network.fromEdges(
      101,
      times(100, (i) => [0, i + 1]),
    );
    const made = model("m")
      .space(star)
      .agents("p", {}, (breed) => breed.place(uniform(1)).moves(moore(1)));
    const { p, space } = (await made.start()).world;
    const [me] = p;
    const steps = () => times(4000, () => (me.moveTo(0), me.wander(), me.cell));
    assertEven(steps(), 100);
    me.moveTo(0);
    space.edges(7)[0].open = false;
    const later = steps();
    assert.ok(!later.includes(7));
    assertEven(later, 99);
    assert.throws(() => me.moveTo(me.cell === 1 ? 2 : 1), /beyond/);
  });

  test("a point is in each of many polygons that overlap", async () => {
    const boxes = times(200, (i) => [-(i % 13), -(i % 7), i % 11, i % 5]).filter(([w, s, e, n]) => w < e && s < n);
    const features = boxes.map((sides, i) => feature("Polygon", [box(...sides)], { i }));
    const { v } = (
      await model("m")
        .vector("v", (layer) => layer.from(collection(...features)))
        .start()
    ).world;
    for (const [x, y] of [
      [0, 0],
      [3, 1],
      [-4.5, 2.5],
      [10, -6],
    ])
      assert.deepEqual(
        v.containing([x, y]).map(({ properties }) => properties.i),
        [...boxes.keys()].filter((i) => boxes[i][0] <= x && x <= boxes[i][2] && boxes[i][1] <= y && y <= boxes[i][3]),
      );
  });
});
