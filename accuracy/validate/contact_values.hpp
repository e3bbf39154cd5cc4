#pragma once

// Sets the friction or restitution of a scene, in which bodies and pairs may have values of their own.

#include "scene/materials.hpp"

namespace slipcheck::validation {

// Whether any body or pair has a value of its own.
bool has_own_values(const Scene& scene, const Coefficient& coefficient);

// Whether two bodies, one of them dynamic, would touch with the world's value as it is.
bool uses_world_value(const Scene& scene, const Coefficient& coefficient);

// The scene in which all bodies touch with `value`.
Scene with_one_value(Scene scene, const Coefficient& coefficient, double value);

}  // namespace slipcheck::validation
