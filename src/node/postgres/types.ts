// What the server's types become in a model.
import type { FieldDef } from "pg";
import { type Connection, driver } from "./connection.js";

export interface ColumnType {
  readonly name: string;
  /** The server's name for its type. */
  readonly type: string;
  readonly isNumber: boolean;
  readonly isGeometry: boolean;
  /** That which a column of geometry states, or else 0. */
  readonly srid: number;
  /** Whether ORDER BY takes it. */
  readonly hasOrder: boolean;
  parse(text: string): unknown;
}

const TEXT_ARRAY = 1009;

/** A whole number that a double would round, such as an id, stays text, as it does from Parquet and SQLite. */
function exact(text: string): number | string {
  const number = Number(text);
  return Math.abs(number) > Number.MAX_SAFE_INTEGER && /^-?\d+$/.test(text) ? text : number;
}

/** The session is in UTC. An infinite date is none. */
function dateOf(text: string): Date | null {
  const [, year, day, time = "00:00:00", era] = /^(\d+)(-\d\d-\d\d)(?: ([\d:.]+))?(?:\+00)?( BC)?$/.exec(text) ?? [];
  if (year === undefined) return null;
  const number = era ? 1 - +year : +year;
  return new Date(`${number < 0 ? "-" : "+"}${String(Math.abs(number)).padStart(6, "0")}${day}T${time}Z`);
}

const NUMBERS = {
  int2: Number,
  int4: Number,
  oid: Number,
  float4: Number,
  float8: Number,
  int8: exact,
  numeric: exact,
};

/** Any other stays as the server writes it. */
const PARSERS = new Map<string, ColumnType["parse"]>(
  Object.entries({
    ...NUMBERS,
    bool: (text: string) => text === "t",
    date: dateOf,
    timestamp: dateOf,
    timestamptz: dateOf,
    json: (text: string) => JSON.parse(text),
    jsonb: (text: string) => JSON.parse(text),
    bpchar: (text: string) => text.replace(/(?<! ) +$/, ""),
    bytea: (text: string) => new Uint8Array(Buffer.from(text.slice(2), "hex")),
  }),
);

/** For each type: its own name, or that of its elements, below any domains. */
const BASE_TYPES = `
  with recursive base (given, id, is_list) as (
    select id, id, false from unnest($1::oid[]) as id
    union all
    select given, case typtype when 'd' then typbasetype else typelem end, is_list or typtype <> 'd'
    from base join pg_type on pg_type.oid = id
    where typtype = 'd' or (typinput = 'array_in'::regproc and typdelim = ',')
  )
  select given, typname, typcategory, is_list from base join pg_type on pg_type.oid = id
  where typtype <> 'd' and not (typinput = 'array_in'::regproc and typdelim = ',')`;

export async function typesOf(connection: Connection, fields: FieldDef[]): Promise<ColumnType[]> {
  const twin = fields.find(({ name }, i) => fields.findIndex((it) => it.name === name) < i);
  if (twin) throw new Error(`Two of its columns are named "${twin.name}". Give one another name, with AS.`);
  const { rows } = await connection.query(BASE_TYPES, [[...new Set(fields.map(({ dataTypeID }) => dataTypeID))]]);
  const listIn = driver().types.getTypeParser(TEXT_ARRAY as never) as (text: string) => unknown[];
  return fields.map(({ name, dataTypeID, dataTypeModifier }) => {
    const [, type, category, list] = rows.find(([id]) => +id! === dataTypeID) as string[];
    const parse = PARSERS.get(type) ?? ((text: string) => text);
    const parseAll = (it: unknown): unknown =>
      Array.isArray(it) ? it.map(parseAll) : it === null ? it : parse(`${it}`);
    const isList = list === "t";
    return {
      name,
      type: isList ? `${type}[]` : type,
      isNumber: !isList && Object.hasOwn(NUMBERS, type),
      isGeometry: !isList && /^geo(metry|graphy)$/.test(type),
      srid: dataTypeModifier < 0 ? 0 : (dataTypeModifier >> 8) & 0xfffff,
      hasOrder: "BDEINRSTV".includes(category) || /^(uuid|bytea|jsonb|geometry|geography)$/.test(type),
      parse: isList ? (text) => parseAll(listIn(text)) : parse,
    };
  });
}
