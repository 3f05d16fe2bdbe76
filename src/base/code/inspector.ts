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
  /** Set while it is connected. */
  private holderId: string | undefined = undefined;

  constructor() {
    this.session.on("Debugger.scriptParsed", ({ params }) => this.urls.set(params.scriptId, params.url));
    this.open();
    this.listScripts();
  }

  private open(): void {
    this.session.connect();
    Reflect.set(globalThis, Symbol.for(HOLDER), this.holder);
    this.holderId = this.post("Runtime.evaluate", {
      expression: `globalThis[Symbol.for("${HOLDER}")]`,
    }).result.objectId;
    Reflect.deleteProperty(globalThis, Symbol.for(HOLDER));
  }

  /** This is the slow part. */
  private listScripts(): void {
    this.post("Debugger.enable");
    this.post("Debugger.disable");
  }

  inspect(code: object): Inspection {
    if (this.holderId === undefined) this.open();
    Object.assign(this.holder, { code, scopes: [] });
    const { objectId } = this.call("function () { return this.code; }");
    const { internalProperties = [] } = this.post("Runtime.getProperties", { objectId, ownProperties: true });
    const internal = (name: string): Remote | undefined => internalProperties.find((it) => it.name === name)?.value;
    const [location, scopes] = [internal("[[FunctionLocation]]"), internal("[[Scopes]]")];
    const keep = `function (all) { this.scopes = Array.from(all).filter((it) => it.description !== "Global").map((it) => it.object); }`;
    if (scopes) this.call(keep, [{ objectId: scopes.objectId }]);
    const script = location?.value.scriptId;
    if (script !== undefined && !this.urls.has(script)) this.listScripts();
    return { url: location && (this.urls.get(location.value.scriptId) ?? ""), scopes: this.holder.scopes! };
  }

  /** Lets go of all that it has seen. It can be used again. */
  close(): void {
    this.session.disconnect();
    this.holderId = this.holder.code = this.holder.scopes = undefined;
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
