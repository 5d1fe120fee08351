// A run as it stands: its progress, each area's, and the list of results.

import { button, remember, show } from "./frame.ts";
import { bar, isFailure, resultRow } from "./results.ts";
import type { Result } from "./runner.ts";
import type { StoredRun } from "./store.ts";

/** More open failures than this would bury the list. */
const MOST_OPEN = 10;

const has = (outcome: Outcome) => (result: Result) => result.test.outcome === outcome;
const LISTS = [
  { key: "", label: "Failures", holds: isFailure },
  { key: "known", label: "Known failures", holds: has("expected-failure") },
  { key: "skipped", label: "Skipped", holds: has("skip") },
  { key: "passed", label: "Passed", holds: has("pass") },
] as const;

const areaOf = (name: string) => name.split("/")[0] ?? "";

export class Report {
  #progress = html("div", { class: "progress", role: "progressbar", "aria-label": "Tests run" });
  #areas = html("div", { class: "areas" });
  #rows = html("div", { id: "results" });
  #tabs = LISTS.map((list) => {
    const count = html("b", {});
    const element = button(`list-${list.key || "failures"}`, list.label, () => {
      remember({ list: list.key });
      this.draw(this.#run);
    });
    return { list, count, element: fill(element, {}, count) };
  });
  #run: StoredRun | null = null;
  #key = "";
  readonly element = html(
    "section",
    { class: "report", hidden: "hidden" },
    html("div", { class: "panel" }, this.#progress, this.#areas),
    html(
      "div",
      { class: "chips" },
      this.#tabs.map(({ element }) => element),
    ),
    this.#rows,
  );

  /** Rows that are already there stay as they are, open or closed. */
  draw(run: StoredRun | null) {
    const chosen = LISTS.find(({ key }) => key === place().get("list")) ?? LISTS[0];
    if (run !== this.#run || chosen.key !== this.#key) this.#rows.replaceChildren();
    [this.#run, this.#key] = [run, chosen.key];
    this.element.hidden = run === null;
    if (!run) return;
    const { results, plan } = run;
    const whole = { "aria-valuenow": results.length, "aria-valuemax": plan.names.length };
    show(fill(this.#progress, whole, []), bar(results, plan.names.length));
    const done = new Map(groupBy(results, ({ test }) => areaOf(test.case)));
    const areas = groupBy(plan.names, areaOf).map(([area, { length }]) => {
      const own = done.get(area) ?? [];
      const tally = html("span", { class: "quiet" }, `${own.filter(has("pass")).length}/${length}`);
      return html("div", {}, html("span", {}, area), tally, bar(own, length));
    });
    show(this.#areas, areas);
    for (const { list, count, element } of this.#tabs) {
      count.textContent = results.filter(list.holds).length.toLocaleString("en");
      element.ariaCurrent = list === chosen ? "true" : null;
    }
    const drawn = this.#rows.childElementCount;
    for (const [index, result] of results.filter(chosen.holds).entries()) {
      if (index < drawn) continue;
      this.#rows.append(resultRow(result, isFailure(result) && index < MOST_OPEN));
    }
  }
}
