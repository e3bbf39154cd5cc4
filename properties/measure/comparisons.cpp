#include "properties/measure/comparisons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "properties/measure/mechanics.hpp"

namespace slipcheck {

Measure undecided(std::string why) { return {.undecided = std::move(why)}; }

void Comparisons::equal(Quantity quantity, int step, double measured, double expected, double allowance) {
  plot(quantity, step, measured);
  record(quantity, step, measured, expected, std::abs(measured - expected), allowance);
}

void Comparisons::equal(Quantity quantity, int step, const Vec3& measured, const Vec3& expected,
                        double allowance) {
  plot(quantity, step, norm(measured));
  const double error = norm(measured - expected);
  // Two lengths are easiest to read, but would hide an error of direction.
  if (std::abs(norm(measured) - norm(expected)) >= 0.9 * error) {
    record(quantity, step, norm(measured), norm(expected), error, allowance);
    return;
  }
  const Vec3 along = direction(measured - expected);
  record(quantity, step, dot(measured, along), dot(expected, along), error, allowance);
}

void Comparisons::at_most(Quantity quantity, int step, double measured, double limit, double allowance) {
  plot(quantity, step, measured);
  record(quantity, step, measured, limit, std::max(measured - limit, 0.0), allowance);
}

void Comparisons::at_least(Quantity quantity, int step, double measured, double limit, double allowance) {
  plot(quantity, step, measured);
  record(quantity, step, measured, limit, std::max(limit - measured, 0.0), allowance);
}

void Comparisons::plot(Quantity quantity, int step, double value) {
  if (!describe_) return;
  std::vector<double>& series = series_[quantity.name];
  series.resize(frames_, std::numeric_limits<double>::quiet_NaN());
  double& point = series.at(step);
  if (std::isnan(point) || std::abs(value) > std::abs(point)) point = value;
}

void Comparisons::reach(const char* regime) {
  if (std::ranges::find(worst_.regimes, regime) == worst_.regimes.end()) worst_.regimes.emplace_back(regime);
}

void Comparisons::reach_if_sharp(const char* regime, double allowance, double effect) {
  if (10 * allowance < effect) reach(regime);
}

void Comparisons::record(Quantity quantity, int step, double measured, double expected, double error,
                         double allowance) {
  // Keeps the ratio finite: where every term is zero, and where states so large that they overflow
  // the law's own arithmetic must count as a failure.
  constexpr double tiny = 1e-30;
  constexpr double huge = 1e100;
  if (!(error < huge && allowance < huge)) {
    error = huge;
    allowance = 1;
  }
  allowance = std::max(allowance, tiny);
  if (!worst_.quantity.empty() && error / allowance <= worst_.ratio()) return;
  worst_.error = error;
  worst_.allowance = allowance;
  worst_.step = step;
  worst_.quantity = quantity.name;
  worst_.unit = quantity.unit;
  worst_.expected = expected;
  worst_.measured = measured;
}

Measure Comparisons::result(double driver, const char* if_empty) const {
  if (worst_.quantity.empty()) return undecided(if_empty);
  Measure measure = worst_;
  measure.driver = driver;
  if (const auto found = series_.find(measure.quantity); found != series_.end())
    measure.series = found->second;
  return measure;
}

Measure with_convergence_note(Measure measure, const Scene& scene, const Judging& judging) {
  if (wants_diagnosis(measure, judging) && scene.bodies.size() > 2) {
    measure.contact = fmt::format("{} bodies, mass ratio {:.3g}: see first whether more iterations cure it",
                                  scene.bodies.size(), mass_ratio(scene));
  }
  return measure;
}

}  // namespace slipcheck
