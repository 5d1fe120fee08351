// The top of the first page: the verdict, and a card for each target.

/** A target whose last run is this many seconds behind the newest has missed a night. */
const SILENCE = 20 * 60 * 60;

/**
 * @param {Overview} overview
 * @param {number} column
 */
function statesOfColumn(overview, column) {
  return overview.rows.flatMap((row) => overview.states[row.cells[column] ?? -1] ?? []);
}

/** @param {Overview} overview */
function newestRun({ targets }) {
  return targets.map((target) => target.run).sort((a, b) => b.time - a.time)[0];
}

/** @param {Overview} overview */
function verdict(overview) {
  const { targets, rows } = overview;
  const columns = targets.map((_, column) => statesOfColumn(overview, column));
  const all = columns.flat();
  const regressions = all.filter(isRegression).length;
  const failing = all.filter(failsTheRun);
  const regressed = columns.filter((states) => states.some(isRegression)).length;
  const incomplete = targets.filter((target) => target.run.gaps.length > 0).length;
  /** @type {[isSo: boolean, outcome: Outcome, words: string][]} */
  const verdicts = [
    [
      regressions > 0,
      "fail",
      `${counted(regressions, "regression")} on ${regressed} of ${counted(targets.length, "target")}`,
    ],
    [failing.length > 0, "fail", counted(failing.length, "failing test")],
    [incomplete > 0, "flake", counted(incomplete, "incomplete run")],
    [all.some(isRight), "pass", "No unexpected failures"],
  ];
  const [, outcome, words] = verdicts.find(([isSo]) => isSo) ?? [true, "skip", "Nothing has run"];
  const last = newestRun(overview);
  const facts = [counted(rows.length, "case"), counted(all.length, "test")];
  if (last) facts.push(`last run ${last.date}`);
  if (last?.commit) facts.push(`commit ${shortCommit(last)}`);
  return html(
    "div",
    { class: "verdict" },
    html("h1", {}, sign(outcome), words),
    html("p", { class: "quiet" }, facts.join(" · ")),
  );
}

/** @param {Overview} overview */
function cards(overview) {
  const newest = newestRun(overview)?.time ?? 0;
  const all = overview.targets.map((target, column) => {
    const { gaps, time, date } = target.run;
    const warnings = newest - time > SILENCE ? [...gaps, `no run since ${date}`] : gaps;
    return card(target, statesOfColumn(overview, column), warnings);
  });
  return html("section", { class: "cards", "aria-label": "Targets" }, all);
}

/**
 * @param {Target} target
 * @param {State[]} states
 * @param {string[]} warnings
 */
function card(target, states, warnings) {
  const rate = passRate(states.filter(isRight).length, states.filter(isWrong).length);
  const link = html("a", { href: freshAddress({ target: target.name }) }, adapterName(target));
  return html(
    "article",
    { class: states.some(isRegression) ? "card regressed" : "card" },
    html("h2", {}, link, html("span", { class: "setup" }, setupName(target))),
    html("p", { class: "quiet", title: target.run.device }, target.run.driver || target.run.device),
    html("div", { class: "rate" }, html("strong", {}, percent(rate)), sparkline(target)),
    bar(states),
    html(
      "p",
      { class: "counts" },
      countOutcomes(states).map(({ outcome, count }) =>
        html("span", {}, `${count} ${outcomeWord(outcome)}`),
      ),
    ),
    news(target, states, warnings),
  );
}

/** @param {State[]} states */
function countOutcomes(states) {
  return /** @type {Outcome[]} */ (Object.keys(OUTCOMES))
    .map((outcome) => ({
      outcome,
      count: states.filter((state) => state.outcome === outcome).length,
    }))
    .filter(({ count }) => count > 0);
}

/** @param {State[]} states */
function bar(states) {
  const segments = countOutcomes(states).map(({ outcome, count }) => {
    const segment = html("span", { class: outcome });
    segment.style.flexGrow = String(count);
    return segment;
  });
  return html("div", { class: "bar", "aria-hidden": "true" }, segments);
}

/** @param {Target} target */
function sparkline(target) {
  const rates = target.recent.flatMap(([right, wrong]) => passRate(right, wrong) ?? []);
  if (rates.length < 2) return null;
  const low = Math.min(...rates, 99);
  const points = rates.map((rate, index) => [
    4 + (102 * index) / (rates.length - 1),
    4 + (24 * (100 - rate)) / (100 - low),
  ]);
  const [cx, cy] = points.at(-1) ?? [];
  const label = `Pass rate over the last ${rates.length} runs, from ${percent(rates[0] ?? null)}`;
  return svg(
    "svg",
    { class: "sparkline", viewBox: "0 0 110 32", role: "img", "aria-label": label },
    svg("polyline", { class: "line", points: points.join(" ") }),
    svg("circle", { class: "dot", cx, cy, r: 3 }),
  );
}

/**
 * What the last run changed, and what was different about it.
 * @param {Target} target
 * @param {State[]} states
 * @param {string[]} warnings
 */
function news(target, states, warnings) {
  const items = warnings.map((gap) => html("li", { class: "gap" }, `Warning: ${gap}`));
  for (const [change, { phrase }] of Object.entries(CHANGES)) {
    const changed = states.filter((state) => state.change === change);
    if (changed.length === 0) continue;
    const causes = [...new Set(changed.flatMap((state) => state.causes))].join(", ");
    const href = freshAddress({ target: target.name, filter: "changed" });
    const link = html("a", { class: `change ${change}`, href }, `${changed.length} ${phrase}`);
    items.push(html("li", {}, link, causes && html("span", { class: "cause" }, causes)));
  }
  if (target.baseline) {
    const [old, compiler] = target.baseline;
    const before = `${compiler} ${old.compiler_version}`;
    if (items.length === 0)
      items.push(html("li", { class: "quiet" }, `No changes since ${old.date}`));
    if (old.driver !== target.run.driver)
      items.push(html("li", { class: "quiet" }, `Driver was ${old.driver}`));
    if (before !== `${target.compiler} ${target.run.compiler_version}`) {
      items.push(html("li", { class: "quiet" }, `Compiler was ${before}`));
    }
  }
  return items.length > 0 && html("ul", { class: "news" }, items);
}
