#pragma once

// A bounding volume hierarchy over some entries of an array of boxes.

#include <span>
#include <vector>

#include "solver/collision/collider.hpp"

namespace slipcheck::solver {

class BoundsTree {
 public:
  void build(std::span<const int> members, std::span<const Bounds> boxes);

  // Follows boxes that have moved, keeping the tree's shape.
  void refit(std::span<const Bounds> boxes);

  // Calls `visit(member)` for each member whose box overlaps `query`.
  template <class Visit>
  void for_each_overlap(const Bounds& query, const Visit& visit) const {
    for (std::size_t i = 0; i < nodes_.size();) {
      const Node& node = nodes_[i];
      const bool hit = overlap(node.bounds, query);
      if (hit && node.member >= 0) visit(node.member);
      i = hit ? i + 1 : node.after;
    }
  }

 private:
  // In depth-first order, so a node's first child follows it.
  struct Node {
    Bounds bounds;
    int member = -1;        // of a leaf
    std::size_t after = 0;  // the first node that is not below this one
  };
  struct Entry {
    Vec3 centre;
    int member = 0;
  };

  void split(std::span<Entry> entries);

  std::vector<Node> nodes_;
  std::vector<Entry> entries_;
};

}  // namespace slipcheck::solver
