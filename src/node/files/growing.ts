// A file that is written a tick at a time, and that a resumed run can take over.
import { createHash, type Hash } from "node:crypto";
import { constants, copyFileSync, createReadStream, ftruncateSync, openSync, renameSync, statSync } from "node:fs";
import { hasEnded, removeTemporary, temporariesOf } from "./temporary.js";
import { OutputFile } from "./write.js";

/** How far a file has come, with a SHA-256 by which to know it again. */
export interface FileProgress {
  readonly bytes: number;
  readonly hash: string;
}

const ZEROS = new Uint8Array(2 ** 16);

/** An output that grows by whole pieces, such as ticks, and that a later process can go on with. */
export class GrowingOutput extends OutputFile {
  private hash = createHash("sha256");
  /** Where the reserved room ends. */
  private reserved = 0;
  /** Set while a piece is written, and left so by one that fails. */
  private pieceStart: number | undefined = undefined;
  private goesOn = false;

  /**
   * Keeps all that `fill` writes, with `room` to spare, or else none. With `hasMore`, the next call goes on with the piece.
   * After a failure, the file can only be finished.
   */
  append(fill: () => void, room = 0, hasMore = false): void {
    if (!this.goesOn) this.dropCutPiece();
    this.pieceStart ??= this.size;
    this.goesOn = false;
    fill();
    this.flush();
    this.reserve(room);
    if (hasMore) this.goesOn = true;
    else this.pieceStart = undefined;
  }

  /** Not in a `catch`, since a notebook's interrupt can stop code with none. */
  dropCutPiece(): void {
    this.goesOn = false;
    if (this.pieceStart !== undefined) [this.size, this.text, this.pieceStart] = [this.pieceStart, "", undefined];
  }

  /** Claims room for so many more bytes, so that they can be written even once the disk is full. */
  reserve(bytes: number): void {
    const wanted = this.size + bytes;
    for (this.reserved = Math.max(this.reserved, this.size); this.reserved < wanted;) {
      const zeros = ZEROS.subarray(0, Math.max(4096, wanted - this.reserved));
      this.patch(this.reserved, zeros);
      this.reserved += zeros.length;
    }
  }

  truncate(size: number): void {
    ftruncateSync(this.handle!, size);
    this.size = this.reserved = size;
  }

  /** What has been written then outlasts this process. */
  keep(): void {
    this.sync();
    this.isKept = true;
  }

  get extent(): FileProgress {
    return { bytes: this.size, hash: this.hash.copy().digest("hex") };
  }

  /** Takes over the start of a killed writer's file, or of the finished one. It is false if none starts so. */
  async resume({ bytes, hash: wanted }: FileProgress): Promise<boolean> {
    const others = temporariesOf(this.target, this.part).filter((path) => path !== this.temporary);
    for (const source of [...others, this.target]) {
      const hash = await hashOfStart(source, bytes);
      if (hash?.copy().digest("hex") !== wanted) continue;
      const isFinished = source === this.target;
      this.close();
      // A writer that may still live must not go on writing to the same file.
      if (!isFinished && hasEnded(source)) renameSync(source, this.temporary);
      else copyFileSync(source, this.temporary, constants.COPYFILE_FICLONE);
      [this.isKept, this.hash, this.handle] = [!isFinished, hash, openSync(this.temporary, "r+")];
      this.size = this.reserved = bytes;
      if (!isFinished) removeTemporary(source);
      return true;
    }
    return false;
  }

  override commit(): void {
    this.dropCutPiece();
    this.truncate(this.size);
    super.commit();
  }

  protected override add(bytes: Uint8Array): void {
    super.add(bytes);
    this.hash.update(bytes);
  }
}

async function hashOfStart(path: string, bytes: number): Promise<Hash | undefined> {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? -1) < bytes) return undefined;
  const hash = createHash("sha256");
  // A site's disk heeds the end only with a start.
  const part = { start: 0, end: bytes - 1, highWaterMark: 2 ** 20 };
  if (bytes > 0) for await (const piece of createReadStream(path, part)) hash.update(piece);
  return hash;
}
