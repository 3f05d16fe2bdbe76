/** Something done to the world in a simultaneous behaviour, which must wait until all have acted. */
export interface Change {
  undo(): void;
  redo(): void;
}
