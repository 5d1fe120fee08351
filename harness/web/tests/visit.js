// One browser for a file's tests, and for each test a server and a fresh profile.

import assert from "node:assert/strict";
import { after } from "node:test";
import { idle, launch } from "../tools/chromium.js";
import { serve } from "../tools/server.js";

const browser = await launch();
after(() => browser.close());

/**
 * Opens a page. The test fails if the page throws, or asks for anything but the site's own files.
 * @param {import("node:test").TestContext} test
 * @param {string} address
 * @param {{alter?: Parameters<typeof serve>[1], hasWebgpu?: boolean, width?: number}} options
 */
export async function visit(test, address, { alter, hasWebgpu = true, width = 1280 } = {}) {
  const server = await serve(0, alter);
  const context = await browser.newContext({
    viewport: { width, height: 800 },
    reducedMotion: "reduce",
    permissions: ["clipboard-read", "clipboard-write"],
  });
  context.setDefaultTimeout(60_000);
  /** @type {string[]} */
  const faults = [];
  /** @type {string[]} */
  const fetched = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("request", (request) => {
    const url = request.url();
    if (url.startsWith(server.url) && request.method() === "GET") {
      fetched.push(url.slice(server.url.length));
    } else if (!/^(data|blob|file):/.test(url)) faults.push(url);
  });
  test.after(async () => {
    await context.close();
    server.close();
    assert.deepEqual(faults, []);
  });
  if (!hasWebgpu) await context.addInitScript("delete Navigator.prototype.gpu");
  const page = await context.newPage();
  await page.goto(server.url + address);
  await idle(page);
  return { page, fetched };
}

/** @param {import("playwright-core").Page} page */
export function scrollsSideways(page) {
  return page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
}
