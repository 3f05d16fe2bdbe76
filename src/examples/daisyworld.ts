// Watson and Lovelock's Daisyworld (1983), with a daisy for each cell that they cover.
import { at, grid, model, uniform } from "biotope";

/** The share of light that each reflects. */
const ALBEDO: Record<string, number> = { black: 0.25, bare: 0.5, white: 0.75 };
/** A tick, in the paper's units of time. */
const STEP = 0.5;

/** In °C, where a planet radiates what it takes in. */
const temperatureOf = (sun: number, albedo: number): number =>
  Math.pow((917 * sun * (1 - albedo)) / 5.67e-8, 0.25) - 273;

/** Black daisies warm their planet and white ones cool it. Between them they keep it mild while the sun brightens. */
export const daisyworld = model("Daisyworld")
  // The sun's brightness at the start, and what it gains in a tick.
  .params({ side: 50, sun: 0.7, brightening: 0.001, deathRate: 0.3 })
  .limits({ side: [8, Infinity, 1], sun: [0, 1.7], brightening: [-0.1, 0.1], deathRate: [0, 1] })
  .space(({ params }) => grid(params.side, params.side, { capacity: 1 }))
  .agents("daisies", { kind: "black" }, (breed) =>
    breed.place(uniform(50)).init((me, { random }) => (me.kind = random.pick(["black", "white"]))),
  )
  .layer("planet", { sun: 0, albedo: 0 }, (layer) =>
    layer
      .init((planet, { params }) => ([planet.sun, planet.albedo] = [params.sun, ALBEDO.bare]))
      .tick((planet, { daisies, params, space }) => {
        planet.sun = Math.max(0, planet.sun + params.brightening);
        planet.albedo = ALBEDO.bare + daisies.sum((me) => ALBEDO[me.kind] - ALBEDO.bare) / space.size;
      }),
  )
  .behavior(
    "daisies",
    (me, { daisies, planet, params, space, random }) => {
      const warmth = temperatureOf(planet.sun, planet.albedo) + 20 * (planet.albedo - ALBEDO[me.kind]);
      const growth = Math.max(0, 1 - 0.003265 * (22.5 - warmth) * (22.5 - warmth));
      const cell = random.int(0, space.size - 1);
      if (random.chance(STEP * growth) && cell !== me.cell && me.canMoveTo(cell))
        daisies.build(at(cell))[0].kind = me.kind;
      if (random.chance(STEP * params.deathRate)) me.die();
    },
    { name: "seedAndDie" },
  )
  // A seed of either kind is always blowing about, so that neither is lost for good.
  .event(({ daisies, space }) => daisies.size < space.size && daisies.build(uniform(1)), { name: "sow" })
  .measure({
    daisies: ({ daisies }) => ({ black: 0, white: 0, ...daisies.tally("kind") }),
    temperature: ({ planet }) => temperatureOf(planet.sun, planet.albedo),
    ifBare: ({ planet }) => temperatureOf(planet.sun, ALBEDO.bare),
  })
  .stopWhen(({ planet }) => planet.sun > 1.7);
