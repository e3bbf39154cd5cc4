#include "solver/collision/bounds_tree.hpp"

namespace slipcheck::solver {

void BoundsTree::build(std::span<const int> members, std::span<const Bounds> boxes) {
  entries_.clear();
  for (const int member : members) {
    const Vec3 centre = 0.5 * (boxes[member].low + boxes[member].high);
    // Sorting needs an order, which a body whose state has overflowed would break.
    entries_.push_back({std::isfinite(centre.x + centre.y + centre.z) ? centre : Vec3{}, member});
  }
  nodes_.clear();
  if (!entries_.empty()) split(entries_);
  refit(boxes);
}

void BoundsTree::split(std::span<Entry> entries) {
  const std::size_t index = nodes_.size();
  nodes_.emplace_back();
  if (entries.size() == 1) {
    nodes_[index].member = entries[0].member;
  } else {
    Bounds centres{entries[0].centre, entries[0].centre};
    for (const Entry& entry : entries) centres = merged(centres, {entry.centre, entry.centre});
    const int axis = dominant_axis(centres.high - centres.low);
    const std::size_t half = entries.size() / 2;
    std::nth_element(entries.data(), entries.data() + half, entries.data() + entries.size(),
                     [axis](const Entry& a, const Entry& b) { return a.centre[axis] < b.centre[axis]; });
    split(entries.first(half));
    split(entries.subspan(half));
  }
  nodes_[index].after = nodes_.size();
}

void BoundsTree::refit(std::span<const Bounds> boxes) {
  for (std::size_t i = nodes_.size(); i-- > 0;) {
    Node& node = nodes_[i];
    node.bounds = node.member >= 0 ? boxes[node.member]
                                   : merged(nodes_[i + 1].bounds, nodes_[nodes_[i + 1].after].bounds);
  }
}

}  // namespace slipcheck::solver
