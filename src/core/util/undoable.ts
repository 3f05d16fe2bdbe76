/** Something done to the world in a simultaneous behaviour, which must wait until all have acted. */
export interface Undoable {
  /** `ticket` is what it was noted with, so that one object can stand for many changes. */
  undo(ticket: number): void;
  redo(ticket: number): void;
}
