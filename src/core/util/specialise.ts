let copies = 0;

/**
 * Compiles a private copy of `source`, which must use no name from outside itself. V8 optimises a function for the
 * callbacks and classes that it has met, so a loop shared by every model of a notebook grows slower with each one.
 */
export function specialise<F extends (...args: never[]) => unknown>(source: F): F {
  return compile(String(source)) as F;
}

/** Gives each owner a copy of its own, and the same one every time. */
export function copiesOf<F extends (...args: never[]) => unknown>(source: F): (owner: object) => F {
  const owned = new WeakMap<object, F>();
  return (owner) => owned.get(owner) ?? owned.set(owner, specialise(source)).get(owner)!;
}

export function compile(expression: string): unknown {
  // The number keeps V8 from answering with its cached compilation of the same text.
  return new Function(`"use strict"; return (${expression})\n//# sourceURL=biotope-compiled-${copies++}`)();
}
