// Pass rate over time: a chart for each target, with its driver and compiler changes marked.

const CHART = { width: 640, height: 210, left: 52, right: 16, top: 26, bottom: 26 };
/** With more runs than this a dot for each would hide the line. */
const DOTTED_RUNS = 60;
/** How many labels of changes fit across a chart. */
const LABELS = 5;

/** @param {Overview} overview */
async function trendsView(overview) {
  const charts = (await load("runs")).map(([name, points]) => {
    const updates = points.flatMap((point, index) => updatesBetween(points[index - 1], point));
    return panel(
      targetTitle(overview, name),
      trendChart(points, updates),
      updates.length > 0 &&
        html(
          "ol",
          { class: "updates" },
          updates.map(({ point, what, to }) =>
            html("li", {}, `${point.date}: ${what} became ${to}`),
          ),
        ),
      runTable(points),
    );
  });
  const note =
    "Of the cases that ran; a known failure counts against it. Runs are evenly spaced. A dashed line is a new driver or compiler, and a hollow dot an incomplete run.";
  return [
    html(
      "div",
      { class: "verdict" },
      html("h1", {}, "Pass rate over time"),
      html("p", { class: "quiet" }, note),
    ),
    html("div", { class: "charts" }, charts),
  ];
}

/**
 * @param {Point | undefined} old
 * @param {Point} point
 */
function updatesBetween(old, point) {
  return [
    { point, what: "driver", from: old?.driver, to: point.driver },
    { point, what: "compiler", from: old?.compiler_version, to: point.compiler_version },
  ].filter(({ from, to }) => old && from !== to);
}

/**
 * @param {Point[]} points
 * @param {ReturnType<typeof updatesBetween>} updates
 */
function trendChart(points, updates) {
  const { width, height, left, right, top, bottom } = CHART;
  const rated = points.flatMap((point) => {
    const rate = passRate(point.right, point.wrong);
    return rate === null ? [] : { point, rate };
  });
  const drop = 100 - rated.reduce((low, { rate }) => Math.min(low, rate), 100);
  const span = [1, 2, 4, 10, 20, 40].find((each) => each > drop) ?? 100;
  const shares = new Map(
    points.map((point, index) => [point, points.length > 1 ? index / (points.length - 1) : 0.5]),
  );
  /** @param {Point} point */
  const x = (point) => left + (width - left - right) * (shares.get(point) ?? 0);
  /** @param {number} rate */
  const y = (rate) => top + ((height - top - bottom) * (100 - rate)) / span;
  const rules = [100, 100 - span / 2, 100 - span].map((rate) => [
    svg("line", { class: "rule", x1: left, x2: width - right, y1: y(rate), y2: y(rate) }),
    svg("text", { x: left - 8, y: y(rate) + 4, "text-anchor": "end" }, percent(rate)),
  ]);
  const marks = updates.map(({ point, what, to }, index) => {
    const isLabelled = updates.length <= LABELS && updates[index - 1]?.point !== point;
    return svg(
      "g",
      { class: `update ${what}` },
      svg("title", {}, `${what}: ${to}`),
      svg("line", { x1: x(point), x2: x(point), y1: top - 8, y2: height - bottom }),
      isLabelled && svg("text", { x: x(point), y: top - 12, "text-anchor": "end" }, `new ${what}`),
    );
  });
  const dots = rated
    .filter(({ point }) => points.length <= DOTTED_RUNS || point.gaps.length > 0)
    .map(({ point, rate }) =>
      svg(
        "circle",
        { class: point.gaps.length > 0 ? "dot hollow" : "dot", cx: x(point), cy: y(rate), r: 3.5 },
        svg("title", {}, `Run ${point.number}, ${point.date}: ${percent(rate)}`),
      ),
    );
  return svg(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": "Pass rate by run. The table below has the figures.",
    },
    rules,
    marks,
    svg("polyline", {
      class: "line",
      points: rated.map(({ point, rate }) => [x(point), y(rate)]).join(" "),
    }),
    dots,
    svg("text", { x: left, y: height - 6 }, points[0]?.date),
    svg("text", { x: width - right, y: height - 6, "text-anchor": "end" }, points.at(-1)?.date),
  );
}

/** @param {Point[]} points */
function runTable(points) {
  const details = html("details", {}, html("summary", {}, counted(points.length, "run")));
  const build = () => {
    const rows = points.map((point) => [
      point.number,
      point.date,
      percent(passRate(point.right, point.wrong)),
      point.driver,
      shortCommit(point),
      point.gaps.join("; "),
    ]);
    details.append(table(["Run", "Time", "Pass rate", "Driver", "Commit", "Gaps"], rows.reverse()));
  };
  details.addEventListener("toggle", build, { once: true });
  return details;
}
