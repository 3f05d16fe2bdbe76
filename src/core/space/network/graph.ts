// The nodes and edges of a network, in typed arrays.
import { grown, longList } from "../../util/arrays.js";
import { counted } from "../../util/errors.js";
import { checkMemory } from "../../util/memory.js";
import type { Cell } from "../../geo/place.js";
import { SMALLER } from "./recipe.js";

/** Why an arc cannot be taken. */
export const AGAINST = 1;
export const CLOSED = 2;

/** What an edge takes, and a node with its position and its place in searches. */
const [EDGE_BYTES, NODE_BYTES] = [38, 64];

/** A node with more neighbours than this is a hub. */
const HUB = 64;

/** Edge e is the arc 2e, from its start to its end, and the arc 2e + 1 back. Each node has a list of its arcs. */
export class Graph {
  edges = 0;
  /** Counts the changes, so that what was worked out from the graph can tell that it is stale. */
  version = 0;
  /** By node; -1 ends a list. */
  readonly first: Int32Array;
  // By arc.
  next: Int32Array = new Int32Array(16);
  target: Int32Array = new Int32Array(16);
  barred: Uint8Array = new Uint8Array(16);
  // By edge. Speeds are in km/h, and `line` is the number of the feature that it came from, or -1.
  length: Float64Array = new Float64Array(8);
  speed: Float64Array = new Float64Array(8);
  line: Int32Array = new Int32Array(8);
  /** The nodes that `spread` has found. */
  readonly found: Int32Array;
  private readonly seen: Uint8Array;
  /** The neighbours of the hubs that have been asked for, as of a version. */
  private hubs = { version: 0, neighbours: new Map<Cell, Int32Array>() };

  /** It starts with room for `edges`. */
  constructor(
    readonly size: number,
    edges = 0,
  ) {
    const what = `A network of ${counted(size, "node")} and ${counted(edges, "edge")}`;
    checkMemory(what, { buffers: size * NODE_BYTES + edges * EDGE_BYTES }, SMALLER);
    if (edges > this.length.length) this.grow(edges);
    this.first = new Int32Array(size).fill(-1);
    this.found = new Int32Array(size);
    this.seen = new Uint8Array(size);
  }

  add(from: Cell, to: Cell, length: number, oneWay: boolean, speed = Infinity, line = -1): number {
    const edge = this.edges;
    if (edge === this.length.length) {
      checkMemory(`Adding to a network of ${counted(edge, "edge")}`, { buffers: 2 * edge * EDGE_BYTES }, SMALLER);
      this.grow(2 * edge);
    }
    this.edges++;
    this.length[edge] = length;
    this.speed[edge] = speed;
    this.line[edge] = line;
    this.link(2 * edge, from, to, 0);
    this.link(2 * edge + 1, to, from, oneWay ? AGAINST : 0);
    this.version++;
    return edge;
  }

  private link(arc: number, from: Cell, to: Cell, barred: number): void {
    this.target[arc] = to;
    this.barred[arc] = barred;
    this.next[arc] = this.first[from];
    this.first[from] = arc;
  }

  private grow(edges: number): void {
    this.next = grown(this.next, 2 * edges);
    this.target = grown(this.target, 2 * edges);
    this.barred = grown(this.barred, 2 * edges);
    this.length = grown(this.length, edges);
    this.speed = grown(this.speed, edges);
    this.line = grown(this.line, edges);
  }

  /** Barred ones too. */
  arcsFrom(node: Cell): number[] {
    const arcs = [];
    for (let arc = this.first[node]; arc >= 0; arc = this.next[arc]) arcs.push(arc);
    return arcs.reverse();
  }

  /** Leaves a node and those within `hops` of it in `found`, nearest first, and returns how many there are. */
  spread(from: Cell, hops: number): number {
    const { first, next, target, barred, found, seen } = this;
    let count = 1;
    seen[(found[0] = from)] = 1;
    for (let i = 0; hops > 0 && i < count; hops--)
      for (const end = count; i < end; i++)
        for (let arc = first[found[i]]; arc >= 0; arc = next[arc])
          if (barred[arc] === 0 && seen[target[arc]] === 0) seen[(found[count++] = target[arc])] = 1;
    for (let i = 0; i < count; i++) seen[found[i]] = 0;
    return count;
  }

