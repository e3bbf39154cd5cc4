#pragma once

// When the paths of two bodies first bring their gap down to a given level.

#include <optional>

#include "reference/collision/hull.hpp"
#include "reference/collision/seams.hpp"
#include "reference/collision/tolerances.hpp"

namespace slipcheck::reference {

struct Meeting {
  int a = 0, b = 0;
  double level = 0;  // m: their gap then, which is zero unless they had to sink
  double delay = 0;  // s from now
  Vec3 normal;       // from A to B, then
  int piece_a = 0, piece_b = 0;
};

// How far a pair that is in contact already must sink to meet again.
struct Sinking {
  double share_of_size = 0;
  bool in_contact = false;  // even if it does not touch
};

// In double. Paths that reach the level only to within rounding, as at the very end of `time`, do not meet.
std::optional<Meeting> first_meeting(std::span<const Solid> solids, Seams& seams, int a, int b, double time,
                                     const Sinking& sinking);

// The time at 50 digits, from `estimate`, at which the nearest point of contact of the meeting's two pieces
// has the gap of its level.
Real refine_meeting(std::span<const Solid> solids, const Meeting& meeting, const Real& estimate);

}  // namespace slipcheck::reference
