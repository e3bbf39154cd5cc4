// Vectors are arrays of three numbers.

/** @typedef {number[]} Vector */

/** @type {(a: Vector, b: Vector) => Vector} */
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

/** @type {(a: Vector, b: Vector) => Vector} */
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

/** @type {(s: number, a: Vector) => Vector} */
export const times = (s, a) => [s * a[0], s * a[1], s * a[2]];

/** @type {(a: Vector, b: Vector) => Vector} */
export const stretched = (a, b) => [a[0] * b[0], a[1] * b[1], a[2] * b[2]];

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** @type {(a: Vector) => number} */
export const norm = (a) => Math.hypot(a[0], a[1], a[2]);

/** @type {(a: Vector) => Vector} */
export const unit = (a) => times(1 / norm(a), a);

/**
 * A direction of the body's frame in the world's.
 * @type {(pose: Pose, v: Vector) => Vector}
 */
export function turned(pose, v) {
  const axis = pose.slice(4, 7);
  const twice = times(2, cross(axis, v));
  return plus(plus(v, times(pose[3], twice)), cross(axis, twice));
}

/**
 * A point of the body's frame in the world's.
 * @type {(pose: Pose, point: Vector) => Vector}
 */
export const placed = (pose, point) => plus(pose, turned(pose, point));

/**
 * A pose in the body's frame in the world's, without a velocity.
 * @type {(pose: Pose, local: Pose) => Pose}
 */
export function composed(pose, local) {
  const [a, b] = [pose.slice(4, 7), local.slice(4, 7)];
  const axis = plus(plus(times(pose[3], b), times(local[3], a)), cross(a, b));
  return [...placed(pose, local), pose[3] * local[3] - dot(a, b), ...axis];
}
