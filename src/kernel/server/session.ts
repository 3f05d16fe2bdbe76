// Runs cells, with tslab's compiler to check them and to keep their types.
import { setImmediate } from "node:timers/promises";
import { runInThisContext } from "node:vm";
import { CompileError, type RanCell } from "../../cells/compile-error.js";
import { compileCell } from "../../cells/compile.js";
import { withHints } from "../../cells/hints.js";
import { slipsIn } from "../../cells/slips.js";
import { withoutExports } from "../../cells/syntax.js";
import { TopLevelNames } from "../../cells/names.js";
import { UnawaitedPromises } from "../../cells/unawaited.js";
import { attended } from "../../core/util/interrupt.js";
import { leaveModel } from "../../core/util/portable/environment.js";
import { type Converter, type ConvertResult, type Executor, tslab } from "../../node/tslab.js";
import { bundleOf } from "../display/display.js";
import type { MimeBundle, Failure } from "../messages.js";
import { notebookRequire } from "../notebook-require.js";
import type { CellSupervisor } from "./cell-supervisor.js";
import { ImportedFiles } from "./imported-files.js";
import type { Send } from "./publisher.js";
import { RunningCell } from "./running-cell.js";
import { failureOf, scriptName } from "./traceback.js";

/** Where tslab's executor keeps what it hands to a cell. Compiled cells find their helpers there too. */
declare const __tslab__: { require: unknown; value?: unknown; dropped?: unknown };

/** Node's list of immediates is left broken when the watchdog ends a callback in it, but not one that runs after. */
const safeImmediate = new Proxy(globalThis.setImmediate, {
  apply: (plain, _, [callback, ...rest]) => plain(() => queueMicrotask(() => callback(...rest))),
});

const UNNAMED_TYPE = /cannot be named without a reference to '(.+?)'\. This/;

/** tslab refuses a cell whose types come from a dependency of a linked package, unless that is imported too. */
function convertNaming(stock: Converter, declarations: string, source: string): ConvertResult {
  const result = stock.convert(declarations, withoutExports(source));
  const [path] = result.diagnostics.flatMap(({ messageText }) => UNNAMED_TYPE.exec(messageText)?.[1] ?? []);
  const alias = `__tslab_${path?.replace(/\W/g, "_")}`;
  if (!path || declarations.includes(`${alias} `)) return result;
  return convertNaming(stock, `import * as ${alias} from ${JSON.stringify(path)};\n${declarations}`, source);
}

export class KernelSession {
  readonly executor: Executor;
  private readonly cells: RanCell[] = [];
  private readonly names = new TopLevelNames();
  private readonly imported = new ImportedFiles();
  private unawaited = new UnawaitedPromises();

  constructor(private readonly supervisor: CellSupervisor) {
    const { createConverter, createExecutor } = tslab();
    const stock = createConverter({ isJS: false, isBrowser: false });
    const converter: Converter = {
      ...stock,
      convert: (declarations, source) => this.compile(this.checked(convertNaming(stock, declarations, source))),
      addModule: (...module) => this.checked({ diagnostics: stock.addModule(...module) }).diagnostics,
    };
    const { close } = stock;
    this.executor = createExecutor(process.cwd(), { node: converter, browser: converter, close }, console);
    Object.assign(__tslab__, this.helpers());
    // Or it would pass for an outer variable of any model that reaches an async function.
    Object.defineProperty(globalThis, "__tslab__", { enumerable: false });
  }

  /** Runs a cell, and gives its last value or its error. `count` is the number that errors call it by. */
  async run(source: string, count: number, publish: Send): Promise<{ data?: MimeBundle; failure?: Failure }> {
    const cell: RanCell = { source, count };
    this.cells.push(cell);
    const running = (this.supervisor.cell = new RunningCell(publish));
    try {
      return { data: await running.run(this.evaluate(cell, running)) };
    } catch (error) {
      return { failure: failureOf(error, this.cells) };
    } finally {
      this.supervisor.cell = undefined;
      leaveModel();
    }
  }

