#pragma once

// The terms from which every law builds Measure::effect, of which reports give an error as a percentage.
//
// An effect is what physics has happen in the scene, such as the rebound e u or the friction μ J_n. It must
// not come near zero with e or μ, or a harmless error would read as a gross one. No verdict of the laws rests
// on these numbers, and all the thresholds are chosen.

#include <algorithm>

#include "properties/measure/allowance.hpp"

namespace slipcheck {

// The effect `part` in a scene whose like quantities have the size `whole`, as the rebound is to the
// approach. One that is slight counts as a twentieth of the whole. Where there is none to speak of, as at
// e = 0, an error is a share of the whole.
inline double effect_within(double part, double whole) {
  return part > whole / 1000 ? std::max(part, whole / 20) : whole;
}

// m/s: a scene that is slower than this is at rest.
constexpr double least_speed_in_play = 1e-3;

inline double speed_in_play(const Magnitudes& sizes) { return std::max(sizes.speed, least_speed_in_play); }

// N s. It is that of the lightest dynamic body, which an impulse affects most.
double momentum_in_play(const Scene& scene, const Magnitudes& sizes);

}  // namespace slipcheck
