import assert from "node:assert/strict";
import { parseTime, parseTimeOfDay, parseTimes } from "../../dist/core/util/time.js";

const inLine = (index) => `Line ${index + 1}`;

suite("dates", () => {
  test("every usual spelling gives the same time", () => {
    for (const [expected, spellings] of Object.entries({
      "2024-03-21T00:00Z":
        "2024-03-21|2024-3-21|2024/03/21|2024.03.21|20240321|21.3.2024|21/03/2024|3/21/2024|21-03-2024|21 March 2024|21-Mar-2024|March 21st, 2024|Thu, 21 Mar 2024|2024-Mar-21| 2024-03-21 |2024-03-21Z|21. 3. 2024",
      "2024-03-01T18:05Z":
        "2024-03-01T18:05|2024-3-1 18:05:00|2024-03-01t18:05:00.0000000z|20240301T1805|20240301T180500Z|1.3.2024 18:05|01-03-2024T18:05|Mar 1, 2024, 6:05 PM|1 March 2024 at 6:05pm|2024-03-01T20:05+02:00|2024-03-01 12:35:00 -0530|2024-03-01 19:05:00+01|Fri, 01 Mar 2024 18:05:00 GMT",
      "2024-03-01T00:00Z": "2024-03|March 2024|3/2024|2024-03-01 12:00 AM|2024-02-29T24:00|2024-03-01T00",
      "1979-01-01T00:00Z": "1979|1/1/1979",
    }))
      for (const text of spellings.split("|")) assert.equal(parseTime(text), Date.parse(expected), text);
  });

  test("what is no date is refused, not rolled over", () => {
    for (const text of "2023-02-29|2024-13-01|31/31/2024|2024-03-01T25:00|2024-03-01 10:61|1/2/24|45352|7:00|soon||1 Foo 2024|2024-03-01 10:00 EST|March".split(
      "|",
    ))
      assert.throws(() => parseTime(text, "The start"), /The start must be a real date/, text);
  });

  test("a column tells whether the day comes first, or else that is said", () => {
    assert.equal(parseTimes(["01/02/2024", "13/02/2024"], inLine)[0], Date.UTC(2024, 1, 1));
    assert.equal(parseTimes(["01/02/2024", "01/13/2024"], inLine)[0], Date.UTC(2024, 0, 2));
    assert.throws(
      () => parseTimes(["01/01/2024", "01/02/2024"], inLine),
      /Line 2, "01\/02\/2024", could have its day or its month first/,
    );
    assert.throws(() => parseTimes(["13/01/2024", "01/13/2024"], inLine), /Line 2.*another order/);
  });

  test("a time of day counts from midnight", () => {
    const hours = (text) => parseTimeOfDay(text) / 36e5;
    assert.deepEqual(["7:00", "07:30:00", "7 pm", "12:15 a.m.", "24:00"].map(hours), [7, 7.5, 19, 0.25, 24]);
    for (const text of ["7", "24:01", "7:60", "13 pm", "2024-03-01T07:00"])
      assert.equal(parseTimeOfDay(text), undefined);
  });
});
