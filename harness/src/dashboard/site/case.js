// One case: its result on each target, and for one of them its values, history and source.

/**
 * @param {Overview} overview
 * @param {string} name
 */
async function caseView(overview, name) {
  const back = html("a", { id: "back", href: address({ case: null, on: null }) }, "← Back (Esc)");
  const heading = html("div", { class: "verdict" }, html("h1", {}, name), back);
  const row = overview.rows.find((each) => each.name === name);
  if (!row) return [heading, html("p", { class: "empty" }, "The last runs have no such case.")];
  const [page, runs] = await Promise.all([load(`cases/${row.file}`), load("runs")]);
  const results = page.results.flatMap((result) => result ?? []);
  const chosen =
    results.find((result) => result.target === place().get("on")) ??
    results.find((result) => isRegression(result.state)) ??
    results.find((result) => isWrong(result.state)) ??
    results[0];
  if (!chosen) return [heading];
  const choices = results.map((result) => {
    const label = [sign(result.state.outcome), targetTitle(overview, result.target)];
    return fill(
      chip("on", result.target, result === chosen, label),
      { title: describeState(result.state) },
      [],
    );
  });
  const points = runs.find(([target]) => target === chosen.target)?.[1] ?? [];
  const left = [summary(overview, chosen), evidence(chosen), transitions(chosen, points)];
  const files = (page.sources[chosen.source] ?? []).map(({ path, text }) =>
    panel(path, listing(text)),
  );
  return [
    heading,
    html("nav", { class: "chips", "aria-label": "Targets" }, choices),
    html("div", { class: "columns" }, html("div", {}, left), html("div", { id: "source" }, files)),
  ];
}

/**
 * @param {Child} title
 * @param {...Child} contents
 */
function panel(title, ...contents) {
  return html("section", { class: "panel" }, html("h2", {}, title), contents);
}

/**
 * @param {Overview} overview
 * @param {CaseResult} result
 */
function summary(overview, { state, run, target, suspects, losses, evidence, milliseconds }) {
  const findings = suspects.map(({ cause, passes_on }) => {
    const link = html("a", { href: address({ on: passes_on }) }, targetTitle(overview, passes_on));
    const subject = cause === "driver" ? "The same SPIR-V" : "It";
    return [`${subject} passes on `, link, ", which points at the ", html("b", {}, cause), "."];
  });
  for (const [old, now] of losses) {
    findings.unshift([
      `The worst error of ${now.intrinsic} grew from ${significant(old.worst_ulps)} to ${significant(now.worst_ulps)} ULP.`,
    ]);
  }
  if (state.change) {
    findings.unshift([
      html("span", { class: `change ${state.change}` }, CHANGES[state.change].phrase),
      ` ${causesPhrase(state.causes)}.`,
    ]);
  }
  if (state.is_flaky) findings.push(["Its recent results are flaky."]);
  if (state.is_stale) findings.push(["The last run left it out, so this result is older."]);
  const compiler = overview.targets.find((each) => each.name === target)?.compiler;
  const facts = Object.entries({
    Device: `${run.vendor}, ${run.device}`,
    Driver: run.driver,
    Compiler: `${compiler} ${run.compiler_version}`,
    Run: `${run.number}, ${run.date}; the test took ${milliseconds} ms`,
    Commit: run.commit,
    Batch: run.batch,
    Machine: run.machines.join(", "),
  });
  return panel(
    signedWord(state.outcome),
    evidence.reason && html("p", { class: "reason" }, evidence.reason),
    findings.length > 0 &&
      html(
        "ul",
        { class: "findings" },
        findings.map((finding) => html("li", {}, finding)),
      ),
    html(
      "dl",
      {},
      facts.map(([term, value]) => value && [html("dt", {}, term), html("dd", {}, value)]),
    ),
  );
}

/** @param {CaseResult} result */
function evidence({ evidence: { checks, details, stderr, precision } }) {
  const errors = precision.map((each) => [
    each.intrinsic,
    significant(each.worst_ulps),
    each.at,
    significant(each.worst_absolute),
  ]);
  return [
    checks.map(checkPanel),
    // With checks, the details are only their tables as a terminal shows them.
    details && checks.length === 0 && panel("Message", html("pre", { tabindex: 0 }, details)),
    stderr && panel("The worker printed", html("pre", { tabindex: 0 }, stderr)),
    errors.length > 0 &&
      panel("Worst error", table(["Intrinsic", "ULP", "At", "Absolute"], errors)),
  ];
}

/** @param {Check} check */
function checkPanel({ label, compared, wrong, recorded, values, images }) {
  /** @type {(value: string, bits: string) => Child} */
  const number = (value, bits) => [html("code", {}, value), bits && html("small", {}, bits)];
  const rows = values.map((value) => [
    html("code", {}, value.place),
    number(value.expected, value.expected_bits),
    number(value.actual, value.actual_bits),
    html(
      "span",
      { class: "signed" },
      sign(value.ok ? "pass" : "fail"),
      value.ok ? "right" : "wrong",
    ),
  ]);
  const figures = Object.entries(images ?? {}).map(([name, png]) =>
    html(
      "figure",
      {},
      html("img", { src: `data:image/png;base64,${png}`, alt: `The ${name} image` }),
      html("figcaption", {}, name),
    ),
  );
  const tally = `${wrong.toLocaleString("en")} of ${counted(compared, "value")} wrong`;
  return panel(
    [label, html("span", { class: "setup" }, tally, recorded && "; recorded, not derived")],
    figures.length > 0 && html("div", { class: "images" }, figures),
    rows.length > 0 && table(["Place", "Expected", "Actual", "Verdict"], rows),
  );
}

/**
 * @param {CaseResult} result
 * @param {Point[]} points
 */
function transitions(result, points) {
  const runs = new Map(points.map((point) => [point.number, point]));
  const items = result.transitions.map((transition, index) => {
    const run = runs.get(transition.run);
    const facts = [`run ${transition.run}`, run?.date, run?.driver, run && shortCommit(run)];
    return html(
      "li",
      {},
      signedWord(transition.outcome),
      html(
        "span",
        { class: "cause" },
        index === 0 ? "first seen" : causesPhrase(transition.causes),
      ),
      html("p", { class: "quiet" }, facts.filter(Boolean).join(" · ")),
      transition.reason && html("p", { class: "reason" }, transition.reason),
    );
  });
  return panel(
    "History",
    html("ol", { class: "transitions", reversed: "reversed" }, items.reverse()),
  );
}

/** @param {string} text */
function listing(text) {
  const lines = text.trimEnd().split("\n");
  return html(
    "pre",
    { class: "listing", tabindex: 0 },
    lines.map((line) => html("span", {}, `${line}\n`)),
  );
}
