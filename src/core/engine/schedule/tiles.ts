// The order of a `tiled()` model, in which everything goes tile by tile.
import { breedsIn } from "../../agents/breed.js";
import type { AgentTiles, AgentStore } from "../../agents/agent-store.js";
import type { RasterLayer } from "../../layers/raster/raster.js";
import type { CellTiles } from "../../layers/raster/storage/updates.js";
import type { CellValues } from "../../layers/raster/storage/values.js";
import { PENDING, TotalLayer } from "../../layers/total.js";
import type { StreamKey, Streams } from "../../random/random.js";
import type { TilePartition, Spans } from "../../space/tiling/tile-partition.js";
import { integers } from "../../util/arrays.js";
import { packTile } from "../state/packed-tile.js";
import { type Digest, hashOf } from "../state/hasher.js";
import type { Clock } from "../clock.js";
import type { AnyWorld } from "../world.js";

/** Slots by tile. Tile t has those from `starts[t]` to `starts[t + 1]`. */
export interface SlotsByTile {
  readonly slots: Int32Array;
  readonly starts: Int32Array;
}

export interface Pass {
  /** Names the tiles' random streams. */
  readonly key: StreamKey;
  /** A behaviour takes the colours in a random order, so that none is always first at a seam. */
  readonly isBehaviour: boolean;
  /** In simultaneous order, turns are first tried and undone, and then land. */
  readonly step?: "tries" | "lands";
  /** The behaviour's function. */
  readonly act?: object;
}

/** What a model with links or messages adds to the order of tiles. It is in links/, and loads only for such a model. */
export interface TileListener {
  /** In place of the space's. */
  readonly partition: TilePartition | undefined;
  tilesFor(count: number): Int32Array;
  endStart(): void;
  beginPass(): void;
  beginTurn(tile: number): void;
  endTurn(): void;
  endColour(): void;
  endPass(): void;
  /** For the digest. */
  linksOf(slots: Int32Array): unknown;
}

/** What some tiles have done in a pass. */
export interface PassResult<T> {
  /** The most ids that one has used up. */
  ids: number;
  drew: boolean;
  /** In a behaviour. */
  turns: number;
  readonly results: [tile: number, result: T][];
  readonly added: [tile: number, total: number, amount: number][];
  readonly held: [tile: number, member: number, doings: unknown][];
}

/** A member that holds back what a tile's turn does to it. After the pass, all tiles' doings land in their order. */
export interface HeldBack {
  /** Plain data, or undefined if the turn did nothing to it. */
  take(): unknown;
  land(doings: unknown): void;
}

export interface TilesHash extends Pick<Digest, "unhashed"> {
  readonly sum: bigint;
}

export function sumOf(hashes: readonly TilesHash[]): TilesHash {
  return { sum: hashes.reduce((all, { sum }) => all + sum, 0n), unhashed: hashes.find((it) => it.unhashed)?.unhashed };
}

/** Agents are stored anew once they have had about so many turns each, so passive ones cost nothing. */
const TURNS_BETWEEN_REARRANGINGS = 1.5;

// Each long loop has a function of its own, since V8 compiles one before it has seen the code after it.

function countByTile(
  slots: Int32Array,
  cell: Int32Array,
  partition: TilePartition,
  tileOf: Int32Array,
  counts: Int32Array,
): void {
  for (let i = 0; i < slots.length; i++) counts[(tileOf[i] = partition.tileOf(cell[slots[i]]))]++;
}

function placeByTile(slots: Int32Array, tileOf: Int32Array, ends: Int32Array, byTile: Int32Array): void {
  for (let i = slots.length - 1; i >= 0; i--) byTile[--ends[tileOf[i]]] = slots[i];
}

/**
 * Whatever goes over many agents or cells goes tile by tile, and each tile has its own
 * random stream and ids for newborns. So a tile's turn does not depend on those that it cannot reach, nor on who runs it.
 */
export class Tiling implements AgentTiles, CellTiles {
  /** Those on the space's cells. */
  readonly rasters: RasterLayer[] = [];
  readonly heldBack: HeldBack[] = [];
  changes: TileListener | undefined = undefined;
  isLeader = true;
  inTile = false;
  private partitionFor: { ranges: string; partition: TilePartition } | undefined = undefined;
  private tileOf: Int32Array = new Int32Array(0);
  private byTile: Int32Array = new Int32Array(0);
  private turnsSinceRearranging = Infinity;

  constructor(
    readonly agentStore: AgentStore,
    readonly context: { world: AnyWorld; clock: Clock; random: Streams; plainState: object[] },
  ) {
    agentStore.tiles = this;
  }

