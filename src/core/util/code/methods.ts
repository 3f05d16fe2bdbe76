// Refuses to copy an object whose functions would go on working on the original.
import { identityOf } from "../values/identity.js";
import { isConstant, isObject } from "../values/kinds.js";
import { variablesOf } from "./closures.js";
import { syntaxOf } from "./syntax.js";

/** By text, since a model may make one for each agent, and looking into it takes a while. */
const passed = new Set<string>();

/**
 * A function is never copied, so one that is tied to the object that holds it would work on the original for every copy.
 * `isCopied` is for one that lies inside the value that is copied.
 */
export function checkMethod(
  code: object,
  { what, agent }: { readonly what: string; readonly agent?: object | null },
  isCopied: ((value: unknown) => boolean) | undefined,
): void {
  const text = Function.prototype.toString.call(code);
  const { name } = code as { name: string };
  if (agent && passed.has(name + text)) return;
  const refuse = (cause: string): never => {
    throw new Error(
      `${what} cannot be copied, since ${name ? `"${name.replace(/^bound /, "")}"` : "a function in it"} ${cause}, which every copy would share. ` +
        "Write it as an ordinary method, such as earn() { this.coins++ }, or as a function that takes what it works on.",
    );
  };
  if (isCopied && /^bound /.test(name)) refuse("is bound to one object");
  if (/\bthis\b/.test(text) && (isCopied || agent) && syntaxOf(text)?.usesOuterThis)
    refuse("is an arrow function that uses one object's `this`");
  for (const { name: variable, value, isLocal, accesses } of variablesOf(code)) {
    if (isObject(value) && (value === agent || isCopied?.(value)))
      refuse(`uses the original by the name "${variable}"`);
    if (agent === undefined || !isLocal) continue;
    const isAssigned = accesses.some(({ keys, does }) => does === "assign" && keys.length === 0);
    if (isAssigned || (isCopied && isObject(value) && !isConstant(value) && identityOf(value) === undefined))
      refuse(`keeps "${variable}", a variable that is not a frozen constant`);
  }
  if (agent) passed.add(name + text);
}
