// A Vega-Lite spec and its data.

/** Vega-Lite JSON. The library's own types stay out of the public declarations, where notebooks cannot resolve them. */
export type Spec = Record<string, unknown>;

export type DataValue = number | string | null;

/** Lists of one length, with an item for each mark. */
export type DataColumns = Record<string, DataValue[]>;

/** With each data set as JSON text, which Vega reads as well. Notebooks are saved with a line for each number of a list. */
export function packed(spec: Spec): Spec {
  const texts = Object.entries(spec.datasets as Spec).map(([name, rows]) => [
    name,
    typeof rows === "string" ? rows : JSON.stringify(rows),
  ]);
  return { ...spec, datasets: Object.fromEntries(texts) };
}
