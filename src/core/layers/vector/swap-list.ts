// A list in which adding and removing take constant time: the last item takes the place of one that goes.
export class SwapList<T> {
  private snapshot: readonly T[] | undefined = undefined;
  private live: readonly T[] | undefined = undefined;

  constructor(readonly items: T[]) {}

  /**
   * The list for users. Until the first change it is a frozen copy. After that a copy for each change would cost too much,
   * so it is read in place, and only what walks the whole of it, as a loop that may remove items does, gets a copy.
   */
  get view(): readonly T[] {
    return this.live ?? this.copy();
  }

  push(item: T): void {
    this.items.push(item);
    this.changed();
  }

  removeAt(at: number): void {
    takeOut(this.items, at);
    this.changed();
  }

  private copy(): readonly T[] {
    return (this.snapshot ??= Object.freeze(this.items.slice()));
  }

  private changed(): void {
    this.snapshot = undefined;
    const refuse = (): never => {
      throw new TypeError("A vector's features change only through its insert() and remove().");
    };
    this.live ??= new Proxy(this.items, {
      get: (items, key) => {
        const value = items[key as never] as unknown;
        const walks =
          typeof value === "function" && !Object.hasOwn(items, key) && key !== "at" && key !== "constructor";
        return walks ? value.bind(this.copy()) : value;
      },
      set: refuse,
      deleteProperty: refuse,
    });
  }
}

export function takeOut<T>(items: T[], at: number): void {
  items[at] = items[items.length - 1];
  items.pop();
}
