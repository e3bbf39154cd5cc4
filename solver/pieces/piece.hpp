#pragma once

// A convex piece of a body at a pose: a plane, a cylinder, or a polytope grown by a radius.

#include <span>

#include "solver/collision/collider.hpp"
#include "solver/pieces/few.hpp"
#include "solver/pieces/polytope.hpp"

namespace slipcheck::solver {

// A triangle has the shape `mesh`, and an infinite size like a plane.
struct Piece : Collider {
  const Polytope* polytope = nullptr;  // null for a plane or a cylinder
  // Those of the polytope, or the normals of the other shapes' faces, along the world's axes. Corners are
  // measured from `position`.
  Few<Vec3> corners, directions;

  bool is_triangle() const { return shape == Shape::mesh; }
  std::span<const Vec3> face_normals() const {
    return {directions.data(), polytope != nullptr ? polytope->faces.size() : directions.size()};
  }
};

// `hull` is given for that shape alone.
Piece convex_piece(const Collider& collider, const Polytope* hull);

// The corners are in the frame of `surface`.
Piece triangle_piece(const Collider& surface, const std::array<Vec3, 3>& corners);

// The index of the corner that lies furthest along `toward`. The search goes from `start` by the edges.
int furthest_corner(const Piece& piece, const Vec3& toward, int start = 0);

// How far the piece reaches from its position along a unit vector. A plane must be asked along its normal.
double extent_along(const Piece& piece, const Vec3& unit);

// How far `b` lies beyond `a` along a unit vector. It is at most their signed distance.
inline double separation(const Piece& a, const Piece& b, const Vec3& unit) {
  return dot(b.position - a.position, unit) - extent_along(a, unit) - extent_along(b, -unit);
}

// Whether the piece has a face whose outward normal is within `angle` rad of `unit`.
bool has_face_along(const Piece& piece, const Vec3& unit, double angle);

// The part of `v` that is square to a unit vector.
inline Vec3 across(const Vec3& v, const Vec3& unit) { return v - dot(v, unit) * unit; }

// Its direction, or that of `fallback` if there is none. Taken twice, since little may be left of `v`.
inline Vec3 direction_across(const Vec3& v, const Vec3& unit, const Vec3& fallback) {
  const Vec3 found = across(direction(across(v, unit)), unit);
  return dot(found, found) > 0.25 ? direction(found) : fallback;
}

}  // namespace slipcheck::solver
