// What a model's code finds in the place of `Math` and `Date`, so that it gives one result on every machine.
import type { Host } from "../../host.js";
import { Zone } from "./dates.js";
import { atan2, hypot, pow } from "./math.js";
import { unary } from "./stdlib.js";

/** What a simulation gives its code. */
export interface Environment {
  readonly random: { unit(): number };
  readonly zone: Zone | undefined;
  readonly tieSource?: { readonly tieSeed: number };
}

/** On the global object, since a notebook may import another copy of this package than the kernel's own. */
const shared = ((globalThis as Record<symbol, unknown>)[Symbol.for("biotope.environment")] ??= {
  current: undefined,
  isEverywhere: false,
}) as { current: Environment | undefined; isEverywhere: boolean };

export const BUILT_IN_MATH = Math;
const unseeded = Math.random;

const REPLACED = {
  ...unary,
  atan2: (y: number, x: number): number => atan2(+y, +x),
  hypot,
  // `**` is compiled to this, and takes big integers too.
  pow: (base: number, exponent: number): number =>
    // eslint-disable-next-line no-restricted-syntax
    typeof base === "bigint" ? base ** exponent : pow(+base, +exponent),
  random: (): number => (shared.current === undefined ? unseeded() : shared.current.random.unit()),
};

/** Those of `Math` that differ between machines, or between runs. */
export const UNPORTABLE: readonly string[] = Object.keys(REPLACED);

const PORTABLE_MATH: Math = Object.create(Math, {
  ...Object.getOwnPropertyDescriptors(Math),
  ...Object.fromEntries(
    Object.entries(REPLACED).map(([name, code]: [string, (x: number, y: number) => number]) => [
      name,
      // stdlib takes numbers only, where `Math` converts what it is given.
      { value: name in unary ? (x: number) => code(+x, 0) : code, writable: true, configurable: true },
    ]),
  ),
});

export function isPortableMath(code: object): boolean {
  return UNPORTABLE.some((name) => Reflect.get(PORTABLE_MATH, name) === code);
}

/** Runs a model's code. It must be synchronous, since all other code keeps the built-ins. */
export function within<A, T>(environment: Environment | undefined, work: (argument: A) => T, argument: A): T {
  const outer = shared.current;
  const outerMath = Math;
  enter(environment);
  globalThis.Math = PORTABLE_MATH;
  try {
    return work(argument);
  } finally {
    globalThis.Math = outerMath;
    enter(outer);
  }
}

/** That of the model whose code is running. */
export function currentEnvironment(): Environment | undefined {
  return shared.current;
}

function enter(environment: Environment | undefined): void {
  if (environment?.zone !== shared.current?.zone) Zone.makeLocal(environment?.zone);
  shared.current = environment;
}

/** After code was ended with no `finally`, as a kernel ends an endless loop. */
export function leaveModel(): void {
  if (shared.current) enter(undefined);
}

/** For a process or a thread of Biotope's own, where a model's constants and the packages that it loads are covered too. */
export function makeProcessPortable(host: Host): void {
  shared.isEverywhere = true;
  globalThis.Math = PORTABLE_MATH;
  host.useUtc();
}

export function isProcessPortable(): boolean {
  return shared.isEverywhere;
}
