// A throwaway PostgreSQL server with PostGIS, on a free port of the loopback interface.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const PASSWORD = "s3cr3t-Pw";
/** Debian keeps the server's programs off the PATH. */
const DEBIAN = "/usr/lib/postgresql";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** It ends with this process. */
export async function startPostgres() {
  for (const name in process.env) if (name.startsWith("PG")) delete process.env[name];
  const folder = mkdtempSync(join(tmpdir(), "biotope-postgres-"));
  process.env.PGPASSFILE = join(folder, "none");
  const [data, port] = [join(folder, "data"), await freePort()];
  // The server refuses to run as root.
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  const owner = process.getuid?.() === 0 ? { uid: id("-u"), gid: id("-g") } : {};
  if (owner.uid) chownSync(folder, owner.uid, owner.gid);
  const bin = existsSync(DEBIAN) ? join(DEBIAN, readdirSync(DEBIAN).sort()[0], "bin") : "";
  const run = (program, ...words) => execFileSync(join(bin, program), words, { ...owner, cwd: folder, stdio: "pipe" });
  writeFileSync(join(folder, "password"), PASSWORD);
  run("initdb", "-N", "-U", "ada", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--no-locale", data);
  const settings = `-h 127.0.0.1 -p ${port} -k '' -c fsync=off -c jit=off`;
  const start = () => run("pg_ctl", "start", "-w", "-D", data, "-l", "log", "-o", settings);
  const stop = () => run("pg_ctl", "stop", "-m", "immediate", "-D", data);
  start();
  process.on("exit", () => (stop(), rmSync(folder, { recursive: true })));

  const addressOf = (database) => `postgres://ada:${PASSWORD}@127.0.0.1:${port}/${database}`;
  /** What psql prints, with bars between the columns. */
  const sql = (text, database = "gis") =>
    execFileSync(join(bin, "psql"), ["-XAtq", "-v", "ON_ERROR_STOP=1", addressOf(database)], {
      input: text,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  sql("create database gis", "postgres");
  sql("create extension postgis");
  const ogr = `PG:host=127.0.0.1 port=${port} user=ada password=${PASSWORD} dbname=gis`;
  return { port, address: addressOf("gis"), addressOf, ogr, sql, start, stop, folder, owner };
}
