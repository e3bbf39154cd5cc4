#pragma once

// Changes of a whole scene under which physics stays the same.

#include "slipcheck/scene.hpp"

namespace slipcheck {

// Applied in the order of its fields.
struct Transform {
  bool mirror = false;  // x becomes -x
  Quat turn;
  Vec3 offset;
  Vec3 boost;  // a static body becomes kinematic
  double mass = 1, length = 1, time = 1;
};

// A state `elapsed` seconds into the original run, as the transformed run should have it.
BodyState transformed(const BodyState& state, const Transform& transform, double elapsed);
Scene transformed(Scene scene, const Transform& transform);

// The same scene with body i created at position order[i].
Scene reordered(Scene scene, const std::vector<int>& order);

}  // namespace slipcheck
