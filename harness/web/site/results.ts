// A test's result as a row that opens to show its values, messages and source.

import type { Result } from "./runner.ts";

export function resultRow({ test, source }: Result, isOpen: boolean, hasSource = true) {
  const word = outcomeWord(test.outcome);
  const heading = html(
    "summary",
    { title: word },
    sign(test.outcome),
    html("code", {}, test.case),
    test.outcome !== "pass" &&
      html("span", { class: "quiet" }, word, test.reason && `: ${test.reason}`),
  );
  const row = html("details", { class: "result", "data-outcome": test.outcome }, heading);
  const { checks = [], precision = [], details = null, reason = null } = test;
  const evidence = { checks, precision, details, reason, stderr: null };
  const files = hasSource ? source.files : [];
  const draw = async () => {
    const texts = files.map(({ path, text }) => panel(path, html("pre", { tabindex: 0 }, text)));
    fill(row, {}, [
      await picturePanels(evidence),
      html(
        "div",
        { class: "columns" },
        (checks.length > 0 || details) && html("div", {}, evidencePanels(evidence)),
        hasSource && html("div", {}, texts),
      ),
    ]);
  };
  row.addEventListener("toggle", draw, { once: true });
  row.open = isOpen;
  return row;
}

export function isFailure({ test: { outcome } }: Result) {
  return ["fail", "crash", "timeout", "unexpected-pass"].includes(outcome);
}

/** A part for each outcome, and a gap for the tests that are still to run. */
export function bar(results: Result[], total: number) {
  const outcomes = groupBy(results, ({ test }) => test.outcome);
  const order = Object.keys(OUTCOMES);
  outcomes.sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
  const counts = outcomes.map(([name, { length }]) => [name, length] as const);
  const parts = [...counts, ["waiting", total - results.length] as const].map(([name, count]) => {
    const part = html("span", { class: name });
    part.style.flexGrow = String(count);
    return count > 0 && part;
  });
  return html("div", { class: "bar" }, parts);
}
