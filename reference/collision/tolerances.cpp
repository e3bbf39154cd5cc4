#include "reference/collision/tolerances.hpp"

#include <algorithm>
#include <limits>

namespace slipcheck::reference {

Tolerances tolerances_of(const Solid& a, const Solid& b) {
  double size = std::numeric_limits<double>::infinity();
  double lengths = 0;
  for (const Solid* solid : {&a, &b}) {
    const Dimensions dimensions = solid->dimensions;
    if (solid->dynamic()) size = std::min(size, dimensions.smallest);
    lengths += norm(rounded(solid->position));
    if (solid->body->shape != Shape::plane) lengths += dimensions.bounding_radius;
  }
  const double slop = 1e-3 * size;
  const double rounding = 4 * std::numeric_limits<double>::epsilon() * lengths;
  return {size, slop, rounding, slop / 20 + rounding};
}

}  // namespace slipcheck::reference
