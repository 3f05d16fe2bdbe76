// Reads the tables of a FlatBuffer, by the numbers that their schema gives the fields. Damage is a RangeError.

const utf8 = new TextDecoder();

export class FlatTable {
  private readonly at: number;
  private readonly fields: number;

  /** `pointer` is where the offset to it lies. */
  constructor(
    readonly view: DataView,
    pointer: number,
  ) {
    this.at = pointer + view.getUint32(pointer, true);
    this.fields = this.at - view.getInt32(this.at, true);
  }

  /** A whole number of so many bytes. */
  number(field: number, bytes: 1 | 2 | 4, absent = 0): number {
    const { view } = this;
    const at = this.placeOf(field);
    if (!at) return absent;
    return bytes === 1 ? view.getUint8(at) : bytes === 2 ? view.getUint16(at, true) : view.getUint32(at, true);
  }

  /** Where a list's items start, and how many there are. */
  list(field: number, itemBytes: number): [start: number, length: number] {
    const pointer = this.placeOf(field);
    if (!pointer) return [0, 0];
    const start = pointer + this.view.getUint32(pointer, true) + 4;
    const length = this.view.getUint32(start - 4, true);
    if (start + length * itemBytes > this.view.byteLength) throw new RangeError("a list runs past the end");
    return [start, length];
  }

  text(field: number): string {
    return textAt(this.view, ...this.list(field, 1));
  }

  table(field: number): FlatTable | undefined {
    const pointer = this.placeOf(field);
    return pointer ? new FlatTable(this.view, pointer) : undefined;
  }

  tables(field: number): FlatTable[] {
    const [start, length] = this.list(field, 4);
    return Array.from({ length }, (_, i) => new FlatTable(this.view, start + 4 * i));
  }

  /** 0 for a field that is left out. */
  private placeOf(field: number): number {
    const slot = 4 + 2 * field;
    const offset = slot < this.view.getUint16(this.fields, true) ? this.view.getUint16(this.fields + slot, true) : 0;
    return offset && this.at + offset;
  }
}

export function textAt({ buffer, byteOffset }: DataView, start: number, length: number): string {
  return utf8.decode(new Uint8Array(buffer, byteOffset + start, length));
}
