import { compile } from "../../base/specialise.js";
import { Unpacker } from "../checkpoint/unpack.js";
import { valueOfExport } from "./library.js";
import type { Parcel, Source } from "./parcel.js";

/** What a parcel holds, made again on this thread. */
export class Copy {
  readonly value: unknown;
  /** Whether no run has changed any of its data. */
  readonly isIntact: () => boolean;
  private readonly unpacker: Unpacker;
  private readonly unbound: (() => void)[] = [];

  static async of(parcel: Parcel): Promise<Copy> {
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
    this.isIntact = this.unpacker.watch();
  }

  named(name: string): object {
    return (this.code[+name] ??= this.make(this.parcel.code[+name] as Source));
  }

  private make({ expression, name, captured, properties }: Source): object {
    const { unpacker } = this;
    const names = captured.map(([free]) => free).join(", ");
    const factory = compile(`(${names}) => [${expression}, (...$biotope) => ([${names}] = $biotope)]`) as (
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
