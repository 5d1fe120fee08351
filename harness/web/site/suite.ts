// The suite's page. It fetches the suite and the harness from beside itself, and sends nothing.

import { button, messageOf, remember, show, showPage } from "./frame.ts";
import { describe, findAdapter, type Platform, withoutWebgpu } from "./gpu.ts";
import { Ending } from "./remote.ts";
import { Report } from "./report.ts";
import { isFailure } from "./results.ts";
import { DEFAULT_TIMEOUT, Runner } from "./runner.ts";
import type { Files } from "./runner-worker.ts";
import { StoredRun } from "./store.ts";

/** `suite.json`, which `tools/build.js` writes. */
interface Suite {
  commit: string | null;
  edition: string;
  files: Files;
}

/** A page that is left sooner than this into a test does not blame the test. */
const HANG_MILLISECONDS = 2000;
const LOCK_MILLISECONDS = 3000;
const DRAW_MILLISECONDS = 250;
const LEFT_IN_ORDER = `shadeproof left ${location.pathname}`;
const LABEL = "shadeproof label";

const title = html("h1", {});
const status = html("div", { id: "status", class: "quiet" });
const notices = html("div", { id: "notices", role: "alert" });
const facts = html("dl", { id: "adapter" });
const filter = html("input", {
  id: "filter",
  type: "search",
  placeholder: "Filter, such as: halves textures -1d",
  "aria-label": "Filter",
  autocapitalize: "off",
  spellcheck: "false",
});
const label = html("input", {
  id: "label",
  placeholder: "Name this device",
  "aria-label": "This device's name, for the saved file",
});
const start = html("button", { id: "run", class: "chip primary" }, "Run");
const stop = button("stop", "Stop", () => {
  isStopping = true;
  ready?.runner.stop();
});
const resume = button("continue", "Continue", () => exclusively(proceed));
const save = button("save", "Save results", saveFile);
const form = html("form", { class: "tools" }, filter, start, stop, resume, label, save);
const report = new Report();
const content = html(
  "main",
  { class: "suite", "aria-busy": "true" },
  html("div", { class: "verdict" }, title, status),
  notices,
  html("section", { class: "panel" }, facts),
  form,
  report.element,
);

/** `null` until the harness has loaded, and for good without WebGPU. */
let ready: { runner: Runner; suite: Suite; names: string[] } | null = null;
let run: StoredRun | null = null;
let isBusy = true;
let isStopping = false;
let testStart = 0;

/** Those with any of the filter's words, and none of the words that start with a minus. */
function selected() {
  const words = filter.value.split(/\s+/).filter((word) => word && word !== "-");
  const wanted = words.filter((word) => !word.startsWith("-"));
  const unwanted = words.filter((word) => word.startsWith("-")).map((word) => word.slice(1));
  return (ready?.names ?? []).filter(
    (name) =>
      (wanted.length === 0 || wanted.some((word) => name.includes(word))) &&
      !unwanted.some((word) => name.includes(word)),
  );
}

function headline({ results, next, plan }: StoredRun): Child {
  const failures = results.filter(isFailure).length;
  const passes = results.filter(({ test }) => test.outcome === "pass").length;
  const part = `${results.length.toLocaleString("en")} of ${counted(plan.names.length, "test")}`;
  if (next !== undefined) return `${plan.isRunning ? "Running:" : "Stopped after"} ${part}`;
  if (failures > 0) return [sign("fail"), `${counted(failures, "failure")} in ${part}`];
  return [sign(passes > 0 ? "pass" : "skip"), `${passes.toLocaleString("en")} passed, none failed`];
}

function draw() {
  const count = selected().length;
  const isRunning = isBusy && run?.plan.isRunning === true;
  show(title, run ? headline(run) : "Test this GPU");
  const started = run && new Date(run.plan.header.time * 1000).toLocaleString();
  show(
    status,
    isRunning ? html("code", {}, run?.next) : started && `Run of ${started}`,
    !run && "HLSL shaders run here, and their values are checked. Nothing is sent anywhere.",
  );
  start.textContent = ready ? `Run ${counted(count, "test")}` : isBusy ? "Loading…" : "Run";
  start.disabled = isBusy || count === 0;
  stop.hidden = !isRunning;
  // Results from two browsers or two suites are not one run.
  const isSame =
    run?.plan.edition === ready?.suite.edition &&
    JSON.stringify(run?.plan.platform) === JSON.stringify(ready?.runner.platform);
  resume.hidden = isBusy || run?.next === undefined || !isSame;
  save.disabled = !run?.results.length;
  content.ariaBusy = String(isBusy);
  report.draw(run);
}

function notify(heading: string, text: string) {
  show(notices, html("div", { class: "notice" }, html("b", {}, heading), text));
}

/**
 * Only one tab works on the stored run at a time. Work that would replace another tab's run gives
 * up. A page that has been reloaded waits, since its last self may be slow to let go.
 */
