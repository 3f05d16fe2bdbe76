// Required, because `import` would first scan the compiler's 8 MB for its exports, at every start of the kernel.
/* eslint-disable @typescript-eslint/no-require-imports */
import ts = require("@tslab/typescript-for-tslab");
import converters = require("tslab/dist/converter.js");
import executors = require("tslab/dist/executor.js");
import jupyter = require("tslab/dist/jupyter.js");

// The compiler parses a module with `await (…)` twice, and keeps the first tree as the original of the second. The first
// has no path, so naming a type from another file fails an assertion.
const originals = new WeakMap<object, { path?: string } | undefined>();
Object.defineProperty(Object.getPrototypeOf(ts.createSourceFile("", "", ts.ScriptTarget.ES2022)), "original", {
  get() {
    return originals.get(this);
  },
  set(original) {
    originals.set(this, original?.path ? original : undefined);
  },
});

export { converters, executors, jupyter, ts };
