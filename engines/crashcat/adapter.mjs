// crashcat as a slipcheck engine.

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

import * as crashcat from "crashcat";

import { boxRounding, serve, unmapped, yToZ } from "../adapter/adapter.mjs";

/** @import { Body, Pair, Scene, Simulator, World } from "../adapter/adapter.mjs" */
/** @import { Kind, Options } from "../adapter/options.mjs" */

/** @type {Record<string, Kind>} */
const kinds = {
  iterations: { least: 1, most: 100000, whole: true },
  position_iterations: { least: 0, most: 100000, whole: true },
  slop: { least: 0, most: 1 },
  baumgarte: { least: 0, most: 1 },
  box_rounding: { least: 0, most: 1 },
  speculative_distance: { least: 0, most: 1000 },
  warm_start: "flag",
  contact_cache: "flag",
  continuous: "flag",
  kinematic_gravity: "flag", // it moves no kinematic body, but enters the bounce off one
};

const cures = {
  contact_cache: ["off"],
  iterations: ["100"],
  slop: ["0"],
  kinematic_gravity: ["off"],
  speculative_distance: ["0"],
  continuous: ["on"],
};

const noSpeedCap = 1e100;
const planeHalfExtent = 1e7; // m; it only bounds the plane for the broad phase

/**
 * @param {Body} body
 * @param {Options} options
 */
function shapeOf(body, options) {
  switch (body.shape) {
    case "box":
      return crashcat.box.create({
        halfExtents: body.half_extents,
        convexRadius: (options.box_rounding ?? boxRounding) * Math.min(...body.half_extents),
      });
    case "capsule":
      return crashcat.transformed.create({
        shape: crashcat.capsule.create({ halfHeightOfCylinder: body.half_length, radius: body.radius }),
        position: [0, 0, 0],
        quaternion: [yToZ.x, yToZ.y, yToZ.z, yToZ.w],
      });
    case "plane":
      return crashcat.plane.create({ plane: { normal: [0, 0, 1], constant: 0 }, halfExtent: planeHalfExtent });
    case "sphere":
      return crashcat.sphere.create({ radius: body.radius });
    default:
      throw unmapped(body.shape);
  }
}

/**
 * Everything is in object layer 0, which collides with itself.
 * @param {World} world
 * @param {Options} options
 */
function settingsFor(world, options) {
  const settings = crashcat.createWorldSettings();
  const layer = crashcat.addObjectLayer(settings, crashcat.addBroadphaseLayer(settings));
  crashcat.enableCollision(settings, layer, layer);
  const { solver, narrowphase } = settings;
  settings.gravity = world.gravity;
  settings.sleeping.allowSleeping = false;
  narrowphase.speculativeContactDistance = options.speculative_distance ?? world.speculative_distance;
  narrowphase.useBodyPairContactCache = Boolean(options.contact_cache ?? narrowphase.useBodyPairContactCache);
  solver.minVelocityForRestitution = world.restitution_threshold;
  solver.velocityIterations = options.iterations ?? solver.velocityIterations;
  solver.positionIterations = options.position_iterations ?? solver.positionIterations;
  solver.penetrationSlop = options.slop ?? solver.penetrationSlop;
  solver.baumgarteFactor = options.baumgarte ?? solver.baumgarteFactor;
  solver.warmStarting = Boolean(options.warm_start ?? solver.warmStarting);
  return settings;
}

/**
 * @param {crashcat.World} physics
 * @param {Body} body
 * @param {World} world
 * @param {Options} options
 */
