// The builder of a model: each call checks what it is given, and adds it to a new plan.
import { files, host } from "#host";
import type { ColumnTable } from "arquero";
import { AgentSchema } from "../agents/agent-schema.js";
import { copyDefault, faultyDefault } from "../util/values/defaults.js";
import { checkFunction, checkOptions, mustBe, unknownName } from "../util/errors.js";
import { checkSurplus } from "../util/surplus.js";
import { attended } from "../util/interrupt.js";
import { calendarOf, type ClockOptions, DEFAULT_CALENDAR, type Ticks } from "../engine/clock.js";
import type {
  CustomPlan,
  LinksPlan,
  LogPlan,
  Member,
  MessagePlan,
  Plan,
  TimerPlan,
  Timing,
} from "../engine/plan/plan.js";
import { PROVENANCE, withProvenance } from "../engine/record.js";
import { OVER_CELLS } from "../util/advice.js";
import { type Period, PERIOD_KINDS } from "../engine/schedule/periods.js";
import { checkParam, checkSteps, type AnyStartOptions } from "../engine/start/options.js";
import type { SimulationImpl, RunOptions } from "../engine/simulation.js";
import { type AnyWorld, RESERVED, type World } from "../engine/world.js";
import { TotalLayer } from "../layers/total.js";
import { startOnWorkers as start } from "../engine/start/workers.js";
import { withActivity } from "./activities.js";
import { checkCallback, checkSetting, type AnyDefine, defined } from "./members.js";
import { checkStreetOptions } from "./networks.js";
import type { Model } from "./types.js";

/** An empty model. */
export function model(title: string): Model<World> {
  const plan: Plan = {
    title,
    params: {},
    calendar: DEFAULT_CALENDAR,
    members: [],
    activities: [],
    measures: {},
    tiled: false,
    stops: [],
  };
  return new ModelImpl(plan) as unknown as Model<World>;
}

export function planOf(value: unknown): Plan | undefined {
  return value instanceof ModelImpl ? value.plan : undefined;
}

type WholeRunOptions = AnyStartOptions & RunOptions<readonly unknown[]> & { steps?: Ticks; every?: Ticks };
type WholeRunResult = { table: ColumnTable; digest: string; seed: number };
type NameList = string | readonly string[];

const BARE = { dependsOn: [], hooks: [] };

/** `Model` has the types and the documentation. */
export class ModelImpl implements Record<keyof Model<World>, unknown> {
  constructor(readonly plan: Plan) {}

  private with(changes: Partial<Plan>): ModelImpl {
    return new ModelImpl({ ...this.plan, ...changes });
  }

  private add(member: Member, define?: AnyDefine): ModelImpl {
    const { members } = this.plan;
    checkFree(member.name, members);
    return this.with({ members: [...members, defined(member, define, members)] });
  }

  params(defaults: object): ModelImpl {
    const copies = Object.keys(checkObject("The params", defaults)).map((name) => {
      const { get, value } = Object.getOwnPropertyDescriptor(defaults, name)!;
      const remedy = "which would not follow the other params. Work it out where it is used.";
      if (get) return [name, faultyDefault({}, new Error(`The param "${name}" is a getter, ${remedy}`))];
      return [name, copyDefault(value, { what: `The param "${name}"` })];
    });
    return this.with({ params: { ...this.plan.params, ...Object.fromEntries(copies) } });
  }

  limits(byParam: object): ModelImpl {
    const copies = Object.entries(checkObject("The limits", byParam)).map(([name, limits]) => {
      checkParam(this.plan, name, undefined);
      const [low, high, step = 1] = Array.isArray(limits) && limits.length <= 3 ? limits : [];
      if (![low, high, step].every((it) => typeof it === "number") || !(low <= high && step > 0))
        throw mustBe(`The limits of "${name}"`, "[low, high] or [low, high, step], in order", limits);
      return [name, [...limits]];
    });
    return this.with({ limits: { ...this.plan.limits, ...Object.fromEntries(copies) } });
  }

  space(space: Plan["space"]): ModelImpl {
    return this.with({ space: checkSetting("The space", space) });
  }

  clock(options: ClockOptions): ModelImpl {
    return this.with({ calendar: calendarOf(options) });
  }

  layer(name: string, state: object, define?: AnyDefine): ModelImpl {
    const what = `The state of "${name}"`;
    const copy = copyDefault(checkObject(what, state), { what, isContainer: true });
    return this.add({ ...BARE, kind: "layer", name, state: copy }, define);
  }

  total(name: string, define?: AnyDefine): ModelImpl {
    return this.layer(name, new TotalLayer(), define);
  }

