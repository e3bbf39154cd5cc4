#pragma once

// The region where a box meets the face of another, and its reduction to four points.

#include "solver/collision/collide.hpp"

namespace slipcheck::solver {

// A convex polygon over a rectangle that is centred on the origin.
class ClipPolygon {
 public:
  // No initialisers: polygons are made in the innermost loop of collision.
  struct Vertex {
    std::array<double, 2> at;
    double gap;
    int feature;
  };

  void clear() { count_ = 0; }
  void add(const Vertex& vertex) {
    if (count_ < capacity) vertices_[count_++] = vertex;
  }
  const Vertex* begin() const { return vertices_.data(); }
  const Vertex* end() const { return vertices_.data() + count_; }

  // Infinite if there are no vertices.
  double least_gap() const {
    double least = HUGE_VAL;
    for (const Vertex& vertex : *this) least = std::min(least, vertex.gap);
    return least;
  }

  // Cuts off what lies beyond the rectangle. A vertex within `tolerance` of a side counts as on it.
  void clip(const std::array<double, 2>& half_extents, double tolerance);

  // Drops the vertices whose gap exceeds `margin`, then keeps the deepest and the three that span the
  // most area with it. Gaps within `tolerance` count as equally deep.
  void reduce(double margin, double tolerance);

 private:
  static constexpr int capacity = 8;  // four sides each cut off one corner at most

  void clip_side(int axis, double sign, double limit, double tolerance);
  int deepest(double tolerance) const;

  std::array<Vertex, capacity> vertices_;
  int count_ = 0;
};

}  // namespace slipcheck::solver
