// Makes rings, random graphs, small worlds and other graphs from a recipe.
import { grown } from "../../util/arrays.js";
import { checkWhole, counted, mustBe } from "../../util/errors.js";
import { cos, hypot, sin } from "../../util/portable/math.js";
import { watchedList } from "../../util/memory.js";
import { FlatMetric } from "../../geo/crs/metric.js";
import type { Cell, Position } from "../../geo/place.js";
import { SegmentIndex } from "../../geo/geometry/segment-index.js";
import type { Streams } from "../../random/random.js";
import { Graph, MAX_EDGES, SMALLER } from "./graph.js";
import type { GraphData } from "./nodes.js";

/** How many edges leave each node: one number for all, or a draw for each. */
export type OutDegree = number | ((random: Streams) => number);
export type Pair = readonly [from: Cell, to: Cell, length?: number];

/** A graph with no geography of its own. */
export type GraphRecipe = { readonly size: number; readonly directed: boolean } & (
  | { readonly by: "ring"; readonly reach: number }
  | { readonly by: "random" | "clustered"; readonly degree: OutDegree }
  | { readonly by: "smallWorld"; readonly degree: number; readonly rewiring: number }
  | { readonly by: "scaleFree"; readonly attachments: number }
  | { readonly by: "edges"; readonly edges: readonly Pair[]; readonly positions?: readonly Position[] }
);

export function checkEdgeCount(count: number): number {
  if (count > MAX_EDGES) throw new Error(`${count} edges are more than the limit of ${MAX_EDGES}. Ask for fewer.`);
  return count;
}

/** The most that it makes, or 0 where degrees are drawn. */
export function edgeCountOf(recipe: GraphRecipe): number {
  const { size, directed } = recipe;
  if (recipe.by === "edges") return recipe.edges.length;
  if (recipe.by === "ring") return size * Math.min(recipe.reach, (size - 1) / (directed ? 1 : 2));
  if (recipe.by === "scaleFree") return (size - recipe.attachments) * recipe.attachments;
  if (typeof recipe.degree === "function") return 0;
  return Math.round((size * recipe.degree) / (directed || recipe.by === "clustered" ? 1 : 2));
}

/** Adds edges to a graph, with no loop and no repeat. */
class EdgeAdder {
  readonly size: number;
  /** How many edges leave each node. */
  readonly degrees: Int32Array;
  /** A hash table of 1 + each edge's number, at most half full. */
  private table: Int32Array;

  constructor(
    readonly graph: Graph,
    private readonly directed: boolean,
  ) {
    this.size = graph.size;
    this.degrees = new Int32Array(graph.size);
    this.table = new Int32Array(1 << (33 - Math.clz32(graph.length.length - 1)));
  }

  add(from: Cell, to: Cell): boolean {
    const { graph, table } = this;
    const at = this.placeOf(from, to);
    if (from === to || table[at] !== 0) return false;
    table[at] = 1 + graph.add(from, to, 1, this.directed);
    this.degrees[from]++;
    if (!this.directed) this.degrees[to]++;
    if (2 * graph.edges > table.length) {
      this.table = new Int32Array(2 * table.length);
      for (let edge = 0; edge < graph.edges; edge++)
        this.table[this.placeOf(graph.target[2 * edge + 1], graph.target[2 * edge])] = 1 + edge;
    }
    return true;
  }

  /** Where the edge is in the table, or would go. */
  private placeOf(from: Cell, to: Cell): number {
    const { table, directed } = this;
    const { target } = this.graph;
    const mixed = Math.imul(directed || from < to ? from : to, 0x85ebca6b) ^ (directed || from < to ? to : from);
    let at = Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1) >>> (Math.clz32(table.length) + 1);
    for (; table[at] !== 0; at = (at + 1) & (table.length - 1)) {
      const start = target[2 * table[at] - 1];
      const end = target[2 * table[at] - 2];
      if ((start === from && end === to) || (!directed && start === to && end === from)) break;
    }
    return at;
  }
}

