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
  const wanted = place().get("on");
  const chosen = wanted
    ? results.find((result) => result.target === wanted)
    : (results.find((result) => isRegression(result.state)) ??
      results.find((result) => isWrong(result.state)) ??
      results[0]);
  const top = [heading, targetChoices(overview, page, chosen)];
  if (!chosen) {
    const where = targetTitle(overview, wanted ?? "");
    return [
      top,
      html("p", { class: "empty", role: "status" }, `This case has no result on ${where}.`),
    ];
  }
  const points = runs.find(([target]) => target === chosen.target)?.[1] ?? [];
  const left = [
    summary(overview, chosen),
    evidencePanels(chosen.evidence),
    transitions(chosen, points),
  ];
  const files = (page.sources[chosen.source] ?? []).map(({ path, text }) =>
    panel(path, listing(text)),
  );
  return [
    top,
    await picturePanels(chosen.evidence),
    html("div", { class: "columns" }, html("div", {}, left), html("div", { id: "source" }, files)),
  ];
}

/**
 * @param {Overview} overview
 * @param {CasePage} page
 * @param {CaseResult | undefined} chosen
 */
function targetChoices(overview, page, chosen) {
  const columns = allColumns(overview).filter(({ index }) => page.results[index]);
  /** @param {[string, Column[]]} adapter */
  const needsAttention = ([, group]) =>
    group.some(({ index }) => {
      const state = page.results[index]?.state;
      return state && (isWrong(state) || isRegression(state));
    });
  const adapters = byAdapter(columns);
  adapters.sort((a, b) => Number(needsAttention(b)) - Number(needsAttention(a)));
  const groups = adapters.map(([, group]) => {
    const chips = group.map(({ target, index }) => {
      const result = page.results[index];
      if (!result) return null;
      const link = chip(
        "on",
        target.name,
        result === chosen,
        stateSign(result.state),
        shortSetup(target),
      );
      link.classList.toggle("stale", result.state.is_stale || target.status !== "current");
      return fill(link, { title: describeState(result.state) }, []);
    });
    return html(
      "div",
      {},
      html("p", {}, adapterTitle(group[0].target)),
      html("div", { class: "chips" }, chips),
    );
  });
  return html("nav", { class: "choices", "aria-label": "Targets" }, groups);
}

/**
 * @param {Overview} overview
 * @param {CaseResult} result
 */
function summary(overview, { state, run, target, suspects, errors, evidence, milliseconds }) {
  const findings = suspects.map(({ cause, passes_on }) => {
    const link = html("a", { href: address({ on: passes_on }) }, targetTitle(overview, passes_on));
    const subject = cause === "driver" ? "The same SPIR-V" : "It";
    return [`${subject} passes on `, link, ", which points at the ", html("b", {}, cause), "."];
  });
  findings.unshift(...errors.map((pair) => [errorSentence(pair)]));
  for (const { intrinsic, unbounded } of evidence.precision) {
    if (unbounded) findings.unshift([`The error of ${intrinsic} has no bound: ${unbounded}.`]);
  }
  if (state.change) {
    findings.unshift([
      html("span", { class: `change ${state.change}` }, CHANGES[state.change].phrase),
      `${state.since ? ` since ${state.since}` : ""}: ${causesPhrase(state.causes)}.`,
    ]);
  }
  findings.push(...(evidence.notes ?? []).map((note) => [`Note: ${note}`]));
  if (state.is_flaky) findings.push(["Its recent results are flaky."]);
  if (state.is_stale) findings.push(["The last run left it out, so this result is older."]);
  const { compiler, status } = overview.targets.find((each) => each.name === target) ?? {};
  if (status !== "current") findings.push(["This target has missed its runs since."]);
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
    [signedWord(state.outcome), html("span", { class: "setup" }, targetTitle(overview, target))],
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
      transition.errors.map((pair) => html("p", { class: "error" }, errorSentence(pair))),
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