  /** It depends on the model alone, and changes only at the start, as breeds declare their ranges. */
  get partition(): TilePartition {
    if (this.changes?.partition) return this.changes.partition;
    const [{ space }, breeds] = [this.agentStore, breedsIn(this.agentStore)];
    const [moves, sees] = [
      breeds.flatMap(({ mover }) => mover.range ?? []),
      breeds.map(({ queries }) => queries.range),
    ];
    const ranges = `${moves} ${sees}`;
    if (this.partitionFor?.ranges !== ranges) this.partitionFor = { ranges, partition: space.cut(moves, sees) };
    return this.partitionFor.partition;
  }

  adopt(raster: RasterLayer): void {
    raster.tiles = this;
    this.rasters.push(raster);
  }

  /** By tile, and otherwise as given. The next call writes over it. */
  sortByTile(given: Int32Array): SlotsByTile {
    const { partition } = this;
    const size = given.length;
    if (this.byTile.length < size) [this.byTile, this.tileOf] = [1, 2].map(() => integers(size + (size >> 2)));
    const { byTile, tileOf } = this;
    const starts = new Int32Array(partition.count + 1);
    countByTile(given, this.agentStore.space.slots.place, partition, tileOf, starts);
    for (let tile = 1; tile <= partition.count; tile++) starts[tile] += starts[tile - 1];
    placeByTile(given, tileOf, starts, byTile);
    return { slots: byTile, starts };
  }

  /** Gives `turn` each tile's share of the slots, colour by colour, and lists its results by tile. */
  pass<T>(pass: Pass, slots: () => Int32Array, turn: (share: Int32Array, tile: number) => T): T[] {
    const { random, clock } = this.context;
    const { colours, count } = this.partition;
    const sorted = this.sortByTile(slots());
    const { starts } = sorted;
    const results = this.takeTurns(
      pass.key,
      pass.isBehaviour ? starts[count] : 0,
      (take) => {
        // The order has the stream of a tile that does not exist.
        random.enter(pass.key, clock.tick, count);
        const takeAny = (tile: number): unknown => starts[tile] < starts[tile + 1] && take(tile);
        this.eachColour(pass.isBehaviour ? random.shuffle(colours) : colours, takeAny, sorted, pass);
      },
      (tile) => turn(sorted.slots.subarray(starts[tile], starts[tile + 1]), tile),
    );
    for (const { slotSet } of this.agentStore.groups) slotSet.settle();
    return results;
  }

  overAgents<T>(
    _name: string,
    slots: () => Int32Array,
    part: (slots: Int32Array) => T,
    _code?: readonly object[],
  ): T[] {
    return this.inTile
      ? [part(slots())]
      : this.pass({ key: this.context.random.branch, isBehaviour: false }, slots, part);
  }

  overCells<T>(raster: CellValues, part: (cells: Spans) => T, _code?: object): T[] {
    if (this.inTile) return [part([0, raster.stored.length])];
    const { partition } = this;
    const each = (take: (tile: number) => void): void => this.eachTile(take);
    return this.takeTurns(this.context.random.branch, 0, each, (tile) => part(partition.cellsOf(tile)));
  }

  private takeTurns<T>(
    key: StreamKey,
    turns: number,
    each: (take: (tile: number) => void) => void,
    turn: (tile: number) => T,
  ): T[] {
    const { agentStore, heldBack, changes } = this;
    const { random, clock, plainState } = this.context;
    const { groups, nextId } = agentStore;
    const { state } = random;
    const totals = plainState.filter((it) => it instanceof TotalLayer);
    const own: PassResult<T> = { ids: 0, drew: false, turns, results: [], added: [], held: [] };
    const take = (tile: number): void => {
      random.enter(key, clock.tick, tile);
      agentStore.nextId = nextId + tile;
      for (const total of totals) total[PENDING] = 0;
      changes?.beginTurn(tile);
      const result = turn(tile);
      changes?.endTurn();
      own.ids = Math.max(own.ids, agentStore.nextId - tile - nextId);
      own.drew ||= random.hasDrawn;
      if (result !== undefined) own.results.push([tile, result]);
      for (let i = 0; i < totals.length; i++) if (totals[i][PENDING]) own.added.push([tile, i, totals[i][PENDING]!]);
      for (let i = 0; i < heldBack.length; i++) {
        const doings = heldBack[i].take();
        if (doings !== undefined) own.held.push([tile, i, doings]);
      }
    };

    // Tiles take ids in turn, and do not wait to hear of each other's births and deaths.
    agentStore.idStep = this.partition.count;
    for (const group of groups) group.holdSize(true);
    this.inTile = true;
    changes?.beginPass();
    try {
      each(take);
    } finally {
      this.inTile = false;
      changes?.endPass();
      for (const group of groups) group.holdSize(false);
      for (const total of totals) total[PENDING] = undefined;
      for (const member of heldBack) member.take();
      // After an error too, an id that has been used must not be given again.
      const used = agentStore.nextId - nextId;
      agentStore.nextId = nextId + Math.max(own.ids, used - (used % agentStore.idStep));
      agentStore.idStep = 1;
      random.state = state;
    }

    const all = this.gatherResults(own);
    const inTileOrder = <R extends [number, ...unknown[]]>(rows: R[]): R[] => rows.sort((a, b) => a[0] - b[0]);
    agentStore.nextId = nextId + Math.max(0, ...all.map(({ ids }) => ids));
    for (const each of all) this.turnsSinceRearranging += each.turns;
    // The next pass then has other streams. One that draws nothing, as a look between ticks does, leaves no trace.
    if (all.some(({ drew }) => drew)) random.word();
    for (const [, total, amount] of inTileOrder(all.flatMap(({ added }) => added))) totals[total].value += amount;
    for (const [, member, doings] of inTileOrder(all.flatMap(({ held }) => held))) heldBack[member].land(doings);
    return inTileOrder(all.flatMap(({ results }) => results)).map(([, result]) => result);
  }

