// The columns of what `sobol` and `morris` return.

/** The first column of each orders the params. */
const METHODS = [
  {
    title: "Sobol indices",
    unit: "share of the measure's variance",
    bars: { total: "total: with its interactions", first: "first order: the param alone" },
  },
  {
    title: "Morris effects",
    unit: "change in the measure over the param's range",
    bars: { muStar: "μ*: mean size of its effects", sigma: "σ: their standard deviation" },
  },
];

export function methodOf(columns: readonly string[]): (typeof METHODS)[number] | undefined {
  return METHODS.find(({ bars }) => columns.includes("param") && columns.some((name) => Object.hasOwn(bars, name)));
}
