#pragma once

// Random pairs of bodies near each other, for comparisons of their distance.

#include <array>
#include <random>

#include "reference/collision/hull.hpp"

namespace slipcheck::reference {

// The least signed distance over the pieces of two bodies.
struct LeastDistance {
  Distance distance{.gap = HUGE_VAL};
  int piece_a = 0, piece_b = 0;
};

LeastDistance least_distance(const Solid& a, const Solid& b);

// Sizes run from a millimetre to ten metres, and the lengths of one shape differ by up to 20 times. The
// bodies are turned at random, aligned or almost aligned. They are apart, touch or overlap a little, at
// features that chance gives or that are put together: rim on rim, corner on corner, edge along edge.
class PosedPairs {
 public:
  PosedPairs(Shape a, Shape b, unsigned seed) : shapes_{a, b}, random_(seed) {}

  // The solids are at their bodies' start poses, and last until the next call.
  const std::array<Solid, 2>& next();

  // m: about the size of the present bodies
  double scale() const { return scale_; }

 private:
  double uniform(double from, double to) { return std::uniform_real_distribution(from, to)(random_); }
  double decades(double from, double to) { return std::pow(10, uniform(from, to)); }
  int one_of(int count) { return std::uniform_int_distribution(0, count - 1)(random_); }
  double length() { return scale_ * decades(-1, 0.3); }
  Vec3 within_cube() { return {uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)}; }
  Vec3 any_axis();
  Quat any_turn();
  Quat aligned_turn();
  std::vector<Vec3> hull_points();
  Body sized(Shape shape);
  void place(int index, const BodyState& state);
  Vec3 furthest_point(int index, const Vec3& unit) const;

  std::array<Shape, 2> shapes_;
  std::mt19937_64 random_;
  int drawn_ = 0;
  double scale_ = 1;
  std::array<Body, 2> bodies_;
  std::array<Solid, 2> solids_;
};

// The number of poses for each pair of shapes: SLIPCHECK_POSES, or else `usual`.
int poses_wanted(int usual);

}  // namespace slipcheck::reference
