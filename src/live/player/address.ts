// A run in the page's address, so that it can be sent to someone.
import type { PlayerSetup, RunScript } from "../protocol.js";

const keyOf = ({ id }: PlayerSetup): string => `run-${id}`;
const entries = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

export function writeAddress(setup: PlayerSetup, script: RunScript): void {
  const runs = new URLSearchParams([...entries()].filter(([key]) => key.startsWith("run-")));
  const text = JSON.stringify(script);
  if (text === (runs.get(keyOf(setup)) ?? JSON.stringify(setup.opening))) return;
  runs.set(keyOf(setup), text);
  history.replaceState(history.state, "", `#${runs}`);
}

/** Anyone can write an address. The model checks the values of its params and its changes, as it does in Node. */
export function readAddress(setup: PlayerSetup): RunScript | undefined {
  const text = entries().get(keyOf(setup));
  if (text === null) return undefined;
  const { opening } = setup;
  const areParams = (params: object): boolean =>
    Object.entries(params).every(
      ([name, value]) => Object.hasOwn(opening.params, name) && typeof value === typeof opening.params[name],
    );
  try {
    const { isFromOpening, seed, params, changes, tick } = JSON.parse(text) as RunScript;
    const ticks = [isFromOpening ? opening.tick : 0, ...changes.map((change) => change.tick), tick];
    const isInOrder = ticks.every((it, i) => Number.isSafeInteger(it) && it >= (ticks[i - 1] ?? 0));
    if (isInOrder && areParams(params) && changes.every((change) => !("params" in change) || areParams(change.params)))
      return isFromOpening
        ? { ...opening, changes, tick }
        : { isFromOpening: false, seed, params: { ...opening.params, ...params }, changes, tick };
  } catch {
    // As for any other fault in it.
  }
  throw new Error(
    "The run in this address is cut short or damaged, so the chart opens without it. Copy the whole address.",
  );
}
