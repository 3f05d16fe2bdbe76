// Live charts in saved pages, held against the same runs in Node. This needs chromium and firefox-esr.
/* global document, window */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { distance } from "@turf/turf";
import { at, grid, model, network, plane, readTable, rows, uniform } from "biotope";
import { chart } from "biotope/notebook";
import { society, traitsOf } from "../parallel/societies.js";
import { town } from "../timers/town.js";
import { inFirefox } from "./live/firefox.js";
import { near } from "../support/checks.js";
import { driveMeadow, makeMeadow, playerIn } from "./live/support.js";
import { BIOTOPE, keep, openBrowser, until, useProject } from "./support.js";

suite("a live page", () => {
  const project = useProject();
  const meadow = makeMeadow();
  let browser, meadowUrl;
  let pages = 0;
  const errors = [];

  async function saved(drawn, controls) {
    const path = project.at(`page${++pages}.html`);
    await drawn.live(controls);
    await drawn.save(path);
    return String(pathToFileURL(path));
  }

  async function open(url, options) {
    const page = await (await browser.newContext({ offline: true, ...options })).newPage();
    page.setDefaultTimeout(60000);
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(url);
    return [playerIn(page), page];
  }

  async function downloaded(player, page, name) {
    const [download] = await Promise.all([page.waitForEvent("download"), player.press(name)]);
    await download.saveAs(project.at(download.suggestedFilename()));
    return project.at(download.suggestedFilename());
  }

  /** All that a page holds, unpacked. */
  function contentsOf(url) {
    const html = fs.readFileSync(new URL(url), "latin1");
    return (
      html +
      (html.match(/H4sI[\w+/=]{200,}/g) ?? []).map((it) => gunzipSync(Buffer.from(it, "base64")).toString("latin1"))
    );
  }

  suiteSetup(async () => {
    browser = await openBrowser();
    meadowUrl = await saved(chart(await meadow.start()), { regrowth: [0, 0.2], policy: ["none", "pen"] });
  });
  suiteTeardown(() => browser?.close());
  teardown(async () => {
    for (const context of browser.contexts()) await context.close();
    assert.deepEqual(errors.splice(0), []);
  });

  test("follows the pointer and the keys, and its code, address and table repeat the run", async () => {
    const [player, page] = await open(meadowUrl);
    await driveMeadow(player, page.keyboard);
    await player.named("checkbox", "lambing").check();
    await player.press("Go");
    await player.atTick(/\d\d/);
    await player.named("combobox", "policy").selectOption("pen");
    const { x, y } = await player.named("application", "Map").boundingBox();
    await page.mouse.move(x + 50, y + 50);
    await page.mouse.down();
    await page.mouse.move(x + 90, y + 50);
    await page.mouse.up();
    await player.press("Pause");
    const code = await player.assertRepeats(meadow);
    assert.ok(code.match(/"sow"/g).length > 5);
    await keep("live", page);

    const { table } = await new (async () => {}).constructor("model", `return ${code}`)(meadow);
    assert.deepEqual((await readTable(await downloaded(player, page, "Download table"))).objects(), table.objects());
    const [other] = await open(await page.evaluate(() => window.location.href));
    assert.equal(await other.digest(), await player.digest());
    assert.equal(await other.named("combobox", "policy").inputValue(), "pen");
    const [cut] = await open(page.url().slice(0, -9));
    await cut.alert(/cut short/);
    await cut.atTick(0);
  });

  test("goes on with a model's timers and logs, as Node does", async () => {
    const sim = await town.start({ params: { people: 300, side: 40 } });
    await sim.run(2);
    const [player] = await open(await saved(chart(sim)));
    await player.atTick(2);
    await player.press("drill");
    await player.steps(3);
    await sim.run(3, { changes: [{ tick: 2, action: "drill" }] });
    assert.equal(await player.digest(), sim.digest());
  });

  test("goes on with a model's links and messages, as Node does", async () => {
    const sim = await society(traitsOf(5, 1100)).start();
    const [player] = await open(await saved(chart(sim).lines("doses")));
    await player.atTick(0);
    await player.steps(3);
    await sim.run(3);
    assert.equal(await player.digest(), sim.digest());
  });

  test("keeps the model's calendar in another zone, and says what a tally counts", async () => {
    const office = model("Office")
      .clock({ start: "2024-03-31", step: 1, unit: "hours", zone: "Europe/Berlin" })
      .agents("staff", { hours: 0, busy: true }, (breed) => breed.place(uniform(2)))
      .behavior("staff", (me, { clock }) => void (me.hours += clock.hour + new Date(2024, 2, 31, 5).getUTCHours()))
      .measure({ busy: ({ staff }) => staff.tally("busy") });
    const [player, page] = await open(await saved(chart(await office.start())), { timezoneId: "Asia/Kolkata" });
    await player.atTick(0);
    await player.steps(2);
    await player.assertRepeats(office);
    assert.equal(await page.locator(".date").textContent(), "2024-03-31 03:00");
    assert.deepEqual(await page.getByLabel("Measures").locator("dt").allTextContents(), ["busy: true"]);
  });

  test("restarts with the present seed and params, and keeps the earlier run as a line", async () => {
    const [player, page] = await open(meadowUrl);
    await player.atTick(0);
    const lines = () =>
      page
        .locator(".others canvas")
        .last()
        .evaluate((canvas) => canvas.toDataURL());
    const [first, bare] = [await player.digest(), await lines()];
    await player.steps(4);
    await player.press("Restart");
    await player.atTick(0);
    assert.equal(await player.digest(), first);
    assert.notEqual(await lines(), bare);

    assert.deepEqual(await page.locator(".param:has(small:visible) label").allTextContents(), ["flock"]);
    await player.type("flock", -5);
    await player.press("Restart");
    await page
      .locator(".param", { hasText: "flock" })
      .getByRole("alert")
      .filter({ hasText: /not -5/ })
      .waitFor();
    await player.type("flock", 7);
    await player.type("Seed", 9);
    assert.equal(await player.digest(), first);
    await player.press("Restart");
    await player.steps(1);
    assert.equal(await player.digest(), (await meadow.run({ steps: 1, seed: 9, params: { flock: 7 } })).digest);
    assert.equal(await page.getByLabel("Measures").locator("dd").first().textContent(), "7");
    await player.assertRepeats(meadow);
  });

  test("opens at the present state, with a checkpoint only for one that was edited by hand", async () => {
    const FED = Object.freeze({ name: "fed" });
    const fussy = meadow
      .agents("goats", { mood: FED, meals: 0 }, (breed) => breed.place(uniform(3)))
      .behavior("goats", (me) => void (me.mood === FED && me.meals++));
    const sim = await fussy.start({ seed: 4, params: { flock: 9 } });
    await sim.run(5, {
      changes: [
        { tick: 2, params: { regrowth: 0.1 } },
        { tick: 5, action: "cull" },
      ],
    });
    let [player, page] = await open(await saved(chart(sim)));
    assert.equal(await player.digest(), sim.digest());
    await player.steps(2);
    assert.match(await player.assertRepeats(fussy), /^await model.run/);

    [...sim.world.sheep][0].energy = 99;
    [player, page] = await open(await saved(chart(sim)));
    await player.atTick(5);
    await player.press("cull");
    await player.steps(2);
    await player.code();
    const path = await downloaded(player, page, "Download checkpoint");
    await player.assertRepeats(fussy, (code) => code.replace('"meadow.checkpoint"', JSON.stringify(path)));
  });

  test("repeats a branch, and keeps the params that no control can show", async () => {
    const capped = meadow
      .params({ cap: 0.1, gains: [1], limit: (a, b) => Math.min(a, b) })
      .behavior("sheep", (me, { params }) => (me.energy = params.limit(params.cap, me.energy + params.gains[0])));
    const sim = await capped.start({ params: { cap: Infinity } });
    await sim.run(2);
    const branch = await sim.branch({ params: { cap: 50 } });
    let [player] = await open(await saved(chart(branch)));
    await player.atTick(2);
    await player.steps(1);
    await player.assertRepeats(capped);

    sim.change({ params: { cap: 50 } });
    [player] = await open(await saved(chart(sim)));
    assert.match(await player.assertRepeats(capped), /cap: Infinity/);

    sim.change({ params: { gains: [3] } });
    [player] = await open(await saved(chart(sim)));
    await player.atTick(2);
    await player.press("Restart");
    await player.atTick(0);
    await player.steps(1);
    assert.match(await player.assertRepeats(capped), /cap: 50, gains: \[3\]/);
  });

  test("carries inputs, series and packages, and no path, password or unread member", async () => {
    const folder = project.at("private-folder");
    fs.mkdirSync(folder);
    fs.writeFileSync(`${folder}/people.csv`, "lon,lat,code,age\n-84.2,36.3,007,31\n-84.25,36.35,010,NA\n");
    for (const day of [1, 2, 3]) fs.copyFileSync("data/elevation.tif", `${folder}/rain_2024-01-0${day}.tif`);
    const config = { speed: 80, database: { password: "hunter2" }, limits: { most: 3, token: "swordfish" } };
    const town = model("Town")
      .clock({ start: "2024-01-01", step: 1, unit: "days" })
      .space(plane(resolve("data/elevation.tif")))
      .raster("rain", (raster) => raster.from(`${folder}/rain_*.tif`, { outside: "hold" }))
      .vector("county", (vector) => vector.from(resolve("data/county.geojson")))
      .agents("people", { code: "", age: NaN, far: 0 }, (breed) => breed.place(rows(`${folder}/people.csv`)))
      .behavior("people", (me, { rain }) => {
        me.moveBy(config.speed, Math.min(config.limits.most, rain.at(me)));
        me.far = Math.round(distance([me.x, me.y], [-84, 36]));
      });
    const sim = await town.start();
    await sim.run(1, { outputs: [{ of: "people", to: `${folder}/out.csv` }] });
    const url = await saved(chart(sim));
    const contents = contentsOf(url);
    assert.match(contents, /config\.speed/);
    for (const secret of [project.folder, "private-folder", resolve("."), "hunter2", "swordfish"])
      assert.ok(!contents.includes(secret), secret);
    const [player] = await open(url);
    await player.atTick(1);
    await player.steps(3);
    assert.equal(await player.digest(), (await town.run({ steps: 4 })).digest);
  });

  test("carries PROJ only for a CRS that needs it, and streets", async () => {
    const point = { type: "Feature", properties: {}, geometry: { type: "Point", coordinates: [529500, 181000] } };
    const crs = { type: "name", properties: { name: "EPSG:27700" } };
    fs.writeFileSync(project.at("pump.geojson"), JSON.stringify({ type: "FeatureCollection", crs, features: [point] }));
    const soho = model("Soho")
      .space(network.fromLines("data/soho-streets.geojson"))
      .agents("people", {}, (breed) => breed.place(uniform(20)))
      .behavior("people", (me) => me.wander());
    const sizes = [];
    for (const it of [soho.vector("pump", (vector) => vector.from(project.at("pump.geojson"))), soho]) {
      const url = await saved(chart(await it.start()));
      const [player] = await open(url);
      await player.atTick(0);
      await player.steps(2);
      await player.assertRepeats(it);
      sizes.push(fs.statSync(new URL(url)).size);
    }
    assert.ok(sizes[1] < 2e6 && sizes[0] > 3e6, String(sizes));
  });

  test("a refused restart explains itself beside the param at fault, and no other", async () => {
    const limited = model("Limited")
      .params({ risk: 0.1, size: 1 })
      .limits({ risk: [0, 1] })
      .measure({ risk: ({ params }) => params.risk });
    const [player] = await open(await saved(chart(await limited.start())));
    await player.atTick(0);
    const [risk, size] = ["risk", "size"].map((name) => player.named("spinbutton", name));
    await size.fill("2");
    await risk.fill("30");
    await player.press("Restart");
    await player.alert('The param "risk" must be a number from 0 to 1, not 30. For 30%, write 0.3.');
    await player.steps(1);
    assert.notEqual(await size.getAttribute("aria-invalid"), "true");
  });

  test("shows an exception as Node does, stops an endless tick, and recovers", async () => {
    const faulty = meadow.params({ fault: "none" }).behavior("sheep", function stumble(me, { params }) {
      if (params.fault === "throw") throw new Error("<b>Lame</b>");
      while (params.fault === "hang") me.energy++;
    });
    const [player] = await open(await saved(chart(await faulty.start()), { fault: ["none", "throw", "hang"] }));
    const choose = (fault) => player.named("combobox", "fault").selectOption(fault);
    await player.atTick(0);
    await choose("throw");
    await player.press("Step");
    await player.alert((await faulty.run({ steps: 1, params: { fault: "throw" } }).catch((error) => error)).message);
    await choose("none");
    await player.press("Restart");
    await player.steps(2);
    await choose("hang");
    await player.press("Go");
    await player.press("Stop");
    await choose("none");
    await player.steps(1);
    assert.equal(await player.digest(), (await faulty.run({ steps: 3 })).digest);
  });

  test("keeps users' text as text, and has a picture where scripts do not run", async () => {
    const text = '</script><img src=x onerror="window.ran=1">"\'`${1}';
    const odd = model(text)
      .params({ [text]: text })
      .space(grid(3, 3))
      .action(text, () => {})
      .measure({ [text]: () => 1, formula: () => "=1+1" });
    const url = await saved(chart(await odd.start()));
    const [player, page] = await open(url);
    await player.named("heading", text).waitFor();
    await player.named("textbox", text).fill(`${text}!`);
    await player.press(text);
    await player.steps(1);
    await player.assertRepeats(odd);
    assert.match(fs.readFileSync(await downloaded(player, page, "Download table"), "utf8"), /,'=1\+1\n/);
    assert.equal(await page.evaluate(() => window.ran), undefined);
    const [, still] = await open(url, { javaScriptEnabled: false });
    assert.ok((await still.getByRole("img", { name: text }).boundingBox()).height > 100);
  });

  test("inspects and follows an agent, by touch, at 390 px and in the dark", async () => {
    const walk = model("Walk")
      .space(plane(100, 100))
      .raster("height", (raster) => raster.fill((cell) => cell))
      .agents("walkers", { steps: 0 }, (breed) => breed.place(at([20, 50])))
      .behavior("walkers", (me) => void (me.moveBy(10, 0), me.steps++));
    const phone = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true, colorScheme: "dark" };
    const [player, page] = await open(await saved(chart(await walk.start())), phone);
    const card = (text) => player.named("region", "Inspected").filter({ hasText: text }).waitFor();
    await player.atTick(0);
    await player.clickMap(0.505, 0.895, "tap");
    await card(/height1,050/);
    await player.clickMap(0.2, 0.5, "tap");
    await card(/walkers 1.*steps0/);
    await player.named("button", "Follow").tap();
    await player.steps(5);
    await card(/steps5/);
    // It is at 70 of 100, and so in the middle only of a map that has followed it.
    await until("the map to follow", async () =>
      /left: (50|49\.9)/.test(await page.locator(".ring").getAttribute("style")),
    );
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    assert.equal(await page.locator(".player.dark").count(), 1);
    await keep("live phone", page);
  });

  test("zooms by an upright pinch, and has dark panels around a white map", async () => {
    const phone = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true, colorScheme: "dark" };
    const [player, page] = await open(meadowUrl, phone);
    await player.atTick(0);
    const map = player.named("application", "Map");
    await map.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await map.boundingBox();
    const session = await page.context().newCDPSession(page);
    const touch = (type, gaps) =>
      session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: gaps.map((gap, id) => ({ id, x: x + width / 2, y: y + height / 2 + gap })),
      });
    await touch("touchStart", [-25, 25]);
    for (let gap = 30; gap <= 100; gap += 5) await touch("touchMove", [-gap, gap]);
    await touch("touchEnd", []);
    // At four times the scale, the map shows from 7 to 12 of its 20 cells.
    await player.press("sow");
    await player.clickMap(0.02, 0.02, "tap");
    await until("the change", async () => (await player.code()).includes("sow"));
    // A tap lands on a whole pixel, which is a sixtieth of a cell.
    near(JSON.parse(/at: (\[.*?\])/.exec(await player.code())[1]), [7.1, 11.9], 0.03);
    const corners = await page
      .locator("canvas")
      .evaluateAll((all) => all.map((it) => it.getContext("2d").getImageData(0, 0, 1, 1).data[3]));
    assert.deepEqual(corners, [0, 0, 0]);
    await keep("live pinch", page, { fullPage: true });
  });

  test("draws every kind of panel, on a network too, and ends with its model", async () => {
    const gossip = model("Gossip")
      .space(network.ring(12))
      .agents("people", { state: "deaf", age: 1 }, (breed) => breed.place(uniform(20)))
      .links("knows", "people", (links) => links.from(network.ring(20)))
      .behavior("people", (me, { random }) => void (me.wander(), me.age++, random.chance(0.2) && (me.state = "told")))
      .action("join", ({ people }, place) => void people.build(at(place)))
      .measure({ state: ({ people }) => people.tally("state"), n: ({ people }) => people.size })
      .stopWhen(({ clock }) => clock.tick >= 12);
    const drawn = chart(await gossip.start())
      .map((map) => map.density("people").links("knows").agents("people", { color: "state", size: "age", trail: 2 }))
      .shares("state")
      .phase("n", "deaf")
      .histogram("people", "state")
      .scatter("people", "age", "x");
    const [player, page] = await open(await saved(drawn));
    await player.press("join");
    await player.clickMap(0.3, 0.1);
    await player.press("Go");
    await player.atTick(12);
    assert.match(await player.assertRepeats(gossip), /"join"/);
    assert.ok(await player.named("button", "Go").isDisabled());
    assert.equal(await page.locator("canvas").count(), 5);
    await keep("live panels", page, { fullPage: true });
  });

  test("paints many agents as Vega draws them, by colour, size, shape and heading", async () => {
    const sim = await model("Birds")
      .space(plane(100, 100))
      .agents("birds", { heading: 0, age: 0, kind: "" }, (breed) =>
        breed.place(uniform(300)).init((me, { random }) => {
          Object.assign(me, { heading: random.float(-360, 360), age: random.int(1, 9), kind: "abc"[me.id % 3] });
        }),
      )
      .start();
    // In blocks of 8 by 8 pixels, since a sprite lies on whole pixels.
    const blocksOf = async (define) => {
      const [player, page] = await open(await saved(chart(sim).map(define)));
      await player.digest();
      await player.atTick(0);
      return page.locator(".maps canvas").evaluate((canvas) => {
        const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const sums = [];
        data.forEach((value, i) => {
          const block = 4 * ((((i >> 2) / width) >> 3) * 100 + (((i >> 2) % width) >> 3)) + (i & 3);
          sums[block] = (sums[block] ?? 0) + 255 - value;
        });
        return Array.from(sums, (sum) => sum ?? 0);
      });
    };
    for (const style of [
      { color: "age", size: 18 },
      { color: "kind", shape: "kind", size: "age" },
    ]) {
      const painted = await blocksOf((map) => map.agents("birds", style));
      const drawn = await blocksOf((map) => map.agents("birds", style).vegaLite({ mark: { clip: true } }));
      const total = (values) => values.reduce((sum, value) => sum + Math.abs(value), 0);
      const share = total(painted.map((value, i) => value - drawn[i])) / total(drawn);
      assert.ok(share > 0 && share < 0.12, String(share));
    }
  });

  test("rests out of sight, comes back as it was, and ends its worker when it is taken away", async () => {
    const [player, page] = await open(meadowUrl);
    await player.press("cull");
    await player.press("Go");
    await player.atTick(/\d\d/);
    await page.evaluate(() => (document.body.style.marginTop = "5000px"));
    await player.named("button", "Go").waitFor();
    await until("the worker to end", () => page.workers().length === 0);
    const tick = await player.tick();
    await page.evaluate(() => (document.body.style.marginTop = "0"));
    await until("it to go on", async () => (await player.tick()) > tick);
    await player.press("Pause");
    await player.assertRepeats(meadow);
    await page.evaluate(() => document.querySelector("main").replaceChildren());
    await until("the worker to end", () => page.workers().length === 0);
  });

  test("is written by `biotope live`, and works from a file in Firefox", async () => {
    fs.writeFileSync(
      project.at("meadow.mjs"),
      `import { grid, model, uniform } from "biotope"; export default (${makeMeadow})();`,
    );
    execFileSync(process.execPath, [BIOTOPE, "live", "meadow.mjs"], { cwd: project.folder });
    await inFirefox(String(pathToFileURL(project.at("out/live.html"))), project.folder, driveMeadow);
  });
});
