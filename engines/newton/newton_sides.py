"""Newton's meshes and heightfields have one side, and push a body that is behind them through to the front."""

from typing import Any

import numpy
import warp

from slipcheck import Body, Scene, Unsupported


def corners_of(surface: Body) -> Any:
    """Each triangle's three points, in the body frame."""
    if surface.shape == "mesh":
        return numpy.array(surface.points, dtype=float)[numpy.array(surface.triangles)]
    rows, columns = numpy.shape(surface.heights)
    x, y = numpy.meshgrid(numpy.arange(columns) - (columns - 1) / 2, numpy.arange(rows) - (rows - 1) / 2)
    grid = numpy.dstack([x * surface.cell[0], y * surface.cell[1], surface.heights])
    low, right, high, left = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return numpy.stack([low, right, high, low, high, left], axis=2).reshape(-1, 3, 3)


def is_behind(point: Any, corners: Any) -> bool:
    """Whether, of the triangles that the point is straight over or under, the nearest faces away."""
    edges, offsets = numpy.roll(corners, -1, axis=1) - corners, point - corners
    normals = numpy.cross(edges[:, 0], edges[:, 1])
    areas = numpy.linalg.norm(normals, axis=1)
    over = (numpy.einsum("tki,ti->tk", numpy.cross(edges, offsets), normals) >= 0).all(axis=1) & (areas > 0)
    heights = numpy.einsum("ti,ti->t", offsets[over, 0], normals[over]) / areas[over]
    if heights.size == 0:
        return False
    nearest = heights[numpy.abs(heights).argmin()]
    # Over a ridge, the point is straight over none of the near triangles.
    along = numpy.einsum("tki,tki->tk", offsets, edges) / numpy.maximum((edges**2).sum(axis=2), 1e-300)
    to_edges = numpy.linalg.norm(offsets - along.clip(0, 1)[..., None] * edges, axis=2).min()
    return bool(-to_edges * (1 + 1e-9) <= nearest < 0)


def decline_bodies_behind_surfaces(scene: Scene) -> None:
    for surface in (body for body in scene.bodies if body.shape in ("mesh", "heightfield")):
        corners = corners_of(surface)
        turn = warp.quat(*surface.orientation[1:], surface.orientation[0])
        for body in (body for body in scene.bodies if body.motion == "dynamic"):
            point = warp.quat_rotate_inv(turn, warp.vec3(*numpy.subtract(body.position, surface.position)))
            if is_behind(numpy.array(point), corners):
                raise Unsupported(f"Newton's {surface.shape} has one side, and {body.name} starts behind it")
