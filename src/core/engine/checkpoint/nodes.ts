// A checkpoint's values. Objects are nodes of a flat list, so that sharing and cycles are kept at any depth.
import type { ValueKind } from "../../util/values/kinds.js";

/** JSON's own values stand for themselves, and a list is one of the others, by its tag. */
export type PackedValue =
  | null
  | boolean
  | number
  | string
  | ["undefined" | "hole"]
  | ["number" | "bigint", text: string]
  | ["node" | "agent", number: number]
  // A "symbol" is one of `Symbol.for`, and a "wellKnown" one such as `Symbol.iterator`.
  | ["member" | "param" | "code" | "symbol" | "wellKnown", name: string]
  | ["edge", network: string, number: number];

export interface PackedNode {
  readonly type: ValueKind | "geometry" | "raster" | "vector" | "dead" | "range";
  /** Its parts, as util/values/parts.ts has them. */
  readonly items: PackedValue[];
  /** Whatever else its type needs, as plain JSON. */
  readonly detail?: unknown;
  /** The name of its class, where that is not its type's own; null for an object with no prototype. */
  readonly class?: string | null;
  /** In place of a class: the object that it inherits from. */
  readonly prototype?: PackedValue;
  readonly frozen?: true;
  /** Its identity, such as a feature has. */
  readonly label?: string;
  /** The model's own name for it, where it is a constant from outside the world. */
  readonly outside?: string;
}

export interface Packed {
  readonly nodes: PackedNode[];
  readonly blobs: Uint8Array[];
}
