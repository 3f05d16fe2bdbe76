// Changes a file that other processes may be changing too.
import { randomInt } from "node:crypto";
import { statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { idleTime, isAbandoned, removeTemporary, temporariesOf } from "./temporary.js";
import { OutputFile } from "./write.js";

/** In milliseconds. A writer that has not touched its file for so long loses its turn. */
const STALLED_AFTER = 20_000;
const ATTEMPTS = 3;

/**
 * As `writeWith`, for a file that is made from its old content. Writers take turns, and the temporary file is the lock:
 * a writer goes ahead only if its own is the only one. One whose lock is broken has lost its file, and starts again.
 */
export async function updateWith(path: string, fill: (output: OutputFile) => void): Promise<void> {
  for (let attempts = 0; attempts < ATTEMPTS; await setTimeout(randomInt(10, 100))) {
    const output = new OutputFile(path);
    try {
      if (!isOnlyWriter(output)) continue;
      const before = versionOf(path);
      fill(output);
      // Other programs know nothing of the lock.
      if (output.isInPlace && versionOf(path) === before) return output.commit();
      attempts++;
    } finally {
      output.discard();
    }
  }
  throw new Error("Another program keeps changing it. Wait for that program, or choose another path.");
}

function isOnlyWriter({ target, part, temporary }: OutputFile): boolean {
  const others = temporariesOf(target, part).filter((other) => other !== temporary);
  const gone = others.filter((other) => isAbandoned(other) || idleTime(other) > STALLED_AFTER);
  gone.forEach(removeTemporary);
  return gone.length === others.length;
}

/** With SQLite's journals, where a change may be under way. */
function versionOf(path: string): string {
  const stats = ["", "-wal", "-journal"].map((ending) => statSync(path + ending, { throwIfNoEntry: false }));
  return String(stats.map((it) => it?.size && [it.ino, it.size, it.mtimeMs]));
}
