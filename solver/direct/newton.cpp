#include "solver/direct/newton.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace slipcheck::solver {
namespace {

// Within this many tolerances, the dearer attempts are not worth their cost.
constexpr double near_enough = 20;

// The defect that rounding alone causes. A light body between heavy ones makes it large.
double rounding_floor(const Problem& problem, const Impulses& impulses) {
  double largest_term = 0;
  for (const Block& block : problem.blocks) {
    largest_term = std::max(largest_term, std::abs(impulses[block.first_row]) * block.weight * block.length);
  }
  return 16 * std::numeric_limits<double>::epsilon() * largest_term;
}

}  // namespace

double ProximalNewton::solve(const Problem& problem, Impulses& impulses, double tolerance) {
  equations_.reset(problem);
  tolerance_ = std::max(tolerance, rounding_floor(problem, impulses));
  best_defect_ = HUGE_VAL;
  best_ = centre_ = impulses;
  descend({1e-7, 6, false});

  const bool has_cones = problem.blocks.front().kind == Block::Kind::cone;
  if (!within(4) && !has_cones) {
    follow_central_path(problem, 1);
    descend({1e-5, within(near_enough) ? 10 : 40});
  }
  if (!within(near_enough)) {
    centre_ = impulses;
    descend({1e-3, 80});
  }
  if (!within(near_enough)) {
    std::ranges::fill(centre_, 0);
    descend({1, 80});
  }
  impulses = best_;
  return best_defect_;
}

// Leaves its last point in `centre_`.
void ProximalNewton::follow_central_path(const Problem& problem, double boldness) {
  constexpr int most_steps = 50;
  constexpr int most_slow_steps = 4;  // in a row: the path has turned back
  constexpr double worth_checking = 1e-4;
  interior_.start(problem, boldness);
  double gap = 1;
  for (int i = 0, slow_steps = 0; i < most_steps && slow_steps < most_slow_steps && !within(1); ++i) {
    if (!interior_.advance()) break;
    slow_steps = interior_.gap() > 0.8 * gap ? slow_steps + 1 : 0;
    gap = interior_.gap();
    if (gap < worth_checking) remember(interior_.impulses());
  }
  centre_ = interior_.impulses();
}

// Takes proximal steps from `centre_`. A large sigma makes one easy and short; as they succeed sigma falls,
// and the method turns into Newton's on the contact law itself.
void ProximalNewton::descend(Effort effort) {
  if (within(1)) return;
  double defect = remember(centre_);
  while (!within(1) && effort.newton_steps > 0) {
    if (proximal_step(effort, std::max(defect / 10, tolerance_ / 4))) {
      centre_ = current_;
      defect = remember(centre_);
      effort.sigma = std::max(effort.sigma / 10, 1e-11);
    } else if (effort.persists) {
      effort.sigma = std::min(effort.sigma * 8, 1.0);
    } else {
      return;
    }
  }
}

// Leaves in `current_` the solution for this sigma and centre, if it finds one to within `target`.
bool ProximalNewton::proximal_step(Effort& effort, double target) {
  const int most_steps = effort.persists ? 8 : 5;
  const int most_lengths = effort.persists ? 6 : 1;
  current_ = centre_;
  trial_.resize(current_.size());
  Defect defect = equations_.evaluate(current_, centre_, effort.sigma);
  for (int i = 0; i < most_steps; ++i) {
    --effort.newton_steps;
    if (!equations_.newton_step(step_)) return false;
    const double before = defect.squares;
    for (int halvings = 0; halvings < most_lengths; ++halvings) {
      const double length = std::ldexp(1.0, -halvings);
      for (std::size_t r = 0; r < trial_.size(); ++r) trial_[r] = current_[r] + length * step_[r];
      defect = equations_.evaluate(trial_, centre_, effort.sigma);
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
  const double feasible_defect = feasible_ == impulses ? defect : equations_.evaluate(feasible_).largest;
  if (feasible_defect < best_defect_) {
    best_defect_ = feasible_defect;
    best_ = feasible_;
  }
  return defect;
}

}  // namespace slipcheck::solver
