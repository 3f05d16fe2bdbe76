// One row a zone: its properties, then the statistics of the cells, each weighted by its share inside the zone.
import type { ColumnTable } from "arquero";
import type { Stats } from "../../../util/stats.js";
import { tableOf } from "../../../util/table.js";
import { Coverage } from "../../../geo/geometry/coverage.js";
import { checkMeets, partsOn } from "./rasterize.js";
import { STATISTICS } from "./focal.js";
import type { VectorLayer } from "../../vector/vector.js";
import type { SquareGeometry } from "../../../geo/cells/squares.js";

export function zonal(
  name: string,
  cells: SquareGeometry,
  values: Float64Array,
  zones: VectorLayer<unknown>,
): ColumnTable {
  const features = partsOn(zones, cells);
  if (features.length > 0 && features.every(({ polygons }) => polygons.length === 0))
    throw new Error(`"${zones.name}" has no polygon to be a zone. For the value at a point, use .at(place).`);
  checkMeets(zones.name, features, name, cells);
  const coverage = new Coverage(cells.width, cells.height);
  const rows = features.map(({ polygons }): Stats => {
    const stats = { count: 0, sum: 0, min: Infinity, max: -Infinity, mean: NaN };
    const add = (cell: number, share: number): void => {
      const value = values[cell];
      if (value !== value) return;
      stats.count += share;
      stats.sum += value * share;
      if (value < stats.min) stats.min = value;
      if (value > stats.max) stats.max = value;
    };
    for (const paths of polygons.flatMap((rings) => cells.inCells(rings))) {
      const [outer, ...holes] = paths.map((path) => new Float64Array(path.flat()));
      coverage.each(outer, add, holes);
    }
    return stats.count > 0 ? { ...stats, mean: stats.sum / stats.count } : { ...stats, min: NaN, max: NaN };
  });

  const keys = new Set(zones.raw.flatMap(({ properties }) => Object.keys(properties)));
  const taken = new Set<string>([...keys, ...STATISTICS]);
  const properties = [...keys].map((key) => {
    let column = key;
    if (STATISTICS.some((it) => it === key)) while (taken.has(column)) column = `zone_${column}`;
    return [column, zones.raw.map(({ properties }) => structuredClone(properties[key]) ?? null)] as const;
  });
  return tableOf([...properties, ...STATISTICS.map((it) => [it, rows.map((row) => row[it])] as const)]);
}
