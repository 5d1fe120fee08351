// Headless Chromium, with WebGPU on SwiftShader. CHROMIUM names it, if it is not `chromium`.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

const WEBGPU = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  // A canvas needs a compositor that can take WebGPU's textures.
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

export function launch(flags = WEBGPU) {
  const found = execFileSync("which", [process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" });
  return chromium.launch({ executablePath: found.trim(), args: ["--disable-quic", ...flags] });
}

/**
 * Waits until a page has nothing left to load, compile or run.
 * @param {import("playwright-core").Page} page
 */
export function idle(page, timeout = 120_000) {
  return page.locator("main[aria-busy=false]").waitFor({ timeout });
}

/**
 * Presses the suite's Save button.
 * @param {import("playwright-core").Page} page
 * @param {string} file
 */
export async function saveResults(page, file) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  await download.saveAs(file);
}
