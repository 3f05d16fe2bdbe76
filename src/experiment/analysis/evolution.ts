// Differential evolution.
import type { Candidate, Evaluator } from "./param-space.js";
import { latinHypercube, streamFor } from "./sequences.js";

/** Differential evolution in the unit cube, which takes a whole generation at once. Returns the last one, best first. */
export async function evolve(
  evaluate: Evaluator,
  dimensions: number,
  size: number,
  generations: number,
  seed: number,
): Promise<Candidate[]> {
  const random = streamFor(seed, "the evolution");
  const ranked = (candidates: Candidate[]): Candidate[] => candidates.sort((a, b) => a.distance - b.distance);
  let population = ranked(await evaluate(latinHypercube(size, dimensions, random)));
  const agrees = ({ point }: Candidate): boolean =>
    point.every((it, k) => Math.abs(it - population[0].point[k]) < 1e-5);
  while (--generations > 0 && !population.every(agrees)) {
    const points = population.map(({ point }) => {
      // Towards one of the better third, and along the difference of two others.
      const [leader, [a, b]] = [population[random.below(Math.ceil(size / 3))], random.sample(population, 2)];
      const [weight, sure] = [random.float(0.5, 1), random.below(dimensions)];
      return point.map((own, k) => {
        const next =
          k === sure || random.chance(0.9) ? own + weight * (leader.point[k] - own + a.point[k] - b.point[k]) : own;
        return next < 0 ? own / 2 : next > 1 ? (own + 1) / 2 : next;
      });
    });
    const children = await evaluate(points);
    population = ranked(
      population.map((parent, i) => (children[i].distance <= parent.distance ? children[i] : parent)),
    );
  }
  return population;
}
