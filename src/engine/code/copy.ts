import { runInThisContext } from "node:vm";
import { makeProcessPortable } from "../../base/portable.js";
import { Unpacker } from "../checkpoint/unpack.js";
import { type Hidden, restoreHidden } from "./hidden.js";
import { valueOfExport } from "./library.js";
import type { Numbered, Parcel, Source } from "./parcel.js";

let copies = 0;

/** Gives what a parcel holds, made anew whenever it has been changed: what one run leaves in it must not reach the next. */
export function intactCopies(parcel: Parcel): () => Promise<unknown> {
  let copy: Copy | undefined;
  return async () => (copy?.isIntact() ? copy : (copy = await Copy.of(parcel))).value;
}

/** What a parcel holds, made again on this thread. */
export class Copy {
  readonly value: unknown;
  /** Whether no run has changed any of its data. */
  readonly isIntact: () => boolean;
  private readonly unpacker: Unpacker;
  private readonly unbound: (() => void)[] = [];

  static async of(parcel: Parcel): Promise<Copy> {
    if (parcel.isPortable) makeProcessPortable();
    return new Copy(
      parcel,
      await Promise.all(parcel.code.map((entry) => ("url" in entry ? valueOfExport(entry) : undefined))),
    );
  }

  private constructor(
    private readonly parcel: Parcel,
    private readonly code: (object | undefined)[],
  ) {
    this.unpacker = new Unpacker(parcel, this);
    this.value = this.unpacker.unpack(parcel.root);
    // Functions get their variables once they all exist, which lets them call each other.
    for (const bind of this.unbound) bind();
    const hidden = parcel.hidden.map((it) => this.unpacker.unpack(it) as Hidden);
    const hiddenKeys = hidden.map(restoreHidden);
    // The unpacker's own test leaves out functions, with their static fields, and objects that have hidden properties.
    const functions = code.filter((it, i) => it && !("url" in parcel.code[i])) as object[];
    const valuesOf = (object: object, more: PropertyKey[] = []): unknown[] =>
      [...(Array.isArray(object) || ArrayBuffer.isView(object) ? [] : Object.keys(object)), ...more].map(
        (key) => Object.getOwnPropertyDescriptor(object, key)?.value,
      );
    const stateOf = (): unknown[] => [
      ...functions.flatMap((it) => valuesOf(it)),
      ...hidden.flatMap(([object], i) => valuesOf(object, hiddenKeys[i])),
    ];
    const [before, isDataIntact] = [stateOf(), this.unpacker.watch()];
    this.isIntact = () => {
      const now = stateOf();
      return now.length === before.length && now.every((it, i) => Object.is(it, before[i])) && isDataIntact();
    };
  }

  get numbered(): Numbered {
    return { objects: this.parcel.nodes.map((_, number) => this.unpacker.made.get(number)), code: this.code };
  }

  named(name: string): object {
    return (this.code[+name] ??= this.make(this.parcel.code[+name] as Source));
  }

  private make({ expression, name, captured, properties }: Source): object {
    const { unpacker } = this;
    const names = captured.map(([free]) => free).join(", ");
    const source = `"use strict"; (${names}) => [${expression}, (...$biotope) => ([${names}] = $biotope)]`;
    // Under a name that is not the library's, since a kernel interrupts only the user's code.
    const factory = runInThisContext(source, `model-copy-${copies++}`) as (
      ...values: unknown[]
    ) => [{ prototype?: object }, (...values: unknown[]) => void];
    const [code, bind] = factory(...captured.map(([, value, early]) => (early ? unpacker.unpack(value) : undefined)));
    Object.defineProperty(code, "name", { value: name });
    this.unbound.push(() => {
      bind(...captured.map(([, value]) => unpacker.unpack(value)));
      Object.assign(code, unpacker.unpack(properties[0]));
      if (properties[1]) Object.assign(code.prototype!, unpacker.unpack(properties[1]));
    });
    return code;
  }
}