async function exclusively(work: () => Promise<void>, whenHeld: "give up" | "wait" = "give up") {
  isBusy = true;
  isStopping = false;
  draw();
  const waiting = new AbortController();
  const patience = setTimeout(() => {
    notify("The suite is running in another tab", "Stop it there, or wait for it to end.");
    if (whenHeld === "give up") waiting.abort();
  }, LOCK_MILLISECONDS);
  try {
    await navigator.locks.request(location.pathname, { signal: waiting.signal }, () => {
      clearTimeout(patience);
      show(notices);
      return work();
    });
  } catch (error) {
    if (!waiting.signal.aborted && !isStopping) {
      notify("The run cannot go on", `${messageOf(error)}. The results so far are kept.`);
    }
  }
  const hadFocus = document.activeElement === stop;
  isBusy = false;
  draw();
  if (hadFocus) (resume.hidden ? save : resume).focus();
}

async function begin() {
  if (!ready) return;
  const { runner, suite } = ready;
  const names = selected();
  await StoredRun.start({
    header: await runner.header(suite.commit, names.length < ready.names.length),
    platform: runner.platform,
    edition: suite.edition,
    names,
    isRunning: false,
    seconds: 0,
  });
  await proceed();
}

async function proceed() {
  // Another tab may have gone on with it.
  run = await StoredRun.last();
  if (!ready || !run) return;
  const { runner } = ready;
  runner.timeout = Math.max(Number(place().get("timeout")), 0) || DEFAULT_TIMEOUT;
  localStorage.removeItem(LEFT_IN_ORDER);
  const [since, clock] = [performance.now(), setInterval(draw, DRAW_MILLISECONDS)];
  // A phone would otherwise sleep. Being refused does no harm.
  const awake = navigator.wakeLock?.request().catch(() => null);
  try {
    await run.mark(true);
    draw();
    stop.focus();
    for (let name = run.next; name !== undefined && !isStopping; name = run.next) {
      testStart = performance.now();
      await run.add(await runner.run(name));
    }
  } finally {
    clearInterval(clock);
    run.plan.seconds += (performance.now() - since) / 1000;
    await run.mark(false);
    await (await awake)?.release();
  }
}

/** Blames the test that was running when the last page ended. It needs no WebGPU. */
async function recover(suite: Promise<Suite>) {
  run = await StoredRun.last();
  if (!run?.plan.isRunning) return;
  const name = run.next;
  const { edition, files } = await suite;
  if (name !== undefined && !localStorage.getItem(LEFT_IN_ORDER) && edition === run.plan.edition) {
    const runner = new Runner(run.plan.platform, files);
    const ending = new Ending("hang", "the page ended while it ran");
    await run.add(await runner.judge(name, ending).finally(() => runner.stop()));
    notify(`${name} hung`, "The page ended while it ran. The results before it are kept.");
  }
  await run.mark(false);
}

function saveFile() {
  if (!run) return;
  const file = run.file(label.value.trim());
  const href = URL.createObjectURL(file);
  html("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function showAdapter(adapter: GPUAdapter, platform: Platform) {
  const { browser, version, system, vendor, architecture, description } = platform;
  const family = `${vendor} ${architecture}`.trim();
  const features = [...adapter.features].sort().map((name) => html("span", {}, name));
  const rows = Object.entries({
    Adapter: [description, family].filter(Boolean).join(", ") || "The browser does not name it",
    Browser: `${browser} ${version} on ${system}`,
    Features: html(
      "details",
      {},
      html("summary", {}, `${features.length} offered`),
      html("small", { class: "features" }, features),
    ),
  });
  show(
    facts,
    rows.map(([term, value]) => [html("dt", {}, term), html("dd", {}, value)]),
  );
}

async function fetchSuite(): Promise<Suite> {
  const response = await fetch("suite.json");
  if (!response.ok) throw new Error(`cannot load suite.json (${response.status})`);
  return response.json();
}

async function load() {
  const fetched = fetchSuite();
  // Locks, like WebGPU, are only for secure pages.
  if (isSecureContext) await exclusively(() => recover(fetched), "wait");
  isBusy = true;
  draw();
  const [adapter, suite] = await Promise.all([findAdapter(), fetched]);
  if (!adapter) return facts.parentElement?.replaceWith(withoutWebgpu());
  const runner = new Runner(await describe(adapter), suite.files);
  showAdapter(adapter, runner.platform);
  ready = { runner, suite, names: await runner.names() };
}

function readAddress() {
  filter.value = place().get("filter") ?? "";
  draw();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  void exclusively(begin);
});
filter.addEventListener("input", () => {
  remember({ filter: filter.value });
  draw();
});
label.value = localStorage.getItem(LABEL) ?? "";
label.addEventListener("input", () => localStorage.setItem(LABEL, label.value));
label.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  save.click();
});
addEventListener("hashchange", readAddress);
addEventListener("pagehide", () => {
  if (testStart > 0 && performance.now() - testStart < HANG_MILLISECONDS) {
    localStorage.setItem(LEFT_IN_ORDER, "true");
  }
});
showPage("Suite", content);
readAddress();
await load().catch((error) => notify("The suite cannot be loaded", messageOf(error)));
isBusy = false;
draw();
