/** With nothing to count, `min`, `max` and `mean` are NaN. */
export interface Stats {
  count: number;
  sum: number;
  min: number;
  max: number;
  mean: number;
}

/** NaN is no-data, and is left out. `spans` are the first and the end of each run of values to take. */
export function statsOf(values: Float64Array, spans: readonly number[] = [0, values.length]): Stats {
  let count = 0;
  let sum = 0;
  let min = Infinity;
  let max = -Infinity;
  for (let span = 0; span < spans.length; span += 2)
    for (let i = spans[span], end = spans[span + 1]; i < end; i++) {
      const value = values[i];
      if (value !== value) continue;
      count++;
      sum += value;
      if (value < min) min = value;
      if (value > max) max = value;
    }
  return { count, sum, min: count ? min : NaN, max: count ? max : NaN, mean: sum / count };
}

export function combined(parts: readonly Stats[]): Stats {
  if (parts.length === 1) return parts[0];
  const total = (key: "count" | "sum"): number => parts.reduce((sum, part) => sum + part[key], 0);
  const of = (key: "min" | "max"): number => statsOf(Float64Array.from(parts, (part) => part[key]))[key];
  const [count, sum] = [total("count"), total("sum")];
  return { count, sum, min: of("min"), max: of("max"), mean: sum / count };
}
