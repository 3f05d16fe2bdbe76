// These checks need JupyterLab and Chromium on the PATH. Set SCREENSHOTS to a folder to keep what they saw.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";

export const BIOTOPE = resolve("dist/cli/biotope.js");
export const TUTORIAL = "notebooks/01-first-model.ipynb";
export const VEGA_LITE = "application/vnd.vegalite.v5+json";

/** A project for the calling suite, with the tutorial, and an environment that keeps Jupyter's files inside it. */
export function useProject() {
  const project = {
    at: (...path) => join(project.folder, ...path),
    read: (path) => JSON.parse(fs.readFileSync(project.at(path), "utf8")),
    /** A cell is its source, or a whole cell. A source that starts with "#" is Markdown. `tags` are by index. */
    write(path, sources, kernel = "biotope", tags = {}) {
      const cells = sources.map((source, index) => ({
        id: `c${index}`,
        metadata: tags[index] ? { tags: tags[index] } : {},
        source,
        ...(/^#/.test(source) ? { cell_type: "markdown" } : { cell_type: "code", execution_count: null, outputs: [] }),
      }));
      const metadata = { kernelspec: { name: kernel, display_name: kernel, language: "typescript" } };
      fs.writeFileSync(project.at(path), JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }));
    },
  };
  suiteSetup(() => {
    project.folder = fs.mkdtempSync(join(tmpdir(), "biotope-check-"));
    fs.cpSync(TUTORIAL, project.at(TUTORIAL));
    for (const name of ["data", "node_modules"]) fs.symlinkSync(resolve(name), project.at(name));
    project.env = { ...process.env };
    for (const name of ["JUPYTER_DATA", "JUPYTER_CONFIG", "JUPYTER_RUNTIME"])
      fs.mkdirSync((project.env[`${name}_DIR`] = project.at(`.${name}`)));
  });
  // After the suite's own teardown, which is declared later.
  process.on("exit", () => project.folder && fs.rmSync(project.folder, { recursive: true, force: true }));
  return project;
}

export function openBrowser() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = candidates.find((path) => fs.existsSync(path));
  if (!executablePath) throw new Error("Chromium is not on the PATH.");
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  // With no locale, as in CI, Chromium cannot open a file whose path is not ASCII.
  return chromium.launch({ executablePath, args, env: { ...process.env, LC_ALL: "C.UTF-8" } });
}

export async function keep(name, target, options) {
  if (process.env.SCREENSHOTS)
    await target.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), ...options });
}

/** Asks until the answer is truthy, and gives that answer. */
export async function until(what, ask) {
  for (const began = Date.now(); Date.now() - began < 120000; await setTimeout(50)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/** Runs `biotope lab`, with nothing that would use the network. */
export async function startLab({ folder, env }) {
  const settings = join(env.JUPYTER_CONFIG_DIR, "lab/user-settings/@jupyterlab/apputils-extension");
  fs.mkdirSync(settings, { recursive: true });
  fs.writeFileSync(join(settings, "notification.jupyterlab-settings"), '{ "fetchNews": "false" }');
  const options = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    `--port=${20000 + (process.pid % 10000)}`,
    "--expose-app-in-browser",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
  ];
  const child = spawn(process.execPath, [BIOTOPE, "lab", ...options], {
    cwd: folder,
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exit = once(child, "exit");
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const [, origin, token] = await until("JupyterLab", () => {
    if (child.exitCode !== null) throw new Error(log);
    return /(http:\/\/127\.0\.0\.1:\d+)\S*token=(\w+)\s/.exec(log);
  });
  return { origin, token, log: () => log, stop: () => child.kill() && exit };
}
