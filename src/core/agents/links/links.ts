// Links of one kind between agents, in one simulation.
import { INSPECT } from "../../host.js";
import type { ColumnTable } from "arquero";
import { IDENTITY } from "../../util/values/identity.js";
import { counted, mustBe } from "../../util/errors.js";
import { LargeMap } from "../../util/maps.js";
import { checkMemory, watchedList } from "../../util/memory.js";
import { tableOf } from "../../util/table.js";
import { checkEdgeCount, edgeCountOf, generate, type GraphRecipe } from "../../space/network/generators.js";
import { type AnyAgent, type AnyBreed, BREED, isAgent, refuseDead } from "../agent.js";
import { checkBreed } from "../groups/group.js";
import { LinkList } from "./link-list.js";
import type { AgentStore } from "../agent-store.js";

type LinkLists = LargeMap<AnyAgent, LinkList>;
export type AnyLink = { from: AnyAgent; to: AnyAgent; weight: number };

/** About what an agent's list of links takes, and each link. */
const [LIST_BYTES, LINK_BYTES] = [660, 64];
/** Memory is checked each time that so many more links have been added. */
const CHECKED_EVERY = 8192;
const FEWER = "Make fewer links";

/** `Links` has the documentation. */
export class LinksImpl {
  private count = 0;
  private nextCheck = CHECKED_EVERY;
  private readonly outgoing: LinkLists = new LargeMap();
  private readonly incoming: LinkLists;

  constructor(
    readonly name: string,
    readonly agentStore: AgentStore,
    readonly breeds: readonly AnyBreed[],
    readonly directed: boolean,
  ) {
    this.incoming = directed ? new LargeMap() : this.outgoing;
    for (const breed of breeds) breed.deathListeners.push(this);
  }

  get [IDENTITY](): string {
    return `links ${this.name}`;
  }

  get size(): number {
    return this.count;
  }

  set size(_: number) {
    throw new TypeError(`The size of "${this.name}" cannot be assigned. Call add() or remove().`);
  }

  add(from: AnyAgent, to: AnyAgent, weight = 1): void {
    this.checkEnd(from);
    this.checkEnd(to);
    if (from === to) throw new Error(`Agent ${from.id} cannot be linked to itself. Choose another agent.`);
    this.change(from, to, checkWeight(weight));
  }

  private checkEnd(agent: AnyAgent): void {
    checkBreed(this, isAgent(agent) ? agent[BREED] : undefined, agent, "links");
    if (!agent.alive) refuseDead(agent, `be linked by "${this.name}"`);
  }

  remove(from: AnyAgent, to: AnyAgent): void {
    if (this.has(from, to)) this.change(from, to, undefined);
  }

  private change(from: AnyAgent, to: AnyAgent, weight: number | undefined): void {
    if (this.count >= this.nextCheck) {
      const what = `Adding to the ${counted(this.count, "link")} of "${this.name}"`;
      checkMemory(what, { heap: CHECKED_EVERY * 2 * LIST_BYTES }, FEWER);
      this.nextCheck += CHECKED_EVERY;
    }
    const before = this.put(from, to, weight);
    this.agentStore.journal?.note({
      undo: () => this.put(from, to, before),
      redo: () => from.alive && to.alive && this.put(from, to, weight),
    });
  }

  /** Returns the weight from before. No weight is no link. */
  private put(from: AnyAgent, to: AnyAgent, weight: number | undefined): number | undefined {
    const before = putIn(this.outgoing, from, to, weight);
    putIn(this.incoming, to, from, weight);
    this.count += Number(weight !== undefined) - Number(before !== undefined);
    return before;
  }

  has(from: AnyAgent, to: AnyAgent): boolean {
    return this.weight(from, to) !== undefined;
  }

  weight(from: AnyAgent, to: AnyAgent): number | undefined {
    const list = this.listOf(this.outgoing, from);
    return isAgent(to) ? list?.weightOf(to) : undefined;
  }

  of(agent: AnyAgent): AnyAgent[] {
    return this.listed(this.listOf(this.outgoing, agent));
  }

  to(agent: AnyAgent): AnyAgent[] {
    return this.listed(this.listOf(this.incoming, agent));
  }

  private listOf(lists: LinkLists, agent: AnyAgent): LinkList | undefined {
    const list = lists.get(agent);
    if (list === undefined && !isAgent(agent)) throw mustBe(`An end of a link of "${this.name}"`, "an agent", agent);
    return list;
  }

  private listed(list: LinkList | undefined): AnyAgent[] {
    if (list === undefined) return [];
    if (this.agentStore.journal === undefined) return list.list();
    return list.list().filter((other) => other.alive && (this.agentStore.watch(other), true));
  }

