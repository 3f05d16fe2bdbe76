// NaN is no-data, which statistics leave out. In a field whose default is not NaN, it is more likely a slip in a formula.
import { identityOf } from "../../util/values/identity.js";
import { type AnyAgent, BREED } from "../agent.js";

/** For an agent whose `value` is NaN: throws if that reads a field which has become NaN. */
export function checkNoData(agent: AnyAgent, value: (agent: AnyAgent) => unknown): void {
  const { name, schema } = agent[BREED];
  for (const field of schema.fields) {
    const path = pathToNaN(agent[field], schema.defaults[field], 0);
    if (path !== undefined && reads(value, agent, field))
      throw new Error(
        `The field "${field}${path}" of agent ${agent.id} of "${name}" has become NaN, as 0 / 0 or a sum with undefined does. ` +
          "Mend what sets it or, if NaN stands for no data there, make NaN its default.",
      );
  }
}

/** Such as ".mass" within an object, or "" for the value itself. It looks only at the parts that the default has. */
function pathToNaN(value: unknown, usual: unknown, depth: number): string | undefined {
  if (value !== value) return usual === usual ? "" : undefined;
  if (!isData(value) || !isData(usual) || depth > 8) return undefined;
  for (const key of Object.keys(usual)) {
    const path = pathToNaN(value[key], usual[key], depth + 1);
    if (path !== undefined) return `.${key}${path}`;
  }
  return undefined;
}

function isData(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && identityOf(value) === undefined;
}

/** Calls it again, with a getter in the field's place. */
function reads(value: (agent: AnyAgent) => unknown, agent: AnyAgent, field: string): boolean {
  const plain = Object.getOwnPropertyDescriptor(agent, field);
  if (!plain || !("value" in plain)) return false;
  let isRead = false;
  Object.defineProperty(agent, field, { get: () => ((isRead = true), plain.value), set: (it) => (plain.value = it) });
  try {
    value(agent);
  } finally {
    Object.defineProperty(agent, field, plain);
  }
  return isRead;
}
