// Reads a variable of a module or of a scope.

/** A name that has no value yet throws, though the model may never read it. */
export function memberOf(module: object, name: string): unknown {
  try {
    return Reflect.get(module, name);
  } catch {
    return undefined;
  }
}
