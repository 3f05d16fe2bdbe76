// Draws from the named distributions, given a stream of even ones.
import { cos, exp, log, log1p } from "../util/portable/math.js";

// None keeps a spare draw between calls, so a stream's four words are all of its state.

interface Source {
  /** In [0, 1). */
  unit(): number;
}

/** Below this mean, counting one by one is quicker than halving. */
const FEW = 16;

export function normal(source: Source): number {
  return Math.sqrt(-2 * log(1 - source.unit())) * cos(2 * Math.PI * source.unit());
}

export function exponential(source: Source): number {
  return -log1p(-source.unit());
}

/** Marsaglia and Tsang's method, at scale 1. */
export function gamma(source: Source, shape: number): number {
  if (shape < 1) return exp(logGamma(source, shape));
  const d = shape - 1 / 3;
  const c = 1 / Math.sqrt(9 * d);
  for (;;) {
    const x = normal(source);
    const root = 1 + c * x;
    const v = root * root * root;
    if (v > 0 && -exponential(source) < (x * x) / 2 + d * (1 - v + log(v))) return d * v;
  }
}

/** The logarithm of a gamma draw, which for a small shape is too near 0 to hold. */
function logGamma(source: Source, shape: number): number {
  return log(gamma(source, shape + 1)) - exponential(source) / shape;
}

export function beta(source: Source, a: number, b: number): number {
  if (a < 1 || b < 1) return 1 / (1 + exp(logGamma(source, b) - logGamma(source, a)));
  const part = gamma(source, a);
  return part / (part + gamma(source, b));
}

/** The middle one of many uniform draws has a beta distribution, and settles the half of them that lie on one side. */
export function binomial(source: Source, trials: number, probability: number): number {
  if (probability > 0.5) return trials - binomial(source, trials, 1 - probability);
  if (trials * probability > FEW) {
    const rank = Math.floor(trials * probability);
    const middle = beta(source, rank, trials + 1 - rank);
    return middle < probability
      ? rank + binomial(source, trials - rank, (probability - middle) / (1 - middle))
      : binomial(source, rank - 1, probability / middle);
  }
  if (probability === 0) return 0;
  // Skips from one success to the next.
  const rate = -log1p(-probability);
  let successes = 0;
  for (let used = 0; (used += Math.floor(exponential(source) / rate) + 1) <= trials;) successes++;
  return successes;
}

/** Likewise, the time of the nth arrival has a gamma distribution. */
export function poisson(source: Source, mean: number): number {
  if (mean > FEW) {
    const rank = Math.floor(0.875 * mean);
    const time = gamma(source, rank);
    return time < mean ? rank + poisson(source, mean - time) : binomial(source, rank - 1, mean / time);
  }
  const least = exp(-mean);
  let arrivals = 0;
  for (let product = source.unit(); product > least; product *= source.unit()) arrivals++;
  return arrivals;
}
