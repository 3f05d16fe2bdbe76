// Writes tables into an SQLite database, and keeps its others.
import { copyFileSync, existsSync, statSync, truncateSync } from "node:fs";
import sqlite, { type Database, type JSValue, type QueryResult } from "node-sqlite3-wasm";
import { headOf, withContent } from "../../../formats/input/input-file.js";
import { columnsOf, identifier } from "../../../formats/table/sqlite.js";
import type { ColumnKind, TakeColumns, TypedTable } from "../../../formats/table/values.js";
import { fileOnDisk } from "../../files/disk.js";
import { open, SIGNATURE } from "../../files/sqlite.js";
import { updateWith } from "../../files/update.js";
import { OutputFile } from "../../files/write.js";

const TYPES: Record<ColumnKind, string> = {
  whole: "INTEGER",
  number: "REAL",
  boolean: "BOOLEAN",
  date: "DATETIME",
  text: "TEXT",
  mixed: "",
};

/** Whether `path` holds a database, whose other tables are to be kept. */
export function hasDatabase(path: string): boolean {
  if (!existsSync(path) || statSync(path).size === 0) return false;
  if (withContent(fileOnDisk(path), (content) => headOf(content, 16)) !== SIGNATURE)
    throw new Error("A file is there that is not an SQLite database. Remove it, or choose another path.");
  if (["-wal", "-journal"].some((ending) => statSync(path + ending, { throwIfNoEntry: false })?.size))
    throw new Error("Another program has unsaved changes to it. Close that program, or choose another path.");
  return true;
}

/** Puts these tables into the database at `path`, and keeps its others. */
export function writeSqlite(path: string, tables: ReadonlyMap<string, TypedTable>): Promise<void> {
  return updateDatabase(path, (copy, isNew) => {
    // From an empty file, the same rows always give the same bytes.
    if (!isNew && changing(copy, (database) => dropTables(database, tables.keys()))) truncateSync(copy);
    changing(copy, (database) => tables.forEach((rows, table) => addTable(database, table, rows)));
  });
}

/** Changes the database at `path`, or makes one, whole or not at all. */
export function changeDatabase(path: string, change: (database: Database) => void): Promise<void> {
  return updateDatabase(path, (copy) => changing(copy, change));
}

function updateDatabase(path: string, change: (copy: string, isNew: boolean) => void): Promise<void> {
  return updateWith(path, ({ temporary }) => {
    try {
      const isNew = !hasDatabase(path);
      if (!isNew) copyFileSync(path, temporary);
      change(temporary, isNew);
    } catch (error) {
      // The library hides why a write to the disk has failed.
      const isOfDisk = error instanceof sqlite.SQLite3Error && /disk is full|disk I\/O/.test(error.message);
      throw isOfDisk ? Object.assign(error, { code: "ENOSPC", syscall: "write" }) : error;
    }
  });
}

function changing<T>(path: string, change: (database: Database) => T): T {
  const database = open(path);
  try {
    // The file is thrown away if anything fails, so it needs no journal.
    database.exec("pragma journal_mode = off; pragma synchronous = off; begin");
    const result = change(database);
    database.exec("commit");
    return result;
  } finally {
    database.close();
  }
}

/** Returns whether nothing is left. */
function dropTables(database: Database, tables: Iterable<string>): boolean {
  for (const table of tables) database.exec(`drop table if exists ${identifier(table)}`);
  return !database.get(
    "select 1 from sqlite_master union select 1 from pragma_user_version, pragma_application_id where user_version or application_id",
  );
}

function addTable(database: Database, table: string, rows: TypedTable): void {
  const { names, kinds } = rows;
  if (names.length === 0) return;
  database.exec(
    `create table ${identifier(table)} (${names.map((name, i) => `${identifier(name)} ${TYPES[kinds[i] ?? "mixed"]}`)})`,
  );
  const insert = database.prepare(`insert into ${identifier(table)} values (${names.map(() => "?")})`);
  try {
    for (const columns of rows.batches())
      for (let row = 0; row < columns[0].length; row++)
        insert.run(
          columns.map((values) =>
            values[row] instanceof Date ? (values[row] as Date).toISOString() : (values[row] as JSValue),
          ),
        );
  } finally {
    insert.finalize();
  }
}

/** Gives `take` a table's columns, a few rows at a time, for as long as it asks for more. */
export function scanSqlite(path: string, table: string, take: TakeColumns): void {
  // On a copy, since the library makes a folder beside a database even to read it.
  const copy = new OutputFile(path);
  try {
    copyFileSync(path, copy.temporary);
    changing(copy.temporary, (database) => {
      const names = columnsOf(database, table).map(({ name }) => name);
      const select = database.prepare(`select * from ${identifier(table)}`);
      const columnsIn = (rows: QueryResult[]): unknown[][] => names.map((name) => rows.map((row) => row[name]));
      try {
        const rows: QueryResult[] = [];
        for (const row of select.iterate()) if (rows.push(row) === 1024 && !take(columnsIn(rows.splice(0)))) return;
        take(columnsIn(rows));
      } finally {
        select.finalize();
      }
    });
  } finally {
    copy.discard();
  }
}
