// The TypeScript compiler that tslab checks cells with.
// It is required, because `import` would first scan its 8 MB for exports, at every start of the kernel.
// eslint-disable-next-line @typescript-eslint/no-require-imports
import ts = require("@tslab/typescript-for-tslab");

export = ts;
