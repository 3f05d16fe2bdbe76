import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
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

  test("cells that wait behind a failure are turned away, and the next one is not", async () => {
    const [, behind] = await Promise.all([run("throw 1"), it.kernel.ask("execute", { code: "const sneaked = 1" })]);
    assert.equal(behind.status, "aborted");
    assert.match((await failure("sneaked")).evalue, /Cannot find name/);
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
