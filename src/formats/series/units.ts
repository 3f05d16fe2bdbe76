// Keeps files whose values are in different units out of one series.

/** Each unit's symbol, and its other spellings. */
const SPELLINGS = Object.entries({
  k: /^(deg(rees?)?_?)?k(elvins?)?$/,
  c: /^(deg(rees?)?_?)?c(elsius|entigrade)?$/,
  f: /^(deg(rees?)?_?)?f(ahrenheit)?$/,
  deg: /^degrees?$/,
  m: /^met(er|re)s?$/,
  mm: /^millimet(er|re)s?$/,
  cm: /^centimet(er|re)s?$/,
  km: /^kilomet(er|re)s?$/,
  g: /^grams?$/,
  kg: /^kilograms?$/,
  s: /^sec(ond)?s?$/,
  min: /^minutes?$/,
  h: /^(hr|hour)s?$/,
  d: /^days?$/,
  month: /^mon(ths)?$/,
  yr: /^(a|years?)$/,
  pa: /^pascals?$/,
  hpa: /^(mb|mbar|millibars?|hectopascals?)$/,
  w: /^watts?$/,
  j: /^joules?$/,
  "%": /^percent(age)?$/,
  "": /^(1|0-1|fraction|none|unitless|dimensionless)$/,
});

/** The same for "kg m-2 s-1", "kg/m^2/s" and "kg/(m2 s)". */
function spelled(units: string): string {
  const text = units
    .replace(/[°º]/g, "deg")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/deg(rees?)? +(?=[ckf])/g, "deg")
    .replace(/\*\*|\^/g, "")
    .replaceAll("−", "-")
    .replaceAll(" per ", "/");
  const factors = text.split("/").flatMap((part, i) =>
    (part.match(/(\d\.\d|[^\s.*·()[\]])+/g) ?? []).flatMap((factor) => {
      const [, word = factor, power = 1] = /^(\D+?)(-?\d+)$/.exec(factor) ?? [];
      const symbol = SPELLINGS.find(([, pattern]) => pattern.test(word))?.[0] ?? word;
      return symbol ? [`${symbol}^${i > 0 ? -power : +power}`] : [];
    }),
  );
  return factors.sort().join(" ");
}

/** Gives a check to call with each file. One that names no units agrees with any. */
export function sameUnits(): (name: string, units: string | undefined) => void {
  let first: { name: string; units: string } | undefined;
  return (name, units) => {
    if (!units) return;
    first ??= { name, units };
    if (units !== first.units && spelled(units) !== spelled(first.units))
      throw new Error(
        `"${first.name}" is in "${first.units}", but "${name}" is in "${units}". ` +
          "Convert the values to one unit, and give every file the same `units` attribute.",
      );
  };
}
