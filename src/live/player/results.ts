// What can be taken away from a live run: its digest, its code and its table.
import type { PlayerSetup } from "../protocol.js";
import { codeFromCheckpoint, codeFromStart } from "./code.js";
import { box, button, download, element, setText } from "./dom.js";
import type { RemoteRun } from "./remote-run.js";

export class Results {
  private readonly digest = element("output", { "aria-label": "Digest", "aria-live": "off" });
  private readonly code = box("code");
  private readonly fileName: string;
  readonly element: HTMLElement;

  /** `inTurn` does a task when the run is free. */
  constructor(
    private readonly setup: PlayerSetup,
    private readonly run: RemoteRun,
    inTurn: (task: () => Promise<void>) => void,
  ) {
    this.fileName =
      setup.title
        .toLowerCase()
        .match(/[\p{L}\d]+/gu)
        ?.join("-")
        .slice(0, 60) ?? "model";
    const table = async (): Promise<void> => download(`${this.fileName}.csv`, ...(await run.call(["csv"])));
    const buttons = [
      button("Copy as code", () => inTurn(() => this.copy())),
      button("Download table", () => inTurn(table)),
    ];
    const digest = box("digest", element("span", { "aria-hidden": "true" }, "Digest"), this.digest);
    this.element = element("footer", {}, box("row", ...buttons, digest), this.code);
  }

  /** With none, the run has gone on, and what was shown is out of date. */
  showDigest(digest = ""): void {
    if (digest !== this.digest.textContent && this.digest.textContent) this.code.replaceChildren();
    setText(this.digest, digest);
  }

  private async copy(): Promise<void> {
    const { setup, run } = this;
    const { script } = run;
    const [recipe] = script.isFromOpening ? await run.call(["openingRecipe"]) : [{ run: { ...script, changes: [] } }];
    const file = `${this.fileName}.checkpoint`;
    const text =
      "run" in recipe
        ? codeFromStart(setup, {
            ...recipe.run,
            changes: [...recipe.run.changes, ...script.changes],
            tick: script.tick,
          })
        : codeFromCheckpoint(setup, { ...script, changes: [...recipe.made, ...script.changes] }, file);
    const note = element("span", { role: "status" });
    const offer =
      "checkpoint" in recipe && button("Download checkpoint", () => download(file, recipe.checkpoint as BlobPart));
    this.code.replaceChildren(
      element("pre", { tabIndex: 0, role: "region", "aria-label": "Code" }, text),
      box("row", offer, note),
    );
    const hint = `Write your own model's name in place of "model"${offer ? ", and put the checkpoint beside your code" : ""}.`;
    // A page that is not on https, or is in a frame, may have no clipboard.
    Promise.resolve()
      .then(() => navigator.clipboard.writeText(text))
      .then(
        () => setText(note, `Copied. ${hint}`),
        () => setText(note, `Select the code to copy it. ${hint}`),
      );
  }
}
