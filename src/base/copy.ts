import { checkMethod } from "./code/methods.js";
import { identityOf } from "./identity.js";
import { faultOf, isConstant, isObject, kindOf } from "./kinds.js";
import { LargeMap } from "./maps.js";
import { blankOf, partsOf, refill } from "./parts.js";

type StandIn = (object: object) => unknown;

/** How a part of a model's state is copied. */
export interface Copying {
  /** Starts a sentence in errors. */
  readonly what: string;
  /** For what has an identity. Default: itself. */
  readonly standIn?: StandIn;
  /** The value itself is copied even if it is frozen, since it only gathers the state. */
  readonly isContainer?: boolean;
  /** It is copied for each agent. This is the agent that it is copied from, or null for a default. */
  readonly agent?: object | null;
  /** Hears of each object and of its copy. A constant is its own. */
  readonly note?: (original: object, copy: object) => void;
}

/** Unlike `structuredClone`, this keeps classes and functions. What has an identity is replaced by its `standIn`. */
export function deepCopy<T>(original: T, standIn?: StandIn): T {
  return isObject(original) ? copyWith(original, standIn, undefined) : original;
}

/** The same for state: a frozen object is a constant and stays itself, and what a copy would spoil is refused. */
export function copyState<T>(original: T, copying: Copying): T {
  if (typeof original === "function") checkMethod(original, copying, undefined);
  return isObject(original) ? copyWith(original, copying.standIn, copying) : original;
}

function copyWith<T extends object>(original: T, standIn: StandIn | undefined, state: Copying | undefined): T {
  // Objects wait their turn, since a chain of them may be longer than the stack.
  const waiting: object[] = [];
  let copies: LargeMap<object, object> | undefined;
  let first: object | undefined;
  const methods: object[] = [];

  const copyOf = (value: object): unknown => {
    if (identityOf(value) !== undefined) return standIn ? standIn(value) : value;
    const known = value === original ? first : copies?.get(value);
    if (known) return known;
    if (state && isConstant(value) && !(state.isContainer && value === original))
      return (state.note?.(value, value), value);
    const fault = faultOf(value);
    if (fault && state) throw new Error(`${state.what} cannot be copied, since it holds ${fault} instead.`);
    if (fault) return value;
    const kind = kindOf(value);
    const copy = kind === "bytes" ? copyOfBytes(value) : blankOf(kind, kind === "regexp" ? partsOf(value) : undefined);
    const prototype = Object.getPrototypeOf(value);
    const made =
      Object.getPrototypeOf(copy) === prototype
        ? copy
        : kind === "object"
          ? Object.create(prototype)
          : Object.setPrototypeOf(copy, prototype);
    if (value === original) first = made;
    else (copies ??= new LargeMap()).set(value, made);
    if (kind !== "bytes") waiting.push(value, made);
    state?.note?.(value, made);
    return made;
  };

  const result = copyOf(original);
  while (waiting.length > 0) {
    const copy = waiting.pop()!;
    const parts = partsOf(waiting.pop()!) as unknown[];
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i];
      if (isObject(part)) parts[i] = copyOf(part);
      else if (typeof part === "function") methods.push(part);
    }
    refill(copy, parts, true);
  }
  const isCopied = (value: unknown): boolean => value === original || !!copies?.has(value as object);
  if (state) for (const method of methods) checkMethod(method, state, isCopied);
  return result as T;
}

function copyOfBytes(bytes: object): object {
  return ArrayBuffer.isView(bytes) ? partsOf(bytes) : (bytes as ArrayBuffer).slice(0);
}
