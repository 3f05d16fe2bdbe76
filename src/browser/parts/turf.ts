// The part of Turf that the core uses, so that a bundler leaves out the rest.
export { tesselate } from "@turf/turf";
