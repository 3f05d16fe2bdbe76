// Messages and collective operations on top of a transport.
import { deserialize, serialize } from "node:v8";
import { messageOf, ModelError } from "../../../core/util/errors.js";
import { supervisor } from "../../../core/util/interrupt.js";
import type { Transport } from "./transport.js";

const FAILURE = "failure";
/** In milliseconds. A worker that keeps the leader waiting for longer may be in an endless loop. */
const LONG_WAIT = 3000;

export function failureMessage(error: unknown): Uint8Array {
  const { name, stack } = error instanceof Error ? error : new Error();
  return serialize([FAILURE, { name, stack, message: messageOf(error) }]);
}

/** One that says where in the model it arose must not be told so again. */
function errorOf(facts: Error): Error {
  return Object.assign(facts.name === "ModelError" ? new ModelError("", facts) : new Error(), facts);
}

export function disagreement(how: string): Error {
  return new Error(
    `The workers no longer agree on ${how}. Hooks, events and measures run on each of them, and must do the same on all: ` +
      "use world.random and the clock for chance and time, and count(), sum() or a total to add things up.",
  );
}

/** Values between workers. Each message names its topic, so that workers who have fallen out of step find out. */
export class Communicator {
  readonly rank: number;
  readonly size: number;
  /** By this worker. */
  bytesSent = 0;
  /** Nothing goes on after one. */
  failure: unknown = undefined;
  private readonly waiting: [topic: string, value: unknown][][];

  constructor(private readonly transport: Transport) {
    this.rank = transport.rank;
    this.size = transport.size;
    this.waiting = Array.from({ length: transport.size }, () => []);
  }

  send(to: number, topic: string, value: unknown): void {
    this.sendBytes(to, serialize([topic, value]));
  }

  private sendBytes(to: number, bytes: Uint8Array): void {
    if (this.failure) throw this.failure;
    this.bytesSent += bytes.length;
    this.transport.send(to, bytes);
  }

  receive<T>(from: number, topic: string): T {
    for (let waited = 0; this.waiting[from].length === 0; waited += 100)
      if (!this.listen(100) && waited >= LONG_WAIT && supervisor()?.takeInterrupt?.())
        throw Object.assign(new Error("The run was stopped within a tick. Start the model again."), {
          name: "Interrupted",
        });
    const [its, value] = this.waiting[from].shift()!;
    if (its !== topic) throw disagreement("what to do next");
    return value as T;
  }

  /** What has come from anyone, without waiting. */
  collect<T>(topic: string): [from: number, value: T][] {
    while (this.listen(0));
    return this.waiting.flatMap((list, from) => [...list].map((): [number, T] => [from, this.receive(from, topic)]));
  }

  private listen(timeout: number): boolean {
    if (this.failure) throw this.failure;
    const message = this.transport.receive(timeout);
    if (!message) return false;
    const [topic, value] = deserialize(message[1]);
    if (topic === FAILURE) throw this.fail(errorOf(value));
    this.waiting[message[0]].push([topic, value]);
    return true;
  }

  /** The leader's value, on every worker. */
  broadcast<T>(topic: string, value?: T): T {
    if (this.rank > 0) return this.receive(0, topic);
    const bytes = serialize([topic, value]);
    for (let to = 1; to < this.size; to++) this.sendBytes(to, bytes);
    this.transport.flush();
    return value!;
  }

  /** Every worker's value, on the leader. */
  gather<T>(topic: string, value: T): T[] {
    if (this.rank === 0) return this.waiting.map((_, from) => (from === 0 ? value : this.receive(from, topic)));
    this.send(0, topic, value);
    return [];
  }

  /** Every worker's value, on every worker. */
  allGather<T>(topic: string, value: T): T[] {
    return this.broadcast(topic, this.gather(topic, value));
  }

  /** Tells the leader, who ends the run. Returns the first failure that this worker has known of. */
  fail(error: unknown): unknown {
    if (this.failure) return this.failure;
    if (this.rank > 0) this.transport.send(0, failureMessage(error));
    else this.transport.close();
    return (this.failure = error);
  }

  /** The life of a worker other than the leader. After a failure it still takes what is sent, so that nobody waits. */
  async work(serve: (communicator: Communicator) => Promise<never>): Promise<never> {
    await serve(this).catch((error) => this.fail(error));
    for (;;) this.transport.receive(1000);
  }
}
