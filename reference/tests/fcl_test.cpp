#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "reference/collision/pairs.hpp"
#include "reference/tests/fcl_peer.hpp"
#include "reference/tests/poses.hpp"

namespace slipcheck::reference {
namespace {

// FCL has no distance for most shapes against a half space, and no depth against a mesh. So the bodies are
// bounded and apart.
//
// Its distance is that between two points of the bodies, and the reference's is the width of a slab between
// them. The truth lies between the two, so where they agree both are right. FCL's iteration sometimes stops
// early, which leaves it too high; it must never be lower.
TEST(Fcl, FindsTheSameDistances) {
  constexpr double agreement = 1e-6;  // of the size; FCL's own default tolerance
  for (const ShapePair& pair : shape_pairs()) {
    if (pair.a == Shape::plane) continue;
    SCOPED_TRACE(pair_name(pair.a, pair.b));
    PosedPairs pairs(pair.a, pair.b, 1);
    int compared = 0, agreed = 0;
    double lowest = 0, highest = 0;
    for (int pose = poses_wanted(400); pose > 0; --pose) {
      const auto& [a, b] = pairs.next();
      const double gap = least_distance(a, b).distance.gap;
      if (gap < 1e-3 * pairs.scale()) continue;
      const double excess = (fcl_distance(*a.body, *b.body, pairs.scale()) - gap) / pairs.scale();
      ++compared;
      agreed += std::abs(excess) <= agreement ? 1 : 0;
      lowest = std::min(lowest, excess);
      highest = std::max(highest, excess);
    }
    fmt::print("{:22} {} of {} agree; FCL is from {:.0e} to {:.0e} of the size higher\n",
               pair_name(pair.a, pair.b), agreed, compared, lowest, highest);
    EXPECT_GT(compared, 0);
    EXPECT_GE(lowest, -agreement);
    EXPECT_GE(agreed, 0.999 * compared);
  }
}

}  // namespace
}  // namespace slipcheck::reference
