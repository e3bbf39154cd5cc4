#include "accuracy/validate/search.hpp"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>
#include <new>
#include <set>

namespace slipcheck::validation {
namespace {

using Cost = std::function<double(const Point&)>;

constexpr double resolution = 5e-4;  // far finer than any coefficient is repeatable
constexpr int evaluations_an_axis = 25;
constexpr int most_refinements = 3;
constexpr double clear_gain = 0.005;  // as a share of the cost

// So that a result is short to print, and is then the very value that was tried.
double to_four_decimals(double value) { return std::round(value * 1e4) / 1e4; }

double spacing_at(const Grid& grid, double value) {
  const auto above = std::upper_bound(grid.begin() + 1, grid.end() - 1, value);
  return *above - *(above - 1);
}

// The best point so far. Among equals the earlier one stays.
struct Best {
  const Cost& cost;
  Point point;
  double least = cost(point);

  double try_point(const Point& candidate) {
    const double found = cost(candidate);
    if (found < least) {
      least = found;
      point = candidate;
    }
    return found;
  }

  void scan(Point through, std::size_t axis, const Grid& values) {
    for (const double value : values) {
      through[axis] = value;
      try_point(through);
    }
  }
};

struct Refinement {
  Best& best;
  nlopt_opt optimiser;
  std::exception_ptr failure;  // which must not pass through NLopt's C
};

double refinement_cost(unsigned size, const double* values, double* /*gradient*/, void* context) {
  Refinement& refinement = *static_cast<Refinement*>(context);
  try {
    Point point(size);
    std::transform(values, values + size, point.begin(), to_four_decimals);
    return refinement.best.try_point(point);
  } catch (...) {
    refinement.failure = std::current_exception();
    nlopt_force_stop(refinement.optimiser);
    return HUGE_VAL;
  }
}

void refine(const std::vector<Grid>& axes, Best& best) {
  const std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> optimiser(
      nlopt_create(NLOPT_LN_NELDERMEAD, static_cast<unsigned>(axes.size())), nlopt_destroy);
  if (!optimiser) throw std::bad_alloc();
  Point point = best.point, least, most, steps;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    least.push_back(axes[axis].front());
    most.push_back(axes[axis].back());
    steps.push_back(spacing_at(axes[axis], point[axis]) / 2);
  }
  Refinement refinement{best, optimiser.get(), nullptr};
  nlopt_set_min_objective(optimiser.get(), refinement_cost, &refinement);
  nlopt_set_lower_bounds(optimiser.get(), least.data());
  nlopt_set_upper_bounds(optimiser.get(), most.data());
  nlopt_set_initial_step(optimiser.get(), steps.data());
  nlopt_set_xtol_abs1(optimiser.get(), resolution);
  nlopt_set_maxeval(optimiser.get(), evaluations_an_axis * static_cast<int>(axes.size()));
  double reached = 0;
  // However it ends, `best` holds the best point that it tried.
  nlopt_optimize(optimiser.get(), point.data(), &reached);
  if (refinement.failure) std::rethrow_exception(refinement.failure);
}

}  // namespace

Grid scan_through(const Grid& grid, double value) {
  std::set<double> values(grid.begin(), grid.end());
  values.insert(value);
  for (const double share : {-0.4, -0.15, 0.15, 0.4}) {
    const double near = to_four_decimals(value + share * spacing_at(grid, value));
    if (near > grid.front() && near < grid.back()) values.insert(near);
  }
  return {values.begin(), values.end()};
}

Point search(const std::vector<Grid>& axes, Point start, const Cost& cost) {
  Best best{cost, std::move(start)};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) best.scan(best.point, axis, axes[axis]);
  for (int round = 1;; ++round) {
    refine(axes, best);
    const Best refined = best;
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
      best.scan(refined.point, axis, scan_through(axes[axis], refined.point[axis]));
    if (best.least >= (1 - clear_gain) * refined.least) return refined.point;
    if (round == most_refinements) return best.point;
  }
}

}  // namespace slipcheck::validation
