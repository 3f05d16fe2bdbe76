// Searches for cheapest ways and for distances along the edges of a graph.
import type { Cell } from "../../geo/place.js";
import { Frontier, isBetterWay } from "../routes/frontier.js";
import { AGAINST, CLOSED, type Graph } from "./graph.js";
import { Landmarks } from "./landmarks.js";

/** A point of a graph: a share of the way along an arc, or a node, where `arc` is -1. */
export interface GraphPoint {
  readonly node: Cell;
  readonly arc: number;
  readonly share: number;
  readonly x: number;
  readonly y: number;
}

/** The arcs of a way, of which the first is entered and the last is left at a share of its length. */
export interface Way {
  readonly arcs: number[];
  readonly enter: number;
  readonly leave: number;
}

/** What an arc costs: its length, its time at no more than a speed in km/h, or anything else. */
export type ArcCost = undefined | number | ((arc: number) => number);

/** One search's terms. It ends at one of two `gate`s, near (x, y), and a straight unit costs at least `perUnit`. */
interface Search {
  readonly arcCost: ArcCost;
  readonly bars: number;
  readonly leaves: boolean;
  readonly gate: Cell;
  readonly otherGate: Cell;
  readonly x: number;
  readonly y: number;
  readonly perUnit: number;
  readonly landmarks: Landmarks | undefined;
}

/** So many top speeds have landmarks of their own. The rest share those of the next multiple of `SPEED_STEP` km/h. */
const [OWN_SPEEDS, SPEED_STEP] = [4, 2];
/** So many nodes have landmarks at most, over all speeds. Each takes 128 bytes. */
const MOST_GUIDED = 2 ** 21;

/** Finds cheapest ways by A*. Its guides are the straight line, scaled so that it overrates no edge, and landmarks. */
export class Router {
  private readonly frontier: Frontier;
  /** They only ever loosen, so that a change costs nothing. They can decide between equal ways, so they are saved too. */
  bounds = { lengthPerUnit: Infinity, topSpeed: 0, unlimited: 0 };
  /** By top speed, or 0 for length: the landmarks, and how many nodes searches have reached without them. */
  private readonly guides = new Map<number, { reached: number; landmarks?: Landmarks }>();
  private guided = 0;

  /** A unit of y is as long as `aspect` units of x. Where `isStraight`, edges between the same nodes lie on each other. */
  constructor(
    private readonly graph: Graph,
    private readonly xs: Float64Array,
    private readonly ys: Float64Array,
    private readonly aspect: number,
    private readonly isStraight: boolean,
  ) {
    this.frontier = new Frontier(graph.size);
    for (let edge = 0; edge < graph.edges; edge++) this.note(edge);
  }

  /** For an edge that is new, or has changed from an earlier speed. */
  note(edge: number, earlierSpeed = 0): void {
    const { bounds, graph } = this;
    this.forgetLandmarks();
    const [end, speed] = [graph.target[2 * edge], graph.speed[edge]];
    const ratio = graph.length[edge] / this.straight(graph.target[2 * edge + 1], this.xs[end], this.ys[end]);
    if (ratio < bounds.lengthPerUnit) bounds.lengthPerUnit = ratio;
    if (speed > bounds.topSpeed && speed < Infinity) bounds.topSpeed = speed;
    bounds.unlimited += Number(speed === Infinity) - Number(earlierSpeed === Infinity);
  }

  forgetLandmarks(): void {
    if (this.guides.size > 0) this.guides.clear();
    this.guided = 0;
  }

  /** Landmarks are made once searches have done as much work without them, so they never cost much more than they save. */
  private guideFor(top: number | undefined): { reached: number; landmarks?: Landmarks } {
    const { guides, graph } = this;
    const speed = top && (guides.size < OWN_SPEEDS || guides.has(top) ? top : SPEED_STEP * Math.ceil(top / SPEED_STEP));
    const guide = guides.get(speed ?? 0) ?? guides.set(speed ?? 0, { reached: 0 }).get(speed ?? 0)!;
    if (!guide.landmarks && guide.reached > Landmarks.WORK * graph.size && this.guided + graph.size <= MOST_GUIDED) {
      guide.landmarks = new Landmarks(graph, this.frontier, (arc) => this.costOf(arc, speed));
      this.guided += graph.size;
    }
    return guide;
  }

  /** Between two closed edges of a street, where only someone who was on it when it closed can be. */
  private isShutIn(node: Cell): boolean {
    const { first, next, barred } = this.graph;
    const [one, other] = [first[node], next[first[node]]];
    return other >= 0 && next[other] < 0 && (barred[one] & barred[other] & CLOSED) !== 0;
  }

