import { Session } from "node:inspector";

const HOLDER = "biotope.inspected";

export interface Inspection {
  /** Of its script; undefined for a native or a bound function. */
  readonly url: string | undefined;
  /** The variables around it, innermost first, short of the global ones. */
  readonly scopes: Record<string, unknown>[];
}

/** Looks into closures, through the debugger of this very process: no port is opened, and replies come at once. */
export class Inspector {
  readonly urls = new Map<string, string>();
  private readonly session = new Session();
  private readonly holder: { code?: object; scopes?: Inspection["scopes"] } = {};
  private readonly holderId: string;

  constructor() {
    this.session.connect();
    this.session.on("Debugger.scriptParsed", ({ params }) => this.urls.set(params.scriptId, params.url));
    this.post("Debugger.enable");
    this.post("Debugger.disable");
    Reflect.set(globalThis, Symbol.for(HOLDER), this.holder);
    this.holderId = this.post("Runtime.evaluate", {
      expression: `globalThis[Symbol.for("${HOLDER}")]`,
    }).result.objectId;
    Reflect.deleteProperty(globalThis, Symbol.for(HOLDER));
  }

  inspect(code: object): Inspection {
    Object.assign(this.holder, { code, scopes: [] });
    const { objectId } = this.call("function () { return this.code; }");
    const { internalProperties = [] } = this.post("Runtime.getProperties", { objectId, ownProperties: true });
    const internal = (name: string): Remote | undefined => internalProperties.find((it) => it.name === name)?.value;
    const [location, scopes] = [internal("[[FunctionLocation]]"), internal("[[Scopes]]")];
    const keep = `function (all) { this.scopes = Array.from(all).filter((it) => it.description !== "Global").map((it) => it.object); }`;
    if (scopes) this.call(keep, [{ objectId: scopes.objectId }]);
    return { url: location && (this.urls.get(location.value.scriptId) ?? ""), scopes: this.holder.scopes! };
  }

  close(): void {
    this.session.disconnect();
  }

  private call(functionDeclaration: string, args: object[] = []): Remote {
    return this.post("Runtime.callFunctionOn", { objectId: this.holderId, functionDeclaration, arguments: args })
      .result;
  }

  private post(method: string, params: object = {}): Reply {
    let [failure, reply]: [Error | null, unknown] = [null, undefined];
    this.session.post(method, params, (error, result) => ([failure, reply] = [error, result]));
    if (failure) throw failure;
    return reply as Reply;
  }
}

type Remote = { objectId: string; value: { scriptId: string } };
type Reply = { result: Remote; internalProperties?: { name: string; value: Remote }[] };
