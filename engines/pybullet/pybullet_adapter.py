"""PyBullet as a slipcheck engine. Its bodies are multibodies without links, as `loadURDF` makes them."""

import math
from collections.abc import Iterator
from importlib.metadata import version

import pybullet

import slipcheck
from slipcheck import Body, Option, Scene, Unsupported

OPTIONS = {
    "iterations": Option(50, least=1, most=100_000, cures=[500]),
    "residual_threshold": Option(1e-7, least=0, most=1, cures=[0]),
    "slop": Option(1e-5, least=0, most=1, cures=[0]),
    "erp": Option(0.08, least=0, most=1, cures=[0]),
    "breaking_threshold": Option(0.02, least=0, most=1, cures=[1e-5]),
    "cone_friction": Option(True),
    "floor": Option("plane", choices=["plane", "box"], cures=["box"]),
    "box_rounding": Option(1e-4, least=0, most=1),  # as in engines/adapter/adapter.hpp
}

BASE = -1  # the link index of a body itself
FRICTION_CAP = 10  # Bullet clamps the combined coefficient to this
TURN_CAP = math.pi / 4  # in a step. Beyond it a body keeps its angular velocity, and turns by less than that says
SLAB = [100, 100, 5]  # m: the half extents of the box in PyBullet's plane.urdf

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


def make_shape(body: Body, floor: str) -> int:
    sizes: dict[str, object]
    match body.shape:
        case "sphere":
            kind, sizes = pybullet.GEOM_SPHERE, {"radius": body.radius}
        case "box":
            kind, sizes = pybullet.GEOM_BOX, {"halfExtents": body.half_extents}
        case "capsule":
            kind, sizes = pybullet.GEOM_CAPSULE, {"radius": body.radius, "height": 2 * body.half_length}
        case "plane" if floor == "box":
            kind, sizes = pybullet.GEOM_BOX, {"halfExtents": SLAB, "collisionFramePosition": [0, 0, -SLAB[2]]}
        case "plane":
            kind, sizes = pybullet.GEOM_PLANE, {"planeNormal": [0, 0, 1]}
        case _:
            raise Unsupported(f"the adapter does not map the shape {body.shape}")
    return int(pybullet.createCollisionShape(kind, **sizes))


def make_body(body: Body, scene: Scene) -> int:
    world, dynamic = scene.world, body.motion == "dynamic"
    position, orientation = pose_of(body)
    shape = make_shape(body, scene.options["floor"])
    made = int(pybullet.createMultiBody(body.mass if dynamic else 0, shape, -1, position, orientation))
    pybullet.changeDynamics(
        made,
        BASE,
        # Both are combined by their product, and the world's values are combined already.
        lateralFriction=math.sqrt(world.friction) if body.friction is None else body.friction,
        restitution=math.sqrt(world.restitution) if body.restitution is None else body.restitution,
        linearDamping=0,
        angularDamping=0,
        maxJointVelocity=1e30,  # by default 100, for each component of a free body's velocities too
    )
    if dynamic:
        pybullet.changeDynamics(made, BASE, localInertiaDiagonal=body.inertia)
    if body.shape == "box":
        pybullet.changeDynamics(made, BASE, collisionMargin=scene.options["box_rounding"] * min(body.half_extents))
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
    )
    return [make_body(body, scene) for body in scene.bodies]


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
    for step in range(scene.world.steps + 1):
        states = {index: state_of(made[index]) for index in moving}
        check_limits(scene, states)
        yield states
        for load in scene.loads_at(step):
            pybullet.applyExternalForce(made[load.body], BASE, load.force, states[load.body][0], pybullet.WORLD_FRAME)
            pybullet.applyExternalTorque(made[load.body], BASE, load.torque, pybullet.WORLD_FRAME)
        pybullet.stepSimulation()
        for handle, body in kinematic:  # PyBullet has none, so these are massless bodies that we carry along
            pybullet.resetBasePositionAndOrientation(handle, *pose_of(body, (step + 1) * scene.world.dt))
            pybullet.resetBaseVelocity(handle, body.velocity, body.angular_velocity)


if __name__ == "__main__":
    pybullet.connect(pybullet.DIRECT)
    slipcheck.serve(
        simulate,
        name="pybullet",
        version=version("pybullet"),
        features=["restitution", "loads", "kinematic", "materials"],
        combine={"friction": "product", "restitution": "product"},
        options=OPTIONS,
    )
