// The part of Arquero that the core uses, so that a bundler leaves out the rest.
export { table } from "arquero";
