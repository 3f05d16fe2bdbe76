// The tiles of a base map, from its server or from the cache, as one picture.
import { createHash } from "node:crypto";
import { mkdir, readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { messageOf } from "../../core/util/errors.js";
import { writeWhole } from "../files/write.js";
import { type RenderedImage, toRgba } from "./render.js";

export const TILE_PIXELS = 256;
const MOST_BYTES = 5_000_000;
/** In milliseconds. */
const [FRESH, PATIENCE] = [30 * 86_400_000, 20_000];
/** Public servers ask for no more. */
const AT_ONCE = 2;

/** Columns may run past the edge of the world. */
export interface TileRange {
  readonly zoom: number;
  readonly left: number;
  readonly top: number;
  readonly across: number;
  readonly down: number;
}

function typeOf(bytes: Buffer): string | undefined {
  if (bytes.toString("latin1", 1, 4) === "PNG" && bytes.includes("IEND")) return "png";
  return bytes[0] === 0xff && bytes[1] === 0xd8 ? "jpeg" : undefined;
}

/** Undefined where the server has none, as some have not for the sea. */
async function download(url: string): Promise<Buffer | undefined> {
  const response = await fetch(url, { headers: { "user-agent": "Biotope" }, signal: AbortSignal.timeout(PATIENCE) });
  if (response.status !== 200) {
    await response.body?.cancel();
    if (response.status === 404 || response.status === 204) return undefined;
    throw new Error(`it answered ${response.status}`);
  }
  const pieces = [];
  let size = 0;
  for await (const piece of response.body as unknown as AsyncIterable<Uint8Array>) {
    if ((size += piece.length) > MOST_BYTES) throw new Error(`it sent over ${MOST_BYTES / 1e6} MB`);
    pieces.push(piece);
  }
  const bytes = Buffer.concat(pieces);
  if (!typeOf(bytes)) throw new Error("it sent no PNG or JPEG");
  return bytes;
}

/** An old tile serves when there is no network. */
async function tileAt(url: string): Promise<Buffer | undefined> {
  const name = createHash("sha256").update(url).digest("hex");
  const path = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "biotope", "tiles", name);
  const kept = await stat(path).catch(() => undefined);
  if (kept && Date.now() - kept.mtimeMs < FRESH) return readFile(path);
  let bytes;
  try {
    bytes = await download(url);
  } catch (error) {
    if (kept) return readFile(path);
    throw error;
  }
  // A home that cannot be written to only makes the next chart slower.
  if (bytes)
    await mkdir(dirname(path), { recursive: true })
      .then(() => writeWhole(path, bytes))
      .catch(() => {});
  return bytes;
}

/** Its colours are multiplied by their opacity. Errors name only the server, since an address may hold a key. */
export async function mosaicOf(address: string, { zoom, left, top, across, down }: TileRange): Promise<RenderedImage> {
  const { host, username, password } = new URL(address);
  if (username || password) throw new Error(`The address of the base map at ${host} must hold no name or password.`);
  const side = 2 ** zoom;
  const images: string[] = [];
  let next = 0;
  const work = async (): Promise<void> => {
    while (next < across * down) {
      const [column, row] = [next % across, Math.floor(next++ / across)];
      const [x, y] = [(((left + column) % side) + side) % side, top + row];
      const parts: Record<string, number> = { z: zoom, x, y, "-y": side - 1 - y };
      const bytes = await tileAt(address.replace(/\{(.+?)\}/g, (_, part) => String(parts[part]))).catch((error) => {
        next = Infinity;
        throw new Error(
          `Cannot get tile ${zoom}/${x}/${y} of the base map from ${host}: ${messageOf(error.cause ?? error)}. Check the address and the network, or leave out basemap().`,
        );
      });
      const place = `x="${column * TILE_PIXELS}" y="${row * TILE_PIXELS}" width="${TILE_PIXELS}" height="${TILE_PIXELS}"`;
      if (bytes) images.push(`<image ${place} href="data:image/${typeOf(bytes)};base64,${bytes.toString("base64")}"/>`);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  if (images.length === 0)
    throw new Error(`${host} has no tiles of this place at zoom ${zoom}. Check the address, or give a lower \`zoom\`.`);
  const size = `width="${across * TILE_PIXELS}" height="${down * TILE_PIXELS}"`;
  return toRgba(`<svg xmlns="http://www.w3.org/2000/svg" ${size}>${images.join("")}</svg>`);
}
