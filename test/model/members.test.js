import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { at, grid, here, model, plane, recordOf, sweep, uniform } from "biotope";
import { chart } from "biotope/notebook";
import { collection, feature, folder, newPath, writeFile, asciiText } from "../support/files.js";
import { queues } from "./queues.js";

const TILLS = collection(feature("Point", [1, 1]), feature("Point", [9, 1]));
const people = model("shop")
  .space(plane(10, 4))
  .agents("people", {}, (breed) => breed.place(at([2, 2], 5)).place(at([8, 2], 3)));
const orderly = people.use(queues("shop", TILLS, 1)).behavior("people", (me, { shop }) => shop.join(me), {
  order: "fixed",
  until: 2,
});
const busy = people
  .params({ leaving: 0.1 })
  .use(queues("shop", TILLS, 0.5))
  .event(({ people }) => people.build(uniform(2)))
  .behavior("people", (me, { shop, random, params }) => (random.float() < params.leaving ? me.die() : shop.join(me)))
  .measure({ served: ({ shop }) => shop.served, waiting: ({ shop }) => shop.lines.flat().length });

const idsIn = ({ world }) => world.shop.lines.map((line) => line.map(({ id }) => id));
const stateless = { save: () => null, restore() {} };

async function after(steps, part, options) {
  const simulation = await part.start(options);
  await simulation.run(steps);
  return simulation;
}

