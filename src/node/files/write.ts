// Writes a file whole or not at all, and says why where it cannot.
import { closeSync, fstatSync, fsyncSync, mkdirSync, openSync, renameSync, statSync, writeSync } from "node:fs";
import { constants } from "node:os";
import { dirname, resolve } from "node:path";
import { isAddress, withoutPasswords } from "../../core/util/address.js";
import { messageOf, mustBe } from "../../core/util/errors.js";
import { inUse, newTemporary, removeAbandoned, removeTemporary } from "./temporary.js";

const TEXT_AT_ONCE = 2 ** 16;
const unfinished = new Set<OutputFile>();
const discardAll = (): void => unfinished.forEach((output) => output.discard());

/** A file in the making. A reader of its path finds the old content or the new, never a part of either. */
export class OutputFile {
  readonly temporary: string;
  readonly target: string;
  /** In bytes, without the text that waits to be written. */
  size = 0;
  /** Whether a checkpoint needs the temporary file, which then outlives a failure. */
  isKept = false;
  protected handle: number | undefined;
  protected text = "";

  constructor(
    path: string,
    readonly part = "",
  ) {
    if (isAddress(path)) throw new Error("Only tables and vectors go to a database. Give the path of a file.");
    this.target = resolve(path);
    this.temporary = newTemporary(this.target, part);
    const old = statSync(path, { throwIfNoEntry: false });
    if (old ? !old.isFile() : /(^|[/\\])$/.test(path))
      throw new Error(`It is a ${!old || old.isDirectory() ? "folder" : "device or a pipe"}. Give the path of a file.`);
    mkdirSync(dirname(this.target), { recursive: true });
    this.handle = openSync(this.temporary, "wx");
    if (unfinished.size === 0) process.on("exit", discardAll);
    unfinished.add(this);
    inUse.add(this.temporary);
  }

  write(data: string | Uint8Array): void {
    if (typeof data === "string" && (this.text += data).length < TEXT_AT_ONCE) return;
    this.flush();
    if (typeof data !== "string") this.add(data);
  }

  /** Writes at a place of the caller's choice, such as over earlier bytes. */
  patch(offset: number, data: Uint8Array): void {
    for (let at = 0; at < data.length;) at += writeSync(this.handle!, data, at, data.length - at, offset + at);
  }

  /** What has been written then outlasts a failure of the machine. */
  sync(): void {
    this.flush();
    fsyncSync(this.handle!);
  }

  /** Otherwise another writer has removed the temporary file. */
  get isInPlace(): boolean {
    return statSync(this.temporary, { throwIfNoEntry: false })?.ino === fstatSync(this.handle!).ino;
  }

  commit(): void {
    this.flush();
    if (!this.isInPlace)
      throw new Error(
        "Its temporary file is gone, as when another run takes it over. Give each run a path of its own.",
      );
    this.close();
    renameSync(this.temporary, this.target);
    this.retire();
  }

  /** Once the target is in place, neither this file nor those of killed writers are needed. */
  retire(): void {
    this.isKept = false;
    this.discard();
    removeAbandoned(this.target, this.part);
  }

  /** Does nothing after a commit. */
  discard(): void {
    if (!unfinished.delete(this)) return;
    if (unfinished.size === 0) process.off("exit", discardAll);
    inUse.delete(this.temporary);
    this.close();
    if (!this.isKept) removeTemporary(this.temporary);
  }

  protected add(bytes: Uint8Array): void {
    this.patch(this.size, bytes);
    this.size += bytes.length;
  }

  protected flush(): void {
    if (this.text) this.add(Buffer.from(this.text));
    this.text = "";
  }

  protected close(): void {
    const { handle } = this;
    this.handle = undefined;
    if (handle !== undefined) closeSync(handle);
  }
}

/** Whether a full disk, a quota or a limit on a file's size is the cause. */
export function isDiskFull(error: unknown): boolean {
  if (typeof error !== "object" || error === null) return false;
  const { code, errno, cause } = error as NodeJS.ErrnoException;
  return code === "ENOSPC" || code === "EFBIG" || errno === -constants.errno.EDQUOT || isDiskFull(cause);
}

export function cannotWrite(path: string, cause: unknown): Error {
  path = withoutPasswords(path);
  if (!(cause as NodeJS.ErrnoException)?.syscall)
    return new Error(`Cannot write "${path}". ${messageOf(cause)}`, { cause });
  const remedy = isDiskFull(cause)
    ? "The disk is full, or a quota is used up. Free some space, or choose another disk."
    : "Choose a file in a folder that you can write to.";
  return new Error(`Cannot write "${path}" (${messageOf(cause).split(",")[0]}). ${remedy}`, { cause });
}

/** Puts the file's name on whatever goes wrong. */
export function writing<T>(path: string, write: () => T): T {
  if (typeof path !== "string") throw mustBe("A path", "a string", path);
  try {
    return write();
  } catch (cause) {
    throw cannotWrite(path, cause);
  }
}

/** Tries a path before long work, and leaves a file that is there as it is. */
export function checkWritable(path: string): void {
  writing(path, () => {
    const output = new OutputFile(path);
    try {
      output.write(new Uint8Array(1));
    } finally {
      output.discard();
    }
  });
}

/** Writes a file and its folder, whole or not at all. */
export function writeWith(path: string, fill: (output: OutputFile) => void): void {
  const output = new OutputFile(path);
  try {
    fill(output);
    output.commit();
  } finally {
    output.discard();
  }
}

export async function writeWhole(path: string, data: string | Uint8Array): Promise<void> {
  writing(path, () => writeWith(path, (output) => (output.write(data), output.sync())));
}
