#include "scene/shapes/polyhedron.hpp"

#include <fmt/format.h>
#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <cstdio>
#include <list>
#include <string>

namespace slipcheck {
namespace {

using Loop = std::vector<int>;

// Qhull lists a merged face's corners in no order.
void sort_anticlockwise(Loop& face, std::span<const Vec3> points, const Vec3& outward) {
  Vec3 middle;
  for (const int index : face) middle += points[index] / static_cast<double>(face.size());
  const Vec3 first = points[std::ranges::min(face)] - middle;
  const Vec3 second = cross(outward, first);
  std::ranges::sort(face, {}, [&](int index) {
    return std::atan2(dot(points[index] - middle, second), dot(points[index] - middle, first));
  });
  std::rotate(face.begin(), std::ranges::min_element(face), face.end());
}

// The faces as indices into `points`, or none if those are flat.
std::vector<Loop> faces_by_qhull(std::span<const Vec3> points) {
  double width = 0;
  for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}})
    width = std::max(width, support_of(points, axis) + support_of(points, -axis));
  if (points.size() < 4 || !(width > 0 && std::isfinite(width))) return {};
  std::vector<double> scaled;
  for (const Vec3& point : points) {
    const Vec3 offset = (point - points[0]) / width;
    scaled.insert(scaled.end(), {offset.x, offset.y, offset.z});
  }
  // Qhull explains a flat input at length, and the caller has better words for it.
  static std::FILE* const discard = std::fopen("/dev/null", "we");
  std::string command = fmt::format("qhull Pp C-{}", face_flatness);
  const auto qhull = std::make_unique<qhT>();
  qh_zero(qhull.get(), discard);
  std::vector<Loop> faces;
  if (qh_new_qhull(qhull.get(), 3, static_cast<int>(points.size()), scaled.data(), False, command.data(),
                   nullptr, discard) == 0) {
    for (const facetT* facet = qhull->facet_list; facet->next != nullptr; facet = facet->next) {
      Loop& face = faces.emplace_back();
      for (int i = 0; i < qh_setsize(qhull.get(), facet->vertices); ++i)
        face.push_back(qh_pointid(qhull.get(), SETelemt_(facet->vertices, i, vertexT)->point));
      sort_anticlockwise(face, points, {facet->normal[0], facet->normal[1], facet->normal[2]});
    }
  }
  qh_freeqhull(qhull.get(), False);
  int unfreed_pieces = 0;
  int unfreed_bytes = 0;
  qh_memfreeshort(qhull.get(), &unfreed_pieces, &unfreed_bytes);
  std::ranges::sort(faces);
  return faces;
}

std::shared_ptr<const Polyhedron> make_hull(std::span<const Vec3> points) {
  Polyhedron hull{.faces = faces_by_qhull(points)};
  if (hull.faces.empty()) return nullptr;
  Loop used;
  for (const Loop& face : hull.faces) used.insert(used.end(), face.begin(), face.end());
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (const int index : used) hull.corners.push_back(points[index]);
  for (Loop& face : hull.faces) {
    for (int& index : face) index = static_cast<int>(std::ranges::lower_bound(used, index) - used.begin());
  }
  return std::make_shared<const Polyhedron>(std::move(hull));
}

}  // namespace

std::shared_ptr<const Polyhedron> convex_hull(std::span<const Vec3> points) {
  constexpr std::size_t remembered = 64;
  // The latest first.
  thread_local std::list<std::pair<std::vector<Vec3>, std::shared_ptr<const Polyhedron>>> recent;
  const auto found = std::ranges::find_if(
      recent, [&](const auto& entry) { return std::ranges::equal(entry.first, points); });
  if (found != recent.end()) {
    recent.splice(recent.begin(), recent, found);
  } else {
    recent.emplace_front(std::vector(points.begin(), points.end()), make_hull(points));
    if (recent.size() > remembered) recent.pop_back();
  }
  return recent.front().second;
}

std::vector<Triangle> triangles_of(const Polyhedron& polyhedron) {
  std::vector<Triangle> triangles;
  for (const std::vector<int>& face : polyhedron.faces) {
    for (std::size_t i = 2; i < face.size(); ++i) triangles.push_back({face[0], face[i - 1], face[i]});
  }
  return triangles;
}

double support_of(std::span<const Vec3> points, const Vec3& unit) {
  double most = -HUGE_VAL;
  for (const Vec3& point : points) most = std::max(most, dot(point, unit));
  return most;
}

}  // namespace slipcheck
