#include "reference/collision/piecewise.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reference/collision/merge.hpp"
#include "reference/collision/overlap.hpp"
#include "reference/collision/tolerances.hpp"
#include "scene/interrupt.hpp"

namespace slipcheck::reference {
namespace {

// A piece of A and one of B that are within reach.
struct NearPair {
  int a = 0, b = 0;
  Parting parting;
  bool counts = true;  // its normal is not that of an inner edge or corner
};

bool holds_point(const Piece& triangle, const Vec3& point, double margin) {
  const Vec3& normal = triangle.normals[0];
  for (int i = 0; i < 3; ++i) {
    const Vec3 &from = triangle.corners[i], &to = triangle.corners[(i + 1) % 3];
    if (dot(point - from, direction(cross(to - from, normal))) > margin) return false;
  }
  return std::abs(dot(point - triangle.corners[0], normal)) <= margin;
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

// The contacts of the triangles of a surface A with the pieces of B.
class SurfaceContacts {
 public:
  SurfaceContacts(const Solid& a, const Hull& surface, const Solid& b, const Hull& body,
                  std::vector<NearPair>& near)
      : a_(a), b_(b), surface_(surface), body_(body), slop_(tolerances_of(a, b).slop) {
    for (NearPair& pair : near) {
      const Piece& triangle = a.geometry->pieces[pair.a];
      const Vec3 normal = surface.to_body(pair.parting.normal);
      pair.counts = is_along_face(pair) || !has_rising_neighbour(*a.geometry, triangle, normal);
      deepest_ = std::min(deepest_, pair.parting.gap);
      if (pair.counts && pair.parting.gap <= slop_) touching_.push_back(pair);
    }
  }

  // Where the nearest features give no normal, the triangle still stops what lies over it.
  Manifold of(const NearPair& pair) const {
    const Posed triangle(a_, pair.a), piece(b_, pair.b);
    const int face = side_of(pair);
    const bool by_features = pair.counts && !is_along_face(pair);
    if (is_hidden(pair, by_features ? pair.parting.normal : surface_.to_world(triangle.piece.normals[face])))
      return {};
    if (by_features) return touch_pieces(triangle, piece, pair.parting);
    if (pair.counts) return touch_pieces(triangle, piece, {.first = face});
    // A ball's nearest feature is the face whenever it is over it.
    if (piece.piece.corners.size() == 1) return {};
    Manifold manifold = touch_piece_face(triangle, face, piece);
    const Real passed = 2 * deepest_ - slop_;  // what is deeper is on the other side
    std::erase_if(manifold.points, [&](const Contact& point) { return point.gap < passed; });
    return manifold;
  }

 private:
  bool is_along_face(const NearPair& pair) const {
    const Vec3& normal = a_.geometry->pieces[pair.a].normals[0];
    return norm(cross(normal, surface_.to_body(pair.parting.normal))) <= 1e-8;
  }

  // The face on whose side the piece is. A piece that has sunk in may be parted by a normal within the plane.
  int side_of(const NearPair& pair) const {
    const Hull triangle = surface_.with_piece(pair.a), piece = body_.with_piece(pair.b);
    const Vec3 up = triangle.to_world(triangle.piece->normals[0]);
    const double cosine = dot(up, pair.parting.normal);
    if (pair.parting.gap > slop_ && std::abs(cosine) > 0.1) return cosine > 0 ? 0 : 1;
    if (pair.counts) return cosine > 0 ? 0 : 1;
    return gap_along(triangle, piece, up) >= gap_along(triangle, piece, -up) ? 0 : 1;
  }

  // A body that lies on top of a closed surface is level with the back of the walls below. They are behind
  // the plane in which it touches, so they cannot stop it from sliding along that plane.
  bool is_hidden(const NearPair& pair, const Vec3& normal) const {
    return std::ranges::any_of(touching_, [&](const NearPair& other) {
      const Vec3& up = other.parting.normal;
      if (other.b != pair.b || dot(up, normal) > 0.5) return false;
      const Hull triangle = surface_.with_piece(pair.a), support = surface_.with_piece(other.a);
      const auto is_behind = [&](const Hull& one, const Hull& face, const Vec3& unit) {
        return one.extent(unit) <= face.extent(unit) + slop_;
      };
      if (!is_behind(triangle, support, up)) return false;
      // Of two that hide each other, the one whose plane the body is further over stays.
      if (!pair.counts || !is_behind(support, triangle, normal)) return true;
      return other.parting.gap > pair.parting.gap + slop_ / 20 && pair.parting.gap < 0;
    });
  }

  const Solid &a_, &b_;
  const Hull &surface_, &body_;
  double slop_;
  double deepest_ = 0;
  std::vector<NearPair> touching_;
};

}  // namespace

std::vector<Manifold> collide_piecewise(std::span<const Solid> solids, int a, int b, double reach,
                                        Seams* seams) {
  const Solid &one = solids[a], &other = solids[b];
  const Tolerances tolerances = tolerances_of(one, other);
  const Hull hull_a = hull_of(one, {}), hull_b = hull_of(other, {});
  reach += 4 * tolerances.rounding;
  std::vector<NearPair> near;
  for (const auto& [first, second] : near_pieces(hull_a, hull_b, reach)) {
    checkpoint();
    const Parting parting = parting_of(hull_a.with_piece(first), hull_b.with_piece(second), reach);
    if (parting.gap <= reach) near.push_back({first, second, parting});
  }
  std::optional<SurfaceContacts> surface;
  if (one.geometry->surface) surface.emplace(one, hull_a, other, hull_b, near);

  std::vector<Manifold> manifolds;
  for (const NearPair& pair : near) {
    Manifold manifold =
        surface ? surface->of(pair) : touch_pieces({one, pair.a}, {other, pair.b}, pair.parting);
    manifold.a = a;
    manifold.b = b;
    manifolds.push_back(seams != nullptr ? seams->smoothed(std::move(manifold), pair.a, pair.b)
                                         : std::move(manifold));
  }
  return merged(std::move(manifolds), tolerances.size);
}

}  // namespace slipcheck::reference
