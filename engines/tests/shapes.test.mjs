// Each adapter maps the shapes and the rolling friction that it declares. The geometry is uneven, so that a wrong
// axis, diagonal, centre or margin shows, and the allowances are wide enough for any engine's contact model.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { fixed, frustum, moving, request, square, upright, zToX } from "./requests.mjs";
import { adapters, assertNear, converse, engines } from "./slipcheck.mjs";

const ball = { shape: "sphere", radius: 0.1 };
const floor = fixed({ shape: "plane" });

// Each reaches 0.1 below its origin.
const solids = {
  sphere: ball,
  box: { shape: "box", half_extents: [0.2, 0.15, 0.1] },
  capsule: { shape: "capsule", radius: 0.1, half_length: 0.15, orientation: zToX },
  cylinder: { shape: "cylinder", radius: 0.1, half_length: 0.17, orientation: zToX },
  hull: frustum(-0.1, 0.2, 0.2),
  compound: {
    shape: "compound",
    parts: [[-0.2, 0], [0.15, 0.2], [0.2, -0.2]].map(([x, y]) => ({ ...ball, radius: 0.04, position: [x, y, -0.06], orientation: upright })),
  },
};

// Each has a level top at z = 0.3 over its origin. The round ones are so large that they are all but flat there.
const supports = {
  plane: { shape: "plane", position: [0, 0, 0.3] },
  sphere: { shape: "sphere", radius: 30, position: [0, 0, -29.7] },
  capsule: { shape: "capsule", radius: 30, half_length: 1, position: [0, 0, -29.7], orientation: zToX },
  box: { shape: "box", half_extents: [1, 0.8, 0.3] },
  cylinder: { shape: "cylinder", radius: 0.8, half_length: 0.3 },
  hull: frustum(-0.6, 0.3, 1.5),
  compound: { shape: "compound", parts: [{ shape: "box", half_extents: [0.8, 0.2, 1], position: [0.1, 0, 0.1], orientation: zToX }] },
  mesh: square(0.3),
  heightfield: { shape: "heightfield", heights: [[0.3, 0.3, 0.3], [0.3, 0.3, 0.3]], cell: [2, 3], position: [0.7, -0.5, 0] },
};

// Only the corner of least y and greatest x is raised. So the last cell is level on one side of its diagonal, and on
// the other it lies in z = 0.1 + 0.4 ((x - 0) / 2 - (y + 1) / 1).
const terrain = { shape: "heightfield", heights: [[0.1, 0.1, 0.5], [0.1, 0.1, 0.1], [0.1, 0.1, 0.1]], cell: [2, 1] };

/** @typedef {{ states?: number[][][], unsupported?: string }} Reply */
/** @typedef {{ name: string, needs: string, request: object, judge: (reply: Reply, engine: string) => void }} Check */

/**
 * The last state of the last body.
 * @param {Reply} reply
 */
function end(reply) {
  assert.ok(reply.states, JSON.stringify(reply));
  return reply.states[1][reply.states[1].length - 1];
}

/** @type {Check[]} */
const checks = [];

// Each pair once, with the later shape below. The other tests have the pairs of boxes, capsules, planes and spheres.
const order = ["sphere", "capsule", "box", "compound", "cylinder", "hull", "plane", "mesh", "heightfield"];
for (const [top, solid] of Object.entries(solids)) {
  for (const [bottom, support] of Object.entries(supports)) {
    const needs = [top, bottom].sort().join("-");
    if (order.indexOf(bottom) < order.indexOf(top) || !/compound|cylinder|hull|mesh|heightfield/.test(needs)) continue;
    checks.push({
      name: `stops a ${top} that falls 5 mm onto a ${bottom}`,
      needs,
      request: request([fixed(support), moving({ ...solid, position: [0, 0, 0.405] })]),
      judge: (reply) => assertNear([end(reply)[2]], [0.4], 0.003),
    });
  }
}

// So does each of these, as a compound's part. The turn takes a part's y to the vertical.
for (const part of [
  { shape: "box", half_extents: [0.2, 0.05, 0.18], position: [0, 0, -0.05], orientation: zToX },
  { shape: "capsule", radius: 0.07, half_length: 0.1, position: [0, 0, -0.03], orientation: zToX },
  { shape: "cylinder", radius: 0.07, half_length: 0.1, position: [0, 0, -0.03], orientation: zToX },
  { shape: "cylinder", radius: 0.17, half_length: 0.06, position: [0, 0, -0.04], orientation: upright },
  { ...frustum(-0.3, 0.05, 0.3), position: [0, 0, -0.05], orientation: [0, 1, 0, 0] },
]) {
  const parts = [part, { ...ball, position: [0.1, 0, 0.3], orientation: upright }];
  checks.push({
    name: `stands a compound on its ${part.shape}, turned by ${part.orientation}`,
    needs: "compound-plane",
    request: request([floor, moving({ shape: "compound", parts, position: [0, 0, 0.105] })]),
    judge: (reply) => assertNear([end(reply)[2]], [0.1], 0.003),
  });
}

