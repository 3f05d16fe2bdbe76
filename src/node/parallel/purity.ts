// Which callbacks the workers can share out. A wrong answer from here costs only time.
import { isForeign, variablesOf } from "../../core/util/code/closures.js";
import { type Access, syntaxOf } from "../../core/util/code/syntax.js";
import { identityOf } from "../../core/util/values/identity.js";
import { isNative, isObject } from "../../core/util/values/kinds.js";
import { pathOf, writes } from "../../core/engine/outer/references.js";
import type { ReplicatedState } from "./partition/replicated-state.js";

/** What could make the reading of a field run code. */
const HIDDEN_CALLS = /(?<![.\w$])get\b|valueOf|toString|toPrimitive|Proxy/;

export class Purity {
  private readonly known = new WeakMap<object, boolean>();
  private readonly hasHiddenCalls: boolean;

  constructor(
    private readonly replicated: ReplicatedState,
    code: readonly unknown[],
  ) {
    this.hasHiddenCalls = code.some((it) => typeof it === "function" && HIDDEN_CALLS.test(String(it)));
  }

  /** Whether it is sure to touch no other agent or cell than the one that it is given. */
  readonly onlyReadsFields = (code: object): boolean => !this.hasHiddenCalls && !!syntaxOf(String(code))?.isPassive;

  /**
   * Whether it could change a variable or an object around it, as one that keeps a running sum does. Each worker would
   * then have only its own part of that. Replicated state is watched, so there a change that is missed is an error.
   */
  readonly mayChangeOutside = (code: object, seen = new Set<object>()): boolean => {
    if (seen.has(code)) return false;
    const isFirst = seen.add(code).size === 1;
    const isLasting = this.replicated.isConstant(code);
    let answer = this.known.get(code);
    if (answer === undefined) {
      const syntax = syntaxOf(Function.prototype.toString.call(code));
      if (syntax && !syntax.fault && syntax.names.size === 0) answer = false;
      else if (isLasting ? !syntax : !syntax || syntax.fault || isForeign(code))
        answer = !isLasting && (!isNative(code) || /^bound /.test(Reflect.get(code, "name")));
      else
        answer = variablesOf(code).some(({ value, accesses }) =>
          accesses.some((it) => this.mayChange(value, it, seen)),
        );
    }
    if (isLasting && isFirst) this.known.set(code, answer);
    return answer;
  };

  private mayChange(value: unknown, access: Access, seen: Set<object>): boolean {
    if (writes(value, access)) return true;
    const { path, isWhole } = pathOf(value, access);
    const last = path.at(-1);
    const method = access.does === "call" ? access.keys.at(-1) : undefined;
    if (typeof last === "function") return this.mayChangeOutside(last, seen);
    if (!isObject(last)) return false;
    if (!this.replicated.isKnown(last)) return !(ArrayBuffer.isView(last) && access.does === "read" && !isWhole);
    if (identityOf(last)?.startsWith("raster ")) return method === "set";
    const called = isWhole && method !== undefined ? Object.getOwnPropertyDescriptor(last, method)?.value : undefined;
    return typeof called === "function" && this.mayChangeOutside(called, seen);
  }
}
