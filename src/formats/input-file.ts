import { closeSync, existsSync, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, extname, isAbsolute, join, posix, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { messageOf, mustBe, quoted } from "../core/util/errors.js";

// Files on disk, gzipped or in a zip, behind one face. All of it is synchronous, since a tick may need a slice.

const require = createRequire(import.meta.url);

/** The most that is held in memory at once: a zip, or one file unpacked. */
const MAX_BYTES = 2_000_000_000;
const MAX_VALUES = 100_000_000;
export const COPY_AGAIN = "Copy or export it again.";

export interface InputFile {
  /** Its path, on disk or in its zip. */
  readonly name: string;
  /** Unpacked. The caller closes it. */
  open(): Content;
  /** A file named from this one's folder, in any letter case. */
  sibling(name: string): InputFile | undefined;
}

export interface Content {
  readonly size: number;
  /** Throws rather than give fewer bytes. The result may be a view, or else is in `spare` if that has room. */
  read(offset: number, length: number, spare?: Buffer): Buffer;
  close(): void;
}

/** In lower case, without ".gz". */
export function endingOf(name: string): string {
  return extname(name.replace(/\.gz$/i, "")).toLowerCase();
}

/** The file with another ending, or with one more where `ending` starts with "+". */
export function sideFile(file: InputFile, ending: string): InputFile | undefined {
  const name = basename(file.name).replace(/\.gz$/i, "");
  const side = ending[0] === "+" ? name + ending.slice(1) : basename(name, extname(name)) + ending;
  return file.sibling(side) ?? file.sibling(`${side}.gz`);
}

export function withContent<T>(file: InputFile, use: (content: Content) => T): T {
  const content = file.open();
  try {
    return use(content);
  } finally {
    content.close();
  }
}

export function bytesOf(file: InputFile): Buffer {
  return withContent(file, (content) => content.read(0, content.size));
}

/** The first bytes, as text to match a signature against. */
export function headOf(content: Content, length = 1024): string {
  return content.read(0, Math.min(length, content.size)).toString("latin1");
}

export function checkBytes(what: string, size: number, limit = MAX_BYTES): void {
  if (size > limit) throw new Error(`${what} has ${size} bytes, and the limit is ${limit}. Clip it or split it.`);
}

export function checkValueCount(count: number): void {
  if (count > MAX_VALUES) throw new Error(`It has more than the limit of ${MAX_VALUES} values. Split it.`);
}

export function damaged(cause: unknown): Error {
  return new Error(`It is cut short or damaged (${messageOf(cause)}). ${COPY_AGAIN}`, { cause });
}

/** Puts the file's name on whatever goes wrong. */
export async function reading<T>(path: string, read: () => T | Promise<T>): Promise<T> {
  if (typeof path !== "string") throw mustBe("A path", "a string", path);
  try {
    return await read();
  } catch (cause) {
    throw cannotRead(path, cause);
  }
}

export function cannotRead(name: string, cause: unknown): Error {
  const { code, path = name } = (cause ?? {}) as NodeJS.ErrnoException;
  const missing = `There is no file at ${resolve(path)}. Check the path, which starts from the working folder.`;
  return new Error(`Cannot read "${name}". ${code === "ENOENT" ? missing : messageOf(cause)}`);
}

/** The file at a path or, of a zip or a folder, the files in it. */
export function filesAt(path: string): { files: InputFile[]; packed: boolean } {
  const stats = statSync(path);
  if (stats.isDirectory())
    return {
      files: filesOnDisk(
        readdirSync(path)
          .filter(isVisible)
          .sort()
          .map((name) => join(path, name)),
      ),
      packed: true,
    };
  if (stats.size === 0) throw new Error(`The file is empty. ${COPY_AGAIN}`);
  if (endingOf(path) === ".zip") return { files: inZip(onDisk(path)), packed: true };
  return { files: [onDisk(path)], packed: false };
}

/** The only one of `choices`, or the one that `wanted` names. `option` is the option that does so. */
export function chooseOne(choices: string[], wanted: string | undefined, option: string): number {
  if (wanted === undefined && choices.length === 1) return 0;
  const exact = choices.indexOf(wanted!);
  const index = exact >= 0 ? exact : choices.findIndex((name) => name.toLowerCase() === String(wanted).toLowerCase());
  if (index >= 0) return index;
  if (choices.length === 0) throw new Error(`It has no ${option}s. ${COPY_AGAIN}`);
  const cause = wanted === undefined ? `It has ${choices.length} ${option}s` : `It has no ${option} "${wanted}"`;
  throw new Error(`${cause}. Choose from ${quoted(choices)}, with the \`${option}\` option.`);
}

/** Not one of the copies that macOS adds, which bear the names of real files. */
export function isVisible(name: string): boolean {
  return !/(^|\/)(__MACOSX\/|\.[^./])/.test(name);
}

export function filesOnDisk(paths: string[]): InputFile[] {
  const listings = new Map();
  return paths.map((path) => onDisk(path, listings));
}

function onDisk(path: string, listings = new Map<string, Map<string, string>>()): InputFile {
  return {
    name: path,
    open: () => gunzipped(openOnDisk(path)),
    sibling(name) {
      const wanted = isAbsolute(name) ? name : join(dirname(path), name);
      const folder = dirname(wanted);
      if (existsSync(wanted)) return onDisk(wanted, listings);
      if (!listings.has(folder))
        listings.set(
          folder,
          new Map((existsSync(folder) ? readdirSync(folder) : []).map((it) => [it.toLowerCase(), it])),
        );
      const found = listings.get(folder)!.get(basename(wanted).toLowerCase());
      return found === undefined ? undefined : onDisk(join(folder, found), listings);
    },
  };
}

function openOnDisk(path: string): Content {
  const handle = openSync(path, "r");
  const { size } = fstatSync(handle);
  return {
    size,
    read(offset, length, spare) {
      checkRange(offset, length, size);
      checkBytes("It", length);
      const bytes = spare && spare.length >= length ? spare.subarray(0, length) : Buffer.allocUnsafeSlow(length);
      for (let done = 0, more; done < length; done += more)
        if (!(more = readSync(handle, bytes, done, length - done, offset + done)))
          checkRange(offset, length, offset + done);
      return bytes;
    },
    close: () => closeSync(handle),
  };
}

function inMemory(bytes: Buffer): Content {
  return {
    size: bytes.length,
    read(offset, length) {
      checkRange(offset, length, bytes.length);
      return bytes.subarray(offset, offset + length);
    },
    close() {},
  };
}

function checkRange(offset: number, length: number, size: number): void {
  if (!(offset + length <= size))
    throw new Error(`It is cut short: it has ${size} bytes of ${offset + length}. ${COPY_AGAIN}`);
}

function gunzipped(content: Content): Content {
  let packed;
  try {
    if (headOf(content, 2) !== "\x1f\x8b") return content;
    packed = content.read(0, content.size);
  } catch (cause) {
    content.close();
    throw cause;
  }
  content.close();
  const claimed = packed.length > 18 ? packed.readUInt32LE(packed.length - 4) : 0;
  // In a file that is cut short these four bytes are noise, and deflate packs at most 1032 to 1.
  const size = claimed <= 1032 * packed.length ? claimed : 0;
  checkBytes("It is cut short, or else unpacked it", size);
  try {
    return inMemory(gunzipSync(packed, { maxOutputLength: MAX_BYTES, chunkSize: Math.max(size + 1, 2 ** 16) }));
  } catch (cause) {
    if (cause instanceof RangeError)
      throw new Error(`Unpacked, it is over the limit of ${MAX_BYTES} bytes. Unpack it first.`);
    throw damaged(cause);
  }
}

function inZip(zip: InputFile): InputFile[] {
  const AdmZip = require("adm-zip") as typeof import("adm-zip");
  const bytes = bytesOf(zip);
  let entries;
  try {
    entries = new AdmZip(bytes).getEntries();
  } catch (cause) {
    throw damaged(cause);
  }
  const files = new Map<string, InputFile>();
  for (const entry of entries) {
    const name = posix.normalize(entry.entryName.replaceAll("\\", "/"));
    if (entry.isDirectory || !isVisible(name)) continue;
    files.set(name.toLowerCase(), {
      name,
      open() {
        checkBytes(`Unpacked, "${name}"`, entry.header.size);
        if (entry.header.encrypted) throw new Error(`"${name}" has a password. Unpack the zip first.`);
        let data;
        try {
          data = entry.getData();
        } catch (cause) {
          throw damaged(cause);
        }
        return gunzipped(inMemory(data));
      },
      sibling: (other) => files.get(posix.join(posix.dirname(name), other).toLowerCase()),
    });
  }
  return [...files.values()];
}
