// Gives the CRSs of a checkpoint in format 1 their present names. Their names then were what proj4js had been given.
import { projectionOf } from "../../geo/crs/projection.js";
import type { PackedNode } from "./nodes.js";

/** A line of a shape that has a CRS: what it is of, with its columns and rows, the box, the CRS, and the rest. */
const LINE = /^(.*? (\d+) × (\d+) cells over )\[([^\]]*)\]((?:, wrapped)? in )(.*?)(, \d+ of them open.*)?$/s;
/** In cells. Those of a size in ground metres follow the map's scale, whose last digits have changed. */
const SAME_BOX = 0.1;
/** In degrees. More than any change in a datum's shift. */
const SAME_PLACE = 0.02;

function rename(nodes: PackedNode[], renamed: (name: string) => string): void {
  for (const { type, detail } of nodes) {
    const parts = detail as [string, unknown];
    const layout = type === "raster" ? (parts[1] as { projection?: string }) : undefined;
    if (type === "vector" && parts[1]) parts[1] = renamed(parts[1] as string);
    else if (layout?.projection) layout.projection = renamed(layout.projection);
  }
}

/** Of a term that is given twice, proj4js took the last, and PROJ takes the first. */
function withLastTerms(name: string): string {
  if (!name.startsWith("+")) return name;
  const terms = name.replaceAll('"', "").split(/\s+/);
  const keyOf = (term: string): string => term.split("=")[0].replace(/units/, "to_meter").replace(/k_0/, "k");
  return [...new Map(terms.map((term) => [keyOf(term), term])).values()].join(" ").trim();
}

/** Before the model is known. */
export function mendCrsNames(nodes: PackedNode[]): void {
  rename(nodes, withLastTerms);
}

/**
 * The saved shape, with the model's CRS wherever the cells are the model's. A text was often a file's WKT as rewritten
 * for proj4js, rightly or not, so only a code can tell that the CRS is another.
 */
export function adoptCrsNames(saved: readonly string[], own: readonly string[], nodes: PackedNode[]): string[] {
  const names = new Map<string, string>();
  const shape = saved.map((line) => {
    const [, cells, width, height, oldBox, , old, rest = ""] = LINE.exec(line) ?? [];
    const [, , , , box, link, present] = own.map((it) => LINE.exec(it)).find((it) => it && it[1] === cells) ?? [];
    if (!present) return line;
    const [edges, oldEdges] = [box, oldBox].map((it) => it.split(",").map(Number));
    const [west, south, east, north] = edges;
    const sides = [(east - west) / +width, (north - south) / +height];
    if (edges.some((edge, i) => Math.abs(edge - oldEdges[i]) > SAME_BOX * sides[i % 2])) return line;
    if (old !== present && /^EPSG:\d+$/.test(old)) {
      const [a, b] = [old, present].map((it) => projectionOf(it).toLonLat((west + east) / 2, (south + north) / 2));
      if (!(Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) < SAME_PLACE)) return line;
    }
    names.set(withLastTerms(old), present);
    return `${cells}[${box}]${link}${present}${rest}`;
  });
  rename(nodes, (name) => names.get(name) ?? name);
  return shape;
}
