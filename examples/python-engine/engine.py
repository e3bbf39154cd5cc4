"""A small engine for balls on fixed planes, with its adapter.

slipcheck check --engine 'exec:python3 examples/python-engine/engine.py'
"""

import math
from collections.abc import Iterator

import slipcheck

Vector = list[float]


def add(a: Vector, b: Vector, scale: float = 1) -> Vector:
    return [x + scale * y for x, y in zip(a, b, strict=True)]


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def collide(ball: slipcheck.Body, plane: slipcheck.Body, world: slipcheck.World) -> None:
    """Solves the contact exactly. The impulses are per unit of the ball's mass, in m/s."""
    w, x, y, z = plane.orientation
    normal = [2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)]
    gap = dot(add(ball.position, plane.position, -1), normal) - ball.radius
    push = max(0, -max(gap, 0) / world.dt - dot(ball.velocity, normal))  # it may close its gap, and no more
    velocity = add(ball.velocity, cross(normal, ball.angular_velocity), ball.radius)  # of the touching point
    slip = add(velocity, normal, -dot(velocity, normal))
    spin_gain = ball.mass * ball.radius / ball.inertia[0]  # rad/s for each m/s of friction
    # Friction takes this share of the slip from the centre: enough to end the slip, or all that the cone allows.
    share = min(1 / (1 + spin_gain * ball.radius), world.friction * push / (math.hypot(*slip) or 1))
    ball.velocity = add(add(ball.velocity, normal, push), slip, -share)
    ball.angular_velocity = add(ball.angular_velocity, cross(normal, slip), share * spin_gain)
    ball.position = add(ball.position, normal, 0.2 * max(0, -gap))  # out of overlap, without gaining speed


def move(ball: slipcheck.Body, dt: float) -> None:
    ball.position = add(ball.position, ball.velocity, dt)
    rate = math.hypot(*ball.angular_velocity)
    cosine, turn = math.cos(rate * dt / 2), [math.sin(rate * dt / 2) * c / (rate or 1) for c in ball.angular_velocity]
    w, *axis = ball.orientation
    ball.orientation = [cosine * w - dot(turn, axis), *add(add(cross(turn, axis), axis, cosine), turn, w)]


def simulate(scene: slipcheck.Scene) -> Iterator[slipcheck.Frame]:
    world = scene.world
    balls = [body for body in scene.bodies if body.motion == "dynamic"]
    planes = [body for body in scene.bodies if body.shape == "plane"]
    if len(planes) > 1 or any(ball.shape != "sphere" or len(set(ball.inertia)) > 1 for ball in balls):
        raise slipcheck.Unsupported("it has one plane at most, and balls with one moment of inertia")
    yield scene.bodies  # a body has the four parts of a state
    for step in range(world.steps):
        for load in scene.loads_at(step):
            ball = scene.bodies[load.body]
            ball.velocity = add(ball.velocity, load.force, world.dt / ball.mass)
            ball.angular_velocity = add(ball.angular_velocity, load.torque, world.dt / ball.inertia[0])
        for ball in balls:
            ball.velocity = add(ball.velocity, world.gravity, world.dt)
            for plane in planes:
                collide(ball, plane, world)
            move(ball, world.dt)
        yield scene.bodies


if __name__ == "__main__":
    slipcheck.serve(simulate, name="example", version="1.0", pairs=["plane-sphere"], features=["loads"])
