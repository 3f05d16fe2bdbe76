// Links with fields, and links in cliques.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { grid, model, moore, network, uniform } from "biotope";
import { forAll, times } from "../support/checks.js";

const town = (count) =>
  model("town")
    .space(grid(80, 80))
    .agents("people", { home: 0 }, (breed) =>
      breed
        .place(uniform(count))
        .moves(moore(1))
        .init((me, { random }) => (me.home = random.int(0, 4))),
    );
const idsOf = (agents) => agents.map(({ id }) => id);

suite("links' fields", () => {
  const friendly = (count) => town(count).links("friends", "people", { since: 0, kind: "work", isKin: false });

  test("they start at their defaults, and both ends read and set the same ones", async () => {
    const { friends, people } = (await friendly(3).start()).world;
    const [a, b, c] = people;
    friends.add(a, b);
    friends.add(b, c, { since: 4, weight: 2 });
    friends.link(c, b).kind = "school";
    friends.add(b, c, { isKin: true });
    const plain = { weight: 1, since: 0, kind: "work", isKin: false };
    assert.deepEqual(friends.table().objects(), [
      { from: a.id, to: b.id, ...plain },
      { from: b.id, to: c.id, weight: 2, since: 4, kind: "school", isKin: true },
    ]);
    friends.remove(c, b);
    friends.add(a, c, { since: 1 });
    assert.deepEqual({ ...friends.link(a, c) }, { from: a, to: c, ...plain, since: 1 });
    assert.equal(friends.link(b, c), undefined);
  });

  test("a wrong name or value is refused, and changes nothing", async () => {
    const { friends, people } = (await friendly(2).start()).world;
    const [a, b] = people;
    assert.throws(() => friends.add(a, b, { since: 1, sinse: 1 }), /"sinse".*since/);
    assert.throws(() => friends.add(a, b, { since: "May" }), /"since".*a number/);
    assert.throws(() => friends.add(a, b, { since: a }), /Give its id/);
    assert.throws(() => friends.add(a, b, 2, { since: 1 }), /too many/);
    assert.throws(() => friends.add(a, b, new Map([["since", 1]])), /weight/);
    assert.throws(() => town(1).links("l", "people", (links) => links, { since: 0 }), /too many/);
    await assert.rejects(town(1).links("l", "people", { directed: true }).start(), /links\.directed\(\)/);
    assert.throws(() => friends.assign(a, 1), /no cliques/);
    assert.equal(friends.size, 0);
    await assert.rejects(town(1).links("l", "people", { to: 0 }).start(), /named "to"/);
    await assert.rejects(town(1).links("l", "people", { seen: [] }).start(), /a number, a text or a boolean/);
  });

  const knit = model("knit")
    .agents("people", {}, (breed) => breed.place(uniform(2048)))
    .links("ties", "people", { met: 0 }, (links) => links.from(network.random(2048, 4)));

  test("assigning to one does not bring back a link that its other end has removed", async () => {
    const part = (me, { ties }) =>
      ties.of(me).forEach((other) => (me.id < other.id ? ties.remove(me, other) : (ties.link(me, other).met = 1)));
    for (const [made, order] of [
      [knit, "simultaneous"],
      [knit.tiled(), "simultaneous"],
      [knit.tiled(), "shuffled"],
    ]) {
      const sim = await made.behavior("people", part, { order }).start();
      sim.step();
      assert.equal(sim.world.ties.size, 0);
    }
  });

  test("two tiles that count on one link are refused, and one end may count, or both assign", async () => {
    const metAfter = async (meet) => {
      const sim = await knit
        .behavior("people", (me, { ties }) => ties.of(me).forEach((other) => meet(ties.link(me, other))))
        .tiled()
        .start();
      await sim.run(2);
      return [...new Set(sim.world.ties.table().array("met"))];
    };
    await assert.rejects(
      metAfter((link) => link.met++),
      /Two tiles have changed the met of the link of "ties" between agents \d+ and \d+ at once/,
    );
    assert.deepEqual(await metAfter((link) => link.from.id < link.to.id && (link.met++, link.met++)), [4]);
    assert.deepEqual(await metAfter((link) => (link.met = 7)), [7]);
  });

  test("so are two tiles that count by add(), on an old link or a new one", async () => {
    const weightsAfter = async (made, meet) => {
      const sim = await made
        .behavior("people", (me, { ties, people }) => meet(ties, me, people))
        .tiled()
        .start();
      await sim.run(2);
      return [...new Set(sim.world.ties.table().array("weight"))];
    };
    const count = (ties, a, b) => ties.add(a, b, (ties.weight(a, b) ?? 0) + 1);
    const again = (ties, a, b) => ties.add(b, a, { met: ties.link(a, b).met + 1 });
    const each = (meet) => (ties, me) => ties.of(me).forEach((other) => meet(ties, me, other));
    await assert.rejects(weightsAfter(knit, each(count)), /Two tiles have changed the weight/);
    await assert.rejects(weightsAfter(knit, each(again)), /Two tiles have changed the met/);
    const allAtOnce = (ties, me) => {
      const weights = ties.of(me).map((other) => [other, ties.weight(me, other), ties.link(me, other).met]);
      for (const [other, weight] of weights.slice(1, -1)) ties.add(me, other, weight + 1);
    };
    const second = (ties, a, b) => ties.add(a, b, { met: ties.link(a, b).met + 1, weight: ties.weight(a, b) });
    await assert.rejects(weightsAfter(knit, allAtOnce), /Two tiles have changed the weight/);
    await assert.rejects(weightsAfter(knit, each(second)), /Two tiles have changed the met/);
    const lower = each((ties, a, b) => a.id < b.id && count(ties, a, b));
    assert.deepEqual(await weightsAfter(knit, lower), [3]);
    assert.deepEqual(
      await weightsAfter(
        knit,
        each((ties, a, b) => ties.add(a, b, 7)),
      ),
      [7],
    );

    const strangers = model()
      .agents("people", {}, (breed) => breed.place(uniform(2000)))
      .links("ties", "people");
    const meetOpposite = (ties, me, people) => {
      const other = [...people].find(({ id }) => id === 2001 - me.id);
      if (ties.link(me, other)) ties.link(me, other).weight++;
      else ties.add(me, other, 1);
    };
    const once = (ties, me, people) => ties.size === 0 && meetOpposite(ties, me, people);
    await assert.rejects(weightsAfter(strangers, once), /Two tiles have changed the weight/);
    const ends = (isDue) => (ties, me, people) =>
      isDue(me.id) &&
      count(
        ties,
        me,
        [...people].find(({ id }) => id === 2001 - me.id),
      );
    await assert.rejects(
      weightsAfter(
        strangers,
        ends((id) => id % 1999 === 1),
      ),
      /Two tiles have changed the weight/,
    );
    assert.deepEqual(
      await weightsAfter(
        strangers,
        ends((id) => id === 1),
      ),
      [2],
    );
  });

  test("a clique that an init assigns is refused, since cliques() would replace it", async () => {
    const early = model()
      .agents("people", {}, (breed) => breed.place(uniform(4)).init((me, { homes }) => homes.assign(me, 1)))
      .links("homes", "people", (links) => links.cliques(() => null));
    await assert.rejects(early.start(), /"homes" are not made yet.*a field that cliques\(\) reads/);
  });

  test("reading links before they are made, or naming one by an id or by one end, is refused", async () => {
    const early = knit.extend("people", (breed) => breed.init((me, { ties }) => ties.of(me)));
    await assert.rejects(early.start(), /"ties" are not made yet.*links\.init/);
    const { ties, people } = (await knit.start()).world;
    const [me] = people;
    for (const verb of ["remove", "has", "weight", "link"]) assert.throws(() => ties[verb](me), /takes both ends/);
    for (const verb of ["add", "has", "remove"]) assert.throws(() => ties[verb](me, 2), /must be an agent, not 2/);
  });

  test("in simultaneous order they change when the behaviour ends", async () => {
    const seen = [];
    const sim = await friendly(2)
      .extend("friends", (links) => links.init((friends, { people }) => friends.connect(people)))
      .behavior(
        "people",
        (me, { friends }) => {
          const link = friends.link(me, friends.of(me)[0]);
          seen.push(link.since);
          link.since += 1;
        },
        { order: "simultaneous" },
      )
      .start();
    await sim.run(2);
    assert.deepEqual(seen, [0, 0, 1, 1]);
  });

  test("they and cliques are in digests, checkpoints and outputs", async () => {
    const folder = mkdtempSync(join(tmpdir(), "links-"));
    const made = friendly(40)
      .links("homes", "people", (links) => links.cliques((me) => me.home))
      .behavior("people", (me, { friends, homes, random, clock }) => {
        for (const other of homes.of(me)) if (random.chance(0.1)) friends.add(me, other, { since: clock.tick });
        if (random.chance(0.2)) homes.assign(me, random.pick(["inn", 1, null]));
      });
    const sim = await made.start();
    await sim.run(3, { outputs: [{ of: "friends", to: join(folder, "friends.csv") }] });
    assert.match(readFileSync(join(folder, "friends.csv"), "utf8"), /^tick,from,to,weight,since,kind,isKin\r?\n1,/);
    await sim.save(join(folder, "town.biotope"));
    const loaded = await made.load(join(folder, "town.biotope"));
    rmSync(folder, { recursive: true });
    for (const it of [sim, loaded]) await it.run(3);
    assert.equal(loaded.digest(), sim.digest());
    [...loaded.world.friends][0].kind = "club";
    assert.notEqual(loaded.digest(), sim.digest());
    const before = sim.digest();
    sim.world.homes.assign([...sim.world.people][0], "tent");
    assert.notEqual(sim.digest(), before);
  });
});

