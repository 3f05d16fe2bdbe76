// Pictures and base maps, from files and from a tile server on loopback.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { grid, model, readRaster } from "biotope";
import { chart } from "biotope/notebook";
import { encode } from "fast-png";
import { times } from "../support/checks.js";
import { folder } from "../support/files.js";
import { mapPixels, textsOf } from "../support/picture.js";

const pngOf = (side, colorAt) =>
  encode({
    width: side,
    height: side,
    channels: 3,
    data: Uint8Array.from(times(side * side, (i) => colorAt(i % side, Math.floor(i / side))).flat()),
  });
const QUARTERS = pngOf(2, (x, y) => [255 * x, 255 * y, 0]);
const draw = (sim, define) => chart(sim).map(define).vegaLite({ width: 160 });

/** Two cells a side, each `size` wide. */
async function placeAt(crs, west, south, size) {
  const path = join(folder, "place.asc");
  writeFileSync(path, `ncols 2\nnrows 2\nxllcorner ${west}\nyllcorner ${south}\ncellsize ${size}\n1 1\n1 1\n`);
  return model("Place")
    .space(grid(await readRaster(path, { crs })))
    .start();
}

suite("pictures and base maps", () => {
  const credit = "© <Us> & 'them'";
  const cache = process.env.XDG_CACHE_HOME;
  let server, origin, asked;
  suiteSetup(async () => {
    process.env.XDG_CACHE_HOME = join(folder, "cache");
    server = createServer(({ url }, response) => {
      asked.push(url);
      const [, kind, , x, y] = url.split(/[/.]/);
      if (kind === "tiles") response.end(pngOf(1, () => [255 * (x % 2), 255 * (y % 2), 0]));
      else response.writeHead(kind === "none" ? 404 : 200).end("Sign in");
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    origin = `http://127.0.0.1:${server.address().port}`;
  });
  setup(() => (asked = []));
  suiteTeardown(() => {
    server.close().closeAllConnections();
    if (cache === undefined) delete process.env.XDG_CACHE_HOME;
    else process.env.XDG_CACHE_HOME = cache;
  });

  test("a picture is stretched over a plain grid, or lies where its world file says", async () => {
    const [plain, placed] = ["plain.png", "placed.png"].map((name) => join(folder, name));
    for (const path of [plain, placed]) writeFileSync(path, QUARTERS);
    writeFileSync(join(folder, "placed.pgw"), "2\n0\n0\n-2\n5\n7\n");
    const sim = await model("Field").space(grid(8, 8)).start();
    const colors = async (path, places) => {
      const { colorAt } = await mapPixels(draw(sim, (map) => map.picture(path)));
      return places.map((place) => String(colorAt(...place)));
    };
    assert.deepEqual(
      await colors(plain, [
        [0.6, 0.6],
        [0.4, 0.4],
      ]),
      ["255,0,0", "0,255,0"],
    );
    assert.deepEqual(
      await colors(placed, [
        [0.9, 0.9],
        [0.6, 0.6],
        [0.4, 0.4],
      ]),
      ["255,0,0", "0,255,0", "255,255,255"],
    );
  });

  test("tiles are fetched once, when drawn, and are reprojected, credited and kept in the page", async () => {
    // Four tiles meet at 45° E on the equator, which in UTM zone 38 is (500000, 0): a quarter of the way in.
    const sim = await placeAt("EPSG:32638", 499_000, -1000, 2000);
    const make = () => draw(sim, (map) => map.basemap(`${origin}/tiles/{z}/{x}/{y}.png?key=secret`, { credit }));
    const drawn = make();
    assert.deepEqual(asked, []);
    const { colorAt } = await mapPixels(drawn);
    assert.deepEqual([colorAt(0.23, 0.27), colorAt(0.27, 0.27), colorAt(0.23, 0.23), colorAt(0.27, 0.23)].map(String), [
      "255,255,0",
      "0,255,0",
      "255,0,0",
      "0,0,0",
    ]);
    assert.ok(asked.length === 4 && asked.includes("/tiles/13/5120/4096.png?key=secret"), String(asked));
    await make().save(join(folder, "base.html"));
    assert.equal(asked.length, 4);
    assert.doesNotMatch(readFileSync(join(folder, "base.html"), "utf8"), /key=secret|127\.0\.0\.1/);
    assert.ok((await textsOf(await drawn.spec())).includes(credit));
  });

  test("what cannot be drawn is refused with its cause, and without the address's key", async () => {
    const sim = await placeAt("EPSG:4326", 10, 50, 1);
    const spec = async (kind, style, on = sim) =>
      draw(on, (map) => map.basemap(`${origin}/${kind}/{z}/{x}/{y}?key=secret`, style)).spec();
    await assert.rejects(spec("tiles", {}), /needs the credit/);
    await assert.rejects(spec("tiles", { credit, zoom: 14 }), /the limit is 64/);
    await assert.rejects(spec("tiles", { credit }, await model("Plain").space(grid(2, 2)).start()), /real place/);
    assert.deepEqual(asked, []);
    await assert.rejects(spec("none", { credit }), /has no tiles of this place/);
    await assert.rejects(
      spec("text", { credit }),
      ({ message }) => /no PNG or JPEG/.test(message) && !/secret/.test(message),
    );
  });
});
