// What writes one file, or one table of it, piece by piece, and can go on from a checkpoint.
import type { FileProgress } from "../../files/growing.js";
import type { SpoolMark } from "./spool.js";

export type WriterMark = FileProgress | SpoolMark;

export interface Writer<Piece> {
  /** Of a table, every piece has the same columns. If this throws, the earlier pieces can still be committed. */
  append(piece: Piece): void;
  /** How far it has come. */
  mark(): WriterMark;
  /** What it has taken so far then outlasts this process, until a writer of the same path finishes. */
  keep(): void;
  /** Before the first row, takes what an earlier writer had at a mark. It is false if that is no longer there. */
  resume(mark: WriterMark): Promise<boolean>;
  commit(): void | Promise<void>;
  discard(): void;
}