function addBody(physics, body, world, options) {
  const { STATIC, KINEMATIC, DYNAMIC } = crashcat.MotionType;
  const { DISCRETE, LINEAR_CAST } = crashcat.MotionQuality;
  const [w, x, y, z] = body.orientation;
  const made = crashcat.rigidBody.create(physics, {
    shape: shapeOf(body, options),
    objectLayer: 0,
    motionType: { static: STATIC, kinematic: KINEMATIC, dynamic: DYNAMIC }[body.motion],
    position: body.position,
    quaternion: [x, y, z, w],
    friction: body.friction ?? world.friction,
    restitution: body.restitution ?? world.restitution,
    motionQuality: options.continuous && body.motion === "dynamic" ? LINEAR_CAST : DISCRETE,
    gravityFactor: body.motion === "kinematic" ? (options.kinematic_gravity ?? 1) : 1,
    linearDamping: 0,
    angularDamping: 0,
    maxLinearVelocity: noSpeedCap,
    maxAngularVelocity: noSpeedCap,
    allowSleeping: false,
    massPropertiesOverride: { ...crashcat.massProperties.create(), mass: body.mass ?? 1 },
  });
  if (body.motion === "dynamic") {
    // Given through the mass properties, an inertia under 1e-6 would be replaced by a unit sphere's.
    made.motionProperties.invInertiaDiagonal = [1 / body.inertia[0], 1 / body.inertia[1], 1 / body.inertia[2]];
    made.motionProperties.inertiaRotation = [0, 0, 0, 1];
  }
  if (body.motion !== "static") {
    crashcat.rigidBody.setLinearVelocity(physics, made, body.velocity);
    crashcat.rigidBody.setAngularVelocity(physics, made, body.angular_velocity);
  }
  return made;
}

/**
 * @param {Pair[]} pairs
 * @param {crashcat.RigidBody[]} bodies
 * @returns {crashcat.Listener}
 */
function overrides(pairs, bodies) {
  /** @type {crashcat.Listener["onContactAdded"]} */
  const apply = (first, second, _manifold, settings) => {
    for (const pair of pairs) {
      const named = pair.bodies.map((index) => bodies[index]);
      const [one, two] = [named.indexOf(first), named.indexOf(second)];
      if (one < 0 || two < 0) continue;
      settings.combinedFriction = pair.friction;
      settings.combinedRestitution = pair.restitution;
      settings.invMassScale1 = pair.inverse_mass_scale[one];
      settings.invMassScale2 = pair.inverse_mass_scale[two];
      settings.invInertiaScale1 = pair.inverse_inertia_scale[one];
      settings.invInertiaScale2 = pair.inverse_inertia_scale[two];
    }
  };
  return { onContactAdded: apply, onContactPersisted: apply };
}

/**
 * @param {Scene} scene
 * @param {Options} options
 * @returns {Simulator}
 */
function build(scene, options) {
  const physics = crashcat.createWorld(settingsFor(scene.world, options));
  const bodies = scene.bodies.map((body) => addBody(physics, body, scene.world, options));
  const dynamic = bodies.filter((_, index) => scene.bodies[index].motion === "dynamic");
  const listener = scene.pairs && overrides(scene.pairs, bodies);
  return {
    push(index, force, torque) {
      crashcat.rigidBody.addForce(physics, bodies[index], force, true);
      crashcat.rigidBody.addTorque(physics, bodies[index], torque, true);
    },
    step() {
      // crashcat has the gyroscopic term, and leaves it to its user to apply.
      for (const { motionProperties, quaternion } of dynamic) {
        crashcat.motionProperties.applyGyroscopicForce(motionProperties, quaternion, scene.world.dt);
      }
      crashcat.updateWorld(physics, listener, scene.world.dt);
    },
    state(index) {
      const { position, quaternion, motionProperties } = bodies[index];
      const [x, y, z, w] = quaternion;
      return [...position, w, x, y, z, ...motionProperties.linearVelocity, ...motionProperties.angularVelocity];
    },
  };
}

/** The package exports neither its version nor its package.json. */
function installedVersion() {
  const folders = createRequire(import.meta.url).resolve.paths("crashcat") ?? [];
  const manifest = folders.map((folder) => `${folder}/crashcat/package.json`).find(existsSync);
  return manifest ? JSON.parse(readFileSync(manifest, "utf8")).version : "unknown";
}

crashcat.registerAll();
const features = ["restitution", "loads", "kinematic", "pair_overrides", "materials"];
const combine = { friction: "geometric-mean", restitution: "max" };
const info = { name: "crashcat", version: installedVersion(), precision: "float64", features, combine };
await serve({ info, kinds, cures, build });
