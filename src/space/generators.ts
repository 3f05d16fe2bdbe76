import { checkWhole, mustBe } from "../base/errors.js";
import { FlatMetric } from "../geo/metric.js";
import type { Cell, Position } from "../geo/place.js";
import { Segments } from "../geo/segments.js";
import type { Streams } from "../random/random.js";
import { Graph, MAX_EDGES } from "./graph.js";
import type { Web } from "./nodes.js";

/** How many edges leave each node: one number for all, or a draw for each. */
export type Degree = number | ((random: Streams) => number);
export type Pair = readonly [from: Cell, to: Cell, length?: number];

/** A graph with no geography of its own. */
export type Recipe = { readonly size: number; readonly directed: boolean } & (
  | { readonly by: "ring"; readonly reach: number }
  | { readonly by: "random" | "clustered"; readonly degree: Degree }
  | { readonly by: "smallWorld"; readonly degree: number; readonly rewiring: number }
  | { readonly by: "scaleFree"; readonly attachments: number }
  | { readonly by: "edges"; readonly edges: readonly Pair[]; readonly positions?: readonly Position[] }
);

export function checkEdgeCount(count: number): void {
  if (count > MAX_EDGES) throw new Error(`${count} edges are more than the limit of ${MAX_EDGES}. Ask for fewer.`);
}

/** Edges with no loop and no repeat. */
class Wiring {
  readonly ends: number[] = [];
  private readonly outs: (number[] | Set<Cell>)[];

  constructor(
    readonly size: number,
    private readonly directed: boolean,
  ) {
    this.outs = Array.from({ length: size }, () => []);
  }

  has(from: Cell, to: Cell): boolean {
    const out = this.outs[from];
    return from === to || (Array.isArray(out) ? out.includes(to) : out.has(to));
  }

  degree(node: Cell): number {
    const out = this.outs[node];
    return Array.isArray(out) ? out.length : out.size;
  }

  add(from: Cell, to: Cell): boolean {
    if (this.has(from, to)) return false;
    this.ends.push(from, to);
    this.note(from, to);
    if (!this.directed) this.note(to, from);
    return true;
  }

  /** A short list is smaller and quicker than a set. */
  private note(from: Cell, to: Cell): void {
    const out = this.outs[from];
    if (!Array.isArray(out)) out.add(to);
    else if (out.push(to) > 32) this.outs[from] = new Set(out);
  }
}

export function generate(recipe: Recipe, random: Streams): Web {
  const { size, directed } = recipe;
  const graph = new Graph(size);
  if (recipe.by === "edges") {
    const { edges, positions } = recipe;
    const straight = (a: Position, b: Position): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
    for (const [from, to, length] of edges)
      graph.add(from, to, length ?? (positions ? straight(positions[from], positions[to]) : 1), directed);
    if (!positions) return { kind: "abstract", graph, ...onCircle(size) };
    const [xs, ys] = [0, 1].map((axis) => Float64Array.from(positions, (position) => position[axis]));
    return { kind: "points", graph, xs, ys };
  }

  const wiring = new Wiring(size, directed);
  const places = recipe.by === "clustered" ? scattered(size, random) : onCircle(size);
  if (recipe.by === "ring")
    for (let node = 0; node < size; node++) for (let i = 1; i <= recipe.reach; i++) wiring.add(node, (node + i) % size);
  else if (recipe.by === "smallWorld") smallWorld(wiring, recipe.degree / 2, recipe.rewiring, random);
  else if (recipe.by === "scaleFree") scaleFree(wiring, recipe.attachments, random);
  else if (recipe.by === "clustered") toNearest(wiring, places, recipe.degree, random);
  else if (directed || typeof recipe.degree === "function") toAny(wiring, recipe.degree, random);
  else
    for (let left = Math.round((size * recipe.degree) / 2); left > 0;)
      if (wiring.add(random.below(size), random.below(size))) left--;
  for (let i = 0; i < wiring.ends.length; i += 2) graph.add(wiring.ends[i], wiring.ends[i + 1], 1, directed);
  return { kind: "abstract", graph, ...places };
}

type Places = { xs: Float64Array; ys: Float64Array };

/** Clockwise from the top, about 1 apart. */
function onCircle(size: number): Places {
  const along = (wave: (angle: number) => number): Float64Array =>
    Float64Array.from({ length: size }, (_, node) => (size / (2 * Math.PI)) * wave((2 * Math.PI * node) / size));
  return { xs: along(Math.sin), ys: along(Math.cos) };
}

function scattered(size: number, random: Streams): Places {
  const [xs, ys] = [0, 1].map(() => Float64Array.from({ length: size }, () => Math.sqrt(size) * random.unit()));
  return { xs, ys };
}

function drawDegree(degree: Degree, { size, ends }: Wiring, random: Streams): number {
  const drawn = typeof degree === "function" ? degree(random) : degree;
  checkEdgeCount(ends.length / 2);
  return Math.min(size - 1, checkWhole("The number of edges that leave a node", drawn));
}

function toAny(wiring: Wiring, degree: Degree, random: Streams): void {
  const { size } = wiring;
  for (let node = 0; node < size; node++)
    for (let left = drawDegree(degree, wiring, random); left > 0 && wiring.degree(node) < size - 1;)
      if (wiring.add(node, random.below(size))) left--;
}

function toNearest(wiring: Wiring, { xs, ys }: Places, degree: Degree, random: Streams): void {
  const ends = Float64Array.from({ length: 4 * wiring.size }, (_, i) => (i & 1 ? ys : xs)[i >> 2]);
  const points = new Segments(ends, new FlatMetric());
  for (let node = 0; node < wiring.size; node++)
    for (const other of points.index.neighbors(xs[node], ys[node], drawDegree(degree, wiring, random) + 1))
      wiring.add(node, other);
}

/** Watts and Strogatz: each edge of a ring keeps its start, and with some probability gets a new end. */
function smallWorld(wiring: Wiring, reach: number, rewiring: number, random: Streams): void {
  const { size } = wiring;
  const loose: Cell[] = [];
  for (let node = 0; node < size; node++)
    for (let i = 1; i <= reach; i++)
      if (random.chance(rewiring)) loose.push(node);
      else wiring.add(node, (node + i) % size);
  for (let node of loose)
    while (!wiring.add(node, random.below(size))) if (wiring.degree(node) === size - 1) node = random.below(size);
}

/** Barabási and Albert, from a star. Drawing an end of an edge picks a node in proportion to its degree. */
function scaleFree(wiring: Wiring, attachments: number, random: Streams): void {
  const { size, ends } = wiring;
  for (let node = 0; node < attachments; node++) wiring.add(attachments, node);
  for (let node = attachments + 1; node < size; node++)
    for (let left = attachments, earlier = ends.length; left > 0;)
      if (wiring.add(node, ends[random.below(earlier)])) left--;
}

export function checkPairs(size: number, edges: readonly Pair[]): Pair[] {
  if (!Array.isArray(edges)) throw mustBe("The edges of fromEdges", "a list of [from, to]", edges);
  checkEdgeCount(edges.length);
  return edges.map((edge, i) => {
    const [from, to, length] = Array.isArray(edge) ? edge : [];
    const isNode = (node: Cell): boolean => Number.isInteger(node) && node >= 0 && node < size;
    if (!isNode(from) || !isNode(to) || !(length === undefined || (Number.isFinite(length) && length >= 0)))
      throw mustBe(`Edge ${i}`, `[from, to] or [from, to, length], with cells from 0 to ${size - 1}`, edge);
    return [from, to, length];
  });
}
