// Points that fill the unit cube evenly.
import { host } from "#host";
import { streamKey, Streams } from "../../core/random/random.js";

export function streamFor(seed: number, purpose: string): Streams {
  const random = new Streams(seed);
  random.enter(streamKey(purpose), 0);
  return random;
}

/** Each axis has one point in each of its `count` equal parts. */
export function latinHypercube(count: number, dimensions: number, random: Streams): number[][] {
  const parts = Array.from({ length: dimensions }, () => random.shuffle(new Array(count).keys()));
  return Array.from({ length: count }, (_, i) => parts.map((order) => (order[i] + random.unit()) / count));
}

/** The start of Sobol's sequence, so a longer one has the same points first. `random` flips digits, which keeps its evenness. */
export function sobolPoints(count: number, dimensions: number, random: Streams): number[][] {
  const table = host.require("sobol");
  if (dimensions > table.length + 1)
    throw new Error(
      `A Sobol sequence has at most ${table.length + 1} dimensions, not ${dimensions}. Vary fewer params.`,
    );
  const directions = Array.from({ length: dimensions }, (_, axis) => directionsOf(table[axis - 1]));
  const words = directions.map(() => random.word());
  return Array.from({ length: count }, (_, i) => {
    // In Gray's order, each point differs from the last by one direction.
    if (i > 0) directions.forEach((axis, k) => (words[k] ^= axis[31 - Math.clz32(i & -i)]));
    return words.map((word) => ((word >>> 0) + 0.5) / 2 ** 32);
  });
}

/** From a polynomial's inner coefficients and its first numbers. The first axis has none. */
function directionsOf(row: number[] | undefined): number[] {
  const [inner, ...first] = row ?? [0, ...new Array(32).fill(1)];
  const directions = first.map((number, bit) => number << (31 - bit));
  const degree = first.length;
  for (let bit = degree; bit < 32; bit++) {
    let next = directions[bit - degree] ^ (directions[bit - degree] >>> degree);
    for (let back = 1; back < degree; back++) if ((inner >>> (degree - 1 - back)) & 1) next ^= directions[bit - back];
    directions.push(next);
  }
  return directions;
}
