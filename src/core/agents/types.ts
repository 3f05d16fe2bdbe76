// The public types of agents, groups, breeds and links.
import type { ColumnTable } from "arquero";
import type { Stats } from "../util/stats.js";
import type { Cell, Place, Position } from "../geo/place.js";
import type { Range } from "../space/range.js";
import type { Network, RouteCost } from "../space/space.js";
import type { Mapping } from "./placement/mapping.js";

/** A plain object with the fields that its breed declares, and the verbs. */
export type Agent<S> = S & AgentVerbs<S>;

/** What narrows a query. Without a range it uses the one that the breed `sees`. An agent never finds itself. */
export type Narrowing<T> = [] | [Range] | [(other: Agent<T>) => boolean] | [Range, (other: Agent<T>) => boolean];

/** What every agent has, beside its fields. */
export interface AgentVerbs<S> {
  /** Counts from 1, and is never reused. */
  readonly id: number;
  readonly breed: Breed<S>;
  /** False once it has died. */
  readonly alive: boolean;
  readonly cell: Cell;
  /** In the space's coordinates: on a map, those of its CRS. */
  readonly position: Position;
  readonly x: number;
  readonly y: number;
  /** Moves throw, changing nothing, out of the space, beyond the range that the breed `moves` or into a full cell. */
  moveTo(place: Place): void;
  /** Along x and y, which in most CRSs are east and north; in ground metres on a map. On cells, what a step leaves over is added to the next. */
  moveBy(dx: number, dy: number): void;
  /**
   * At most `distance` straight towards the target, stopping short of an edge, no-data or a full cell; true once it is
   * there, which on a grid is in the target's cell. On a network it takes the shortest route.
   */
  moveTowards(target: Place, distance: number): boolean;
  /**
   * Straight on, stopping short as `moveTowards` does; true if it went the whole way. The bearing is in degrees
   * clockwise from north, and by default is the agent's field `heading`. A negative distance goes backwards.
   */
  moveForward(distance: number, bearing?: number): boolean;
  /** Where `moveForward` would end if nothing were in the way. It may be outside, where a raster's `at` gives NaN. */
  placeAhead(distance: number, bearing?: number): Position;
  /** Sets the agent's field `heading` to the target's bearing. */
  turnTo(target: Place): void;
  /**
   * One tick's worth of the way there, round no-data or along streets and within their limits; true once it is there.
   * `speed` is a distance (metres on a map) for each unit of the clock. It waits where closed edges or crowds bar the
   * way, and throws where there is none at all.
   */
  travelTo(target: Place, speed: number, options?: { by?: RouteCost; along?: Network }): boolean;
  /** Gives this agent ranges of its own, inside its breed's. Each lasts until it is given again, and `spawn` passes them on. */
  narrow(ranges: { moves?: Range; sees?: Range }): void;
  /**
   * To a random adjacent cell with room, within `moves`; on a plane where the breed has a `moves` range, to a random
   * point within it. Stays where there is none.
   */
  wander(): void;
  /** To a random empty cell that it can reach; stays where there is none. */
  moveToEmpty(): void;
  /** Whether `moveTo` would accept the place. */
  canMoveTo(place: Place): boolean;
  /** The cells that `moveTo` accepts, its own included. */
  mobilityField(range?: Range): Cell[];
  /** The cells that it sees, its own included. */
  perceptionField(range?: Range): Cell[];
  /** The other members that it sees, in a narrower range or that pass a test if given. */
  neighbors<T>(among: Group<T>, ...narrowing: Narrowing<T>): Agent<T>[];
  /** How many `neighbors` there are, without listing them. */
  count<T>(among: Group<T>, ...narrowing: Narrowing<T>): number;
  /** A random neighbour. */
  pick<T>(among: Group<T>, ...narrowing: Narrowing<T>): Agent<T> | undefined;
  /** Gives the shortest offset to each neighbour, and returns how many there were. */
  eachNeighbor<T>(among: Group<T>, visit: (other: Agent<T>, dx: number, dy: number) => void): number;
  eachNeighbor<T>(among: Group<T>, range: Range, visit: (other: Agent<T>, dx: number, dy: number) => void): number;
  /** A copy, here, in the same groups: fields are deep-copied, short of other agents. It skips `init`, and first acts in the next tick. */
  spawn(changes?: Partial<S>): Agent<S>;
  /** A dead agent keeps its fields and last position, for those who still refer to it. */
  die(): void;
}

/** An agent that `explore` has found. */
export interface AgentHit<S> {
  readonly agent: Agent<S>;
  readonly position: Position;
  readonly distance: number;
}

export declare const FIELDS: unique symbol;

/** Living agents. A loop over a group skips those who leave it meanwhile, and does not meet those who join. */
export interface Group<S> extends Iterable<Agent<S>> {
  /** It is never there, and only tells the compiler the fields of the members. */
  readonly [FIELDS]?: S;
  /** How many members it has. During a tiled behaviour, it reads as it did at the beginning. */
  readonly size: number;
  /** A live view. */
  where(test: (agent: Agent<S>) => boolean): Group<S>;
  /** How many agents have each value. */
  tally(field: keyof S & string): Record<string, number>;
  /** Like `sum` and `mean`, it leaves out NaN, which is no-data. It throws for a field that is NaN though its default is not. */
  stats(value: (agent: Agent<S>) => number): Stats;
  has(agent: Agent<S>): boolean;
  /** How many members pass the test. */
  count(where: (agent: Agent<S>) => boolean): number;
  sum(value: (agent: Agent<S>) => number): number;
  /** NaN where there is nobody. */
  mean(value: (agent: Agent<S>) => number): number;
  /** As on layers: from any position, nearest first, with ties by lot. On a plain grid, `circle(r)` asks for a straight distance. -1 lifts the radius or the limit. */
  explore(from: Place, radius?: number | Range, limit?: number, where?: (agent: Agent<S>) => boolean): AgentHit<S>[];
  /** One row an agent: id, x, y and its fields. A field that holds an agent shows its id. */
  table(): ColumnTable;
}

/** A group whose members the model chooses. */
export interface OpenGroup<S> extends Group<S> {
  /** Adding a member again does nothing. */
  add(agent: Agent<S>): void;
  /** The dead leave by themselves. */
  remove(agent: Agent<S>): void;
}

/** All living agents of one kind. */
export interface Breed<S> extends Group<S> {
  readonly name: string;
  /** For each cell, makes `mapping.countAt(cell)` agents from `factory`, adds them to `groups` and places them. */
  build(
    mapping: Mapping,
    factory?: ((cell: Cell) => Partial<S>) | { build(cell: Cell): Partial<S> },
    groups?: readonly OpenGroup<S>[],
  ): Agent<S>[];
  /**
   * Takes in an agent of another breed, which dies, or a dead one. The new agent has a new id, skips `init`, and gets the
   * fields, links, groups and timers that both breeds have. It stands where the old one did, or where a mapping such as `uniform(1)` puts it.
   */
  adopt<T>(agent: Agent<T>, mapping?: Mapping): Agent<S>;
}
