#pragma once

// What every format says about a whole record. The text is raw, as in wording.hpp.

#include <array>
#include <string>
#include <vector>

#include "properties/result/record.hpp"

namespace slipcheck::reports {

inline constexpr std::array verdicts_by_gravity{Verdict::fail,       Verdict::error, Verdict::known,
                                                Verdict::fixed,      Verdict::pass,  Verdict::undecided,
                                                Verdict::unsupported};

// Agrees with the exit status: pass for 0, fail for 1, and error or undecided for 3.
struct Headline {
  Verdict verdict = Verdict::undecided;
  std::string title;   // "Failed"
  std::string counts;  // "2 fail, 38 pass, 1 unsupported"
};
Headline headline_of(const Record& record);

// The results of one engine, in the record's order.
std::vector<const Result*> results_of(const Record& record, const std::string& spec);

// "2 fail, 38 pass, 1 unsupported", the gravest first.
std::string verdict_counts(const std::vector<const Result*>& results);

// Whether a result stops the gate, so that it is shown in full.
bool needs_attention(const Result& result);

// Whether it fails in a run against a baseline or an old engine.
bool got_worse(const Record& record, const Result& result);

// How a result differs from the baseline or from the earlier run.
struct Change {
  enum class Trend { worse, better, neither };
  const Result* result = nullptr;
  Trend trend = Trend::neither;
  std::string text;
};

// The changes for the worse come first.
std::vector<Change> changes_in(const Record& record);

// "the baseline", "the run in out/old" or both; empty if there is nothing to compare with.
std::string compared_against(const Record& record);

// The SPEC of the old engine of `diff`, or nothing.
std::string old_engine_of(const Record& record);

// The sentence for a record without changes; empty if it cannot vouch for that.
std::string no_change_text(const Record& record);

// Laws or cases by engines.
struct MatrixRow {
  std::string name;
  std::vector<const Result*> cells;  // one for each of the record's engines; null where it was not run
};
std::vector<MatrixRow> matrix_of(const Record& record, Kind kind);

// The most trials that an engine had of any law.
std::int64_t trials_a_law(const Record& record, const std::string& spec);

// A warning for a table whose engines had different numbers of trials of some law; else empty.
std::string unequal_trials_text(const Record& record);

}  // namespace slipcheck::reports
