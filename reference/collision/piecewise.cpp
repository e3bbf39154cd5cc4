#include "reference/collision/piecewise.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "reference/collision/inner_edges.hpp"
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

// The contacts of the triangles of a surface A with the pieces of B.
class SurfaceContacts {
 public:
  SurfaceContacts(const Solid& a, const Hull& surface, const Solid& b, const Hull& body,
                  std::vector<NearPair>& near)
      : a_(a),
        b_(b),
        surface_(surface),
        body_(body),
        size_(tolerances_of(a, b).size),
        slop_(tolerances_of(a, b).slop) {
    for (NearPair& pair : near) {
      pair.counts = !is_inner_normal(surface.with_piece(pair.a), pair.parting.normal);
      if (pair.counts && pair.parting.gap <= slop_) touching_.push_back(pair);
    }
  }

  // Where the nearest features give no normal, the triangle still stops what lies over it.
  Manifold of(const NearPair& pair) const {
    const Posed triangle(a_, pair.a), piece(b_, pair.b);
    const int face = side_of(pair);
    const bool by_features =
        pair.counts && !is_normal_of_face(surface_.with_piece(pair.a), pair.parting.normal);
    if (is_hidden(pair, by_features ? pair.parting.normal : surface_.to_world(triangle.piece.normals[face])))
      return {};
    if (by_features) return touch_pieces(triangle, piece, pair.parting);
    if (pair.counts) return touch_pieces(triangle, piece, {.first = face});
    // A ball's nearest feature is the face whenever it is over it.
    if (piece.piece.corners.size() == 1) return {};
    return over_triangle(triangle, face, piece, pair.parting.gap);
  }

 private:
  // What lies behind the face has sunk through it only if the two overlap, and else is on its other side. A
  // sharp corner at an inner edge is deeper than its overlap with either triangle, since it can leave each
  // sideways.
  Manifold over_triangle(const Posed& triangle, int face, const Posed& piece, double gap) const {
    const auto least_gap_of = [](const Manifold& manifold) {
      return manifold.points.empty() ? Real() : std::ranges::min(manifold.points, {}, &Contact::gap).gap;
    };
    Manifold manifold = touch_piece_face(triangle, face, piece);
    if (gap < 0 && least_gap_of(manifold) < 2 * gap - slop_) {
      Manifold reverse = touch_piece_face(triangle, 1 - face, piece);
      if (!reverse.points.empty() && least_gap_of(reverse) > least_gap_of(manifold))
        manifold = std::move(reverse);
    }
    const Real deepest = gap < 0 ? std::min(2 * gap, -size_ / 2) : -slop_;
    std::erase_if(manifold.points, [&](const Contact& point) { return point.gap < deepest; });
    return manifold;
  }

  // The face on whose side the piece is. A piece that has sunk in may be parted by a normal within the plane.
  int side_of(const NearPair& pair) const {
    const Hull triangle = surface_.with_piece(pair.a), piece = body_.with_piece(pair.b);
    const Vec3 up = triangle.to_world(triangle.piece->normals[0]);
    const double cosine = dot(up, pair.parting.normal);
    if (pair.counts || (pair.parting.gap > slop_ && std::abs(cosine) > 0.1)) return cosine > 0 ? 0 : 1;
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
  double size_, slop_;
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
