// Which values of one kind's links a tile's turn has read, since what it then writes there may be worked out from them.
import type { AnyAgent } from "../core/agents/agent.js";

export class LinkReads {
  /** Most turns that read never write, so reads are only listed until one does. */
  private readonly ends: AnyAgent[] = [];
  private readonly fields: string[] = [];
  private readonly keys = new Set<string>();

  constructor(private readonly directed: boolean) {}

  add(from: AnyAgent, to: AnyAgent, field: string): void {
    this.ends.push(from, to);
    this.fields.push(field);
  }

  has(from: AnyAgent, to: AnyAgent, field: string): boolean {
    const { ends, fields } = this;
    while (fields.length > 0) {
      const end = ends.pop()!;
      this.keys.add(this.keyOf(ends.pop()!, end, fields.pop()!));
    }
    return this.keys.size > 0 && this.keys.has(this.keyOf(from, to, field));
  }

  clear(): void {
    this.ends.length = this.fields.length = 0;
    this.keys.clear();
  }

  private keyOf({ id: from }: AnyAgent, { id: to }: AnyAgent, field: string): string {
    return this.directed || from < to ? `${from} ${to} ${field}` : `${to} ${from} ${field}`;
  }
}
