#pragma once

// The linear system of one Newton step. Each block says how its impulses follow its rows' velocities and its
// limit. Eliminating the impulses then leaves six unknowns a body, far fewer than there are rows.

#include "solver/direct/linear.hpp"
#include "solver/direct/problem.hpp"

namespace slipcheck::solver {

// step = constant + by_velocity (jacobian . dy) + by_limit d(limit)
struct BlockSlope {
  Square by_velocity{};
  Triplet by_limit{};
};

class StepSystem {
 public:
  // Returns false if there is no step. Both arguments must outlive the calls of `solve`.
  bool factor(const Problem& problem, const std::vector<BlockSlope>& slopes);

  // Turns the constants in `step` into the step of the impulses.
  void solve(Impulses& step);

  // By row, after `solve`: jacobian . dy.
  const std::vector<double>& velocity_steps() const { return velocity_steps_; }

 private:
  PairVector slope_of_row(const Block& block, const BlockSlope& slope, int i) const;
  void add_pair(std::size_t first_block, std::size_t end_block);

  const Problem* problem_ = nullptr;
  const std::vector<BlockSlope>* slopes_ = nullptr;
  std::vector<PairVector> row_slopes_;  // d impulse / dy
  LinearSystem system_;
  std::vector<double> constants_, dy_, velocity_steps_;
};

}  // namespace slipcheck::solver
