#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "slipcheck/profile.hpp"

namespace slipcheck {

// A generator's source of randomness: it turns a tape of choices into values. The suite fills the
// tape, and shrinks a failure by moving choices towards 0, which gives each draw its simplest value.
// Draw in separate statements or inside braces: the order of function arguments is unspecified.
class Draw {
 public:
  // The length of tape that the suite provides. Draws past the end are the simplest.
  static constexpr std::size_t tape_length = 512;

  explicit Draw(std::span<const std::uint32_t> tape) : tape_(tape) {}
  // `ranges` must outlive it.
  Draw(std::span<const std::uint32_t> tape, const SceneRanges& ranges) : tape_(tape), ranges_(&ranges) {}

  // Those of the user's profile. The suite enforces them on whatever a generator makes, but one that draws
  // from them fills them better.
  const SceneRanges& ranges() const;

  // Between the two, which may come in either order.
  double uniform(double simplest, double furthest);
  // Log-uniform over [low, high]; `simplest` lies between them.
  double scale(double low, double high, double simplest);
  // Log-uniform over `range`, such as ranges().mass, or if that is absent, as `scale`. One that starts at 0
  // is drawn from a two-hundredth of its end.
  double within(const std::optional<ValueRange>& range, double low, double high, double simplest);
  // In [-limit, limit]; the simplest is 0.
  double around_zero(double limit);
  // True with the given probability; the simplest is false.
  bool chance(double probability);
  // In [0, count); the simplest is 0.
  int index(int count);
  // A unit vector; the simplest is z. The coordinate axes, and directions close to them, are frequent.
  Vec3 unit_vector();
  // The simplest is no rotation. Quarter turns, and rotations close to them, are frequent.
  Quat orientation();

  // The simplest is the first.
  template <class T>
  T one_of(std::initializer_list<T> values) {
    return values.begin()[index(static_cast<int>(values.size()))];
  }

  // How many choices have been read.
  std::size_t used() const { return used_; }

 private:
  double fraction();

  std::span<const std::uint32_t> tape_;
  const SceneRanges* ranges_ = nullptr;
  std::size_t used_ = 0;
};

}  // namespace slipcheck
