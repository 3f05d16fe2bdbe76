import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { at, model, plane } from "biotope";
import { chart } from "biotope/notebook";
import { loadModel } from "../../bench/models.js";

const params = { side: 20, initialSheep: 150, initialWolves: 30 };

suite("repeatable runs", () => {
  let wolfSheep;
  suiteSetup(async () => (wolfSheep = await loadModel("wolf-sheep")));

  test("the seed decides the run, in another process too", async () => {
    const { digest, seed } = await wolfSheep.run({ steps: 20, params });
    const program = `const { loadModel } = await import("./bench/models.js");
      console.log((await (await loadModel("wolf-sheep")).run(${JSON.stringify({ steps: 20, seed, params })})).digest)`;
    assert.equal(String(execFileSync(process.execPath, ["--input-type=module", "-e", program])).trim(), digest);
    assert.match(digest, /^[0-9a-f]{64}$/);
    assert.notEqual((await wolfSheep.run({ steps: 20, seed: seed + 1, params })).digest, digest);
  });

  test("watching a run, splitting it or running another beside it does not change it", async () => {
    const { digest } = await wolfSheep.run({ seed: 7, steps: 20, params });
    const nosy = wolfSheep.measure({
      packs: ({ wolves, random }) => wolves.sum((me) => me.count(wolves) + (me.pick(wolves) ? random.float() : 0)),
      near: ({ sheep, random }) => sheep.explore(random.pick(sheep), 3).length,
    });
    const [watched, other] = [await nosy.start({ seed: 7, params }), await wolfSheep.start({ seed: 8, params })];
    for (let i = 0; i < 5; i++) {
      watched.step();
      other.step();
      watched.world.sheep.table();
      watched.digest();
      watched.agentStore.rearrange(watched.agentStore.livingSlots().reverse());
      await chart(watched).play(2);
      await watched.run(1);
    }
    assert.equal(watched.digest(), digest);
  });

  test("an unrelated layer or event that draws numbers leaves the rest as it was", async () => {
    const noisy = wolfSheep
      .raster("noise", (raster) => raster.fill((_, { random }) => random.float()))
      .event(({ random }) => random.normal());
    const rows = async (it) => (await it.run({ steps: 20, params })).table.objects();
    assert.deepEqual(await rows(noisy), await rows(wolfSheep));
  });

  test("the digest notices a change in any part of the state", async () => {
    const rich = model("rich")
      .params({ rate: 1 })
      .space(plane(4, 4))
      .layer("notes", { list: [], when: new Date(0), index: new Map() })
      .raster("grass")
      .vector("wells", (vector) => vector.from({ type: "Point", coordinates: [1, 1] }))
      .vector("tanks", (vector) => vector.from({ type: "Point", coordinates: [1, 1] }).as(() => ({ litres: 5 })))
      .agents("ants", { load: 0, friend: null }, (breed) => breed.place(at([1, 1], 2)))
      .group("club", "ants");
    const changes = [
      () => {},
      ({ notes }) => notes.list.push("a", "b"),
      ({ notes }) => notes.list.push("ab"),
      ({ notes }) => notes.list.push(["a"], "b"),
      ({ notes }) => notes.when.setTime(1),
      ({ notes }) => notes.index.set(1, 2),
      ({ grass }) => grass.set(15, 1e-300),
      ({ wells }) => (wells.features[0].properties.dry = true),
      ({ tanks }) => tanks.features[0].litres--,
      ({ random }) => random.float(),
      ({ club }, ant) => club.add(ant),
      (_, ant) => ant.moveBy(1e-9, 0),
      (_, ant) => (ant.load = "0"),
      (_, ant) => (ant.friend = ant),
      (_, ant, other) => (ant.friend = other),
      (_, ant) => ant.spawn().die(),
    ];
    const digests = [(await rich.start({ params: { rate: 2 } })).digest(), (await rich.run({ steps: 1 })).digest];
    for (const change of changes) {
      const sim = await rich.start();
      change(sim.world, ...sim.world.ants);
      digests.push(sim.digest());
    }
    assert.equal(new Set(digests).size, digests.length);
  });
});
