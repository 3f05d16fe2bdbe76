// Hashes the files that a model has read, for the record of its run.
import { createHash } from "node:crypto";
import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { isAddress, partsOfRead } from "../../core/util/address.js";
import { isList, isMetadata, listedIn } from "../../formats/series/dated.js";
import { filesOnDisk, matching, pathsIn } from "./disk.js";

const SIDE_FILE = /^(\.(prj|dbf|xsd|cpg|wld|\w\ww|\w{3,4}w)|\.\w+(\.aux\.xml|\.msk|-wal))(\.gz)?$/i;

/** The files on disk that a path in a model leads to: those that it matches, holds or lists, and their side files. */
async function filesOf(path: string): Promise<string[]> {
  let files = existsSync(path) ? [path] : /[*?]/.test(path) ? matching(path) : [];
  if (files[0] === path && statSync(path).isDirectory()) files = pathsIn(path);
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
  for (const path of [...paths].sort()) {
    if (isAddress(path)) {
      const [address, hash] = partsOfRead(path) ?? [path];
      const { hashOfRows, lastHashes } = await import("../postgres/reader.js");
      // A table has no time of writing, so it was hashed as it was read. A vector's name has no hash with it.
      const wanted = !hash ? lastHashes.get(address) : readAt < Infinity ? hash : await hashOfRows(address);
      if (wanted) hashes.set(address, wanted);
      continue;
    }
    for (const file of await filesOf(path)) {
      const hash = await hashOfFile(file);
      // Unlike the time of writing, this one is not kept by a file that is moved or copied into place.
      const { ctimeMs } = statSync(file);
      const isNewer = ctimeMs > readAt + 1 && ctimeMs <= Date.now() + 1;
      hashes.set(file.replaceAll("\\", "/"), isNewer ? "changed since it was read" : hash);
    }
  }
  return Object.fromEntries(hashes);
}

/** In milliseconds: the coarsest clock of a file system. Within it, a file can change again and keep its times. */
const SETTLING = 2000;
const known = new Map<string, { stamp: string; hash: string }>();

export async function hashOfFile(file: string): Promise<string> {
  const { dev, ino, size, mtimeMs, ctimeMs } = statSync(file);
  const [stamp, isSettled] = [String([dev, ino, size, mtimeMs, ctimeMs]), Date.now() - ctimeMs > SETTLING];
  if (known.get(file)?.stamp === stamp) return known.get(file)!.hash;
  const stream = createHash("sha256");
  await pipeline(createReadStream(file), stream);
  const hash = stream.digest("hex");
  if (isSettled) known.set(file, { stamp, hash });
  return hash;
}