  raster(name: string, define?: AnyDefine): ModelImpl {
    return this.add({ ...BARE, kind: "raster", name }, define);
  }

  vector(name: string, define: AnyDefine): ModelImpl {
    return this.add({ ...BARE, kind: "vector", name }, define);
  }

  extend(name: string, define: AnyDefine): ModelImpl {
    const { members } = this.plan;
    const old = find(members, name, "layer or breed");
    return this.with({ members: members.map((member) => (member === old ? defined(old, define, members) : member)) });
  }

  agents(names: NameList, fields: object, define?: AnyDefine): ModelImpl {
    const schema = new AgentSchema(listOf(names)[0], fields);
    return listOf(names).reduce<ModelImpl>(
      (model, name) =>
        model.add({ ...BARE, kind: "breed", name, schema, mappings: [], starters: [], arrivals: [] }, define),
      this,
    );
  }

  group(name: string, of: NameList): ModelImpl {
    return this.add({ ...BARE, kind: "group", name, breeds: breedsIn(this.plan, of) });
  }

  links(name: string, between: NameList, ...rest: unknown[]): ModelImpl {
    const breeds = breedsIn(this.plan, between);
    const fields = typeof rest[0] === "object" && { fields: rest.shift() as LinksPlan["fields"] };
    checkSurplus("links(name, breeds, fields, define)", rest[1] as undefined);
    const member = { ...BARE, name, breeds, dependsOn: breeds, directed: false, ...fields };
    const made = this.add({ ...member, kind: "links" }, rest[0] as AnyDefine);
    if ((find(made.plan.members, name, "links") as LinksPlan).cliques) onlyBreeds(this.plan, between, "cliques()");
    return made;
  }

  streets(name: string, source: unknown, options: object = {}): ModelImpl {
    checkStreetOptions("streets", options);
    checkSetting(`The source of "${name}"`, source);
    return this.add({ ...BARE, kind: "streets", name, source, options: { ...options } });
  }

  member(name: string, definition: CustomPlan["definition"], define?: AnyDefine): ModelImpl {
    checkOptions(`the member "${name}"`, definition, ["load", "create"]);
    checkCallback(`The create of "${name}"`, definition.create);
    if (definition.load !== undefined) checkFunction(`The load of "${name}"`, definition.load);
    return this.add({ ...BARE, kind: "member", name, definition: { ...definition } }, define);
  }

  log(name: string, columns: LogPlan["columns"]): ModelImpl {
    return this.add({ ...BARE, kind: "log", name, columns });
  }

  timer(name: string, ...rest: unknown[]): ModelImpl {
    const breeds =
      typeof rest[0] === "string" || Array.isArray(rest[0])
        ? onlyBreeds(this.plan, rest.shift() as NameList, "timer()")
        : [];
    const [act, options = {}] = rest as [AnyDefine?, Pick<TimerPlan, "first">?];
    if (breeds.length > 0)
      checkSurplus("timer(name, breed, action), and set it in the breed's init", rest[1] as undefined);
    checkOptions(`the timer "${name}"`, options, ["first"]);
    return this.add({ ...BARE, kind: "timer", name, breeds, ...options }, act);
  }

  message(name: string, to: NameList, fields: MessagePlan["fields"], act: MessagePlan["act"]): ModelImpl {
    const member = {
      ...BARE,
      name,
      breeds: onlyBreeds(this.plan, to, "message()"),
      fields: checkObject(`The fields of "${name}"`, fields),
    };
    return this.add({ ...member, kind: "message", act: checkCallback(`The action of the message "${name}"`, act) });
  }

  use(part: (model: ModelImpl) => unknown): unknown {
    const result = checkCallback("The part given to use()", part)(this);
    if (result instanceof ModelImpl) return result;
    throw mustBe("What a part gives", "its model, as in (it) => it.behavior(...)", result);
  }

  behavior(names: NameList, act: never, timing: Timing<AnyWorld> = {}): ModelImpl {
    const groups = groupsNamed(this.plan, names).map(({ name }) => name);
    return new ModelImpl(withActivity(this.plan, { kind: "behaviour", groups, act }, timing));
  }

  event(act: never, timing: Timing<AnyWorld> = {}): ModelImpl {
    return new ModelImpl(withActivity(this.plan, { kind: "event", act }, timing));
  }

  action(name: string, act: NonNullable<Plan["actions"]>[string]): ModelImpl {
    if (typeof name !== "string" || name === "") throw mustBe("The name of an action", "a word", name);
    return this.with({ actions: { ...this.plan.actions, [name]: checkCallback(`The action "${name}"`, act) } });
  }

