// Deep copies of a model's values.
import { checkMethod } from "../code/methods.js";
import { identityOf } from "./identity.js";
import { faultOf, isConstant, isObject, kindOf } from "./kinds.js";
import { LargeMap } from "../maps.js";
import { blankOf, isOrdinary, partsOf, refill } from "./parts.js";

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
    const isPlain = isOrdinary(value);
    const fault = isPlain ? undefined : faultOf(value);
    if (fault && state) throw new Error(`${state.what} cannot be copied, since it holds ${fault} instead.`);
    if (fault) return value;
    const made = isPlain ? shallowCopy(value) : blankLike(value);
    if (value === original) first = made;
    else (copies ??= new LargeMap()).set(value, made);
    if (isPlain || kindOf(value) !== "bytes") waiting.push(isPlain ? made : value, made);
    state?.note?.(value, made);
    return made;
  };

  const partOf = (part: unknown): unknown =>
    isObject(part) ? copyOf(part) : (typeof part === "function" && methods.push(part), part);

  const result = copyOf(original);
  while (waiting.length > 0) {
    const copy = waiting.pop() as Record<PropertyKey, unknown>;
    const source = waiting.pop()!;
    if (source !== copy) refill(copy, Array.from(partsOf(source), partOf), true);
    else if (Array.isArray(copy)) {
      for (let i = 0; i < copy.length; i++) if (!isPrimitive(copy[i])) copy[i] = partOf(copy[i]);
    } else for (const key in copy) if (!isPrimitive(copy[key])) copy[key] = partOf(copy[key]);
  }
  const isCopied = (value: unknown): boolean => value === original || !!copies?.has(value as object);
  if (state) for (const method of methods) checkMethod(method, state, isCopied);
  return result as T;
}

const isPrimitive = (value: unknown): boolean => !isObject(value) && typeof value !== "function";
const shallowCopy = (ordinary: object): object => (Array.isArray(ordinary) ? ordinary.slice() : { ...ordinary });

/** Of its kind and class. A typed array is whole already. */
function blankLike(object: object): object {
  const [kind, prototype] = [kindOf(object), Object.getPrototypeOf(object)];
  if (kind === "object") return Object.create(prototype);
  const bytes = (): object => (ArrayBuffer.isView(object) ? partsOf(object) : (object as ArrayBuffer).slice(0));
  const blank = kind === "bytes" ? bytes() : blankOf(kind, kind === "regexp" ? partsOf(object) : undefined);
  return Object.getPrototypeOf(blank) === prototype ? blank : Object.setPrototypeOf(blank, prototype);
}

/** For a value that never changes and is copied many times, as a default is. */
export function copierOf(value: unknown, copying: Copying): () => unknown {
  const isShallow =
    isObject(value) &&
    identityOf(value) === undefined &&
    !isConstant(value) &&
    isOrdinary(value) &&
    Object.values(value).every(isPrimitive);
  return isShallow ? () => shallowCopy(value) : () => copyState(value, copying);
}
