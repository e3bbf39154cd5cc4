#pragma once

// A tree of axis-aligned boxes, to find the few pieces of a body that are near a point.

#include <vector>

#include "slipcheck/math.hpp"

namespace slipcheck::reference {

struct Extents {
  Vec3 low, high;
};

class BoundingTree {
 public:
  BoundingTree() = default;
  explicit BoundingTree(const std::vector<Extents>& items);

  // The items whose boxes come within `distance` of `point`, in rising order.
  std::vector<int> near(const Vec3& point, double distance) const;

 private:
  // Nodes are in depth-first order, so a search goes on at the next or skips to `end`.
  struct Node {
    Extents extents;
    int end = 0;
    int item = -1;  // of a leaf
  };

  void add(const std::vector<Extents>& items, std::vector<int>::iterator from, std::vector<int>::iterator to);

  std::vector<Node> nodes_;
};

}  // namespace slipcheck::reference
