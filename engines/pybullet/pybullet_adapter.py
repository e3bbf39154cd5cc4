"""PyBullet as a slipcheck engine. Its bodies are multibodies without links, as `loadURDF` makes them."""

import itertools
import math
from collections.abc import Iterator
from importlib.metadata import version

import pybullet

import slipcheck
from pybullet_shapes import SLAB, frame_of, make_shape, margin_of
from slipcheck import Body, Option, Scene, Unsupported

OPTIONS = {
    "iterations": Option(50, least=1, most=100_000, cures=[500]),
    "residual_threshold": Option(1e-7, least=0, most=1, cures=[0]),
    "slop": Option(1e-5, least=0, most=1, cures=[0]),
    "erp": Option(0.08, least=0, most=1, cures=[0]),
    "breaking_threshold": Option(0.02, least=0, most=1, cures=[1e-5]),
    "cone_friction": Option(True),
    "floor": Option("plane", choices=["plane", "box"], cures=["box"]),
    "box_rounding": Option(1e-4, least=0, most=1),  # as in engines/adapter/geometry.hpp
    "internal_edges": Option(False, cures=[True]),
}

SHAPES = ["box", "capsule", "compound", "cylinder", "heightfield", "hull", "mesh", "plane", "sphere"]
BASE = -1  # the link index of a body itself
FRICTION_CAP = 10  # Bullet clamps the combined coefficient to this
TURN_CAP = math.pi / 4  # in a step. Beyond it a body keeps its angular velocity, and turns by less than that says

Pose = tuple[list[float], list[float]]  # a position, and a quaternion with w last


def pose_of(body: Body, time: float = 0) -> Pose:
    """Where a body that keeps its velocities is at `time`."""
    w, *axis = body.orientation
    rate = math.hypot(*body.angular_velocity)
    sine = math.sin(rate * time / 2) / (rate or 1)
    (x, y, z), s = [sine * spin for spin in body.angular_velocity], math.cos(rate * time / 2)
    a, b, c = axis  # pybullet.multiplyTransforms would round to float32
    turned = [s * a + w * x + y * c - z * b, s * b + w * y + z * a - x * c, s * c + w * z + x * b - y * a]
    position = [start + time * speed for start, speed in zip(body.position, body.velocity, strict=True)]
    return position, [*turned, s * w - x * a - y * b - z * c]


def along_z(pose: Pose, rise: float, turn: float) -> Pose:
    """Moved along, and turned about, its own z axis."""
    position, (x, y, z, w) = pose
    axis = [2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)]
    s, c = math.sin(turn / 2), math.cos(turn / 2)
    moved = [start + rise * part for start, part in zip(position, axis, strict=True)]
    return moved, [c * x + s * y, c * y - s * x, c * z + s * w, c * w - s * z]


def place(made: int, body: Body, time: float) -> None:
    """Puts a body that keeps its velocities where it is at `time`."""
    centre, _ = pose = pose_of(body, time)
    position, orientation = along_z(pose, *frame_of(body))
    (a, b, c), (x, y, z) = body.angular_velocity, [end - start for end, start in zip(position, centre, strict=True)]
    carried = [b * z - c * y, c * x - a * z, a * y - b * x]
    pybullet.resetBasePositionAndOrientation(made, position, orientation)
    pybullet.resetBaseVelocity(
        made, [sum(parts) for parts in zip(body.velocity, carried, strict=True)], body.angular_velocity
    )


def friction_of(body: Body, scene: Scene) -> float:
    """Two bodies' values are combined by their product, and the world's is combined already."""
    return math.sqrt(scene.world.friction) if body.friction is None else body.friction


def rolling_friction_of(scene: Scene) -> float:
    """Each body's value r. A pair then has r (f1 + f2), with f1 and f2 their sliding friction."""
    pairs = [pair for pair in itertools.combinations(scene.bodies, 2) if "dynamic" in (pair[0].motion, pair[1].motion)]
    if not pairs:
        return 0
    sums = {friction_of(a, scene) + friction_of(b, scene) for a, b in pairs}
    if len(sums) > 1 or 0 in sums:
        raise Unsupported(
            "PyBullet weighs rolling friction by sliding friction, which is zero or differs between pairs"
        )
    return scene.world.rolling_friction / sums.pop()


