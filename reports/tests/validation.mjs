// The page of `validate`.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { caseName, colouredPixels, inFolder, markup, open, runProgram, visit } from "./fixtures.mjs";

const slide = (/** @type {number} */ friction) => `format = 1
world = { dt = 0.01, duration = 0.5, friction = ${friction} }
body = [
  { name = "floor", shape = "plane" },
  { name = "</script>", shape = "box", half_extents = [0.1, 0.1, 0.1], mass = 1, position = [0, 0, 0.2], velocity = [1, 1, 0] },
]
`;

/** Six copies of one slide, under hostile names, and a case with another friction. */
function writeReport() {
  fs.writeFileSync(inFolder("slide.toml"), slide(0.2));
  const [header, ...rows] = runProgram(0, "run slide.toml --format csv").trim().split("\n");
  const names = [1, 2, 3, 4, 5, 6].map((number) => `"${number} ${markup.replaceAll('"', '""')}"`);
  const lines = names.flatMap((name) => rows.map((row) => `${name},${row}`));
  fs.writeFileSync(inFolder(`${caseName}.csv`), [`trial,${header}`, ...lines].join("\n"));
  fs.writeFileSync(inFolder("slide.toml"), slide(0.6));
  runProgram(0, "validate slide.toml --fit friction --out validation --data", `${caseName}.csv`);
}

test("a validation draws its plots, plays its trials, and keeps names as text", () => {
  writeReport();
  return visit("validation", { viewport: { width: 375, height: 700 } }, async (page) => {
    await open(page);
    assert.match(await page.locator("#scores").innerText(), /friction 0\.(199\d?|2|200\d)\s+held out/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    assert.equal(await page.locator("img").count(), 0);
    const text = await page.locator("main").innerText();
    for (const part of [caseName, markup, "follow </script>"]) assert.ok(text.includes(part), part);

    assert.equal(await page.locator("#plots canvas").count(), 6);
    assert.equal(await page.locator(".stage").count(), 3);
    for (const canvas of await page.locator("canvas:not([aria-label*=measured])").all())
      assert.ok((await canvas.evaluate(colouredPixels)) > 20, String(await canvas.getAttribute("aria-label")));

    const stage = page.locator(".stage").first();
    const measured = () =>
      stage.locator("canvas").last().evaluate((/** @type {HTMLCanvasElement} */ canvas) => canvas.toDataURL());
    assert.equal(await stage.locator("output").innerText(), "0 s, step 0");
    const atStart = await measured();
    await stage.getByRole("slider").fill("50");
    assert.equal(await stage.locator("output").innerText(), "0.5 s, step 50");
    assert.notEqual(await measured(), atStart);
  });
});
