#include "reference/collision/inner_edges.hpp"

#include <algorithm>
#include <cmath>

namespace slipcheck::reference {
namespace {

bool is_over_triangle(const Piece& triangle, const Vec3& point, double margin) {
  for (int i = 0; i < 3; ++i) {
    const Vec3 &from = triangle.corners[i], &to = triangle.corners[(i + 1) % 3];
    if (dot(point - from, direction(cross(to - from, triangle.normals[0]))) > margin) return false;
  }
  return true;
}

bool holds_point(const Piece& triangle, const Vec3& point, double margin) {
  return std::abs(dot(point - triangle.corners[0], triangle.normals[0])) <= margin &&
         is_over_triangle(triangle, point, margin);
}

// Whether a neighbour rises from the triangle's edge or corner along `normal`, which is in the body frame.
// Neighbours are found by place and not by index, so points that are listed twice and T-junctions do no harm.
bool has_rising_neighbour(const Geometry& surface, const Piece& triangle, const Vec3& normal) {
  const double margin = 1e-9 * triangle.bound + 1e-14 * triangle.arm;
  const double top = dot(triangle.top_point(normal), normal);
  Vec3 sum;
  int count = 0;
  for (const Vec3& corner : triangle.corners) {
    if (dot(corner, normal) < top - margin) continue;
    sum += corner;
    ++count;
  }
  const Vec3 point = sum / count;
  return std::ranges::any_of(surface.tree.near(point, margin), [&](int index) {
    const Piece& neighbour = surface.pieces[index];
    return dot(neighbour.top_point(normal), normal) > top + margin + 1e-9 * neighbour.bound &&
           holds_point(neighbour, point, margin);
  });
}

}  // namespace

bool is_normal_of_face(const Hull& triangle, const Vec3& normal) {
  return norm(cross(triangle.piece->normals[0], triangle.to_body(normal))) <= 1e-8;
}

bool is_inner_normal(const Hull& piece, const Vec3& normal) {
  return piece.geometry->surface && !is_normal_of_face(piece, normal) &&
         has_rising_neighbour(*piece.geometry, *piece.piece, piece.to_body(normal));
}

std::optional<Distance> face_sunk_into(const Hull& triangle, const Hull& other) {
  if (!triangle.geometry->surface) return std::nullopt;
  const Vec3 up = triangle.to_world(triangle.piece->normals[0]);
  const Distance face = std::ranges::max(Distance{up, gap_along(triangle, other, up)},
                                         Distance{-up, gap_along(triangle, other, -up)}, {}, &Distance::gap);
  const Vec3 lowest = other.centre + other.to_world(other.piece->top_point(other.to_body(-face.normal)));
  if (!is_over_triangle(*triangle.piece, triangle.to_body(lowest - triangle.centre),
                        1e-9 * triangle.piece->bound))
    return std::nullopt;
  return face;
}

}  // namespace slipcheck::reference
