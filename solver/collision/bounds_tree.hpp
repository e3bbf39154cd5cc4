#pragma once

// A bounding volume hierarchy over some entries of an array of boxes.

#include <span>
#include <vector>

#include "solver/collision/collider.hpp"
#include "solver/schedule/workers.hpp"

namespace slipcheck::solver {

class BoundsTree {
 public:
  void build(std::span<const int> members, std::span<const Bounds> boxes, Workers& workers);

  // Follows boxes that have moved, keeping the tree's shape.
  void refit(std::span<const Bounds> boxes, Workers& workers);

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
  // A node and the entries below it.
  struct Branch {
    std::size_t node = 0;
    std::span<Entry> entries;
  };

  std::array<Branch, 2> fork(const Branch& branch);
  void grow_trunk(const Branch& branch);
  void grow(const Branch& branch);
  void fit(std::size_t node, std::span<const Bounds> boxes);

  std::vector<Node> nodes_;
  std::vector<Entry> entries_;
  std::vector<Branch> branches_;    // each is one thread's task
  std::vector<std::size_t> trunk_;  // the nodes above them, children first
};

}  // namespace slipcheck::solver
