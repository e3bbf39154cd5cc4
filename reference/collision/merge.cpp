#include "reference/collision/merge.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>
#include <utility>

namespace slipcheck::reference {
namespace {

// A point of contact, seen along the normal.
struct Spot {
  Vec3 place;  // z is zero
  double gap = 0;
  double surround = 0;
  std::size_t index = 0;
};

double turn_of(const Spot& a, const Spot& b, const Spot& c) {
  return cross(b.place - a.place, c.place - a.place).z;
}

// The share of the way from A to B at which `spot` is nearest.
double share_along(const Spot& a, const Spot& b, const Spot& spot) {
  const Vec3 span = b.place - a.place;
  return std::clamp(dot(spot.place - a.place, span) / dot(span, span), 0.0, 1.0);
}

double distance_from_side(const Spot& a, const Spot& b, const Spot& spot) {
  return norm(a.place + share_along(a, b, spot) * (b.place - a.place) - spot.place);
}

// Of those in one place the nearest stays. It goes too if level faces surround it, since it is then no corner
// of their union.
std::vector<Spot> distinct_spots(const std::vector<Spot>& spots, double margin) {
  std::vector<Spot> kept;
  for (const Spot& spot : spots) {
    const auto same = std::ranges::find_if(kept, [&](const Spot& other) {
      const Vec3 offset = other.place - spot.place;
      return dot(offset, offset) <= margin * margin;
    });
    if (same == kept.end()) {
      kept.push_back(spot);
      continue;
    }
    const double surround =
        std::abs(spot.gap - same->gap) <= margin ? same->surround + spot.surround : -HUGE_VAL;
    if (spot.gap < same->gap - margin) *same = spot;
    same->surround = surround;
  }
  std::erase_if(kept, [](const Spot& spot) { return std::abs(spot.surround - 2 * std::numbers::pi) < 1e-6; });
  return kept;
}

// Andrew's monotone chain, and then without the corners that are within `margin` of a side.
std::vector<Spot> outline_of(std::vector<Spot> spots, double margin) {
  if (spots.size() < 3) return spots;
  std::ranges::sort(spots, {}, [](const Spot& spot) { return std::pair(spot.place.x, spot.place.y); });
  std::vector<Spot> outline;
  for (int half = 0; half < 2; ++half) {
    const std::size_t start = outline.size();
    for (const Spot& spot : spots) {
      while (outline.size() >= start + 2 && turn_of(outline[outline.size() - 2], outline.back(), spot) <= 0)
        outline.pop_back();
      outline.push_back(spot);
    }
    outline.pop_back();
    std::ranges::reverse(spots);
  }
  for (std::size_t i = outline.size(); i-- > 0 && outline.size() > 2;) {
    const std::size_t count = outline.size();
    if (distance_from_side(outline[(i + count - 1) % count], outline[(i + 1) % count], outline[i]) <= margin)
      outline.erase(outline.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return outline;
}

// The gap that the outline's corners give the place of `spot`, along a side or across a triangle of its fan.
double gap_within(const std::vector<Spot>& outline, const Spot& spot, double margin) {
  double least = HUGE_VAL;
  const Spot& first = outline.front();
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Spot &a = outline[i], &b = outline[(i + 1) % outline.size()];
    if (distance_from_side(a, b, spot) <= 2 * margin)
      least = std::min(least, std::lerp(a.gap, b.gap, share_along(a, b, spot)));
    const double area = turn_of(first, a, b);
    if (area <= 0) continue;
    const Vec3 weights = Vec3{turn_of(spot, a, b), turn_of(first, spot, b), turn_of(first, a, spot)} / area;
    if (std::min({weights.x, weights.y, weights.z}) >= -1e-9)
      least = std::min(least, dot(weights, {first.gap, a.gap, b.gap}));
  }
  return least;
}

// A rigid motion changes the gaps by a linear function of the place. So a point adds nothing if others
// around it give its place no wider a gap.
void keep_outer_points(Manifold& manifold, double margin) {
  const Contact first = manifold.points.front();
  const auto [u, v] = tangents(first.normal);
  const Vec3 x = rounded(u), y = rounded(v);
  std::vector<Spot> spots;
  for (const Contact& point : manifold.points) {
    const Vec3 offset = rounded(point.on_b - first.on_b);
    spots.push_back(
        {{dot(offset, x), dot(offset, y), 0}, static_cast<double>(point.gap), point.surround, spots.size()});
  }
  spots = distinct_spots(spots, margin);
  std::vector<std::size_t> kept;
  while (!spots.empty()) {
    const std::vector<Spot> outline = outline_of(spots, margin);
    for (const Spot& spot : outline) kept.push_back(spot.index);
    std::erase_if(spots, [&](const Spot& spot) {
      return std::ranges::count(outline, spot.index, &Spot::index) > 0 ||
             spot.gap >= gap_within(outline, spot, margin) - margin;
    });
  }
  std::ranges::sort(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  std::vector<Contact> points;
  points.reserve(kept.size());
  for (const std::size_t index : kept) {
    const Contact& point = manifold.points[index];
    points.push_back({point.on_b - point.gap * first.normal, point.on_b, first.normal, point.gap});
  }
  manifold.points = std::move(points);
}

}  // namespace

std::vector<Manifold> merged(std::vector<Manifold> manifolds, double size) {
  std::erase_if(manifolds, [](const Manifold& manifold) { return manifold.points.empty(); });
  // Each group takes the normal of its first, and a face's is the surest.
  std::stable_partition(manifolds.begin(), manifolds.end(), [](const Manifold& one) { return one.on_face; });
  std::vector<Manifold> groups;
  std::vector<Vec3> normals;
  std::vector<bool> shared;
  for (Manifold& manifold : manifolds) {
    const Vec3 normal = rounded(manifold.points.front().normal);
    const std::size_t index =
        std::ranges::find_if(normals,
                             [&](const Vec3& known) { return norm(known - normal) <= same_normal_angle; }) -
        normals.begin();
    if (index == groups.size()) {
      groups.push_back(std::move(manifold));
      normals.push_back(normal);
      shared.push_back(false);
      continue;
    }
    Manifold& group = groups[index];
    group.points.insert(group.points.end(), manifold.points.begin(), manifold.points.end());
    group.ambiguous = group.ambiguous || manifold.ambiguous;
    shared[index] = true;
  }
  for (std::size_t index = 0; index < groups.size(); ++index) {
    if (shared[index]) keep_outer_points(groups[index], 1e-8 * size);
  }
  return groups;
}

}  // namespace slipcheck::reference