  private straight(node: Cell, x: number, y: number): number {
    const dx = this.xs[node] - x;
    const dy = (this.ys[node] - y) * this.aspect;
    return Math.sqrt(dx * dx + dy * dy);
  }

  private costOf(arc: number, arcCost: ArcCost): number {
    if (typeof arcCost === "function") return arcCost(arc);
    const { length, speed } = this.graph;
    return arcCost === undefined ? length[arc >> 1] : length[arc >> 1] / Math.min(speed[arc >> 1], arcCost);
  }

  /** A stop on an edge, as seen along each arc that it lies on. */
  private alongEachArc(stop: GraphPoint): GraphPoint[] {
    if (stop.arc < 0) return [stop];
    const { graph } = this;
    const isBeside = (arc: number): boolean => graph.target[arc] === graph.target[stop.arc];
    const arcs = this.isStraight ? graph.arcsFrom(graph.target[stop.arc ^ 1]).filter(isBeside) : [stop.arc];
    return arcs.flatMap((arc) => [
      { ...stop, arc },
      { ...stop, arc: arc ^ 1, share: 1 - stop.share },
    ]);
  }

  /** The same cost, but for arcs whose ends fail a test. */
  barring(arcCost: ArcCost, passes: (to: Cell, from: Cell) => boolean): ArcCost {
    const { graph } = this;
    return (arc) => (passes(graph.target[arc], graph.target[arc ^ 1]) ? this.costOf(arc, arcCost) : Infinity);
  }

  /**
   * One who is on a closed edge may always leave it. `closed` says what other closed edges do: "bar" the way, or let a
   * traveller "leave" the rest of a bent street, or "open".
   */
  find(
    from: GraphPoint,
    to: GraphPoint,
    arcCost: ArcCost,
    tieSeed: number,
    closed: "bar" | "leave" | "open" = "bar",
  ): Way | undefined {
    const bars = closed === "open" ? AGAINST : AGAINST | CLOSED;
    const { frontier, graph } = this;
    const { target, barred } = graph;
    const { lengthPerUnit, topSpeed, unlimited } = this.bounds;
    const pace =
      arcCost === undefined
        ? 1
        : typeof arcCost === "number"
          ? Math.min(unlimited ? arcCost : topSpeed, arcCost)
          : Infinity;
    const perUnit = finiteOr((lengthPerUnit * (1 - 1e-9)) / pace, 0);
    const guide = typeof arcCost === "function" || pace === 0 ? undefined : this.guideFor(arcCost && pace);
    const partOf = (arc: number, share: number): number => (share > 0 ? share * this.costOf(arc, arcCost) : 0);

    let best: { cost: number; node?: Cell; last?: GraphPoint; direct?: GraphPoint } = { cost: Infinity };
    const allowed = this.alongEachArc(from).filter(({ arc }) => arc < 0 || (barred[arc] & AGAINST) === 0);
    const open = allowed.filter(({ arc }) => arc < 0 || (barred[arc] & bars) === 0);
    const ways = open.length > 0 ? open : allowed;
    const affordable = ways.filter(({ arc }) => arc < 0 || this.costOf(arc, arcCost) < Infinity);
    const exits = affordable.length > 0 ? affordable : ways;
    const entries = this.alongEachArc(to);
    const gates = entries.map(({ arc, node }) => (arc < 0 ? node : barred[arc] & bars ? -1 : target[arc ^ 1]));
    const [gate = -1, otherGate = gate] = new Set(gates.filter((node) => node >= 0));
    const landmarks = gate < 0 ? undefined : guide?.landmarks;
    landmarks?.aim(gate, otherGate);
    const search = { arcCost, bars, leaves: closed === "leave", gate, otherGate, x: to.x, y: to.y, perUnit, landmarks };
    frontier.begin(tieSeed);
    for (const exit of exits) {
      const { arc, share } = exit;
      const node = arc < 0 ? exit.node : target[arc];
      // One who stands on an edge that their own cost bars must still get off it.
      const cost = arc < 0 ? 0 : finiteOr(partOf(arc, 1 - share), 0);
      const via = arc < 0 ? -1 : -2 - arc;
      if (frontier.improves(node, cost, via)) frontier.reach(node, cost, via, this.restFrom(node, search));
      const last = entries.find((entry) => arc >= 0 && entry.arc === arc && entry.share >= share);
      const direct = last ? partOf(arc, last.share - share) : Infinity;
      if (last && direct <= best.cost) best = { cost: direct, last, direct: exit };
    }

    let reached = 0;
    for (let node; (node = frontier.take(best.cost)) >= 0;) {
      const spent = frontier.cost[node];
      if (node === gate || node === otherGate) {
        for (let i = 0; i < entries.length; i++) {
          const last = entries[i];
          const cost = gates[i] !== node ? Infinity : spent + (last.arc < 0 ? 0 : partOf(last.arc, last.share));
          if (isBetterWay(tieSeed, -1, cost, node, best.cost, best.node ?? -1)) best = { cost, node, last };
        }
        if (to.arc < 0) break;
      }
      reached += this.goOnFrom(node, search);
    }
    if (guide) guide.reached += reached;

    const { node, last, direct } = best;
    if (!last) return undefined;
    const [arcs, leave] = last.arc < 0 ? [[], 1] : [[last.arc], last.share];
    if (direct) return { arcs, enter: direct.share, leave };
    let via = frontier.via[node!];
    for (; via >= 0; via = frontier.via[target[via ^ 1]]) arcs.push(via);
    if (via < -1) arcs.push(-2 - via);
    return { arcs: arcs.reverse(), enter: via < -1 ? exits.find(({ arc }) => arc === -2 - via)!.share : 0, leave };
  }

