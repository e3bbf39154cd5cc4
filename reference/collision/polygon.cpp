#include "reference/collision/polygon.hpp"

#include <algorithm>

namespace slipcheck::reference {

Polygon clip(const Polygon& polygon, const Vector& outward, const Real& limit, const Real& margin) {
  std::vector<Real> beyond;
  beyond.reserve(polygon.size());
  for (const Vector& corner : polygon) beyond.push_back(dot(corner, outward) - limit);
  Polygon kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const std::size_t next = (i + 1) % polygon.size();
    if (beyond[i] <= margin) kept.push_back(polygon[i]);
    const auto [inner, outer] = std::minmax(beyond[i], beyond[next]);
    if (inner < -margin && outer > margin) {
      kept.push_back(polygon[i] + beyond[i] / (beyond[i] - beyond[next]) * (polygon[next] - polygon[i]));
    }
  }
  return kept;
}

}  // namespace slipcheck::reference
