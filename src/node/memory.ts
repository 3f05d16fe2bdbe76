// How much memory V8 and the machine have. Node's modules for it are loaded only once a job is large.
import type { MemoryUse } from "../core/host.js";

/** The part of V8's limit that only new objects can use. */
const YOUNG = (parseInt(process.versions.v8) < 13 ? 48 : 192) * 2 ** 20;

const builtin = process.getBuiltinModule;
let collector: (() => void) | undefined;
let limits: { heap: number; machine: number } | undefined;

export function memoryUse(collect = false): MemoryUse {
  const v8 = builtin("node:v8");
  if (collect) {
    if (!collector) v8.setFlagsFromString("--expose-gc");
    collector ??= builtin("node:vm").runInNewContext("gc") as () => void;
    collector();
  }
  const { used_heap_size: all, external_memory: buffers } = v8.getHeapStatistics();
  const young = v8.getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space")!.space_used_size;
  return { heap: all - young, young, buffers, resident: process.memoryUsage.rss() };
}

export function memoryLimits(): { heap: number; machine: number } {
  return (limits ??= {
    heap: builtin("node:v8").getHeapStatistics().heap_size_limit - YOUNG,
    machine: Math.min(builtin("node:os").totalmem(), process.constrainedMemory() || Infinity),
  });
}
