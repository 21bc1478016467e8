// `node tests/speed.js URL` prints the seconds from the start of navigation to the disc's report, with an empty cache.

import { execSync } from "node:child_process";
import { chromium } from "@playwright/test";

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
for (let run = 0; run < 5; run++) {
  const page = await browser.newPage();
  await page.addInitScript(() => {
    localStorage.setItem("anholon:current", "papers/dragovic-gajic/disc.toml");
    const watch = () => document.querySelector("article") && performance.mark("report");
    new MutationObserver(watch).observe(document, { childList: true, subtree: true });
  });
  await page.goto(process.argv[2] ?? "http://localhost:8000/");
  await page.waitForSelector("article", { timeout: 120_000 });
  const milliseconds = await page.evaluate(() => performance.getEntriesByName("report")[0]?.startTime);
  console.log((Number(milliseconds) / 1000).toFixed(2));
  await page.close();
}
await browser.close();
