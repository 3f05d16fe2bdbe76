import { isAscii } from "node:buffer";
import { createHash } from "node:crypto";
import { checkRoomToParse } from "../../util/json.js";
import { checkMemory, LESS_STATE } from "../../util/memory.js";
import { fromFormat1 } from "./migrate.js";

// The file is a line of text (the mark, the format's version and two lengths), JSON, the blobs, and a SHA-256 of all that.

const MARK = "Biotope checkpoint";
const VERSION = 2;
const HASH = 32;
/** The most that Node reads at once. */
const MAX_BYTES = 2 ** 31 - 1;

/** Near the longest text that Node can hold. */
const MAX_TEXT = 500_000_000;
const ITEMS_AT_ONCE = 4096;

/** The JSON, written a part at a time, since the heap may have no room for all of it. */
function textOf({ nodes, ...rest }: { nodes?: unknown[] }): Buffer[] {
  const parts: Buffer[] = [];
  let length = 0;
  const tooLong = (): Error =>
    new Error(`The state's objects and texts take more than a checkpoint's limit of ${MAX_TEXT} bytes. ${LESS_STATE}.`);
  const write = (text: string): void => {
    parts.push(Buffer.from(text));
    if ((length += parts.at(-1)!.length) > MAX_TEXT) throw tooLong();
  };
  try {
    write(JSON.stringify({ ...rest, nodes: [] }).slice(0, -2));
    for (let at = 0; at < (nodes?.length ?? 0); at += ITEMS_AT_ONCE)
      write((at > 0 ? "," : "") + JSON.stringify(nodes!.slice(at, at + ITEMS_AT_ONCE)).slice(1, -1));
    write("]}");
  } catch (cause) {
    throw cause instanceof RangeError ? tooLong() : cause;
  }
  return parts;
}

export function toBytes(json: object, blobs: readonly Uint8Array[]): Buffer {
  const text = Buffer.concat(textOf({ ...json, blobs: blobs.map(({ length }) => length) } as object));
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
  const written = bytes.subarray(start, start + textLength);
  checkMemory("Its text", { heap: (isAscii(written) ? 1 : 2) * textLength }, LESS_STATE);
  const text = written.toString();
  checkRoomToParse(text, LESS_STATE);
  const json = JSON.parse(text);
  if (version < 2) json.nodes = fromFormat1(json.nodes);
  let at = start + textLength;
  return { json, blobs: (json.blobs as number[]).map((size) => bytes.subarray(at, (at += size))) };
}
