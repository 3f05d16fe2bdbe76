import assert from "node:assert/strict";
import { join } from "node:path";
import fc from "fast-check";
import { grid, uniform } from "biotope";
import { ascending, assertEven, forAll, near, times } from "../support/checks.js";
import { folder } from "../support/files.js";
import { bells, halves } from "./bells.js";
import { checkEpidemic, checkQueue } from "./theory.js";

const noting =
  (timer) =>
  (me, { rings, clock }) =>
    rings.add({ who: me.id, now: clock.now, timer });
const ringing = (count) => bells(count).timer("ring", "bells", noting("ring"));
const ringsOf = (sim, ...names) =>
  sim.world.rings
    .table()
    .objects()
    .map((row) => names.map((name) => row[name]));

suite("timers", () => {
  test("they go off as a search of all settings has it, through sets, cancels, deaths and a branch", () => {
    const step = fc.record({
      does: fc.constantFrom("set", "set", "set", "set", "cancel", "die"),
      timer: fc.constantFrom("a", "b", "c"),
      who: fc.integer({ min: 1, max: 12 }),
      delay: fc.integer({ min: 0, max: 300 }),
    });
    return forAll(
      { script: fc.array(step, { minLength: 150, maxLength: 300 }) },
      async ({ script }) => {
        // The roots keep any two moments apart.
        const steps = script.map((it, i) => ({ ...it, delay: it.delay / 100 + Math.sqrt(i + 0.37) / 1000 }));
        const [expected, settings, dead] = [[], new Map(), new Set()];
        let next = 0;
        const follow = (count, now) => {
          for (const { does, timer, who, delay } of steps.slice(next, (next += count))) {
            const key = `${timer} ${timer === "c" ? 0 : who}`;
            if (does === "die") {
              dead.add(who);
              for (const it of ["a", "b"]) settings.delete(`${it} ${who}`);
            } else if (does === "cancel") settings.delete(key);
            else if (timer === "c" || !dead.has(who)) settings.set(key, now + delay);
          }
        };
        for (let tick = 1; tick <= 10; tick++) {
          for (let first; (first = [...settings].sort((a, b) => a[1] - b[1])[0])?.[1] <= tick; follow(3, first[1])) {
            settings.delete(first[0]);
            expected.push([tick, first[0][0], +first[0].slice(2), first[1]]);
          }
          follow(10, tick);
        }

        const take = (count, world) => {
          for (const { does, timer, who, delay } of steps.slice(world.place.next, (world.place.next += count))) {
            const me = [...world.bells].find(({ id }) => id === who);
            if (does === "die") me?.die();
            else if (timer === "c") world.c[does](...(does === "set" ? [delay] : []));
            else if (me) world[timer][does](me, ...(does === "set" ? [delay] : []));
          }
        };
        const acting = (timer) => (me, world) => (noting(timer)(me, world), take(3, world));
        const scripted = bells(12)
          .layer("place", { next: 0 })
          .timer("a", "bells", acting("a"))
          .timer("b", "bells", acting("b"))
          .timer("c", (world) => acting("c")({ id: 0 }, world))
          .event((world) => take(10, world));
        const sim = await scripted.start();
        await sim.run(4);
        const branch = await sim.branch();
        for (const each of [sim, branch]) await each.run(6);
        assert.deepEqual(ringsOf(branch, "tick", "timer", "who", "now"), expected);
        assert.equal(branch.digest(), sim.digest());
      },
      15,
    );
  });

  test("they come after the layers' tick and before the behaviours, and only they move the clock", async () => {
    const note = (timer) => (_, world) => noting(timer)({ id: 0 }, world);
    const sim = await ringing(1)
      .clock({ start: "2024-01-31", step: 1, unit: "days" })
      .layer("sky", {}, (layer) => layer.tick(note("tick")).postTick(note("postTick")))
      .behavior("bells", (me, world) => (note("behaviour")(me, world), world.ring.set(me, 0)))
      .start();
    const [[bell], { ring }] = [sim.world.bells, sim.world];
    ring.set(bell, "6 hours");
    assert.equal(ring.left(bell), 0.25);
    await sim.run(2);
    const rows = ringsOf(sim, "tick", "timer", "now", "time").map((row) =>
      row.with(3, row[3].toISOString().slice(5, 13)),
    );
    assert.deepEqual(rows.slice(0, 6), [
      [1, "tick", 1, "02-01T00"],
      [1, "ring", 0.25, "01-31T06"],
      [1, "behaviour", 1, "02-01T00"],
      [1, "postTick", 1, "02-01T00"],
      [2, "tick", 2, "02-02T00"],
      [2, "ring", 1, "02-01T00"],
    ]);
    ring.set(bell, "1 month");
    assert.equal(ring.left(bell), 29);
    ring.set(bell, Infinity);
    assert.equal(ring.left(bell), Infinity);
    const child = bell.spawn();
    bell.die();
    assert.deepEqual([ring.left(bell), ring.left(child), ring.cancel(bell)], [undefined, undefined, undefined]);
  });

  test("delays that add up to whole ticks do not slip into the next", async () => {
    const sim = await bells(0)
      .timer("tenth", ({ tenth, rings }) => (rings.add({}), tenth.set(0.1)), { first: 0.1 })
      .start();
    await sim.run(200);
    assert.deepEqual(
      ringsOf(sim, "tick").flat(),
      times(2000, (i) => Math.floor(i / 10) + 1),
    );
  });

  test("a date, as a text or not, goes off in its own tick from whatever moment it is set", async () => {
    const sim = await ringing(40)
      .clock({ start: "2024-01-01", step: 1, unit: "days" })
      .timer("wind", "bells", (me, { ring }) => ring.set(me, me.id % 2 ? "2024-01-05" : new Date("2024-01-05")))
      .extend("bells", (breed) => breed.init((me, { wind, random }) => wind.set(me, random.float())))
      .start();
    await sim.run(5);
    assert.deepEqual(
      ringsOf(sim, "tick", "now"),
      times(40, () => [4, 4]),
    );
  });

  test("hundreds in one tick keep their order while they set and cancel each other", async () => {
    const planned = new Map();
    const plan = (me, delay, { ring, clock }) => {
      ring.set(me, delay);
      planned.set(me, clock.now + delay);
    };
    const sim = await bells(300)
      .timer("ring", "bells", (me, world) => {
        const { bells, ring, rings, clock, random } = world;
        assert.deepEqual([planned.get(me), Math.min(...planned.values())], [clock.now, clock.now]);
        planned.delete(me);
        rings.add({});
        const [hurried, spared] = random.sample(bells, 2);
        plan(hurried, random.pick([0, 1 / 64, 1 / 4]), world);
        if (random.chance(0.2) && planned.delete(spared)) ring.cancel(spared);
      })
      .extend("bells", (breed) => breed.init((me, world) => plan(me, world.random.int(1, 64) / 64, world)))
      .start();
    sim.step();
    assert.ok(sim.world.rings.size > 300 && Math.min(...planned.values()) > 1);
  });

  test("ties are even across agents and timers, and for a setting with no delay", async () => {
    const tied = bells(2)
      .timer("echo", (world) => noting("echo")({ id: 0 }, world))
      .timer("ring", "bells", (me, world) => {
        if (world.rings.size % 4 === 0) world.echo.set(0);
        noting("ring")(me, world);
      })
      .timer("gong", (world) => {
        if (world.rings.size % 4 === 0) world.echo.set(0);
        noting("gong")({ id: 3 }, world);
      })
      .event(({ bells, ring, gong }) => (gong.set(1), [...bells].forEach((me) => ring.set(me, 1))));
    const sim = await tied.start();
    await sim.run(1801);
    const who = ringsOf(sim, "who").join("");
    assertEven(who.match(/..../g), 3 * 3 * 2);
    const other = await tied.start({ seed: 2 });
    await other.run(20);
    assert.ok(!who.startsWith(ringsOf(other, "who").join("")));
  });

  test("a timer's draws do not depend on other timers", async () => {
    const drawing = bells(0).timer(
      "a",
      ({ a, rings, random, clock }) => (rings.add({ now: clock.now }), a.set(random.float())),
      { first: 0 },
    );
    const both = drawing.timer("b", ({ b, random }) => b.set(random.float()), { first: 0 });
    const [one, two] = [await drawing.start(), await both.start()];
    for (const sim of [one, two]) await sim.run(20);
    assert.ok(new Set(ringsOf(one, "now").flat()).size > 20);
    assert.deepEqual(ringsOf(two, "now"), ringsOf(one, "now"));
  });

  test("a digest tells settings apart, and a checkpoint keeps them, tiled or not", async () => {
    for (const plain of [ringing(3), ringing(3).space(grid(70, 70)).tiled()]) {
      const both = plain.timer("gong");
      const sim = await both.start();
      const [{ ring, gong }, [first, second]] = [sim.world, sim.world.bells];
      const changes = [
        () => {},
        () => ring.set(first, 2),
        () => ring.set(first, 2.5),
        () => ring.set(second, 2.25),
        () => gong.set(9),
      ];
      assert.equal(new Set(changes.map((change) => (change(), sim.digest()))).size, 5);
      const path = join(folder, "bells.biotope");
      await sim.save(path);
      const loaded = await both.load(path);
      assert.equal(loaded.digest(), sim.digest());
      await loaded.run(4);
      assert.deepEqual(ascending(ringsOf(loaded, "now").flat()), [2.25, 2.5]);
      assert.equal(loaded.world.gong.left(), 5);
      await assert.rejects(plain.timer("gong", "bells").load(path), /Only the model has the timer "gong" of \[bells\]/);
    }
  });

  test("in simultaneous order an agent sets its own and its newborn's, which the others do not see yet", async () => {
    const sim = await ringing(3)
      .timer("gong")
      .behavior(
        "bells",
        (me, { bells, ring, gong }) => {
          assert.equal(gong.left(), undefined);
          gong.set(7);
          ring.set(me, me.id);
          assert.equal(
            bells.count((it) => ring.left(it) !== undefined),
            1,
          );
          if (me.id === 1) ring.set(me.spawn(), 0.5);
          if (me.id === 2) me.die();
        },
        { order: "simultaneous", until: 2 },
      )
      .start();
    await sim.run(5);
    assert.deepEqual(ringsOf(sim, "who", "now"), [
      [4, 1.5],
      [1, 2],
      [3, 4],
    ]);
    assert.equal(sim.world.gong.left(), 3);
    const meddling = ringing(2).behavior(
      "bells",
      (me, { bells, ring }) => [...bells].forEach((it) => ring.cancel(it)),
      { order: "simultaneous" },
    );
    await assert.rejects(meddling.run({ steps: 1 }), /changes the timer "ring" of agent \d .* changes only itself/);
  });

  test("the same agents win their ties with the world's timer, tiled or not, on any number of workers", async () => {
    const it = ringing(300)
      .space(grid(128, 128))
      .timer("gong", (world) => noting("gong")({ id: 0 }, world))
      .event(({ gong }) => gong.set(1))
      .behavior("bells", (me, { ring }) => ring.set(me, 1));
    const winners = async (made, workers) => {
      const sim = await made.start({ workers });
      await sim.run(9);
      const rings = ringsOf(sim, "who", "now");
      const beforeGong = ([who, now], i) => who > 0 && i < rings.findIndex((it) => it[0] === 0 && it[1] === now);
      return rings.filter(beforeGong).map(String).sort();
    };
    const plain = await winners(it, 1);
    assert.ok(plain.length > 300 && plain.length < 2100);
    for (const workers of [1, 2]) assert.deepEqual(await winners(it.tiled(), workers), plain);
  });

  test("of agents' settings of a world's timer, the last by the clock stays, in tiles too", async () => {
    const it = bells(500)
      .space(grid(128, 128))
      .timer("quiet", () => {})
      .timer("ring", "bells", (_, { quiet }) => quiet.set(5))
      .extend("bells", (breed) => breed.init((me, { ring }) => ring.set(me, (((me.id * 37) % 500) + 1) / 512)))
      .behavior("bells", () => {});
    for (const [made, workers] of [[it], [it.tiled()], [it.tiled(), 2]]) {
      const sim = await made.start({ workers });
      await sim.run(1);
      assert.equal(sim.world.quiet.left(), 4 + 500 / 512);
    }
  });

  test("in a tiled model the order holds in each tile, and against the world's timers", async () => {
    const sim = await ringing(600)
      .space(grid(128, 128))
      .extend("bells", (breed) => breed.init((me, { ring, random }) => ring.set(me, random.float(0, 6))))
      .timer("gong", (world) => (noting("gong")({ id: 0 }, world), world.gong.set(0.7)), { first: 0.7 })
      .behavior("bells", () => {})
      .tiled()
      .start();
    const { bells, ring } = sim.world;
    const planned = new Map([...bells].map((me) => [me.id, [ring.left(me), 4 * (me.y >> 5) + (me.x >> 5)]]));
    await sim.run(6);
    const latest = times(16, () => 0);
    const rings = ringsOf(sim, "who", "now", "tick");
    assert.equal(rings.length, 600 + 8);
    for (const [who, now, tick] of rings) {
      const [moment, tile] = planned.get(who) ?? [now];
      assert.deepEqual([now, tick], [moment, Math.ceil(moment)]);
      assert.ok(now >= (latest[tile] ?? Math.max(...latest)));
      if (who === 0) latest.fill(now);
      else latest[tile] = now;
    }
  });

  test("one that is set across a seam goes off in the same tick", async () => {
    const sim = await halves
      .timer("ring", "bells", (me, world) => (noting("")(me, world), world.ring.set(me.neighbors(world.bells)[0], 0.3)))
      .start();
    sim.world.ring.set([...sim.world.bells][0], 0);
    sim.step();
    near(ringsOf(sim, "who", "now"), [
      [1, 0],
      [2, 0.3],
      [1, 0.6],
      [2, 0.9],
    ]);
  });

  test("a queue with one server has the lengths and the waits of M/M/1", () => checkQueue(20_000));

  test("an epidemic has the final sizes of Gillespie's SIR, and its times, at any step", () => checkEpidemic(400));

  test("bad input is refused in the user's names", async () => {
    const both = ringing(2)
      .agents("cats", {}, (breed) => breed.place(uniform(1)))
      .timer("gong");
    const { ring, gong, bells, cats } = (await both.clock({ start: "2024-01-01", step: 1, unit: "days" }).start())
      .world;
    const [[bell, gone], [cat]] = [bells, cats];
    gone.die();
    for (const delay of [-1, NaN, undefined, null, true, "-1 days", "soon", "3", "2023-12-31"]) {
      assert.throws(() => ring.set(bell, delay), /delay of "ring"/);
      assert.throws(() => gong.set(delay), /delay of "gong"/);
    }
    assert.equal(ring.left(bell), undefined);
    assert.throws(() => ring.set(3), /"ring" is for this simulation's "bells".* Write ring.set\(me, delay\)/);
    assert.throws(() => ring.set(bell, 3, "days"), /cannot take "days"/);
    assert.throws(() => ring.left(cat), /List the breed in .timer\(\)/);
    assert.throws(() => ring.set(gone, 1), /Agent 2 of "bells" is dead/);
    assert.throws(() => gong.set(bell, 1), /"gong" is the world's.* Write gong.set\(delay\)/);
    assert.throws(() => both.timer("x", "dogs"), /no breed or group named "dogs"/);
    assert.throws(() => both.timer("x", "cats", async () => {}), /timer "x" cannot be async/);
    assert.throws(() => both.timer("x", "cats", () => {}, { first: 1 }), /in the breed's init/);
    assert.throws(() => both.timer("x", () => {}, { frist: 1 }), /"frist"/);
    assert.throws(() => both.timer("ring"), /already has a timer named "ring"/);
    assert.throws(() => both.extend("ring", () => {}), /"ring" has an action already/);
    await assert.rejects(both.timer("x", () => {}, { first: -1 }).start(), /`first` of the timer "x".* not -1/);
    const failing = both
      .timer("x", "cats", (me, { x }) => x.set(me, NaN))
      .behavior("cats", (me, { x }) => x.set(me, 0.5));
    await assert.rejects(failing.run({ steps: 2 }), /In the timer "x", at tick 2, for agent 3 of "cats".* not NaN/);
  });
});
