#include "accuracy/validate/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numbers>
#include <numeric>

#include "accuracy/validate/contact_values.hpp"
#include "accuracy/validate/search.hpp"

namespace slipcheck::validation {
namespace {

// Costs that differ by less are the same: 10 micrometres on a body of 10 cm.
constexpr double negligible_cost = 1e-4;

// The training trials at one point.
struct Evaluation {
  Score score;
  std::vector<double> costs;  // of each trial

  std::size_t unjudged() const { return score.trials - score.judged; }
  double mean_cost() const {
    return std::reduce(costs.begin(), costs.end()) / static_cast<double>(costs.size());
  }
};

class Objective {
 public:
  Objective(const Bench& bench, const Scene& base, std::span<const Coefficient> fitted,
            std::span<const std::size_t> training)
      : bench_(bench), base_(base), fitted_(fitted), training_(training) {}

  Scene scene_at(const Point& point) const {
    Scene scene = base_;
    for (std::size_t axis = 0; axis < point.size(); ++axis) scene.world.*fitted_[axis].of_world = point[axis];
    return scene;
  }

  const Evaluation& at(const Point& point) {
    if (const auto known = tried_.find(point); known != tried_.end()) return known->second;
    const std::string activity = fmt::format("fitting {}, try {}", bench_.engine.spec, tried_.size() + 1);
    const std::vector<TrialScore> trials = score_trials(bench_, scene_at(point), training_, activity);
    Evaluation evaluation{summarise(trials)};
    for (const TrialScore& trial : trials) evaluation.costs.push_back(cost_of(trial.mean));
    return tried_[point] = std::move(evaluation);
  }

  // c / (1 + c) keeps the order of costs and stays below 1. So no gain on some trials makes up for losing
  // another, and the fit cannot settle where the engine fails.
  double rank(const Point& point) {
    const Evaluation& evaluation = at(point);
    return static_cast<double>(evaluation.unjudged()) + 1 - 1 / (1 + evaluation.mean_cost());
  }

  const std::map<Point, Evaluation>& tried() const { return tried_; }

