// The playground. Each edit is compiled at once, and only the latest waits while one is under way.

import type { CompilerCalls, Problem, Reply, Request } from "./compiler-worker.ts";
import { Editor, Viewer } from "./editor.ts";
import { EXAMPLES } from "./examples.ts";
import { button, messageOf, remember, show, showPage } from "./frame.ts";
import * as languages from "./languages.ts";
import { BLANK, pack, unpackWork, type Work } from "./link.ts";
import { Picture } from "./picture.ts";
import { Remote } from "./remote.ts";
import { Rows } from "./rows.ts";

const COMPILE_SECONDS = 20;
/** Browsers limit how often a page may change its address. */
const LINK_MILLISECONDS = 400;
const NARROW_PIXELS = 520;
const PLAIN: [] = [];
const VIEWS = [
  { key: "listing", label: "SPIR-V", language: languages.spirv },
  { key: "wgsl", label: "WGSL", language: languages.wgsl },
  { key: "msl", label: "MSL", language: languages.msl },
  { key: "reflection", label: "Reflection", language: languages.json },
  { key: "tree", label: "Typed tree", language: languages.tree },
] as const;
const STAGES =
  "inferred vertex pixel compute geometry hull domain mesh amplification " +
  "raygeneration intersection anyhit closesthit miss callable";

function select(id: string, words: string) {
  const options = words.split(" ").map((word) => html("option", {}, word));
  return html("select", { id }, options);
}

const example = html(
  "select",
  { id: "example" },
  html("option", { value: "own", hidden: "hidden" }, "Your own"),
  EXAMPLES.map(({ key, label }) => html("option", { value: key }, label)),
);
const settings = {
  entry: html("input", { id: "entry", autocapitalize: "off", spellcheck: "false" }),
  stage: select("stage", STAGES),
  target: select("target", "vulkan wgpu webgpu"),
  version: select("version", "2018 2021 202x"),
};
const sixteenBits = html("input", { id: "sixteen-bits", type: "checkbox" });
const copy = button("copy", "Copy link", copyLink);
const notices = html("div", { id: "notices", role: "alert" });
const status = html("span", { id: "status", class: "signed" }, "Loading the compiler…");
const problems = html("ul", { id: "problems" });
const editor = new Editor("HLSL source", languages.hlsl, edited);
const rows = new Rows(work, edited);
const picture = new Picture();
const viewer = new Viewer("The compiler's output");
const tabs = VIEWS.map(({ key, label }) => {
  const tab = html("button", { id: `tab-${key}`, role: "tab", "aria-controls": "output" }, label);
  tab.addEventListener("click", () => chooseView(key));
  return tab;
});
const tabList = html("div", { class: "strip", role: "tablist", "aria-label": "Output" }, tabs);
const output = html("div", { id: "output", role: "tabpanel" }, viewer.element);
const field = (label: string, control: Element) => html("label", {}, label, control);
const content = html(
  "main",
  { class: "playground", "aria-busy": "true" },
  html(
    "div",
    { class: "tools" },
    field("Example", example),
    field("Entry", settings.entry),
    field("Stage", settings.stage),
    field("Target", settings.target),
    field("HLSL", settings.version),
    html("label", {}, sixteenBits, "16-bit types"),
    copy,
  ),
  notices,
  html(
    "div",
    { class: "bench" },
    html(
      "section",
      { id: "source", class: "pane" },
      editor.element,
      problems,
      html("div", { class: "strip" }, status, html("small", {}, "Esc, then Tab leaves the editor")),
    ),
    html(
      "div",
      {},
      picture.element,
      rows.element,
      html("section", { class: "pane" }, tabList, output),
    ),
  ),
);

let compiler: Remote<CompilerCalls> | null = null;
let view: (typeof VIEWS)[number] = VIEWS[0];
let isStale = false;
let isCompiling = false;
let isLoading = false;
let linkTimer = 0;

function work(): Work {
  const { entry, stage, target, version } = settings;
  return {
    source: editor.text,
    rows: rows.editor.text,
    entry: entry.value.trim(),
    stage: stage.value,
    target: target.value,
    version: version.value,
    sixteenBits: sixteenBits.checked,
  };
}

function setWork(given: Work) {
  isLoading = true;
  editor.text = given.source;
  rows.editor.text = given.rows;
  for (const key of ["entry", "stage", "target", "version"] as const) {
    settings[key].value = given[key];
    settings[key].value ||= BLANK[key];
  }
  sixteenBits.checked = given.sixteenBits;
  isLoading = false;
  rows.forget();
  picture.show(null);
  void compile();
}

function edited() {
  if (isLoading) return;
  example.value = "own";
  copy.textContent = "Copy link";
  show(notices);
  rows.forget();
  clearTimeout(linkTimer);
  linkTimer = setTimeout(writeLink, LINK_MILLISECONDS);
  void compile();
}

