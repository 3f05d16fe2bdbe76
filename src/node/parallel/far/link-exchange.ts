// The links of a worker's agents: how they are made at the start, travel with an agent, and change on all who have them.
import type { AnyBreed } from "../../../core/agents/agent.js";
import type { AgentStore } from "../../../core/agents/agent-store.js";
import { firstAbove } from "../../../core/util/arrays.js";
import type { Key } from "../../../links/clique-keys.js";
import { CliqueLinks } from "../../../links/clique-links.js";
import { UNWEIGHTED } from "../../../links/link-values.js";
import type { LinksImpl } from "../../../links/links.js";
import type { LinkChange, Nodes } from "../../../links/tile-changes.js";
import type { Communicator } from "../transport/communicator.js";
import type { FarAgents } from "./far-agents.js";

/** Of one kind: the refs of each link's two ends, and its value, which is null for the defaults. */
export type SentLinks = [ends: Float64Array, values: unknown[]];

/** Changes to links, with their ends' refs apart. */
export type SentChanges = [ends: Float64Array, rest: [tile: number, kind: number, value: unknown][]];

export class LinkExchange {
  private readonly kinds: readonly LinksImpl[];

  constructor(
    private readonly agentStore: AgentStore,
    private readonly far: FarAgents,
    private readonly communicator: Communicator,
  ) {
    this.kinds = agentStore.links as LinksImpl[];
  }

  /** For work that changes only which worker knows of a link. */
  uncounted(work: (links: LinksImpl, kind: number) => void): void {
    this.kinds.forEach((links, kind) => {
      const { count } = links;
      work(links, kind);
      links.count = count;
    });
  }

  encode(slots: Iterable<number>): SentLinks[] {
    return this.kinds.map((links) => {
      const [ends, values]: [number[], unknown[]] = [[], []];
      links.eachOf(slots, (from, to, value) => (ends.push(from, to), values.push(value === UNWEIGHTED ? null : value)));
      return [this.far.refs(ends), values];
    });
  }

  decode(sent: readonly SentLinks[]): void {
    this.uncounted((links, kind) => {
      const ends = this.far.slotsOf(sent[kind][0]);
      sent[kind][1].forEach((value, i) => links.put(ends[2 * i], ends[2 * i + 1], value ?? UNWEIGHTED));
    });
  }

  /** Those that another worker may need to hear of. */
  encodeChanges(changes: readonly LinkChange[]): SentChanges {
    const { far } = this;
    const sent = changes.filter(
      ({ links, from, to }) => links instanceof CliqueLinks || !far.isHere(from) || !far.isHere(to),
    );
    return [
      far.refs(sent.flatMap(({ from, to }) => [from, to])),
      sent.map(({ tile, links, value }) => [tile, this.kinds.indexOf(links), value]),
    ];
  }

  /**
   * Makes a colour's changes in order of tile. `count` makes each, and is told whether this is the one worker that counts
   * it. All workers call this together, with `all` that any has sent.
   */
  land(own: readonly LinkChange[], all: readonly [rank: number, SentChanges][], count: Counter): void {
    const { far, kinds } = this;
    const joined = kinds.map(() => new Set<unknown>());
    const changes = [...own];
    for (const [rank, [ends, rest]] of all)
      rest.forEach(([tile, kind, value], i) => {
        const links = kinds[kind];
        const isClique = links instanceof CliqueLinks;
        const isOwn = (end: number): boolean => far.isHere(far.find(ends[4 * i + end]));
        if (isClique && value !== undefined && isOwn(0)) joined[kind].add(value);
        if (rank === this.communicator.rank || !(isClique || isOwn(0) || isOwn(2))) return;
        const [from, to] = far.slotsOf(ends.subarray(4 * i, 4 * i + 4));
        changes.push({ tile, links, from, to, value });
      });
    this.uncounted((links, kind) => {
      if (!(links instanceof CliqueLinks) || !all.some(([, [, rest]]) => rest.some((it) => it[1] === kind))) return;
      this.fetchMembers(
        links,
        ([...joined[kind]] as Key[]).filter((key) => !links.knows(key)),
      );
    });
    for (const { links, from, to, value } of changes.sort((a, b) => a.tile - b.tile)) {
      if (links instanceof CliqueLinks) {
        const isKnown = links.knows(value as Key) || joined[kinds.indexOf(links)].has(value);
        count(links, far.isHere(from), () => links.put(from, to, isKnown ? (value as Key) : undefined));
      } else if (far.isHere(from) || far.isHere(to)) count(links, far.isHere(from), () => links.put(from, to, value));
    }
  }

