#pragma once

// What the reader and the writer of case files must agree on.

#include <array>
#include <cmath>

#include "scene/shapes/shapes.hpp"
#include "scene/validate.hpp"

namespace slipcheck {

constexpr int case_format = 1;

// The optional numbers of [world].
struct WorldNumber {
  const char* key;
  double World::*member;
};
constexpr std::array world_numbers{WorldNumber{"friction", &World::friction},
                                   WorldNumber{"restitution", &World::restitution},
                                   WorldNumber{"spinning_friction", &World::spinning_friction},
                                   WorldNumber{"rolling_friction", &World::rolling_friction},
                                   WorldNumber{"restitution_threshold", &World::restitution_threshold},
                                   WorldNumber{"speculative_distance", &World::speculative_distance}};

inline Motion default_motion(Shape shape) { return model_of(shape).solid ? Motion::dynamic : Motion::fixed; }

// A quaternion that is a unit one to rounding keeps its bits, so that a saved scene replays exactly.
inline Quat orientation_from(const Quat& typed) {
  constexpr double rounding = 1e-14;
  return std::abs(length_of(typed) - 1) <= rounding ? typed : normalized(typed);
}

// Whether rounding its parts to two digits can explain the length of `typed`.
inline bool is_nearly_unit(const Quat& typed) { return std::abs(length_of(typed) - 1) <= 0.011; }

}  // namespace slipcheck
