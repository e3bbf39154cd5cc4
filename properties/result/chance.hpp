#pragma once

// What chance alone can do to counts of independent trials.

#include <cstdint>

namespace slipcheck {

// The tests below give a false yes less often than this.
constexpr double false_alarm_chance = 1e-3;

// Whether `hits` in `trials` are too many, if each has probability `share`. This is Chernoff's bound, whose
// real chance of a false yes is about a tenth of the above.
bool too_many(std::int64_t hits, std::int64_t trials, double share);

// Whether no hit in `trials` is too few, if each has probability `share`.
bool none_is_too_few(std::int64_t trials, double share);

// Whether `hits` in `trials` are too many after none in `earlier` trials of the same kind.
bool too_many_after_none(std::int64_t hits, std::int64_t trials, std::int64_t earlier);

// The ends of Wilson's interval, at two standard deviations, for a share seen in `trials`.
double upper_share(double seen, std::int64_t trials);
double lower_share(double seen, std::int64_t trials);

// The inverse of upper_share.
double share_seen(double upper, std::int64_t trials);

inline double share_of(std::int64_t part, std::int64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace slipcheck
