// Scenes as the protocol has them, for tests that speak to an adapter directly.

export const upright = [1, 0, 0, 0];
export const zToX = [0.5, 0.5, 0.5, 0.5]; // a third of a turn about (1, 1, 1), which takes x to y, y to z and z to x

const still = { position: [0, 0, 0], orientation: upright, velocity: [0, 0, 0], angular_velocity: [0, 0, 0] };

/** @param {object} fields */
export const fixed = (fields) => ({ ...still, motion: "static", ...fields });

/** @param {object} fields */
export const moving = (fields) => ({ ...still, motion: "dynamic", mass: 2, inertia: [0.02, 0.03, 0.04], ...fields });

/**
 * A request for the first and last frame, under a gravity of 10.
 * @param {object[]} bodies
 * @param {object} world
 */
export function request(bodies, world = {}) {
  const contact = { friction: 0.5, restitution: 0, restitution_threshold: 0, speculative_distance: 0.02, spinning_friction: 0 };
  const named = bodies.map((body, index) => ({ name: `body${index}`, ...body }));
  const whole = { gravity: [0, 0, -10], dt: 0.002, steps: 100, ...contact, ...world };
  return { scene: { world: whole, bodies: named, loads: [] }, every: whole.steps };
}

/**
 * A frustum between two heights, with a base that is off the z axis and a top half as wide.
 * @param {number} bottom
 * @param {number} top
 * @param {number} width
 */
export function frustum(bottom, top, width) {
  const base = [[-1, -0.8], [1.3, -0.8], [1.3, 0.9], [-1, 0.9]];
  const points = [[width, bottom], [width / 2, top]].flatMap(([scale, z]) => base.map(([x, y]) => [scale * x, scale * y, z]));
  const sides = [0, 1, 2, 3].map((corner) => [corner, (corner + 1) % 4, 4 + ((corner + 1) % 4), 4 + corner]);
  const triangles = [[3, 2, 1, 0], [4, 5, 6, 7], ...sides].flatMap(([a, b, c, d]) => [[a, b, c], [a, c, d]]);
  return { shape: "hull", points, triangles };
}

/**
 * A level square of two triangles. Its diagonal passes far from the z axis.
 * @param {number} z
 */
export const square = (z) => ({
  shape: "mesh",
  points: [[-1, -3, z], [3, -3, z], [3, 1, z], [-1, 1, z]],
  triangles: [[0, 1, 2], [0, 2, 3]],
});
