#pragma once

#include <vector>

#include "reference/number/vector.hpp"

namespace slipcheck::reference {

using Polygon = std::vector<Vector>;

// The part of `polygon` where dot(x, outward) <= limit. A corner within `margin` of the limit counts
// as on it, so that aligned faces do not sprout extra corners from rounding.
Polygon clip(const Polygon& polygon, const Vector& outward, const Real& limit, const Real& margin);

}  // namespace slipcheck::reference