/**
 * A ball that starts 3 mm off a surface, under gravity along the normal there, stays on it.
 * @param {string} name
 * @param {{ shape: string, orientation?: number[], position?: number[] }} surface
 * @param {number[]} point
 * @param {number[]} across the direction of the normal
 * @returns {Check}
 */
function restsAt(name, surface, point, across) {
  const normal = across.map((x) => x / Math.hypot(...across));
  const above = (/** @type {number} */ height) => point.map((x, axis) => x + height * normal[axis]);
  return {
    name,
    needs: [surface.shape, "sphere"].sort().join("-"),
    request: request([fixed(surface), moving({ ...ball, position: above(0.103) })], { gravity: normal.map((x) => -10 * x) }),
    judge: (reply) => assertNear(end(reply).slice(0, 3), above(0.1), 0.002),
  };
}

checks.push(
  restsAt("has a heightfield's rows, columns and heights", terrain, [1.5, -0.75, 0.3], [-0.2, 0.4, 1]),
  restsAt("cuts a heightfield's cells along our diagonal", terrain, [0.9, -0.2, 0.1], [0, 0, 1]),
  restsAt("turns and moves a heightfield", { ...terrain, orientation: zToX, position: [1, 2, 3] }, [1.3, 3.5, 2.25], [1, -0.2, 0.4]),
  restsAt("turns and moves a mesh", { ...square(0.3), orientation: zToX, position: [1, 2, 3] }, [1.3, 4.5, 0.5], [1, 0, 0]),
  restsAt("has a hull's slanted side", frustum(-0.6, 0.3, 1), [0.975, 0, -0.15], [0.9, 0, 0.65]),
);

for (const surface of [square(0.3), supports.heightfield]) {
  checks.push({
    name: `lifts a ball with a kinematic ${surface.shape}`,
    needs: `kinematic ${surface.shape}-sphere`,
    request: request([fixed({ ...surface, motion: "kinematic", velocity: [0, 0, 0.5] }), moving({ ...ball, position: [0, 0, 0.4], velocity: [0, 0, 0.5] })]),
    judge: (reply) => assertNear([end(reply)[2], reply.states?.[1][0][2] ?? 0], [0.5, 0.1], 0.003),
  });
}

for (const support of [supports.hull, supports.compound, square(0.3)]) {
  checks.push({
    name: `turns a kinematic ${support.shape} about its origin`,
    needs: `kinematic ${[support.shape, "sphere"].sort().join("-")}`,
    request: request([fixed({ ...support, motion: "kinematic", angular_velocity: [2, 1, 0] }), moving({ ...ball, position: [0, 0, 9] })]),
    judge: (reply) => assertNear(reply.states?.[1][0].slice(0, 3) ?? [], [0, 0, 0], 1e-5),
  });
}

for (const surface of [square(0.3), supports.heightfield]) {
  const behind = restsAt(`stops a ball under a ${surface.shape}, or declines`, surface, [0, 0, 0.3], [0, 0, -1]);
  /** @type {Check["judge"]} */
  const judge = (reply, engine) =>
    ["jolt", "ode", "mujoco", "newton"].includes(engine) ? assert.match(reply.unsupported ?? "", /has one side/) : behind.judge(reply, engine);
  checks.push({ ...behind, judge });
}

const offset = { ...ball, position: [0.03, 0, 0], orientation: upright };
for (const solid of [solids.hull, solids.compound]) {
  checks.push({
    name: `spins a ${solid.shape} about its position, not its centroid`,
    needs: `${solid.shape}-plane`,
    request: request([moving({ ...solid, position: [1, 2, 3], angular_velocity: [0, 5, 0] })], { gravity: [0, 0, 0] }),
    judge: (reply) => assertNear(end(reply), [1, 2, 3, Math.cos(0.5), 0, Math.sin(0.5), 0, 0, 0, 0, 0, 5, 0], 0.005),
  });
}

