// What each tutorial's text says of its results, with code to run after its last cell. Where a phrase has #, the text
// has a number, which the code must give. Other code must give true. `printed` is all that the cells have logged.

const firstTick = (run, column, test) => `[...${run}.array("${column}")].findIndex((value) => ${test})`;
const median = (column) => `posterior.rollup({ it: op.median("${column}") }).get("it", 0)`;
const meanOf = (rows, column) => `${rows}.reduce((sum, row, _, all) => sum + row.${column} / all.length, 0)`;
const rowsOf = (table, test = "true") => `(${table}.objects() as any[]).filter((row) => ${test})`;
const risk = (measure) => `${rowsOf("risks", `row.immunised === 0.6 && row.measure === "${measure}"`)}[0].mean`;
const emptied = (door, informed) =>
  meanOf(rowsOf("trials", `row.door === ${door} && row.informed === ${informed}`), "seconds");

export const CLAIMS = {
  // tutorial.test.js has the rest, from the chart itself.
  "01-first-model.ipynb": {
    "on # by # km": `[403, 344].map((cells, i) => (cells * sim.world.grass.cellSize[i]) / 1000)`,
    "Fewer than 2% of them": `farFromWater / deer.size < 0.02`,
    "The same seed gives the same digest": `digests[0] === digests[1] && digests[1] !== digests[2]`,
    "It feeds # times as many": `table.get("deer", 100) / deer.size`,
  },
  "02-layers.ipynb": {
    "from freezing to # °C": `(await active.run({ steps: 40 })).table.get("celsius", 40)`,
    "The valleys clear first": `thaw.world.elevation.mask(thaw.world.snow).stats().min > thaw.world.elevation.stats().min + 100`,
    "snow still lies on #% of the land": `100 * thaw.world.snow.map((depth) => depth > 0).stats().mean`,
    "Leave it out, and the error names the remedy": `await snowy
      .extend("air", (layer) => layer.init((_, { elevation }) => elevation.stats()))
      .start()
      .then(() => false, ({ message }) => message.includes("dependsOn"))`,
    "The air now starts at # °C": `(await dependent.start()).world.air.celsius`,
    "The nearest stream is # m away, and the county has a mean of # mm": `parseInt(printed), snow.zonal(county).get("mean", 0)`,
    "Both runs have the same temperatures": `String(calm.table.array("celsius")) === String(storm.table.array("celsius"))`,
    "on the summit for # days longer": `${firstTick("storm.table", "summit", "value === 0")} - ${firstTick("calm.table", "summit", "value === 0")}`,
    "the river gets all # mm": `drained.table.get("snow", 45) === 0 && drained.table.get("river", 45)`,
    "# mm near them, and # mm elsewhere": `near, far`,
    "three days. Then the run stops with an error": `complaint.includes("runs from 2024-03-01 to 2024-03-24")`,
  },
  "03-building-agents.ipynb": {
    "# anywhere, # near the shops, # at the gate and # along the wall": `(["anywhere", "nearShops", "atTheGate", "alongTheWall"] as const).map((name) => placed.world[name].size)`,
    "the first # are the bottom row": `placed.world.alongTheWall.count((me) => me.y === 0)`,
    "exactly # people never do": `world.people.count((me) => me.chatty === 0)`,
    "The visitors have the ids # and #": `visitors.map(({ id }) => id)`,
    "`init` ran for them too": `visitors.every((me) => me.chatty > 0)`,
    "The square has # cells, the diamond # and the circle #": `fields.slice(0, 3).map(({ length }) => length)`,
    "a move beyond the range is an error": `printed.includes("beyond circle(1.5)")`,
    "Each of these has 900 cells": `Object.values(towns).every(({ world }) => world.space.size === 900)`,
    "by tick # on the network, by tick # on the grid and by tick # on the plane": `[onNetwork, onGrid, onPlane].map((sim) => ${firstTick("sim.table()", "heard", "value >= 150")})`,
    "# on hexagons, and # on squares": `inSight`,
    "# have, against # before": `loud.table.get("heard", 30), onGrid.table().get("heard", 30)`,
    "The runs are the same until the coach comes, and then both lines jump": `["heard", "tellers"].every((name) => {
      const gaps = [...coach.table.array(name)].map((value, tick) => value - onGrid.table().get(name, tick));
      return gaps.findIndex((gap) => gap !== 0) === 20 && gaps[20] === 20;
    })`,
  },
  "04-real-streets.ipynb": {
    "The network is connected": `space.pieces().length === 1`,
    "There are # deaths in # houses, and # pumps": `people.sum((me) => me.deaths), people.size, pumps.size`,
    "for # of the # deaths, or #%. No other pump has more than #": `(() => {
      const [most, next] = [...pumps]
        .map(({ name }) => ({ name, deaths: people.sum((me) => (me.pump === name ? me.deaths : 0)) }))
        .sort((a, b) => b.deaths - a.deaths);
      const all = people.sum((me) => me.deaths);
      return [most.name === "Broad Street" ? most.deaths : 0, all, (100 * most.deaths) / all, next.deaths];
    })()`,
    "arrives in tick #, after a walk of # m": `morning.stopped && morning.world.clock.tick, people.stats((me) => me.metres).max`,
    "The mean walk grows from # m to # m": `meanWalks`,
    "For # houses. Straight lines give Broad Street # deaths": `misjudged, byLine`,
    "Yes: # deaths a house, against #": `perHouse`,
    "# people, all bound for Broad Street": `Object.values(cordon.world.people.where((me) => !me.there).tally("pump"))`,
  },
  "05-analysis-report.ipynb": {
    "on the worst day # were in bed": `Math.max(...inBed)`,
    "its peak is too low and too late": `await flu.run({ steps: 14, seed }).then(({ table }) => {
      const guess = [...table.array("inBed")];
      return Math.max(...guess) < 250 && guess.indexOf(Math.max(...guess)) > 7;
    })`,
    "the peak of the mean is # boys, and with 8 it is #": `[2, 8].map((contacts) => Math.max(
      ...inBed.map((_, tick) => ${meanOf(rowsOf("swept", "row.contacts === contacts && row.tick === tick"), "inBed")})))`,
    "`toBed` matters least": `indices.orderby("total").get("param", 0) === "toBed"`,
    "Each of the other three has a total index above 0.2": `${rowsOf("indices", 'row.param !== "toBed"')}.every(({ total }) => total > 0.2)`,
    "put `immune` at #, and `bedDays` at #": `${median("immune")}, ${median("bedDays")}`,
    "anything from # to #": `[0.025, 0.975].map((share) => posterior.rollup({ it: op.quantile("contacts", share) }).get("it", 0))`,
    "The 95% band holds # of the 14 counts": `${rowsOf("predicted", 'row.measure === "inBed" && row.low <= row.observed && row.observed <= row.high')}.length`,
    "Immunising #% of the boys keeps the peak under 100 in over 95% of runs": `100 * ${rowsOf("risks", 'row.measure === "overflows" && row.mean < 0.05')}[0].immunised`,
    "With 60%, the mean peak is #, yet #% of runs still overflow": `${risk("peak")}, 100 * ${risk("overflows")}`,
    "Its median moves from # to #": `medians`,
    "No. The mean peak rises by #, to #": `effect.get("difference", 0), effect.get("mean", 0)`,
    "Yes. Each row has its seed": `Math.max(...futures.array("peak")) === replayed.world.sickBay.peak`,
  },
  "06-a-million-agents.ipynb": {
    "There are # cases by tick 20": `alone.table.get("cases", 20)`,
    "The digests are equal": `sim.digest() === alone.digest`,
    "The error names the behaviour and the remedy": `/"worry".*in an event/.test(complaint)`,
    "peaks at # ill": `Math.max(...outbreak.table().array("ill"))`,
    "in the end #% of the people": `outbreak.world.cases.value / 500`,
    "One worker gives the same digest": `single.digest === outbreak.digest()`,
    "three workers give the digest of one": `digests[0] === digests[1]`,
    "**2.** Yes": `second.digest() === unbroken.digest`,
  },
  "07-traffic.ipynb": {
    "grows from # minutes to #": `meanMinutes`,
    "the mean trip takes # minutes": `retimed.world.cars.mean((me) => me.minutes)`,
    "Most cars come along the avenue": `road.stats(avenue).count + road.stats(space.nearest([450, 100]).edge).count > 200`,
    "No: it takes # minutes": `knowing.world.cars.mean((me) => me.minutes)`,
    "It adds # minutes": `byCase.get("minutes", 1) - byCase.get("minutes", 0)`,
  },
  "08-evacuation.ipynb": {
    "The hall is empty after # seconds": `seconds`,
    "From second 40 to 100, # people a second": `flow`,
    "in place of 1.6 saves # seconds": `${emptied(1.6, 0)} - ${emptied(2.4, 0)}`,
    "of the fire exit saves #, with no building work": `${emptied(1.6, 0)} - ${emptied(1.6, 0.5)}`,
    "Telling everyone saves less": `${emptied(1.6, 1)} > ${emptied(1.6, 0.5)} + 10`,
    "**1.** It takes # seconds": `(blocked.table.numRows() - 1) / 2`,
    "No: it takes # seconds": `(alert.table.numRows() - 1) / 2`,
  },
};
