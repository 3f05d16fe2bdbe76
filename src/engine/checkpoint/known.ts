import { createHash } from "node:crypto";
import type { Codebook } from "./pack.js";

/** The classes and functions that a checkpoint may name. It holds no code, so the model that loads it must have them. */
export class Known implements Codebook {
  /** Meanwhile it takes in whatever it meets, and refuses nothing. */
  learning = false;
  private readonly names = new Map<object, string>();
  private readonly byName = new Map<string, object>();

  nameOf(code: object & { name?: string }, kind: string, where: string): string {
    const name = this.learning ? this.learn(code) : this.names.get(code);
    if (name !== undefined) return name;
    throw new UnknownCode(
      `${where} holds the ${kind} ${code.name || "(with no name)"}, and a checkpoint holds no code. ` +
        `Define it outside any callback, and give it to the model's .knows().`,
    );
  }

  refuse(where: string, what: string): void {
    if (!this.learning) throw new Error(`${where} holds ${what} instead: a checkpoint cannot store it.`);
  }

  has(name: string): boolean {
    return this.byName.has(name);
  }

  named(name: string): object {
    const code = this.byName.get(name);
    if (code) return code;
    throw new UnknownCode(
      `It refers to the class or function "${name.replace(/ [\da-f]{8}\b.*/, "")}", which this model lacks or has changed. ` +
        "Give it, as it was, to the model's .knows().",
    );
  }

  /** A class keeps its name when it is edited. Functions often share a name, so their text counts too. */
  private learn(code: object): string {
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
