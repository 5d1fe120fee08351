// A case's TOML, and running the playground's shader against it. The harness loads at the first run.

import { Editor } from "./editor.ts";
import { button, messageOf, show } from "./frame.ts";
import { describe, findAdapter, withoutWebgpu } from "./gpu.ts";
import { toml } from "./languages.ts";
import type { Work } from "./link.ts";
import { isFailure, resultRow } from "./results.ts";
import { type Result, Runner } from "./runner.ts";

export class Rows {
  readonly editor: Editor;
  readonly element: HTMLElement;
  #results = html("div", { id: "results" });
  #verdict = html("span", { id: "verdict", class: "signed", role: "status" });
  #button = button("run", "Run", () => (this.#runner ? this.forget() : this.run()));
  #runner: Runner | null = null;
  /** Counts runs and edits, so that a run can tell that it is out of date. */
  #turn = 0;

  constructor(
    readonly work: () => Work,
    onChange: () => void,
  ) {
    this.editor = new Editor("The case's rows, in TOML", toml, onChange);
    fill(this.#button, { class: "chip primary", title: "Ctrl+Enter" }, []);
    this.element = html(
      "section",
      { class: "pane rows", hidden: "hidden" },
      html("div", { class: "strip" }, html("h2", {}, "Rows"), this.#verdict, this.#button),
      html("div", { class: "flow" }, this.editor.element, this.#results),
    );
  }

  /** Stops a run, and takes away results that are no longer those of the text. */
  forget() {
    this.#turn++;
    this.#finish();
    show(this.#verdict);
    show(this.#results);
  }

  async run() {
    this.forget();
    const turn = this.#turn;
    show(this.#verdict, "Running…");
    const outcome = await this.#execute(turn).catch((error) => new Error(messageOf(error)));
    if (turn !== this.#turn) return;
    this.#finish();
    show(this.#verdict, Array.isArray(outcome) && verdict(outcome));
    if (outcome instanceof Error) {
      return show(this.#results, html("pre", { class: "notice" }, outcome.message));
    }
    if (!outcome) return show(this.#results, withoutWebgpu());
    const opened = outcome.find(isFailure) ?? outcome[0];
    show(
      this.#results,
      outcome.map((result) => resultRow(result, result === opened, false)),
    );
    this.#results.parentElement?.scrollTo(0, this.editor.element.offsetHeight);
  }

  #finish() {
    this.#runner?.stop();
    this.#runner = null;
    this.#button.textContent = "Run";
  }

  async #execute(turn: number) {
    const adapter = await findAdapter();
    const platform = adapter && (await describe(adapter));
    if (!platform || turn !== this.#turn) return null;
    const { source, rows } = this.work();
    const files = { "shaders/playground.hlsl": source, "expected/playground.toml": rows };
    const runner = new Runner(platform, files);
    this.#runner = runner;
    this.#button.textContent = "Stop";
    const results = [];
    for (const name of await runner.names()) results.push(await runner.run(name));
    return results;
  }
}

function verdict(results: Result[]) {
  const failures = results.filter(isFailure).length;
  const passes = results.filter(({ test }) => test.outcome === "pass").length;
  const all = counted(results.length, "test");
  if (failures > 0) return [sign("fail"), `${failures} of ${all} failed`];
  return [sign(passes > 0 ? "pass" : "skip"), `${passes} of ${all} passed`];
}
