// Finds the promises that a cell uses in the place of their results.

export const UNAWAITED_PROMISE =
  "This is a promise, and not yet its result. Put `await` before the call that gave it, as in: const sim = await model.start()";

export class UnawaitedPromises {
  /** Each with an error that points to its line. */
  private readonly errors = new Map<Promise<unknown>, Error>();

  note(promise: Promise<unknown>): void {
    if (Object.hasOwn(promise, "constructor")) return;
    this.errors.set(promise, new Error(`${UNAWAITED_PROMISE}. If you keep it on purpose, await it in this cell.`));
    // Every way to wait for a promise reads its constructor: `await`, `then`, `Promise.all` and the rest.
    Object.defineProperty(promise, "constructor", { get: () => (this.errors.delete(promise), Promise) });
  }

  /** For when the cell's code has ended. */
  check(): void {
    for (const error of this.errors.values()) throw error;
  }
}
