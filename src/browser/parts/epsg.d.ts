// The build makes this module from the table in data/, since no two bundlers agree on other kinds of file.
declare const table: import("../../core/host.js").Packages["epsg"];
export default table;