async function writeLink() {
  clearTimeout(linkTimer);
  linkTimer = 0;
  remember({ example: null, code: await pack(work()) });
}

async function copyLink() {
  await writeLink();
  try {
    await navigator.clipboard.writeText(location.href);
    copy.textContent = "Copied";
  } catch {
    notify("The browser does not let this page copy", "The link is in the address bar.");
  }
}

function notify(heading: string, text: string) {
  show(notices, html("div", { class: "notice" }, html("b", {}, heading), text));
}

async function compile() {
  isStale = true;
  if (isCompiling) return;
  isCompiling = true;
  content.ariaBusy = "true";
  while (isStale) {
    isStale = false;
    await compileOnce({ ...work(), view: view.key }).catch((error) => {
      show(status, sign("crash"), "The compiler stopped");
      viewer.show(`The compiler stopped: ${messageOf(error)}`, PLAIN);
    });
  }
  isCompiling = false;
  content.ariaBusy = "false";
}

async function compileOnce(request: Request & Work) {
  if (!compiler || compiler.hasEnded) {
    compiler = new Remote("compiler-worker.js");
    await compiler.call("start", []);
  }
  const start = performance.now();
  const reply = await compiler.call("compile", [request], COMPILE_SECONDS);
  if (isStale) return;
  rows.element.hidden = !request.rows && !/\btest\s*\(/.test(request.source);
  showReply(reply, performance.now() - start);
  performance.clearMeasures("recompile");
  performance.measure("recompile", { start });
}

function showReply({ diagnostics, stage, text, picture: shader }: Reply, milliseconds: number) {
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  editor.underline(diagnostics);
  show(problems, diagnostics.map(problemRow));
  const made = `${stage ? `Compiled a ${stage} shader` : "Checked"} in ${milliseconds.toFixed(0)} ms`;
  show(status, errors > 0 ? [sign("fail"), counted(errors, "error")] : [sign("pass"), made]);
  if ("Err" in text) viewer.show(text.Err, PLAIN);
  else viewer.show(fitted(text.Ok), stage || view.key === "tree" ? view.language : PLAIN);
  picture.show(errors > 0 && !picture.element.hidden ? { Err: "The shader has errors." } : shader);
}

/** The listing's columns of ids and types would fill a phone's screen. */
function fitted(text: string) {
  if (view.key !== "listing" || output.clientWidth > NARROW_PIXELS) return text;
  return text.replace(/^ +/gm, "").replace(/^(\S+:) +/gm, "$1 ");
}

function problemRow(problem: Problem) {
  const { severity, location, message } = problem;
  const link = html(
    "button",
    { type: "button", class: severity },
    html("b", {}, severity),
    location && html("span", { class: "quiet" }, `${location.line}:${location.column}`),
    html("span", {}, message),
  );
  link.addEventListener("click", () => editor.reveal(problem));
  return html("li", {}, link);
}

function chooseView(key: string) {
  remember({ tab: key === VIEWS[0].key ? null : key });
  readView();
  void compile();
}

function readView() {
  view = VIEWS.find(({ key }) => key === place().get("tab")) ?? VIEWS[0];
  for (const [index, tab] of tabs.entries()) {
    const isChosen = VIEWS[index] === view;
    Object.assign(tab, { ariaSelected: String(isChosen), tabIndex: isChosen ? 0 : -1 });
  }
  output.setAttribute("aria-labelledby", `tab-${view.key}`);
}

async function readAddress() {
  clearTimeout(linkTimer);
  linkTimer = 0;
  show(notices);
  readView();
  const code = place().get("code");
  const chosen = EXAMPLES.find(({ key }) => key === place().get("example")) ?? EXAMPLES[0];
  const own = code && (await unpackWork(code).catch(() => null));
  if (code && !own) notify("This link is damaged", "It may have been cut short on its way.");
  example.value = own ? "own" : chosen.key;
  setWork(own || { ...BLANK, ...chosen });
}

// An example is a new entry in the history, so Back returns to what was being written.
example.addEventListener("change", async () => {
  const chosen = example.value;
  if (linkTimer) await writeLink();
  location.hash = address({ example: chosen, code: null });
});
for (const control of [...Object.values(settings), sixteenBits]) {
  control.addEventListener("input", edited);
}
tabList.addEventListener("keydown", ({ key }) => {
  const step = { ArrowRight: 1, ArrowLeft: VIEWS.length - 1 }[key];
  const next = step && tabs[(VIEWS.indexOf(view) + step) % VIEWS.length];
  if (!next) return;
  next.focus();
  next.click();
});
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey) && !rows.element.hidden) void rows.run();
});
addEventListener("hashchange", readAddress);
showPage("Playground", content);
await readAddress();
