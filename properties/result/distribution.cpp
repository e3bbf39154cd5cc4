#include "properties/result/distribution.hpp"

#include <algorithm>
#include <cmath>

namespace slipcheck {

double Distribution::edge(int bin) { return std::exp2(static_cast<double>(bin) / bins_per_octave); }

void Distribution::add(double ratio) {
  constexpr double smallest_binned = 1e-18;
  worst = std::max(worst, ratio);
  if (ratio < smallest_binned) {
    ++zeros;
  } else {
    ++bins[static_cast<int>(std::ceil(std::log2(ratio) * bins_per_octave))];
  }
}

void Distribution::merge(const Distribution& other) {
  zeros += other.zeros;
  for (const auto& [bin, trials] : other.bins) bins[bin] += trials;
  worst = std::max(worst, other.worst);
}

std::int64_t Distribution::count() const {
  std::int64_t total = zeros;
  for (const auto& [bin, trials] : bins) total += trials;
  return total;
}

Distribution Distribution::above(double level) const {
  Distribution part;
  for (const auto& [bin, trials] : bins) {
    if (edge(bin - 1) >= level) part.bins[bin] = trials;
  }
  part.worst = part.bins.empty() ? 0 : worst;
  return part;
}

double Distribution::quantile(double share) const {
  const double wanted = share * static_cast<double>(count());
  std::int64_t seen = zeros;
  if (static_cast<double>(seen) >= wanted) return 0;
  for (const auto& [bin, trials] : bins) {
    seen += trials;
    if (static_cast<double>(seen) >= wanted) return std::min(edge(bin), worst);
  }
  return worst;
}

}  // namespace slipcheck
