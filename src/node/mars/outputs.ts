// The outputs that a MARS config asks for.
import { join, resolve } from "node:path";
import type { AnyAgent } from "../../core/agents/agent.js";
import { findName } from "../../core/agents/placement/columns.js";
import { describe } from "../../core/util/errors.js";
import { type AnyOutput, STAMPS } from "../outputs/outputs.js";
import type { BreedPlan, Member } from "../../core/engine/plan/plan.js";
import type { AnyWorld } from "../../core/engine/world.js";
import type { Section } from "./config.js";
import type { Draft } from "./draft.js";

const KINDS: Partial<Record<Member["kind"], string[]>> = {
  breed: ["csv", "sqlite", "trips", "geojson", "postgres"],
  raster: ["asc", "csv"],
  vector: ["geojson", "csv", "postgres"],
};

const POSTGRES_OPTIONS = ["npgSqlOptions", "postgresOptions", "postgresSqlOptions", "postgreSqlOptions"];

/** Reads a key from the first of several sections that has it, and marks it as read in all. */
type OptionReader = <T>(read: (section: Section) => T | undefined) => T | undefined;

/** The files that an entry of a config asks for, named and laid out as MARS has them. */
export function outputsOf(
  draft: Draft,
  member: Member,
  name: string,
  entry: Section,
  globals: Section,
  folder: string,
): AnyOutput[] {
  const listed = entry
    .sections("outputs")
    .map((it) => ({ kind: it.text("kind"), asker: it, key: "kind", own: it.section("outputConfiguration") }));
  const single = entry.text("output");
  // The global output is for agents, and for layers only where it is a format of theirs alone.
  const shared = globals.text("output");
  const inherits =
    member.kind === "breed"
      ? !/^asc$/i.test(shared ?? "")
      : /^(asc|geojson)$/i.test(shared ?? "") && KINDS[member.kind]?.includes(shared!.toLowerCase());
  const asked = [...listed, ...(single ? [{ kind: single, asker: entry, key: "output", own: undefined }] : [])];
  if (asked.length === 0 && inherits) asked.push({ kind: shared, asker: globals, key: "output", own: undefined });

  return asked.flatMap(({ kind: written, asker, key, own }) => {
    const kind = written?.toLowerCase().replace(/^(postgres\w*|npgsql)$/, "postgres") ?? "none";
    if (kind === "none") return [];
    if (!KINDS[member.kind]?.includes(kind))
      return (asker.remark(key, `is not honoured: "${name}" cannot be written as ${describe(written)}`), []);
    const sections = [
      own,
      entry.section("options"),
      ...[entry, globals].map((it) => it.section(...(kind === "postgres" ? POSTGRES_OPTIONS : [`${kind}Options`]))),
      globals.section("options"),
    ];
    const options: OptionReader = (read) => sections.map((it) => it && read(it)).find((value) => value !== undefined);
    if (kind === "postgres" && !options((it) => it.value("host", "hostName")))
      return (asker.remark(key, "is not honoured: it names no server. Give npgSqlOptions a `host`"), []);
    const ofType: OptionReader = (read) => [own && read(own), read(entry)].find((value) => value !== undefined);
    const path = options((it) => it.text("outputPath"))?.replaceAll("\\", "/");
    const stem = `${name.replace(/[/\\]/g, "_")}${options((it) => it.text("fileSuffix")) ?? ""}`;
    const file =
      member.kind !== "breed"
        ? `${stem}_{tick}.${kind}`
        : kind === "sqlite"
          ? `${options((it) => it.text("databaseName")) ?? "mars"}.sqlite`
          : `${stem}${kind === "trips" ? "_trips.geojson" : `.${kind}`}`;
    const to = kind === "postgres" ? addressOf(options, stem) : join(path ?? folder, file);
    if (draft.files.includes(resolve(to)))
      asker.refuse(key, `would write over its own input, "${to}". Give it an outputPath or a fileSuffix`);
    const ticks = ofType((it) => it.list("outputTicks")) as number[] | undefined;
    // 0 is what MARS has where none is given.
    const every = ofType((it) => it.whole(0, "outputFrequency") || undefined);
    if (ticks?.length && every !== undefined) entry.remark("outputFrequency", "gives way to outputTicks");
    const when = ticks?.length ? { ticks } : { every };
    return {
      of: member.name,
      to,
      ...when,
      ...(member.kind === "breed" && agentOptions(draft, member, kind, options, ofType)),
    };
  });
}