const rolling = { position: [0, 0, 0.1], velocity: [0.6, 0, 0], angular_velocity: [0, 6, 0] };
checks.push(
  {
    // Without friction, with the ball's centre d beside the centre of mass: α = -m g d / (I + m d²), for 0.05 s.
    name: "tips a ball whose centre of mass is off its centre",
    needs: "compound-plane",
    request: request([floor, moving({ shape: "compound", parts: [offset], position: [0, 0, 0.0998] })], { friction: 0, steps: 25 }),
    judge: (reply) => assertNear([end(reply)[11]], [(-0.6 / 0.0318) * 0.05], 0.1),
  },
  {
    // About its own z axis: a = g sin θ / (1 + I / m r²) = 3 / (1 + 0.04 / 0.02), for 0.4 s.
    name: "rolls a cylinder down a slope",
    needs: "cylinder-plane",
    request: request([floor, moving({ shape: "cylinder", radius: 0.1, half_length: 0.15, position: [0, 0, 0.1], orientation: zToX })], { gravity: [0, 3, -10], steps: 200 }),
    judge: (reply) => assertNear(end(reply).slice(7, 9), [0, 0.4], 0.04),
  },
  ...[{}, { friction: 0.9 }].map((own) => ({
    // a = -ρ g / r / (1 + I / m r²) = -0.5 / 2.5, for 0.8 s.
    name: `brakes a rolling ball by a length times its weight${own.friction ? ", whatever its own friction" : ""}`,
    needs: "rolling_friction",
    request: request([{ ...floor, ...(own.friction && { friction: 0.7 }) }, moving({ ...ball, ...rolling, ...own })], { rolling_friction: 0.005, steps: 400 }),
    judge: (/** @type {Reply} */ reply) => assertNear([0.6 - end(reply)[7]], [0.16], 0.02),
  })),
);

// What each engine lacks of all that the checks need.
const lacks = { jolt: /rolling/, mujoco: /mesh|kinematic/, newton: /kinematic/, rapier: /rolling/, crashcat: /heightfield|rolling/ };

// Jolt stores the terrain's heights to 1 mm, and MuJoCo's pyramid shares one limit between sliding and rolling.
/** @type {Record<string, string[]>} */
const options = { jolt: ["height_error=0.001"], mujoco: ["cone=elliptic"] };

const written = ["pybullet", "newton"].filter((engine) => fs.existsSync(`${adapters}/slipcheck-${engine}`));
for (const engine of [...engines, ...written]) {
  const lacking = Object.entries(lacks).find(([name]) => name === engine)?.[1];
  const declared = checks.filter(({ needs }) => !lacking?.test(needs));
  const { greeting, replies } = converse(engine, options[engine] ?? [], declared.map((check) => check.request));

  test(`${engine} declares what it has, and no more`, () => {
    for (const { needs } of checks) {
      const has = needs.split(" ").every((name) => [...greeting.pairs, ...greeting.features].includes(name));
      assert.equal(has, !lacking?.test(needs), needs);
    }
  });
  declared.forEach(({ name, judge }, index) => test(`${engine} ${name}`, () => judge(replies[index], engine)));
}

test("Jolt declines a heightfield that it would store too coarsely", () => {
  const uneven = { ...terrain, heights: [[0.1, 0.2345, 0.5], ...terrain.heights.slice(1)] };
  const [reply] = converse("jolt", [], [request([fixed(uneven), moving({ ...ball, position: [0, 0, 1] })])]).replies;
  assert.match(reply.unsupported ?? "", /8 bits/);
});

test("ODE declines the scenes on which it would crash, and goes on", () => {
  const triangle = { ...square(0), triangles: [[0, 2, 3]] };
  const onTriangle = request([fixed(triangle), moving({ ...solids.hull, position: [0, 0, 0.099] })]);
  const touching = request([fixed({ shape: "box", half_extents: [1, 1, 1], position: [-20, 0, 0] }), moving({ ...solids.hull, position: [-20, 0, 1.1] })]);
  const [first, second, third] = converse("ode", [], [onTriangle, touching, checks[0].request]).replies;
  assert.match(first.unsupported ?? "", /mesh of one triangle/);
  assert.match(second.unsupported ?? "", /box-hull contact no normal/);
  assert.ok(third.states);
});

for (const engine of ["jolt", "crashcat"]) {
  test(`${engine} declines a hull of more corners than it holds`, () => {
    const spiral = (/** @type {number} */ count) => {
      const heights = Array.from({ length: count }, (_, index) => (2 * index + 1) / count - 1);
      const points = heights.map((z, index) => [...[Math.cos, Math.sin].map((wave) => Math.sqrt(1 - z * z) * wave(2.4 * index)), z]);
      return request([moving({ shape: "hull", points })], { steps: 1 });
    };
    const [held, declined] = converse(engine, [], [spiral(200), spiral(400)]).replies;
    assert.ok(held.states, held.unsupported);
    assert.match(declined.unsupported ?? "", /256/);
  });
}
