#pragma once

#include <map>
#include <optional>

#include "properties/measure/effect.hpp"
#include "slipcheck/law.hpp"

namespace slipcheck {

struct Quantity {
  const char* name;
  const char* unit;
  // Tells apart the bodies, pairs or runs that each have this quantity. A series follows only one of them.
  std::size_t subject = 0;

  Quantity of(std::size_t index) const { return {name, unit, index}; }
};

// A measure that judged nothing, and why.
Measure undecided(std::string why);

// Collects the comparisons of one trial and keeps the one with the largest error over allowance. `effect` is
// Measure::effect, in the quantity's unit; see effect.hpp. A profile's tolerance stands in for any smaller
// allowance.
class Comparisons {
 public:
  Comparisons(const Judging& judging, const Trajectory& run)
      : describe_(judging.describe), profile_(judging.profile), frames_(run.states.size()) {}

  void equal(Quantity quantity, int step, double measured, double expected, double allowance, double effect);
  void at_most(Quantity quantity, int step, double measured, double limit, double allowance, double effect);
  void at_least(Quantity quantity, int step, double measured, double limit, double allowance, double effect);
  // The measure and its whole series give lengths if those show the error, or else the components along it.
  void equal(Quantity quantity, int step, const Vec3& measured, const Vec3& expected, double allowance,
             double effect);

  // Adds a point to a quantity's series without judging it.
  void plot(Quantity quantity, int step, double value);
  void plot(Quantity quantity, int step, const Vec3& value);
  // Whether points are kept, and so are worth working out.
  bool plots() const { return describe_; }

  void reach(const char* regime);
  // A comparison reaches its regime only if it could have failed: its allowance is under a tenth of
  // the effect that it looks at.
  void reach_if_sharp(const char* regime, double allowance, double effect);

  // Undecided, for the reason `if_empty`, when nothing was compared.
  Measure result(double driver, const char* if_empty = "no step met the law's conditions") const;

 private:
  // A number is held as a vector along x.
  struct Comparison {
    Quantity quantity;
    int step = 0;
    Vec3 measured, expected;
    bool is_vector = false;
    double error = 0, allowance = 0, effect = 0;

    double ratio() const { return error / allowance; }
    // The axis along which its vectors are reported, or nothing for their lengths.
    std::optional<Vec3> axis() const;
  };

  // Of several points in one frame, that with the largest ratio is kept.
  struct Point {
    Vec3 value;
    double ratio = -1;  // negative if it was not judged
  };

  void record(Comparison comparison);
  void add_point(Quantity quantity, int step, const Point& point);

  bool describe_;
  std::optional<Profile> profile_;
  std::size_t frames_;
  std::optional<Comparison> worst_;
  std::vector<std::string> regimes_;
  std::map<std::pair<std::string_view, std::size_t>, std::map<int, Point>> points_;  // by name and subject
};

// Whether a measure is a failure whose contact is wanted in words.
inline bool wants_contact(const Measure& measure, const Judging& judging) {
  return judging.describe && measure.undecided.empty() && measure.ratio() > 1;
}

// Gives a failure among more than two bodies their number and mass ratio as its contact.
Measure with_mass_ratio(Measure measure, const Scene& scene, const Judging& judging);

}  // namespace slipcheck
