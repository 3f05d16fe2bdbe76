// Projections whose WKT proj4 misreads, by up to thousands of kilometres, or does not know.

type Parameter = (name: string) => number | undefined;

const oblique = (p: Parameter): string =>
  `omerc +lat_0=${p("latitude_of_center")} +lonc=${p("longitude_of_center")} +alpha=${p("azimuth")} +gamma=${p("xy_plane_rotation") ?? p("azimuth")}`;

/** From a method's name to PROJ's terms, or to undefined where proj4 is right. */
const METHODS: [name: RegExp, terms: (p: Parameter) => string | undefined][] = [
  [/^mercator(_2sp)?$/, (p) => `merc +lat_ts=${p("standard_parallel_1") ?? 0}`],
  [/^stereographic_north_pole$/, (p) => `stere +lat_0=90 +lat_ts=${p("standard_parallel_1") ?? 90}`],
  [/^(behrmann|cylindrical_equal_area)$/, (p) => `cea +lat_ts=${p("standard_parallel_1") ?? 30}`],
  [/^transverse_mercator_south_orientated$/, (p) => `tmerc +lat_0=${p("latitude_of_origin") ?? 0} +axis=wsu`],
  [/^new_zealand_map_grid$/, () => "nzmg +lat_0=-41 +lon_0=173"],
  [/^(rectified_skew_orthomorphic|hotine_oblique_mercator_azimuth)_natural_origin$/, (p) => `${oblique(p)} +no_uoff`],
  [/^rectified_skew_orthomorphic_center$/, oblique],
  [
    /^krovak$/,
    (p) =>
      p("x_scale") === 1
        ? `krovak +lat_0=49.5 +lon_0=${p("longitude_of_center")} +alpha=${p("azimuth")} +axis=swu`
        : undefined,
  ],
];

/** A PROJ string for WKT 1 that needs one; other WKT as it is. */
export function withWktFixes(wkt: string): string {
  const method = /PROJECTION\["([^"]*)"/.exec(wkt)?.[1].toLowerCase() ?? "";
  const numbersOf = (node: string): string[] =>
    [...wkt.matchAll(new RegExp(`${node}\\["[^"]*",\\s*([^\\]A-DF-Z]*)`, "g"))].at(-1)?.[1].split(",") ?? [];
  const p: Parameter = (name) => {
    const value = new RegExp(`PARAMETER\\["${name}",([^\\]]*)`, "i").exec(wkt)?.[1];
    return value === undefined ? undefined : +value;
  };
  const terms = METHODS.find(([name]) => name.test(method))?.[1](p);
  if (!terms) return wkt.replace(/PROJECTION\["Gauss_Kruger"/, 'PROJECTION["Transverse_Mercator"');
  const [[a, rf], [meridian], [unit]] = ["SPHEROID", "PRIMEM", "UNIT"].map((node) => numbersOf(node).map(Number));
  const shift = /TOWGS84\[([^\]]*)/.exec(wkt)?.[1].replaceAll(" ", "");
  return [
    `+proj=${terms}`,
    terms.includes("+lon") ? "" : `+lon_0=${p("central_meridian") ?? 0}`,
    `+k=${p("scale_factor") ?? 1} +x_0=${(p("false_easting") ?? 0) * unit} +y_0=${(p("false_northing") ?? 0) * unit}`,
    `+a=${a} ${rf ? `+rf=${rf}` : `+b=${a}`} +to_meter=${unit}`,
    meridian ? `+pm=${meridian}` : "",
    shift ? `+towgs84=${shift}` : "",
  ]
    .filter(Boolean)
    .join(" ");
}
