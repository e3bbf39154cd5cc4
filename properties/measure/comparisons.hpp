#pragma once

#include <map>

#include "slipcheck/law.hpp"

namespace slipcheck {

struct Quantity {
  const char* name;
  const char* unit;
};

// A measure that judged nothing, and why.
Measure undecided(std::string why);

// Collects the comparisons of one trial and keeps the one with the largest error over allowance.
class Comparisons {
 public:
  Comparisons(const Judging& judging, const Trajectory& run)
      : describe_(judging.describe), frames_(run.states.size()) {}

  void equal(Quantity quantity, int step, double measured, double expected, double allowance);
  void equal(Quantity quantity, int step, const Vec3& measured, const Vec3& expected, double allowance);
  void at_most(Quantity quantity, int step, double measured, double limit, double allowance);
  void at_least(Quantity quantity, int step, double measured, double limit, double allowance);

  // Adds a point to a quantity's series without judging it.
  void plot(Quantity quantity, int step, double value);

  void reach(const char* regime);
  // A comparison reaches its regime only if it could have failed: its allowance is under a tenth of
  // the effect that it looks at.
  void reach_if_sharp(const char* regime, double allowance, double effect);

  // Undecided, for the reason `if_empty`, when nothing was compared.
  Measure result(double driver, const char* if_empty = "no step met the law's conditions") const;

 private:
  void record(Quantity quantity, int step, double measured, double expected, double error, double allowance);

  bool describe_;
  std::size_t frames_;
  Measure worst_;
  std::map<std::string, std::vector<double>> series_;
};

// Whether a measure is a failure for which a contact and a cause are wanted.
inline bool wants_diagnosis(const Measure& measure, const Judging& judging) {
  return judging.describe && measure.undecided.empty() && measure.ratio() > 1;
}

// Points out, on a failure with more than two bodies, that an iterative solver may not have converged.
Measure with_convergence_note(Measure measure, const Scene& scene, const Judging& judging);

}  // namespace slipcheck
