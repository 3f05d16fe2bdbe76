// Keeps the worker's copy of JupyterLite's files, and finds what cells have done to it.
import { DRIVE, type DriveEntry, type DriveWrites } from "../protocol.js";
import { addFile, fetchNow, fs } from "./disk.js";

const FOLDER = "folder";

/** A text for each path, which changes when its file does. It is of the state that the page knows. */
const stamps = new Map<string, string>();

function stampOf(path: string): string {
  const stats = fs.statSync(`${DRIVE}/${path}`);
  return stats.isDirectory() ? FOLDER : String([stats.ino, stats.size, stats.mtimeMs]);
}

export function applyChanges(changed: DriveEntry[], removed: string[]): void {
  for (const path of removed) {
    fs.rmSync(`${DRIVE}/${path}`, { recursive: true, force: true });
    stamps.delete(path);
  }
  for (const { path, url, size } of changed) {
    if (url) addFile(`${DRIVE}/${path}`, size, () => fetchNow(url));
    else fs.mkdirSync(`${DRIVE}/${path}`, { recursive: true });
    stamps.set(path, stampOf(path));
  }
}

/**
 * Since the last call. A file that is still being written has a temporary name. It waits for the end of its cell, or for
 * another to be finished, since that may be a checkpoint which needs its rows.
 */
export function takeWrites(isCellOver: boolean): DriveWrites {
  const paths = fs.readdirSync(DRIVE, { recursive: true }).map(String).sort();
  const present = new Set(paths);
  const removed = [...stamps.keys()].filter((path) => !present.has(path));
  for (const path of removed) stamps.delete(path);
  const changed = paths.filter((path) => stampOf(path) !== stamps.get(path));
  if (!isCellOver && changed.every((path) => /\.tmp\b/.test(path))) return { written: [], removed };
  const written = changed.map((path): DriveWrites["written"][0] => {
    const stamp = stampOf(path);
    stamps.set(path, stamp);
    return [path, stamp === FOLDER ? undefined : (fs.readFileSync(`${DRIVE}/${path}`) as Buffer)];
  });
  return { written, removed };
}
