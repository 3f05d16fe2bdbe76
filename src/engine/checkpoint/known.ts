import { createHash } from "node:crypto";

/** The classes and functions that a checkpoint may name. It holds no code, so the model that loads it must have them. */
export class Known {
  private readonly names = new Map<object, string>();
  private readonly byName = new Map<string, object>();

  nameOf(code: object): string | undefined {
    return this.names.get(code);
  }

  named(name: string): object | undefined {
    return this.byName.get(name);
  }

  /** A class keeps its name when it is edited. Functions often share a name, so their text counts too. */
  learn(code: object): string {
    if (this.names.has(code)) return this.names.get(code)!;
    const [{ name: own }, text] = [code as { name: string }, String(code)];
    const first = /^class\b/.test(text) ? own : `${own} ${createHash("sha256").update(text).digest("hex").slice(0, 8)}`;
    let name = first;
    for (let ordinal = 2; this.byName.has(name); ordinal++) name = `${first} ${ordinal}`;
    this.names.set(code, name);
    this.byName.set(name, code);
    return name;
  }
}

/** Thrown for a class or a function that is not known. */
export class UnknownCode extends Error {}
