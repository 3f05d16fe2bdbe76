// These checks need JupyterLite and Chromium on the PATH.
import { execFile } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { promisify } from "node:util";
import { BIOTOPE, until } from "../browser/support.js";

const SUB_PATH = "/course/2027/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
};

export const biotope = (given, options) => promisify(execFile)(process.execPath, [BIOTOPE, ...given], options);

/** On loopback, under a sub-path, and with no header but the type. */
export async function serve(folder) {
  const served = { paths: [], missing: [] };
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname).replace(/\/$/, "/index.html");
    const file = join(folder, path.slice(SUB_PATH.length));
    if (!path.startsWith(SUB_PATH) || !fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
      served.missing.push(path);
      return response.writeHead(404).end();
    }
    served.paths.push(file);
    response
      .writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" })
      .end(fs.readFileSync(file));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => server.close().closeAllConnections();
  return Object.assign(served, { address: `http://127.0.0.1:${server.address().port}${SUB_PATH}`, stop });
}

/** A student's browser. A request to any other host is refused, and listed in `foreign`. */
export async function newStudent(browser, { address }, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...options });
  context.setDefaultTimeout(120000);
  const foreign = [];
  await context.route(
    (url) => url.protocol.startsWith("http") && url.origin !== new URL(address).origin,
    (route) => (foreign.push(route.request().url()), route.abort()),
  );
  // The checks read cells through the application, which a site keeps to itself.
  await context.route(`${address}jupyter-lite.json`, async (route) => {
    const json = await (await route.fetch()).json();
    json["jupyter-config-data"].exposeAppInBrowser = true;
    await route.fulfill({ json });
  });
  return { context, foreign, open: async (path) => openNotebook(await context.newPage(), address, path) };
}

const textOf = ({ text, data, traceback }) =>
  [text ?? traceback?.join("\n") ?? data["text/plain"] ?? ""].flat().join("");
export const textIn = (outputs) => outputs.map(textOf).join("").trimEnd();

async function openNotebook(page, address, path) {
  /* global document, jupyterapp */
  const ready = () =>
    page.waitForFunction(
      (path) => globalThis.jupyterapp?.shell.currentWidget?.sessionContext?.session?.path === path,
      path,
      { timeout: 120000 },
    );
  await page.goto(`${address}lab/index.html?path=${encodeURIComponent(path)}`);
  await ready();
  const notebook = {
    page,
    command: (id, given) =>
      page.evaluate(([id, given]) => jupyterapp.commands.execute(id, given).then(() => {}), [id, given]),
    cells: () =>
      page.evaluate(() => jupyterapp.shell.currentWidget.model.toJSON().cells.filter((it) => it.cell_type === "code")),
    select: (index) =>
      page.evaluate((index) => {
        const { content } = jupyterapp.shell.currentWidget;
        const cell = content.widgets.filter((it) => it.model.type === "code").at(index);
        content.deselectAll();
        content.activeCellIndex = content.widgets.indexOf(cell);
        return content.scrollToCell(cell);
      }, index),
    async runAll() {
      await notebook.command("notebook:run-all-cells");
      return notebook.cells();
    },
    /** Adds a cell at the end, and selects it. */
    async add(source) {
      await page.evaluate(
        (source) => void jupyterapp.shell.currentWidget.model.sharedModel.addCell({ cell_type: "code", source }),
        source,
      );
      await notebook.select(-1);
    },
    /** Gives the text of a new cell's outputs. */
    async run(source) {
      await notebook.add(source);
      await notebook.command("notebook:run-cell");
      return notebook.lastText();
    },
    /** Starts a new cell, and does not wait for its end. */
    async begin(source) {
      await notebook.add(source);
      await page.evaluate(() => void jupyterapp.commands.execute("notebook:run-cell"));
    },
    /** The bytes that the browser has stored. */
    async download(path) {
      const coming = page.waitForEvent("download");
      await page.evaluate(async (path) => {
        const href = await jupyterapp.serviceManager.contents.getDownloadUrl(path);
        Object.assign(document.createElement("a"), { href, download: "" }).click();
      }, path);
      return fs.readFileSync(await (await coming).path());
    },
    /** The notebook as a reload would find it. */
    stored: () =>
      page.evaluate(
        async (path) => JSON.stringify((await jupyterapp.serviceManager.contents.get(path, { content: true })).content),
        path,
      ),
    lastText: async () => textIn((await notebook.cells()).at(-1).outputs),
    shows: (pattern) => until(String(pattern), async () => pattern.test(await notebook.lastText())),
    kernelIs: (status) =>
      page.waitForFunction(
        (status) => jupyterapp.shell.currentWidget.sessionContext.session.kernel.status === status,
        status,
      ),
    async reload() {
      await page.reload();
      await ready();
    },
  };
  return notebook;
}
