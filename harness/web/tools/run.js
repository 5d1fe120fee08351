// scripts/web run FILE [FILTER]: the suite's page in headless Chromium, and its result file.

import { idle, launch, saveResults } from "./chromium.js";
import { serve } from "./server.js";

const [file, ...filter] = process.argv.slice(2);
if (!file) {
  console.error("usage: scripts/web run FILE [FILTER]");
  process.exit(2);
}
const [server, browser] = await Promise.all([serve(), launch()]);
try {
  const page = await browser.newPage();
  await page.goto(`${server.url}suite.html#${new URLSearchParams({ filter: filter.join(" ") })}`);
  await idle(page);
  if (await page.isDisabled("#run")) {
    throw new Error(`There is nothing to run:\n${await page.textContent("main")}`);
  }
  await page.click("#run");
  const progress = setInterval(async () => console.error(await page.textContent("h1")), 30_000);
  await idle(page, 0).finally(() => clearInterval(progress));
  await saveResults(page, file);
  const problems = await page.locator("#results summary, #notices .notice").allInnerTexts();
  const counts = await page.locator(".report .chip").allInnerTexts();
  for (const line of [...problems, counts.join(", ")]) console.log(line.replaceAll("\n", " "));
  process.exitCode = problems.length > 0 ? 1 : 0;
} finally {
  await browser.close();
  server.close();
}
