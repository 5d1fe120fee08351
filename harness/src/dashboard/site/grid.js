// The grid of cases by target, with its search and filters.

/** In a longer list of cases, each area is folded down to a few that need attention. */
const UNFOLDED_ROWS = 100;
const FOLDED_AREA_ROWS = 3;

/**
 * A row of the grid. `states` are those of the chosen target, or of all.
 * @typedef {{row: Row, area: string, cells: (State | undefined)[], states: State[]}} Line
 */

/** @type {{key: string | null, label: string, keeps: (line: Line, targets: Target[]) => boolean}[]} */
const FILTERS = [
  { key: null, label: "All", keeps: () => true },
  {
    key: "new",
    label: "New failures",
    keeps: anywhere(({ change }) => change === "newly-failing"),
  },
  { key: "failing", label: "Failing", keeps: anywhere(failsTheRun) },
  { key: "adapters", label: "Adapters disagree", keeps: disagreement(setupName) },
  {
    key: "compilers",
    label: "Compilers disagree",
    keeps: disagreement((target) => adapterName(target) + target.route),
  },
  { key: "flaky", label: "Flaky", keeps: anywhere((state) => state.is_flaky) },
  { key: "changed", label: "Changed", keeps: anywhere(({ change }) => change !== null) },
  {
    key: "known",
    label: "Known failures",
    keeps: anywhere(({ outcome }) => outcome === "expected-failure"),
  },
];

/**
 * @param {(state: State) => boolean} test
 * @returns {(line: Line) => boolean}
 */
function anywhere(test) {
  return (line) => line.states.some(test);
}

/**
 * Whether a case is both right and wrong among targets that have something in common.
 * @param {(target: Target) => string} common
 * @returns {(line: Line, targets: Target[]) => boolean}
 */
function disagreement(common) {
  return ({ cells }, targets) => {
    /** @param {(state: State) => boolean} test */
    const where = (test) =>
      targets.filter((_, column) => cells[column] && test(cells[column])).map(common);
    return where(isWrong).some((group) => where(isRight).includes(group));
  };
}

/**
 * Zero for a case that needs no attention.
 * @param {Line} line
 */
function urgency({ states }) {
  /** @type {((state: State) => boolean)[]} */
  const tests = [
    isRegression,
    failsTheRun,
    (state) => state.is_flaky,
    (state) => state.change !== null,
    isWrong,
  ];
  const scores = states.map((state) => tests.findIndex((test) => test(state)));
  return scores.reduce((sum, score) => (score < 0 ? sum : sum + tests.length - score), 0);
}

/** @param {Line[]} lines */
function mostUrgent(lines) {
  const urgent = lines.filter(urgency).sort((a, b) => urgency(b) - urgency(a));
  return urgent.slice(0, FOLDED_AREA_ROWS);
}

/** @param {Overview} overview */
function gridView(overview) {
  const search = html("input", {
    id: "search",
    type: "search",
    placeholder: "Search cases ( / )",
    "aria-label": "Search cases",
    value: place().get("search"),
  });
  const filters = html("nav", { class: "chips", "aria-label": "Filters" });
  const results = html("div", {});
  const draw = () => drawGrid(overview, filters, results);
  search.addEventListener("input", () => {
    history.replaceState(null, "", address({ search: search.value }));
    draw();
  });
  draw();
  const outcomes = /** @type {Outcome[]} */ (Object.keys(OUTCOMES));
  return [
    verdict(overview),
    cards(overview),
    html("div", { class: "tools" }, search, filters),
    results,
    html("p", { class: "legend" }, outcomes.map(signedWord)),
    html(
      "p",
      { class: "quiet" },
      "After a tag comes what changed. “driver?”, “compiler?” or “route?” says that the case passes where only that differs. Arrow keys move in the grid.",
    ),
  ];
}

/**
 * @param {Overview} overview
 * @param {HTMLElement} filters
 * @param {HTMLElement} results
 */
