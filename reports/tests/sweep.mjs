// The table and plot of `sweep`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { colouredPixels, open, runProgram, visit } from "./fixtures.mjs";

test("a sweep shows its settings best first, and plots accuracy against cost", () => {
  runProgram(0, "sweep --law cone-clamp --trials 20 --vary friction=pyramid,cone --out sweep");
  return visit("sweep", { viewport: { width: 375, height: 700 } }, async (page) => {
    await open(page);
    const rows = await page.locator("#settings tbody tr").allInnerTexts();
    assert.match(rows.join("\n"), /^1\s+cone\s+holds[^]*\n2\s+pyramid\s+\d+ %\*/);
    assert.ok((await page.locator("#settings canvas").evaluate(colouredPixels)) > 10);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  });
});
