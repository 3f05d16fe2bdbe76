// One connection to a PostgreSQL server, through the optional package pg, with errors that give a remedy.
import { createRequire } from "node:module";
import { userInfo } from "node:os";
import type { Client, Connection as Wire, FieldDef, QueryArrayConfig } from "pg";
import { HIDDEN } from "../../core/util/address.js";
import { messageOf } from "../../core/util/errors.js";
import type { Address } from "./address.js";

/** Values as the server writes them. */
export type TextRow = (string | null)[];

const SECONDS_TO_CONNECT = 15;

/** So that a value's text does not depend on how the server is set up, and a vanished client gives up its locks. */
const SETTINGS = `set client_encoding = 'UTF8'; set timezone = 'UTC'; set datestyle = 'ISO, YMD';
  set intervalstyle = 'iso_8601'; set extra_float_digits = 3; set bytea_output = 'hex';
  set standard_conforming_strings = on; set synchronize_seqscans = off; set cursor_tuple_fraction = 1;
  set tcp_keepalives_idle = 30; set tcp_keepalives_interval = 5`;

const LOG_IN = "Check the user and the password, which goes in the address, in PGPASSWORD or in ~/.pgpass.";

/** By the start of an SQLSTATE, or of a message. */
const REMEDIES: [RegExp, string][] = [
  [/^(28|SASL)/, LOG_IN],
  [/^3D/, "Check the database's name, after the host."],
  [/^3F/, "Create the schema, or choose another."],
  [/^42501/, "Ask the database's owner for that right, or use another table or user."],
  [/^25006/, "A query may only read, and an output needs a server that can be written."],
  [/^2BP01/, "Drop what depends on the table, or write to another."],
  [/^53300/, "Use fewer workers, or try again later."],
  [/^53/, "Free some room on the server."],
  [/^55P03/, "Another program is using the table. End its transaction, or choose another table."],
  [/^57014/, "The server has set a limit of time. Ask for less, or have it raised."],
  [/^E[A-Z_]+ |^timeout/, "Check the host and the port, and that the server is running."],
  [/SSL|certificate/, "Check `sslmode` and `sslrootcert` in the address."],
];

/** By user and server: those that have opened a connection here, for an address that comes back with its own hidden. */
const passwords = new Map<string, string>();

export function driver(): typeof import("pg") {
  const require = createRequire(import.meta.url);
  try {
    require.resolve("pg");
  } catch {
    throw new Error('PostgreSQL needs the package "pg". Install it beside Biotope, with `npm install pg`.');
  }
  return require("pg");
}

/** With none of the driver's objects, which may hold the password. */
export class ServerError extends Error {
  constructor(
    message: string,
    /** The SQLSTATE. */
    readonly code?: string,
  ) {
    super(message);
  }
}

function explained(error: unknown, usual: string): ServerError {
  const { code, hint, errors } = error as { code?: string; hint?: string; errors?: unknown[] };
  const message = messageOf(errors?.[0] ?? error);
  const [, remedy = usual] = REMEDIES.find(([start]) => start.test(code ? `${code} ${message}` : message)) ?? [];
  const cause = /^SASL.*password/.test(message) ? "The server wants a password" : `The cause: ${message}`;
  return new ServerError(`${cause.replace(/\.$/, "")}. ${hint ?? remedy}`, code);
}

export class Connection {
  /** Why, once it is. */
  private lost: unknown = undefined;

  private constructor(private readonly client: Client) {
    client.on("error", (error) => (this.lost ??= error));
  }

