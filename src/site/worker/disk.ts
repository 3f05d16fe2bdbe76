// The worker's disk, which is in memory. A file's bytes are fetched when they are first read.
import { dirname } from "node:path";
import { memfs } from "memfs";
import { DRIVE, type Download } from "../protocol.js";

declare const location: { href: string };
declare const XMLHttpRequest: new () => {
  open(method: string, url: string, isAsync: false): void;
  send(): void;
  responseType: string;
  readonly status: number;
  readonly response: ArrayBuffer;
};

const memory = memfs({}, { process: process as never });
export const { fs } = memory;

const failed = (url: string, why: string): Error =>
  new Error(`Cannot fetch ${url} (${why}). Check the network. If the site has been made anew, reload the page.`);

/** A worker may wait for it, which lets the readers of files and `require` stay synchronous. */
export function fetchNow(url: string): Buffer {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    throw failed(url, "no answer");
  }
  if (request.status !== 200) throw failed(url, `status ${request.status}`);
  return Buffer.from(request.response);
}

/** It reaches into memfs, whose version is therefore pinned. */
export function addFile(path: string, size: number, read: () => Buffer): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, "");
  const node = memory.vol._core.getResolvedLinkOrThrow(path).getNode();
  const keep = (value: Buffer): void => void Object.defineProperty(node, "buf", { value, writable: true });
  Object.assign(node, { size, capacity: size });
  Object.defineProperty(node, "buf", {
    set: keep,
    get() {
      const bytes = read();
      if (bytes.length !== size) throw failed(path, "its size has changed");
      keep(bytes);
      return bytes;
    },
  });
}

/** Biotope ends the writing of each file by giving it its name. */
export function afterRenaming(listener: () => void): void {
  const core = memory.vol._core;
  const { rename } = core;
  Object.assign(core, { rename: (from: string, to: string) => (rename(from, to), listener()) });
}

/** A package that finds itself in a browser fetches its WebAssembly, by the path that it has on this disk. */
export function fetchPackagesFromDisk(): void {
  globalThis.fetch = new Proxy(fetch, {
    apply: (plain, _, [url, options]) =>
      /^\/node_modules\/.*\.wasm$/.test(url)
        ? Promise.resolve(
            new Response(fs.readFileSync(url) as never, { headers: { "content-type": "application/wasm" } }),
          )
        : plain(url, options),
  });
}

/** Puts the packages in their places, and waits for those that every notebook needs. */
export async function install(downloads: Download[]): Promise<void> {
  const early = downloads.map(async ({ url: name, isPack, isEarly, sizes }) => {
    const url = new URL(name, location.href).href;
    const coming = isEarly ? fetch(url) : undefined;
    let texts: Record<string, string> | undefined;
    for (const [path, size] of Object.entries(sizes))
      addFile(path, size, () =>
        isPack ? Buffer.from((texts ??= JSON.parse(String(fetchNow(url))))[path]) : fetchNow(url),
      );
    const response = await coming;
    if (response?.ok) texts = (await response.json()) as typeof texts;
  });
  await Promise.all(early);
  for (const folder of [DRIVE, "/tmp", "/home"]) fs.mkdirSync(folder);
  // A file that was written beside the drive would be lost with the page.
  fs.chmodSync("/", 0o555);
}
