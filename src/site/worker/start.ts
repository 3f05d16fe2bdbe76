// The script of a site's Web Worker. It makes enough of Node for the kernel, starts that, and speaks for it to the page.
import "./globals.js";
import { startRecorder } from "../../cells/closures/recorder.js";
import { messageOf } from "../../core/util/errors.js";
import { DRIVE, LAUNCHER, type Manifest, type PageMessage, type WorkerMessage } from "../protocol.js";
import { afterRenaming, fetchPackagesFromDisk, fs, install } from "./disk.js";
import { applyChanges, takeWrites } from "./drive.js";
import { builtIn, createRequire, Module } from "./loader.js";
import { useNodeConsole } from "./console.js";

type Launcher = typeof import("../kernel/launcher.js");

/** `biotope site` puts it in. */
declare const MANIFEST: Manifest;
declare function postMessage(message: WorkerMessage): void;
declare function addEventListener<Event>(
  type: string,
  listener: (event: Event & { preventDefault(): void }) => void,
): void;

/** In milliseconds: how often a long cell's files are saved. */
const SAVING = 5000;
/** In between, files are saved as they are finished, up to so many megabytes, of which each saving counts at least one. */
const MOST_AT_ONCE = 16;
let savedAtOnce = 0;

async function load(): Promise<Launcher> {
  const { downloads, packages } = MANIFEST;
  Module.packages = packages;
  Object.assign(process, { getBuiltinModule: builtIn });
  useNodeConsole();
  fetchPackagesFromDisk();
  startRecorder();
  await install(downloads);
  const launcher = createRequire(LAUNCHER)(LAUNCHER) as Launcher;
  Module.prepare = launcher.withClosuresRecorded;
  return launcher;
}

/** Gives how many bytes. */
function saveFiles(isCellOver: boolean): number {
  const writes = takeWrites(isCellOver);
  if (writes.written.length + writes.removed.length > 0) postMessage({ kind: "drive", ...writes });
  return writes.written.reduce((sum, [, bytes]) => sum + (bytes?.length ?? 0), 0);
}

let kernel: ReturnType<Launcher["launch"]>;

function start({ launch }: Launcher, folder: string): void {
  const path = `${DRIVE}/${folder}`.replace(/\/$/, "");
  fs.mkdirSync(path, { recursive: true });
  process.cwd = () => path;
  kernel = launch();
  for (const type of ["error", "unhandledrejection"])
    addEventListener<{ error?: unknown; reason?: unknown }>(type, (event) => {
      event.preventDefault();
      kernel.reportStray(type === "error" ? event.error : event.reason);
    });
  setInterval(() => (saveFiles(false), (savedAtOnce = 0)), SAVING);
  // A loop that never ends may follow, and no timer goes off in that.
  afterRenaming(() => savedAtOnce < MOST_AT_ONCE && (savedAtOnce += 1 + saveFiles(false) / 2 ** 20));
}

async function answer(id: string, type: string, request: object): Promise<void> {
  const content = await kernel
    .answer(type, request, (type, content) => postMessage({ kind: "publish", id, type, content }))
    .catch((error) => ({ status: "error", ename: "Error", evalue: messageOf(error), traceback: [] }));
  if (type === "execute_request") saveFiles(true);
  postMessage({ kind: "reply", id, content });
}

function receive(launcher: Launcher, message: PageMessage): void {
  if (message.kind === "start") start(launcher, message.folder);
  else if (message.kind === "drive") applyChanges(message.changed, message.removed);
  else if (message.kind === "request") void answer(message.id, message.type, message.content);
  else {
    postMessage({ kind: "heard" });
    kernel.interrupt();
  }
}

const loading = load();
addEventListener<{ data: PageMessage }>("message", ({ data }) => {
  loading
    .then((launcher) => receive(launcher, data))
    .catch((error) => postMessage({ kind: "failed", message: error?.stack ?? messageOf(error) }));
});
