// A user's handle on one edge of a graph.
import { host } from "#host";
import { INSPECT } from "../../host.js";
import { IDENTITY } from "../../util/values/identity.js";
import { checkChoice, mustBe } from "../../util/errors.js";
import { makeReadOnly } from "../../util/values/readonly.js";
import type { Cell } from "../../geo/place.js";
import { AGAINST, CLOSED } from "./graph.js";
import type { GraphData, StreetFacts } from "./nodes.js";
import type { Router } from "./router.js";
import type { Edge } from "../space.js";

export function checkEdgeLength(length: number): number {
  if (Number.isFinite(length) && length >= 0) return length;
  throw new Error(`${mustBe("An edge's length", "a finite number, 0 or more", length).message} To bar it, close it.`);
}

export function checkSpeed(speed: number): number {
  if (typeof speed === "number" && speed > 0) return speed;
  throw new Error(`${mustBe("An edge's speed", "above 0, in km/h", speed).message} To bar it, close it.`);
}

export const NO_PROPERTIES = Object.freeze({});
/** For an edge that comes from no line. */
const PLAIN: StreetFacts = {
  properties: NO_PROPERTIES,
  roadClass: undefined,
  lanes: 1,
  lanesBack: 1,
  roundabout: false,
};

export class GraphEdge implements Edge {
  readonly #data: GraphData;
  readonly #router: Router;

  constructor(
    graphData: GraphData,
    router: Router,
    /** The name of its network in the world. */
    readonly network: string,
    readonly number: number,
  ) {
    this.#data = graphData;
    this.#router = router;
    // A mistyped property would otherwise close nothing, in silence.
    Object.freeze(this);
  }

  get [IDENTITY](): string {
    return `edge ${this.number} of ${this.network}`;
  }

  get from(): Cell {
    return this.#data.graph.target[2 * this.number + 1];
  }

  get to(): Cell {
    return this.#data.graph.target[2 * this.number];
  }

  get oneWay(): boolean {
    return (this.#data.graph.barred[2 * this.number + 1] & AGAINST) !== 0;
  }

  get properties(): Record<string, unknown> {
    return makeReadOnly(this.street.properties);
  }

  private get street(): StreetFacts {
    return this.#data.lines?.[this.#data.graph.line[this.number]] ?? PLAIN;
  }

  get roadClass(): string | undefined {
    return this.street.roadClass;
  }

  get lanes(): number {
    return this.street.lanes;
  }

  get lanesBack(): number {
    return this.oneWay ? 0 : this.street.lanesBack;
  }

  get roundabout(): boolean {
    return this.street.roundabout;
  }

  get length(): number {
    return this.#data.graph.length[this.number];
  }

  set length(length: number) {
    this.put(this.#data.graph.length, this.number, checkEdgeLength(length));
  }

  get speed(): number {
    return this.#data.graph.speed[this.number];
  }

  set speed(speed: number) {
    this.put(this.#data.graph.speed, this.number, checkSpeed(speed));
  }

  get open(): boolean {
    return (this.#data.graph.barred[2 * this.number] & CLOSED) === 0;
  }

  set open(open: boolean) {
    const { barred } = this.#data.graph;
    const closed = checkChoice("An edge's `open`", open, [true, false]) ? 0 : CLOSED;
    for (const arc of [2 * this.number, 2 * this.number + 1]) this.put(barred, arc, (barred[arc] & AGAINST) | closed);
  }

  /** A write that changes nothing leaves the routes under way as they are. */
  private put(array: Float64Array | Uint8Array, index: number, value: number): void {
    if (array[index] === value) return;
    const { speed } = this;
    array[index] = value;
    this.#data.graph.version++;
    if (array !== this.#data.graph.barred) this.#router.note(this.number, speed);
  }

  get facts(): Omit<Edge, keyof StreetFacts> {
    const { from, to, oneWay, length, speed, open } = this;
    return { from, to, oneWay, length, speed, open };
  }

  [INSPECT](): string {
    return `edge ${host.inspect({ ...this.facts, properties: this.properties }, { depth: 0, breakLength: Infinity })}`;
  }
}
