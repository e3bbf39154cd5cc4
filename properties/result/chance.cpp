#include "properties/result/chance.hpp"

#include <algorithm>
#include <cmath>

namespace slipcheck {

bool too_many(std::int64_t hits, std::int64_t trials, double share) {
  const double seen = share_of(hits, trials);
  if (seen <= share) return false;
  const double rest = seen < 1 ? (1 - seen) * std::log((1 - seen) / (1 - share)) : 0;
  return static_cast<double>(trials) * (seen * std::log(seen / share) + rest) > -std::log(false_alarm_chance);
}

bool none_is_too_few(std::int64_t trials, double share) {
  return std::pow(1 - share, trials) < false_alarm_chance;
}

// Fisher's exact test: the chance that all the hits fall among the later trials, if they could be any.
bool too_many_after_none(std::int64_t hits, std::int64_t trials, std::int64_t earlier) {
  double chance = 1;
  for (std::int64_t hit = 0; hit < hits && chance >= false_alarm_chance; ++hit)
    chance *= share_of(trials - hit, trials + earlier - hit);
  return chance < false_alarm_chance;
}

double upper_share(double seen, std::int64_t trials) {
  const double spread = 4 / static_cast<double>(trials);
  const double margin = std::sqrt(spread * (seen * (1 - seen) + spread / 4));
  return std::min(1.0, (seen + spread / 2 + margin) / (1 + spread));
}

double lower_share(double seen, std::int64_t trials) { return 1 - upper_share(1 - seen, trials); }

// Wilson's upper end is the share of which the one seen lies two standard deviations below.
double share_seen(double upper, std::int64_t trials) {
  return std::max(0.0, upper - 2 * std::sqrt(upper * (1 - upper) / static_cast<double>(trials)));
}

}  // namespace slipcheck
