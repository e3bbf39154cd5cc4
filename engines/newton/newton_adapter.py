"""Newton as a slipcheck engine, on the CPU, with its own collision pipeline."""

from collections.abc import Iterator
from typing import Any

import newton
import numpy
import warp
from newton_solvers import OPTIONS, SOLVERS

import slipcheck
from slipcheck import Body, Scene, Unsupported

WORLD = -1  # the body to which static shapes belong


def transform_of(body: Body) -> Any:
    w, x, y, z = body.orientation
    return warp.transform(warp.vec3(*body.position), warp.quat(x, y, z, w))


def add_shape(builder: Any, owner: int, body: Body, scene: Scene) -> None:
    world, options = scene.world, scene.options
    config = newton.ModelBuilder.ShapeConfig(
        density=0,  # a shape adds nothing to its body's mass
        # Each solver's rule gives two equal values back unchanged.
        mu=world.friction if body.friction is None else body.friction,
        restitution=world.restitution if body.restitution is None else body.restitution,
        mu_torsional=world.spinning_friction,
        mu_rolling=0,
        gap=world.speculative_distance / 2 if options["gap"] == "scene" else None,  # two shapes' gaps add up
        **{key: options[key] for key in ("ke", "kd", "kf")},
    )
    common = {"body": owner, "cfg": config, "xform": transform_of(body) if owner == WORLD else None}
    match body.shape:
        case "sphere":
            builder.add_shape_sphere(radius=body.radius, **common)
        case "box":
            builder.add_shape_box(**dict(zip(("hx", "hy", "hz"), body.half_extents, strict=True)), **common)
        case "capsule":
            builder.add_shape_capsule(radius=body.radius, half_height=body.half_length, **common)
        case "plane":
            builder.add_shape_plane(width=0, length=0, **common)  # without bounds
        case _:
            raise Unsupported(f"the adapter does not map the shape {body.shape}")


def make_model(scene: Scene) -> tuple[Any, dict[int, int]]:
    """The model, and for the index of each dynamic body in the scene its index in the model."""
    builder = newton.ModelBuilder(gravity=warp.vec3(*scene.world.gravity))
    builder.balance_inertia = False
    SOLVERS[scene.options["solver"]].register(builder)
    moving: dict[int, int] = {}
    for index, body in enumerate(scene.bodies):
        if body.motion == "dynamic":
            inertia = warp.mat33(numpy.diag(body.inertia))
            moving[index] = builder.add_body(xform=transform_of(body), mass=body.mass, inertia=inertia)
            builder.body_qd[-1] = warp.spatial_vector(*body.velocity, *body.angular_velocity)
        add_shape(builder, moving.get(index, WORLD), body, scene)
    if scene.options["solver"] == "vbd":
        builder.color()
    model = builder.finalize(device="cpu")
    given = numpy.reshape([numpy.diag(scene.bodies[index].inertia) for index in moving], (-1, 3, 3))
    if not numpy.allclose(model.body_inertia.numpy(), given, rtol=1e-6, atol=0):
        raise Unsupported("Newton enlarges a moment of inertia under 1e-10 kg m², or a millionth of the largest")
    return model, moving


def simulate(scene: Scene) -> Iterator[slipcheck.Frame]:
    substeps = scene.options["substeps"]
    model, moving = make_model(scene)
    pipeline = newton.CollisionPipeline(model)
    contacts, control, now, later = pipeline.contacts(), model.control(), model.state(), model.state()
    solver = SOLVERS[scene.options["solver"]].make(model, scene)
    newton.eval_ik(model, now, now.joint_q, now.joint_qd)  # Featherstone reads the free joints, not the bodies

    def frame() -> slipcheck.Frame:
        poses, twists = now.body_q.numpy(), now.body_qd.numpy()
        return {index: [*poses[made, [0, 1, 2, 6, 3, 4, 5]], *twists[made]] for index, made in moving.items()}

    yield frame()
    for step in range(scene.world.steps):
        for _ in range(substeps):
            now.clear_forces()
            for load in scene.loads_at(step):
                now.body_f.numpy()[moving[load.body]] += [*load.force, *load.torque]  # on the CPU this is a view
            pipeline.collide(now, contacts)
            solver.step(now, later, control, contacts, scene.world.dt / substeps)
            now, later = later, now
        yield frame()


if __name__ == "__main__":
    chosen = SOLVERS[slipcheck.read_arguments(OPTIONS)["solver"]]
    slipcheck.serve(
        simulate,
        name="newton",
        version=newton.__version__,
        precision="float32",
        features=["loads", "materials", *chosen.features],
        combine=chosen.combine,
        options=OPTIONS,
    )
