import assert from "node:assert/strict";
import { join } from "node:path";
import { model, network, uniform } from "biotope";
import { folder } from "../support/files.js";
import { compareSocieties } from "./societies.js";

suite("random linked models on several threads", () => {
  for (let seed = 0; seed < 150; seed++) test(`model ${seed}`, () => compareSocieties(seed, 2 + (seed % 3)));
});

// So many that the workers' arrays are of shared memory, and the network's edges are discarded.
test("over a million linked agents give one digest on two threads, and from their checkpoint on one", async () => {
  const size = 1_200_000;
  const rumour = model("rumour")
    .agents("people", { heard: 0, club: 0 }, (breed) =>
      breed.place(uniform(size)).init((me, { random }) => (me.club = random.int(0, size / 4))),
    )
    .links("clubs", "people", (links) => links.cliques((me) => me.club))
    .links("friends", "people", (links) => links.from(network.communities(size, 4, 1000, 0.1)))
    .message("news", "people", {}, (me) => me.heard++)
    .behavior("people", (me, { clubs, friends, news, random }) => {
      if (random.chance(0.1)) for (const other of [...clubs.of(me), ...friends.of(me)]) news.send(other);
    })
    .tiled();
  const to = join(folder, "rumour.biotope");
  const { digest } = await rumour.run({ steps: 3 });
  await rumour.run({ steps: 2, workers: 2, checkpoint: { to, every: 100 } });
  const sim = await rumour.load(to);
  await sim.run(1);
  assert.equal(sim.digest(), digest);
});