 private:
  const Bench& bench_;
  const Scene& base_;
  std::span<const Coefficient> fitted_;
  std::span<const std::size_t> training_;
  std::map<Point, Evaluation> tried_;
};

// A stopping distance goes as 1 / friction, so that grid is geometric.
Grid grid_of(const Coefficient& coefficient, double start) {
  if (coefficient.of_world == &World::restitution) return {0, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9, 1};
  Grid grid{0, 0.03, 0.06, 0.1, 0.15, 0.22, 0.33, 0.5, 0.7, 1, 1.4, 2};
  if (start > grid.back()) grid.push_back(start);
  return grid;
}

// Whether the trials fail to show that `other` is worse. They show it if the mean rise of their costs is
// above twice its standard error. That bound is at least 10 % of the best cost, which as the least of many
// tries is partly luck, and at most 50 %, since a few unlike trials have a large standard error even without
// noise.
bool fits_as_well(const Evaluation& other, const Evaluation& best) {
  if (other.unjudged() > best.unjudged()) return false;
  const auto count = static_cast<double>(best.costs.size());
  const double rise = other.mean_cost() - best.mean_cost();
  double squares = 0;
  for (std::size_t i = 0; i < best.costs.size(); ++i)
    squares += std::pow(other.costs[i] - best.costs[i] - rise, 2);
  const double standard_error = std::sqrt(squares / std::max(count - 1, 1.0) / count);
  return rise <=
         negligible_cost + std::clamp(2 * standard_error, 0.1 * best.mean_cost(), 0.5 * best.mean_cost());
}

// Whether no value along the axis changes any trial's cost.
bool has_no_effect(Objective& objective, Point point, std::size_t axis, const Grid& grid) {
  const Evaluation& best = objective.at(point);
  return std::ranges::all_of(grid, [&](double value) {
    point[axis] = value;
    return std::ranges::equal(objective.at(point).costs, best.costs,
                              [](double a, double b) { return std::abs(a - b) <= negligible_cost; });
  });
}

// Moves along `values` from the best point, to see how well the trials fix one coefficient.
FittedValue examine(Objective& objective, Point point, std::size_t axis, const Grid& values) {
  const Evaluation& best = objective.at(point);
  FittedValue fitted{.value = point[axis], .least = point[axis], .most = point[axis]};
  for (const double value : values) {
    point[axis] = value;
    const Evaluation& other = objective.at(point);
    fitted.slice.push_back({value, other.score});
    if (!fits_as_well(other, best)) continue;
    fitted.least = std::min(fitted.least, value);
    fitted.most = std::max(fitted.most, value);
  }
  // Chosen: about what a handbook's table would tell without any data.
  fitted.determined = fitted.most - fitted.least <= std::max(0.1, 0.3 * fitted.value);
  return fitted;
}

// Makes the world's value one that some contact has, and says what became of the others.
void expose(const Coefficient& coefficient, Scene& scene, std::vector<std::string>& notes) {
  if (!has_own_values(scene, coefficient)) return;
  if (uses_world_value(scene, coefficient)) {
    notes.push_back(
        fmt::format("The fitted {0} is the world's. Bodies and pairs keep their own {0}.", coefficient.name));
    return;
  }
  scene = with_one_value(scene, coefficient, scene.world.*coefficient.of_world);
  notes.push_back(
      fmt::format("No contact of the case has the world's {0} as it is, so the fit replaces the bodies' and "
                  "pairs' own {0} "
                  "with one value for all contacts.",
                  coefficient.name));
}

std::string doubt_about(const FittedValue& fitted, const Grid& grid, bool has_effect) {
  if (!has_effect) {
    return fmt::format("The world's {} has no effect on the trials that were fitted to, so it stays at {:g}.",
                       fitted.name, fitted.value);
  }
  if (!fitted.determined) {
    return fmt::format("The data hardly fixes {}: values from {:.3g} to {:.3g} fit about as well.",
                       fitted.name, fitted.least, fitted.most);
  }
  if (fitted.value < grid.back()) return "";
  return fmt::format("The fitted {} is the greatest value that the fit tries.", fitted.name);
}

}  // namespace

double cost_of(const Errors& errors) {
  return errors.relative + errors.rotation * std::numbers::pi / 180 / 10;
}

Split split_trials(std::size_t trials, std::size_t most_training) {
  if (trials == 1) return {{0}, {0}};
  std::vector<std::size_t> order(trials);
  std::iota(order.begin(), order.end(), 0);
  // The fractional parts of i times the golden ratio fill [0, 1) as evenly as any such sequence can.
  std::ranges::sort(order, {},
                    [](std::size_t i) { return std::fmod(static_cast<double>(i) * std::numbers::phi, 1.0); });
  const auto cut = order.begin() + static_cast<std::ptrdiff_t>(std::min((trials + 1) / 2, most_training));
  Split split{{order.begin(), cut}, {cut, order.end()}};
  std::ranges::sort(split.training);
  std::ranges::sort(split.scored);
  return split;
}

FitOutcome fit_coefficients(const Bench& bench, Scene base, std::span<const Coefficient> fitted,
                            std::span<const std::size_t> training) {
  FitOutcome outcome{.scene = base};
  Point start;
  std::vector<Grid> axes;
  for (const Coefficient& coefficient : fitted) {
    expose(coefficient, base, outcome.notes);
    start.push_back(base.world.*coefficient.of_world);
    axes.push_back(grid_of(coefficient, start.back()));
  }
  Objective objective(bench, base, fitted, training);
  Point best = search(axes, start, [&](const Point& point) { return objective.rank(point); });
  if (objective.at(best).score.judged == 0) {
    outcome.notes = {"Nothing was fitted, since no trial to fit to could be judged."};
    return outcome;
  }

  Fit fit;
  const Point found = best;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    FittedValue value = examine(objective, found, axis, scan_through(axes[axis], found[axis]));
    value.name = fitted[axis].name;
    value.start = start[axis];
    // Rounding alone must not move a value.
    const bool has_effect = !has_no_effect(objective, found, axis, axes[axis]);
    if (!has_effect) value.value = best[axis] = start[axis];
    if (std::string doubt = doubt_about(value, axes[axis], has_effect); !doubt.empty())
      outcome.notes.push_back(std::move(doubt));
    fit.values.push_back(std::move(value));
  }
  fit.training = objective.at(best).score;
  fit.evaluations = objective.tried().size();
  const auto avoided = std::ranges::count_if(
      objective.tried(), [&](const auto& entry) { return entry.second.score.judged < fit.training.judged; });
  if (avoided > 0) {
    outcome.notes.push_back(fmt::format(
        "The fit ruled out {} of its {} tries, because fewer trials could be judged with those values.",
        avoided, fit.evaluations));
  }
  outcome.scene = objective.scene_at(best);
  outcome.fit = std::move(fit);
  return outcome;
}

}  // namespace slipcheck::validation
