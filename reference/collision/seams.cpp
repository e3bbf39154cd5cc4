#include "reference/collision/seams.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reference/collision/face.hpp"
#include "reference/collision/tolerances.hpp"
#include "scene/interrupt.hpp"

namespace slipcheck::reference {
namespace {

// To within the tilt, in radians, of a tile that has sunk on one side by twice its slop.
bool same_direction(const Vec3& a, const Vec3& b) { return norm(a - b) <= 1e-3; }

// To within `angle`, in radians.
bool has_only_normal(const Manifold& manifold, const Vector& normal, double angle) {
  return std::ranges::all_of(manifold.points,
                             [&](const Contact& point) { return norm(point.normal - normal) <= angle; });
}

std::vector<Vec3> face_normals(const Solid& solid, const Hull& hull) {
  const auto& [x, y, z] = hull.axes;
  if (solid.body->shape == Shape::box) return {x, -x, y, -y, z, -z};
  if (hull.plane) return {z};
  return {};
}

}  // namespace

Seams::Seams(std::span<const Solid> solids, double time, Twist Solid::*motion)
    : solids_(solids), time_(time), supports_(solids.size()) {
  hulls_.reserve(solids.size());
  for (const Solid& solid : solids) hulls_.push_back(hull_of(solid, solid.*motion));
}

// The body is known to be within the slop of `owner`, and `overlap` is its deepest with anything.
std::optional<Seams::Support> Seams::lying_on(int body, int owner, const Vec3& normal, double overlap) const {
  const double slop = tolerances_of(solids_[body], solids_[owner]).slop;
  Support support{body, owner, normal, gap_along(hulls_[owner], hulls_[body], normal)};
  if (support.gap < -slop - 2 * overlap) return std::nullopt;
  if (hulls_[body].radius > 0 && !hulls_[owner].plane) {
    const Manifold over = collide_face(face_towards(solids_[owner], normal), solids_[body]);
    support.rim = std::ranges::none_of(over.points, [&](const Contact& point) { return point.gap <= slop; });
  }
  return support;
}

std::vector<Seams::Support> Seams::faces_under(int body) const {
  checkpoint();
  const Solid& solid = solids_[body];
  std::vector<int> neighbours;
  double overlap = 0;
  for (int other = 0; other < std::ssize(solids_); ++other) {
    if (other == body || !(solid.dynamic() || solids_[other].dynamic())) continue;
    const double size = dimensions_of(*(solid.dynamic() ? solid : solids_[other]).body).smallest;
    if (least_gap(hulls_[other], hulls_[body]) > size) continue;
    const double gap = distance_between(hulls_[other], hulls_[body]).gap;
    if (gap > tolerances_of(solid, solids_[other]).slop) continue;
    neighbours.push_back(other);
    overlap = std::max(overlap, -gap);
  }
  std::vector<Support> found;
  for (const int owner : neighbours) {
    for (const Vec3& normal : face_normals(solids_[owner], hulls_[owner])) {
      std::optional<Support> support = lying_on(body, owner, normal, overlap);
      if (!support) continue;
      support->seam = std::ranges::any_of(neighbours, [&](int other) { return is_behind(other, *support); });
      found.push_back(*support);
    }
  }
  return found;
}

bool Seams::is_behind(int box, const Support& support) const {
  const Solid& solid = solids_[box];
  const Solid& lying = solids_[support.body];
  if (box == support.owner || solid.body->shape != Shape::box) return false;
  const Tolerances tolerances =
      tolerances_of(lying, solid.dynamic() || lying.dynamic() ? solid : solids_[support.owner]);
  return std::ranges::all_of(std::array{0.0, time_}, [&](double time) {
    const Hull owner = hulls_[support.owner].after(time);
    const Hull other = hulls_[box].after(time);
    const Vec3 normal = rotate(rotation(time * owner.spin), support.normal);
    const double height = dot(other.centre - owner.centre, normal) + other.extent(normal);
    return height - owner.extent(normal) <= tolerances.slop + tolerances.rounding;
  });
}

// A box that reaches a seam lies on the next tile's side too, but that face is under the floor. Of two faces
// that each bury the other, the one that the body has entered less stays.
bool Seams::is_buried(const Support& support, const std::vector<Support>& all) const {
  return std::ranges::any_of(all, [&](const Support& other) {
    return !same_direction(other.normal, support.normal) && is_behind(support.owner, other) &&
           (!is_behind(other.owner, support) || other.gap > support.gap);
  });
}

const std::vector<Seams::Support>& Seams::supports(int body) {
  std::optional<std::vector<Support>>& known = supports_[body];
  if (known) return *known;
  const std::vector<Support> all = faces_under(body);
  std::vector<Support> kept;
  for (const Support& support : all) {
    // A ball on a rim is on its way down, unless the floor goes on.
    const bool floor_goes_on = std::ranges::any_of(all, [&](const Support& other) {
      return other.owner != support.owner && same_direction(other.normal, support.normal);
    });
    if ((!support.rim || floor_goes_on) && !is_buried(support, all)) kept.push_back(support);
  }
  std::ranges::stable_sort(kept, std::ranges::greater{}, &Support::gap);
  return known.emplace(std::move(kept));
}

// The faces on which one of the two lies, with the other behind. Failing those, the face of one on which the
// other lies, if it is at a seam.
std::vector<Seams::Support> Seams::planes_between(int a, int b) {
  constexpr std::size_t bodies_at_a_seam = 3;
  if (solids_.size() < bodies_at_a_seam || hulls_[a].plane || hulls_[b].plane) return {};
  std::vector<Support> of_others, own;
  for (const auto& [body, box] : {std::pair(a, b), std::pair(b, a)}) {
    if (solids_[box].body->shape != Shape::box) continue;
    for (const Support& support : supports(body)) {
      if (is_behind(box, support)) of_others.push_back(support);
      if (support.owner == box && support.seam && own.empty()) own.push_back(support);
    }
  }
  return of_others.empty() ? own : of_others;
}

std::optional<double> Seams::gap_across(int a, int b) {
  std::optional<double> least;
  for (const Support& support : planes_between(a, b)) {
    const double gap = gap_along(hulls_[support.body == a ? b : a], hulls_[support.body], support.normal);
    least = std::min(gap, least.value_or(gap));
  }
  return least;
}

// A is the box behind the plane, and B the body that lies on it.
Manifold Seams::through_plane(Manifold manifold, const Support& support) {
  const Solid& lying = solids_[manifold.b];
  const BoxFace face = face_towards(solids_[manifold.a], support.normal);
  const double slop = tolerances_of(face.box, lying).slop;
  if (!same_direction(rounded(face.normal), support.normal)) {
    // A point that is deeper than the body has sunk into its support is really pressed.
    const double pressed = std::min(support.gap, 0.0) - 2 * slop;
    std::erase_if(manifold.points, [&](const Contact& point) {
      return !same_direction(rounded(point.normal), support.normal) && point.gap > pressed;
    });
    return manifold;
  }
  // A round body's normal tilts as soon as it is past the rim, and any tilt that 50 digits resolve would
  // wedge it against an opposite face. A box's may be that of its own face, which its pose holds only to a
  // double.
  const double same_normal = lying.body->shape == Shape::box ? 1e-12 : 1e-45;
  if (!manifold.points.empty() && has_only_normal(manifold, face.normal, same_normal)) return manifold;

  const bool over_a_face = std::ranges::any_of(supports(manifold.b), [&](const Support& other) {
    return !other.rim && same_direction(other.normal, support.normal);
  });
  if (over_a_face) {
    Manifold over = collide_face(face, lying);
    over.ambiguous = over.ambiguous || manifold.ambiguous;
    return over;
  }
  // A round body over a narrow gap is over neither face. The plane carries it across.
  std::erase_if(manifold.points, [&](const Contact& point) { return point.gap > slop; });
  const Real radius = lying.body->radius;
  for (Contact& point : manifold.points)
    point = touch_face_plane(face, point.on_b + radius * point.normal, radius);
  manifold.ambiguous = true;
  return manifold;
}

Manifold Seams::smoothed(Manifold manifold) {
  const int a = manifold.a, b = manifold.b;
  const std::vector<Support> planes = planes_between(a, b);
  if (planes.empty()) return manifold;
  const auto from_a_to_b = [&](const Support& plane) {
    return plane.body == b ? plane.normal : -plane.normal;
  };
  // Behind two planes, as in the corner between a floor and a wall, a box cannot be reached at all.
  if (!std::ranges::all_of(planes, [&](const Support& plane) {
        return same_direction(from_a_to_b(plane), from_a_to_b(planes.front()));
      }))
    return {a, b};
  const Support& support = planes.front();
  if (support.body == b) {
    manifold = through_plane(std::move(manifold), support);
  } else {
    std::swap(manifold.a, manifold.b);
    manifold = flipped(through_plane(flipped(std::move(manifold)), support));
  }
  manifold.a = a;
  manifold.b = b;
  return manifold;
}

}  // namespace slipcheck::reference
