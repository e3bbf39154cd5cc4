#pragma once

// How often an engine may be restarted. Failures spend credit and answers earn it back, so an engine that
// always fails is soon given up, while one that fails on a few scenes of a long run never is.

#include <algorithm>

namespace slipcheck {

class RestartCredit {
 public:
  static constexpr int most_crashes_in_a_row = 20;
  static constexpr int most_hangs_in_a_row = 4;  // fewer, as each costs a whole timeout

  bool used_up() const { return points_ <= 0; }
  void answered() { points_ = used_up() ? points_ : std::min(points_ + 1, full); }
  void crashed() { points_ -= full / most_crashes_in_a_row; }
  void hung() { points_ -= full / most_hangs_in_a_row; }

 private:
  static constexpr int full = 40;  // so two answers make up for a crash, and ten for a hang
  int points_ = full;
};

}  // namespace slipcheck
