// The page draws every shape as it is, and stays small for a large one.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { inFolder, open, runProgram, visit } from "./fixtures.mjs";

/**
 * Reports a case in which the body "it" is not where it should be.
 * @param {string} name
 * @param {string[]} bodies
 */
function reportOn(name, ...bodies) {
  const tables = bodies.map((body) => `{ ${body} }`).join(", ");
  const wrong = `expect = [{ measure = "it.position.z", value = 99, abs = 0.1 }]`;
  const world = "world = { dt = 0.01, duration = 0.02, gravity = [0, 0, 0] }";
  fs.writeFileSync(inFolder(`${name}.toml`), `format = 1\n${world}\nbody = [${tables}]\n${wrong}\n`);
  runProgram(1, `check ${name}.toml --out ${name}`);
}

const it = 'name = "it", mass = 1, inertia = [1, 1, 1]';
const ball = `${it}, shape = "sphere", radius = 0.1, position = [0, 0, 0.3]`;

/**
 * How much of the scene's canvas is painted, and the height of that over its width, with the eye on the horizon.
 * @param {string} report
 */
async function silhouette(report) {
  let found = { share: 0, aspect: 0 };
  await visit(report, {}, async (page) => {
    await open(page);
    const canvas = page.locator(".exhibit .stage canvas").first();
    await canvas.dispatchEvent("pointermove", { buttons: 1, movementY: -100 });
    found = await canvas.evaluate((/** @type {HTMLCanvasElement} */ { width, height }) => {
      const pen = /** @type {HTMLCanvasElement} */ (document.querySelector(".exhibit .stage canvas")).getContext("2d");
      const pixels = pen?.getImageData(0, 0, width, height).data ?? [];
      const painted = Array.from({ length: width * height }, (_, i) => i).filter((i) => pixels[4 * i + 3] > 20);
      const span = (/** @type {number[]} */ values) => new Set(values).size;
      const [across, down] = [span(painted.map((i) => i % width)), span(painted.map((i) => Math.floor(i / width)))];
      return { share: painted.length / (across * down), aspect: down / across };
    });
  });
  return found;
}

// A pyramid on a 24-sided base looks like a triangle from every side.
const base = Array.from({ length: 24 }, (_, i) => [Math.cos((i * Math.PI) / 12), Math.sin((i * Math.PI) / 12), -0.25]);
const quarterTurn = "[0.7071067812, 0.7071067812, 0, 0]";

// The share of its bounding rectangle that each fills, and that rectangle's height over its width.
for (const [shape, sizes, share, aspect] of /** @type {[string, string, number, number][]} */ ([
  ["cylinder", "radius = 1, half_length = 0.5", 1, 0.5],
  ["hull", `points = ${JSON.stringify([...base, [0, 0, 1.25], [0, 0, 0]])}`, 0.5, 0.75],
  // A ball on a disc. The body's turn takes y to z, and the disc's own turn then brings its axis to the vertical.
  [
    "compound",
    `orientation = ${quarterTurn}, part = [{ shape = "sphere", radius = 0.5, position = [0, 0.5, 0] }, ` +
      `{ shape = "cylinder", radius = 1, half_length = 0.25, position = [0, -0.25, 0], orientation = ${quarterTurn} }]`,
    (Math.PI / 4 + 1) / 3,
    0.75,
  ],
])) {
  test(`a ${shape} is drawn with its outline`, async () => {
    reportOn(shape, `${it}, shape = "${shape}", ${sizes}`);
    const drawn = await silhouette(shape);
    assert.ok(Math.abs(drawn.share - share) < 0.06 && Math.abs(drawn.aspect - aspect) < 0.04, JSON.stringify(drawn));
  });
}

/**
 * The first body of a report's scene, and how many pixels of its canvas are painted.
 * @param {string} report
 */
async function groundOf(report) {
  let found = { ground: /** @type {Faces} */ ({ points: [], faces: [] }), painted: 0, text: "" };
  await visit(report, {}, async (page) => {
    await open(page);
    const stage = page.locator(".exhibit .stage").first();
    const painted = await stage.locator("canvas").first().evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
      const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      return [...pixels].filter((value, i) => i % 4 === 3 && value > 0).length / (canvas.width * canvas.height);
    });
    const ground = JSON.parse((await stage.locator("script").textContent()) ?? "").scene.bodies[0];
    found = { ground, painted, text: await page.locator(".exhibit").first().innerText() };
  });
  return found;
}

test("a mesh is drawn from behind too, and a bug report says how to read it", async () => {
  const facingDown = "points = [[-9, -9, 0.15], [0, 9, 0.15], [9, -9, 0.15]], triangles = [[0, 1, 2]]";
  reportOn("mesh", `name = "ground", shape = "mesh", ${facingDown}`, ball);
  const { painted, text } = await groundOf("mesh");
  assert.ok(painted > 0.99, String(painted));
  assert.match(text, /A mesh's triangles count its points from 0/);
  assert.doesNotMatch(text, /A cylinder lies/);
});

test("a large heightfield is drawn near the bodies, and its case is named in place of its text", async () => {
  const heights = Array.from({ length: 150 }, (_, y) => Array.from({ length: 150 }, (_, x) => Math.sin(x + y * y) / 100));
  const field = `name = "ground", shape = "heightfield", cell = [0.1, 0.1], position = [5, 0, 0.1]`;
  reportOn("field", `${field}, heights = ${JSON.stringify(heights)}`, ball);
  const { ground, painted, text } = await groundOf("field");
  // 1,000 triangles cover 5 m², which is a disc of radius 1.26 m about the ball.
  assert.equal(ground.faces.length, 1000);
  assert.ok(ground.points.every(([x, y]) => Math.hypot(x + 5, y) < 1.45));
  assert.ok(painted > 0.9, String(painted));
  assert.match(text, /too much to show. It is saved as failures\/.*\.toml/);
  const size = (/** @type {string} */ report) => fs.statSync(inFolder(report, "index.html")).size;
  assert.ok(size("field") < size("mesh") + 60_000);
});
