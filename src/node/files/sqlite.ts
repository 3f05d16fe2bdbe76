// Opens SQLite databases, whose library needs a file on the disk.
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import sqlite, { type Database } from "node-sqlite3-wasm";
import { COPY_AGAIN, damaged, headOf, type InputFile, sideFile, withContent } from "../../formats/input/input-file.js";

export const SIGNATURE = "SQLite format 3\0";

export function open(path: string): Database {
  const database = new sqlite.Database(path);
  // Without shared memory, only this mode can open a database that has a write-ahead log.
  database.exec("pragma locking_mode = exclusive");
  return database;
}

/** Works on a copy: the library locks a database by making a folder beside it, even to read. */
export function withDatabase<T>(file: InputFile, use: (database: Database) => T): T {
  const folder = mkdtempSync(join(tmpdir(), "biotope-"));
  let database;
  try {
    for (const [source, name] of [
      [file, "copy"],
      [sideFile(file, "+-wal"), "copy-wal"],
    ] as const) {
      if (!source) continue;
      withContent(source, (content) => {
        if (source === file && headOf(content, 16) !== SIGNATURE)
          throw new Error(`It is not an SQLite database or a GeoPackage. ${COPY_AGAIN}`);
        const handle = openSync(join(folder, name), "w");
        const piece = Buffer.allocUnsafe(2 ** 22);
        try {
          for (let at = 0; at < content.size; at += piece.length)
            writeFileSync(handle, content.read(at, Math.min(piece.length, content.size - at), piece));
        } finally {
          closeSync(handle);
        }
      });
    }
    return use((database = open(join(folder, "copy"))));
  } catch (error) {
    throw error instanceof sqlite.SQLite3Error ? damaged(error) : error;
  } finally {
    database?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
