#pragma once

// The narrow phase of a scene that has a shape beyond the four primitives. It works on convex pieces, and
// gives each pair of bodies as many manifolds as it needs.

#include "slipcheck/model.hpp"
#include "solver/pieces/contact.hpp"

namespace slipcheck::solver {

class PieceNarrowPhase {
 public:
  // Starts with no pairs, at `time` s into a step of this world.
  void begin(const ContactModel& model, const World& world, double time);

  // Finds the pieces of two bodies that are within `margin`, and returns whether there are any. The bodies
  // must stay where they are until the next `begin`.
  bool add(const Pair& pair, const RigidBody& a, const RigidBody& b, double margin);

  PieceList& list() { return list_; }

  // One set for each manifold of the pair. Those that share a normal follow each other.
  std::span<const ContactSet> manifolds_of(const BodyPair& pair);

  // Whether those manifolds hold every piece of the pair that is within the margin.
  bool holds_all_pieces(const BodyPair& pair);

 private:
  void add_manifolds(const Vec3& normal, const Few<ContactPoint>& points);

  PieceList list_;
  std::vector<ContactSet> manifolds_;
  double time_ = 0, dt_ = 0;
  Vec3 fall_;
  std::size_t most_points_ = 0;  // for one normal
};

}  // namespace slipcheck::solver
