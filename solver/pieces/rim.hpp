#pragma once

// The directions along which a circle is locally nearest to a line or to another circle. Each is square to
// both curves where they are nearest, and stays well defined when they touch or have passed each other.

#include "solver/pieces/piece.hpp"

namespace slipcheck::solver {

struct Rim {
  Vec3 centre;
  Vec3 axis;  // a unit vector
  double radius = 0;
};

// Unit vectors from the rim to the line through `point` along the unit vector `along`.
Few<Vec3> normals_to_line(const Rim& rim, const Vec3& point, const Vec3& along);

// Unit vectors, of either sign.
Few<Vec3> normals_between(const Rim& one, const Rim& other);

// Any unit vector that is square to this one.
inline Vec3 any_across(const Vec3& unit) {
  return direction(cross(unit, std::abs(unit.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
}

// Between two unit vectors less than a half turn apart, the one at which `is_past` first holds.
template <class IsPast>
Vec3 bisect_turn(Vec3 before, Vec3 after, const IsPast& is_past) {
  constexpr int bits = 50;
  for (int i = 0; i < bits; ++i) {
    const Vec3 middle = direction(before + after);
    (is_past(middle) ? after : before) = middle;
  }
  return after;
}

}  // namespace slipcheck::solver
