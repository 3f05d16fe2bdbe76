// Reads a function's closure, and lists the scripts that have been loaded.
import type { Session } from "node:inspector";
import type { Closure } from "../../core/host.js";
import { memberOf } from "../../core/util/values/members.js";
import { originOf } from "./packages.js";

const HOLDER = "biotope.inspected";

/** Looks into closures, through the debugger of this very process: no port is opened, and replies come at once. */
class Inspector {
  private readonly urls = new Map<string, string>();
  private session: Session | undefined = undefined;
  private readonly holder: { code?: object; scopes?: Closure["scopes"] } = {};
  private holderId = "";

  /** The addresses of all the scripts that have been loaded. This is the slow part. */
  listScripts(): string[] {
    return this.connected(() => {
      this.post("Debugger.enable");
      this.post("Debugger.disable");
      return [...this.urls.values()];
    });
  }

  inspect(code: object): Closure {
    const [script, scopes] = this.connected((): [string | undefined, Closure["scopes"]] => {
      Object.assign(this.holder, { code, scopes: [] });
      const { objectId } = this.call("function () { return this.code; }");
      const { internalProperties = [] } = this.post("Runtime.getProperties", { objectId, ownProperties: true });
      const internal = (name: string): Remote | undefined => internalProperties.find((it) => it.name === name)?.value;
      const [location, list] = [internal("[[FunctionLocation]]"), internal("[[Scopes]]")];
      const keep = `function (all) { this.scopes = Array.from(all).filter((it) => it.description !== "Global").map((it) => it.object); }`;
      if (list) this.call(keep, [{ objectId: list.objectId }]);
      return [location?.value.scriptId, this.holder.scopes!.map(readable)];
    });
    const urlOf = (id: string): string => {
      if (!this.urls.has(id)) this.listScripts();
      return this.urls.get(id) ?? this.urls.set(id, "").get(id)!;
    };
    return {
      scopes,
      get url() {
        return script && urlOf(script);
      },
      get origin() {
        return originOf(this.url);
      },
    };
  }

  /** It lets go of all that it has seen afterwards. */
  private connected<T>(work: () => T): T {
    if (!this.session) {
      this.session = new (process.getBuiltinModule("node:inspector").Session)();
      this.session.on(
        "Debugger.scriptParsed",
        ({ params }) => params.url && this.urls.set(params.scriptId, params.url),
      );
    }
    this.session.connect();
    try {
      Reflect.set(globalThis, Symbol.for(HOLDER), this.holder);
      this.holderId = this.post("Runtime.evaluate", {
        expression: `globalThis[Symbol.for("${HOLDER}")]`,
      }).result.objectId;
      return work();
    } finally {
      Reflect.deleteProperty(globalThis, Symbol.for(HOLDER));
      this.session.disconnect();
      this.holder.code = this.holder.scopes = undefined;
    }
  }

  private call(functionDeclaration: string, args: object[] = []): Remote {
    return this.post("Runtime.callFunctionOn", { objectId: this.holderId, functionDeclaration, arguments: args })
      .result;
  }

  private post(method: string, params: object = {}): Reply {
    let [failure, reply]: [Error | null, unknown] = [null, undefined];
    this.session!.post(method, params, (error, result) => ([failure, reply] = [error, result]));
    if (failure) throw failure;
    return reply as Reply;
  }
}

function readable(scope: Record<string, unknown>): Record<string, unknown> {
  const copy = Object.create(null);
  for (const name of Object.keys(scope)) copy[name] = memberOf(scope, name);
  return copy;
}

export const inspector = new Inspector();

type Remote = { objectId: string; value: { scriptId: string } };
type Reply = { result: Remote; internalProperties?: { name: string; value: Remote }[] };
