#include "solver/pieces/piece.hpp"

#include "slipcheck/error.hpp"

namespace slipcheck::solver {
namespace {

void place_polytope(Piece& piece, const Polytope& polytope, const Vec3& scale) {
  piece.polytope = &polytope;
  for (const Vec3& corner : polytope.corners)
    piece.corners.push_back(to_world(piece.axes, times(scale, corner)));
  for (const Vec3& unit : polytope.directions) piece.directions.push_back(to_world(piece.axes, unit));
}

}  // namespace

Piece convex_piece(const Collider& collider, const Polytope* hull) {
  Piece piece{collider};
  switch (collider.shape) {
    case Shape::plane:
      piece.directions = {collider.axes[2]};
      return piece;
    case Shape::cylinder:
      piece.directions = {collider.axes[2], -collider.axes[2]};
      return piece;
    case Shape::box:
      place_polytope(piece, unit_cube(), collider.core);
      return piece;
    case Shape::capsule:
      place_polytope(piece, unit_segment(), collider.core);
      return piece;
    case Shape::sphere:
      place_polytope(piece, unit_point(), {});
      return piece;
    case Shape::hull:
      place_polytope(piece, *hull, {1, 1, 1});
      return piece;
    case Shape::compound:
    case Shape::mesh:
    case Shape::heightfield:
      break;
  }
  throw InputError("the float solver needs a convex shape for a piece");
}

Piece triangle_piece(const Collider& surface, const std::array<Vec3, 3>& corners) {
  const Vec3 middle = (corners[0] + corners[1] + corners[2]) / 3;
  Piece piece{{.shape = Shape::mesh,
               .size = HUGE_VAL,
               .position = surface.position + to_world(surface.axes, middle),
               .axes = surface.axes},
              &triangle_layout()};
  const Vec3 front =
      to_world(surface.axes, direction(cross(corners[1] - corners[0], corners[2] - corners[0])));
  piece.directions = {front, -front};
  for (const Vec3& corner : corners) {
    piece.corners.push_back(to_world(surface.axes, corner - middle));
    piece.core = merged({{}, piece.core}, {{}, absolute(corner - middle)}).high;
  }
  for (int i = 0; i < 3; ++i)
    piece.directions.push_back(direction(cross(piece.corners[(i + 1) % 3] - piece.corners[i], front)));
  return piece;
}

// On a convex polytope, a corner without a further neighbour is the furthest of all.
int furthest_corner(const Piece& piece, const Vec3& toward, int start) {
  double most = dot(piece.corners[start], toward);
  for (int corner = start;;) {
    const int before = corner;
    for (const int neighbour : piece.polytope->neighbours[before]) {
      const double along = dot(piece.corners[neighbour], toward);
      corner = along > most ? neighbour : corner;
      most = std::max(most, along);
    }
    if (corner == before) return corner;
  }
}

double extent_along(const Piece& piece, const Vec3& unit) {
  if (piece.shape == Shape::plane) return 0;
  if (piece.shape == Shape::cylinder)
    return piece.core.x * norm(cross(unit, piece.axes[2])) +
           piece.core.z * std::abs(dot(unit, piece.axes[2]));
  double most = -HUGE_VAL;
  for (const Vec3& corner : piece.corners) most = std::max(most, dot(corner, unit));
  return most + piece.radius;
}

bool has_face_along(const Piece& piece, const Vec3& unit, double angle) {
  return std::ranges::any_of(piece.face_normals(),
                             [&](const Vec3& normal) { return is_along(normal, unit, angle); });
}

}  // namespace slipcheck::solver
