import { color as parseColor } from "d3-color";
import { mustBe, quoted } from "../base/errors.js";

// Okabe and Ito's colours, then Paul Tol's, which readers with colour blindness can tell apart.
const STRONG = "#d55e00 #0072b2 #009e73 #cc79a7 #e69f00 #56b4e9 #332288 #882255 #999933 #000000 #f0e442 #888888";
/** For areas, on which marks must stand out. */
const SOFT = "#eedd88 #44bb99 #77aadd #ee8866 #bbcc33 #ffaabb #99ddff #aa4499 #dddddd #117733 #cc6677 #aaaa00";

export const DISTINCT_COLORS = STRONG.split(" ").length;

export function checkColor(what: string, color: string, fields: readonly string[] = []): string {
  if (typeof color === "string" && parseColor(color)) return color;
  throw mustBe(what, `a CSS colour${fields.length ? ` or one of the fields ${quoted(fields)}` : ""}`, color);
}

/** Gives a breed, a category or a run one colour in every panel and frame of a chart. */
export class Palette {
  private readonly colors = new Map<string, string>();
  private readonly used = new Set<string>();

  choose(name: string, color: string): string {
    this.colors.set(name, color);
    this.used.add(color);
    return color;
  }

  has(name: string): boolean {
    return this.colors.has(name);
  }

  colorOf(name: string, soft = false): string {
    if (this.has(name)) return this.colors.get(name)!;
    const choices = (soft ? `${SOFT} ${STRONG}` : `${STRONG} ${SOFT}`).split(" ");
    return this.choose(
      name,
      choices.find((free) => !this.used.has(free)) ?? choices[this.colors.size % choices.length],
    );
  }

  scale(names: readonly string[]): { domain: readonly string[]; range: string[] } {
    return { domain: names, range: names.map((name) => this.colorOf(name)) };
  }
}