function addressOf(options: OptionReader, table: string): string {
  // Of any type, since a refusal would show a password that is a number.
  const part = (...keys: string[]): string => encodeURIComponent(String(options((it) => it.value(...keys)) ?? ""));
  const [user, password] = [part("user", "hostUserName", "userName"), part("password", "hostPassword")];
  const port = options((it) => it.whole(1, "port", "hostPort"));
  const server = `${part("host", "hostName")}${port ? `:${port}` : ""}`;
  const replace = options((it) => it.flag("overrideByConflict")) ? "&replace=true" : "";
  const name = encodeURIComponent(table.replaceAll(".", "_"));
  return `postgres://${user}${password && `:${password}`}@${server}/${part("databaseName", "database")}?table=${name}${replace}`;
}

function agentOptions(
  { plan }: Draft,
  breed: BreedPlan,
  kind: string,
  options: OptionReader,
  ofType: OptionReader,
): Partial<AnyOutput> {
  const { fields } = breed.schema;
  const fieldOf = (section: Section, key: string, name: unknown): string =>
    findName([...fields, "x", "y", "id"], String(name)) ??
    section.refuse(key, `names ${describe(name)}, which is not a field of "${breed.name}"`);
  const filters = (ofType((it) => (it.list("outputFilter") ? it.sections("outputFilter") : undefined)) ?? []).map(
    (filter) => {
      const operator = filter.text("operator")?.toLowerCase() ?? "in";
      if (operator !== "in" && operator !== "notin") filter.refuse("operator", `must be "in" or "notIn"`);
      const field = fieldOf(filter, "parameter", filter.text("parameter", "name"));
      const spelt = (value: unknown): string => String(value).replace(/^(True|False)$/, (word) => word.toLowerCase());
      const values = new Set((filter.list("values") ?? filter.refuse("values", "is missing. List them")).map(spelt));
      return (me: AnyAgent): boolean => values.has(spelt(me[field])) === (operator === "in");
    },
  );
  const changes = ofType((section) => {
    const style = section.text("outputKind");
    if (style !== undefined && !/^(full(WithIgnored)?|changes|delta)$/i.test(style))
      section.refuse("outputKind", `must be "Full", "Changes" or "Delta"`);
    if (/delta/i.test(style ?? "")) section.remark("outputKind", `is taken as "Changes": a row has all its columns`);
    return style === undefined ? undefined : !/full/i.test(style);
  });
  const chosen = {
    changes,
    where: filters.length > 0 ? (me: AnyAgent) => filters.every((passes) => passes(me)) : undefined,
  };
  if (kind === "trips")
    return {
      ...chosen,
      trips: true,
      columns: options((it) => it.list("tripsFields")?.map((name) => fieldOf(it, "tripsFields", name))),
    };
  if (kind === "geojson") return chosen;

  const along =
    (axis: number) =>
    (me: AnyAgent, { space }: AnyWorld) =>
      (space.crs?.toLonLat(me) ?? me.position)[axis];
  const taken = /^(tick|step|datetime|x|y|id)$/i;
  const named = fields.map(
    (field) => [taken.test(field) ? `${field}_field` : field, (me: AnyAgent) => me[field]] as const,
  );
  const placed = plan.space
    ? ([
        ["X", along(0)],
        ["Y", along(1)],
      ] as const)
    : [];
  const sorted = [...named, ...placed].sort(([a], [b]) => a.localeCompare(b, "en"));
  const tick = ({ clock }: AnyWorld): number => clock.tick;
  const time = ({ clock }: AnyWorld): Date => clock.time;
  return {
    ...chosen,
    columns: Object.fromEntries([...sorted, ["ID", (me: AnyAgent) => me.id]]),
    [STAMPS]: { Tick: tick, Step: tick, ...(plan.calendar.dated && { DateTime: time }) },
    ...(kind === "csv" && csvOptions(options)),
  };
}

function csvOptions(options: OptionReader): Partial<AnyOutput> {
  const only = (key: string, usual: RegExp, instead: string): unknown =>
    options((it) => !usual.test(it.text(key) ?? "") && it.remark(key, `is not honoured: ${instead}`));
  only("culture", /^(en(-\w+)?|invariant\w*)?$/i, "numbers have a decimal point");
  only("encoding", /^(utf-?8)?$/i, "files are in UTF-8");
  only("numberFormat", /^([GR]|F\d*)?$/i, "numbers are written in full");
  const fixed = /^F(\d*)$/i.exec(options((it) => it.text("numberFormat")) ?? "");
  return {
    delimiter: options((it) => it.text("delimiter")),
    header: options((it) => it.flag("includeHeader")),
    decimals: fixed ? Number(fixed[1] || 2) : undefined,
  };
}
