// The shapes of markers. A path spans -1 to 1, with y down.
import { checkChoice } from "../../../core/util/errors.js";

const PLAIN: Record<string, string> = {
  circle: "circle",
  triangle: "triangle-up",
  square: "square",
  diamond: "diamond",
  cross: "cross",
  arrow: "M0,-1.5L0.95,1.1L0,0.5L-0.95,1.1Z",
};

const ICONS: Record<string, string> = {
  person:
    "M0,-1C.36,-1 .36,-.46 0,-.46C-.36,-.46 -.36,-1 0,-1ZM-.3,-.42H.3L.6,.16L.42,.26L.27,0L.34,1H.08L0,.4L-.08,1H-.34L-.27,0L-.42,.26L-.6,.16Z",
  sheep:
    "M-.6,.8V.35C-1.1,.3 -1.1,-.4 -.65,-.42C-.55,-.7 -.2,-.7 -.1,-.52C.05,-.7 .35,-.65 .42,-.48C.6,-.85 .95,-.6 1,-.2C.95,-.05 .75,-.08 .65,-.14C.68,.1 .6,.3 .42,.36V.8H.2V.42H-.38V.8Z",
  wolf: "M-1,.25L-.85,-.15L-.55,-.32H.3L.48,-.8L.62,-.52L1,-.3L.94,-.14L.6,-.1L.46,.22V.8H.24L.18,.26L-.35,.18L-.48,.8H-.7V.02Z",
  bird: "M-1,-.3C-.6,-.7 -.2,-.55 0,-.15C.2,-.55 .6,-.7 1,-.3C.55,-.3 .25,-.05 0,.55C-.25,-.05 -.55,-.3 -1,-.3Z",
  fish: "M1,0C.6,-.65 -.1,-.6 -.55,-.12L-1,-.5L-.88,0L-1,.5L-.55,.12C-.1,.6 .6,.65 1,0Z",
  tree: "M0,-1L.5,-.3H.28L.75,.55H.14V1H-.14V.55H-.75L-.28,-.3H-.5Z",
  house: "M0,-.9L1,0H.72V.85H.2V.25H-.2V.85H-.72V0H-1Z",
  car: "M-1,.35V-.08L-.7,-.15L-.45,-.55H.3L.58,-.15L1,-.02V.35H.78C.75,.75 .3,.75 .27,.35H-.27C-.3,.75 -.75,.75 -.78,.35Z",
  flag: "M-.6,1V-1L.85,-.5L-.4,-.02V1Z",
  star: "M0,-1L.25,-.33L.95,-.31L.4,.13L.59,.81L0,.42L-.59,.81L-.4,.13L-.95,-.31L-.25,-.33Z",
};

/** For the values of a field that name no shape. */
export const IN_TURN = [...Object.values(PLAIN).slice(0, 5), "triangle-down", "triangle-right", "triangle-left"];

const SHAPES = new Map(Object.entries({ ...PLAIN, ...ICONS }));
const PATH = /^M[\s\d.,-][\s\d.,eMLHVCSQTAZ-]*$/i;

export const namedShape = (name: string): string | undefined => SHAPES.get(name);

/** An icon needs more pixels than a dot to be told from another. */
export const isIcon = (symbol: string): boolean => symbol !== PLAIN.arrow && PATH.test(symbol);

/** Vega's symbol for a shape's name or an SVG path. `others` are what the caller would have taken too. */
export function symbolOf(what: string, shape: string, others: readonly string[] = []): string {
  if (typeof shape === "string" && PATH.test(shape)) return shape;
  return SHAPES.get(checkChoice(what, shape, [...SHAPES.keys(), ...others]))!;
}