def make_body(body: Body, scene: Scene, rolling_friction: float) -> int:
    world, dynamic = scene.world, body.motion == "dynamic"
    position, orientation = along_z(pose_of(body), *frame_of(body))
    shape = make_shape(body, scene.options)
    made = int(pybullet.createMultiBody(body.mass if dynamic else 0, shape, -1, position, orientation))
    pybullet.changeDynamics(
        made,
        BASE,
        lateralFriction=friction_of(body, scene),
        rollingFriction=rolling_friction,
        restitution=math.sqrt(world.restitution) if body.restitution is None else body.restitution,
        linearDamping=0,
        angularDamping=0,
        maxJointVelocity=1e30,  # by default 100, for each component of a free body's velocities too
    )
    if dynamic:
        pybullet.changeDynamics(made, BASE, localInertiaDiagonal=body.inertia)
    if (margin := margin_of(body, scene.options["box_rounding"])) is not None:
        pybullet.changeDynamics(made, BASE, collisionMargin=margin)
    if body.motion == "kinematic":
        place(made, body, 0)
    else:
        pybullet.resetBaseVelocity(made, body.velocity, body.angular_velocity)
    return made


def make_world(scene: Scene) -> list[int]:
    own = sorted(body.friction for body in scene.bodies if body.friction is not None)
    if (math.prod(own[-2:]) if own else scene.world.friction) > FRICTION_CAP:
        raise Unsupported(f"PyBullet caps friction at {FRICTION_CAP}")
    pybullet.resetSimulation()
    pybullet.setGravity(*scene.world.gravity)
    pybullet.setPhysicsEngineParameter(
        fixedTimeStep=scene.world.dt,
        restitutionVelocityThreshold=scene.world.restitution_threshold,
        numSolverIterations=scene.options["iterations"],
        solverResidualThreshold=scene.options["residual_threshold"],
        contactSlop=scene.options["slop"],
        contactERP=scene.options["erp"],
        contactBreakingThreshold=scene.options["breaking_threshold"],
        enableConeFriction=int(scene.options["cone_friction"]),
        enableFileCaching=0,
    )
    rolling_friction = rolling_friction_of(scene) if scene.world.rolling_friction else 0
    return [make_body(body, scene, rolling_friction) for body in scene.bodies]


def state_of(made: int) -> list[list[float]]:
    position, (x, y, z, w) = pybullet.getBasePositionAndOrientation(made)
    return [position, [w, x, y, z], *pybullet.getBaseVelocity(made)]


def check_limits(scene: Scene, states: dict[int, list[list[float]]]) -> None:
    slabs = [body for body in scene.bodies if body.shape == "plane" and scene.options["floor"] == "box"]
    for position, _, _, spin in states.values():
        if math.hypot(*spin) * scene.world.dt > TURN_CAP:
            raise Unsupported("PyBullet caps spin at 45 degrees a step")
        if any(math.dist(position, slab.position) > SLAB[0] / 2 for slab in slabs):
            raise Unsupported("a body comes near the edge of the box floor")


def simulate(scene: Scene) -> Iterator[slipcheck.Frame]:
    made = make_world(scene)
    moving = [index for index, body in enumerate(scene.bodies) if body.motion != "static"]
    kinematic = [(made[index], body) for index, body in enumerate(scene.bodies) if body.motion == "kinematic"]
    fields = [index for index in moving if scene.bodies[index].shape == "heightfield"]
    for step in range(scene.world.steps + 1):
        states = {index: state_of(made[index]) for index in moving}
        for index in fields:  # whose bodies in PyBullet are off our position
            body = scene.bodies[index]
            position, (x, y, z, w) = pose_of(body, step * scene.world.dt)
            states[index] = [position, [w, x, y, z], body.velocity, body.angular_velocity]
        check_limits(scene, states)
        yield states
        for load in scene.loads_at(step):
            pybullet.applyExternalForce(made[load.body], BASE, load.force, states[load.body][0], pybullet.WORLD_FRAME)
            pybullet.applyExternalTorque(made[load.body], BASE, load.torque, pybullet.WORLD_FRAME)
        pybullet.stepSimulation()
        for handle, body in kinematic:  # PyBullet has none, so these are massless bodies that we carry along
            place(handle, body, (step + 1) * scene.world.dt)


if __name__ == "__main__":
    pybullet.connect(pybullet.DIRECT)
    slipcheck.serve(
        simulate,
        name="pybullet",
        version=version("pybullet"),
        pairs=slipcheck.pairs_of(SHAPES),
        features=["restitution", "loads", "kinematic", "materials", "rolling_friction"],
        combine={"friction": "product", "restitution": "product"},
        options=OPTIONS,
    )
