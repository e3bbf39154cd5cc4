#include "solver/direct/equations.hpp"

#include <algorithm>
#include <cmath>

#include "solver/direct/linear.hpp"

namespace slipcheck::solver {
namespace {

// Calls `visit(index in a PairVector, index among all velocities)` for the start of each moving body.
template <class Visit>
void for_each_side(const Block& block, const Visit& visit) {
  if (block.bodies[0] >= 0) visit(0, block.bodies[0] * body_freedoms);
  if (block.bodies[1] >= 0) visit(body_freedoms, block.bodies[1] * body_freedoms);
}

double pair_dot(const Block& block, const PairVector& pair, const std::vector<double>& all) {
  double sum = 0;
  for_each_side(block, [&](int local, int global) {
    const double* p = pair.data() + local;
    const double* q = all.data() + global;
    sum += (p[0] * q[0] + p[2] * q[2] + p[4] * q[4]) + (p[1] * q[1] + p[3] * q[3] + p[5] * q[5]);
  });
  return sum;
}

void pair_add(const Block& block, double factor, const PairVector& pair, double* all) {
  for_each_side(block, [&](int local, int global) {
    std::array<double, body_freedoms> sum;
    for (int i = 0; i < body_freedoms; ++i) sum[i] = all[global + i] + factor * pair[local + i];
    std::ranges::copy(sum, all + global);
  });
}

double limit_of(const Block& block, const std::vector<double>& impulses) {
  double limit = 0;
  for (int i = 0; i < max_points && block.kind == Block::Kind::ball; ++i) {
    if (block.shares[i] != 0) limit += block.shares[i] * impulses[block.first_normal + i];
  }
  return limit;
}

Axes inverse_of(const Axes& m) {
  const Axes adjugate{cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])};
  const double scale = 1 / dot(m[0], adjugate[0]);
  return {scale * adjugate[0], scale * adjugate[1], scale * adjugate[2]};  // by columns
}

}  // namespace

void Equations::Affine::add(double factor, const Affine& other) {
  if (factor == 0) return;
  PairVector sum;
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] = by_velocity[i] + factor * other.by_velocity[i];
  by_velocity = sum;
  constant += factor * other.constant;
}

void Equations::reset(const Problem& problem) {
  problem_ = &problem;
  projected_.resize(problem.rows.size());
  defects_.resize(problem.rows.size());
  steps_.resize(problem.rows.size());
  projections_.resize(problem.blocks.size());
}

const std::vector<double>& Equations::velocities(const Impulses& impulses) {
  velocities_.assign(std::size_t{body_freedoms} * problem_->bodies, 0);
  for (const Block& block : problem_->blocks) {
    for (int r = block.first_row; r < block.first_row + block.size; ++r) {
      if (impulses[r] != 0) pair_add(block, impulses[r], problem_->rows[r].response, velocities_.data());
    }
  }
  return velocities_;
}

Triplet Equations::propose(const Block& block, const Impulses& impulses, const Impulses& centre,
                           double sigma) const {
  Triplet proposal{};
  for (int i = 0; i < block.size; ++i) {
    const int r = block.first_row + i;
    const ProblemRow& row = problem_->rows[r];
    const double u = row.bias + pair_dot(block, row.jacobian, velocities_) + row.softness * impulses[r];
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

void Equations::sweep(Impulses& impulses, const Impulses& centre, double sigma, int count) {
  velocities(impulses);
  for (int pass = 0; pass < count; ++pass) {
    for (const Block& block : problem_->blocks) {
      const Triplet next =
          project(block, propose(block, impulses, centre, sigma), limit_of(block, impulses)).value;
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

// Solves the block's own linearised equations for its impulses' step, in terms of the velocities' step:
// (1 - D + D s) step = -defect - D jacobian dy / weight + by_limit d(limit), with s = sigma + softness /
// weight.
void Equations::eliminate(const Block& block, const Projection& projection) {
  Affine limit_step;
  for (int i = 0; i < max_points && block.kind == Block::Kind::ball; ++i) {
    if (block.shares[i] == 0) continue;
    limit_step.add(block.shares[i], steps_[block.first_normal + i]);
    limit_step.constant += block.shares[i] * defects_[block.first_normal + i];
  }
  Axes left{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  std::array<Affine, 3> right;
  const double per_weight = 1 / block.weight;
  for (int i = 0; i < block.size; ++i) {
    right[i].constant = -defects_[block.first_row + i];
    right[i].add(projection.by_limit[i], limit_step);
    for (int j = 0; j < block.size; ++j) {
      const ProblemRow& row = problem_->rows[block.first_row + j];
      const double slope = projection.by_proposal[i][j];
      left[i][j] = (left[i][j] - slope) + slope * (sigma_ + row.softness * per_weight);
      right[i].add(-slope * per_weight, {row.jacobian, 0});
    }
  }
  const Axes inverse = inverse_of(left);
  for (int i = 0; i < block.size; ++i) {
    Affine& step = steps_[block.first_row + i];
    step = {};
    for (int j = 0; j < block.size; ++j) step.add(inverse[j][i], right[j]);
  }
}

// Adds the block's part of dy = sum of response x step.
void Equations::assemble(const Block& block) {
  const std::size_t n = rhs_.size();
  for (int r = block.first_row; r < block.first_row + block.size; ++r) {
    const PairVector& response = problem_->rows[r].response;
    pair_add(block, steps_[r].constant, response, rhs_.data());
    if (steps_[r].by_velocity == PairVector{}) continue;
    for_each_side(block, [&](int local, int global) {
      for (int i = 0; i < body_freedoms; ++i) {
        pair_add(block, -response[local + i], steps_[r].by_velocity, &matrix_[(global + i) * n]);
      }
    });
  }
}

// Eliminating the impulses leaves six unknowns a body, far fewer than there are rows.
bool Equations::newton_step(Impulses& step) {
  const std::size_t n = velocities_.size();
  matrix_.assign(n * n, 0);
  rhs_.assign(n, 0);
  for (std::size_t i = 0; i < n; ++i) matrix_[i * n + i] = 1;
  for (std::size_t k = 0; k < problem_->blocks.size(); ++k) {
    eliminate(problem_->blocks[k], projections_[k]);
    assemble(problem_->blocks[k]);
  }
  if (!solve_linear(matrix_, rhs_)) return false;
  step.resize(steps_.size());
  for (const Block& block : problem_->blocks) {
    for (int r = block.first_row; r < block.first_row + block.size; ++r) {
      step[r] = steps_[r].constant + pair_dot(block, steps_[r].by_velocity, rhs_);
    }
  }
  return true;
}

}  // namespace slipcheck::solver
