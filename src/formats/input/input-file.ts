// A file to read, wherever its bytes lie, and the errors of reading one. All is synchronous, since a tick may need a slice.
import { withProj } from "../../core/geo/crs/projection.js";
import { binary } from "#host";
import { withoutPasswords } from "../../core/util/address.js";
import { messageOf, mustBe } from "../../core/util/errors.js";

/** The most that is held in memory at once: a zip, or one file unpacked. */
const MAX_BYTES = 2_000_000_000;
export const MAX_VALUES = 100_000_000;
export const COPY_AGAIN = "Copy or export it again.";

export interface InputFile {
  /** Its path, on disk or in its zip. */
  readonly name: string;
  /** Unpacked. The caller closes it. */
  open(): FileContent;
  /** A file named from this one's folder, in any letter case. */
  sibling(name: string): InputFile | undefined;
}

export interface FileContent {
  readonly size: number;
  /** Opening it again would unpack it again. */
  readonly isInMemory?: boolean;
  /** Throws rather than give fewer bytes. The result may be a view, or else is in `spare` if that has room. */
  read(offset: number, length: number, spare?: Uint8Array): Uint8Array;
  close(): void;
}

export const baseName = (path: string): string => /[^/\\]*$/.exec(path)![0];
export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** In lower case, without ".gz". */
export function endingOf(name: string): string {
  return /(?<=[^/\\])\.[^./\\]*$/.exec(name.replace(/\.gz$/i, ""))?.[0].toLowerCase() ?? "";
}

export function withoutEnding(name: string): string {
  const unzipped = name.replace(/\.gz$/i, "");
  return unzipped.slice(0, unzipped.length - endingOf(name).length);
}

/** The file with another ending, or with one more where `ending` starts with "+". */
export function sideFile(file: InputFile, ending: string): InputFile | undefined {
  const name = baseName(file.name).replace(/\.gz$/i, "");
  const side = ending[0] === "+" ? name + ending.slice(1) : withoutEnding(name) + ending;
  return file.sibling(side) ?? file.sibling(`${side}.gz`);
}

export function withContent<T>(file: InputFile, use: (content: FileContent) => T): T {
  const content = file.open();
  try {
    return use(content);
  } finally {
    content.close();
  }
}

export function bytesOf(file: InputFile): Uint8Array {
  return withContent(file, (content) => content.read(0, content.size));
}

/** Of a small file, such as a side file. Bytes that are not UTF-8 are let pass. */
export function utf8Of(file: InputFile): string {
  return new TextDecoder().decode(bytesOf(file));
}

/** The first bytes, as text to match a signature against. */
export function headOf(content: FileContent, length = 1024): string {
  return binary.latin1(content.read(0, Math.min(length, content.size)));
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

export function undamaged<T>(read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw damaged(cause);
  }
}

/** Puts the file's name on whatever goes wrong. */
export async function reading<T>(path: string, read: () => T | Promise<T>): Promise<T> {
  if (typeof path !== "string") throw mustBe("A path", "a string", path);
  try {
    return await withProj(read);
  } catch (cause) {
    throw cannotRead(path, cause);
  }
}

export function cannotRead(name: string, cause: unknown): Error {
  return new Error(`Cannot read "${withoutPasswords(name)}". ${messageOf(cause)}`);
}

/** Not one of the copies that macOS adds, or of Excel's locks, which bear the names of real files. */
export function isVisible(name: string): boolean {
  return !/(^|\/)(__MACOSX\/|~\$|\.[^./])/.test(name);
}

export function inMemory(bytes: Uint8Array): FileContent {
  return {
    size: bytes.length,
    isInMemory: true,
    read(offset, length) {
      checkRange(offset, length, bytes.length);
      return bytes.subarray(offset, offset + length);
    },
    close() {},
  };
}

export function checkRange(offset: number, length: number, size: number): void {
  if (!(offset + length <= size))
    throw new Error(`It is cut short: it has ${size} bytes of ${offset + length}. ${COPY_AGAIN}`);
}

/** The content itself, unless it is gzipped. */
export function gunzipped(content: FileContent): FileContent {
  let packed;
  try {
    if (headOf(content, 2) !== "\x1f\x8b") return content;
    packed = content.read(0, content.size);
  } catch (cause) {
    content.close();
    throw cause;
  }
  content.close();
  const claimed = packed.length > 18 ? viewOf(packed).getUint32(packed.length - 4, true) : 0;
  // In a file that is cut short these four bytes are noise, and deflate packs at most 1032 to 1.
  const size = claimed <= 1032 * packed.length ? claimed : 0;
  checkBytes("It is cut short, or else unpacked it", size);
  try {
    return inMemory(binary.inflate("gzip", packed, Math.max(size, 2 ** 16), MAX_BYTES));
  } catch (cause) {
    if (cause instanceof RangeError)
      throw new Error(`Unpacked, it is over the limit of ${MAX_BYTES} bytes. Unpack it first.`);
    throw damaged(cause);
  }
}
