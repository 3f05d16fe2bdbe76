// Counts the blocks of code that a case runs, by V8's coverage, which tells work that grows from a cache that overflows.
// Usage: node bench/blocks.js SUBJECT CASE SIZE...
import { Session } from "node:inspector/promises";

const [subject, name, ...sizes] = process.argv.slice(2);
const session = new Session();
session.connect();
await session.post("Profiler.enable");
await session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });

/** Since it was last asked. */
async function blocks() {
  const { result } = await session.post("Profiler.takePreciseCoverage");
  const ranges = result.flatMap(({ functions }) => functions).flatMap(({ ranges }) => ranges);
  return ranges.reduce((sum, { count }) => sum + count, 0);
}

const { cases, unit } = await import(`./subjects/${subject}.js`);
const rows = [];
for (const size of sizes.map(Number)) {
  const { ours } = await cases[name](size);
  await blocks();
  await ours();
  rows.push({ [unit]: size, "blocks for each": Math.round((await blocks()) / size) });
}
console.table(rows);
process.exit();
