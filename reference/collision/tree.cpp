#include "reference/collision/tree.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace slipcheck::reference {

BoundingTree::BoundingTree(const std::vector<Extents>& items) {
  if (items.empty()) return;
  std::vector<int> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  nodes_.reserve(2 * items.size() - 1);
  add(items, order.begin(), order.end());
}

// Halves the items across the longest side, so the depth is the logarithm of their number.
void BoundingTree::add(const std::vector<Extents>& items, std::vector<int>::iterator from,
                       std::vector<int>::iterator to) {
  Extents all = items[*from];
  for (auto item = from; item != to; ++item) {
    for (int axis = 0; axis < 3; ++axis) {
      all.low[axis] = std::min(all.low[axis], items[*item].low[axis]);
      all.high[axis] = std::max(all.high[axis], items[*item].high[axis]);
    }
  }
  const std::size_t own = nodes_.size();
  nodes_.push_back({.extents = all, .item = to - from == 1 ? *from : -1});
  if (to - from > 1) {
    const int axis =
        std::ranges::max(std::array{0, 1, 2}, {}, [&](int i) { return all.high[i] - all.low[i]; });
    const auto middle = from + (to - from) / 2;
    std::ranges::nth_element(from, middle, to, {},
                             [&](int item) { return items[item].low[axis] + items[item].high[axis]; });
    add(items, from, middle);
    add(items, middle, to);
  }
  nodes_[own].end = static_cast<int>(nodes_.size());
}

std::vector<int> BoundingTree::near(const Vec3& point, double distance) const {
  std::vector<int> found;
  for (int index = 0; index < std::ssize(nodes_);) {
    const Node& node = nodes_[index];
    Vec3 outside;
    for (int axis = 0; axis < 3; ++axis)
      outside[axis] =
          std::max({node.extents.low[axis] - point[axis], point[axis] - node.extents.high[axis], 0.0});
    const bool reached = dot(outside, outside) <= distance * distance;
    if (reached && node.item >= 0) found.push_back(node.item);
    index = reached ? index + 1 : node.end;
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace slipcheck::reference