suite("cliques", () => {
  test("they link just those who share one, through moves, births and deaths, in any order", () =>
    forAll(
      { seed: fc.nat(), order: fc.constantFrom("shuffled", "simultaneous"), isTiled: fc.boolean() },
      async ({ seed, order, isTiled }) => {
        const made = town(30)
          .links("homes", "people", (links) => links.cliques((me) => me.home || null))
          .behavior(
            "people",
            (me, { homes, random }) => {
              me.wander();
              if (random.chance(0.3)) homes.assign(me, (me.home = random.int(0, 4)) || null);
              if (random.chance(0.1)) homes.assign(me.spawn(), me.home || null);
              if (random.chance(0.1)) me.die();
            },
            { order },
          );
        const sim = await (isTiled ? made.tiled() : made).start({ seed });
        await sim.run(6);
        const { homes, people } = sim.world;
        const sharing = (me) => [...people].filter((other) => other !== me && me.home > 0 && other.home === me.home);
        const pairs = [...people].flatMap((me) => sharing(me).map(({ id }) => ({ from: me.id, to: id, weight: 1 })));
        assert.deepEqual(
          homes.table().objects(),
          pairs.filter(({ from, to }) => from < to),
        );
        assert.equal(homes.size, pairs.length / 2);
        for (const me of people) {
          assert.deepEqual([idsOf(homes.of(me)), homes.cliqueOf(me)], [idsOf(sharing(me)), me.home || null]);
          assert.deepEqual(idsOf([...people].filter((other) => homes.has(me, other))), idsOf(sharing(me)));
        }
      },
    ));

  test("one of 50,000 is made and saved without its billion pairs", async () => {
    const sim = await town(50_000)
      .links("school", "people", (links) => links.cliques(() => "North"))
      .start();
    const { school, people } = (await sim.branch()).world;
    assert.deepEqual([school.size, school.of([...people][7]).length], [25_000 * 49_999, 49_999]);
  });

  test("what makes no sense for them is refused", async () => {
    const homes = (define, ...fields) =>
      town(2)
        .links("homes", "people", ...fields, define)
        .start();
    await assert.rejects(
      homes((links) => links.cliques((me) => me.hom)),
      /clique of agent \d.*null for none/,
    );
    await assert.rejects(
      homes((links) => links.cliques(() => 1).directed()),
      /both cliques\(\) and directed/,
    );
    const staffed = town(2).group("nurses", "people");
    for (const declare of [
      () => staffed.links("ward", "nurses", (links) => links.cliques(() => 1)),
      () => staffed.timer("shift", "nurses", () => {}),
      () => staffed.message("call", "nurses", {}, () => {}),
    ])
      assert.throws(declare, /whole breeds, and "nurses" is a group/);
    const { world } = await homes((links) => links.cliques(() => NaN));
    assert.equal(world.homes.size, 0);
    assert.throws(() => world.homes.add(...world.people), /assign/);
    const [a, b] = world.people;
    world.homes.assign(a, 7);
    assert.throws(() => world.homes.assign(b, "7"), /both 7 and "7"/);
  });
});

test("links in a tiled model, which stores its agents anew, keep their ends", async () => {
  const sim = await town(1500)
    .links("all", "people", (links) => links.directed().from(network.scaleFree(1500, 2)))
    .extend("all", (links) =>
      links.init((all, { people: [hub, ...rest] }) => rest.forEach((it) => all.add(hub, it, 2))),
    )
    .behavior("people", (me, { random }) => (random.chance(0.05) ? me.die() : me.wander()))
    .tiled()
    .start();
  const { all, people } = sim.world;
  const before = all.table().objects();
  times(6, () => sim.step());
  const living = new Set(idsOf([...people]));
  const kept = before.filter(({ from, to }) => living.has(from) && living.has(to));
  assert.deepEqual(all.table().objects(), kept);
  assert.equal(
    people.sum((me) => all.to(me).length),
    kept.length,
  );
});
