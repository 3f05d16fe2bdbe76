import { createHash } from "node:crypto";
import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { isList, isMetadata, listedIn, matching } from "../io/dated.js";
import { filesAt, filesOnDisk } from "../io/file.js";

const SIDE_FILE = /^(\.(prj|dbf|cpg|wld|\w\ww|\w{3,4}w)|\.\w+(\.aux\.xml|\.msk|-wal))(\.gz)?$/i;

/** The files on disk that a path in a model leads to: those that it matches, holds or lists, and their side files. */
export async function filesOf(path: string): Promise<string[]> {
  let files = existsSync(path) ? [path] : /[*?]/.test(path) ? matching(path) : [];
  if (files[0] === path && statSync(path).isDirectory()) files = filesAt(path).files.map(({ name }) => name);
  const list = filesOnDisk(files.filter((file) => statSync(file).isFile())).find(
    files[0] === path ? isList : isMetadata,
  );
  if (list) files.push(...(await listedIn(list).catch(() => [])).map(({ file }) => file.name));

  const stems = new Map<string, Set<string>>();
  for (const file of files) {
    const stem = basename(file)
      .replace(/(\.[^.]+)?(\.gz)?$/i, "")
      .toLowerCase();
    stems.set(dirname(file), (stems.get(dirname(file)) ?? new Set<string>()).add(stem));
  }
  const isSide = (name: string, own: Set<string>): boolean =>
    [...name.matchAll(/\./g)].some(
      ({ index }) => own.has(name.slice(0, index).toLowerCase()) && SIDE_FILE.test(name.slice(index)),
    );
  const sides = [...stems].flatMap(([folder, own]) =>
    readdirSync(folder)
      .filter((name) => isSide(name, own))
      .map((name) => join(folder, name)),
  );
  return [...new Set([...files, ...sides].map((file) => join(file)))].filter((file) => statSync(file).isFile()).sort();
}

/** The SHA-256 of each file that the paths lead to. One that was written after `readAt` is not what a run has read. */
export async function hashesOf(paths: Iterable<string>, readAt = Infinity): Promise<Record<string, string>> {
  const hashes = new Map<string, string>();
  for (const path of [...paths].sort())
    for (const file of await filesOf(path)) {
      const hash = createHash("sha256");
      await pipeline(createReadStream(file), hash);
      const { mtimeMs } = statSync(file);
      hashes.set(
        file.replaceAll("\\", "/"),
        mtimeMs > readAt + 1 && mtimeMs <= Date.now() + 1 ? "changed since it was read" : hash.digest("hex"),
      );
    }
  return Object.fromEntries(hashes);
}
