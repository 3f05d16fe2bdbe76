// The work on bytes that Node does natively, and that the formats therefore take from the host.

export interface Binary {
  /** `size` is the likely length of the result. One longer than `limit` is a RangeError. */
  inflate(wrapper: "gzip" | "zlib" | "none", packed: Uint8Array, size: number, limit: number): Uint8Array;
  /** In zlib's wrapper. */
  deflate(bytes: Uint8Array, level: 0 | 3): Uint8Array;
  /** A character for each byte. */
  latin1(bytes: Uint8Array): string;
  isAscii(bytes: Uint8Array): boolean;
  isUtf8(bytes: Uint8Array): boolean;
}
