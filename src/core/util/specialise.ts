// Code made from text, for speed. A page's policy or Node's flags may forbid that, so every use has a plain way too.

let copies = 0;
let isForbidden = false;
let areCopiesSound: boolean | undefined;

/** Undefined where code cannot be made from text. */
export function compile(expression: string): unknown {
  if (isForbidden) return undefined;
  try {
    // The number keeps V8 from answering with its cached compilation of the same text.
    return new Function(`"use strict"; return (${expression})\n//# sourceURL=biotope-compiled-${copies++}`)();
  } catch (error) {
    if (error instanceof SyntaxError) throw error;
    isForbidden = true;
    return undefined;
  }
}

/** It has what makes a tool add calls to helpers of its own, as esbuild's `--keep-names` and Istanbul do. */
function probe(items: number[]): unknown {
  class Sample {
    readonly items = { ...items };
  }
  for (const item of items) items[item] ??= item;
  return [Sample, new Sample(), ...items];
}

function survivesCopying(): boolean {
  try {
    return (compile(String(probe)) as typeof probe)([0]) !== undefined;
  } catch {
    return false;
  }
}

/**
 * Compiles a private copy of `source`, which must use no name from outside itself. V8 optimises a function for the
 * callbacks and classes that it has met, so a loop shared by every model of a notebook grows slower with each one.
 */
export function specialise<F extends (...args: never[]) => unknown>(source: F): F {
  areCopiesSound ??= survivesCopying();
  return areCopiesSound ? (compile(String(source)) as F) : source;
}

/** Gives each owner a copy of its own, and the same one every time. */
export function copiesOf<F extends (...args: never[]) => unknown>(source: F): (owner: object) => F {
  const owned = new WeakMap<object, F>();
  return (owner) => owned.get(owner) ?? owned.set(owner, specialise(source)).get(owner)!;
}
