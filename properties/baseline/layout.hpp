#pragma once

// What the reader and the writer of baselines must agree on.

#include <array>
#include <string>
#include <string_view>

#include "io/text/text.hpp"
#include "properties/baseline/baseline.hpp"

namespace slipcheck::layout {

constexpr int newest_format = 2;

constexpr std::string_view preamble =
    R"(# A slipcheck baseline. Write each reason yourself: --update-baseline keeps reasons and comments.
# [[known]] is a failure, with limits on its errors in multiples of their allowance.
# [[scope]] is what is gated on an engine. What is newer waits for the next update.
# [[trials]] has a mark for each trial: . , : passed, a letter failed (later is worse), - was not judged.
)";

struct Limit {
  const char* key;
  double KnownFailure::*member;
  double most;
};
constexpr std::array band_limits{Limit{"min_share", &KnownFailure::min_share, 1},
                                 Limit{"max_share", &KnownFailure::max_share, 1},
                                 Limit{"max_typical", &KnownFailure::max_typical, unbounded_ratio},
                                 Limit{"max_worst", &KnownFailure::max_worst, unbounded_ratio}};

struct ScopeList {
  const char* key;
  Kind kind;
  bool judged;
};
constexpr std::array scope_lists{
    ScopeList{"laws", Kind::law, true}, ScopeList{"unjudged_laws", Kind::law, false},
    ScopeList{"cases", Kind::case_file, true}, ScopeList{"unjudged_cases", Kind::case_file, false}};

// What sets a table apart from all others, for its comments and for messages.
inline std::string title_of(const BaselineEntry& entry) {
  return "the entry for " + std::string(name_of(entry.kind)) + " '" +
         printable(entry.name, entry.name.size()) + "' on '" + printable(entry.engine, entry.engine.size()) +
         "'";
}
inline std::string title_of(const Scope& scope) {
  return "the scope of '" + printable(scope.engine, scope.engine.size()) + "'";
}
inline std::string title_of(const RememberedTrials& trials) {
  return "the trials of '" + printable(trials.law, trials.law.size()) + "' on '" +
         printable(trials.engine, trials.engine.size()) + "'";
}

}  // namespace slipcheck::layout
