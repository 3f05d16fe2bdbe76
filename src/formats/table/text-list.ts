// Holds a CSV's cells in little memory.

const BITS = 16;
const BLOCK = 1 << BITS;

/** A long list of short texts. They are joined in blocks, since a string of its own takes 24 bytes or more. */
export class TextList {
  private readonly blocks: { text: string; ends: Int32Array }[] = [];
  private loose: string[] = [];

  push(text: string): void {
    if (this.loose.push(text) === BLOCK) this.join();
  }

  /** Call it after the last push. Until then the texts may be slices, which keep the whole of a file in memory. */
  finish(): void {
    if (this.blocks.length > 0) this.join();
  }

  at(index: number): string {
    const block = this.blocks[index >>> BITS];
    const at = index & (BLOCK - 1);
    return block ? block.text.slice(block.ends[at], block.ends[at + 1]) : this.loose[at];
  }

  private join(): void {
    const { loose } = this;
    const ends = new Int32Array(loose.length + 1);
    for (let i = 0; i < loose.length; i++) ends[i + 1] = ends[i] + loose[i].length;
    this.blocks.push({ text: loose.join(""), ends });
    this.loose = [];
  }
}
