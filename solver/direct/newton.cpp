#include "solver/direct/newton.hpp"

#include <algorithm>
#include <cmath>

namespace slipcheck::solver {

double ProximalNewton::solve(const Problem& problem, Impulses& impulses, double tolerance) {
  equations_.reset(problem);
  tolerance_ = tolerance;
  best_ = impulses;
  best_defect_ = HUGE_VAL;
  centre_ = impulses;
  descend(1e-3, 150);
  if (best_defect_ > tolerance_) {
    std::ranges::fill(centre_, 0);
    descend(1, 300);
  }
  impulses = best_;
  return best_defect_;
}

// Takes proximal steps from `centre_` until converged or `budget` Newton steps are spent.
void ProximalNewton::descend(double sigma, int budget) {
  double defect = remember(centre_);
  while (best_defect_ > tolerance_ && budget > 0) {
    if (proximal_step(sigma, 0.1 * defect, budget)) {
      centre_ = current_;
      defect = remember(centre_);
      sigma = std::max(sigma / 10, 1e-11);
    } else {
      sigma = std::min(sigma * 8, 1.0);
    }
  }
}

// Leaves in `current_` the solution for this sigma and centre, if it finds one to within `target`.
bool ProximalNewton::proximal_step(double sigma, double target, int& budget) {
  current_ = centre_;
  trial_.resize(current_.size());
  Defect defect = equations_.evaluate(current_, centre_, sigma);
  for (int iteration = 0; iteration < 8; ++iteration) {
    --budget;
    if (!equations_.newton_step(step_)) return false;
    const double before = defect.squares;
    double length = 1;
    for (int halving = 0; halving < 6; ++halving, length /= 2) {
      for (std::size_t r = 0; r < trial_.size(); ++r) trial_[r] = current_[r] + length * step_[r];
      defect = equations_.evaluate(trial_, centre_, sigma);
      if (defect.squares < before) break;
    }
    current_.swap(trial_);
    if (defect.largest <= target) return true;
  }
  return false;
}

// Keeps the best feasible point so far. Returns the defect of `impulses`.
double ProximalNewton::remember(const Impulses& impulses) {
  const double defect = equations_.evaluate(impulses).largest;
  if (defect >= best_defect_) return defect;
  feasible_ = impulses;
  equations_.make_feasible(feasible_);
  const double feasible_defect = equations_.evaluate(feasible_).largest;
  if (feasible_defect < best_defect_) {
    best_defect_ = feasible_defect;
    best_ = feasible_;
  }
  return defect;
}

}  // namespace slipcheck::solver
