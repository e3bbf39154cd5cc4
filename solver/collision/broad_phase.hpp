#pragma once

// Keeps the list of the pairs of one scene that are near enough to be worth the narrow phase.

#include <cstdint>
#include <span>
#include <vector>

#include "solver/body.hpp"
#include "solver/collision/bounds_tree.hpp"

namespace slipcheck::solver {

struct Pair {
  int a = 0, b = 0;       // in the order that `collide` wants; at least one is dynamic
  int slot = 0;           // the pair's own for as long as it is listed
  bool touching = false;  // whether the slot holds a manifold from the latest step
};

class BroadPhase {
 public:
  void reset(std::span<const RigidBody> bodies);

  // Afterwards the list holds every pair whose `bounds` overlap.
  void update(std::span<const RigidBody> bodies);

  // In an order that depends on their bodies alone, and fixes the order of solving.
  std::span<Pair> pairs() { return pairs_; }
  std::size_t slot_count() const { return slot_count_; }

 private:
  struct Kind {
    std::uint8_t rank = 0;
    bool dynamic = false;
  };

  void add_if_able(std::vector<Pair>& list, int one, int other) const;
  void find_moved(std::span<const RigidBody> bodies);
  void find_neighbours(std::span<const RigidBody> bodies);
  void merge_found();
  bool is_near(const RigidBody& plane, int body) const;
  int take_slot();

  std::vector<Kind> kinds_;
  bool lists_all_ = false;
  std::vector<Pair> pairs_, found_, merged_;
  std::vector<int> free_slots_;
  int slot_count_ = 0;

  std::vector<int> planes_, bounded_, moved_;
  std::vector<Bounds> roomy_;  // each body's bounds with room to move, so that few change in a step
  std::vector<char> has_moved_;
  BoundsTree tree_;
  std::size_t moves_since_build_ = 0;
};

}  // namespace slipcheck::solver
