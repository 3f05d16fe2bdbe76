import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import sqlite, { type Database } from "node-sqlite3-wasm";
import { longList } from "../../core/util/arrays.js";
import { checkMemory, MemoryWatch, SPLIT } from "../../core/util/memory.js";
import { tryTimes } from "../../core/util/time.js";
import { checkValueCount, COPY_AGAIN, damaged, headOf, type InputFile, sideFile, withContent } from "../input-file.js";
import type { Choose } from "../records.js";

export const SIGNATURE = "SQLite format 3\0";

export const identifier = (name: string): string => `"${name.replaceAll('"', '""')}"`;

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

export function columnsOf(
  database: Database,
  table: string,
): { name: string; isKey: boolean; convert(value: unknown): unknown }[] {
  return database
    .all("select name, upper(type) as type, pk from pragma_table_xinfo(?) where hidden != 1", [table])
    .map(({ name, type, pk }) => ({
      name: String(name),
      isKey: pk === 1,
      convert(value) {
        if (typeof value === "bigint") return String(value);
        if (type === "BOOLEAN" && typeof value === "number") return value !== 0;
        const time = type === "DATETIME" && typeof value === "string" && tryTimes([value]);
        return time ? new Date(time[0]) : value;
      },
    }));
}

export function countRows(database: Database, table: string): number {
  return Number(database.get(`select count(*) as count from ${identifier(table)}`)!.count);
}

export function readSqlite(file: InputFile, choose: Choose): Map<string, unknown[]> {
  return withDatabase(file, (database) => {
    const tables = database
      .all("select name from sqlite_master where type in ('table', 'view') and name not glob 'sqlite_*'")
      .map(({ name }) => String(name));
    const table = tables[choose(tables)];
    const [columns, length] = [columnsOf(database, table), countRows(database, table)];
    checkValueCount(length * columns.length);
    checkMemory("Reading it", { heap: 8 * length * columns.length }, SPLIT);
    const values = columns.map(() => longList<unknown>(length).fill(null));
    const watch = new MemoryWatch("Reading it", length, SPLIT);
    const statement = database.prepare(`select * from ${identifier(table)}`);
    try {
      let done = 0;
      for (const row of statement.iterate()) {
        columns.forEach(({ name, convert }, i) => (values[i][done] = convert(row[name])));
        watch.step(++done);
      }
    } finally {
      statement.finalize();
    }
    return new Map(columns.map(({ name }, i) => [name, values[i]]));
  });
}
