#pragma once

#include <cstdint>
#include <map>

namespace slipcheck {

// Stands for an error over allowance that has no bound, such as that of a non-finite state. Every
// ratio in a record is at most this, so that it stays a number in JSON.
constexpr double unbounded_ratio = 1e30;

// A histogram of error over allowance. It holds only counts and a maximum, so that merging gives the
// same bits in any order.
struct Distribution {
  static constexpr int bins_per_octave = 8;

  std::int64_t zeros = 0;            // ratios too small for a bin, which is below 1e-18
  std::map<int, std::int64_t> bins;  // bin k counts ratios in (edge(k - 1), edge(k)]
  double worst = 0;

  // 2 to the power of bin / bins_per_octave. A ratio of 1 is an edge, so no bin mixes passes and failures.
  static double edge(int bin);

  void add(double ratio);
  void merge(const Distribution& other);
  std::int64_t count() const;

  // The ratios that are certainly above `level`, which is exact if `level` is an edge.
  Distribution above(double level) const;

  // The ratio that `share` of the trials stay within, rounded up by at most 9 %. 0 if there are none.
  double quantile(double share) const;

  bool operator==(const Distribution&) const = default;
};

}  // namespace slipcheck
