// Approximate Bayesian computation.
import { firstAbove } from "../../core/util/arrays.js";
import { exp, square } from "../../core/util/portable/math.js";
import type { Streams } from "../../core/random/random.js";
import type { Candidate, Evaluator } from "./param-space.js";
import { streamFor } from "./sequences.js";

interface AbcSettings {
  readonly dimensions: number;
  readonly particles: number;
  readonly runs: number;
  readonly tolerance: number;
  readonly seed: number;
}

type Particle = Candidate & { readonly weight: number };

/**
 * Population Monte Carlo (Beaumont and others, 2009), from an even prior on the unit cube. Each generation draws near
 * the better half of the last, keeps those within its median distance, and weighs them by how unlikely they were to be drawn.
 */
export async function posterior(
  evaluate: Evaluator,
  { dimensions, particles, runs, tolerance, seed }: AbcSettings,
): Promise<Candidate[]> {
  const random = streamFor(seed, "the particles");
  const anywhere = (): number[] => Array.from({ length: dimensions }, () => random.unit());
  let population: Particle[] = (await evaluate(Array.from({ length: particles }, anywhere))).map((it) => ({
    ...it,
    weight: 1,
  }));
  let used = particles;
  let rate = 1;
  for (;;) {
    const distances = Float64Array.from(population, ({ distance }) => distance).sort();
    // Counts can tie, and the bound must still fall.
    const below = distances.filter((distance) => distance < distances.at(-1)!);
    if (distances.at(-1)! <= tolerance || below.length === 0) break;
    const bound = Math.max(tolerance, below[Math.min(below.length - 1, distances.length >> 1)]);
    const near = population.filter(({ distance }) => distance <= bound);
    const kernel = new PerturbationKernel(near.length > 2 * dimensions + 4 ? near : population, random);

    const accepted: Candidate[] = [];
    let tried = 0;
    // A batch's size follows from the results so far alone, so the draws are the same on any number of workers.
    for (let wanted; (wanted = Math.min(runs - used, Math.ceil((particles - accepted.length) / rate))) > 0;) {
      for (const candidate of await evaluate(Array.from({ length: wanted }, () => kernel.draw())))
        if (candidate.distance <= bound) accepted.push(candidate);
      [used, tried] = [used + wanted, tried + wanted];
      rate = (accepted.length + 1) / (tried + 1);
    }
    if (accepted.length < particles) break;
    population = accepted.map((it) => ({ ...it, weight: 1 / kernel.densityAt(it.point) }));
    if (runs - used < particles / rate) break;
  }
  return resampled(population, particles, random);
}

/** Draws of equal weight, so that a plain mean or histogram of them is right. */
function resampled(population: Particle[], count: number, random: Streams): Candidate[] {
  const step = population.reduce((sum, { weight }) => sum + weight, 0) / count;
  let index = 0;
  let passed = population[0].weight;
  let offset = random.unit();
  return Array.from({ length: count }, () => {
    for (const mark = step * offset++; passed < mark && index < population.length - 1;)
      passed += population[++index].weight;
    return population[index];
  });
}

/** A normal step from a particle, with twice the covariance of them all. */
class PerturbationKernel {
  private readonly root: number[][];
  private readonly whitened: number[][];
  private readonly running: number[];

  constructor(
    private readonly centres: readonly Particle[],
    private readonly random: Streams,
  ) {
    let total = 0;
    this.running = centres.map(({ weight }) => (total += weight));
    const meanOf = (value: (point: number[]) => number): number =>
      centres.reduce((sum, { point, weight }) => sum + weight * value(point), 0) / total;
    const means = centres[0].point.map((_, k) => meanOf((point) => point[k]));
    // Cholesky's factor, kept from being singular.
    const root: number[][] = (this.root = means.map(() => []));
    for (let i = 0; i < means.length; i++)
      for (let j = 0; j <= i; j++) {
        let rest = 2 * meanOf((point) => (point[i] - means[i]) * (point[j] - means[j]));
        for (let k = 0; k < j; k++) rest -= root[i][k] * root[j][k];
        root[i][j] = i === j ? Math.sqrt(Math.max(rest, 1e-24)) : rest / root[j][j];
      }
    this.whitened = centres.map(({ point }) => this.whiten(point));
  }

  private whiten(point: readonly number[]): number[] {
    const plain: number[] = [];
    this.root.forEach((row, i) => plain.push((point[i] - plain.reduce((sum, it, k) => sum + row[k] * it, 0)) / row[i]));
    return plain;
  }

  /** One that leaves the cube is drawn again from the start, which changes every density by the same factor. */
  draw(): number[] {
    const { random, running, root } = this;
    for (;;) {
      const mark = random.float(0, running.at(-1));
      const { point } = this.centres[firstAbove(running, mark)];
      const steps = point.map(() => random.normal());
      const next = point.map((it, i) => root[i].reduce((sum, factor, k) => sum + factor * steps[k], it));
      if (next.every((it) => it >= 0 && it < 1)) return next;
    }
  }

  densityAt(point: readonly number[]): number {
    const plain = this.whiten(point);
    const squared = (centre: number[]): number => centre.reduce((sum, it, k) => sum + square(it - plain[k]), 0);
    return this.whitened.reduce((sum, centre, i) => sum + this.centres[i].weight * exp(-squared(centre) / 2), 0);
  }
}
