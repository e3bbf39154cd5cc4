#include "solver/direct/equations.hpp"

#include <algorithm>
#include <cmath>

namespace slipcheck::solver {

void Equations::reset(const Problem& problem) {
  problem_ = &problem;
  projected_.resize(problem.rows.size());
  defects_.resize(problem.rows.size());
  slopes_.resize(problem.blocks.size());
  projections_.resize(problem.blocks.size());
}

const std::vector<double>& Equations::velocities(const Impulses& impulses) {
  sum_responses(*problem_, impulses, velocities_);
  return velocities_;
}

Triplet Equations::propose(const Block& block, const Impulses& impulses, const Impulses& centre,
                           double sigma) const {
  Triplet proposal{};
  for (int i = 0; i < block.size; ++i) {
    const int r = block.first_row + i;
    const ProblemRow& row = problem_->rows[r];
    const double u =
        row.bias + pair_dot(block, row.jacobian, velocities_.data()) + row.softness * impulses[r];
    proposal[i] = impulses[r] - (u / block.weight + sigma * (impulses[r] - centre[r]));
  }
  return proposal;
}

Defect Equations::evaluate(const Impulses& impulses, const Impulses& centre, double sigma) {
  sigma_ = sigma;
  velocities(impulses);
  Defect defect;
  for (std::size_t k = 0; k < problem_->blocks.size(); ++k) {
    const Block& block = problem_->blocks[k];
    projections_[k] = project(block, propose(block, impulses, centre, sigma), limit_of(block, projected_));
    for (int i = 0; i < block.size; ++i) {
      const int r = block.first_row + i;
      projected_[r] = projections_[k].value[i];
      defects_[r] = impulses[r] - projected_[r];
      const double velocity = std::abs(defects_[r]) * block.weight * block.length;
      defect.largest = std::max(defect.largest, velocity);
      defect.squares += velocity * velocity;
    }
  }
  if (!std::isfinite(defect.squares)) return {HUGE_VAL, HUGE_VAL};
  return defect;
}

void Equations::sweep(Impulses& impulses, int count) {
  velocities(impulses);
  for (int pass = 0; pass < count; ++pass) {
    for (const Block& block : problem_->blocks) {
      const Triplet next =
          project(block, propose(block, impulses, impulses, 0), limit_of(block, impulses)).value;
      for (int i = 0; i < block.size; ++i) {
        const int r = block.first_row + i;
        pair_add(block, next[i] - impulses[r], problem_->rows[r].response, velocities_.data());
        impulses[r] = next[i];
      }
    }
  }
}

void Equations::make_feasible(Impulses& impulses) const {
  for (const Block& block : problem_->blocks) {
    Triplet value{};
    std::copy_n(&impulses[block.first_row], block.size, value.begin());
    value = project(block, value, limit_of(block, impulses)).value;
    std::copy_n(value.begin(), block.size, &impulses[block.first_row]);
  }
}

// Solves the block's own linearised equations for its step. With D = by_proposal and s = sigma + softness /
// weight, they are (1 - D + D s) step = -defect - D du / weight + by_limit d(limit).
BlockSlope Equations::linearise(const Block& block, const Projection& projection, Impulses& constants) const {
  const Square& d = projection.by_proposal;
  const double per_weight = 1 / block.weight;
  Square left{};
  for (int i = 0; i < block.size; ++i) {
    for (int j = 0; j < block.size; ++j) {
      const double s = sigma_ + problem_->rows[block.first_row + j].softness * per_weight;
      left[i][j] = ((i == j ? 1 : 0) - d[i][j]) + d[i][j] * s;
    }
  }
  const Square inverse = inverse_of(left, block.size);
  // The limit is made of projected impulses, whose step is the impulses' own plus their defect.
  const double limit_defect = limit_of(block, defects_);
  BlockSlope slope;
  for (int i = 0; i < block.size; ++i) {
    double constant = 0;
    for (int k = 0; k < block.size; ++k) {
      constant += inverse[i][k] * (projection.by_limit[k] * limit_defect - defects_[block.first_row + k]);
      slope.by_limit[i] += inverse[i][k] * projection.by_limit[k];
      for (int j = 0; j < block.size; ++j) slope.by_velocity[i][j] -= inverse[i][k] * d[k][j] * per_weight;
    }
    constants[block.first_row + i] = constant;
  }
  return slope;
}

bool Equations::newton_step(Impulses& step) {
  step.resize(defects_.size());
  for (std::size_t k = 0; k < slopes_.size(); ++k)
    slopes_[k] = linearise(problem_->blocks[k], projections_[k], step);
  if (!system_.factor(*problem_, slopes_)) return false;
  system_.solve(step);
  return true;
}

}  // namespace slipcheck::solver
