#include "slipcheck/draw.hpp"

#include <algorithm>
#include <numbers>

namespace slipcheck {

const SceneRanges& Draw::ranges() const {
  static const SceneRanges built_in;
  return ranges_ != nullptr ? *ranges_ : built_in;
}

double Draw::fraction() {
  const std::uint32_t choice = used_ < tape_.size() ? tape_[used_] : 0;
  ++used_;
  return std::ldexp(choice, -32);
}

double Draw::uniform(double simplest, double furthest) {
  return simplest + fraction() * (furthest - simplest);
}

double Draw::scale(double low, double high, double simplest) {
  // Up from the simplest value to `high`, then down from it to `low`.
  const double distance = fraction() * std::log(high / low);
  const double above = std::log(high / simplest);
  return simplest * std::exp(distance <= above ? distance : above - distance);
}

double Draw::within(const std::optional<ValueRange>& range, double low, double high, double simplest) {
  if (!range) return scale(low, high, simplest);
  if (range->most <= range->least) return uniform(range->most, range->most);
  const double least = range->least > 0 ? range->least : range->most / 200;
  // The exponential may round beyond an end.
  return std::clamp(scale(least, range->most, std::clamp(simplest, least, range->most)), least, range->most);
}

double Draw::around_zero(double limit) {
  const double size = uniform(0, limit);
  return chance(0.5) ? 0 - size : size;
}

bool Draw::chance(double probability) { return fraction() > 1 - probability; }

int Draw::index(int count) { return static_cast<int>(fraction() * count); }

Vec3 Draw::unit_vector() { return rotate(orientation(), {0, 0, 1}); }

Quat Draw::orientation() {
  constexpr double turn = 2 * std::numbers::pi;
  constexpr double s = std::numbers::sqrt2 / 2;
  const double kind = fraction();
  // One for each axis that z can point along.
  const Quat aligned =
      one_of<Quat>({{}, {0, 1, 0, 0}, {s, s, 0, 0}, {s, -s, 0, 0}, {s, 0, s, 0}, {s, 0, -s, 0}});
  const double nudge = scale(1e-7, 1e-1, 1e-2);
  // Shoemake's uniform rotation.
  const double split = fraction();
  const double first = turn * fraction();
  const double second = turn * fraction();
  const double a = std::sqrt(1 - split);
  const double b = std::sqrt(split);
  const Quat any{a * std::cos(first), b * std::sin(second), b * std::cos(second), a * std::sin(first)};
  if (kind < 0.15) return {};
  if (kind < 0.35) return aligned;
  if (kind < 0.45) return rotation(nudge * rotate(any, {1, 0, 0})) * aligned;
  return any;
}

}  // namespace slipcheck
