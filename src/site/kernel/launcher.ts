// Starts the kernel in a site's worker. It is the kernel of Jupyter, with the page in the place of the sockets.
import { host } from "#host";
import type { Cursor } from "../../cells/assistant.js";
import { recordingInsertions } from "../../cells/closures/instrument.js";
import { insert } from "../../cells/insertions.js";
import { supervise } from "../../core/util/interrupt.js";
import { makeProcessPortable } from "../../core/util/portable/environment.js";
import { sendable } from "../../kernel/messages.js";
import { CellQueue, type ExecuteRequest } from "../../kernel/server/cell-queue.js";
import { CellSupervisor } from "../../kernel/server/cell-supervisor.js";
import { plainReply, RequestHandler } from "../../kernel/server/handler.js";
import { Publisher } from "../../kernel/server/publisher.js";
import { KernelSession } from "../../kernel/server/session.js";
import type { SiteKernel } from "../protocol.js";

/** With no shared memory, nothing can sleep. */
function spin(milliseconds: number): void {
  for (const until = performance.now() + milliseconds; performance.now() < until;);
}

class SiteSupervisor extends CellSupervisor {
  readonly publisher = new Publisher(spin, () => (this.timer ??= setTimeout(() => this.whenFree(), 25)));
  private timer?: NodeJS.Timeout;

  whenFree(): void {
    this.timer = undefined;
    this.publisher.flush();
  }
}

/** For a module of the user's own. */
export const withClosuresRecorded = (code: string): string =>
  insert(code, recordingInsertions(code, ["exports", "require"]));

export function launch(): SiteKernel {
  makeProcessPortable(host);
  const supervisor = new SiteSupervisor();
  supervise(supervisor);
  const session = new KernelSession(supervisor);
  const cells = new CellQueue(session, supervisor);
  const handler = new RequestHandler(session.executor);
  return {
    async answer(type, content, publish) {
      if (type === "execute_request")
        return sendable(await cells.run(content as ExecuteRequest, (kind, output) => publish(kind, sendable(output))));
      if (type === "kernel_info_request") return handler.handleKernel();
      if (type === "complete_request") return handler.handleComplete(content as Cursor);
      if (type === "inspect_request") return handler.handleInspect(content as Cursor);
      return type === "is_complete_request" ? handler.handleIsComplete(content as Cursor) : plainReply(type);
    },
    // While the kernel loads, a cell and its interrupt wait together, and the queue takes a microtask to begin the cell.
    interrupt: () => queueMicrotask(() => supervisor.cell?.interrupt()),
    reportStray: (error) => session.reportStray(error),
  };
}
