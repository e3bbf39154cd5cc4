#pragma once

// What every format says about an engine's findings. The text is raw, as in wording.hpp.

#include <filesystem>
#include <string>
#include <vector>

#include "properties/result/record.hpp"
#include "reports/wording.hpp"

namespace slipcheck::reports {

// A finding and its place, from 1, among those of its engine.
struct Ranked {
  int number = 0;
  const Finding* finding = nullptr;
};

std::vector<Ranked> ranked_findings(const Record& record, const std::string& engine);

// Those with a failing trial of this result.
std::vector<Ranked> findings_holding(const Record& record, const Result& result);

// "findings 1, 3"; empty if none holds the result.
std::string finding_numbers(const Record& record, const Result& result);

// Whether it has trials that are worse than in the baseline or the old engine, or holds a new failure.
bool is_news(const Record& record, const Finding& finding);

// Those to lead with: all, unless the engine got worse. Then the old ones would bury the news.
std::vector<Ranked> leading_findings(const Record& record, const std::string& engine);

// "3 more findings have no worse trial"; empty if all lead.
std::string old_findings_text(const Record& record, const std::string& engine);

// "6 findings explain 1,090 of 1,164 failing trials"
std::string explained_text(const Record& record, const std::string& engine);

// The laws and cases that it holds, those with the most trials first.
std::vector<const Result*> results_held(const Record& record, const Finding& finding);

// "410 trials, 7 laws, 2 cases", with "(12 worse)" after the trials if some are.
std::string extent_text(const Record& record, const Finding& finding);

// "mostly with a capsule and a bounce"; may be empty.
std::string conditions_text(const Finding& finding);

// The mechanism's name and the cure: "lever-arm; cured by slop=0", or "unexplained".
std::string diagnosis_text(const Finding& finding);

// Its size, cause and cure.
Fields finding_fields(const Finding& finding);

// Those, its first few laws and conditions, what its example shows, and how to replay that.
Fields finding_story(const Record& record, const Finding& finding, const std::filesystem::path& folder = {});

}  // namespace slipcheck::reports
