// What the suite finds on the real engines, and that it finds nothing on a sound one.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { assertNear, caseFile, check, root, states } from "./slipcheck.mjs";

const broken = {
  jolt: ["contact-angular-momentum", "body-order", "max-dissipation"],
  mujoco: ["slide-stays-flat", "stiction"],
  "mujoco:cone=elliptic": ["slide-stays-flat", "stiction"],
  bullet: ["energy", "total-angular-momentum"],
  ode: ["isotropy", "cone-clamp"],
  rapier: ["total-angular-momentum"],
  crashcat: ["contact-angular-momentum"],
};

// No band was fitted on these seeds.
const seeds = ["1001"];

for (const [engine, laws] of Object.entries(broken)) {
  for (const seed of seeds) {
    test(`${engine} breaks ${laws.join(", ")} and stays within its baseline, on seed ${seed}`, () => {
      const baseline = `cases/baselines/${engine.split(":")[0]}.toml`;
      const { status, text, results } = check("--engine", engine, "--baseline", baseline, "--seed", seed);
      const verdict = (/** @type {string} */ law) => results.find((r) => r.kind === "law" && r.name === law)?.verdict;
      assert.equal(status, 0, text);
      for (const law of laws) assert.equal(verdict(law), "known", law);
      assert.equal(verdict("linear-momentum"), "pass");
    });
  }
}

test("random scenes find Jolt's contacts across a gap, and none in ODE, whose contacts need overlap", () => {
  for (const [engine, law, verdict] of [["jolt", "seam", "fail"], ["jolt", "near-miss", "fail"], ["ode", "near-miss", "pass"]]) {
    const { text, results } = check("--engine", engine, "--law", law, "--trials", "200", "--seed", seeds[0]);
    assert.deepEqual(results.map((result) => result.verdict), [verdict], text);
  }
});

test("Jolt ends bouncing-sphere at 1.450 m/s, not 10/7", () => {
  for (const file of ["cases/bouncing-sphere.toml", "cases/bouncing-sphere-on-box.toml"]) {
    assertNear([states(file, "jolt", "--every", "10000")[1][1][7]], [1.45], 0.0005);
  }
});

const floor = { name: "floor", shape: "plane" };
const cube = { name: "cube", shape: "box", half_extents: [0.1, 0.1, 0.1], mass: 1, position: [0, 0, 0.0999] };
const ball = { name: "ball", shape: "sphere", radius: 0.1, mass: 2, position: [0, 0, 0.15] };
const softScenes = {
  "a pushed cube that hops": { body: [floor, cube], load: [{ body: "cube", force: [7.3575, 0, 0] }] },
  "a cube that slides and spins": { body: [floor, { ...cube, velocity: [1, 0.4, 0], angular_velocity: [0, 0, 5] }] },
  "a ball that lands and rolls": { body: [floor, { ...ball, velocity: [2, 1, 0], angular_velocity: [3, 0, 1] }] },
};

for (const [cone, friction] of [["elliptic", "cone"], ["pyramidal", "pyramid"]]) {
  for (const [name, tables] of Object.entries(softScenes)) {
    test(`contact=soft follows MuJoCo's ${cone} cone step by step: ${name}`, () => {
      const file = caseFile({ world: { dt: 0.002, duration: 1 }, ...tables });
      const real = states(file, `mujoco:cone=${cone}`);
      const ours = states(file, `float:contact=soft,friction=${friction},precision=float64`);
      assert.equal(ours.length, real.length);
      ours.forEach((frame, step) => assertNear(frame[1], real[step][1], 1e-6));
    });
  }
}

test("the example engine is short, is judged by nearly every law, and passes them all", () => {
  const example = "examples/own-engine/engine.mjs";
  assert.ok(fs.readFileSync(`${root}/${example}`, "utf8").split("\n").length <= 100);
  const { status, text, results } = check("--engine", `exec:node ${example}`);
  assert.equal(status, 0, text);
  const unjudged = results.filter((result) => result.kind === "law" && result.verdict !== "pass");
  assert.deepEqual(unjudged.map((result) => result.name), ["slide-spin-coupling", "materials", "seam"]);
});
