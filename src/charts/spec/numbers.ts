// The ranges of scales, and numbers rounded for a chart.

/** The least and greatest finite values that have been seen. */
export class ValueRange {
  min = Infinity;
  max = -Infinity;
  /** Above 0. */
  least = Infinity;
  /** Whether all are whole numbers. */
  whole = true;

  include(values: ArrayLike<unknown>): void {
    let { min, max, least } = this;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (typeof value !== "number") continue;
      if (value < min && value > -Infinity) min = value;
      if (value > max && value < Infinity) max = value;
      if (value < least && value > 0) least = value;
    }
    [this.min, this.max, this.least] = [min, max, least];
    for (let i = 0; this.whole && i < values.length; i++) this.whole = !((values[i] as number) % 1);
  }

  /** Never empty, so that a scale can divide by it. */
  get domain(): [number, number] {
    const { min, max } = this;
    if (min < max) return [min, max];
    return min === max && min !== 0 ? [Math.min(0, min), Math.max(0, min)] : [0, 1];
  }

  /** For a log scale: out to powers of ten about the values above 0. */
  get powers(): [number, number] {
    if (this.least === Infinity) return [1, 10];
    const low = Math.floor(Math.log10(this.least) + 1e-6);
    return [+`1e${low}`, +`1e${Math.max(low + 1, Math.ceil(Math.log10(this.max) - 1e-6))}`];
  }

  /** Out to round numbers, which a little more data seldom moves. */
  get rounded(): [number, number] {
    const [low, high] = this.domain;
    const step = roundStep((high - low) / 12);
    return [tidy(Math.floor(low / step + 1e-6) * step, 14), tidy(Math.ceil(high / step - 1e-6) * step, 14)];
  }
}

/** 1, 2 or 5 times a power of ten: the least such that is `size` or more. */
export function roundStep(size: number): number {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((times) => times * power >= size * (1 - 1e-9)) ?? 10);
}

export function tidy(value: number, digits: number): number {
  return Number.isInteger(value) ? value + 0 : +value.toPrecision(digits);
}

/** A number as a chart stores it, or null for anything else. */
export function numberOf(value: unknown): number | null {
  return typeof value === "boolean" || Number.isFinite(value) ? tidy(Number(value), 7) : null;
}
