import assert from "node:assert/strict";
import { slipsIn } from "../../dist/cells/slips.js";

const inTurn = (code) => `flock.behavior("sheep", (me) => {\n${code}\n});`;
const said = (source) => slipsIn(source).map(({ messageText }) => messageText);

suite("code that cannot do what was meant", () => {
  for (const [wrong, remedy, right] of [
    [inTurn("if (me.energy < 0) me.die;"), "Write me.die().", inTurn("if (me.energy < 0) me.die();")],
    ['flock.behavior("sheep", (me) => me.wander)', "Write me.wander().", "throws.map((it) => it.die)"],
    ["for (const me of sheep) me.spawn", "Write me.spawn().", "me.spawn"],
    [inTurn('me.state == "ill";'), "write = in place of ==", inTurn('me.state === "ill" && me.die();')],
    ['flock.behavior("sheep", (me) => me.energy - 1)', "write -= in place of -", "sheep.sum((me) => me.energy - 1)"],
    [inTurn("me.heading + 30;"), "write += in place of +", "me.heading + 30;"],
    ["world.random.chance(30)", "by 100", "[random.chance(1), random.chance(30 / 100), random.chance(odds)]"],
    ["me.turnTo(90)", "me.heading = 90", "me.turnTo([90, 0]); me.turnTo(best); me.turnTo(me.cell + 1)"],
    ["me.turnTo(-90)", "me.heading = -90", "me.turnTo(random.int(0, space.size - 1))"],
    ["me.turnTo((it.heading + 30) % 360)", "assign the heading", "me.turnTo(me.placeAhead(1, me.heading + 30))"],
    ["me.turnTo(random.int(0, 359))", "assign the heading", "me.turnTo(cells[me.heading / 90])"],
    ["me.turnTo(space.bearing(me, it))", "assign the heading", "me.turnTo(it)"],
    ["breed.place(at(0, 0))", "at([0, 0])", "breed.place(at([0, 0], 0)).place(at(3, 4)); at(0, 0)"],
    [inTurn("if (!me.neighbors(wolves)) me.wander();"), "me.count", inTurn("if (me.neighbors(wolves)[0]) me.die();")],
    ["me.neighbors(wolves) ? 1 : 0", "me.count", "me.pick(wolves) ? 1 : 0"],
    ["if (old && sheep.where((it) => it.ill)) go()", "size", "if (all.where(() => a).size && rule.filter(me)) go()"],
    [
      "const ill = all.filter((it) => it.ill); while (ill) go()",
      "length",
      "const ill = all?.filter(() => a); if (ill) go()",
    ],
    ["const near = me.neighbors(wolves); !near", "me.count", "const near = me.neighbors(wolves); (near) => !near"],
    ["seeds.filter(async (it) => await dies(it))", "for…of", "seeds.map(async (it) => await dies(it))"],
    ["dx ^ 2 + 1", "write **", "dx ** 2 + (side ^ 1) + (side ^ 0b10) + (hash ^ 61)"],
    ["area ^ 0.5", "write **", "hash ^ (hash >>> 2)"],
    [inTurn("goats.adopt(me); me.age = 0;"), "change next", inTurn("me.age = 0; goats.adopt(me); other.age = 0;")],
    [inTurn("goats.adopt(me); me.age += 1;"), "change next", inTurn("if (old) goats.adopt(me); me.age += 1;")],
  ])
    test(wrong.replaceAll("\n", " "), () => {
      const found = said(wrong);
      assert.equal(found.length, 1);
      assert.ok(found[0].includes(remedy), found[0]);
      assert.deepEqual(said(right), []);
    });
});
