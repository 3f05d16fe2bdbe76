// The build makes this module from the table in data/, since no two bundlers agree on other kinds of file.
declare const table: import("../../core/host.js").Packages["sobol"];
export default table;