  /** Draws neighbours of a node until one has room, or gives -1. It takes no longer on a hub. */
  drawNeighbour(
    from: Cell,
    tries: number,
    random: { below(count: number): number },
    room: { takes(cell: Cell): boolean },
  ): Cell {
    if (this.hubs.version !== this.version) this.hubs = { version: this.version, neighbours: new Map() };
    const { neighbours } = this.hubs;
    const known = neighbours.size > 0 ? neighbours.get(from) : undefined;
    const count = known?.length ?? this.spread(from, 1);
    const cells = known ?? this.found;
    if (known === undefined && count > HUB) neighbours.set(from, cells.slice(0, count));
    for (; count > 1 && tries > 0; tries--) {
      const cell = cells[1 + random.below(count - 1)];
      if (room.takes(cell)) return cell;
    }
    return -1;
  }

  /** Whether an arc that can be taken leads from one to the other. It looks from both, since one may be a hub. */
  leads(from: Cell, to: Cell): boolean {
    const { first, next, target, barred } = this;
    for (let out = first[from], back = first[to]; out >= 0 && back >= 0; out = next[out], back = next[back])
      if ((target[out] === to && barred[out] === 0) || (target[back] === from && barred[back ^ 1] === 0)) return true;
    return false;
  }

  /** Whether `to` is within `hops` of `from`. */
  isWithin(from: Cell, to: Cell, hops: number): boolean {
    if (from === to || (hops > 0 && to >= 0 && this.leads(from, to))) return true;
    return hops > 1 && this.found.lastIndexOf(to, this.spread(from, hops) - 1) >= 0;
  }

  /** What `spread` finds, as a list. */
  around(from: Cell, hops: number): Cell[] {
    const cells = [];
    for (let i = 0, count = this.spread(from, hops); i < count; i++) cells.push(this.found[i]);
    return cells;
  }

  /** The strongly connected pieces, largest first. */
  pieces(): Cell[][] {
    const { nodes, ends } = this.findPieces();
    checkMemory("A list of the network's pieces", { heap: 8 * this.size + 72 * ends.length }, SMALLER);
    const pieces = Array.from(ends, (end, i) => {
      const piece = nodes.subarray(ends[i - 1] ?? 0, end).sort();
      return piece.reduce((list, node, at) => ((list[at] = node), list), longList<Cell>(piece.length));
    });
    return pieces.sort((a, b) => b.length - a.length || a[0] - b[0]);
  }

  /** How many nodes each piece has, in no order. */
  pieceSizes(): Int32Array {
    return this.findPieces().ends.map((end, i, ends) => end - (ends[i - 1] ?? 0));
  }

  /** By Kosaraju's two walks: the nodes piece by piece, and where each piece ends. */
  private findPieces(): { nodes: Int32Array; ends: Int32Array } {
    const { size, first, next, target, barred } = this;
    const cursor = first.slice();
    const seen = new Uint8Array(size);
    const [path, finished] = [new Int32Array(size), new Int32Array(size)];
    for (let root = 0, left = size; root < size; root++) {
      path[0] = root;
      for (let depth = seen[root] ? -1 : 0; depth >= 0;) {
        const node = path[depth];
        const arc = cursor[node];
        seen[node] = 1;
        if (arc < 0) finished[--left] = path[depth--];
        else {
          cursor[node] = next[arc];
          if (barred[arc] === 0 && !seen[target[arc]]) path[++depth] = target[arc];
        }
      }
    }
    const [nodes, ends] = [path, cursor];
    let found = 0;
    let pieces = 0;
    for (const root of finished) {
      if (!seen[root]) continue;
      seen[(nodes[found++] = root)] = 0;
      for (let i = found - 1; i < found; i++)
        for (let arc = first[nodes[i]]; arc >= 0; arc = next[arc])
          if (barred[arc ^ 1] === 0 && seen[target[arc]]) seen[(nodes[found++] = target[arc])] = 0;
      ends[pieces++] = found;
    }
    return { nodes, ends: ends.subarray(0, pieces) };
  }

  get state(): GraphState {
    const { edges, version } = this;
    const [target, barred] = [this.target.subarray(0, 2 * edges), this.barred.subarray(0, 2 * edges)];
    const [length, speed] = [this.length.subarray(0, edges), this.speed.subarray(0, edges)];
    return { version, target, barred, length, speed, line: this.line.subarray(0, edges) };
  }

  set state({ version, target, barred, length, speed, line }: GraphState) {
    this.edges = 0;
    this.first.fill(-1);
    line.forEach((_, e) => this.add(target[2 * e + 1], target[2 * e], length[e], false, speed[e], line[e]));
    this.barred.set(barred);
    this.version = version;
    this.hubs.neighbours.clear();
  }
}

export type GraphState = Pick<Graph, "version" | "target" | "barred" | "length" | "speed" | "line">;
