import { DESCRIBED, KEYS } from "../../util/values/parts.js";
import type { Node, Value } from "./nodes.js";

type FirstNode = Omit<Node, "type"> & { type: Node["type"] | "described"; more?: Value[] };

const symbol = (it: symbol): Value => ["symbol", it.description!];

/** Format 1 had the keys of a subclassed list in `more`, and an object with a getter as keys and descriptors. */
export function fromFormat1(nodes: readonly FirstNode[]): Node[] {
  return nodes.map(({ type, items, more, ...rest }) => {
    if (type !== "described") return { ...rest, type, items: more?.length ? [...items, symbol(KEYS), ...more] : items };
    const parts: Value[] = [];
    for (let i = 0; i < items.length; i += 2) {
      const described = nodes[(items[i + 1] as ["node", number])[1]].items;
      const valueOf = (key: string): Value => {
        const at = described.findIndex((it, place) => place % 2 === 0 && it === key);
        return at < 0 ? ["undefined"] : described[at + 1];
      };
      parts.push(symbol(DESCRIBED), items[i], ...["enumerable", "value", "get", "set"].map(valueOf));
    }
    return { ...rest, type: "object", items: parts };
  });
}
