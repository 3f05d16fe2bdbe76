// Counts the shapes of a drawing once its blocks are in place. Blocks hold blocks, so a small file can stand for billions.

const MAX_SHAPES = 10_000_000;
const MAX_NESTING = 64;

interface Block {
  shapes: number;
  readonly inserts: { name: string; copies: number }[];
  total?: number;
}

/** GDAL would work for minutes, and then run out of memory. */
export function checkBlocks(dxf: string): void {
  if (!/\n *INSERT\s/.test(dxf)) return;
  const drawing: Block = { shapes: 0, inserts: [] };
  const blocks = new Map<string, Block>();
  let block = drawing;
  let entity = "";
  // Each item is a line with a code and one with its value.
  for (const [, text, value] of dxf.matchAll(/(.*)\r?\n(.*)\r?\n/gy)) {
    const code = +text;
    if (code === 0) {
      entity = value.trim();
      if (entity === "BLOCK") block = { shapes: 0, inserts: [] };
      else if (entity === "ENDBLK") block = drawing;
      else if (entity === "INSERT") block.inserts.push({ name: "", copies: 1 });
      else if (entity !== "VERTEX") block.shapes++;
    } else if (entity === "BLOCK" && code === 2) blocks.set(value, block);
    else if (entity === "INSERT" && code === 2) block.inserts.at(-1)!.name = value;
    else if (entity === "INSERT" && (code === 70 || code === 71))
      block.inserts.at(-1)!.copies *= Math.max(1, +value || 1);
  }
  const totalOf = (it: Block | undefined, nesting: number): number => {
    if (nesting > MAX_NESTING)
      throw new Error(`Its blocks nest more than ${MAX_NESTING} deep, or hold themselves. Explode them.`);
    if (!it) return 1;
    return (it.total ??= it.inserts.reduce(
      (sum, { name, copies }) => sum + copies * totalOf(blocks.get(name), nesting + 1),
      it.shapes || 1,
    ));
  };
  if (totalOf(drawing, 0) > MAX_SHAPES)
    throw new Error(
      `With its blocks in place, it has more than the limit of ${MAX_SHAPES} shapes. Save only the layers that you need.`,
    );
}
