import { randomUUID } from "node:crypto";
import { closeSync, mkdirSync, openSync, renameSync, rmSync, statSync, writeFileSync, writeSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { messageOf, mustBe } from "../base/errors.js";

const TEXT_AT_ONCE = 2 ** 16;
const unfinished = new Set<Output>();
const discardAll = (): void => unfinished.forEach((output) => output.discard());

/** A file in the making. A reader of its path finds the old content or the new, never a part of either. */
export class Output {
  /** In the same folder, because a rename cannot cross file systems. */
  readonly temporary: string;
  private readonly target: string;
  private handle: number | undefined;
  private text = "";

  constructor(path: string) {
    this.target = resolve(path);
    this.temporary = join(dirname(this.target), `.${randomUUID()}.tmp`);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
      throw new Error("It is a folder. Give the path of a file.");
    mkdirSync(dirname(this.target), { recursive: true });
    this.handle = openSync(this.temporary, "wx");
    if (unfinished.size === 0) process.on("exit", discardAll);
    unfinished.add(this);
  }

  write(data: string | Uint8Array): void {
    if (typeof data === "string" && (this.text += data).length < TEXT_AT_ONCE) return;
    this.flush();
    if (typeof data !== "string") writeFileSync(this.handle!, data);
  }

  /** Replaces bytes that were written before. */
  patch(offset: number, data: Uint8Array): void {
    writeSync(this.handle!, data, 0, data.length, offset);
  }

  commit(): void {
    this.flush();
    this.close();
    renameSync(this.temporary, this.target);
    this.discard();
  }

  /** Does nothing after a commit. */
  discard(): void {
    this.close();
    rmSync(this.temporary, { force: true });
    if (unfinished.delete(this) && unfinished.size === 0) process.off("exit", discardAll);
  }

  private flush(): void {
    if (this.text) writeFileSync(this.handle!, this.text);
    this.text = "";
  }

  private close(): void {
    if (this.handle !== undefined) closeSync(this.handle);
    this.handle = undefined;
  }
}

/** Puts the file's name on whatever goes wrong. */
export function writing<T>(path: string, write: () => T): T {
  if (typeof path !== "string") throw mustBe("A path", "a string", path);
  try {
    return write();
  } catch (cause) {
    if (!(cause as NodeJS.ErrnoException)?.syscall)
      throw new Error(`Cannot write "${path}". ${messageOf(cause)}`, { cause });
    const remedy = "Choose a file in a folder that you can write to, on a disk with free space.";
    throw new Error(`Cannot write "${path}" (${messageOf(cause).split(",")[0]}). ${remedy}`, { cause });
  }
}

/** Writes a file and its folder, whole or not at all. */
export function writeWith(path: string, fill: (output: Output) => void): void {
  const output = new Output(path);
  try {
    fill(output);
    output.commit();
  } finally {
    output.discard();
  }
}

export async function writeWhole(path: string, data: string | Uint8Array): Promise<void> {
  writing(path, () => writeWith(path, (output) => output.write(data)));
}
