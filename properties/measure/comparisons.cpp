#include "properties/measure/comparisons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "properties/measure/mechanics.hpp"
#include "scene/profile.hpp"

namespace slipcheck {

Measure undecided(std::string why) { return {.undecided = std::move(why)}; }

void Comparisons::equal(Quantity quantity, int step, double measured, double expected, double allowance,
                        double effect) {
  record({quantity,
          step,
          {measured, 0, 0},
          {expected, 0, 0},
          false,
          std::abs(measured - expected),
          allowance,
          effect});
}

void Comparisons::at_most(Quantity quantity, int step, double measured, double limit, double allowance,
                          double effect) {
  record({quantity,
          step,
          {measured, 0, 0},
          {limit, 0, 0},
          false,
          std::max(measured - limit, 0.0),
          allowance,
          effect});
}

void Comparisons::at_least(Quantity quantity, int step, double measured, double limit, double allowance,
                           double effect) {
  record({quantity,
          step,
          {measured, 0, 0},
          {limit, 0, 0},
          false,
          std::max(limit - measured, 0.0),
          allowance,
          effect});
}

void Comparisons::equal(Quantity quantity, int step, const Vec3& measured, const Vec3& expected,
                        double allowance, double effect) {
  record({quantity, step, measured, expected, true, norm(measured - expected), allowance, effect});
}

void Comparisons::plot(Quantity quantity, int step, double value) { plot(quantity, step, Vec3{value, 0, 0}); }

void Comparisons::plot(Quantity quantity, int step, const Vec3& value) { add_point(quantity, step, {value}); }

void Comparisons::reach(const char* regime) {
  if (std::ranges::find(regimes_, regime) == regimes_.end()) regimes_.emplace_back(regime);
}

void Comparisons::reach_if_sharp(const char* regime, double allowance, double effect) {
  if (10 * allowance < effect) reach(regime);
}

void Comparisons::record(Comparison comparison) {
  // Keeps the ratio and the percentage finite: where every term is zero, and where states so large that they
  // overflow the law's own arithmetic must count as a failure.
  constexpr double tiny = 1e-30;
  constexpr double huge = 1e100;
  comparison.allowance =
      std::max(comparison.allowance, tolerated(profile_, comparison.quantity.unit, comparison.effect));
  if (!(comparison.error < huge && comparison.allowance < huge)) {
    comparison.error = huge;
    comparison.allowance = 1;
  }
  comparison.allowance = std::max(comparison.allowance, tiny);
  comparison.effect = comparison.effect < huge ? std::max(comparison.effect, tiny) : huge;
  add_point(comparison.quantity, comparison.step, {comparison.measured, comparison.ratio()});
  if (!worst_ || comparison.ratio() > worst_->ratio()) worst_ = comparison;
}

void Comparisons::add_point(Quantity quantity, int step, const Point& point) {
  if (!describe_) return;
  Point& kept = points_[{quantity.name, quantity.subject}].try_emplace(step, point).first->second;
  if (point.ratio > kept.ratio) kept = point;
}

std::optional<Vec3> Comparisons::Comparison::axis() const {
  if (!is_vector) return Vec3{1, 0, 0};
  // Two lengths are easiest to read, but would hide an error of direction.
  const double in_length = std::abs(norm(measured) - norm(expected));
  if (error <= allowance || in_length > std::max(0.9 * error, allowance)) return std::nullopt;
  return direction(measured - expected);
}

Measure Comparisons::result(double driver, const char* if_empty) const {
  if (!worst_) return undecided(if_empty);
  const Comparison& worst = *worst_;
  const auto shown = [axis = worst.axis()](const Vec3& value) {
    return axis ? dot(value, *axis) : norm(value);
  };
  Measure measure{.error = worst.error,
                  .allowance = worst.allowance,
                  .step = worst.step,
                  .quantity = worst.quantity.name,
                  .unit = worst.quantity.unit,
                  .expected = shown(worst.expected),
                  .measured = shown(worst.measured),
                  .driver = driver,
                  .regimes = regimes_,
                  .effect = worst.effect};
  if (!describe_) return measure;
  measure.series.resize(frames_, std::numeric_limits<double>::quiet_NaN());
  for (const auto& [step, point] : points_.at({worst.quantity.name, worst.quantity.subject}))
    measure.series.at(step) = shown(point.value);
  return measure;
}

Measure with_mass_ratio(Measure measure, const Scene& scene, const Judging& judging) {
  if (wants_contact(measure, judging) && scene.bodies.size() > 2)
    measure.contact = fmt::format("{} bodies, mass ratio {:.3g}", scene.bodies.size(), mass_ratio(scene));
  return measure;
}

}  // namespace slipcheck
