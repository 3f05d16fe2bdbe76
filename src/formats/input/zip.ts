// The files in a zip, each unpacked when it is opened. The libraries for this either need Node or cannot use its zlib.
import { crc32 } from "@exodus/bytes/crc.js";
import { binary } from "#host";
import {
  bytesOf,
  checkBytes,
  gunzipped,
  inMemory,
  type InputFile,
  isVisible,
  undamaged,
  viewOf,
} from "./input-file.js";

/** The four bytes that each kind of record begins with. */
const [FILE, ENTRY, END, ZIP64_LOCATOR] = [0x04034b50, 0x02014b50, 0x06054b50, 0x07064b50];
const [STORED, DEFLATED] = [0, 8];
/** In place of a size or an offset that is in the entry's Zip64 field. */
const IN_ZIP64 = 0xffffffff;

interface ZipEntry {
  name: string;
  isEncrypted: boolean;
  method: number;
  crc: number;
  size: number;
  packedSize: number;
  offset: number;
}

export function filesInZip(zip: InputFile): InputFile[] {
  const bytes = bytesOf(zip);
  const files = new Map<string, InputFile>();
  for (const entry of undamaged(() => entriesOf(bytes))) {
    const name = normalized(entry.name);
    if (/[/\\]$/.test(entry.name) || !isVisible(name)) continue;
    files.set(name.toLowerCase(), {
      name,
      open() {
        checkBytes(`Unpacked, "${name}"`, entry.size);
        if (entry.isEncrypted) throw new Error(`"${name}" has a password. Unpack the zip first.`);
        if (entry.method !== STORED && entry.method !== DEFLATED)
          throw new Error(`"${name}" is packed by method ${entry.method}, which is not read. Unpack the zip first.`);
        return gunzipped(inMemory(undamaged(() => unpack(bytes, entry))));
      },
      sibling: (other) => files.get(normalized(`${name}/../${other}`).toLowerCase()),
    });
  }
  return [...files.values()];
}

function normalized(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/))
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  return parts.join("/");
}

/** From the directory at the zip's end, which a comment may follow. */
function entriesOf(bytes: Uint8Array): ZipEntry[] {
  const view = viewOf(bytes);
  const short = (at: number): number => view.getUint16(at, true);
  const int = (at: number): number => view.getUint32(at, true);
  const long = (at: number): number => Number(view.getBigUint64(at, true));
  let end = bytes.length - 22;
  while (end >= 0 && int(end) !== END) end--;
  if (end < 0) throw new Error("it has no list of files at its end");
  const zip64 = end >= 20 && int(end - 20) === ZIP64_LOCATOR ? long(end - 12) : undefined;
  const [count, start] = zip64 === undefined ? [short(end + 10), int(end + 16)] : [long(zip64 + 32), long(zip64 + 48)];

  const entries: ZipEntry[] = [];
  for (let at = start; entries.length < count;) {
    if (int(at) !== ENTRY) throw new Error("its list of files is broken");
    const fields = at + 46 + short(at + 28);
    const comment = fields + short(at + 30);
    let field = fields;
    while (field + 4 <= comment && short(field) !== 1) field += 4 + short(field + 2);
    const [size, packedSize, offset] = [int(at + 24), int(at + 20), int(at + 42)].map((value) =>
      value === IN_ZIP64 && field < comment ? long((field += 8) - 4) : value,
    );
    const name = new TextDecoder().decode(bytes.subarray(at + 46, fields));
    const isEncrypted = (short(at + 8) & 1) === 1;
    entries.push({ name, isEncrypted, method: short(at + 10), crc: int(at + 16), size, packedSize, offset });
    at = comment + short(at + 32);
  }
  return entries;
}

function unpack(zip: Uint8Array, { name, method, crc, size, packedSize, offset }: ZipEntry): Uint8Array {
  const view = viewOf(zip);
  if (view.getUint32(offset, true) !== FILE) throw new Error(`"${name}" is not where its list of files says`);
  const start = offset + 30 + view.getUint16(offset + 26, true) + view.getUint16(offset + 28, true);
  const packed = zip.subarray(start, start + packedSize);
  const likely = Math.min(size, 1032 * packed.length);
  const bytes =
    method === STORED || size === 0 ? packed.subarray(0, size) : binary.inflate("none", packed, likely, size);
  if (crc32(bytes) !== crc) throw new Error(`"${name}" has a wrong checksum`);
  return bytes;
}