  measure(columns: Plan["measures"], period?: Period): ModelImpl {
    for (const [name, measure] of Object.entries(checkObject("The measures", columns)))
      checkCallback(`The measure "${name}"`, measure);
    const measures = { ...this.plan.measures, ...columns };
    if (period === undefined && !this.plan.periods) return this.with({ measures });
    if (period !== undefined) {
      checkOptions("measure", period, PERIOD_KINDS);
      if (PERIOD_KINDS.filter((kind) => period[kind] !== undefined).length !== 1)
        throw mustBe("The period of a measure", `one of sum, mean and increase, as in { sum: "1 day" }`, period);
    }
    const periods = Object.fromEntries(Object.keys(columns).map((name) => [name, period && { ...period }]));
    return this.with({ measures, periods: { ...this.plan.periods, ...periods } });
  }

  stopWhen(test: (world: AnyWorld) => unknown): ModelImpl {
    return this.with({ stops: [...this.plan.stops, checkCallback("The test of stopWhen", test)] });
  }

  tiled(): ModelImpl {
    return this.with({ tiled: true });
  }

  start(options: AnyStartOptions = {}): Promise<SimulationImpl> {
    return attended(async () => (await start(this.plan, options)).recorded());
  }

  load(path: string, options: AnyStartOptions = {}): Promise<SimulationImpl> {
    return attended(async () => (await files.loadCheckpoint(this.plan, path, options, start)).recorded());
  }

  run(options: WholeRunOptions = {}): Promise<WholeRunResult> {
    return attended(this.runThrough(options));
  }

  private async runThrough(options: WholeRunOptions): Promise<WholeRunResult> {
    checkOptions("run", options, ["steps", "every", "seed", "params", "workers", "outputs", "checkpoint", "changes"]);
    const { steps, every, outputs, checkpoint, changes, ...rest } = options;
    checkSteps(this.plan, "run", steps);
    const simulation = await start(this.plan, rest);
    await host.load("arquero");
    try {
      // A clash of columns, or a bad `every`, is better found before a long run than after it.
      simulation.table({ every });
      await simulation.run(steps, { outputs, checkpoint, changes });
      const provenance = simulation[PROVENANCE];
      const { digest, unhashed } = provenance;
      const result = { table: simulation.table({ every }), digest, seed: simulation.seed };
      const refuse = (): never => {
        throw new Error(unhashed);
      };
      // The table is sound even where the state has no digest.
      if (unhashed) Object.defineProperty(result, "digest", { enumerable: false, get: refuse });
      return withProvenance(result, provenance);
    } finally {
      simulation.context.tiling?.close();
    }
  }
}

function checkObject<T>(what: string, value: T): T {
  if (typeof value !== "object" || value === null) throw mustBe(what, "an object", value);
  return value;
}

function checkFree(name: string, members: readonly Member[]): void {
  if (typeof name !== "string" || name === "") throw mustBe("A name", "a word", name);
  if (RESERVED.includes(name)) throw new Error(`The world keeps the name "${name}" for itself. Choose another.`);
  const holder = members.find((member) => member.name === name);
  if (holder)
    throw new Error(
      `The model already has a ${holder.kind} named "${name}". Choose another name, or add to it with .extend().`,
    );
}

function find(members: readonly Member[], name: string, what: string): Member {
  const names = members.map((member) => member.name);
  if (!names.includes(name)) throw unknownName(what, name, names);
  return members[names.indexOf(name)];
}

function listOf(names: NameList): readonly string[] {
  if (Array.isArray(names) && names.length === 0) throw mustBe("The names", "one or more", names);
  return Array.isArray(names) ? names : [names as string];
}

function groupsNamed({ members }: Plan, names: NameList): Member[] {
  const raster = members.find(({ kind, name }) => kind === "raster" && listOf(names).includes(name));
  if (raster)
    throw new Error(
      `There is no breed or group named "${raster.name}". It is a raster, whose rule goes in its tick(). ${OVER_CELLS}`,
    );
  const groups = members.filter(({ kind }) => kind === "breed" || kind === "group");
  return listOf(names).map((name) => find(groups, name, "breed or group"));
}

/** For what would otherwise apply to a group's whole breeds, and not to its members. */
function onlyBreeds(plan: Plan, names: NameList, method: string): string[] {
  const group = groupsNamed(plan, names).find(({ kind }) => kind === "group");
  if (!group) return breedsIn(plan, names);
  throw new Error(
    `${method} is for whole breeds, and "${group.name}" is a group. Name its breeds, and ask ${group.name}.has(me).`,
  );
}

function breedsIn(plan: Plan, names: NameList): string[] {
  const breeds = groupsNamed(plan, names).flatMap((group) => (group.kind === "group" ? group.breeds : group.name));
  return [...new Set(breeds)];
}
