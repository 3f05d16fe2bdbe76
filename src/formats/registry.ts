import { endingOf, type InputFile } from "./input-file.js";

const ENDINGS = {
  raster: ".tif .tiff .gtiff .asc .ascii .grd",
  csv: ".csv .tsv .tab .txt",
  json: ".geojson .json .topojson .geojsonl .geojsons .ndjson .jsonl",
  shapefile: ".shp",
  geopackage: ".gpkg",
  graphml: ".graphml",
  sqlite: ".sqlite .sqlite3 .db",
  parquet: ".parquet",
};
export type Format = keyof typeof ENDINGS;

export function formatOf(name: string): Format | undefined {
  return (Object.keys(ENDINGS) as Format[]).find((format) => ENDINGS[format].split(" ").includes(endingOf(name)));
}

/** The files of the first rank of formats that has any, so that notes and tables beside the data are passed over. */
export function filesOf(files: InputFile[], ...ranks: Format[][]): InputFile[] {
  const isNote = ({ name }: InputFile): boolean => /(read_?me|licen[cs]e)[^/]*$|metadata\.json$/i.test(name);
  const found = ranks.map((formats) => files.filter((file) => formats.includes(formatOf(file.name)!) && !isNote(file)));
  return found.find(({ length }) => length > 0) ?? [];
}
