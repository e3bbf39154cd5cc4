#pragma once

// Random inputs for RapidCheck properties. Each is made from integers that shrink to 0, which gives its
// simplest value, and each is printed under its name in a counterexample.

#include <rapidcheck.h>

#include <cmath>
#include <numbers>
#include <string>

#include "solver/tests/scenes.hpp"

namespace slipcheck::test {

// From `simplest` to `furthest`, or as far on the other side too. A tenth of the values are the simplest, so
// that exact zeros and aligned axes are tried.
inline double pick(const std::string& name, double simplest, double furthest, bool both_sides = false) {
  constexpr int grid = 1 << 20;
  constexpr int flat = grid / 9;
  const auto value_at = [=](int i) {
    return simplest + (furthest - simplest) * std::copysign(std::max(std::abs(i) - flat, 0), i) / grid;
  };
  const auto index = rc::gen::map(rc::gen::inRange(0, 2 * (grid + flat)),
                                  [=](int i) { return both_sides && i % 2 == 1 ? -i / 2 : i / 2; });
  return *rc::gen::map(rc::gen::resize(rc::kNominalSize, index), value_at).as(name);
}

inline double pick_signed(const std::string& name, double limit) { return pick(name, 0, limit, true); }

// Between 1 / limit and limit, evenly in the logarithm.
inline double pick_factor(const std::string& name, double limit) {
  return std::pow(10.0, pick_signed("log10 of " + name, std::log10(limit)));
}

inline Vec3 pick_vector(const std::string& name, double limit) {
  return {pick_signed(name + ".x", limit), pick_signed(name + ".y", limit), pick_signed(name + ".z", limit)};
}

inline Quat pick_orientation(const std::string& name) {
  return rotation(pick_vector(name, std::numbers::pi));
}

// A body of 1 kg. Its sizes are 0.1 to 0.5 m, and each coordinate is within 0.7 m of the origin.
inline Body pick_body(const std::string& name, Shape shape) {
  const Vec3 sizes{pick(name + ".size.x", 0.5, 0.1), pick(name + ".size.y", 0.5, 0.1),
                   pick(name + ".size.z", 0.5, 0.1)};
  const BodyState start{pick_vector(name + ".position", 0.7), pick_orientation(name + ".rotation")};
  switch (shape) {
    case Shape::box:
      return box(sizes, 1, start);
    case Shape::capsule:
      return capsule(sizes.x, sizes.z, 1, start);
    case Shape::sphere:
      return ball(sizes.x, 1, start);
    case Shape::cylinder:
    case Shape::hull:
    case Shape::compound:
    case Shape::mesh:
    case Shape::heightfield:
    case Shape::plane:
      break;
  }
  return {.shape = Shape::plane, .motion = Motion::fixed, .start = start};
}

}  // namespace slipcheck::test
