// What a test found: its values, pictures and messages. The suite's page shows them too.

/** @param {Evidence} evidence */
function picturePanels({ checks }) {
  return Promise.all(
    checks.map(
      async (check) => check.images && panel(checkTitle(check), await pictures(check.images)),
    ),
  );
}

/** @param {Evidence} evidence */
function evidencePanels({ checks, details, stderr, precision }) {
  const errors = precision.map((each) => [
    each.intrinsic,
    [ulps(each), html("small", {}, each.unbounded ?? (each.known && `known: ${each.known}`))],
    each.at,
    each.unbounded ? "∞" : significant(each.worst_absolute),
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
function checkTitle({ label, compared, wrong, recorded }) {
  const tally = `${wrong.toLocaleString("en")} of ${counted(compared, "value")} wrong`;
  return [label, html("span", { class: "setup" }, tally, recorded && "; recorded, not derived")];
}

/** @param {Check} check */
function checkPanel(check) {
  /** @type {(value: string, bits: string) => Child} */
  const number = (value, bits) => [html("code", {}, value), bits && html("small", {}, bits)];
  const rows = check.values.map((value) => [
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
  return panel(
    checkTitle(check),
    rows.length > 0 && table(["Place", "Expected", "Actual", "Verdict"], rows),
  );
}
