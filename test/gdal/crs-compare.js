// Takes the lines of crs-answers.py, and prints a line of JSON for each: how Biotope's reading compares with GDAL's.
import { createInterface } from "node:readline";
import { projectionFromText } from "../../dist/core/geo/crs/naming.js";
import { proj } from "../../dist/core/geo/crs/projection.js";

const apart = ([a, b], [c, d]) =>
  111_200 * Math.hypot((((a - c + 540) % 360) - 180) * Math.cos((b * Math.PI) / 180), b - d);
const worst = (these, those) => Math.max(...these.map((place, i) => apart(place, those[i])));

function verdictOf({ text, points, places }) {
  let projection;
  try {
    projection = projectionFromText(text);
  } catch (error) {
    return { verdict: "refused", reason: /compute: (.*)\. Give/s.exec(error.message)[1] };
  }
  const placed = (by) => points.map((point) => by.toLonLat(...point));
  const metres = worst(placed(projection), places);
  if (metres <= 10) return { verdict: "within 10 m" };
  // The text itself, as today's PROJ reads it with none of Biotope's naming between.
  const isProjs = worst(placed(projection), placed(proj().projection(text))) < 1;
  return { verdict: isProjs ? "PROJ has changed" : "wrong", metres: Math.round(metres), name: projection.name };
}

for await (const line of createInterface({ input: process.stdin })) {
  const answer = JSON.parse(line);
  const { code, spelling, method } = answer;
  console.log(JSON.stringify({ code, spelling, method, ...verdictOf(answer) }));
}
