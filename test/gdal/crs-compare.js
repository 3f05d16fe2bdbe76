// Takes the lines of crs-answers.py, and prints a line of JSON for each: how Biotope's reading compares with GDAL's.
import { createInterface } from "node:readline";
import { projectionFromText } from "../../dist/core/geo/crs/naming.js";
import { proj } from "../../dist/core/geo/crs/projection.js";

const apart = ([a, b], [c, d]) =>
  111_200 * Math.hypot((((a - c + 540) % 360) - 180) * Math.cos((b * Math.PI) / 180), b - d);
const worst = (these, those) => Math.max(...these.map((place, i) => apart(place, those[i])));

/** `byCode` is where GDAL puts the points when it is given the code. */
function verdictOf({ code, text, points, places }, byCode) {
  let projection;
  try {
    projection = projectionFromText(text);
  } catch (error) {
    return { verdict: "refused", reason: /compute: (.*)\. Give/s.exec(error.message)[1] };
  }
  const placed = (by) => points.map((point) => by.toLonLat(...point));
  const metres = worst(placed(projection), places);
  if (metres <= 10) return { verdict: "within 10 m" };
  if (byCode && worst(placed(projection), byCode) <= 10) return { verdict: "as GDAL reads its code" };
  // The text itself, or the code that it was made from, as today's PROJ reads it with none of Biotope's naming between.
  const asked = projection.name === code ? code : text;
  const isProjs = worst(placed(projection), placed(proj().projection(asked))) < 1;
  return { verdict: isProjs ? "PROJ has changed" : "wrong", metres: Math.round(metres), name: projection.name };
}

let coded;
for await (const line of createInterface({ input: process.stdin })) {
  const answer = JSON.parse(line);
  const { code, spelling, method } = answer;
  if (spelling === "code") coded = answer;
  console.log(JSON.stringify({ code, spelling, method, ...verdictOf(answer, coded?.code === code && coded.places) }));
}
