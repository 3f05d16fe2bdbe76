// Reads the nodes of older checkpoints.
import { DESCRIBED, KEYS } from "../../util/values/parts.js";
import type { PackedNode, PackedValue } from "./nodes.js";

type FirstNode = Omit<PackedNode, "type"> & { type: PackedNode["type"] | "described"; more?: PackedValue[] };

const symbol = (it: symbol): PackedValue => ["symbol", it.description!];

/** A name is a path through the plan, in which a breed's `schema` was called `species`. */
const renamed = <T>(name: T): T =>
  typeof name === "string" ? (name.replace(/\.species\.(?=defaults|inherited)/, ".schema.") as T) : name;

function withNewNames(node: FirstNode): FirstNode {
  const value = (it: PackedValue): PackedValue =>
    Array.isArray(it) && it[0] === "code" ? ["code", renamed(it[1])] : it;
  const [items, more] = [node.items.map(value), node.more?.map(value)];
  return { ...node, items, more, class: renamed(node.class), outside: renamed(node.outside) };
}

/** Format 1 had the keys of a subclassed list in `more`, and an object with a getter as keys and descriptors. */
export function fromFormat1(stored: readonly FirstNode[]): PackedNode[] {
  const nodes = stored.map(withNewNames);
  return nodes.map(({ type, items, more, ...rest }) => {
    if (type !== "described") return { ...rest, type, items: more?.length ? [...items, symbol(KEYS), ...more] : items };
    const parts: PackedValue[] = [];
    for (let i = 0; i < items.length; i += 2) {
      const described = nodes[(items[i + 1] as ["node", number])[1]].items;
      const valueOf = (key: string): PackedValue => {
        const at = described.findIndex((it, place) => place % 2 === 0 && it === key);
        return at < 0 ? ["undefined"] : described[at + 1];
      };
      parts.push(symbol(DESCRIBED), items[i], ...["enumerable", "value", "get", "set"].map(valueOf));
    }
    return { ...rest, type: "object", items: parts };
  });
}