suite("members from outside", () => {
  test("their hooks run in the tick, and they hear of deaths", async () => {
    const simulation = await after(1, orderly);
    assert.deepEqual(idsIn(simulation), [
      [2, 3, 4, 5],
      [7, 8],
    ]);
    simulation.world.shop.lines[0][1].die();
    simulation.step();
    assert.deepEqual(idsIn(simulation), [[4, 5], [8]]);
  });

  test("they hear of a death once, in any order and in tiles", async () => {
    const mortal = model("mortal")
      .space(grid(40, 40))
      .agents(["ants", "bees"], {}, (breed) => breed.place(uniform(50)).moves(here))
      .member("log", {
        create: () => ({
          ...stateless,
          ids: [],
          died({ id }) {
            this.ids.push(id);
          },
        }),
      });
    for (const base of [mortal, mortal.tiled()])
      for (const order of ["shuffled", "simultaneous"]) {
        const { world } = await after(
          1,
          base.behavior(["ants", "bees"], (me) => me.id % 2 || me.die(), { order }),
        );
        assert.equal(world.log.ids.length, 100 - world.ants.size - world.bees.size);
        assert.equal(new Set(world.log.ids.filter((id) => id % 2 === 0)).size, world.log.ids.length);
        assert.ok(world.log.ids.length > 20);
      }
  });

  test("their draws leave the rest of the model's as they were", async () => {
    const walking = (part) => part.behavior("people", (me) => me.wander(), { name: "walk" });
    const placesIn = async (part) => [...(await after(5, walking(part))).world.people].map((me) => me.position);
    assert.deepEqual(await placesIn(orderly), await placesIn(people));
  });

  test("a loaded run and a branch go on as the original does", async () => {
    const [original, path] = [await after(10, busy), newPath(".checkpoint")];
    await original.save(path);
    const copies = [await busy.load(path), await original.branch()];
    for (const simulation of [original, ...copies]) await simulation.run(15);
    const whole = await after(25, busy);
    assert.ok(idsIn(whole).flat().length > 3);
    for (const copy of [original, ...copies]) {
      assert.deepEqual(idsIn(copy), idsIn(whole));
      assert.equal(copy.digest(), whole.digest());
      assert.ok(copy.world.shop.lines.flat().every((agent) => copy.world.people.has(agent)));
    }
    await assert.rejects(people.load(path), /Only the checkpoint has the member "shop"/);
  });

  test("the digest has their state, and not their caches", async () => {
    const simulation = await after(1, orderly);
    const digest = simulation.digest();
    simulation.world.shop.cache = [1, 2, 3];
    assert.equal(simulation.digest(), digest);
    simulation.world.shop.lines[0].reverse();
    assert.notEqual(simulation.digest(), digest);
  });

  test("a sweep on workers gives what single runs give", async () => {
    const table = await sweep(busy)
      .vary({ leaving: [0, 0.3] })
      .replicates(2)
      .run({ steps: 12, workers: 2 });
    assert.equal(table.numRows(), 4);
    for (const { leaving, seed, served, waiting } of table.objects()) {
      const { table: alone } = await busy.run({ steps: 12, seed, params: { leaving } });
      assert.deepEqual(alone.object(12), { tick: 12, served, waiting });
    }
  });

  test("they can come from an installed package, and a store sees what its parts were given", async () => {
    const home = join(folder, "node_modules", "queues");
    mkdirSync(home, { recursive: true });
    cpSync(new URL("queues.js", import.meta.url), join(home, "index.js"));
    const manifest = { name: "queues", version: "1.0.0", type: "module", peerDependencies: { biotope: "*" } };
    writeFileSync(join(home, "package.json"), JSON.stringify(manifest));
    const installed = await import(pathToFileURL(join(home, "index.js")));
    const store = newPath("");
    for (const [chance, served] of [
      [1, 6],
      [0, 0],
    ]) {
      const shop = people
        .use(installed.queues("shop", TILLS, chance))
        .behavior("people", (me, { shop }) => shop.join(me))
        .measure({ served: ({ shop }) => shop.served });
      const table = await sweep(shop).replicates(2).run({ steps: 3, workers: 2, store });
      assert.deepEqual([...table.array("served")], [served, served]);
      const original = await after(2, shop);
      assert.equal((await original.branch()).digest(), original.digest());
    }
  });

  test("they read rasters onto the model's cells, and a record has the file", async () => {
    const path = writeFile(
      ".asc",
      asciiText([
        [1, 2],
        [3, 4],
      ]),
    );
    const simulation = await model("floor")
      .space(grid(path))
      .member("floor", { load: (read) => read.raster(path), create: (_, plan) => ({ ...stateless, plan }) })
      .start();
    assert.equal(simulation.world.floor.plan.at([0.5, 1.5]), 1);
    const hash = createHash("sha256").update(readFileSync(path)).digest("hex");
    assert.deepEqual(Object.values((await recordOf(simulation)).files), [hash]);
  });

  test("a map draws them as they are now", async () => {
    const simulation = await after(1, orderly);
    const view = chart(simulation).map((map) => map.vector("shop", { color: "waiting" }));
    const colorsOf = async () => JSON.stringify(await view.spec()).match(/"color":\[[\d,]+\]/)?.[0];
    assert.equal(await colorsOf(), '"color":[4,2]');
    simulation.step();
    assert.equal(await colorsOf(), '"color":[3,1]');
  });

  test("mistakes are named", async () => {
    const starting = (definition) => people.member("own", definition).start();
    assert.throws(() => people.use(() => {}), /What a part gives must be its model/);
    assert.throws(() => people.member("own", { make() {} }), /"make"/);
    assert.throws(() => people.member("people", { create() {} }), /already has a breed named "people"/);
    await assert.rejects(starting({ create: () => ({}) }), /the member "own".*save\(\) and restore\(\)/s);
    await assert.rejects(
      starting({ load: (read) => read.vector("none.geojson"), create() {} }),
      /"own".*none\.geojson/s,
    );
    const shared = { ...stateless };
    await starting({ create: () => shared });
    await assert.rejects(starting({ create: () => shared }), /Make a new one at each call/);
    const vain = await starting({
      create: () => ({
        restore() {},
        save() {
          return this;
        },
      }),
    });
    assert.throws(() => vain.digest(), /the save of "own".*the member's state/s);
    await assert.rejects(busy.tiled().start({ workers: 2 }), /The member "shop" .* on one worker/);
  });
});
