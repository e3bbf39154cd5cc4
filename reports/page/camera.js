// An orthographic camera that frames a whole animation, or follows it if the bodies would be specks.

import { cross, dot, minus, norm, plus, times, turned, unit } from "./vector.js";

/** @typedef {import("./vector.js").Vector} Vector */

/**
 * @typedef {object} View
 * @property {Vector} centre
 * @property {number} radius what the shorter side of the canvas shows either way, in metres
 * @property {Vector} right
 * @property {Vector} up
 * @property {Vector} toEye
 */

/** How many body sizes the view may span either way before the camera follows instead. */
const widestView = 9;

/**
 * About the shape's origin.
 * @param {ShapeData} body
 * @returns {number}
 */
export function boundingRadius(body) {
  if ("parts" in body) return Math.max(...body.parts.map((part) => norm(part.start) + boundingRadius(part)));
  if ("points" in body) return body.points.reduce((most, point) => Math.max(most, norm(point)), 0);
  const { radius, halfLength, halfExtents } = body;
  const cylinder = Math.hypot(radius, halfLength);
  return { box: norm(halfExtents), capsule: radius + halfLength, cylinder, plane: 0, sphere: radius }[body.shape];
}

/**
 * Whether a body moves and has a finite state.
 * @param {Pose | null} pose
 * @returns {pose is Pose}
 */
export function isSound(pose) {
  return pose !== null && pose.every(Number.isFinite);
}

/**
 * The middle of some points, and how far the furthest is from it.
 * @param {Vector[]} points
 */
function bounds(points) {
  const extreme = (/** @type {number} */ axis, /** @type {(a: number, b: number) => number} */ pick) =>
    points.reduce((best, point) => pick(best, point[axis]), points[0]?.[axis] ?? 0);
  const middle = [0, 1, 2].map((axis) => (extreme(axis, Math.min) + extreme(axis, Math.max)) / 2);
  return { middle, reach: points.reduce((most, point) => Math.max(most, norm(minus(point, middle))), 0) };
}

/**
 * The floor's normal, or else the opposite of gravity.
 * @param {SceneData} scene
 */
function upwards(scene) {
  const floor = scene.bodies.find((body) => body.shape === "plane");
  if (floor) return unit(turned(floor.start, [0, 0, 1]));
  return norm(scene.gravity) > 0 ? unit(times(-1, scene.gravity)) : [0, 0, 1];
}

export class Camera {
  yaw = -1.15;
  pitch = 0.35;

  /** @param {SceneData} scene */
  constructor(scene) {
    const dynamic = (/** @type {FrameData | undefined} */ frame) =>
      (frame ?? []).filter((_, index) => scene.bodies[index].dynamic).filter(isSound);
    const frames = scene.tracks[0].map((_, i) => scene.tracks.flatMap((track) => dynamic(track[i])));
    const size = scene.bodies.reduce(
      (most, body) => Math.max(most, body.dynamic ? boundingRadius(body) : 0),
      0,
    );

    this.whole = bounds(frames.flat());
    this.moments = frames.map(bounds);
    // A body that is flung far away must not shrink everything else to nothing.
    const spread = Math.min(
      this.moments.reduce((most, moment) => Math.max(most, moment.reach), 0),
      (this.moments[0]?.reach ?? 0) + 4 * widestView * size,
    );
    this.slack = Math.min(this.whole.reach, Math.max(spread, widestView * size)) - spread;
    this.radius = spread + Math.max(this.slack, 0) + 1.7 * size;

    this.zenith = upwards(scene);
    const hint = Math.abs(this.zenith[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0];
    this.north = unit(cross(this.zenith, hint));
    this.east = cross(this.north, this.zenith);
  }

  /**
   * @param {number} yaw
   * @param {number} pitch both in radians
   */
  orbit(yaw, pitch) {
    this.yaw += yaw;
    this.pitch = Math.min(1.5, Math.max(0, this.pitch + pitch));
  }

  /**
   * @param {number} frame
   * @returns {View}
   */
  view(frame) {
    const { middle } = this.moments[Math.min(frame, this.moments.length - 1)];
    // Along each axis, the camera stays with the whole path for as long as the bodies remain in sight.
    const lag = minus(this.whole.middle, middle).map((d) => Math.max(-this.slack, Math.min(this.slack, d)));
    const level = plus(times(Math.cos(this.yaw), this.east), times(Math.sin(this.yaw), this.north));
    const toEye = plus(times(Math.cos(this.pitch), level), times(Math.sin(this.pitch), this.zenith));
    const right = unit(cross(this.zenith, toEye));
    const excess = Math.max(1, norm(lag) / Math.max(this.slack, Number.MIN_VALUE));
    return {
      centre: plus(middle, times(1 / excess, lag)),
      radius: this.radius,
      right,
      up: cross(toEye, right),
      toEye,
    };
  }
}

/**
 * How far towards the eye a point lies.
 * @param {View} view
 * @param {Vector} point
 */
export function nearness(view, point) {
  return dot(minus(point, view.centre), view.toEye);
}