  connect(agents: Iterable<AnyAgent>, plan?: { recipe?: GraphRecipe }): void {
    if (!agents?.[Symbol.iterator]) throw mustBe("What connect links", "a list or a group of agents", agents);
    const seen = new LargeMap<AnyAgent, boolean>();
    let list = [...agents].filter((agent) => (this.checkEnd(agent), !seen.has(agent) && seen.set(agent, true)));
    if (plan === undefined) {
      this.checkRoom(list, checkEdgeCount((list.length * (list.length - 1)) / 2) * (this.directed ? 2 : 1));
      return list.forEach((from, i) =>
        list.forEach((to, j) => (this.directed ? i !== j : i < j) && this.change(from, to, this.weight(from, to) ?? 1)),
      );
    }
    const { recipe } = plan ?? {};
    if (!recipe) throw mustBe("The shape of links", "a network such as network.smallWorld(n, 4, 0.1)", plan);
    if (recipe.size !== list.length)
      throw new Error(`The network has ${recipe.size} nodes, and there are ${list.length} agents. Make them equal.`);
    if (recipe.directed && !this.directed)
      throw new Error(`The network is directed, and "${this.name}" is not. Add .directed().`);
    const ways = this.directed && !recipe.directed ? 2 : 1;
    this.checkRoom(list, ways * edgeCountOf(recipe));
    // Ids follow places, so the first nodes, such as the hubs, would all be in the south.
    if (recipe.by !== "edges") list = this.agentStore.random.shuffle(list);
    const { edges, target, length } = generate(recipe, this.agentStore.random).graph;
    for (let edge = 0; edge < edges; edge++) {
      const [from, to] = [list[target[2 * edge + 1]], list[target[2 * edge]]];
      if (from !== to) this.change(from, to, length[edge]);
      if (from !== to && ways === 2) this.change(to, from, length[edge]);
    }
  }

  private checkRoom(agents: readonly AnyAgent[], links: number): void {
    const unlinked = agents.reduce((sum, agent) => sum + Number(!this.outgoing.has(agent)), 0);
    const lists = Math.min(unlinked * (this.directed ? 2 : 1), 2 * links);
    // A new list has room for its first 16.
    const heap = lists * LIST_BYTES + Math.max(0, links - this.count - 8 * lists) * LINK_BYTES;
    if (links >= CHECKED_EVERY) checkMemory(`Making ${counted(links, "link")} of "${this.name}"`, { heap }, FEWER);
  }

  /** For one who has died. */
  drop(agent: AnyAgent): void {
    const [out, back] = [this.outgoing.get(agent), this.directed ? this.incoming.get(agent) : undefined];
    out?.each((other) => putIn(this.incoming, other, agent, undefined));
    back?.each((other) => putIn(this.outgoing, other, agent, undefined));
    this.count -= (out?.size ?? 0) + (back?.size ?? 0);
    this.outgoing.delete(agent);
    this.incoming.delete(agent);
  }

  /** In order of their ends' ids. */
  private each(visit: (from: AnyAgent, to: AnyAgent, weight: number) => void): void {
    for (const list of Array.from(this.outgoing, ([, list]) => list).sort((a, b) => a.id - b.id))
      list.each((other, weight, id) => (this.directed || list.id < id) && visit(list.agent, other, weight));
  }

  list(): AnyLink[] {
    checkMemory(`A list of the links of "${this.name}"`, { heap: 80 * this.count }, FEWER);
    const links: AnyLink[] = [];
    this.each((from, to, weight) => links.push({ from, to, weight }));
    return links;
  }

  /** The same with the ends as ids, and outside the heap. */
  columns(): { from: Float64Array; to: Float64Array; weights: Float64Array } {
    const [from, to, weights] = [0, 1, 2].map(() => new Float64Array(this.count));
    let next = 0;
    this.each((start, end, weight) => {
      from[next] = start.id;
      to[next] = end.id;
      weights[next++] = weight;
    });
    return { from, to, weights };
  }

  *[Symbol.iterator](): Iterator<AnyLink> {
    const handler = linkHandler(this);
    for (const link of this.list()) if (this.has(link.from, link.to)) yield new Proxy(link, handler);
  }

  table(): ColumnTable {
    const { from, to, weights } = this.columns();
    const listed = (values: Float64Array): number[] =>
      watchedList(`The table of "${this.name}"`, values.length, FEWER, (i) => values[i]);
    return tableOf([
      ["from", listed(from)],
      ["to", listed(to)],
      ["weight", listed(weights)],
    ]);
  }

  [INSPECT](): string {
    return `"${this.name}" (${this.size} links)`;
  }
}

/** A link that a loop gives reads and sets the real weight. Freezing it would not do: a cell's code is not strict. */
function linkHandler(links: LinksImpl): ProxyHandler<AnyLink> {
  const refuse = (_: AnyLink, key: string | symbol): never => {
    const remedy = key === "from" || key === "to" ? "Remove the link, and add another." : "Only its weight can.";
    throw new TypeError(`"${String(key)}" cannot be changed on a link of "${links.name}". ${remedy}`);
  };
  return {
    get: (link, key: keyof AnyLink) =>
      key === "weight" ? (links.weight(link.from, link.to) ?? link.weight) : link[key],
    set(link, key, weight: number) {
      if (key !== "weight") refuse(link, key);
      if (!links.has(link.from, link.to))
        throw new Error(`This link of "${links.name}" has gone, so its weight cannot be assigned. Add it again.`);
      links.add(link.from, link.to, checkWeight(weight));
      link.weight = weight;
      return true;
    },
    deleteProperty: refuse,
  };
}

function checkWeight(weight: number): number {
  if (!Number.isFinite(weight)) throw mustBe("A link's weight", "a finite number", weight);
  return weight;
}

function putIn(lists: LinkLists, agent: AnyAgent, other: AnyAgent, weight: number | undefined): number | undefined {
  let list = lists.get(agent);
  if (list === undefined) lists.set(agent, (list = new LinkList(agent)));
  const before = list.put(other, weight);
  if (list.size === 0) lists.delete(agent);
  return before;
}
