#include "properties/result/marks.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "properties/result/chance.hpp"
#include "properties/result/distribution.hpp"

namespace slipcheck {
namespace {

TEST(Marks, FailExactlyAboveTheAllowance) {
  EXPECT_EQ(
      std::string({mark_of(0), mark_of(0.5), mark_of(0.6), mark_of(1), mark_of(std::nextafter(1.0, 2.0)),
                   mark_of(2), mark_of(4), mark_of(0x1p26), mark_of(1e20), mark_of(unbounded_ratio)}),
      "..,:abdZ#!");
}

TEST(Marks, CallATrialWorseOnlyIfItHasDoubledAndAlwaysIfItHasTripled) {
  for (int tenth = -60; tenth < 150; ++tenth) {
    const double before = std::exp2(tenth / 10.0);
    EXPECT_FALSE(is_worse(mark_of(before), mark_of(1.999 * before)));
    EXPECT_EQ(is_worse(mark_of(before), mark_of(3 * before)), 3 * before > 1);
  }
  EXPECT_TRUE(is_worse(mark_of(1e20), mark_of(unbounded_ratio)));
  EXPECT_FALSE(is_worse(unjudged_mark, mark_of(100)));
  EXPECT_FALSE(is_worse(mark_of(0), not_run_mark));
}

TEST(Chance, FollowsTheClosedForms) {
  // After none in as many trials, each hit is a coin's toss: 2^-9 is above a thousandth, and 2^-10 below.
  EXPECT_FALSE(too_many_after_none(9, 100000, 100000));
  EXPECT_TRUE(too_many_after_none(10, 100000, 100000));
  EXPECT_FALSE(none_is_too_few(9, 0.5));
  EXPECT_TRUE(none_is_too_few(10, 0.5));
  EXPECT_NEAR(upper_share(0, 96), 4.0 / 100, 1e-12);  // z² / (n + z²)
  EXPECT_NEAR(share_seen(upper_share(0.03, 400), 400), 0.03, 1e-12);
}

}  // namespace
}  // namespace slipcheck
