// A checkpoint's values. Objects are nodes of a flat list, so that sharing and cycles are kept at any depth.

/** JSON's own values stand for themselves, and a list is one of the others, by its tag. */
export type Value =
  | null
  | boolean
  | number
  | string
  | ["undefined" | "hole"]
  | ["number" | "bigint", text: string]
  | ["node" | "agent", number: number]
  | ["member" | "param" | "code", name: string]
  | ["edge", network: string, number: number];

export interface Node {
  readonly type:
    | "object"
    | "array"
    | "map"
    | "set"
    | "date"
    | "regexp"
    | "bytes"
    | "geometry"
    | "raster"
    | "vector"
    | "dead"
    | "range"
    | "described";
  /** The items of a list, or keys and values in turn. */
  readonly items: Value[];
  /** Whatever else its type needs, as plain JSON. */
  readonly detail?: unknown;
  /** The name of its class, or null for an object with no prototype. */
  readonly class?: string | null;
  /** Its identity, such as a feature has. */
  readonly label?: string;
  /** The model's own name for it, where it is a constant from outside the world. */
  readonly outside?: string;
  /** Of a list, map or set of the user's own class: its other keys and values. */
  readonly more?: Value[];
}

export interface Packed {
  readonly nodes: Node[];
  readonly blobs: Uint8Array[];
}
