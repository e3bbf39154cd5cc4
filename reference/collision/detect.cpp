#include "reference/collision/detect.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "reference/collision/pairs.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::reference {
namespace {

// What the broad phase knows of a body. Double is enough, because its tests leave a wide margin.
struct Bounds {
  int index = 0;
  Vec3 centre, velocity;
  double radius = 0;
  double turning_speed = 0;  // m/s: how fast rotation alone can move the surface outwards
  double from = 0, to = 0;   // along x, with all that it can reach
};

Bounds bounds_of(const Solid& solid, int index, const Reach& reach) {
  const Dimensions dimensions = dimensions_of(*solid.body);
  Bounds bounds{index, rounded(solid.position), rounded(solid.velocity.linear), dimensions.bounding_radius};
  if (std::isinf(bounds.radius)) {
    bounds.to = std::numeric_limits<double>::infinity();
    bounds.from = -bounds.to;
    return bounds;
  }
  bounds.turning_speed = norm(rounded(solid.velocity.angular)) * dimensions.turning_arm;
  const double extent =
      bounds.radius + reach.distance + reach.time * (norm(bounds.velocity) + bounds.turning_speed);
  const double padded = 1.01 * extent + 1e-12 * std::abs(bounds.centre.x);
  bounds.from = bounds.centre.x - padded;
  bounds.to = bounds.centre.x + padded;
  return bounds;
}

// Sweep and prune along x.
std::vector<std::pair<int, int>> candidate_pairs(std::vector<Bounds> bounds) {
  std::sort(bounds.begin(), bounds.end(), [](const Bounds& a, const Bounds& b) { return a.from < b.from; });
  std::vector<std::pair<int, int>> pairs;
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    for (std::size_t j = i + 1; j < bounds.size() && bounds[j].from <= bounds[i].to; ++j) {
      pairs.emplace_back(std::minmax(bounds[i].index, bounds[j].index));
    }
  }
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

// A and B have the shapes of `pair`, in its order.
Manifold collide(const ShapePair& pair, const Solid& a, const Bounds& around_a, const Solid& b,
                 const Bounds& around_b, const Reach& reach) {
  const Vec3 offset = around_b.centre - around_a.centre;
  const bool on_plane = pair.a == Shape::plane;
  double closing =
      norm(around_b.velocity - around_a.velocity) + around_a.turning_speed + around_b.turning_speed;
  if (on_plane) closing += norm(rounded(a.velocity.angular)) * (norm(offset) + around_b.radius);
  const double margin = reach.distance + reach.time * closing;

  const double centres = on_plane ? dot(offset, rounded(a.axes[2])) : norm(offset) - around_a.radius;
  // What rounding the poses to double does to a gap.
  const double rounding = 4 * std::numeric_limits<double>::epsilon() *
                          (norm(around_a.centre) + norm(around_b.centre) + around_b.radius);
  if (centres > 1.01 * (around_b.radius + margin) + rounding) return {};

  Manifold manifold = pair.collide(a, b, margin);
  // Bodies that were placed touching do touch. Else that noise would choose which corners bear the load.
  for (Contact& point : manifold.points) {
    if (abs(point.gap) <= rounding) point = {point.on_b, point.on_b, point.normal, Real()};
  }
  std::erase_if(manifold.points, [limit = Real(margin)](const Contact& point) { return point.gap > limit; });
  return manifold;
}

}  // namespace

std::vector<Manifold> detect(std::span<const Solid> solids, const Reach& reach) {
  std::vector<Bounds> bounds;
  bounds.reserve(solids.size());
  for (const Solid& solid : solids)
    bounds.push_back(bounds_of(solid, static_cast<int>(bounds.size()), reach));
  std::vector<Manifold> manifolds;
  for (const auto& [a, b] : candidate_pairs(bounds)) {
    if (!solids[a].dynamic() && !solids[b].dynamic()) continue;
    const ShapePair* pair = find_shape_pair(solids[a].body->shape, solids[b].body->shape);
    if (pair == nullptr) throw InputError("the reference has no collision for a pair of the scene's shapes");
    Manifold manifold = pair->a == solids[a].body->shape
                            ? collide(*pair, solids[a], bounds[a], solids[b], bounds[b], reach)
                            : flipped(collide(*pair, solids[b], bounds[b], solids[a], bounds[a], reach));
    if (manifold.points.empty()) continue;
    manifold.a = a;
    manifold.b = b;
    manifolds.push_back(std::move(manifold));
  }
  return manifolds;
}

}  // namespace slipcheck::reference
