// Times an OpenStreetMap extract becoming a network to drive on, beside SUMO's netconvert: node bench/osm.js CITY.osm.pbf
import { resolve } from "node:path";
import { now, run, scratch, script } from "./tools.js";

const [ROUNDS, LEAST] = [3, 2];
if (process.argv.length !== 3) throw new Error("Give the path of an extract: node bench/osm.js CITY.osm.pbf");
const extract = resolve(process.argv[2]);
// netconvert reads only XML, and is not charged for the conversion.
const xml = scratch("city.osm");
run("osmium", "cat", extract, "-o", xml);

const ours = (path) => () =>
  script(`import { model, network } from "biotope";
    const { world } = await model("city").space(network.fromLines(${JSON.stringify(path)}, { mode: "drive" })).start();
    console.log(world.space);`);
const types = `${process.env.SUMO_HOME ?? "/usr/share/sumo"}/data/typemap/osmNetconvert.typ.xml`;
const options = ["-X", "never", "-W", "-t", types, "--keep-edges.by-vclass", "passenger"];
const jobs = {
  netconvert: () => run("netconvert", ...options, "--osm-files", xml, "-o", scratch("city.net.xml")),
  Biotope: ours(extract),
  "Biotope, from XML": ours(xml),
};

// Each is a whole process, with its start.
const least = {};
for (let round = 0; round < ROUNDS; round++)
  for (const [name, job] of Object.entries(jobs)) {
    const began = now();
    const printed = job();
    least[name] = Math.min(least[name] ?? Infinity, now() - began);
    if (round === 0) console.log(`${name}: ${printed.trim()}`);
  }
const rowOf = ([name, ms]) => [name, { ms: Math.round(ms), "times as fast": +(least.netconvert / ms).toFixed(1) }];
console.table(Object.fromEntries(Object.entries(least).map(rowOf)));
if (least.netconvert < LEAST * least.Biotope) process.exitCode = 1;
