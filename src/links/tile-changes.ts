// In a tiled model, links and messages reach into other tiles. This keeps a tile's turn apart from the rest of its colour.
import "../index.js";
import type { AnyAgent, AnyBreed } from "../core/agents/agent.js";
import type { AgentStore } from "../core/agents/agent-store.js";
import type { TileListener, Tiling } from "../core/engine/schedule/tiles.js";
import type { TilePartition } from "../core/space/tiling/tile-partition.js";
import type { Envelopes } from "../messages/envelopes.js";
import type { Mailbox } from "../messages/mailbox.js";
import type { LinksImpl } from "./links.js";
import { countLongLinks, LINK_TILES, orderByLinks, tilesFor } from "./split.js";

/** Agents stay in the order that they were made in, unless more than this share of their links are long. */
const MOST_LONG = 0.2;

export interface LinkChange {
  readonly tile: number;
  readonly links: LinksImpl;
  readonly from: number;
  readonly to: number;
  /** As `put` takes it. */
  readonly value: unknown;
}

/** The agents of some breeds in order. One on another worker is below 0, and has a slot only once it is asked for. */
export interface Nodes {
  readonly slots: Int32Array;
  findFar?(isNeeded: Uint8Array): void;
}

/**
 * A tile sees at once the links that it changes and those that its deaths drop. The other tiles see them when the colour has
 * ended, so it does not matter which of them went first, nor on which worker.
 */
export class TileChanges implements TileListener {
  readonly partition: TilePartition | undefined = undefined;
  /** That has its turn, or -1. */
  tile = -1;
  /** The sizes of the links when the pass began, while it lasts. */
  heldSizes: Map<object, number> | undefined = undefined;
  /** Who has died in this turn, with their slots. */
  readonly dying: [AnyAgent, number][] = [];
  protected readonly agentStore: AgentStore;
  readonly links: readonly LinksImpl[];
  /** Of this colour. */
  protected made: LinkChange[] = [];
  /** Those who have died in this colour's earlier turns, by slot, and the reverse. */
  protected readonly dead = new Map<number, AnyAgent>();
  private readonly slotsOfDead = new Map<AnyAgent, number>();
  private readonly undoings: LinkChange[] = [];
  private passes = 0;
  private tiles = 0;

  constructor(readonly tiling: Tiling) {
    const agentStore = (this.agentStore = tiling.agentStore);
    this.links = agentStore.links as LinksImpl[];
    for (const links of this.links) links.changes = this;
    for (const breed of agentStore.breeds) breed.deathListeners.push(this);
    if (agentStore.hasSpace || this.links.length === 0) return;
    this.partition = LINK_TILES;
    agentStore.space.slots.keepTiles();
  }

  /** It grows with the pass and the tile, and what is done between passes comes between them. */
  get order(): number {
    return this.passes * (this.tiles + 1) + (this.tile < 0 ? this.tiles : this.tile);
  }

  restartOrder(): void {
    this.passes = 0;
  }

  tilesFor(count: number): Int32Array {
    return this.tile < 0 ? tilesFor(count, this.agentStore.nextId) : new Int32Array(count).fill(this.tile);
  }

  beginPass(): void {
    this.passes++;
    this.tiles = this.tiling.partition.count;
    this.heldSizes = new Map(this.links.map((links) => [links, links.count]));
  }

  beginTurn(tile: number): void {
    this.tile = tile;
  }

  /** Before it is made. */
  note(links: LinksImpl, from: number, to: number, value: unknown): void {
    const { tile } = this;
    this.made.push({ tile, links, from, to, value });
    this.undoings.push({ tile, links, from, to, value: links.valueAt(from, to) });
  }

  drop(agent: AnyAgent, slot: number): void {
    if (this.tile >= 0) this.dying.push([agent, slot]);
  }

  endTurn(): void {
    for (let it; (it = this.undoings.pop());) it.links.put(it.from, it.to, it.value);
    for (const [agent, slot] of this.dying) {
      this.dead.set(slot, agent);
      this.slotsOfDead.set(agent, slot);
    }
    for (const { reads } of this.links) reads.clear();
    this.dying.length = 0;
    this.tile = -1;
  }

  endColour(): void {
    this.land();
  }

  private land(): void {
    for (const { links, from, to, value } of this.made.splice(0)) links.put(from, to, value);
    for (const slot of this.dead.keys()) for (const links of this.links) links.dropAll(slot);
    this.forget();
  }

  protected forget(): void {
    this.made = [];
    this.dead.clear();
    this.slotsOfDead.clear();
  }

  /** After an error too. */
  endPass(): void {
    this.endTurn();
    this.land();
    this.heldSizes = undefined;
  }

  /** One who is not among the store's agents, and is alive for all that this tile knows. */
  agentAt(slot: number): AnyAgent | undefined {
    return this.dead.get(slot);
  }

  /** The slot of such an agent, and 0 for any other. */
  slotOf(agent: AnyAgent): number {
    return this.slotsOfDead.size > 0 ? (this.slotsOfDead.get(agent) ?? 0) : 0;
  }

  linksOf(slots: Int32Array): unknown {
    return this.links.length > 0 ? this.links.map((links) => links.hashed(slots)) : undefined;
  }

  /** With no space, agents get the tiles that suit their links. */
  endStart(): void {
    if (!this.partition) return;
    const [long, all] = this.sumOfWorkers(countLongLinks(this.agentStore, this.links));
    if (long <= MOST_LONG * all) return;
    const everyone = this.agentStore.breeds.flatMap((breed) => Array.from(breed.slotsOfAll()));
    const { tile } = this.agentStore.space.slots;
    const order = orderByLinks(everyone, tile!.length, this.links);
    tilesFor(order.length, 0).forEach((it, i) => (tile![order[i]] = it));
  }

  // What differs on several workers.

  /** Whether each worker has only its own tiles' turns now. */
  get isShared(): boolean {
    return false;
  }

  /** Refuses what needs an agent that is on another worker. */
  checkHere(_slot: number, _links: string): void {}

  refuse(_action: string, _remedy: string): void {}

  nodesOf(breeds: readonly AnyBreed[]): Nodes {
    const lists = breeds.map(({ slotSet }) => (slotSet.settle(), slotSet.packed));
    const slots = new Int32Array(lists.reduce((sum, { length }) => sum + length, 0));
    lists.reduce((at, list) => (slots.set(list, at), at + list.length), 0);
    return { slots };
  }

  /** `make` gives this worker's agents the links that they have at the start. */
  making(_links: LinksImpl, make: () => void): void {
    make();
  }

  sumOfWorkers(values: number[]): number[] {
    return values;
  }

  /** Adds the messages that others have sent to this worker's agents. False if nobody has sent any. */
  route(sent: Envelopes, _mailbox: Mailbox): boolean {
    return sent.count > 0;
  }
}
