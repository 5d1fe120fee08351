import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { idle, saveResults } from "../tools/chromium.js";
import { site } from "../tools/server.js";
import { scrollsSideways, visit } from "./visit.js";

/** @typedef {import("playwright-core").Page} Page */

const PROGRAM = path.join(site, "../../debug/shadeproof");

/** Goes before the worker's script. A shader that has one of these names meets that fault. */
const FAULTS = `{
  const create = GPUDevice.prototype.createShaderModule;
  GPUDevice.prototype.createShaderModule = function (descriptor) {
    if (descriptor.code.includes("loses")) this.destroy();
    if (descriptor.code.includes("throws")) throw new Error("the browser threw");
    if (descriptor.code.includes("hangs")) for (;;);
    if (descriptor.code.includes("refuses")) descriptor.code = "nonsense";
    return create.call(this, descriptor);
  };
}`;

/**
 * Serves a suite with a case for each name, whose shader has a buffer of that name.
 * @param {string[]} names
 * @param {Record<string, string>} more
 */
function madeUp(names, more = {}) {
  const cases = names.flatMap((name, index) => [
    [
      `shaders/made/${index}_${name}.hlsl`,
      `RWStructuredBuffer<uint> ${name};\n[numthreads(1, 1, 1)] void main() { ${name}[0] = 7; }`,
    ],
    [`expected/made/${index}_${name}.toml`, `expect.${name} = [${name === "wrong" ? 8 : 7}]`],
  ]);
  const files = { ...Object.fromEntries(cases), ...more };
  /** @type {(name: string, contents: Buffer) => string | Buffer} */
  const alter = (name, contents) => {
    if (name === "suite.json") return JSON.stringify({ commit: null, edition: "made up", files });
    return name === "runner-worker.js" ? FAULTS + contents : contents;
  };
  return { alter };
}

/** @param {Page} page */
async function run(page, button = "#run") {
  await page.click(button);
  await idle(page);
}

/**
 * The result file that the page saves, and its lines.
 * @param {import("node:test").TestContext} context
 * @param {Page} page
 */
async function saved(context, page) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "shadeproof-"));
  context.after(() => fs.rmSync(folder, { recursive: true }));
  await saveResults(page, path.join(folder, "results.jsonl"));
  const text = fs.readFileSync(path.join(folder, "results.jsonl"), "utf8");
  const lines = text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const tests = lines.filter(({ type }) => type === "test");
  return { folder, lines, tests, outcomes: tests.map(({ outcome }) => outcome) };
}

test("a filtered run is saved, recorded, and a column of the dashboard", async (context) => {
  const filter = "halves/f16tof32 multisampling/sample_position textures/dimensions_2d -array";
  const { page } = await visit(context, `suite.html#${new URLSearchParams({ filter })}`);
  assert.match((await page.textContent("#adapter")) ?? "", /swiftshader.*Chrome \d+/i);
  await page.fill("#label", "<b>phone</b>");
  await page.press("#filter", "Enter");
  await idle(page);
  assert.match((await page.textContent("h1")) ?? "", /\d+ passed, none failed/);
  const { folder, lines, tests } = await saved(context, page);
  const [header] = lines;
  assert.equal(header.filtered, true);
  assert.equal(header.adapters[0].driver, "Chrome");
  assert.equal(header.adapters[0].driver_version, page.context().browser()?.version());
  const passed = tests.filter((each) => each.outcome === "pass").map((each) => each.case);
  for (const piece of ["f16tof32[", "vertex", "sample_position[4", "dimensions_2d["]) {
    assert.ok(
      passed.some((name) => name.includes(piece)),
      piece,
    );
  }
  assert.ok(!tests.some((each) => each.case.includes("array")));
  execFileSync(PROGRAM, ["record", "results.jsonl"], { cwd: folder });
  execFileSync(PROGRAM, ["dashboard", "site"], { cwd: folder });
  await page.goto(`file://${folder}/site/index.html`);
  const card = (await page.textContent(".card")) ?? "";
  assert.match(card, /webgpu-chrome-\w+-google-swiftshader.*<b>phone<\/b>.*Chrome.*100%/);
});

