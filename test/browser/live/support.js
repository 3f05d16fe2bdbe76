// A model to play with, and the player's controls by the names that a user sees.
import assert from "node:assert/strict";
import { grid, model, uniform } from "biotope";

/** As text too, for notebooks. */
export const makeMeadow = () =>
  model("Meadow")
    .params({ flock: 30, regrowth: 0.05, policy: "none", lambing: false })
    .space(grid(20, 20))
    .raster("grass", (raster) =>
      raster.fill(0.5).tick((grass, { params }) => grass.update((it) => Math.min(1, it + params.regrowth))),
    )
    .agents("sheep", { energy: 0 }, (breed) => breed.place(({ params }) => uniform(params.flock)))
    .behavior("sheep", (me, { grass, params, random }) => {
      if (params.policy !== "pen") me.wander();
      me.energy += Math.sin(grass.get(me.cell));
      grass.set(me.cell, 0);
      if (params.lambing && random.chance(0.01)) me.spawn();
    })
    .action("cull", ({ sheep, random }) => {
      for (const me of sheep) if (random.chance(0.3)) me.die();
    })
    .action("sow", ({ grass }, place) => grass.increase(place, 2))
    .measure({ sheep: ({ sheep }) => sheep.size, grass: ({ grass }) => grass.stats().mean });

/** `root` is a page, or the part of one that has the chart. */
export function playerIn(root) {
  const named = (role, name) => root.getByRole(role, { name, exact: true });
  const player = {
    named,
    press: (name) => named("button", name).click(),
    tick: async () => Number(await named("status", "Tick").textContent()),
    atTick: (tick) =>
      named("status", "Tick")
        .filter({ hasText: tick instanceof RegExp ? tick : new RegExp(`^${tick}$`) })
        .waitFor(),
    digest: () =>
      named("status", "Digest")
        .filter({ hasText: /^[\da-f]{64}$/ })
        .textContent(),
    alert: (text) => root.getByRole("alert").filter({ hasText: text }).first().waitFor(),
    async type(name, value) {
      await named("spinbutton", name).fill(String(value));
      await named("spinbutton", name).press("Enter");
    },
    async steps(count) {
      const from = await player.tick();
      for (let i = 0; i < count; i++) await player.press("Step");
      await player.atTick(from + count);
    },
    /** At shares of the map's width and height. */
    async clickMap(x, y, how = "click") {
      const map = named("application", "Map").first();
      const { width, height } = await map.boundingBox();
      await map[how]({ position: { x: x * width, y: y * height } });
    },
    async code() {
      await player.digest();
      await player.press("Copy as code");
      return named("region", "Code").textContent();
    },
    /** The copied code, run in Node, must give the digest on the page. */
    async assertRepeats(model, edit = (code) => code) {
      const code = edit(await player.code());
      const body = code.includes("const sim")
        ? `${code} return sim.digest();`
        : `return (${code.slice(0, -1)}).digest;`;
      assert.equal(await new (async () => {}).constructor("model", body)(model), await player.digest(), code);
      return code;
    },
  };
  return player;
}

/** Uses the pointer and the keys on a fresh meadow, and checks the outcome against Node's. */
export async function driveMeadow(player, keyboard) {
  await player.atTick(0);
  await player.steps(2);
  await player.named("slider", "regrowth slider").focus();
  await keyboard.press("ArrowLeft");
  await keyboard.press("ArrowLeft");
  await player.press("cull");
  await player.press("sow");
  await player.clickMap(0.125, 0.275);
  await player.named("button", "Step").focus();
  await keyboard.press("Enter");
  await player.atTick(3);
  const regrowth = Number(await player.named("spinbutton", "regrowth").inputValue());
  assert.ok(regrowth < 0.05);
  const changes = [{ params: { regrowth } }, { action: "cull" }, { action: "sow", at: [2, 14] }];
  const { digest } = await makeMeadow().run({ steps: 3, changes: changes.map((it) => ({ tick: 2, ...it })) });
  assert.equal(await player.digest(), digest);
}
