// scripts/web bench: what each page downloads, and how long the playground takes over an edit.

import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { idle, launch } from "./chromium.js";
import { serve } from "./server.js";

/** The ordinary shaders of the compiler's own benchmark. */
const FOLDER = path.join(import.meta.dirname, "../../../compiler/benches/shaders");
const SHADERS = ["forward.frag", "skinned.vert", "cull.comp"];
const EDITS = 30;

/**
 * @param {string} name
 * @returns {string}
 */
function withIncludes(name) {
  const text = fs.readFileSync(path.join(FOLDER, name), "utf8");
  return text.replace(/#include "(.*)"/g, (_, included) => withIncludes(included));
}

/** @type {Map<string, Buffer>} */
const served = new Map();
const server = await serve(0, (name, contents) => {
  served.set(name, contents);
  return contents;
});

/** @param {string} title */
function printDownload(title) {
  const sizes = [...served].map(([name, bytes]) => ({ name, size: gzipSync(bytes).length / 1000 }));
  const total = sizes.reduce((sum, { size }) => sum + size, 0);
  const parts = sizes.map(({ name, size }) => `${name} ${size.toFixed(0)}`);
  console.log(`${title}: ${total.toFixed(0)} KB with gzip (${parts.join(", ")})`);
  served.clear();
}

/**
 * The milliseconds from handing the last edit to the compiler until its results were in the page.
 * @param {import("playwright-core").Page} page
 */
async function lastTime(page) {
  await idle(page);
  const status = (await page.textContent("#status")) ?? "";
  if (!status.includes("Compiled")) throw new Error(status);
  return page.evaluate(() => performance.getEntriesByName("recompile")[0]?.duration ?? 0);
}

/** @param {import("playwright-core").Page} page */
async function timeEdits(page) {
  /** @type {number[]} */
  const times = [];
  for (let edit = 0; edit < EDITS; edit++) {
    await page.keyboard.press("Enter");
    times.push(await lastTime(page));
  }
  times.sort((a, b) => a - b);
  const [median, slow] = [0.5, 0.9].map((part) => times[Math.floor(EDITS * part)]?.toFixed(1));
  return `a median of ${median} ms, and 90% within ${slow} ms`;
}

const withGpu = await launch();
const first = await withGpu.newPage({ reducedMotion: "reduce" });
await first.goto(`${server.url}#example=halves`);
await idle(first);
printDownload("The playground");
await first.click("#run");
await first.waitForSelector("#verdict .sign");
printDownload("Its first run of rows");
await first.goto(`${server.url}suite.html`);
await idle(first);
printDownload("The suite");
await withGpu.close();

// A software adapter would take the compiler's processor to draw the picture.
const browser = await launch(["--disable-gpu"]);
for (const name of SHADERS) {
  const page = await browser.newPage();
  await page.goto(`${server.url}#example=reduction&tab=wgsl`);
  const first = await lastTime(page);
  await page.click("#source .cm-content");
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(withIncludes(name));
  await lastTime(page);
  console.log(`${name}: ${await timeEdits(page)}; the page's first took ${first.toFixed(0)} ms`);
  await page.close();
}
await browser.close();
server.close();
