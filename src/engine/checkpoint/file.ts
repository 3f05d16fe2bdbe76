import { createHash } from "node:crypto";
import { fromFormat1 } from "./migrate.js";

// The file is a line of text (the mark, the format's version and two lengths), JSON, the blobs, and a SHA-256 of all that.

const MARK = "Biotope checkpoint";
const VERSION = 2;
const HASH = 32;
/** The most that Node reads at once. */
const MAX_BYTES = 2 ** 31 - 1;

export function toBytes(json: object, blobs: readonly Uint8Array[]): Buffer {
  const text = Buffer.from(JSON.stringify({ ...json, blobs: blobs.map(({ length }) => length) }));
  const length = blobs.reduce((sum, blob) => sum + blob.length, text.length);
  if (length > MAX_BYTES - 100)
    throw new Error(`The state has ${length} bytes, and the limit for a checkpoint is ${MAX_BYTES}.`);
  const parts = [Buffer.from(`${MARK} ${VERSION} ${text.length} ${length}\n`), text, ...blobs];
  return Buffer.concat([...parts, parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest()]);
}

export function fromBytes(bytes: Buffer): { json: unknown; blobs: Uint8Array[] } {
  const header = new RegExp(`^${MARK} (\\d+) (?:(\\d+) (\\d+)\\n)?`).exec(bytes.toString("latin1", 0, 100));
  if (!header) throw new Error("It is not a checkpoint, or is cut short. Give a file that save() wrote.");
  const [version, textLength, length] = header.slice(1).map(Number);
  if (version > VERSION)
    throw new Error(`It has format ${version}, and this Biotope reads up to ${VERSION}. Upgrade Biotope.`);
  const start = header[0].length;
  if (!(bytes.length >= start + length + HASH))
    throw new Error(
      `It is cut short: it has ${bytes.length} bytes of ${start + length + HASH || "more"}. Copy or save it again.`,
    );
  if (!createHash("sha256").update(bytes.subarray(0, -HASH)).digest().equals(bytes.subarray(-HASH)))
    throw new Error("It is damaged: its checksum is wrong. Copy or save it again.");
  const json = JSON.parse(bytes.toString("utf8", start, start + textLength));
  if (version < 2) json.nodes = fromFormat1(json.nodes);
  let at = start + textLength;
  return { json, blobs: (json.blobs as number[]).map((size) => bytes.subarray(at, (at += size))) };
}
