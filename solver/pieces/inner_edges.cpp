#include "solver/pieces/inner_edges.hpp"

#include "solver/pieces/geometry.hpp"

namespace slipcheck::solver {
namespace {

// As an angle, and of a triangle's extent: what rounding its corners to single precision does to it.
constexpr double mesh_rounding = 2e-6;

bool is_on_triangle(const Vec3& point, const std::array<Vec3, 3>& corners, double tolerance) {
  const Vec3 front = direction(cross(corners[1] - corners[0], corners[2] - corners[0]));
  for (int i = 0; i < 3; ++i) {
    const Vec3 edge = corners[(i + 1) % 3] - corners[i];
    if (dot(cross(edge, point - corners[i]), front) < -tolerance * norm(edge)) return false;
  }
  return std::abs(dot(point - corners[0], front)) <= tolerance;
}

// Whether a neighbour rises along `outward`, in the surface's frame, from the triangle's outermost edge or
// corner. Neighbours are found by their place, so the mesh need not share its points.
bool is_hidden(const Geometry& surface, int triangle, const Vec3& outward) {
  const auto height = [&](const Vec3& point) { return dot(point, outward); };
  std::array<Vec3, 3> corners = surface.corners_of(triangle);
  std::ranges::sort(corners, std::greater(), height);
  const double tolerance =
      mesh_rounding * std::max(norm(corners[1] - corners[0]), norm(corners[2] - corners[0]));
  const bool on_edge = height(corners[0] - corners[1]) <= tolerance;
  const Vec3 outermost = on_edge ? 0.5 * (corners[0] + corners[1]) : corners[0];
  const Vec3 around{tolerance, tolerance, tolerance};
  bool hidden = false;
  surface.tree.for_each_overlap({outermost - around, outermost + around}, [&](int other) {
    if (hidden || other == triangle) return;
    const std::array<Vec3, 3> neighbour = surface.corners_of(other);
    const auto rises = [&](const Vec3& corner) {
      return height(corner - outermost) > mesh_rounding * norm(corner - outermost);
    };
    hidden = std::ranges::any_of(neighbour, rises) && is_on_triangle(outermost, neighbour, tolerance);
  });
  return hidden;
}

Axis best_of(const Piece& triangle, const Piece& piece, std::span<const Vec3> normals, Axis best = {}) {
  for (const Vec3& normal : normals) {
    const double gap = separation(triangle, piece, normal);
    if (gap > best.gap) best = {normal, gap};
  }
  return best;
}

// The contact takes whichever real normal separates its pieces most.
void replace_hidden_normal(const PieceList& list, const Outlook& outlook, std::span<const Vec3> real,
                           PieceContact& contact) {
  const Piece& triangle = list.piece(contact, 0);
  const Piece& piece = list.piece(contact, 1);
  const Axis face = best_of(triangle, piece, triangle.face_normals());
  const Axis other = best_of(triangle, piece, real, face);
  const bool is_apart = contact.axis.gap > outlook.tolerance.slop;
  contact.axis = is_along(other.normal, face.normal, shared_normal_angle) ? face : other;
  // An overlap that only the new normal sees is none.
  if (is_apart && contact.axis.gap < -outlook.tolerance.slop) return;
  // In a crease, a corner that has sunk into one face is not quite over the other when it reaches it.
  const bool is_crease = std::ranges::none_of(
      real, [&](const Vec3& normal) { return is_along(normal, contact.axis.normal, shared_normal_angle); });
  const double beyond = is_crease ? outlook.tolerance.slop : 0;
  contact.points = points_along(triangle, piece, contact.axis, outlook, {beyond, 0});
}

}  // namespace

void find_points_on_surface(const PieceList& list, const BodyPair& pair, std::span<PieceContact> contacts) {
  Few<PieceContact*> hidden;
  Few<Vec3> real;
  for (PieceContact& contact : contacts) {
    const Piece& triangle = list.piece(contact, 0);
    const Piece& piece = list.piece(contact, 1);
    Axis& axis = contact.axis;
    if (has_face_along(triangle, axis.normal, mesh_rounding)) {
      axis = best_of(triangle, piece, triangle.face_normals());
    } else if (is_hidden(*pair.bodies[0]->geometry, contact.indices[0],
                         to_local(pair.poses[0].axes, axis.normal))) {
      hidden.push_back(&contact);
      continue;
    }
    contact.points = points_at_best(triangle, piece, axis, pair.outlook);
    const auto is_same = [&](const Vec3& normal) { return is_along(normal, axis.normal, mesh_rounding); };
    if (std::ranges::none_of(real, is_same)) real.push_back(axis.normal);
  }
  for (PieceContact* contact : hidden)
    replace_hidden_normal(list, pair.outlook, {real.data(), real.size()}, *contact);
}

}  // namespace slipcheck::solver
