import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { at, circle, grid, model, plane } from "biotope";
import { discs, walkers } from "biotope/movement";
import { encode } from "fast-png";
import { near, randomOf, times } from "../support/checks.js";
import { box, clockOf, cross, evacuation, leastGap, line, tracksOf, twoRooms, wallWithDoor } from "./crowds.js";

/** An empty floor of 20 × 10 m, on which each person does what its `act` says. */
async function floorWith(walls, { space = plane(20, 10), step = 0.2, ...file } = {}) {
  const acts = new Map();
  const sim = await model("floor")
    .space(space)
    .clock(clockOf(step))
    .agents("people", { there: false })
    .use(walkers("floor", { walls, ...file }))
    .behavior("people", (me, { floor }) => (me.there = acts.get(me)(floor, me) === true))
    .start();
  const { people, floor } = sim.world;
  const add = (position, act) => {
    people.build(at(position, 1));
    acts.set([...people].at(-1), act);
    return [...people].at(-1);
  };
  const walker = (position, ...words) => add(position, (floor, me) => floor.walk(me, ...words));
  const secondsUntil = (isDone) => {
    const began = sim.world.clock.tick;
    for (; !isDone(); sim.step()) assert.ok(sim.world.clock.tick < 2000);
    return (sim.world.clock.tick - began) * step;
  };
  return { sim, floor, people, add, walker, secondsUntil };
}

