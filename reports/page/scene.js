// Draws one frame of a scene on a canvas, from the back to the front.

import { boundingRadius, isSound, nearness } from "./camera.js";
import { Painter } from "./painter.js";
import { anglesOfCircle, drawShape } from "./shapes.js";
import { dot, minus, norm, plus, times, turned } from "./vector.js";

/** @typedef {import("./camera.js").View} View */

/**
 * A shadow straight below a body, which shows its height.
 * @param {Painter} painter
 * @param {Pose} plane
 * @param {Pose} pose
 * @param {number} radius
 */
function drawShadow(painter, plane, pose, radius) {
  const normal = turned(plane, [0, 0, 1]);
  const foot = minus(pose, times(dot(minus(pose, plane), normal), normal));
  const rim = anglesOfCircle(24).map((a) =>
    plus(foot, turned(plane, [radius * Math.cos(a), radius * Math.sin(a), 0])),
  );
  painter.fill(rim, "#000", 0.14);
}

/**
 * The velocity, as an arrow of the given length in seconds.
 * @param {Painter} painter
 * @param {Pose} pose
 * @param {number} seconds
 */
function drawVelocity(painter, pose, seconds) {
  const { right, up } = painter.view;
  const arrow = times(seconds, pose.slice(7));
  const [x, y] = [dot(arrow, right), dot(arrow, up)];
  if (Math.hypot(x, y) * painter.pixelsPerMetre < 6) return;
  const tip = plus(pose, arrow);
  const barb = (/** @type {number} */ turn) => {
    const angle = Math.atan2(y, x) + turn;
    return minus(
      tip,
      times(7 / painter.pixelsPerMetre, plus(times(Math.cos(angle), right), times(Math.sin(angle), up))),
    );
  };
  painter.line([pose, tip, barb(0.45), tip, barb(-0.45)], painter.ink, 0.8, 1.25);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {View} view
 * @param {BodyData[]} bodies
 * @param {FrameData[]} frames from the start to the one to show; the earlier ones leave a trail
 * @param {{ colour: string; topSpeed: number }} look
 */
export function drawScene(canvas, view, bodies, frames, { colour, topSpeed }) {
  const painter = new Painter(canvas, view);
  const now = frames.at(-1);
  if (!now) return;
  const all = bodies
    .map((body, index) => ({ body, index, pose: now[index] ?? body.start }))
    .filter(({ pose }) => isSound(pose));
  all.sort((a, b) => nearness(view, a.pose) - nearness(view, b.pose));
  const planes = all.filter(({ body }) => body.shape === "plane");
  const supports = all.filter(({ body }) => body.shape !== "plane" && !body.dynamic);
  const moving = all.filter(({ body }) => body.dynamic);
  const drawSolid = (/** @type {(typeof all)[number]} */ { body, pose }) =>
    drawShape(painter, body, pose, { colour: body.dynamic ? colour : painter.quiet, dynamic: body.dynamic });

  planes.forEach(drawSolid);
  supports.forEach(drawSolid);
  for (const { body, index, pose } of moving) {
    for (const plane of planes) drawShadow(painter, plane.pose, pose, 0.75 * boundingRadius(body));
    painter.line(frames.map((frame) => frame[index]).filter(isSound), colour, 0.5);
  }
  moving.forEach(drawSolid);
  for (const { pose } of moving) {
    if (norm(pose.slice(7)) > 0) drawVelocity(painter, pose, (0.6 * view.radius) / topSpeed);
  }
}
