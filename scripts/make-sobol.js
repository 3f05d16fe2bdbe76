// Writes data/sobol.json from Joe and Kuo's direction numbers. Usage: node scripts/make-sobol.js SOURCES
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const DIMENSIONS = 200;
const table = createRequire(resolve(process.argv[2], "any.js"))("lobos/js/dist/lobos-params.js");
const rows = String(table.load("new-joe-kuo-6.1000")).trim().split("\n").slice(1, DIMENSIONS);
// Each row is the dimension, the polynomial's degree and its inner coefficients, and then the first direction numbers.
const kept = rows.map((row) => JSON.stringify(row.trim().split(/\s+/).slice(2).map(Number)));
writeFileSync(new URL("../data/sobol.json", import.meta.url), `[\n${kept.join(",\n")}\n]\n`);