suite("walkers", () => {
  test("walk at their speed, whatever the length of a tick", async () => {
    for (const step of [0.05, 1, 5]) {
      const { sim, floor, walker } = await floorWith([], { step });
      const me = walker([1, 1], [13, 10], { speed: 1.5 });
      await sim.run(5 / step);
      near(Math.hypot(me.x - 1, me.y - 1), 7.5);
      near(floor.speed(me), 1.5);
    }
  });

  test("walk in metres on the ground in any CRS", async () => {
    const around = ([x, y], half) => box(x - half, y - half, x + half, y + half);
    for (const [crs, half, from] of [
      ["EPSG:4326", 0.001, [10, 60]],
      ["EPSG:3857", 100, [1113195, 8399738]],
    ]) {
      const area = { ...around(from, half), crs: { type: "name", properties: { name: crs } } };
      const { sim, walker } = await floorWith([], { space: plane(area, { cellSize: 10, crs }) });
      const me = walker(from, [from[0] + half / 2, from[1] + half / 2], { speed: 1 });
      await sim.run(25);
      near(sim.world.space.distance(from, me), 5, 0.02);
    }
  });

  test("take the shortest way round a wall, to the exit that is nearest on foot", async () => {
    const { floor, walker, secondsUntil } = await floorWith([line([10, 0], [10, 8])]);
    // Two tangents to the circle about the wall's end, and the arc between them.
    const far = Math.hypot(2, 6);
    const round = 2 * Math.sqrt(far ** 2 - 0.04) + 0.4 * (Math.atan(3) + Math.asin(0.2 / far));
    near(floor.distance([8, 2], [12, 2]), round, 0.04);
    const me = walker([8, 2], [12, 2]);
    const seconds = secondsUntil(() => me.there);
    near(seconds, round / 1.34, 0.5);
    const other = walker([8, 2], [[11, 2], box(0, 0, 1, 10)]);
    secondsUntil(() => other.there);
    near(other.position, [1, 2], 0.01);
  });

  test("who start on one spot move apart, and then never overlap", async () => {
    const scene = { size: [12, 6], walls: wallWithDoor(6, 6, 0.8), start: [3, 3], count: 20, target: [11, 0, 12, 6] };
    const sim = await evacuation(scene).start();
    await sim.run(20);
    while (sim.world.people.size > 1) {
      assert.ok(leastGap(sim.world.people) > -1e-5);
      assert.ok(sim.world.clock.tick < 300);
      sim.step();
    }
  });

  test("go round one who stands, pass one who is oncoming, and overtake one who is slow", async () => {
    const { floor, people, add, walker, secondsUntil } = await floorWith([]);
    const still = add([5, 5], (floor, me) => floor.stand(me));
    walker([19, 5], [1, 5]);
    walker([7, 5], [19, 5], { speed: 0.3 });
    const me = walker([1, 5], [19, 5]);
    assert.ok(secondsUntil(() => assert.ok(leastGap(people) > 0) || me.there) < 16);
    assert.deepEqual([still.position, floor.squeezes], [[5, 5], 0]);
  });

  test("squeeze past each other where there is no room to pass, and count that", async () => {
    const { floor, walker, secondsUntil } = await floorWith([[0, 0.5, 20, 10]]);
    const both = [walker([1, 0.25], [6, 0.25]), walker([6, 0.25], [1, 0.25])];
    assert.ok(secondsUntil(() => both.every((me) => me.there)) > 5);
    assert.ok(floor.squeezes === 1 || floor.squeezes === 2);
  });

  test("gather round a point, and reach an agent that walks", async () => {
    const { walker, secondsUntil } = await floorWith([]);
    const crowd = times(12, (i) => walker([1, 0.5 + 0.7 * i], [5, 5]));
    const leader = walker([10, 9], [19, 9], { speed: 0.3 });
    const follower = walker([10, 5], leader);
    secondsUntil(() => follower.there);
    assert.ok(Math.hypot(leader.x - follower.x, leader.y - follower.y) < 1);
    secondsUntil(() => crowd.every((me) => me.there));
    assert.ok(crowd.every((me) => Math.hypot(me.x - 5, me.y - 5) < 3));
  });

  test("gather as closely when they come through a door in a thin stream", async () => {
    const { walker, secondsUntil } = await floorWith(wallWithDoor(5, 10, 0.8), { space: plane(40, 10), step: 1 });
    const crowd = times(40, (i) => walker([1 + 0.7 * (i % 5), 2 + 0.7 * Math.floor(i / 5)], [30, 5]));
    secondsUntil(() => crowd.every((me) => me.there));
    assert.ok(crowd.every((me) => Math.hypot(me.x - 30, me.y - 5) < 3.5));
    assert.ok(crowd.filter((me) => me.x > 30).length > 10, "on the far side too");
  });

  test("take no exit that a wall fills, or that one has been added over", async () => {
    const [area, door, far] = [[19, 4, 20, 6], line([20, 4], [20, 6]), [0, 4, 1, 6]];
    assert.equal((await floorWith([area])).floor.distance([15, 5], area), Infinity);
    for (const exit of [area, door]) {
      const { sim, floor, walker, secondsUntil } = await floorWith([[9, 0, 10, 1]]);
      const me = walker([15, 5], [exit, far]);
      floor.removeWall(floor.walls[0]);
      const wall = floor.addWall(exit);
      assert.equal((await sim.branch()).world.floor.distance([15, 5], exit), Infinity);
      secondsUntil(() => me.there);
      assert.ok(me.x < 1);
      floor.removeWall(wall);
      assert.ok(floor.distance([15, 5], exit) < 5);
      if (exit !== door) continue;
      floor.addWall(line([20, 4], [20, 5.7]));
      assert.equal(floor.distance([15, 5], door), Infinity, "what is left of the door is too narrow");
    }
  });

  test("catch up with an agent that keeps moving, with a body or without, and leave themselves out of a group", async () => {
    const walks = (floor, me) => floor.walk(me, [19, 5], { speed: 1.1 });
    for (const flee of [walks, (_, me) => me.moveTo([me.x + 0.22, 5])])
      for (const isGroup of [false, true]) {
        const { people, add, walker, secondsUntil } = await floorWith([]);
        const leader = add([3, 5], flee);
        const follower = walker([1, 5], isGroup ? people : leader);
        // It gains 0.24 m a second.
        assert.ok(secondsUntil(() => follower.there) < 2 / 0.24 + 1);
        assert.ok(Math.abs(leader.x - follower.x) < 1.5);
      }
  });

  test("are refused a behaviour that skips ticks, and a range that stops them", async () => {
    const person = model("skips")
      .space(plane(20, 10))
      .clock(clockOf(0.5))
      .agents("people", { vx: 1, vy: 0 }, (breed) => breed.place(at([1, 5], 1)))
      .use(walkers("floor"))
      .use(discs("vessel"));
    const narrow = person.extend("people", (breed) => breed.moves(circle(0.1)));
    for (const go of [(me, { floor }) => floor.walk(me, [19, 5]), (me, { vessel }) => vessel.glide(me)]) {
      await assert.rejects(person.behavior("people", go, { every: 5 }).run({ steps: 9 }), /Agent 1 .* no `every`/);
      await assert.rejects(narrow.behavior("people", go).run({ steps: 9 }), /Agent 1 .* Leave \.moves\(\) out/);
    }
  });

  test("find another way when a door shuts, and the first again when it opens", async () => {
    const { sim, floor, walker, secondsUntil } = await floorWith([line([10, 0], [10, 1]), line([10, 3], [10, 8])]);
    const me = walker([8, 2], [12, 2]);
    await sim.run(3);
    const door = floor.addWall(line([10, 1], [10, 3]));
    secondsUntil(() => me.y > 4);
    floor.removeWall(door);
    assert.ok(secondsUntil(() => me.there) < 3.5);
  });

  test("are put beside a wall that is built on them", async () => {
    const { sim, floor, add } = await floorWith([]);
    const me = add([5.3, 5], (floor, me) => floor.stand(me));
    sim.step();
    floor.addWall([5, 0, 6, 10]);
    near(me.position, [4.8, 5], 0.05);
  });

  test("see each other where no wall is between", async () => {
    const random = await randomOf(1);
    const point = () => [20 * random.float(), 10 * random.float()];
    const sides = times(6, () => [point(), point()]);
    const { floor } = await floorWith(sides.map((side) => line(...side)));
    const pairs = times(300, () => [point(), point()]);
    const seen = pairs.map((pair) => !sides.some((side) => cross(side, pair)));
    assert.ok(seen.includes(true) && seen.includes(false));
    assert.throws(() => floor.sees([1, 1], [2, 2, 19, 9]), /must be a position/);
    assert.deepEqual(
      pairs.map((pair) => floor.sees(...pair)),
      seen,
    );
  });

  test("have the same walls from shapes, from a file and from pictures", async () => {
    const folder = mkdtempSync(join(tmpdir(), "walls-"));
    const walls = [box(10, 0, 10.5, 7), box(10, 8, 10.5, 10)];
    const isDark = (pixel) => pixel % 40 === 20 && ![4, 5].includes(Math.floor(pixel / 40));
    const png = (dark, light, more) =>
      encode({
        width: 40,
        height: 20,
        channels: dark.length,
        data: Uint8Array.from(times(800, (pixel) => (isDark(pixel) ? dark : light)).flat()),
        ...more,
      });
    const palette = [
      [255, 255, 255],
      [0, 0, 90],
    ];
    const features = walls.map((geometry) => ({ type: "Feature", properties: {}, geometry }));
    const files = {
      "plan.geojson": JSON.stringify({ type: "FeatureCollection", features }),
      "grey.png": png([0], [255]),
      "red.png": png([200, 0, 0], [255, 250, 240]),
      "clear.png": png([0, 0, 0, 255], [0, 0, 0, 0]),
      "palette.png": png([1], [0], { palette }),
    };
    try {
      const expected = (await floorWith(walls)).floor.distance([5, 1], [15, 1]);
      assert.ok(expected > 15 && expected < 17);
      for (const [name, bytes] of Object.entries(files)) {
        writeFileSync(join(folder, name), bytes);
        near((await floorWith(join(folder, name))).floor.distance([5, 1], [15, 1]), expected);
      }
      await assert.rejects(floorWith(join(folder, "grey.png"), { space: plane(10, 10) }), /would be squashed/);
    } finally {
      rmSync(folder, { recursive: true });
    }
  });

  test("go on from a branch to the same digest, past a change of walls", async () => {
    const sim = await twoRooms.start({ params: { crowd: 12 } });
    const branches = [];
    for (let i = 0; i < 4; i++) {
      await sim.run(9);
      if (i === 0) sim.change({ action: "shut" });
      branches.push(await sim.branch());
    }
    await sim.run(8);
    assert.ok(sim.world.people.size > 0 && sim.world.people.size < 12);
    for (const branch of branches) {
      await branch.run(44 - branch.world.clock.tick);
      assert.equal(branch.digest(), sim.digest());
    }
  });

  test("are refused what cannot work, with the agent and the remedy", async () => {
    const fine = { size: [20, 10], start: [2, 5], target: [18, 5] };
    for (const [change, message] of [
      [{ walls: [[1, 4, 3, 6]] }, /inside a wall, at \(2, 5\)\. Place it on open floor/],
      [{ walls: [[10, 0, 11, 10]] }, /close every way\. Leave a gap/],
      [{ walls: wallWithDoor(10, 10, 0.39) }, /too narrow for its radius of 0.2 m\. Widen the door/],
      [{ target: line([20, 5], [20, 5.3]) }, /too narrow for its radius of 0.2 m\. Widen the door/],
      [{ walls: [[17, 4, 19, 6]] }, /that is inside a wall\. Choose a target/],
      [{ target: [25, 5] }, /that is outside the plane\. Choose a target/],
      [{ target: [] }, /target is empty/],
      [{ target: [NaN, 5] }, /finite numbers/],
      [{ target: undefined }, /target must be a place/],
      [{ options: { speed: NaN } }, /speed must be a number of metres a second above 0, not NaN/],
      [{ options: { speed: undefined } }, /speed must be a number .* not undefined/],
      [{ options: { speed: "1.3" } }, /speed must be a number .* not "1.3"/],
      [{ options: { speed: 0 } }, /call stand\(\)/],
      [{ options: { speed: 80 } }, /metres a second on any clock/],
      [{ options: { radius: -1 } }, /radius must be a number of metres above 0/],
      [{ options: { sped: 1 } }, /no option "sped"/],
    ])
      await assert.rejects(tracksOf(evacuation({ ...fine, ...change })), (error) => {
        assert.match(error.message, /gent \d+ of "people"/);
        assert.match(error.message, message);
        return true;
      });
    const bare = (space) => model("bare").space(space).use(walkers("floor"));
    await assert.rejects(bare(plane(5, 5)).start(), /Give the model a clock/);
    await assert.rejects(bare(grid(5, 5)).start(), /needs a plane/);
    await assert.rejects(bare(plane(5, 5, { wrap: true })).start(), /Leave `wrap` out/);
    await assert.rejects(floorWith([[50, 50, 60, 60]]), /miss the plane/);
    await assert.rejects(floorWith([line([0, 0], [20000, 0])]), /out of scale with the plane\. Give them in metres/);
    await assert.rejects(floorWith([line([7.1, 5], [7.1002, 5])]), /out of scale/);
  });
});
