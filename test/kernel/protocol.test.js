import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Request, Subscriber } from "zeromq";
import { useKernel } from "./support.js";

suite("the kernel's messages", () => {
  const it = useKernel();
  const { run, failure } = it;

  test("every request is answered, and none is counted or printed unless it asks for that", async () => {
    let late = 0;
    await run("", () => late++);
    assert.deepEqual(await it.kernel.ask("comm_info", {}), { status: "ok", comms: {} });
    assert.equal((await it.kernel.ask("debug", {})).status, "error");
    assert.equal((await it.kernel.ask("execute", { code: "console.log(1)", silent: true })).execution_count, it.count);
    assert.equal(late, 0);
  });

  test("a result that cannot be sent is an error with its cell's count", async () => {
    const code = `({ [Symbol.for("Jupyter.display")]: () => ({ "application/json": { big: BigInt(1) } }) })`;
    assert.match((await failure(code)).evalue, /cannot be written as JSON/);
    const reply = await it.kernel.ask("execute", { code });
    assert.deepEqual([reply.status, reply.execution_count], ["error", ++it.count]);
  });

  test("user expressions are evaluated after the cell, and each fails by itself", async () => {
    const expressions = { twice: "2 * asked", object: "{ asked }", wrong: "unknown" };
    const reply = await it.kernel.ask("execute", { code: "const asked = 21", user_expressions: expressions });
    const { twice, object, wrong } = reply.user_expressions;
    assert.deepEqual(twice, { status: "ok", data: { "text/plain": "42" }, metadata: {} });
    assert.deepEqual([object.data["text/plain"], wrong.status], ["{ asked: 21 }", "error"]);
    assert.deepEqual([reply.status, reply.execution_count], ["ok", ++it.count]);
  });

  test("code is incomplete within a template or a comment", async () => {
    for (const [status, ...codes] of [
      ["incomplete", "`a", "`a ${1} b\n\n", "`a ${", "/* a", "f(1,"],
      ["complete", "`a`", "'`' // `", "/`/"],
    ])
      for (const code of codes) assert.equal((await it.kernel.ask("is_complete", { code })).status, status, code);
  });

  test("a comm is closed, and headers have the kernel's own session", async () => {
    const { kernel } = it;
    const listener = new Subscriber({ linger: 0 });
    listener.connect(kernel.addresses.iopub);
    listener.subscribe();
    const heard = [];
    const ask = setInterval(
      () => kernel.send("comm_open", { comm_id: "c1", target_name: "t", data: {} }, () => {}),
      20,
    );
    for await (const frames of listener) {
      heard.push(frames.slice(-4).map((frame) => JSON.parse(frame)));
      if (heard.length > 2 && heard.at(-1)[0].msg_type === "comm_close") break;
      if (heard.length > 20) break;
    }
    clearInterval(ask);
    listener.close();
    assert.deepEqual(heard.at(-1)[3], { comm_id: "c1", data: {} });
    assert.equal(new Set(heard.map(([header]) => header.session)).size, 1);
    assert.notEqual(heard[0][0].session, heard[0][1].session);
  });

  test("the heart beats while a cell is busy", async () => {
    const socket = new Request({ linger: 0, receiveTimeout: 10_000 });
    socket.connect(it.kernel.addresses.heartbeat);
    let echo;
    const ping = () => socket.send("ping").then(() => socket.receive());
    await run(
      `console.log("busy"); while (!require("node:fs").existsSync("echoed"));`,
      () => (echo ??= ping().finally(() => writeFileSync(join(it.folder, "echoed"), ""))),
    );
    assert.equal(String(await echo), "ping");
    socket.close();
  });

  test("cells that wait behind a failure are turned away, and the next one is not", async () => {
    const [, behind] = await Promise.all([run("throw 1"), it.kernel.ask("execute", { code: "const sneaked = 1" })]);
    assert.equal(behind.status, "aborted");
    assert.match((await failure("sneaked")).evalue, /Cannot find name/);
  });

  test("a cell that is sent as soon as an error shows is run", async () => {
    let next;
    await run("throw 1", ({ type }) => type === "error" && (next = run("1")));
    assert.equal((await next).ok, true);
  });

  test("none of 20,000 quick lines is lost", async () => {
    const { outputs } = await run("for (let n = 0; n < 20000; n++) console.log(n)");
    const lines = Array.from({ length: 20000 }, (_, n) => `${n}\n`).join("");
    assert.deepEqual(outputs, [{ output_type: "stream", name: "stdout", text: lines }]);
  });

  test("text arrives while its cell is busy, in order, and whole", async () => {
    const { outputs } = await run(
      `for (let n = 0; n < 500; n++) console.log(n); while (!require("node:fs").existsSync("seen"));
      console.error("🐑".repeat(40000)); for (const byte of Buffer.from("é")) process.stdout.write(Buffer.of(byte));
      await new Promise((written) => process.stdout.write("!", written))`,
      ({ content }) => content.text?.endsWith("499\n") && writeFileSync(join(it.folder, "seen"), ""),
    );
    assert.deepEqual([outputs[1].text, outputs[2].text], [`${"🐑".repeat(40000)}\n`, "é!"]);
  });

  test("no message holds half a surrogate pair, which Python cannot save", async () => {
    const messages = [];
    const { outputs } = await run(
      `const [high, low] = "🦌".split("");
      process.stdout.write(high);
      await new Promise((resolve) => setTimeout(resolve, 60));
      process.stdout.write(low + low + "\\\\ud83e" + high);
      require("tslab").display.html(high);
      ({ [Symbol.for("Jupyter.display")]: () => ({ "application/json": { [low]: [high] } }) })`,
      (message) => messages.push(message),
    );
    await failure(`throw Object.assign(new Error(high), { name: low })`, (message) => messages.push(message));
    assert.equal(outputs.map(({ text }) => text ?? "").join(""), "🦌\ufffd\\ud83e\ufffd");
    assert.deepEqual(outputs.at(-1).data, { "application/json": { "\ufffd": ["\ufffd"] } });
    JSON.stringify(messages, (key, value) => {
      assert.ok(`${key} ${typeof value === "string" && value}`.isWellFormed());
      return value;
    });
  });
});
