import assert from "node:assert/strict";
import { test } from "node:test";
import { idle } from "../tools/chromium.js";
import { scrollsSideways, visit } from "./visit.js";

/** @typedef {import("playwright-core").Page} Page */

/**
 * Replaces an editor's text.
 * @param {Page} page
 * @param {string} text
 */
async function write(page, text, editor = "#source") {
  await page.click(`${editor} .cm-content`);
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
  await idle(page);
}

/**
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
function shows(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}

/**
 * Waits until the screen has these colours at a quarter and at three quarters of the picture's width.
 * @param {Page} page
 * @param {number[][]} expected
 */
async function hasColours(page, expected) {
  let colours;
  const deadline = Date.now() + 60_000;
  while (Date.now() < deadline && String(colours) !== String(expected)) {
    const png = [...(await page.locator("#picture").screenshot())];
    colours = await page.evaluate(async (bytes) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context?.drawImage(image, 0, 0);
      const at = (x = 0) => context?.getImageData(x * image.width, image.height / 4, 1, 1).data;
      return [0.25, 0.75].map((x) => [...(at(x) ?? [])].slice(0, 3));
    }, png);
  }
  assert.deepEqual(colours, expected);
}

test("errors appear in place as one types, with no WebGPU", async (context) => {
  const { page, fetched } = await visit(context, "", { hasWebgpu: false });
  await shows(page, ".picture .no-webgpu", "has no WebGPU");
  await write(page, "float4 main() : SV_Target\n{\n/* 🙂 <b>é</b> */ return colour;\n}");
  await shows(page, "#problems", /3:25.*colour/);
  assert.deepEqual(await page.locator(".cm-lintRange-error").allTextContents(), ["colour"]);
  await shows(page, "#output", "<b>é</b>");
  await page.click("#problems button");
  await page.keyboard.type("0.25");
  await idle(page);
  await shows(page, "#status", "Compiled a pixel shader");
  assert.equal(await page.locator(".cm-lintRange-error, #problems li").count(), 0);
  assert.ok(fetched.includes("compiler.wasm") && !fetched.includes("runner.wasm"));
});

test("each tab shows its form of the shader, by keyboard", async (context) => {
  const { page } = await visit(context, "#example=reduction");
  await write(page, "float4 main(float4 tint : COLOR) : SV_Target { return sqrt(tint); }");
  await page.focus("#tab-listing");
  for (const piece of [
    /EntryPoint Fragment/,
    /@fragment/,
    /metal::/,
    /"stage": "pixel"/,
    /Function Definition/,
  ]) {
    await shows(page, "#output", piece);
    await page.keyboard.press("ArrowRight");
  }
  await write(page, "float main(float x : X) : SV_Target { return float(x * 0.1L); }");
  await page.click("#tab-wgsl");
  await shows(page, "#output", "the `webgpu` target cannot express `double`");
});

test("a link holds the source and the settings", async (context) => {
  const { page } = await visit(context, "#example=reduction&theme=dark", { width: 360 });
  const source = '[numthreads(1, 1, 1)] void other() {} // ü </script> "&#';
  await write(page, source);
  await page.fill("#entry", "other");
  await page.click("#tab-reflection");
  await page.click("#copy");
  await shows(page, "#copy", "Copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  const other = await page.context().newPage();
  await other.goto(link);
  await shows(other, "#output", '"entry_point": "other"');
  assert.equal(await other.textContent("#source .cm-content"), source);
  assert.equal(await other.getAttribute("html", "data-theme"), "dark");
  assert.equal(await scrollsSideways(other), false);
  await other.selectOption("#example", "halves");
  await shows(other, "#source", "f32tof16");
  await other.goBack();
  await shows(other, "#source", "void other()");
  await other.goto(link.replace(/(code=[^&]{20})[^&]*/, "$1"));
  await shows(other, "#notices", "This link is damaged");
});

test("a pixel shader is drawn with its resolution and the time", async (context) => {
  const { page } = await visit(context, "#example=reduction");
  await write(
    page,
    `float time; float2 resolution;
    float4 main(float4 at : SV_Position, float2 uv : TEXCOORD) : SV_Target
    { return float4(at.x < resolution.x / 2, uv.x > 0.5 && uv.y < 0.5, time > 0.1, 1); }`,
  );
  await hasColours(page, [
    [255, 0, 0],
    [0, 255, 0],
  ]);
  await page.click("#pause");
  await hasColours(page, [
    [255, 0, 255],
    [0, 255, 255],
  ]);
  await write(page, "Texture3D volume; float4 main() : SV_Target { return volume.Load(0); }");
  await shows(page, ".picture", "volume is a Texture3D");
});

test("every example compiles, and is drawn or passes its rows", async (context) => {
  const { page } = await visit(context, "#example=reduction");
  await shows(page, "#status", "Compiled a compute shader");
  for (const example of ["marble", "halves", "tunnel", "samples", "sizes"]) {
    await page.goto(`${page.url().split("#")[0]}#example=${example}`);
    await page.reload();
    await idle(page);
    assert.equal(await page.textContent("#problems"), "");
    if (await page.isVisible("#picture")) {
      await shows(page, ".transport", /\d+ × \d+/);
      assert.equal(await page.textContent(".over"), "");
    } else {
      await page.click("#run");
      await page.waitForSelector("#verdict .sign");
      assert.match((await page.textContent("#verdict")) ?? "", /✓(\d) of \1 tests passed/);
    }
  }
});

test("a function with no entry point is run against its rows", async (context) => {
  const { page } = await visit(context, "#example=reduction");
  await write(page, "int test(int x) { return x * x; }");
  await shows(page, "#status", "Checked");
  await write(page, "calls = [[3, 9], [-4, 15]]", ".rows");
  await page.keyboard.press("Control+Enter");
  await shows(page, "#verdict", "2 of 2 tests failed");
  await shows(page, ".rows tbody tr", /test\(-4\)15.*16.*wrong/);
  await write(page, "calls = [[3, 9", ".rows");
  assert.equal(await page.textContent("#results"), "");
  await page.click("#run");
  await shows(page, "#results", "expected/playground.toml:1");
});