function drawGrid(overview, filters, results) {
  const here = place();
  const only = overview.targets.findIndex((target) => target.name === here.get("target"));
  const words = (here.get("search") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const lines = overview.rows
    .filter((row) => words.every((word) => row.name.toLowerCase().includes(word)))
    .map((row) => {
      const cells = row.cells.map((cell) => overview.states[cell ?? -1]);
      const states = (only < 0 ? cells : [cells[only]]).flatMap((state) => state ?? []);
      return { row, area: row.name.match(/^([^[]*)\//)?.[1] ?? "", cells, states };
    });
  const chosen = FILTERS.find((filter) => filter.key === here.get("filter"));
  /** @param {(typeof FILTERS)[number] | undefined} filter */
  const kept = (filter) =>
    lines.filter(
      (line) => line.states.length > 0 && (filter?.keeps(line, overview.targets) ?? true),
    );
  filters.replaceChildren(
    ...FILTERS.map((filter) =>
      chip(
        "filter",
        filter.key,
        filter === chosen,
        filter.label,
        html("b", {}, kept(filter).length),
      ),
    ),
  );
  if (only >= 0)
    filters.append(
      chip("target", null, true, `On ${targetTitle(overview, here.get("target") ?? "")} ✕`),
    );
  const shown = kept(chosen);
  const isFolded = !chosen?.key && words.length === 0 && shown.length > UNFOLDED_ROWS;
  results.replaceChildren(
    shown.length > 0
      ? grid(overview, shown, isFolded)
      : html("p", { class: "empty", role: "status" }, "No case matches."),
  );
}

/**
 * @param {Overview} overview
 * @param {Line[]} lines
 * @param {boolean} isFolded
 */
function grid(overview, lines, isFolded) {
  /** @type {Map<string, Line[]>} */
  const areas = new Map();
  for (const line of lines) areas.get(line.area)?.push(line) ?? areas.set(line.area, [line]);
  const headings = overview.targets.map((target) =>
    html("th", { scope: "col" }, adapterName(target), html("small", {}, setupName(target))),
  );
  const bodies = [...areas].map(([area, members]) => {
    const isOpen = !isFolded || place().getAll("open").includes(area);
    const listed = isOpen ? members : mostUrgent(members);
    const heading = areaRow(
      overview,
      area,
      members,
      isFolded ? areaToggle(area, members.length, isOpen) : null,
    );
    return html(
      "tbody",
      {},
      heading,
      listed.map((line) => caseRow(overview, line)),
    );
  });
  const element = html(
    "table",
    { class: "grid", "aria-label": "Cases by target" },
    html("thead", {}, html("tr", {}, html("th", { scope: "col" }, "Case"), headings)),
    bodies,
  );
  element.querySelector("a")?.setAttribute("tabindex", "0");
  element.addEventListener("keydown", moveInGrid);
  element.addEventListener("focusin", ({ target }) => {
    element.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    if (target instanceof HTMLElement) target.tabIndex = 0;
  });
  return element;
}

/**
 * @param {string} area
 * @param {number} size
 * @param {boolean} isOpen
 */
function areaToggle(area, size, isOpen) {
  const next = place();
  if (isOpen) next.delete("open", area);
  else next.append("open", area);
  const attributes = {
    id: `area-${area}`,
    href: `#${next}`,
    tabindex: -1,
    "aria-expanded": String(isOpen),
  };
  return html("a", attributes, isOpen ? "fold" : `show all ${size}`);
}

/**
 * @param {Overview} overview
 * @param {string} area
 * @param {Line[]} members
 * @param {HTMLElement | null} toggle
 */
function areaRow(overview, area, members, toggle) {
  const totals = overview.targets.map((_, column) => {
    const states = members.flatMap((line) => line.cells[column] ?? []);
    const [right, wrong] = [states.filter(isRight).length, states.filter(isWrong).length];
    const tally = html(
      "span",
      { class: states.some(isFailing) && "fail" },
      `${right}/${right + wrong}`,
    );
    return html("td", {}, right + wrong > 0 && html("div", {}, tally, bar(states)));
  });
  return html(
    "tr",
    { class: "area" },
    html("th", { scope: "rowgroup" }, area || "(no area)", toggle),
    totals,
  );
}

/**
 * @param {Overview} overview
 * @param {Line} line
 */
function caseRow(overview, { row, area, cells }) {
  /** @type {(column: number, target: string | null, attributes: Attributes, label: Child) => Node} */
  const link = (column, target, attributes, label) => {
    const href = address({ case: row.name, on: target });
    return html(
      "a",
      { id: `cell-${row.file}-${column}`, href, tabindex: -1, ...attributes },
      label,
    );
  };
  const results = overview.targets.map((target, column) => {
    const state = cells[column];
    if (!state) return html("td", {});
    const title = describeState(state);
    const attributes = { title, "aria-label": title, class: state.is_stale && "stale" };
    return html(
      "td",
      { class: isRegression(state) && "regressed" },
      link(column + 1, target.name, attributes, cellContents(state)),
    );
  });
  const name = row.name.slice(area ? area.length + 1 : 0);
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, link(0, null, { title: row.name }, name)),
    results,
  );
}

/** @param {State} state */
function cellContents(state) {
  const change = state.change ?? (state.is_flaky ? "flaky" : null);
  const note = state.change
    ? state.causes.join(" + ")
    : state.suspects.map((cause) => `${cause}?`).join(" ");
  return [
    sign(state.outcome),
    change && html("span", { class: `change ${change}` }, CHANGES[change].tag),
    (note || state.is_stale) && html("span", { class: "cause" }, state.is_stale ? "not run" : note),
  ];
}

/** @param {State} state */
function describeState(state) {
  const parts = [outcomeWord(state.outcome)];
  if (state.change) parts.push(`${CHANGES[state.change].phrase}: ${causesPhrase(state.causes)}`);
  if (state.is_flaky && state.change !== "flaky") parts.push("flaky");
  if (state.suspects.length > 0) parts.push(`passes with another ${state.suspects.join(" or ")}`);
  if (state.is_stale) parts.push("not in the last run");
  return parts.join("; ");
}

/**
 * The grid is one stop for Tab, and the arrow keys move within it.
 * @param {KeyboardEvent} event
 */
function moveInGrid(event) {
  const cell = event.target instanceof Element ? event.target.closest("td, th") : null;
  if (!(cell instanceof HTMLTableCellElement)) return;
  const rows = [...(cell.closest("table")?.rows ?? [])];
  const [row, column] = [cell.closest("tr")?.rowIndex ?? 0, cell.cellIndex];
  const cells = [...(rows[row]?.cells ?? [])];
  const inColumn = rows.map((each) => each.cells[column]);
  const ahead = {
    ArrowDown: inColumn.slice(row + 1),
    ArrowUp: inColumn.slice(0, row).reverse(),
    ArrowRight: cells.slice(column + 1),
    ArrowLeft: cells.slice(0, column).reverse(),
  }[event.key];
  if (!ahead || event.altKey || event.metaKey) return;
  event.preventDefault();
  ahead
    .find((each) => each?.querySelector("a"))
    ?.querySelector("a")
    ?.focus();
}
