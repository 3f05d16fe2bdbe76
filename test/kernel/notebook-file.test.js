import assert from "node:assert/strict";
import { notebookText } from "../../dist/runner/ipynb.js";
import { OutputRecorder } from "../../dist/runner/outputs.js";

const stream = (text, name = "stdout") => ({ output_type: "stream", name, text });

test("a notebook's file has a chart on one line, and loses nothing", () => {
  const spec = { values: [1, 2, "$& \n"] };
  const outputs = [{ output_type: "display_data", data: { "application/vnd.vegalite.v5+json": spec }, metadata: {} }];
  const notebook = { cells: [{ cell_type: "code", source: "1", execution_count: 1, outputs }] };
  assert.deepEqual(JSON.parse(notebookText(notebook)), notebook);
  assert.ok(notebookText(notebook).includes(JSON.stringify(spec)));
});

suite("recorded outputs", () => {
  function record(...messages) {
    const [outputs, recorder] = [[], new OutputRecorder()];
    for (const [type, content] of messages) recorder.record(outputs, { type, content });
    return outputs;
  }
  const print = (text, name = "stdout") => ["stream", { name, text }];

  test("neighbouring text of one stream is merged", () => {
    const outputs = record(print("a"), print("b"), print("c", "stderr"), print("d"));
    assert.deepEqual(outputs, [stream("ab"), stream("c", "stderr"), stream("d")]);
  });

  test("clearing happens at once, or waits for the next output", () => {
    assert.deepEqual(record(print("a"), ["clear_output", { wait: false }]), []);
    assert.deepEqual(record(print("a"), ["clear_output", { wait: true }]), [stream("a")]);
    assert.deepEqual(record(print("a"), ["clear_output", { wait: true }], print("b"), print("c")), [stream("bc")]);
  });
});
