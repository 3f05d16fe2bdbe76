import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { grid, model, readTable, uniform } from "biotope";
import { start } from "../../dist/core/engine/start/start.js";
import { readScenario } from "../../dist/node/mars/scenario.js";
import { near } from "../support/checks.js";
import { collection, feature, folder } from "../support/files.js";

const COMMAND = fileURLToPath(new URL("../../dist/cli/biotope.js", import.meta.url));
let projects = 0;

function project(files) {
  const home = join(folder, `scenario ${projects++}`);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return home;
}

const run = (cwd, ...args) => spawnSync(process.execPath, [COMMAND, "run", ...args], { cwd, encoding: "utf8" });
const ascii = (value) =>
  `ncols 2\nnrows 2\nxllcorner 31\nyllcorner -25\ncellsize 0.5\n${value} ${value}\n${value} ${value}`;

suite("biotope run", () => {
  test("it runs a TypeScript module from anywhere, and prints the digest that the library gives", async () => {
    const home = project({
      "rules.ts": "export const side = (ants: number): number => ants + 1;",
      "ants.ts": `import { grid, model, type Place, uniform } from "biotope"; import { side } from "./rules.js";
        export const ants = model("ants").params({ count: 2, name: "" }).space(({ params }) => grid(side(params.count), 3))
          .agents("ants", {}, (breed) => breed.place(({ params }) => uniform(params.count)))
          .behavior("ants", (me) => me.wander()).measure({ x: ({ ants }) => ants.mean(({ x }) => x) });`,
    });
    const same = model("ants")
      .params({ count: 5, name: "007" })
      .space(grid(6, 3))
      .agents("ants", {}, (breed) => breed.place(uniform(5)))
      .behavior("ants", (me) => me.wander());
    const { stdout, status } = run(
      home,
      "ants.ts",
      "--steps",
      "4",
      "--seed",
      "9",
      "--param",
      "count=5",
      "--param",
      "name=007",
    );
    assert.deepEqual([status, stdout.trim()], [0, (await same.run({ steps: 4, seed: 9 })).digest]);
    assert.equal((await readTable(join(home, "out/measures.csv"))).numRows(), 5);
    for (const [args, message] of [
      [[], /how long to run/],
      [["--steps", "1", "--param", "count=many"], /"count" must be like its default/],
    ]) {
      const failed = run(home, "ants.ts", ...args);
      assert.ok(failed.status === 1 && message.test(failed.stderr), failed.stderr);
    }
  });

  test("a MARS config sets the clock, layers, agents and outputs, and what it cannot honour is named", async () => {
    const home = project({
      "herd.mjs": `import { model, plane } from "biotope";
        export default model("herd").params({ Fence: "", pace: 0 }).space(({ params }) => plane(params.Fence))
          .raster("Rain").vector("Water", (it) => it)
          .agents("Elephant", { herdId: 0, weight: 0, turns: 0, leads: false }).agents("Tourist", {})
          .behavior("Elephant", (me, { Water, params }) => (me.turns++, me.moveTowards(Water.nearest(me), params.pace)))
          .measure({ rain: ({ Rain }) => Rain.at([31.2, -24.8]), tourists: ({ Tourist }) => Tourist.size });`,
      "mars/data/fence.asc": ascii(1),
      "mars/data/rain/metadata.csv": "Date;File\n2019-1-1T00:00:00;a.asc\n2019-1-1T06:02:00;b.asc",
      "mars/data/rain/a.asc": ascii(3),
      "mars/data/rain/b.asc": ascii(4),
      "mars/data/water.geojson": collection(feature("Point", [31.5, -24.5])),
      "mars/data/herd.csv": "lat;lon;Group;weight;leads\n-24.5;31.1;7;100;true\n-24.9;31.5;8;200;false",
      "mars/data/gate.csv":
        "startTime,endTime,spawningIntervalInMinutes,spawningAmount,sourceX,sourceY\n6:00,7:00,2,3,31.9,-24.1",
      "mars/config.json": `{ // As MARS's own have them
        "globals": { "startTime": "2019-01-01T06:00:00.000Z", "endTime": "2019-01-01T06:04:30Z", "deltaT": 1, "deltaTUnit": "minutes",
          "output": "csv", "csvOptions": { "delimiter": ";", "numberFormat": "F4" }, "pythonVisualization": true },
        "layers": [{ "name": "fence", "file": "data\\\\fence.asc" }, { "name": "Rain", "file": "data/rain", "output": "asc", "outputTicks": [2] },
          { "name": "Water", "file": "data/water.geojson" }, { "name": "TouristSchedulerLayer", "file": "data/gate.csv" }, { "name": "Shade" }],
        "agents": [{ "name": "Elephant", "file": "data/herd.csv", "count": 3, "frequency": 2, "outputFrequency": 2, "outputtype": "individual",
            "outputFilter": [{ "parameter": "Leads", "operator": "In", "values": ["True"] }],
            "mapping": [{ "parameter": "HerdId", "field": "Group" }, { "parameter": "weight", "value": "3.5" }, { "name": "Pace", "value": 1000 }, { "parameter": "tusks", "value": 2 }] },
          { "name": "Tourist", "count": 1, "outputs": [{ "kind": "trips" }, { "kind": "postgres" }] },] }`,
    });
    const { status, stderr } = run(home, "herd.mjs", "--config", "mars/config.json");
    assert.equal(status, 0, stderr);
    const named = [
      "globals.endTime",
      "globals.pythonVisualization",
      "layers[4]",
      "agents[0].outputtype",
      "agents[0].mapping[3]",
      "agents[1].outputs[1].kind",
    ];
    assert.deepEqual(
      [...stderr.matchAll(/config\.json, (\S+)/g)].map(([, key]) => key),
      named,
    );
    const measures = await readTable(join(home, "out/measures.csv"));
    assert.deepEqual(
      [measures.array("rain"), measures.array("tourists")],
      [
        [3, 3, 4, 4, 4],
        [1, 4, 4, 7, 7],
      ],
    );
    const lines = String(readFileSync(join(home, "out/Elephant.csv")))
      .trim()
      .split("\n");
    assert.deepEqual(
      [lines.length, lines[0], lines[1]],
      [
        7,
        "Tick;Step;DateTime;herdId;leads;turns;weight;X;Y;ID",
        "0;0;2019-01-01T06:00:00.000Z;7;true;0;3.5000;31.1000;-24.5000;1",
      ],
    );
    const last = lines[6].split(";");
    near([last[5], last[7], last[9]].map(Number), [2, 31.1197, 3], 2e-4);
    assert.equal(JSON.parse(readFileSync(join(home, "out/Tourist_trips.geojson"))).features.length, 7);
    assert.ok(existsSync(join(home, "out/Rain_2.asc")));
  });

  const sheep = model("sheep")
    .clock({ start: "2018-01-01", step: 1, unit: "hours" })
    .space(grid(3, 3))
    .agents("Sheep", { meals: 0 }, (breed) => breed.place(uniform(1, { maxPerCell: 1 })))
    .behavior("Sheep", (me) => me.meals++, { every: "1 day" });
  const scenarioOf = (config) =>
    readScenario(sheep.plan, join(project({ "config.json": config }), "config.json"), folder);

  test("the model's own mapping, step and periods hold where the config leaves them", async () => {
    const { plan, steps, notices } = await scenarioOf({
      globals: { startPoint: "2020-01-01T00:00", endPoint: "2020-01-04T00:00" },
      agents: [{ name: "sheep", count: 9, frequency: 2 }],
    });
    const sim = await start(plan, {});
    await sim.run(steps);
    assert.deepEqual(
      [
        steps,
        sim.world.Sheep.tally("meals"),
        new Set(
          sim.world.Sheep.table()
            .objects()
            .map(({ x, y }) => `${x}${y}`),
        ).size,
      ],
      [72, { 3: 9 }, 9],
    );
    assert.match(notices.join(), /frequency is not applied/);
  });

  test("a config that is wrong is refused with the key", async () => {
    const globals = { steps: 1 };
    for (const [config, message] of [
      ['{ "globals": { "steps": 1 }\n "agents": [] }', /not valid JSON at line 2/],
      ['{ "globals": {}, "agents": [],\n "agents": [] }', /Line 2 has the key "agents" a second time/],
      ["[".repeat(1e5), /nests more than/],
      [{ globals: { steps: 1.5 } }, /globals\.steps must be a whole number/],
      [{ globals: { deltaTUnit: "fortnights" } }, /globals\.deltaTUnit must be one of/],
      [{ globals: { startPoint: "01/02/2020" } }, /globals\.startPoint .* day or its month first/],
      [{ globals, agents: [{ name: "Sheep" }, { name: "Sheep" }] }, /agents\[1\]\.name is the second entry/],
      [
        { globals, agents: [{ name: "Sheep", mapping: [{ parameter: "meals", value: true }] }] },
        /mapping\[0\]\.value must be like the default of "meals"/,
      ],
    ])
      await assert.rejects(scenarioOf(config), message);
  });
});
