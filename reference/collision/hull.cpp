#include "reference/collision/hull.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "reference/collision/parting.hpp"

namespace slipcheck::reference {
namespace {

// To `point` from the nearest point of the hull's inner box.
Vec3 offset_from_core(const Hull& hull, const Vec3& point) {
  Vec3 offset;
  for (int axis = 0; axis < 3; ++axis) {
    const double along = dot(point - hull.centre, hull.axes[axis]);
    const double half = hull.half_extents[axis];
    offset += (along - std::clamp(along, -half, half)) * hull.axes[axis];
  }
  return offset;
}

Vec3 middle_of(const Hull& hull) { return hull.centre + hull.to_world(hull.piece->centre); }

}  // namespace

double Hull::extent(const Vec3& direction) const {
  if (!plain) {
    const Vec3 local = to_body(direction);
    return dot(piece->top_point(local), local) + radius;
  }
  double sum = radius;
  for (int axis = 0; axis < 3; ++axis) sum += half_extents[axis] * std::abs(dot(direction, axes[axis]));
  return sum;
}

std::vector<Vec3> Hull::arms() const {
  if (!plain) {
    std::vector<Vec3> turned = piece->corners;
    for (Vec3& corner : turned) corner = to_world(corner);
    return turned;
  }
  std::vector<Vec3> result(1);
  result.reserve(8);
  for (int axis = 0; axis < 3; ++axis) {
    if (half_extents[axis] == 0) continue;
    const Vec3 half = half_extents[axis] * axes[axis];
    for (std::size_t i = 0, count = result.size(); i < count; ++i) {
      result.push_back(result[i] - half);
      result[i] += half;
    }
  }
  return result;
}

Hull Hull::with_piece(int index) const {
  Hull hull = *this;
  hull.piece = &geometry->pieces[index];
  hull.radius = hull.piece->radius;
  return hull;
}

Hull Hull::after(double time) const {
  Hull moved = *this;
  moved.centre += time * velocity;
  if (spin == Vec3{}) return moved;
  const Quat turn = rotation(time * spin);
  for (Vec3& axis : moved.axes) axis = rotate(turn, axis);
  return moved;
}

Hull hull_of(const Solid& solid, const Twist& velocity) {
  const Body& body = *solid.body;
  Hull hull{.geometry = solid.geometry.get(),
            .piece = solid.geometry->pieces.data(),
            .centre = rounded(solid.position),
            .axes = {rounded(solid.axes[0]), rounded(solid.axes[1]), rounded(solid.axes[2])},
            .velocity = rounded(velocity.linear),
            .spin = rounded(velocity.angular)};
  switch (body.shape) {
    case Shape::cylinder:
    case Shape::hull:
    case Shape::compound:
    case Shape::mesh:
    case Shape::heightfield:
      hull.plain = false;
      return solid.geometry->pieces.empty() ? hull : hull.with_piece(0);
    case Shape::plane:
      hull.plane = true;
      break;
    case Shape::box:
      hull.half_extents = body.half_extents;
      break;
    case Shape::capsule:
      hull.half_extents.z = body.half_length;
      hull.radius = body.radius;
      break;
    case Shape::sphere:
      hull.radius = body.radius;
      hull.spin = {};
      break;
  }
  return hull;
}

double gap_along(const Hull& a, const Hull& b, const Vec3& normal) {
  return dot(b.centre - a.centre, normal) - a.extent(normal) - b.extent(-normal);
}

// The best direction is a face's normal, lies across two edges, or leads from a corner to the nearest point
// of the other box. No direction gives too large a gap, so it does no harm to try them all.
Distance distance_between(const Hull& a, const Hull& b, double enough) {
  if (a.plane || b.plane) {
    const Vec3 normal = a.plane ? a.axes[2] : -b.axes[2];
    return {normal, gap_along(a, b, normal)};
  }
  if (!a.plain || !b.plain) {
    const Parting parting = parting_of(a, b, enough);
    return {parting.normal, parting.gap};
  }
  Distance best{.gap = -std::numeric_limits<double>::infinity()};
  const auto consider = [&](const Vec3& line) {
    if (norm(line) < 1e-100) return;
    const Vec3 normal = direction(dot(line, b.centre - a.centre) < 0 ? -line : line);
    const double gap = gap_along(a, b, normal);
    if (gap > best.gap) best = {normal, gap};
  };
  for (int i = 0; i < 3; ++i) {
    consider(a.axes[i]);
    consider(b.axes[i]);
    for (int j = 0; j < 3; ++j) {
      if (a.half_extents[i] == 0 || b.half_extents[j] == 0) continue;
      // For edges that are almost parallel, rounding tilts the product towards them.
      const Vec3 across = cross(a.axes[i], b.axes[j]);
      consider(across - dot(across, a.axes[i]) * a.axes[i]);
    }
  }
  for (const Vec3& arm : b.arms()) consider(offset_from_core(a, b.centre + arm));
  for (const Vec3& arm : a.arms()) consider(offset_from_core(b, a.centre + arm));
  return best;
}

double least_gap(const Hull& a, const Hull& b) {
  if (a.plane || b.plane) return distance_between(a, b).gap;
  if (!a.plain || !b.plain) return norm(middle_of(b) - middle_of(a)) - a.piece->bound - b.piece->bound;
  return norm(b.centre - a.centre) - norm(a.half_extents) - a.radius - norm(b.half_extents) - b.radius;
}

std::vector<int> pieces_near(const Hull& whole, const Hull& other, double distance) {
  std::vector<int> found;
  if (other.plane || whole.geometry->pieces.size() == 1) {
    found.resize(whole.geometry->pieces.size());
    std::iota(found.begin(), found.end(), 0);
  } else {
    found = whole.geometry->tree.near(whole.to_body(middle_of(other) - whole.centre),
                                      other.piece->bound + distance);
  }
  std::erase_if(found, [&](int index) { return least_gap(whole.with_piece(index), other) > distance; });
  return found;
}

std::vector<std::pair<int, int>> near_pieces(const Hull& a, const Hull& b, double distance) {
  // The body with more pieces has its tree searched.
  const bool in_a = a.geometry->pieces.size() >= b.geometry->pieces.size();
  const Hull &many = in_a ? a : b, &few = in_a ? b : a;
  std::vector<std::pair<int, int>> pairs;
  for (int one = 0; one < std::ssize(few.geometry->pieces); ++one) {
    for (const int other : pieces_near(many, few.with_piece(one), distance))
      pairs.emplace_back(in_a ? other : one, in_a ? one : other);
  }
  return pairs;
}

}  // namespace slipcheck::reference
