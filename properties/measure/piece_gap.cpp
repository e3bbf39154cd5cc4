#include "properties/measure/piece_gap.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace slipcheck {
namespace {

// Shares of the size of D. The bounds have met within the first, which is some 500 roundings. Within the
// second of the origin, a simplex no longer gives a direction that is good enough.
constexpr double bounds_meet = 1e-13;
constexpr double simplex_limit = 1e-7;

// A rim takes a step or two for each bit, and a polytope far fewer.
constexpr int most_supports = 128;

// D of the header.
struct CoreDifference {
  const Piece& a;
  const Piece& b;

  Vec3 support(const Vec3& way) const { return core_support(a, way) - core_support(b, -way); }
};

struct Simplex {
  std::array<Vec3, 4> points{};  // the newest first
  std::size_t count = 0;
  Vec3 nearest{};  // to the origin
};

// The foot of the perpendicular from the origin, if it falls within the simplex.
std::optional<Vec3> foot_within(const Simplex& simplex) {
  const auto& [a, b, c, d] = simplex.points;
  if (simplex.count == 1) return a;
  if (simplex.count == 2) {
    const Vec3 edge = b - a;
    if (dot(a, edge) >= 0 || dot(b, edge) <= 0) return std::nullopt;
    return cross(edge, cross(a, edge)) / dot(edge, edge);
  }
  if (simplex.count == 3) {
    const Vec3 area = cross(b - a, c - a);
    if (std::min({dot(cross(a, b - a), area), dot(cross(b, c - b), area), dot(cross(c, a - c), area)}) <= 0)
      return std::nullopt;
    return dot(a, area) / dot(area, area) * area;
  }
  const auto [least, most] =
      std::minmax({dot(b, cross(c, d)), -dot(a, cross(c, d)), dot(a, cross(b, d)), -dot(a, cross(b, c))});
  return least > 0 || most < 0 ? std::optional(Vec3{}) : std::nullopt;
}

// The side that is nearest to the origin, of those that hold the newest point.
Simplex nearest_side(Simplex simplex) {
  if (const std::optional<Vec3> foot = foot_within(simplex)) {
    simplex.nearest = *foot;
    return simplex;
  }
  Simplex best{.nearest = {HUGE_VAL, 0, 0}};
  for (std::size_t dropped = 1; dropped < simplex.count; ++dropped) {
    Simplex side = simplex;
    side.points.at(dropped) = side.points.at(--side.count);
    side = nearest_side(side);
    if (dot(side.nearest, side.nearest) < dot(best.nearest, best.nearest)) best = side;
  }
  return best;
}

struct GapBounds {
  double lower = -HUGE_VAL;
  double upper = HUGE_VAL;
};

GapBounds bounds_by_simplex(const CoreDifference& difference, double size, double beyond) {
  const Vec3 first = difference.a.corners[0] - difference.b.corners[0];
  Simplex simplex{{first}, 1, first};
  GapBounds bounds{.upper = norm(first)};
  for (int count = 0; count < most_supports && bounds.upper > simplex_limit * size; ++count) {
    const Vec3 point = difference.support(-simplex.nearest);
    bounds.lower = std::max(bounds.lower, dot(point, simplex.nearest) / bounds.upper);
    if (bounds.lower >= std::min(beyond, bounds.upper - bounds_meet * size)) break;
    const auto& kept = simplex.points;
    simplex = nearest_side({{point, kept[0], kept[1], kept[2]}, simplex.count + 1});
    if (!(norm(simplex.nearest) < bounds.upper)) break;
    bounds.upper = norm(simplex.nearest);
  }
  return bounds;
}

struct Facet {
  std::array<Vec3, 3> corners;  // anticlockwise as seen from outside
  Vec3 normal;
  double offset = 0;  // of its plane along the normal; without bound if it has no area
};

Facet facet_of(const Vec3& a, const Vec3& b, const Vec3& c) {
  // The two long sides of a needle are all but parallel, so the product leaves out the longest.
  const std::array sides{b - a, c - b, a - c};
  const auto longest =
      std::ranges::max_element(sides, {}, [](const Vec3& side) { return dot(side, side); }) - sides.begin();
  const Vec3 normal = direction(cross(sides.at((longest + 1) % 3), sides.at((longest + 2) % 3)));
  return {{a, b, c}, normal, normal == Vec3{} ? HUGE_VAL : dot(normal, a)};
}

// Empty if D has no volume.
std::vector<Facet> first_tetrahedron(const CoreDifference& difference, double size) {
  const Vec3 way{0.48, 0.6, 0.64};
  const Vec3 a = difference.support(way);
  const auto furthest_from_a = [&](const Vec3& axis) {
    const Vec3 ahead = difference.support(axis);
    const Vec3 behind = difference.support(-axis);
    return dot(ahead - a, axis) > dot(a - behind, axis) ? ahead : behind;
  };
  Vec3 b = difference.support(-way);
  Vec3 c = furthest_from_a(any_across(b - a));
  const Vec3 normal = direction(cross(b - a, c - a));
  const Vec3 d = furthest_from_a(normal);
  if (std::abs(dot(d - a, normal)) <= bounds_meet * size) return {};
  if (dot(d - a, normal) > 0) std::swap(b, c);
  return {facet_of(a, b, c), facet_of(b, a, d), facet_of(c, b, d), facet_of(a, c, d)};
}

// Takes the facet into the hole with this outline, if it shares an edge and the outline stays one simple
// loop.
bool widen_hole(std::vector<Vec3>& outline, const Facet& facet) {
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t count = outline.size();
    const std::size_t from = std::ranges::find(outline, facet.corners.at((i + 1) % 3)) - outline.begin();
    if (from == count || outline[(from + 1) % count] != facet.corners.at(i)) continue;
    const Vec3& third = facet.corners.at((i + 2) % 3);
    const auto next = outline.begin() + static_cast<std::ptrdiff_t>((from + 1) % count);
    if (std::ranges::count(outline, third) == 0) {
      outline.insert(next, third);
      return true;
    }
    if (count > 3 && outline[(from + 2) % count] == third) {
      outline.erase(next);
      return true;
    }
  }
  return false;
}

