// Where a NetCDF variable's cells lie, and in which CRS.
import { projectionFromText } from "../../../core/geo/crs/naming.js";
import { LON_LAT, type Projection } from "../../../core/geo/crs/projection.js";
import { metricOf } from "../../../core/geo/crs/ground-metric.js";
import { straightDistance } from "../../../core/geo/crs/metric.js";
import type { Georeference } from "../common/stored.js";
import { type Axis, isInDegrees, REGRID, type Spacing, spacingOf } from "./axes.js";
import { definitionIn, spelledOut } from "./grid-mapping.js";
import { type NetCdfFile, namedBy, numbersIn, textIn, type NetcdfVariable } from "./variable.js";

/** The raster has its northern row first, as GDAL has, and a map of the globe starts at 180° west. */
export interface GridPlace {
  readonly width: number;
  /** The file's column that is the raster's first. Those before it come last. */
  readonly firstColumn: number;
  readonly isSouthFirst: boolean;
  readonly placement?: Georeference;
  projection(): Projection | undefined;
}

const METRES: [RegExp, number][] = [
  [/^(km|kilomet(er|re)s?)$/i, 1000],
  [/^us_survey_f(oo|ee)t$/i, 1200 / 3937],
  [/^(ft|f(oo|ee)t|international_f(oo|ee)t)$/i, 0.3048],
];
/** In metres: longitudes and latitudes that a file lists may be on another datum. */
const DATUM_SHIFT = 1000;

export function placeOf(file: NetCdfFile, variable: NetcdfVariable, x: Axis, y: Axis): GridPlace {
  let width = variable.shape[x.index];
  const height = variable.shape[y.index];
  const [mapping] = namedBy(file, variable, "grid_mapping");
  const kind = mapping ? textIn(mapping, "grid_mapping_name") : "";
  const isRotated = kind === "rotated_latitude_longitude";
  const listed = listedDegrees(file, variable, x, y);
  if (!x.coordinate || !y.coordinate) {
    if (listed)
      throw new Error(`The cells of "${variable.name}" each have a longitude and a latitude of their own. ${REGRID}`);
    return { width, firstColumn: 0, isSouthFirst: true, projection: () => undefined };
  }
  const inDegrees = !isRotated && isInDegrees(x.coordinate, "X") && isInDegrees(y.coordinate, "Y");
  const [east, north] = [spacingOf(file, x.coordinate, inDegrees), spacingOf(file, y.coordinate, false)];
  east.step ||= Math.abs(north.step);
  north.step ||= Math.abs(east.step);
  if (!east.step) throw new Error("It has one cell, and does not say how large. Download or export a larger area.");

  const units = textIn(x.coordinate, "units");
  const metres = METRES.find(([spelling]) => spelling.test(units))?.[1] ?? 1;
  const definition = isRotated ? undefined : definitionIn(mapping, variable, file);
  let [own, fault] = attempt(() => (definition ? projectionFromText(definition) : undefined));
  const isInOwnUnit = own && (metres !== 1000 || own.metresPerUnit === 1000);
  if (!own && kind) [own, fault] = attempt(() => projectionFromText(spelledOut(mapping, metres)));
  // A file that was brought onto degrees often keeps the mapping that it had before.
  if (inDegrees && !own?.isGeographic) [own, fault] = [LON_LAT, undefined];

  // A satellite's x and y are the angles that it looks at.
  const altitude = kind === "geostationary" && /^rad/i.test(units) && numbersIn(mapping, "perspective_point_height")[0];
  const scale = altitude || (isInOwnUnit ? 1 : metres);
  for (const axis of [east, north]) [axis.first, axis.step] = [axis.first * scale, axis.step * scale];
  if (own && listed && !inDegrees) fault = mismatch(own, listed, [east, north]);

  let firstColumn = 0;
  // GDAL calls grads degrees too.
  if (inDegrees && own?.inDegrees && east.step > 0) {
    const round = Math.round(360 / east.step);
    // Some repeat the first column at the end.
    if ((width === round || width === round + 1) && Math.abs(round * east.step - 360) < east.step / 10) {
      [width, east.step] = [round, 360 / round];
      firstColumn = Math.max(0, Math.ceil((180 - east.first) / east.step - 1e-3));
      if (firstColumn >= width) firstColumn = 0;
      east.first += firstColumn * east.step;
    }
    if (east.first >= 180 - east.step / 1000) east.first -= 360;
  }
  const top = Math.max(north.first, north.first + (height - 1) * north.step) + Math.abs(north.step) / 2;
  return {
    width,
    firstColumn,
    isSouthFirst: north.step > 0,
    placement: { x0: east.first - east.step / 2, y0: top, ux: east.step, uy: 0, vx: 0, vy: -Math.abs(north.step) },
    projection() {
      if (fault) throw fault;
      if (own || !listed) return own;
      throw new Error(
        `It has a longitude and a latitude for each cell, but names no CRS. Give \`crs\`. Or else: ${REGRID}`,
      );
    },
  };
}

/** The fault is kept for later, since the `crs` option may stand in. */
function attempt(read: () => Projection | undefined): [Projection | undefined, unknown] {
  try {
    return [read(), undefined];
  } catch (fault) {
    return [undefined, fault];
  }
}

/** The longitude and the latitude of every cell, where the file lists them. */
function listedDegrees(
  file: NetCdfFile,
  variable: NetcdfVariable,
  x: Axis,
  y: Axis,
): [NetcdfVariable, NetcdfVariable] | undefined {
  const own = String([y, x].map(({ index }) => variable.dimensions[index]));
  const tables = file.variables.filter(
    ({ dimensions, isNumeric }) => isNumeric && String(dimensions.slice(-2)) === own,
  );
  const [lon, lat] = (["X", "Y"] as const).map((direction) => tables.find((it) => isInDegrees(it, direction)));
  return lon && lat ? [lon, lat] : undefined;
}

/** Grid mappings are often written by hand, so the file's own degrees are asked whether this one is true. */
function mismatch(projection: Projection, listed: NetcdfVariable[], [east, north]: Spacing[]): Error | undefined {
  const { shape } = listed[0];
  const [height, width] = shape.slice(-2);
  const ground = metricOf(LON_LAT);
  for (const share of [0.25, 0.75]) {
    const [column, row] = [Math.floor(share * width), Math.floor(share * height)];
    const start = [...shape.slice(2).fill(0), row, column];
    const [lon, lat] = listed.map((it) => {
      const [[scale = 1], [offset = 0]] = [numbersIn(it, "scale_factor"), numbersIn(it, "add_offset")];
      return (
        it.read(
          start,
          start.map(() => 1),
        )[0] *
          scale +
        offset
      );
    });
    if (!(Math.abs(lon) <= 360 && Math.abs(lat) <= 90)) continue;
    const [here, next] = [0, 1].map((i) =>
      projection.toLonLat(east.first + (column + i) * east.step, north.first + row * north.step),
    );
    const apart = straightDistance(ground, ...here, lon, lat);
    if (apart > DATUM_SHIFT + straightDistance(ground, ...here, ...next))
      return new Error(
        `Its grid mapping puts its cells ${Math.round(apart / 1000)} km from the longitudes and latitudes that it lists. ` +
          `Give the true CRS as \`crs\`. Or else: ${REGRID}`,
      );
  }
  return undefined;
}
