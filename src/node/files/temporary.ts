// A temporary file's name says what it is for and who writes it, so that a later writer can find what a killed one left.
import { createHash, randomBytes } from "node:crypto";
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { threadId } from "node:worker_threads";

/** In milliseconds. A writer on another machine counts as gone once its file has lain untouched for so long. */
const ABANDONED_AFTER = 60_000;

const shortHash = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 8);
const HOST = shortHash(hostname());

/** The temporary files that this thread has open. */
export const inUse = new Set<string>();

/** `part` tells apart the files that one target needs, such as the rows of each of a database's tables. */
function prefixOf(target: string, part: string): string {
  const name = basename(target);
  return `.${[...name].slice(0, 40).join("")}.${shortHash(`${name}/${part}`)}.`;
}

/** In the target's folder, because a rename cannot cross file systems. */
export function newTemporary(target: string, part: string): string {
  const writer = [HOST, process.pid, threadId, randomBytes(4).toString("hex")].join("-");
  return join(dirname(target), `${prefixOf(target, part)}${writer}.tmp`);
}

function listTemporaries(folder: string): string[] {
  return readdirSync(folder).filter((name) => name.endsWith(".tmp"));
}

/** Those of every writer, living or not. */
export function temporariesOf(target: string, part: string, names = listTemporaries(dirname(target))): string[] {
  const prefix = prefixOf(target, part);
  return names.filter((name) => name.startsWith(prefix)).map((name) => join(dirname(target), name));
}

function modifiedAt(temporary: string): number {
  return statSync(temporary, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** In milliseconds. */
export function idleTime(temporary: string): number {
  return Math.abs(Date.now() - modifiedAt(temporary));
}

/** Whether its writer is certain to write no more. */
export function hasEnded(temporary: string): boolean {
  const [host, pid, thread] = writerOf(temporary);
  if (host !== HOST) return false;
  if (Number(pid) === process.pid) return Number(thread) === threadId && !inUse.has(temporary);
  try {
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

function writerOf(temporary: string): string[] {
  return temporary.split(".").at(-2)!.split("-");
}

let resumedAt = -Infinity;

/** For a process that resumes a run: whoever wrote to its paths before is gone, even on another machine. */
export function takeOverEarlierFiles(): void {
  resumedAt = Date.now();
}

export function isAbandoned(temporary: string): boolean {
  if (inUse.has(temporary)) return false;
  if (hasEnded(temporary) || modifiedAt(temporary) < resumedAt) return true;
  return writerOf(temporary)[0] !== HOST && idleTime(temporary) > ABANDONED_AFTER;
}

export function removeTemporary(temporary: string): void {
  // SQLite locks a file by making a folder beside it.
  for (const path of [`${temporary}.lock`, temporary].filter((it) => existsSync(it)))
    rmSync(path, { recursive: true, force: true });
}

/** Kept for a hundred times as long as they took, or a run that writes a file each tick would take quadratic time. */
const listings = new Map<string, { names: string[]; until: number }>();

export function removeAbandoned(target: string, part = ""): void {
  const [folder, began] = [dirname(target), performance.now()];
  for (const [listed, { until }] of listings) if (until < began) listings.delete(listed);
  try {
    const names = listings.get(folder)?.names ?? listTemporaries(folder);
    if (!listings.has(folder)) listings.set(folder, { names, until: began + 100 * (performance.now() - began) });
    temporariesOf(target, part, names).filter(isAbandoned).forEach(removeTemporary);
  } catch {
    // They may be another user's, which is no reason to fail a write.
  }
}