test("the address holds the filter", async (context) => {
  const { page } = await visit(context, "suite.html", madeUp(["fine", "wrong", "fine"]));
  assert.equal(await page.textContent("#run"), "Run 3 tests");
  await page.fill("#filter", "made -wrong");
  assert.equal(await page.evaluate(() => location.hash), "#filter=made+-wrong");
  await page.reload();
  await idle(page);
  assert.equal(await page.textContent("#run"), "Run 2 tests");
  await page.fill("#filter", "nothing");
  assert.ok(await page.isDisabled("#run"));
});

test("a failure shows its values, and known failures apply", async (context) => {
  const known = `failure = [
    { cases = ["made/1_*", "made/2_*", "made/3_*"], driver = "Chrome", reason = "<i>Known</i>" },
    { cases = ["made/0_*"], driver = "Firefox", reason = "Not here" },
  ]`;
  const more = { "expected/known-failures.toml": known };
  const suite = madeUp(["wrong", "wrong", "fine", "throws"], more);
  const { page } = await visit(context, "suite.html", { ...suite, width: 360 });
  await run(page);
  const { outcomes } = await saved(context, page);
  assert.deepEqual(outcomes, ["fail", "expected-failure", "unexpected-pass", "expected-failure"]);
  const values = page.locator("[data-outcome=fail] td code");
  assert.deepEqual(await values.allTextContents(), ["[0]", "8", "7"]);
  assert.equal(await scrollsSideways(page), false);
  await page.click("#list-known");
  assert.match((await page.textContent("#results summary")) ?? "", /1_wrong.*<i>Known<\/i>/);
});

test("a lost device, a crash, a refusal and a hang each cost one test", async (context) => {
  const names = ["loses", "fine", "throws", "fine", "refuses", "fine", "hangs", "fine"];
  const { page } = await visit(context, "suite.html#timeout=12", madeUp(names));
  await run(page);
  const { outcomes, tests } = await saved(context, page);
  assert.deepEqual(outcomes, ["crash", "pass", "crash", "pass", "fail", "pass", "timeout", "pass"]);
  assert.match(tests[0].reason, /the device was lost/);
  assert.match(tests[2].reason, /the browser threw/);
  assert.match(tests[4].details, /nonsense/);
});

test("a reload after a hang keeps the results, and marks the test", async (context) => {
  const { page } = await visit(context, "suite.html", madeUp(["fine", "hangs", "fine"]));
  await page.click("#run");
  await page.locator("#status", { hasText: "1_hangs" }).waitFor();
  const other = await page.context().newPage();
  await other.goto(page.url());
  await other.locator("#notices", { hasText: "another tab" }).waitFor();
  await other.close();
  await page.reload();
  await idle(page);
  assert.match((await page.textContent("#notices")) ?? "", /made\/1_hangs hung/);
  const part = await saved(context, page);
  assert.deepEqual(part.outcomes, ["pass", "timeout"]);
  assert.equal(part.lines.at(-1).interrupted, true);
  await run(page, "#continue");
  const whole = await saved(context, page);
  assert.deepEqual(whole.outcomes, ["pass", "timeout", "pass"]);
  assert.equal(whole.lines.at(-1).interrupted, false);
});

test("Stop ends a test that hangs, and blames none", async (context) => {
  const { page } = await visit(context, "suite.html", madeUp(["fine", "hangs"]));
  await page.click("#run");
  await page.locator("#status", { hasText: "1_hangs" }).waitFor();
  await page.keyboard.press("Enter");
  await idle(page);
  await page.reload();
  await idle(page);
  assert.equal(await page.textContent("h1"), "Stopped after 1 of 2 tests");
  assert.deepEqual((await saved(context, page)).outcomes, ["pass"]);
});

test("without WebGPU the page says so, and what to try", async (context) => {
  const { page, fetched } = await visit(context, "suite.html", { hasWebgpu: false });
  assert.match((await page.textContent(".no-webgpu")) ?? "", /has no WebGPU.*Try a current/);
  assert.ok(await page.isDisabled("#run"));
  assert.ok(!fetched.includes("runner.wasm"));
});