  beginTick(): void {
    const { agentStore } = this;
    agentStore.tidy();
    // All workers store in the same ticks, or each would wait for the others' storing too.
    const size = agentStore.breeds.reduce((sum, breed) => sum + breed.size, 0);
    if (this.turnsSinceRearranging < TURNS_BETWEEN_REARRANGINGS * size || this.partition.count === 1) return;
    // Agents who share a tile act together, and are quicker to reach when they are stored together.
    this.turnsSinceRearranging = 0;
    const living = agentStore.livingSlots();
    const order = this.sortByTile(living).slots.subarray(0, living.length);
    if (order.some((slot, i) => slot !== i + 1)) this.rearrange(order);
    // Those who have stayed in order are likely to go on so.
    else this.turnsSinceRearranging = -8 * size;
  }

  /** Of all agents and raster cells. */
  hash(): TilesHash {
    return this.hashOf(new Array(this.partition.count).keys());
  }

  /** The sum of the tiles' hashes, so that workers can add theirs up. Each takes in which cells its tile has. */
  hashOf(tiles: Iterable<number>): TilesHash {
    const { agentStore, rasters, context, partition } = this;
    const everyone = new Int32Array(agentStore.size);
    agentStore.breeds.reduce((at, { slotSet }) => (everyone.set(slotSet.packed, at), at + slotSet.size), 0);
    const { slots, starts } = this.sortByTile(everyone);
    const hashes: TilesHash[] = [];
    for (const tile of tiles) {
      const share = slots.subarray(starts[tile], starts[tile + 1]);
      const cells = partition.cellsOf(tile);
      if (share.length + cells.length === 0) continue;
      const [packed, links] = [packTile(agentStore, share, rasters, cells), this.changes?.linksOf(share)];
      const { digest, unhashed } = hashOf(links ? [packed, links] : packed, context.world);
      hashes.push({ sum: BigInt(`0x${digest}`), unhashed });
    }
    return sumOf(hashes);
  }

  // What differs on several workers.

  protected eachColour(
    colours: TilePartition["colours"],
    take: (tile: number) => unknown,
    _sorted: SlotsByTile,
    _pass: Pass,
  ): void {
    for (const tiles of colours) {
      for (const tile of tiles) take(tile);
      this.changes?.endColour();
    }
  }

  protected eachTile(take: (tile: number) => void): void {
    for (let tile = 0, { count } = this.partition; tile < count; tile++) take(tile);
  }

  /** Every worker's result. */
  protected gatherResults<T>(own: PassResult<T>): PassResult<T>[] {
    return [own];
  }

  /** The leader's value, on each worker that is running this code. `action` names it where a tile's turn may not. */
  fromLeader<T>(_action: string, value: () => T): T {
    return value();
  }

  /** The least of the workers' values, place by place. */
  leastOfWorkers(values: number[]): number[] {
    return values;
  }

  /** Gives each old slot's new one. */
  protected rearrange(order: Int32Array): Int32Array {
    return this.agentStore.rearrange(order);
  }

  /** Of a frozen object that a child is to share with its parent. */
  checkConstant(_what: string, _constant: object): void {}

  /** Before a `step` or a `run`. It throws where that cannot be, while the simulation is still whole. */
  check(): void {}

  /** Also at the end of the start. */
  endTick(_simulation: object): void {}

  /** After an error in a tick, and at the end of a whole run. */
  close(_error?: unknown): void {}
}