  /** Of these cliques, from the other workers. */
  private fetchMembers(links: CliqueLinks, keys: Key[]): void {
    const { far, communicator } = this;
    // Each member, and the index of its clique among those wanted.
    const answers = new Map<number, [Float64Array, Int32Array]>();
    communicator.allGather("cliques", keys).forEach((wanted, rank) => {
      if (rank === communicator.rank) return;
      const [slots, cliques] = links.membersOf(wanted, (slot) => far.isHere(slot));
      if (slots.length > 0) answers.set(rank, [far.refs(slots), cliques]);
    });
    for (const [, [refs, cliques]] of communicator.exchange("members", answers))
      links.putAll(far.slotsOf(refs), (_, i) => keys[cliques[i]]);
  }

  /** After each worker has given its own agents their first links. */
  finish(links: LinksImpl): void {
    const { communicator, agentStore } = this;
    if (links instanceof CliqueLinks) {
      const keys = links.knownKeys;
      const numbers = keys.filter((key) => typeof key === "number");
      const span = [
        numbers.reduce((a, b) => Math.min(a, b), Infinity),
        numbers.reduce((a, b) => Math.max(a, b), -Infinity),
      ];
      // Most numbered households lie among no other worker's.
      const spans = communicator.allGather("keys", span).filter((_, rank) => rank !== communicator.rank);
      const mayBeShared = (key: Key): boolean =>
        typeof key !== "number" || spans.some((it) => it[0] <= key && key <= it[1]);
      this.fetchMembers(links, keys.filter(mayBeShared));
    }
    let ends = 0;
    for (const { slotSet } of agentStore.breeds) for (const slot of slotSet.packed) ends += links.degreeOf(slot);
    links.count = communicator.combine("links", { sums: [ends] }).sums[0] / 2;
  }

  /** `own` are this worker's. Ids mostly follow each other on a worker, so they go as runs. */
  nodesOf(breeds: readonly AnyBreed[], own: Int32Array): Nodes {
    const { far, communicator, agentStore } = this;
    const { id } = agentStore.space.slots;
    const ownRuns: Run[] = [];
    for (let i = 0, last: Run | undefined; i < own.length; i++) {
      const breed = far.breedAt(own[i]);
      if (last?.breed === breed && last.first + last.count === id[own[i]]) last.count++;
      else ownRuns.push((last = { breed, first: id[own[i]], count: 1, rank: communicator.rank }));
    }
    const placeOf = agentStore.breeds.map((breed) => breeds.indexOf(breed));
    const runs = communicator.allGather("nodes", ownRuns).flat();
    runs.sort((a, b) => placeOf[a.breed] - placeOf[b.breed] || a.first - b.first);
    let size = 0;
    const ends = runs.map(({ count }) => (size += count));
    const slots = new Int32Array(size);
    let node = 0;
    let taken = 0;
    for (const { count, rank } of runs)
      for (let i = 0; i < count; i++, node++) slots[node] = rank === communicator.rank ? own[taken++] : ~node;
    // In order, which is much quicker than as they are met.
    const findFar = (isNeeded: Uint8Array): void => {
      for (let node = 0; node < size; node++) {
        if (slots[node] > 0 || isNeeded[node] === 0) continue;
        const index = firstAbove(ends, ~slots[node]);
        const { breed, first, count, rank } = runs[index];
        slots[node] = far.slotFor(first + count - (ends[index] - ~slots[node]), far.codeOf(breed, rank));
      }
    };
    return { slots, findFar };
  }
}

export type Counter = (links: LinksImpl, isCounted: boolean, change: () => void) => void;

interface Run {
  readonly breed: number;
  readonly first: number;
  count: number;
  readonly rank: number;
}