  /** From a node that has just been settled. It gives the number of nodes that it has reached. */
  private goOnFrom(node: Cell, search: Search): number {
    const { frontier } = this;
    const { first, next, target, barred } = this.graph;
    const { arcCost, bars, gate, otherGate } = search;
    const back = frontier.via[node] ^ 1;
    let reached = 0;
    for (let out = first[node]; out >= 0; out = next[out])
      for (let arc = out, at = node, cost = frontier.cost[node]; arc !== back;) {
        const other = target[arc];
        if (frontier.isSettled(other)) break;
        if ((barred[arc] & bars) !== 0 && !(search.leaves && barred[arc] === CLOSED && this.isShutIn(at))) break;
        cost += this.costOf(arc, arcCost);
        if (!frontier.improves(other, cost, arc)) break;
        reached++;
        // Bends and dead ends, which most nodes of streets are, need no place in the queue. A user's cost is asked
        // for no further ahead than it must be.
        const second = next[first[other]];
        if (
          (second >= 0 && next[second] >= 0) ||
          other === gate ||
          other === otherGate ||
          typeof arcCost === "function"
        ) {
          frontier.reach(other, cost, arc, this.restFrom(other, search));
          break;
        }
        if (second < 0) break;
        frontier.pass(other, cost, arc);
        at = other;
        arc = second === (arc ^ 1) ? first[other] : second;
      }
    return reached;
  }

  private restFrom(node: Cell, { perUnit, x, y, landmarks }: Search): number {
    const straight = perUnit * this.straight(node, x, y);
    return landmarks === undefined ? straight : Math.max(straight, landmarks.boundFrom(node));
  }
}

function finiteOr(value: number, instead: number): number {
  return value < Infinity ? value : instead;
}

/** Lengths along the edges from one node. It goes on from where it was for as long as the node stays the same. */
export class DistanceSearch {
  /** Those that it has reached, nearest first. */
  readonly nodes: Cell[] = [];
  private readonly frontier: Frontier;
  private version = -1;
  /** How many of them it has gone on from. The last waits, since a goal may be a hub. */
  private followed = 0;

  constructor(private readonly graph: Graph) {
    this.frontier = new Frontier(graph.size);
  }

  /** Goes on until it has passed `radius` or reached `goal`. */
  spread(from: Cell, radius: number, goal: Cell = -1): void {
    const { frontier, nodes } = this;
    const { first, next, target, barred, length, version } = this.graph;
    if (nodes[0] !== from || this.version !== version) {
      [nodes.length, this.followed, this.version] = [0, 0, version];
      frontier.begin();
      frontier.reach(from, 0, -1, 0);
    }
    while (goal < 0 || !frontier.isSettled(goal)) {
      const last = this.followed < nodes.length ? nodes[this.followed++] : -1;
      for (let arc = last < 0 ? -1 : first[last]; arc >= 0; arc = next[arc]) {
        const cost = frontier.cost[last] + length[arc >> 1];
        if (barred[arc] === 0 && frontier.improves(target[arc], cost, arc)) frontier.reach(target[arc], cost, arc, 0);
      }
      const node = frontier.take(radius);
      if (node < 0) return;
      nodes.push(node);
    }
  }

  lengthTo(node: Cell): number {
    return this.frontier.isSettled(node) ? this.frontier.cost[node] : Infinity;
  }
}
