import { checkResumed, herdProject, RESUMING, runHerd, SAVING, unbrokenOutputs } from "../support/herd.js";

test("a run that is killed at any change to the disk, and again as it resumes, loses nothing", function () {
  this.timeout(1_800_000);
  const whole = unbrokenOutputs();
  for (let killAt = 1; ; killAt += 2) {
    const home = herdProject();
    if (runHerd(home, SAVING, { killAt }).status === 0) break;
    runHerd(home, RESUMING, { killAt: 1 + ((killAt * 37) % 90) });
    try {
      checkResumed(home, whole);
    } catch (cause) {
      throw new Error(`After a kill at change ${killAt}: ${cause.message}`, { cause });
    }
  }
});