export function generate(recipe: GraphRecipe, random: Streams): GraphData {
  const { size, directed } = recipe;
  const graph = new Graph(size, edgeCountOf(recipe));
  if (recipe.by === "edges") {
    const { edges, positions } = recipe;
    const straight = (a: Position, b: Position): number => hypot(a[0] - b[0], a[1] - b[1]);
    for (const [from, to, length] of edges)
      graph.add(from, to, length ?? (positions ? straight(positions[from], positions[to]) : 1), directed);
    if (!positions) return { kind: "abstract", graph, ...onCircle(size) };
    const [xs, ys] = [0, 1].map((axis) => Float64Array.from(positions, (position) => position[axis]));
    return { kind: "points", graph, xs, ys };
  }

  const wiring = new EdgeAdder(graph, directed);
  const places = recipe.by === "clustered" ? scattered(size, random) : onCircle(size);
  if (recipe.by === "ring")
    for (let node = 0; node < size; node++)
      for (let i = 1; i <= recipe.reach && i < size; i++) wiring.add(node, (node + i) % size);
  else if (recipe.by === "smallWorld") smallWorld(wiring, recipe.degree / 2, recipe.rewiring, random);
  else if (recipe.by === "scaleFree") scaleFree(wiring, recipe.attachments, random);
  else if (recipe.by === "clustered") toNearest(wiring, places, recipe.degree, random);
  else if (directed || typeof recipe.degree === "function") toAny(wiring, recipe.degree, random);
  else for (let left = edgeCountOf(recipe); left > 0;) if (wiring.add(random.below(size), random.below(size))) left--;
  return { kind: "abstract", graph, ...places };
}

type Places = { xs: Float64Array; ys: Float64Array };

/** Clockwise from the top, about 1 apart. */
function onCircle(size: number): Places {
  const along = (wave: (angle: number) => number): Float64Array =>
    Float64Array.from({ length: size }, (_, node) => (size / (2 * Math.PI)) * wave((2 * Math.PI * node) / size));
  return { xs: along(sin), ys: along(cos) };
}

function scattered(size: number, random: Streams): Places {
  const [xs, ys] = [0, 1].map(() => Float64Array.from({ length: size }, () => Math.sqrt(size) * random.unit()));
  return { xs, ys };
}

function drawDegree(degree: OutDegree, { size, graph }: EdgeAdder, random: Streams): number {
  const drawn = typeof degree === "function" ? degree(random) : degree;
  checkEdgeCount(graph.edges);
  return Math.min(size - 1, checkWhole("The number of edges that leave a node", drawn));
}

function toAny(wiring: EdgeAdder, degree: OutDegree, random: Streams): void {
  const { size } = wiring;
  for (let node = 0; node < size; node++)
    for (let left = drawDegree(degree, wiring, random); left > 0 && wiring.degrees[node] < size - 1;)
      if (wiring.add(node, random.below(size))) left--;
}

function toNearest(wiring: EdgeAdder, { xs, ys }: Places, degree: OutDegree, random: Streams): void {
  const ends = Float64Array.from({ length: 4 * wiring.size }, (_, i) => (i & 1 ? ys : xs)[i >> 2]);
  const points = new SegmentIndex(ends, new FlatMetric());
  for (let node = 0; node < wiring.size; node++)
    for (const other of points.index.neighbors(xs[node], ys[node], drawDegree(degree, wiring, random) + 1))
      wiring.add(node, other);
}

/** Watts and Strogatz: each edge of a ring keeps its start, and with some probability gets a new end. */
function smallWorld(wiring: EdgeAdder, reach: number, rewiring: number, random: Streams): void {
  const { size } = wiring;
  let loose = new Int32Array(16);
  let count = 0;
  for (let node = 0; node < size; node++)
    for (let i = 1; i <= reach; i++) {
      if (count === loose.length) loose = grown(loose, 2 * count);
      if (random.chance(rewiring)) loose[count++] = node;
      else wiring.add(node, (node + i) % size);
    }
  for (let node of loose.subarray(0, count))
    while (!wiring.add(node, random.below(size))) if (wiring.degrees[node] === size - 1) node = random.below(size);
}

/** Barabási and Albert, from a star. Drawing an end of an edge picks a node in proportion to its degree. */
function scaleFree(wiring: EdgeAdder, attachments: number, random: Streams): void {
  const { size, graph } = wiring;
  for (let node = 0; node < attachments; node++) wiring.add(attachments, node);
  for (let node = attachments + 1; node < size; node++)
    for (let left = attachments, earlier = 2 * graph.edges; left > 0;)
      if (wiring.add(node, graph.target[random.below(earlier) ^ 1])) left--;
}

export function checkPairs(size: number, edges: readonly Pair[]): Pair[] {
  if (!Array.isArray(edges)) throw mustBe("The edges of fromEdges", "a list of [from, to]", edges);
  checkEdgeCount(edges.length);
  return watchedList(`A network of ${counted(edges.length, "edge")}`, edges.length, SMALLER, (i) => {
    const edge = edges[i];
    const [from, to, length] = Array.isArray(edge) ? edge : [];
    const isNode = (node: Cell): boolean => Number.isInteger(node) && node >= 0 && node < size;
    if (!isNode(from) || !isNode(to) || !(length === undefined || (Number.isFinite(length) && length >= 0)))
      throw mustBe(`Edge ${i}`, `[from, to] or [from, to, length], with cells from 0 to ${size - 1}`, edge);
    return [from, to, length];
  });
}
