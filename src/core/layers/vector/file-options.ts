// The options of everything that reads a vector or a table from a file.

/** How to read a table's text, where the file does not tell. */
export interface TextOptions {
  /** A code page, such as "windows-1252". Default: UTF-8. */
  encoding?: string;
  /** For numbers such as 1.234, whose mark could also part thousands. */
  decimal?: "." | ",";
  /** How many rows lie above the header, empty ones too. Default: the header is looked for. */
  skipRows?: number;
  /** How many rows the header has. The first names the columns, and the others are passed over. */
  headerRows?: number;
}

/** How to read a vector or a table from a file. */
export interface FileOptions extends TextOptions {
  /** For a file that names none. */
  crs?: string;
  /** For a file that has several. */
  layer?: string;
}

export const TEXT_OPTIONS = ["encoding", "decimal", "skipRows", "headerRows"] as const;
export const FILE_OPTIONS = ["crs", "layer", ...TEXT_OPTIONS] as const;

/** Those that are given, of options that hold others too. */
export function fileOptionsIn(options: FileOptions): FileOptions {
  return Object.fromEntries(
    FILE_OPTIONS.flatMap((name) => (options[name] === undefined ? [] : [[name, options[name]]])),
  );
}
