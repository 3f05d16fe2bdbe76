// The files and folders on the disk, as the formats read them.
import { closeSync, existsSync, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { isAddress } from "../../core/util/address.js";
import {
  checkBytes,
  checkRange,
  type FileContent,
  COPY_AGAIN,
  gunzipped,
  type InputFile,
  isVisible,
} from "../../formats/input/input-file.js";
import type { FileSystem } from "../../formats/input/locate.js";

export const disk: FileSystem = {
  at(path) {
    const stats = existing(path, () => statSync(path));
    if (stats.isDirectory()) return filesOnDisk(pathsIn(path));
    if (stats.size === 0) throw new Error(`The file is empty. ${COPY_AGAIN}`);
    return fileOnDisk(path);
  },
  matching: (pattern) =>
    /[*?]/.test(pattern) && !isAddress(pattern) && !existsSync(pattern) ? filesOnDisk(matching(pattern)) : undefined,
};

/** Says where a missing file was looked for. */
export function existing<T>(path: string, use: () => T): T {
  if (isAddress(path))
    throw new Error("A database gives one table or vector, and no raster or file. Give the path of a file.");
  try {
    return use();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    throw new Error(`There is no file at ${resolve(path)}. Check the path, which starts from the working folder.`);
  }
}

export function pathsIn(folder: string): string[] {
  return readdirSync(folder)
    .filter(isVisible)
    .sort()
    .map((name) => join(folder, name));
}

/** The paths that match a pattern with * and ?, in any of its parts. */
export function matching(pattern: string): string[] {
  const fixed = pattern.replace(/[^/\\]*[*?].*/, "");
  let paths = [fixed || "."];
  for (const part of pattern.slice(fixed.length).split(/[/\\]/)) {
    const regex = new RegExp(
      `^${part
        .replace(/[^\w*?]/g, "\\$&")
        .replace(/\*+/g, ".*")
        .replaceAll("?", ".")}$`,
      "i",
    );
    paths = paths
      .filter((folder) => statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      .flatMap((folder) =>
        readdirSync(folder)
          .filter((name) => isVisible(name) && regex.test(name))
          .map((name) => join(folder, name)),
      );
  }
  return paths.sort();
}

export function filesOnDisk(paths: string[]): InputFile[] {
  const listings = new Map();
  return paths.map((path) => fileOnDisk(path, listings));
}

/** `listings` holds each folder's names by their lower case, so that many files list it once. */
export function fileOnDisk(path: string, listings = new Map<string, Map<string, string>>()): InputFile {
  return {
    name: path,
    open: () => gunzipped(openOnDisk(path)),
    sibling(name) {
      const wanted = isAbsolute(name) ? name : join(dirname(path), name);
      const folder = dirname(wanted);
      if (existsSync(wanted)) return fileOnDisk(wanted, listings);
      if (!listings.has(folder))
        listings.set(
          folder,
          new Map((existsSync(folder) ? readdirSync(folder) : []).map((it) => [it.toLowerCase(), it])),
        );
      const found = listings.get(folder)!.get(basename(wanted).toLowerCase());
      return found === undefined ? undefined : fileOnDisk(join(folder, found), listings);
    },
  };
}

function openOnDisk(path: string): FileContent {
  const handle = existing(path, () => openSync(path, "r"));
  const { size } = fstatSync(handle);
  return {
    size,
    read(offset, length, spare) {
      checkRange(offset, length, size);
      checkBytes("It", length);
      const bytes =
        spare && spare.length >= length
          ? spare.subarray(0, length)
          : new Uint8Array(Buffer.allocUnsafeSlow(length).buffer);
      for (let done = 0, more; done < length; done += more)
        if (!(more = readSync(handle, bytes, done, length - done, offset + done)))
          checkRange(offset, length, offset + done);
      return bytes;
    },
    close: () => closeSync(handle),
  };
}