  /** For an error from a timer, or from a promise that nobody awaits. */
  reportStray(error: unknown): void {
    const { cell } = this.supervisor;
    const { ename, traceback } = failureOf(error, this.cells);
    if (cell) cell.abandon(error);
    // A run that was stopped because its cell had failed is no news.
    else if (ename !== "Interrupted") console.error(`Uncaught ${traceback.join("\n")}`);
  }

  private async evaluate(cell: RanCell, running: RunningCell): Promise<MimeBundle | undefined> {
    await this.executor.execute(cell.source);
    // An interrupt may have come meanwhile.
    await setImmediate();
    this.supervisor.whenFree();
    if (!cell.compiled || running.abandoned) return undefined;
    __tslab__.value = undefined;
    const unawaited = (this.unawaited = new UnawaitedPromises());
    const body = `((setImmediate) => async function (exports, require) {\n${cell.compiled.code}\n})`;
    const exports = this.names.viewOf(cell.compiled.written);
    await runInThisContext(body, scriptName(this.cells.length))(safeImmediate)(exports, __tslab__.require);
    const last = cell.compiled.endsInCall ? await __tslab__.value : __tslab__.value;
    unawaited.check();
    await running.settled();
    return last === undefined ? undefined : bundleOf(last);
  }

  /** See compile.ts for where a cell calls each. */
  private helpers(): object {
    const { supervisor, names } = this;
    const wait = async (work: unknown): Promise<unknown> => {
      const { cell } = supervisor;
      try {
        return await work;
      } finally {
        if (cell?.abandoned) await new Promise(() => {});
      }
    };
    /** Is called before a call, and gives a function for its result that knows whether it has left work going. */
    const watching = (then: (result: unknown, cell: RunningCell, since?: number) => unknown) => () => {
      const { cell } = supervisor;
      const since = cell?.begun;
      return (result: unknown) => {
        __tslab__.dropped = undefined;
        return cell ? then(result, cell, cell.goingSince(since!).length > 0 ? since : undefined) : result;
      };
    };
    return {
      wait,
      link: (name: string, get: () => unknown) => names.link(name, get),
      drop: watching((result, cell, since) => {
        if (since === undefined) return result instanceof Promise ? attended(result) : result;
        // Work whose promise the cell holds, as after `jobs.push(sim.run())`, is the cell's to wait for.
        const loose = Math.max(since, cell.held);
        __tslab__.dropped =
          result instanceof Promise ? result : cell.goingSince(loose).length > 0 && cell.finish(loose);
        return result;
      }),
      dropInFunction: watching((result, _, since) => (__tslab__.dropped = since !== undefined && result)),
      use: watching((result, cell, since) => {
        const promise = since !== undefined && (Array.isArray(result) ? result[0] : result);
        if (promise instanceof Promise) {
          this.unawaited.note(promise);
          cell.held = cell.begun;
        }
        return result;
      }),
      async *each(source: AsyncIterable<unknown>) {
        const { cell } = supervisor;
        for await (const item of source) {
          if (cell?.abandoned) break;
          yield item;
        }
        if (cell?.abandoned) await new Promise(() => {});
      },
    };
  }

  private checked(result: ConvertResult): ConvertResult {
    if (result.diagnostics.length === 0) return result;
    throw new CompileError(withHints(result.diagnostics, this.cells, notebookRequire), this.cells.at(-1)!);
  }

  private compile(result: ConvertResult): ConvertResult {
    const cell = this.cells.at(-1)!;
    this.imported.note(result.sideOutputs);
    const slips = slipsIn(cell.source);
    if (slips.length > 0) throw new CompileError(slips, cell);
    const { names } = this;
    // tslab's output exports every value that the cell declares or imports, and no type.
    cell.compiled = compileCell(cell.source, names, (name) => result.output!.includes(`exports.${name} = `));
    for (const name of cell.compiled.names) names.declare(name, cell.count);
    const sideOutputs = this.imported.takeStale();
    for (const { path } of sideOutputs) this.supervisor.collector?.compiled.add(path.replace(/js$/, "ts"));
    // With nothing to run, the executor keeps the cell's types at once, so a cell that is interrupted keeps its names.
    // It also keeps clear of the signal handlers, which it would swap.
    return { ...result, sideOutputs, output: undefined };
  }
}
