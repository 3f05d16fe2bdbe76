import assert from "node:assert/strict";
import { near } from "./checks.js";

suite("the tests' own checks", () => {
  test("near takes numbers, and lists of the same shape, within the tolerance", () => {
    near(0.1 + 0.2, 0.3);
    near([[1, 2.4], [3]], [[1, 2], [3]], 0.5);
    near(Float32Array.of(0.1), [0.1], 1e-7);
  });

  test("near refuses other lengths, other shapes and whatever is no number", () => {
    const refused = [
      [1.1, 1],
      [[1, 2, 3], [1]],
      [[1], [1, 2]],
      [[1], []],
      [undefined, []],
      [[1], 1],
      [1, [1]],
      [null, 0],
      [0, null],
      ["1", 1],
      [true, 1],
      [NaN, NaN],
      [1, 2, Infinity],
    ];
    for (const values of refused) assert.throws(() => near(...values), assert.AssertionError, `${values}`);
  });
});
