// A model's plan while a MARS config is being applied to it.
import { findName } from "../../core/agents/placement/columns.js";
import { deepCopy } from "../../core/util/values/copy.js";
import { describe, quoted } from "../../core/util/errors.js";
import { numberIn } from "../pairs.js";
import { parseTime } from "../../core/util/time.js";
import type { Member, Plan } from "../../core/engine/plan/plan.js";
import type { Section } from "./config.js";

/** A value as the type of a default has it, from JSON or from text. Undefined where it does not fit. */
export function converted(value: unknown, usual: unknown): unknown {
  const text = typeof value === "string" ? value.trim() : undefined;
  if (typeof usual === "string") return typeof value === "object" ? undefined : String(value);
  if (typeof usual === "boolean")
    return /^(true|false)$/i.test(text ?? String(value)) ? /true/i.test(String(value)) : undefined;
  if (typeof usual === "number") return typeof value === "number" ? value : numberIn(text ?? "");
  try {
    if (usual instanceof Date) return new Date(parseTime(value as string));
    const parsed = text === undefined ? value : JSON.parse(text);
    const fits =
      usual === null ||
      usual === undefined ||
      (typeof parsed === typeof usual && Array.isArray(parsed) === Array.isArray(usual));
    return fits ? parsed : undefined;
  } catch {
    return usual === null || usual === undefined ? value : undefined;
  }
}

export function settingsOf(entry: Section): { setting: Section; parameter: string; value: unknown }[] {
  return entry.sections("mapping", "mappings", "individual", "individuals").map((setting) => ({
    setting,
    parameter:
      setting.text("parameter", "name") ?? setting.refuse("parameter", "is missing. Name the field or the param"),
    value: setting.value("value"),
  }));
}

/** A plan that a scenario is changing. */
export class Draft {
  /** The files that the config names. */
  readonly files: string[] = [];
  /** The breeds, and the schedulers of breeds, that an entry has been for. */
  readonly applied = new Set<string>();
  private readonly given = new Map<string, unknown>();

  constructor(public plan: Plan) {}

  find(name: string, ...kinds: Member["kind"][]): Member | undefined {
    const members = this.plan.members.filter(({ kind }) => kinds.includes(kind));
    const found = findName(
      members.map((member) => member.name),
      name,
    );
    return members.find((member) => member.name === found);
  }

  lacks(entry: Section, name: string, what: string): undefined {
    const names = quoted(this.plan.members.map((member) => member.name));
    entry.remark(undefined, `is left out: the model has no ${what} named "${name}"${names && ` (it has ${names})`}`);
  }

  current<M extends Member>({ name }: M): M {
    return this.plan.members.find((member) => member.name === name) as M;
  }

  change({ name }: Member, changes: object): void {
    this.plan = {
      ...this.plan,
      members: this.plan.members.map((member) => (member.name === name ? { ...member, ...changes } : member)),
    };
  }

  /** A copy of some defaults, with one replaced. */
  withValue<T extends object>(defaults: T, key: string, given: unknown, setting: Section): T {
    const usual = (defaults as Record<string, unknown>)[key];
    const value = converted(given, usual);
    if (value === undefined)
      setting.refuse("value", `must be like the default of "${key}", ${describe(usual)}, not ${describe(given)}`);
    return Object.assign(deepCopy(defaults), { [key]: value });
  }

  setParam(name: string, value: unknown, setting: Section): void {
    if (this.given.has(name) && JSON.stringify(this.given.get(name)) !== JSON.stringify(value))
      setting.refuse(
        "value",
        `gives the param "${name}" a second value. Make it a field, so that each breed has its own`,
      );
    this.given.set(name, value);
    this.plan = { ...this.plan, params: this.withValue(this.plan.params, name, value, setting) };
  }

  setParamOrRemark(parameter: string, value: unknown, setting: Section, owner: string): void {
    const param = findName(Object.keys(this.plan.params), parameter);
    if (param) this.setParam(param, value, setting);
    else setting.remark(undefined, `is left out: "${parameter}" is neither a field of ${owner} nor a param`);
  }

  /** Lets a layer act in ticks 1, 1 + frequency, and so on. */
  slowHooks(layer: Member, frequency: number): void {
    const hooks = layer.hooks.map(({ phase, run }): Member["hooks"][number] => ({
      phase,
      run: phase === "init" ? run : (it, world) => (world.clock.tick - 1) % frequency === 0 && run(it, world),
    }));
    this.change(layer, { hooks });
  }
}
