#pragma once

// Every law as a GoogleTest test:
//
//   SLIPCHECK_TEST_LAWS(MyEngineLaws, [] { return std::make_unique<MyEngine>(); });

#include <gtest/gtest.h>

#include <cctype>
#include <string>
#include <vector>

#include "slipcheck/check.hpp"

namespace slipcheck {

// Fails the running test if the law is broken or the engine errs. A law that is unsupported or
// undecided skips the test, so that it never shows as passed.
inline void expect_law(const Law& law, const EngineFactory& engine, const CheckOptions& options = {}) {
  const LawCheck check = check_law(law, engine, options);
  if (check.verdict == Verdict::unsupported || check.verdict == Verdict::undecided) {
    GTEST_SKIP() << check.text;
  }
  if (check.verdict != Verdict::pass) ADD_FAILURE() << check.text;
}

namespace detail {

inline std::vector<std::string> law_names() {
  std::vector<std::string> names;
  for (const Law& law : all_laws()) names.push_back(law.name);
  return names;
}

inline std::string test_name(const testing::TestParamInfo<std::string>& law) {
  std::string name = law.param;
  for (char& letter : name) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '_';
  }
  return name;
}

}  // namespace detail
}  // namespace slipcheck

// Defines the tests Laws/SUITE.Holds/LAW, one for each law that is registered before GoogleTest is
// initialised. After SUITE come an EngineFactory and, optionally, CheckOptions.
// NOLINTBEGIN(bugprone-macro-parentheses): the suite's name is an identifier.
#define SLIPCHECK_TEST_LAWS(SUITE, ...)                                                             \
  class SUITE : public ::testing::TestWithParam<std::string> {};                                    \
  TEST_P(SUITE, Holds) { ::slipcheck::expect_law(::slipcheck::find_law(GetParam()), __VA_ARGS__); } \
  INSTANTIATE_TEST_SUITE_P(Laws, SUITE, ::testing::ValuesIn(::slipcheck::detail::law_names()),      \
                           ::slipcheck::detail::test_name)
// NOLINTEND(bugprone-macro-parentheses)
