// The page as a whole: it is drawn, its links work, and it fits a phone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { caseName, colouredPixels, markup, open, settle, visit } from "./fixtures.mjs";

const phone = { viewport: { width: 375, height: 500 } };

test("every chart and scene is drawn", () =>
  visit("midpoint", {}, async (page) => {
    await open(page);
    assert.match(await page.locator("h1").innerText(), /Failed/);
    assert.match(
      await page.locator(".exhibit").first().innerText(),
      /measured\s.*->[^]*replay\s+slipcheck check failures\//,
    );
    assert.match(await page.locator("#run").innerText(), /seed \d+, 60 trials a law/);
    assert.ok((await page.locator("#accuracy canvas").count()) >= 9);
    assert.equal(await page.locator("#laws canvas").count(), 4);
    for (const canvas of await page.locator("canvas:not([aria-label$=reference])").all()) {
      assert.ok(
        (await canvas.evaluate(colouredPixels)) > 20,
        `${await canvas.getAttribute("aria-label")} is empty`,
      );
    }
  }));

test("an animation plays, pauses and follows its slider", () =>
  visit("midpoint", {}, async (page) => {
    await settle(page);
    const stage = page.locator(".exhibit .stage").first();
    const pictures = () =>
      stage.evaluate((element) =>
        [...element.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL()),
      );
    await stage.getByRole("slider").fill("0");
    assert.equal(await stage.locator("output").innerText(), "0 s, step 0");
    const atStart = await pictures();

    await stage.getByRole("button", { name: "Play" }).click();
    await page.waitForFunction(
      () => Number(/** @type {HTMLInputElement} */ (document.querySelector(".exhibit input")).value) > 0,
    );
    (await pictures()).forEach((picture, pane) => assert.notEqual(picture, atStart[pane]));

    await stage.getByRole("slider").fill("0");
    assert.equal(await stage.getByRole("button").innerText(), "Play");
    assert.deepEqual(await pictures(), atStart);
  }));

test("a cell of the table opens its failure, and a checkbox hides its curve", () =>
  visit("midpoint", {}, async (page) => {
    await open(page, "#law-0");
    const law = page.locator("#laws details").first();
    await law.getByRole("checkbox").uncheck();
    assert.equal(await law.locator("canvas").first().evaluate(colouredPixels), 0);

    await page.evaluate(() =>
      document.querySelectorAll("details").forEach((details) => (details.open = false)),
    );
    await page.locator(".matrix .fail a").click();
    assert.ok(await page.locator(".exhibit .stage").first().isVisible());
  }));

test("a phone in the dark gets a dark page that fits its width", () =>
  visit("midpoint", { viewport: { width: 375, height: 700 }, colorScheme: "dark" }, async (page) => {
    await open(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.ok(
      background.match(/\d+/g)?.every((channel) => Number(channel) < 64),
      background,
    );
  }));

test("hostile names are text in the page", () =>
  visit("hostile", {}, async (page) => {
    await open(page);
    assert.equal(await page.locator("img").count(), 0);
    const text = await page.locator("main").innerText();
    for (const part of [caseName, `${markup} \\x1b[2J`, "</script>.position.z", "</pre></script> \ufffd"]) {
      assert.ok(text.includes(part), part);
    }
    assert.ok((await page.locator(".stage canvas").first().evaluate(colouredPixels)) > 20);
  }));

test("Back returns to the link that was followed", () =>
  visit("all", { viewport: { width: 1000, height: 400 } }, async (page) => {
    // The second link opens a finding, which lies above it and so moves it down the page.
    for (const link of [page.locator(".matrix .fail a").first(), page.locator(".exhibit:target .holder").first()]) {
      await link.evaluate((element) => element.scrollIntoView({ block: "center" }));
      const place = () => link.evaluate((element) => element.getBoundingClientRect().top);
      const before = await place();
      await link.click();
      const target = await page.locator(":target").boundingBox();
      assert.ok(target && target.y >= 0 && target.y < 200, "the target is on the screen");
      await page.goBack();
      await settle(page);
      assert.ok(Math.abs((await place()) - before) < 2);
      await page.goForward();
      await settle(page);
    }
  }));

test("engine names stay on the screen above their columns and failures", async () => {
  for (const width of [1000, 375]) {
    await visit("all", { viewport: { width, height: 300 } }, async (page) => {
      await open(page, ".engine:first-of-type");
      for (const [content, name] of [
        [".matrix tbody tr:nth-child(2)", ".matrix thead th:nth-child(2)"],
        [".engine .exhibit article", ".engine > summary"],
      ]) {
        await page
          .locator(content)
          .first()
          .evaluate((element) => scrollBy(0, element.getBoundingClientRect().top - 50));
        await settle(page);
        const isOnTop = await page.locator(name).first().evaluate((element) => {
          const { left, top } = element.getBoundingClientRect();
          return element.contains(document.elementFromPoint(left + 10, top + 10));
        });
        assert.ok(isOnTop, `${name} at ${width} px`);
      }
    });
  }
});

test("columns with different numbers of trials come with a note", async () => {
  await visit("all", {}, async (page) => {
    const note = await page.locator("#results .warning").innerText();
    assert.match(note, /24 for float, .*60 for float:lever_arm=midpoint/);
    assert.match(await page.locator(".matrix thead").first().innerText(), /24 trials[^]*60 trials/);
  });
  await visit("models", {}, async (page) => assert.equal(await page.locator(".warning").count(), 0));
});

test("a phone cuts off no size, and counts the columns that it hides", () =>
  visit("all", phone, async (page) => {
    await open(page, ".findings-of:first-of-type > summary, .engine > summary");
    const cutOff = await page
      .locator(".finding .size, .lead, .exhibit > summary, .matrix td")
      .evaluateAll((parts) =>
        parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.textContent),
      );
    assert.deepEqual(cutOff, []);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);

    const table = page.locator("#results .scroll").first();
    assert.match(await table.locator(".beyond").innerText(), /^[12] more →$/);
    await table.evaluate((frame) => frame.scrollTo(frame.scrollWidth, 0));
    await settle(page);
    assert.match(await table.locator(".beyond").innerText(), /^← [12] more$/);
  }));