  static async open({ server }: Address): Promise<Connection> {
    const { Client } = driver();
    const { dbname = "", connect_timeout: seconds, channel_binding: binding, ...given } = server;
    const account = JSON.stringify([given.user, given.host, given.port]);
    if (given.password === HIDDEN) given.password = passwords.get(account);
    given.user ??= process.env.PGUSER ?? userInfo().username;
    const settings = Object.entries(given).filter((pair): pair is [string, string] => pair[1] !== undefined);
    let connection: Connection | undefined;
    try {
      const client = new Client({
        connectionString: `postgres:///${encodeURI(dbname)}?uselibpqcompat=true&${new URLSearchParams(settings)}`,
        fallback_application_name: "biotope",
        connectionTimeoutMillis: 1000 * (Number(seconds) || SECONDS_TO_CONNECT),
        keepAlive: true,
        keepAliveInitialDelayMillis: 30_000,
        types: { getTypeParser: () => (text: string) => text },
        enableChannelBinding: binding !== "disable",
      });
      connection = new Connection(client);
      await client.connect();
      await client.query(SETTINGS);
    } catch (error) {
      await connection?.close();
      throw explained(error, "Check the address, and that the server is running.");
    }
    if (given.password !== undefined) passwords.set(account, given.password);
    return connection;
  }

  /** Closes it afterwards, which undoes whatever has not been committed. */
  static async with<T>(address: Address, use: (connection: Connection) => Promise<T>): Promise<T> {
    const connection = await Connection.open(address);
    return use(connection).finally(() => connection.close());
  }

  /** One statement: the protocol that takes values refuses a second. */
  query(
    text: string,
    values: unknown[] = [],
  ): Promise<{ rows: TextRow[]; fields: FieldDef[]; rowCount: number | null }> {
    const config = { text, values, rowMode: "array", queryMode: "extended" } as QueryArrayConfig;
    return this.client.query(config).catch((error) => this.fail(error));
  }

  /** Its first row, or an empty one. */
  async row(text: string, values?: unknown[]): Promise<TextRow> {
    return (await this.query(text, values)).rows[0] ?? [];
  }

  /** `text` is a COPY FROM STDIN. The server takes each chunk while the next is made. */
  copy(text: string, chunks: Iterable<string>): Promise<void> {
    return new Promise<void>((resolve, reject) => {
      let hasFailed = false;
      const send = async (wire: Wire & CopyMessages): Promise<void> => {
        for (const chunk of chunks) {
          if (hasFailed) return;
          wire.sendCopyFromChunk(Buffer.from(chunk));
          // Called once all before it has left, or the socket is gone.
          await new Promise((sent) => wire.stream.write("", sent));
        }
        wire.endCopyFrom();
      };
      const request = {
        submit: (wire: Wire) => (wire as Wire & CopyMessages).query(text),
        handleCopyInResponse: (wire: Wire & CopyMessages) =>
          send(wire).catch((error) => wire.sendCopyFail(messageOf(error))),
        handleError: (error: unknown) => ((hasFailed = true), reject(error)),
        handleCommandComplete() {},
        handleReadyForQuery: () => resolve(),
      };
      this.client.query(request);
    }).catch((error) => this.fail(error));
  }

  close(): Promise<void> {
    return this.client.end();
  }

  private fail(error: unknown): never {
    const { code = "", syscall } = error as NodeJS.ErrnoException;
    if (syscall || /^(08|57P)/.test(code)) this.lost ??= error;
    if (!this.lost) throw explained(error, /^(42|22|0A)/.test(code) ? "Mend the query or the name." : "Try it again.");
    throw new ServerError(`The connection was lost (${messageOf(this.lost)}). Try again once the server answers.`);
  }
}

/** What the driver's types leave out of its interface for queries of one's own. */
interface CopyMessages {
  query(text: string): void;
  sendCopyFromChunk(chunk: Buffer): void;
  endCopyFrom(): void;
  sendCopyFail(message: string): void;
}

/** Quoted for SQL. Undefined where the database has no PostGIS. */
export async function postgisSchema(connection: Connection): Promise<string | undefined> {
  const [schema] = await connection.row(
    "select extnamespace::regnamespace from pg_extension where extname = 'postgis'",
  );
  return schema ?? undefined;
}
