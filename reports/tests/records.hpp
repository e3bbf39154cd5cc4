#pragma once

// Small records for the tests of the reports.

#include <gtest/gtest.h>

#include <cmath>

#include "properties/result/record.hpp"

namespace slipcheck::reports {

#define EXPECT_HOLDS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)
#define EXPECT_LACKS(text, part) EXPECT_PRED_FORMAT2(testing::IsNotSubstring, part, text)

inline Result passing(const std::string& name, double worst = 0.25) {
  Result result{
      .name = name, .engine = "jolt", .verdict = Verdict::pass, .statement = "a ball keeps m v R + I ω"};
  result.tally.judged = 200;
  result.tally.ratios.add(worst);
  return result;
}

inline Result failing(const std::string& name) {
  Result result = passing(name, 1512);
  result.verdict = Verdict::fail;
  result.tally.failed = 37;
  Failure& failure = result.tally.failures.emplace_back();
  const Body ball{.name = "ball", .radius = 0.1, .mass = 1, .inertia = {0.004, 0.004, 0.004}};
  failure.simplest.saved.scene = {.world = {.dt = 0.005, .steps = 101}, .bodies = {ball}};
  failure.simplest.file = "failures/spin-3fa9.toml";
  failure.simplest.measure = {.error = 0.003024,
                              .allowance = 2e-6,
                              .step = 101,
                              .quantity = "L",
                              .unit = "kg m²/s",
                              .expected = 0.2,
                              .measured = 0.203024,
                              .contact = "gap 11.49 mm",
                              .cause = "fits |J_t| gap / 2"};
  failure.playback = {{0, 101}, {{{ball.start}, {ball.start}}, {0.2, NAN}}, {}};
  return result;
}

inline Record record_of(const std::vector<Result>& results) {
  return {
      .runs = {{.seed = 7, .seconds = 1.5}}, .engines = {{"jolt", {"jolt", "5.5.0"}}}, .results = results};
}

}  // namespace slipcheck::reports