// Replaces `first`, and the facets around it that `point` is not clearly inside, by a cone to that point. The
// hole grows one facet at a time, so that the surface stays closed whatever rounding says of each.
void expand_to(std::vector<Facet>& facets, std::vector<Facet>::iterator first, const Vec3& point,
               double margin) {
  std::vector<Vec3> outline(first->corners.begin(), first->corners.end());
  facets.erase(first);
  const auto is_taken = [&](const Facet& facet) {
    return dot(facet.normal, point) - facet.offset > -margin && widen_hole(outline, facet);
  };
  for (std::size_t before = 0; before != facets.size();) {
    before = facets.size();
    std::erase_if(facets, is_taken);
  }
  for (std::size_t i = 0; i < outline.size(); ++i)
    facets.push_back(facet_of(outline[i], outline[(i + 1) % outline.size()], point));
}

// The best lower bound. Offsets have a sign, so the first polytope need not hold the origin.
double gap_by_polytope(const CoreDifference& difference, std::vector<Facet> facets, double size) {
  double lower = -HUGE_VAL;
  for (int count = 0; count < most_supports && !facets.empty(); ++count) {
    const auto nearest = std::ranges::min_element(facets, {}, &Facet::offset);
    const Vec3 point = difference.support(nearest->normal);
    lower = std::max(lower, -dot(point, nearest->normal));
    if (-nearest->offset - lower <= bounds_meet * size) break;
    expand_to(facets, nearest, point, bounds_meet * size / 16);
  }
  return lower;
}

double span_of_core(const Piece& piece) {
  double squared = 0;
  for (const Vec3& corner : piece.corners)
    squared = std::max(squared, dot(corner - piece.corners[0], corner - piece.corners[0]));
  return std::sqrt(squared) + norm(piece.disc);
}

}  // namespace

double piece_gap(const Piece& a, const Piece& b, double beyond) {
  const CoreDifference difference{a, b};
  const double radii = a.radius + b.radius;
  const double size = span_of_core(a) + span_of_core(b);
  const GapBounds bounds = bounds_by_simplex(difference, size, beyond + radii);
  if (bounds.lower >= beyond + radii) return beyond;
  double gap = bounds.upper;
  if (bounds.lower <= 0 || bounds.upper <= simplex_limit * size) {
    if (std::vector<Facet> facets = first_tetrahedron(difference, size); !facets.empty())
      gap = std::max(bounds.lower, gap_by_polytope(difference, std::move(facets), size));
  }
  return std::min(gap - radii, beyond);
}

}  // namespace slipcheck
