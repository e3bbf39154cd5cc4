#pragma once

// One island's contact law, free of any model: rows, and limits on blocks of their impulses.
//
// Each body has six velocities y, scaled by the root of its mass or inertia. They are the sum of
// response x impulse over the rows, and a row's velocity is u = bias + jacobian . y + softness x impulse.
// The law is impulse = project(impulse - u / weight) for each block.

#include <array>
#include <vector>

#include "solver/collision/collide.hpp"

namespace slipcheck::solver {

constexpr int body_freedoms = 6;
using PairVector = std::array<double, std::size_t{2} * body_freedoms>;  // body a's part, then body b's

struct ProblemRow {
  PairVector jacobian{}, response{};
  double bias = 0;
  double softness = 0;
};

struct Block {
  enum class Kind {
    unilateral,  // one impulse, not negative
    ball,        // one or two impulses, whose length is limited by a sum of earlier unilateral ones
    cone,        // two impulses and a third, with |(first, second)| <= slope x third
  };
  Kind kind = Kind::unilateral;
  std::array<int, 2> bodies{};  // -1 for a body that does not move
  int first_row = 0;
  int size = 1;
  double weight = 0;  // velocity per impulse

  int first_normal = 0;  // ball: the limit is the sum of shares[i] x the impulse of row first_normal + i
  std::array<double, max_points> shares{};
  double slope = 0;  // cone

  // Turns the block's velocities into the unit of the goal, for a row that turns rather than moves.
  double length = 1;
};

struct Problem {
  int bodies = 0;
  std::vector<ProblemRow> rows;
  std::vector<Block> blocks;
};

using Triplet = std::array<double, 3>;

// The nearest impulse that a block allows, and how that depends on the proposal and on a ball's limit.
struct Projection {
  Triplet value{};
  std::array<Triplet, 3> by_proposal{};
  Triplet by_limit{};
};

Projection project(const Block& block, const Triplet& proposal, double limit);

}  // namespace slipcheck::solver
