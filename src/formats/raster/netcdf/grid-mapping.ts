// The CRS that a CF grid mapping gives, as text for the CRS's own code to read.
import { type NetCdfFile, numbersIn, textIn, type NetcdfVariable } from "./variable.js";

/** Where CF, GDAL, ArcGIS and others keep a whole definition. */
const DEFINITIONS =
  "crs_wkt spatial_ref esri_pe_string epsg_code proj4 proj4text proj4_params proj4string proj_params".split(" ");

const METHODS = new Map(
  Object.entries({
    albers_conical_equal_area: "aea",
    azimuthal_equidistant: "aeqd",
    geostationary: "geos",
    lambert_azimuthal_equal_area: "laea",
    lambert_conformal_conic: "lcc",
    lambert_cylindrical_equal_area: "cea",
    mercator: "merc",
    orthographic: "ortho",
    polar_stereographic: "stere",
    sinusoidal: "sinu",
    stereographic: "stere",
    transverse_mercator: "tmerc",
  }),
);

export function definitionIn(...owners: (NetcdfVariable | NetCdfFile | undefined)[]): string | undefined {
  return owners.flatMap((owner) => (owner ? DEFINITIONS.map((name) => textIn(owner, name)) : [])).find(Boolean);
}

/** A PROJ string, in metres or degrees. `metres` are in the unit of the file's x and y. */
export function spelledOut(mapping: NetcdfVariable, metres: number): string {
  const kind = textIn(mapping, "grid_mapping_name");
  const number = (...names: string[]): number | undefined => names.flatMap((name) => numbersIn(mapping, name))[0];
  const terms = (given: Record<string, number | string | undefined>): string =>
    Object.entries(given)
      .flatMap(([key, value]) => (value === undefined || value === "" ? [] : `+${key}=${value}`))
      .join(" ");

  // Some give the Earth in kilometres.
  const [a, b] = [number("semi_major_axis", "earth_radius"), number("semi_minor_axis")].map((length) =>
    length && length < 1e4 ? 1000 * length : length,
  );
  const [rf, pm] = [number("inverse_flattening"), number("longitude_of_prime_meridian") || undefined];
  const towgs84 = numbersIn(mapping, "towgs84").join();
  const figure = !a ? { datum: "WGS84" } : rf ? { a, rf } : { a, b: b ?? a };
  const earth = terms({ ...figure, pm, towgs84 });
  if (kind === "latitude_longitude") return pm || towgs84 ? `+proj=longlat ${earth}` : "EPSG:4326";
  if (kind === "rotated_latitude_longitude") {
    const [latitude, longitude] = [number("grid_north_pole_latitude"), number("grid_north_pole_longitude")];
    const pole = { o_lat_p: latitude, o_lon_p: number("north_pole_grid_longitude") ?? 0, lon_0: 180 + longitude! };
    if (Number.isFinite(latitude! + longitude!)) return `+proj=ob_tran +o_proj=longlat ${terms(pole)} ${earth}`;
  }

  const proj = METHODS.get(kind);
  const lon_0 = number(
    "longitude_of_central_meridian",
    "straight_vertical_longitude_from_pole",
    "longitude_of_projection_origin",
  );
  if (!proj || lon_0 === undefined)
    throw new Error(
      `Its grid mapping, "${kind || mapping.name}", cannot be made out. Say what it is in with the \`crs\` option.`,
    );
  const [first, second = first] = numbersIn(mapping, "standard_parallel");
  const parallels = proj === "aea" || proj === "lcc" ? { lat_1: first, lat_2: second } : { lat_ts: first };
  const pole = kind === "polar_stereographic" && first ? 90 * Math.sign(first) : undefined;
  const fixed = textIn(mapping, "fixed_angle_axis");
  const own = terms({
    proj,
    lat_0: number("latitude_of_projection_origin") ?? pole,
    lon_0,
    ...parallels,
    k_0: parallels.lat_ts ? undefined : number("scale_factor_at_central_meridian", "scale_factor_at_projection_origin"),
    h: number("perspective_point_height"),
    sweep: textIn(mapping, "sweep_angle_axis") || (fixed && (fixed === "x" ? "y" : "x")),
    x_0: (number("false_easting") ?? 0) * metres,
    y_0: (number("false_northing") ?? 0) * metres,
  });
  return `${own} ${earth} +units=m`;
}
