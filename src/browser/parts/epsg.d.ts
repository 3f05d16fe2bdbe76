// The build makes this module from the table in data/, since no two bundlers agree on other kinds of file.
/** Gzipped JSON, in base 64. */
declare const table: string;
export default table;
